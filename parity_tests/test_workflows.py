"""The six workflows of the migration guide: each port gives what its R script gives, but for the listed differences."""

import re
import runpy
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import pycorelearn as cl
from parity_tests.checks import assert_same, branches_counting_equally
from parity_tests.measures import with_placeholders

WORKFLOWS = Path(__file__).parents[1] / "examples" / "workflows"


@pytest.fixture
def run_both(ask_r, monkeypatch, capsys):
    def run(name, *variables):
        folder = WORKFLOWS / name
        script, csv = (
            np.array((folder / file).read_text().splitlines(), object) for file in ("workflow.R", "data.csv")
        )
        theirs = ask_r("run_workflow", script=script, csv=csv, variables=np.array(variables, object))
        monkeypatch.chdir(folder)
        ours = runpy.run_path("workflow.py")
        assert cl.runif(1) == theirs["next_draw"]
        return ours | {"printed": capsys.readouterr().out}, theirs

    return run


def complete_rows(ours):
    complete = ours["test"].notna().all(axis=1).to_numpy()
    assert 40 < complete.sum() < len(complete)
    return complete


def assert_same_in(ours, theirs, *names, tolerance=1e-12):
    assert_same(ours, {name: theirs[name] for name in names}, tolerance)


def lines(text):
    return text.rstrip("\n").split("\n")


def test_classifier_vote_bagging(run_both):
    with branches_counting_equally():
        ours, theirs = run_both("classifier_vote_bagging", "in_train", "labels", "probs", "bagged")
    weighed, complete = runpy.run_path("workflow.py"), complete_rows(ours)
    assert_same({"tree": weighed["probs"]["tree"][complete]}, {"tree": theirs["probs"]["tree"][complete]})
    assert_same({"bagged": weighed["bagged"][complete]}, {"bagged": theirs["bagged"][complete]})
    assert_same_in(ours, theirs, "in_train", "bagged")
    assert_same_in(ours["probs"], theirs["probs"], "tree", "knn", "rf")
    # Where a value never occurs with a class, R skips the zero count.
    train, test = (ours[part].astype(object).fillna("gap") for part in ("train", "test"))
    seen = [test[name].isin(own[name]) for _, own in train.groupby("Class") for name in test.columns.drop("Class")]
    no_zero = np.all(seen, axis=0)
    assert no_zero.sum() > 40
    assert (ours["probs"]["bayes"] > 0).all(axis=None)
    assert_same({"bayes": ours["probs"]["bayes"][no_zero]}, {"bayes": theirs["probs"]["bayes"][no_zero]})
    for labels in (ours["labels"], theirs["labels"]):
        labels |= {name: labels[name][no_zero] for name in ("bayes", "vote")}
    assert_same(ours["labels"], theirs["labels"])


def test_cost_matrix_tree(run_both):
    with branches_counting_equally():
        ours, theirs = run_both("cost_matrix_tree", "rows", "ranking", "results")
    weighed, complete = runpy.run_path("workflow.py")["results"], complete_rows(ours)
    assert_same_in(ours | {"rows": ours["rows"] + 1}, theirs, "rows", "ranking")
    for name, results in theirs["results"].items():
        assert_same(ours["results"][name] | {"confusion": ours["results"][name]["predictionMatrix"]}, results)
        assert_same(*({"rows": each["probabilities"][complete]} for each in (weighed[name], results)))
    assert lines(ours["printed"]) == lines("\n".join(theirs["printed"]))


def test_cv_tune_knn(run_both):
    ours, theirs = run_both("cv_tune_knn", "fold", "accuracy", "best", "runs", "pred", "quality")
    assert_same_in(ours, theirs, "fold", "accuracy", "best")
    assert_same(ours["pred"] | {"class": ours["pred"]["class"].astype(str)}, theirs["pred"])
    n_classes = ours["fit"].noClasses
    assert_same(ours["quality"] | with_placeholders(ours["quality"], n_classes), theirs["quality"])
    for our_run, their_run in zip(ours["runs"], theirs["runs"], strict=True):
        assert not their_run["evalList"].pop("predictionMatrix").any()  # R loses the matrices; ours are kept
        assert_same(with_placeholders(our_run.evalList, n_classes), their_run["evalList"])


def test_forest_calibration(run_both):
    ours, theirs = run_both("forest_calibration", "part", "tune_score", "test_score", "methods")
    assert_same_in(ours, theirs, "part", "tune_score", "test_score")
    for method in ("isoReg", "binning"):
        assert_same(ours["methods"][method], theirs["methods"][method])
    base_rate = (ours["tune"]["Class"] == "opel").mean()
    for method in ("binIsoReg", "mdlMerge"):  # R puts their cuts too high
        here, in_r = (
            cl.applyCalibration(ours["tune_score"], each["methods"][method]).mean() for each in (ours, theirs)
        )
        assert abs(here - base_rate) < base_rate - in_r


def test_regression_tree(run_both):
    ours, theirs = run_both("regression_tree", "rows", "ranking", "results")
    assert_same_in({"rows": ours["rows"] + 1}, theirs, "rows")
    assert_same(ours["ranking"], theirs["ranking"], 1e-9)
    for name, results in theirs["results"].items():
        assert lines(ours["results"][name]["text"]) == lines("\n".join(results["tree_text"]))
        assert_same_in(ours["results"][name], results, "predicted", tolerance=1e-7)
        assert_same(ours["results"][name]["evaluation"], results["evaluation"], 1e-7)


def test_relieff_top_k_forest(run_both):
    variables = ("rows", "scores", "ranking", "top", "pred", "quality", "importance", "oob")
    ours, theirs = run_both("relieff_top_k_forest", *variables)
    assert_same_in(ours | {"rows": ours["rows"] + 1}, theirs, "rows", "ranking", "top", "importance")
    for name in ("scores", "pred", "quality", "oob"):
        assert_same(ours[name], theirs[name])


@pytest.mark.parametrize("name", ["cost_matrix_tree", "regression_tree", "relieff_top_k_forest"])
def test_tied_scores_keep_the_order_of_the_columns_as_in_r(name):
    tied = pd.Series(np.arange(60) % 3, dtype=float)
    (sorting,) = re.findall(r"\.sort_values\(.*\)", (WORKFLOWS / name / "workflow.py").read_text())
    assert eval(f"tied{sorting}").index.tolist() == sorted(tied.index, key=lambda column: -tied[column])
