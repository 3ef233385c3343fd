"""Constructive induction: the text of the trees, their predictions and the place in R's random stream."""

import numpy as np
import pandas as pd
import pytest

import pycorelearn as cl
from parity_tests.checks import assert_same_model
from parity_tests.regression_tables import named_for_r, regression_table
from parity_tests.tables import Dice
from parity_tests.test_tree import named
from pycorelearn.parity.differences import listed_for_model
from pycorelearn.parity.model_run import ModelRun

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


def test_random_regression_trees(ask_r, sweep_seed):
    assert_same_model(ask_r, random_regression_run(sweep_seed), TOLERANCE)


def test_random_classification_trees(ask_r, sweep_seed):
    assert_same_model(ask_r, random_classification_run(sweep_seed))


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
