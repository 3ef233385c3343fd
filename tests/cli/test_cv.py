import json
from pathlib import Path

import pytest

import pycorelearn as cl
from pycorelearn.cli import main

RARE = str(Path(__file__).parents[1] / "cases/rare_class_cv.csv")


@pytest.fixture
def path(mixed_table, tmp_path):
    mixed_table.to_csv(tmp_path / "data.csv", index=False)
    return str(tmp_path / "data.csv")


def test_the_figures_are_those_of_the_function(path, capsys):
    flags = [
        "cv",
        path,
        "--target",
        "y",
        "--folds",
        "3",
        "--seed",
        "1",
        "-O",
        "rfNoTrees=5",
        "--cost-matrix",
        "0,1;9,0",
    ]
    expected = cl.cvCoreModel("y", cl.read_table(path), "rf", [[0, 1], [9, 0]], 3, seed=1, rfNoTrees=5)
    assert main([*flags, "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert report["avgs"] == expected.avgs.to_dict()
    assert report["predictionMatrix"] == sum(expected.evalList.predictionMatrix).to_numpy().tolist()
    assert main(flags) == 0
    printed = " ".join(capsys.readouterr().out.split())
    assert f"averageCost {expected.avgs.averageCost:.4f} {expected.stds.averageCost:.4f}" in printed
    assert "The positive class is 'yes'." in printed


def test_regression(path, capsys):
    assert main(["cv", path, "--target", "count", "--model", "regTree", "--folds", "2"]) == 0
    assert [line.split()[0] for line in capsys.readouterr().out.splitlines()] == ["mean", "MSE", "RMSE", "MAE", "RMAE"]


@pytest.mark.parametrize(
    "flags",
    [["--folds", "1"], ["-O", "folds=3"], ["--model", "forest"], ["--cost-matrix", "0,1"], ["--positive", "Yes"]],
)
def test_bad_input_is_one_line(path, capsys, flags):
    assert main(["cv", path, "--target", "y", *flags]) == 2
    printed = capsys.readouterr()
    assert (printed.out, len(printed.err.splitlines())) == ("", 1)


def test_folds_without_the_rare_class_are_left_out(capsys):
    flags = ["cv", RARE, "--target", "y", "--model", "c45", "--seed", "1"]
    assert main(flags) == 0
    printed = capsys.readouterr()
    assert "AUC 1.0000 0.0000 4 " in " ".join(printed.out.split())
    assert "4 of the 10 folds" in printed.err
    assert main([*flags, "--json", "--positive", "ok"]) == 0
    report = json.loads(capsys.readouterr().out, parse_constant=pytest.fail)
    assert (report["positive"], report["folds_used"]["AUC"], report["evalList"]["AUC"].count(None)) == ("ok", 4, 6)


def test_an_arff_file_declares_the_positive_class(tmp_path, capsys):
    rows = "".join(f"{x},{'yes' if x > 15 else 'no'}\n" for x in range(20))
    (tmp_path / "d.arff").write_text(f"@relation r\n@attribute x numeric\n@attribute y {{no,yes}}\n@data\n{rows}")
    assert main(["cv", str(tmp_path / "d.arff"), "--target", "y", "--model", "c45", "--folds", "2"]) == 0
    assert "The positive class is 'no'." in capsys.readouterr().out
