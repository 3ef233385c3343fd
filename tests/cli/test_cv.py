import json

import pytest

import pycorelearn as cl
from pycorelearn.cli import main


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
    assert "The positive class is 'no'." in printed


def test_regression(path, capsys):
    assert main(["cv", path, "--target", "count", "--model", "regTree", "--folds", "2"]) == 0
    assert [line.split()[0] for line in capsys.readouterr().out.splitlines()] == ["mean", "MSE", "RMSE", "MAE", "RMAE"]


@pytest.mark.parametrize(
    "flags", [["--folds", "1"], ["-O", "folds=3"], ["--model", "forest"], ["--cost-matrix", "0,1"]]
)
def test_bad_input_is_one_line(path, capsys, flags):
    assert main(["cv", path, "--target", "y", *flags]) == 2
    printed = capsys.readouterr()
    assert (printed.out, len(printed.err.splitlines())) == ("", 1)
