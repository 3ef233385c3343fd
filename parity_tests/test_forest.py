"""Forests: every tree, the probabilities, the classes, the out-of-bag figures and the place in R's random stream."""

import dataclasses

import numpy as np
import pandas as pd
import pytest

from parity_tests.checks import assert_same, assert_same_model, both_answers
from parity_tests.tables import CLASSIFICATION, Dice, random_table, real_table
from pycorelearn.parity.model_run import ModelRun
from pycorelearn.parity.report import compare_answers

pytestmark = pytest.mark.filterwarnings("ignore::pycorelearn.CoreLearnWarning")

SCREENED = ("InfGain", "UniformInf", "MDL")
OTHERS = (
    *("GainRatio", "Gini", "MyopicReliefF", "Accuracy", "DKM", "GainRatioCost", "DKMcost", "ImpurityEuclid"),
    *("ImpurityHellinger", "UniformDKM", "UniformGini", "UniformAccuracy", "EqualDKM", "EqualGini", "EqualInf"),
    *("EqualHellinger", "DistHellinger", "DistAUC", "DistAngle", "DistEuclid"),
)
TUNED = {"smoothingType": 4, "smoothingValue": 1}


def real_run(name, n_new=25, **keywords):
    data, target = real_table(name)
    held_out = np.arange(len(data)) % (len(data) // n_new) == 1
    return ModelRun(target, data[~held_out], data[held_out], **keywords)


@pytest.mark.parametrize("estimator", SCREENED)
@pytest.mark.parametrize("name", CLASSIFICATION)
def test_real_data_on_one_thread_and_two(ask_r, name, estimator):
    options = {"selectionEstimator": estimator, "rfNoTrees": 5}
    run = real_run(name, seed=7, options=options | {"maxThreads": 1}, predictions=({}, TUNED))
    ours, theirs = both_answers(ask_r, run)
    assert_same(ours, theirs)
    assert_same(dataclasses.replace(run, options=options | {"maxThreads": 2}).ours()[1], theirs)


def test_all_defaults(ask_r):
    assert_same_model(ask_r, real_run("iris"))


@pytest.mark.parametrize("estimator", OTHERS)
@pytest.mark.parametrize("name", ["breast_cancer", "iris"])
def test_other_estimators(ask_r, name, estimator):
    costs = Dice(1).costs(3 if name == "iris" else 2) if "ost" in estimator else None
    assert_same_model(ask_r, real_run(name, options={"selectionEstimator": estimator, "rfNoTrees": 3}, costs=costs))


@pytest.mark.parametrize("multiclass", [2, 3, 4])
@pytest.mark.parametrize("estimator", [name for name in OTHERS if name.startswith(("Dist", "Impurity"))])
def test_multiclass_evaluation(ask_r, estimator, multiclass):
    options = {"selectionEstimator": estimator, "multiclassEvaluation": multiclass, "rfNoTrees": 2}
    assert_same_model(ask_r, real_run("glass", n_new=10, options=options))


@pytest.mark.parametrize(
    "options",
    [
        {"minNodeWeight": 20},
        {"minNodeWeightRF": 0},
        {"minNodeWeightRF": 3.5},
        {"minNodeWeightEst": 0},
        {"minNodeWeightEst": 0.5},
        {"minNodeWeightEst": 4.5, "minNodeWeightRF": 5},
        {"relMinNodeWeight": 0.1},
        {"majorClassProportion": 0.9},
        {"minNonMajorityWeight": 4},
        {"rfNoSelAttr": -2},
        {"rfNoSelAttr": -1},
        {"rfNoSelAttr": 1},
        {"rfNoSelAttr": 99},
        {"rfSampleProp": 1 / 3},
        {"rfSampleProp": 1},
        {"rfPredictClass": True},
        {"maxValues4Exhaustive": 2},
        {"maxValues4Exhaustive": 10},
        {"maxValues4Greedy": 4},
    ],
    ids=str,
)
def test_options(ask_r, options):
    assert_same_model(ask_r, real_run("breast_cancer", options={"rfNoTrees": 3} | options))


def test_prediction_options_and_costs(ask_r):
    smoothings = [{"smoothingType": kind, "smoothingValue": value} for kind in range(5) for value in (0, 0.3, 10)]
    others = [{"rfPredictClass": True}, {"costMatrix": Dice(2).costs(6)}, {}]
    assert_same_model(ask_r, real_run("glass", n_new=10, options={"rfNoTrees": 5}, predictions=(*smoothings, *others)))


@pytest.mark.parametrize("estimator", SCREENED)
def test_many_rows_with_a_rare_class(ask_r, estimator):
    """Large two-class nodes, in which most cuts are ruled out unseen."""
    dice, n_rows = Dice(3), 6000
    rare = dice.units(n_rows) < 0.02
    data = pd.DataFrame({f"x{i}": dice.bell(n_rows) + 0.2 * i * rare for i in range(4)})
    data["x1"] = np.floor(data["x1"] * 300).mask(dice.units(n_rows) < 0.2)
    data["y"] = rare
    options = {"selectionEstimator": estimator, "rfNoTrees": 2}
    assert_same_model(ask_r, ModelRun("y", data, data[:40], options=options, predictions=(TUNED,)))


def test_neighbouring_doubles_dates_and_an_unused_class(ask_r):
    dice = Dice(4)
    data = random_table(dice, 80, 2)
    data["close"] = 1 + np.floor(dice.units(80) * 6) * 2.0**-52
    data["day"] = pd.Timestamp("2020-01-01") + pd.to_timedelta(np.floor(dice.units(80) * 500), unit="D")
    data["y"] = data["y"].cat.add_categories("never")
    assert_same_model(ask_r, ModelRun("y", data, data, options={"rfNoTrees": 5}))


def random_forest_run(seed):
    dice = Dice(seed)
    n_classes, n_rows = dice.pick(2, 2, 2, 3, 5, 9), dice.pick(12, 30, 60, 150, 400)
    table = random_table(dice, n_rows + 10, n_classes)
    options = {"rfNoTrees": dice.pick(1, 2, 4), "maxThreads": dice.pick(1, 2)}
    options |= dice.some(0.85, selectionEstimator=(*SCREENED * 5, *OTHERS))
    options |= dice.some(
        0.2,
        minNodeWeightRF=(0, 1, 2.5, 5, 20),
        minNodeWeightEst=(0, 0.5, 1, 1.5),
        relMinNodeWeight=(0.02, 0.3),
        majorClassProportion=(0.5, 0.8, 0.95),
        minNonMajorityWeight=(1.5, 3),
        rfNoSelAttr=(-2, -1, 1, 2, 50),
        rfSampleProp=(0.3, 2 / 3, 1),
        multiclassEvaluation=(2, 3, 4),
        maxValues4Exhaustive=(2, 4, 8),
        maxValues4Greedy=(2, 5, 35),
    )
    if not table.isna().any(axis=None) and dice.chance(0.5):
        # CORElearn reads past its arrays when a column has fewer known values in a node than minNodeWeightEst.
        weight = dice.pick(3, 4.5, 10)
        options |= {"minNodeWeightEst": weight, "minNodeWeightRF": weight + 1}
    smoothing = {"smoothingType": dice.below(5), "smoothingValue": dice.pick(0.1, 1, 31.623)}
    predictions = (smoothing, dice.some(0.5, rfPredictClass=[True], costMatrix=[dice.costs(n_classes)]))
    costs = dice.costs(n_classes) if dice.chance(0.5) else None
    return ModelRun("y ~ .", table, table[-10:], "rf", dice.below(10**6) - 1000, options, costs, predictions)


def test_random_tables_and_options(ask_r, sweep_seed):
    assert_same_model(ask_r, random_forest_run(sweep_seed))


@pytest.mark.parametrize(
    ("change", "noticed_by"),
    [
        ({"seed": 2}, {"trees", "probabilities", "out_of_bag", "next_draw"}),
        ({"options": {"rfNoTrees": 5, "minNodeWeightEst": 3}}, {"trees", "probabilities"}),
        ({"predictions": ({"smoothingType": 3, "smoothingValue": 1e-9},)}, {"probabilities"}),
    ],
    ids=["seed", "option", "smoothing"],
)
def test_the_comparison_notices_a_wrong_seed_or_option(ask_r, change, noticed_by):
    run = real_run("pima", options={"rfNoTrees": 5})
    _, theirs = both_answers(ask_r, run)
    _, altered = dataclasses.replace(run, **change).ours()
    differing = {quantity.name: quantity for quantity in compare_answers(altered, theirs) if not quantity.same}
    assert noticed_by <= differing.keys()
    if "trees" in noticed_by:
        assert differing["trees"].detail.startswith("first in tree 1, node ")
