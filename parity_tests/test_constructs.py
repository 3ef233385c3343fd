"""Constructive induction: the text of the trees, their predictions and the place in R's random stream."""

from dataclasses import replace
from unittest import mock

import numpy as np
import pandas as pd
import pytest

import pycorelearn as cl
from parity_tests.checks import assert_same_model
from parity_tests.regression_tables import named_for_r, regression_table
from parity_tests.tables import Dice
from parity_tests.test_tree import named
from pycorelearn.estimators.counts import NO_SPLIT
from pycorelearn.parity.differences import listed_for_model
from pycorelearn.parity.model_run import ModelRun
from pycorelearn.parity.r_session import RError
from pycorelearn.splitting.construction import _NodeSearch

pytestmark = pytest.mark.filterwarnings("ignore::pycorelearn.CoreLearnWarning")

RECORDED_SWEEP = 60
TOLERANCE = 1e-7
RELIEF = ("ReliefFequalK", "ReliefFexpRank", "ReliefFbestK", "ReliefFmerit", "ReliefFdistance", "ReliefFsqrDistance")
COUNTING = ("MDL", "InfGain", "GainRatio", "Gini", "DKM", "DistHellinger", "ReliefFexpC")
REGRESSION_RELIEF = ("RReliefFexpRank", "RReliefFequalK", "RReliefFbestK", "RReliefFdistance", "RReliefFsqrDistance")
BY_ERROR = ("MSEofMean", "MSEofMean", "RReliefFwithMSE", "MSEofModel", "MAEofModel")
WITHOUT_CONJUNCTIONS = (4, 9, 13)


def random_options(dice, suffix, relief, others):
    """CORElearn makes conjunctions only under Relief, so only there are they asked for."""
    selection = dice.pick(*dice.pick(relief, relief, others))
    options = {
        f"selectionEstimator{suffix}": selection,
        f"constructionEstimator{suffix}": dice.pick(selection, selection, dice.pick(*relief, *others)),
        "constructionDepth": dice.pick(1, 1, 2, 3, 20),
        "constructionMode": dice.pick(*(2, 3, 7, 10, 15, 15, 15) * (selection in relief), *WITHOUT_CONJUNCTIONS),
    }
    options |= dice.some(0.3, beamSize=(1, 3, 50), maxConstructSize=(1, 2, 4), noCachedInNode=(0, 1, 12))
    return options | dice.some(
        0.12,
        minReliefEstimate=(-1, 0.02),
        discretizationSample=(0, 5),
        discretizationLookahead=(0, 1),
        attrEvaluationInstances=(30,),
        binaryEvaluation=(True,),
        ReliefIterations=(-2, 25),
        numAttrProportionEqual=(0, 0.2),
        minNodeWeightTree=(2, 10),
    )


def random_regression_run(seed):
    dice = Dice(seed)
    options = random_options(dice, "Reg", REGRESSION_RELIEF, BY_ERROR)
    options |= {"modelTypeReg": dice.pick(1, 1, 2, 5, 6), "selectedPrunerReg": dice.pick(0, 1, 2)}
    n_rows = 40 if "ofModel" in str(options) else dice.pick(45, 90, 150)
    table = regression_table(dice, n_rows + 10, tied=False, n_columns=dice.pick(2, 3, 4, 6), max_levels=7)
    return ModelRun("y ~ .", table[:n_rows], table[-15:], "regTree", seed, options)


def random_classification_run(seed):
    dice = Dice(seed)
    options = random_options(dice, "", RELIEF, COUNTING)
    options |= dice.some(0.3, selectedPruner=(0,), modelType=(2,), binaryEvaluateNumericAttributes=(False,))
    if options["constructionMode"] > 3 and options["constructionDepth"] < 20:
        options["noCachedInNode"] = 0  # CORElearn crashes as soon as a cached sum or product wins a node
    table = regression_table(dice, dice.pick(60, 100, 160), tied=False, n_columns=dice.pick(2, 3, 4, 6), max_levels=7)
    n_classes = dice.pick(2, 2, 3)
    table["y"] = pd.qcut(table["y"], n_classes, labels=list("abc")[:n_classes]).cat.as_unordered()
    return ModelRun("y ~ .", table[:-10], table[-15:], "tree", seed, options)


def searches_among_unscored_numbers(run):
    """Whether some node looks for sums or products though none of its numeric columns has a score."""
    with mock.patch.object(_NodeSearch, "arithmetic", autospec=True, side_effect=_NodeSearch.arithmetic) as search:
        run.ours()
    scores = [node.scores[node.table.n_levels == 0] for node in (call.args[0] for call in search.call_args_list)]
    return any(len(own) and not (own > NO_SPLIT).any() for own in scores)


def assert_same_as_deep_as_corelearn_survives(ask_r, run, *tolerance):
    """A crash must have the listed cause, and then the trees that search only above such nodes must match."""
    try:
        assert_same_model(ask_r, run, *tolerance)
    except RError:
        assert searches_among_unscored_numbers(run)
        depths = range(run.options["constructionDepth"] - 1, -1, -1)
        runs = (replace(run, options=run.options | {"constructionDepth": n, "noCachedInNode": 0}) for n in depths)
        assert_same_model(ask_r, next(each for each in runs if not searches_among_unscored_numbers(each)), *tolerance)


def test_random_regression_trees(ask_r, sweep_seed):
    assert_same_as_deep_as_corelearn_survives(ask_r, random_regression_run(sweep_seed), TOLERANCE)


def test_random_classification_trees(ask_r, sweep_seed):
    assert_same_as_deep_as_corelearn_survives(ask_r, random_classification_run(sweep_seed))


@pytest.mark.parametrize("seed", [669, 1204])
def test_rounding_settles_a_tie_in_a_leaf_of_fractional_rows(ask_r, seed):
    run = random_classification_run(seed)
    best_two = np.sort(run.ours()[1]["probabilities"])[:, -2:]
    assert 0 < np.ptp(best_two, axis=1).min() < 1e-15
    assert_same_model(ask_r, run)


def test_a_search_among_unscored_numbers_splits_on_a_category(ask_r):
    kind = pd.Categorical(list("ab") * 20)
    data = pd.DataFrame({"y": kind, "kind": kind, "x": [1.0] + [0.0] * 39})
    run = ModelRun("y", data, data, "tree", 1, {"constructionDepth": 1, "constructionMode": 4})
    assert searches_among_unscored_numbers(run)
    assert not ask_r("tree_is_fitted", data=data, options=run.options)[0]
    model = run.ours()[0]
    assert cl.display(model) == cl.display(cl.CoreModel("y", data, "tree"))
    assert model.n_leaves == 2


@pytest.mark.parametrize(
    "options", [{"constructionDepth": 1}, {"constructionDepth": 3, "selectedPrunerReg": 1}], ids=str
)
@pytest.mark.parametrize("name", ["airquality", "boston", "servo"])
def test_real_regression_data(ask_r, name, options):
    data = named_for_r(name)
    assert_same_model(ask_r, ModelRun("y", data, data[::20], "regTree", 3, options | {"modelTypeReg": 1}), TOLERANCE)


@pytest.mark.parametrize(
    "options",
    [
        {"constructionDepth": 2, "constructionMode": 13, "noCachedInNode": 0},
        {"constructionDepth": 2, "constructionMode": 3, "selectionEstimator": "ReliefFexpRank"},
    ],
    ids=str,
)
@pytest.mark.parametrize("name", ["iris", "glass", "pima", "votes"])
def test_real_classification_data(ask_r, name, options):
    data = named(name)
    assert_same_model(ask_r, ModelRun("y", data, data[::20], "tree", 3, options))


@pytest.mark.parametrize("mode", [1, 5, 13])
def test_the_mode_changes_the_cost_of_every_test_in_mdl_pruning(ask_r, mode):
    data, options = named_for_r("boston"), {"constructionMode": mode, "selectedPrunerReg": 1, "modelTypeReg": 1}
    assert_same_model(ask_r, ModelRun("y", data, data[::50], "regTree", 3, options), TOLERANCE)


def three_way_and():
    dice = Dice(4)
    data = pd.DataFrame({name: pd.Categorical(np.where(dice.units(300) < 0.5, "on", "off")) for name in "abcde"})
    return data.assign(y=pd.Categorical(np.where((data[["a", "b", "c"]] == "on").all(axis=1), "yes", "no")))


def test_text_and_dot_of_a_conjunction(ask_r):
    data, options = three_way_and(), {"constructionDepth": 1, "selectionEstimator": "ReliefFexpRank"}
    fitted = cl.CoreModel("y", data, "tree", seed=1, **options)
    theirs = ask_r("displayed", data=data, model="tree", options=options)
    assert [cl.display(fitted), cl.display(fitted, "dot")] == theirs.tolist()
    assert theirs[0].count(" & ") == 2


def test_conjunctions_are_found_by_estimators_other_than_relief(ask_r):
    data = three_way_and()
    theirs = ask_r("displayed", data=data, model="tree", options={"constructionDepth": 1})[0]
    assert theirs == cl.display(cl.CoreModel("y", data, "tree"))
    ours = cl.CoreModel("y", data, "tree", constructionDepth=1)
    assert ours.n_leaves == 2
    assert all(f"({name} = on)" in cl.display(ours) for name in "abc")
    assert any("conjunctions" in note for note in listed_for_model(ours, data))


@pytest.mark.parametrize("model", ["tree", "regTree"])
def test_the_tree_stays_corelearns_until_such_a_conjunction_wins(ask_r, model):
    dice = Dice(6)
    data = pd.DataFrame({name: dice.units(200) for name in "abc"})
    score, by_error = data["a"] + data["b"], {"selectionEstimatorReg": "MSEofMean", "modelTypeReg": 1}
    options = {"noCachedInNode": 0} if model == "tree" else by_error | {"constructionEstimatorReg": "MSEofMean"}
    data["y"] = pd.Categorical(score > 1) if model == "tree" else score
    assert_same_model(ask_r, ModelRun("y", data, data[:9], model, 1, options | {"constructionDepth": 1}), TOLERANCE)
