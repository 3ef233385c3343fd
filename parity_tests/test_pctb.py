"""PCTBagging, and the weighted rows of all three of Weka's trees, against Weka's recorded answers."""

import re

import pytest

import pycorelearn as cl
from parity_tests.weka import corpus
from parity_tests.weka.record import DATA, FOLDER
from parity_tests.weka.record_sample import ONE_LEAF, THREE_TESTS
from pycorelearn.cli import main
from pycorelearn.data.frames import ROW_WEIGHTS
from pycorelearn.io.tables.arff.reader import parse_arff

BAGGING, WEIGHTED = (corpus.read_runs(FOLDER / f"{kind}.jsonl.gz") for kind in ("pctb", "weighted"))
ON_CREDIT = {run["options"]: run for run in BAGGING if run["data"] == "credit-g"}


def data_of(run):
    return parse_arff(run["arff"]) if "arff" in run else corpus.read_data(FOLDER / "data", run["data"])


@pytest.mark.parametrize("run", BAGGING + WEIGHTED, ids=lambda run: f"{run['data']} {run['classifier']}")
def test_same_trees_and_probabilities(run):
    assert corpus.first_difference(run, data_of(run)) is None


@pytest.mark.parametrize("change", ["-PCTB-PC 5", "-PCTB-CC -Q 2", "-A"])
def test_the_comparison_notices_another_option(change):
    run = ON_CREDIT[THREE_TESTS]
    assert corpus.first_difference(run | {"options": f"{THREE_TESTS} {change}"}, data_of(run)) is not None


def test_the_comparison_notices_lost_weights():
    assert all(corpus.first_difference(run, data_of(run).drop(columns=ROW_WEIGHTS)) for run in WEIGHTED[:3])


def test_the_command_prints_wekas_model(capsys):
    run = ON_CREDIT[""]
    assert main(["j48partiallyconsolidated", "-t", str(DATA["credit-g"]), "-no-cv"]) == 0
    top = run["text"].replace("Â·", "·").partition("Number of Leaves")[0]
    assert top in capsys.readouterr().out


def test_a_top_of_one_leaf_shows_all_rows_where_weka_shows_one_branch():
    run = ON_CREDIT[ONE_LEAF]
    texts = cl.display(corpus.fit(run, data_of(run))), run["text"]
    ours, theirs = (float(re.search(r"\n: \w+ \(([\d.]+)", text)[1]) for text in texts)
    assert theirs < ours == sum(run["sample_class_sizes"])


def test_the_median_of_an_odd_number_is_the_middle_one_where_weka_takes_the_one_below():
    run = ON_CREDIT[THREE_TESTS]
    sizes = sorted(map(float, re.findall(r"Number of Leaves  : \t(\d+)", run["text"])[1:]))
    assert sizes[1] < sizes[2]
    assert f"Mdn = {sizes[1]} " in run["text"]
    assert f"Mdn = {sizes[2]} " in cl.display(corpus.fit(run, data_of(run)))


def test_weka_crashes_without_subtree_raising_where_we_fit():
    run = next(run for run in BAGGING if "NullPointer" in run.get("error", ""))
    assert "-S" in run["options"].split()
    assert corpus.fit(run, data_of(run)).n_samples > 0
