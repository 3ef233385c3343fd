"""`parity.compare` and `pycorelearn parity`, with R's answers recorded or live."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import pycorelearn as cl
from parity_tests.tables import real_table
from pycorelearn import parity, plugins
from pycorelearn.cli import main
from pycorelearn.parity import runs

DATA = Path(__file__).parent / "data"
FEW_TREES = ["-O", "rfNoTrees=3"]


@pytest.fixture(autouse=True)
def _session(ask_r, monkeypatch):
    class Session:
        def call(self, function, **arguments):
            steps = 2 if function == "fit_model" else 1
            return ask_r(function, **arguments) | {"seconds": np.zeros(steps)}  # timings are not recorded

    monkeypatch.setattr(runs, "shared_session", Session)
    monkeypatch.setattr(runs, "_versions", lambda: {"CORElearn": "1.57.3.1"})


@pytest.mark.parametrize(("name", "target"), [("iris", "Species"), ("zoo", "type"), ("glass", "Type")])
def test_the_command_passes_on_real_files(capsys, name, target):
    assert main(["parity", str(DATA / f"{name}.rds"), "--target", target, *FEW_TREES, "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert {"trees", "probabilities", "classes", "out_of_bag", "next_draw"} <= {q["name"] for q in report["quantities"]}
    assert report["seconds"].keys() == {"pycorelearn", "CORElearn"}


def test_the_command_fails_on_an_altered_smoother(capsys, monkeypatch):
    right = plugins.smoothers.get("m-estimate")
    monkeypatch.setitem(plugins.smoothers._entries, "m-estimate", lambda n, p, m: right(n, p, m * 1.000001))
    smoothing = ["-O", "smoothingType=3", "-O", "smoothingValue=2"]
    assert main(["parity", str(DATA / "iris.rds"), "--target", "Species", *FEW_TREES, *smoothing]) == 1
    assert [line.split()[0] for line in capsys.readouterr().out.splitlines() if "DIFFERS" in line] == ["probabilities"]


def test_names_and_labels_are_never_code_and_the_stream_stays_put():
    data = real_table("iris")[0][::3].set_axis(["a b", "q()", "`", "größe", "y ~ x"], axis=1)
    data["note"] = np.resize(['"); quit("no', "NA", "\x1f"], len(data))
    data["y ~ x"] = data["y ~ x"].cat.rename_categories(["", "TRUE", "\\"])
    cl.set_seed(5)
    assert parity.compare("`y ~ x` ~ . - `a b` + log(`a b`)", data, rfNoTrees=3, costMatrix=np.tri(3, k=-1) + 1)
    assert cl.runif(1) == cl.runif(1, seed=5)


@pytest.mark.parametrize(
    ("name", "keywords"),
    [
        ("iris", {"estimator": "ReliefFexpRank", "ReliefIterations": 30}),
        ("airquality", {"model": "attrEval", "estimator": "RReliefFequalK"}),
        ("iris", {"model": "tree"}),
        ("iris", {"model": "knn", "kInNN": 3}),
        ("iris", {"model": "knnKernel"}),
        ("airquality", {"model": "regTree", "modelTypeReg": 1}),
    ],
    ids=str,
)
@pytest.mark.filterwarnings("ignore::pycorelearn.CoreLearnWarning")
def test_other_models_and_attr_eval(name, keywords):
    data, target = real_table(name)
    report = parity.compare(target, data, **keywords)
    assert report.same, report


def test_a_listed_difference_is_named():
    data = pd.DataFrame({"x": list("aab" * 10) + ["b"] * 30, "y": list("AB" * 15) + ["C"] * 30})
    report = parity.compare("y", data, "bayes", newdata=data[:3])
    assert not report.same
    assert "A listed difference applies: naive Bayes does not skip a zero count" in str(report)


@pytest.mark.parametrize(
    ("unit", "value", "named"), [(1, np.nan, "a row that lacks a tested value"), (1e-9, 0, "thresholds in small units")]
)
def test_a_trees_differences_are_named_when_they_apply(unit, value, named):
    data = pd.DataFrame({"x": np.arange(200.0) * unit, "y": ["a"] * 180 + ["b"] * 20})
    report = parity.compare("y", data, "tree", newdata=pd.DataFrame({"x": [value]}))
    assert [text[: len(named)] for text in report.listed_differences] == [named]


def test_a_difference_that_the_run_avoids_is_named_too():
    report = parity.compare("Species ~ . - Petal.Length", real_table("iris")[0], "tree")
    assert report.same
    assert "CORElearn still uses a column that it removes" in str(report)
    assert "The results are the same" not in str(report)


@pytest.mark.parametrize("scaled", [False, True])
def test_model_errors_differ_only_by_the_columns_units(scaled):
    data, target = real_table("boston")
    if scaled:
        numbers = data.drop(columns=target).select_dtypes("number")
        data = data.assign(**((numbers - numbers.mean()) / numbers.std()))
    report = parity.compare(target, data, estimator="MAEofModel")
    assert report.same == scaled
    assert "whatever the columns' units" in str(report)
