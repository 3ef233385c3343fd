import pytest

import pycorelearn as cl
from pycorelearn import imbalance
from pycorelearn.cli import main

SMALL = ["--target", "y", "--weights", "1,10", "-O", "rfNoTrees=12", "-O", "maxThreads=1"]


@pytest.fixture(autouse=True)
def folder(blobs, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "sets").mkdir()
    blobs({"rare": 40, "usual": 200}, gap=3).to_csv("sets/one.csv", index=False)
    blobs({"rare": 40, "usual": 200}, gap=4).to_csv("sets/two.csv.gz", index=False)
    (tmp_path / "sets" / "README.md").write_text("Not a table.")
    return tmp_path


def test_tune_prints_and_saves_what_the_library_finds(folder, capsys):
    outputs = ["-o", "m.pcl", "--grid", "grid.csv", "--plot", "levels.png"]
    assert main(["tune", "sets/one.csv", *SMALL, "--seed", "4", "--cost-matrix", "0,9;1,0", *outputs]) == 0
    data = cl.read_table("sets/one.csv")
    expected = imbalance.tune("y", data, seed=4, minNodeWeight=[1, 10], rfNoTrees=12, costMatrix=[[0, 9], [1, 0]])
    assert repr(expected) in capsys.readouterr().out
    assert cl.read_table("grid.csv").to_dict("list") == expected.grid.to_dict("list")
    assert cl.load("m.pcl").predict(data, type="class").equals(expected.model.predict(data, type="class"))
    assert (folder / "levels.png").read_bytes().startswith(b"\x89PNG")


def test_study_takes_a_folder_shows_progress_and_resumes(folder, capsys):
    command = ["study", "sets", *SMALL, "-o", "out", "--sizes", "d11,d12", "--test-rows", "50", "--components", "2"]
    assert main(command) == 0
    first = capsys.readouterr()
    assert "run 4 of 4: two at d12" in first.err
    assert "d11 against d12" in first.out
    assert main([*command, "--plots"]) == 0
    assert capsys.readouterr() == (first.out, "")
    assert sorted(each.name for each in folder.glob("out/plots/*")) == ["one-uniforminf.png", "two-uniforminf.png"]
    options = {"sizes": ["d11", "d12"], "test_rows": 50, "components": 2, "minNodeWeight": [1, 10], "rfNoTrees": 12}
    assert imbalance.study("y", "sets", **options).report() + "\n" == first.out


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("tune sets/one.csv -o sets/one.csv", "is also an input"),
        ("tune sets/one.csv -o nowhere/m.pcl", "has no folder to go in"),
        ("tune sets/one.csv --plot levels.doc", "--plot must end in"),
        ("tune sets/one.csv --cv 50", "Too few minority rows"),
        ("tune sets/one.csv -O cv=5", "not an option of the forest"),
        ("tune sets/one.csv -O minNodeWeight=5", "both set minNodeWeight"),
        ("study . -o out", "has no .csv"),
        ("study sets -o sets", "neither a study nor an empty folder"),
    ],
)
def test_bad_input_is_one_line(command, message, capsys):
    assert main([*command.split(), *SMALL]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
