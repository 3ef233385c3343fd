import csv
import io
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import pycorelearn as cl
from pycorelearn import plugins
from pycorelearn.cli import main
from tests.saved_models.generate import MODELS, PREDICTORS, fit_small, outputs_of, small_table

FIT = "fit data.csv --target y -O rfNoTrees=3 --seed 1 -o model.pcl"


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs a command in a folder that holds data.csv. Returns its output, or for a failure its one line of error."""
    monkeypatch.chdir(tmp_path)
    small_table().to_csv("data.csv", index=False)

    def run(command, status=0):
        assert main(shlex.split(command)) == status, capsys.readouterr().err
        output, errors = capsys.readouterr()
        assert not status or (output == "" and errors.count("\n") == 1)
        return errors if status else output

    return run


def rows_of(text):
    return list(csv.reader(io.StringIO(text)))


@pytest.mark.parametrize("name", MODELS)
def test_every_model_is_fitted_shown_and_predicts_as_in_python(run, name):
    data, regression = cl.read_table("data.csv"), plugins.models.get(name).regression
    model = fit_small(name, data)
    flags = " ".join(f"-O {option}={value}" for option, value in model.options.items())
    formula = f"{'amount' if regression else 'y'} ~ {PREDICTORS}"
    assert run(f"fit data.csv --formula '{formula}' --model {name} {flags} --seed 1 -o model.pcl") == f"{model}\n"

    expected, (header, *rows) = outputs_of(model, data), rows_of(run("predict model.pcl data.csv"))
    if regression:
        assert (header, [float(row[0]) for row in rows]) == (["prediction"], expected["numbers"])
    else:
        assert header == ["class", "probabilities.no", "probabilities.yes"]
        assert [[float(cell) for cell in row[1:]] for row in rows] == expected["numbers"]
        assert [row[0] for row in rows] == expected["classes"]

    shown = run("show model.pcl")
    assert shown.startswith(repr(model))
    assert "colour: text or categories ('blue', 'green', 'red')" in shown
    assert expected.get("text", "").strip("\n") in shown
    assert "digraph" in run("show model.pcl --dot") if "text" in expected else run("show model.pcl --dot", status=2)


@pytest.mark.parametrize("labels", [["01", "2", "x"], ["TRUE", "false", "x"], ["NA", " a ", "x"], ["1.0", "1,5", "x"]])
def test_a_column_that_was_text_stays_text(run, labels):
    data = pd.DataFrame({"code": labels * 10, "y": ["a", "b", "c"] * 10})
    cl.CoreModel("y", data, rfNoTrees=3, seed=1).save("model.pcl")
    data.head(2).to_csv("new.csv", index=False)
    assert rows_of(run("predict model.pcl new.csv --type class")) == [["class"], ["a"], ["b"]]


def test_other_columns_are_copied_as_they_are_or_not_looked_at(run):
    run(FIT)
    ids, junk = [f"{i:04}" for i in range(60)], [*np.arange(59) / 2, "oops"]
    small_table().assign(id=ids, junk=junk).set_axis([f"r{i}" for i in range(60)]).to_csv("new.csv", sep=";")
    assert run("predict model.pcl new.csv --keep id --type probability -o out.csv") == ""
    header, *rows = rows_of(Path("out.csv").read_text())
    assert (header[:3], rows[7][:2]) == (["row", "id", "probabilities.no"], ["r7", "0007"])


def test_labels_stay_text_in_a_spreadsheet(run):
    pd.DataFrame({"x": range(20), "y": ["=1+1"] * 10 + ["@é"] * 10}).to_csv("data.csv", index=False)
    run(FIT)
    rows = rows_of(run("predict model.pcl data.csv"))
    assert (rows[1][0], rows[-1][0], rows[0][2]) == ("'=1+1", "'@é", "probabilities.=1+1")
    assert rows_of(run("predict model.pcl data.csv --verbatim"))[1][0] == "=1+1"


@pytest.mark.parametrize("costs", ["'0,1;50,0'", "labelled.csv", "plain.csv"])
def test_costs_guide_a_fit_and_choose_classes(run, costs):
    Path("labelled.csv").write_text('"";"yes";"no"\n"yes";0;50,0\n"no";1;0\n')
    Path("plain.csv").write_text("0,1\n50,0\n")
    data, matrix = cl.read_table("data.csv"), [[0, 1], [50, 0]]
    model = cl.CoreModel("y", data, "rf", matrix, seed=1, rfNoTrees=3, selectionEstimator="DKMcost")
    run(f"{FIT} -O selectionEstimator=DKMcost --cost-matrix {costs}")
    assert outputs_of(cl.load("model.pcl"), data) == outputs_of(model, data)
    chosen = [row[0] for row in rows_of(run(f"predict model.pcl data.csv --cost-matrix {costs} -O smoothingType=2"))]
    assert chosen[1:] == model.predict(data, type="class", costMatrix=matrix, smoothingType=2).tolist()
    assert chosen[1:] != model.predict(data, type="class", smoothingType=2).tolist()


@pytest.mark.filterwarnings("ignore::pycorelearn.CoreLearnWarning")
def test_a_forest_in_r_files_predicts_too(run):
    run(FIT)
    cl.saveRF(cl.load("model.pcl"), "forest.txt")
    assert run("predict forest.txt data.csv") == run("predict model.pcl data.csv")


def test_a_row_that_gets_no_prediction_is_reported(run, capsys):
    run(FIT)
    small_table().head(3).reindex([0, -1, 1, 2]).to_csv("new.csv", index=False)
    assert main(["predict", "model.pcl", "new.csv"]) == 0
    output, errors = capsys.readouterr()
    assert (len(rows_of(output)), "no prediction, first in line 3" in errors) == (4, True)


def test_a_table_without_rows_gives_the_header_alone(run):
    run(FIT)
    small_table().head(0).to_csv("new.csv", index=False)
    assert len(rows_of(run("predict model.pcl new.csv"))) == 1


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("fit absent.csv --target y -o new.pcl", "no file 'absent.csv'"),
        ("fit data.csv --target Y -o new.pcl", "Did you mean 'y'"),
        ("fit data.csv --target y -o data.csv", "also an input"),
        ("fit data.csv --target y -o absent/new.pcl", "no folder"),
        (f"{FIT} -O rfNoTree=3", "Did you mean 'rfNoTrees'"),
        (f"{FIT} -O rfNoTrees=4", "given twice"),
        (f"{FIT} -O seed=4", "use --seed"),
        (f"{FIT} -O rfPredictClass", "NAME=VALUE"),
        (f"{FIT} --model forest", "model must be one of"),
        (f"{FIT} --cost-matrix 0,1,x", "must be a file or numbers"),
        (f"{FIT} --cost-matrix ''", "must be a file or numbers"),
        (f"{FIT} --text colur", "Did you mean 'colour'"),
        ("predict data.csv model.pcl", "not a model that pycorelearn saved"),
        ("predict model.pcl data.csv -o model.pcl", "also an input"),
        ("predict model.pcl data.csv --keep id", "lack the column 'id'"),
        ("predict model.pcl data.csv --cost-matrix 0,1", "a row and a column for each"),
    ],
)
def test_bad_input_is_one_line_and_harms_no_file(run, command, message):
    run(FIT)
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert message in run(command, status=2)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.parametrize("command", [FIT, "tune data.csv --target y -O rfNoTrees=9 --seed 1 -o model.pcl"])
def test_a_forest_is_saved_with_its_rows_only_on_request(run, command):
    run(command)
    with pytest.raises(cl.CoreLearnError, match="needs the training rows"):
        cl.rfProximity(cl.load("model.pcl"))
    given_back = cl.rfProximity(cl.load("model.pcl", data=cl.read_table("data.csv")))
    run(f"{command} --training-rows")
    assert np.array_equal(cl.rfProximity(cl.load("model.pcl")), given_back)
