"""Forests with Relief, sampling and the other options of estimation: every tree, and all that follows from them."""

import dataclasses
from pathlib import Path

import pandas as pd
import pytest

from parity_tests.checks import assert_same, assert_same_model, both_answers
from parity_tests.tables import Dice, random_table
from parity_tests.test_attributes import RELIEF, estimation_options
from parity_tests.test_forest import real_run
from pycorelearn.parity.model_run import ModelRun

pytestmark = pytest.mark.filterwarnings("ignore::pycorelearn.CoreLearnWarning")

RECORDED_SWEEP = 80

# CORElearn reads an unset variable, and may crash, if a node's first row has no hit or no miss.
BY_NEAREST = ("Relief", "ReliefKukar")
EVERY_ROW_HAS_A_HIT = {"minNonMajorityWeight": 2, "attrEvaluationInstances": 0}


@pytest.mark.parametrize("estimator", [*RELIEF, "MDLsmp"])
def test_estimators_on_factors_with_missing_values(ask_r, estimator):
    options = {"selectionEstimator": estimator, "rfNoTrees": 2, "rfSampleProp": 0.4}
    options |= EVERY_ROW_HAS_A_HIT if estimator in BY_NEAREST else {}
    assert_same_model(ask_r, real_run("breast_cancer", n_new=10, options=options, costs=Dice(1).costs(2)))


@pytest.mark.parametrize("estimator", [name for name in RELIEF if name not in ("ReliefFsmp", *BY_NEAREST)])
def test_estimators_on_numbers_and_three_classes(ask_r, estimator):
    options = {"selectionEstimator": estimator, "rfNoTrees": 2}
    assert_same_model(ask_r, real_run("iris", n_new=10, options=options, costs=Dice(1).costs(3)))


@pytest.mark.parametrize(
    "options",
    [
        {"rfMultipleEst": True, "rfNoTrees": 6},
        {"rfMultipleEst": True, "rfNoTrees": 6, "selectionEstimator": "ReliefFequalK", "rfSampleProp": 0.3},
        {"rfPropWeightedTrees": 0.5},
        {"rfPropWeightedTrees": 1, "ReliefIterations": 50},
        {"rfNoTerminals": 2},
        {"rfNoTerminals": 8},
        {"rfNoTerminals": 500, "minNodeWeightTree": 12},
        {"attrEvaluationInstances": 40},
        {"binaryEvaluation": True},
        {"binaryEvaluateNumericAttributes": False},
        {"selectionEstimator": "ReliefFexpRank", "rfSampleProp": 0.3},
        {"selectionEstimator": "MDLsmp"},
    ],
    ids=str,
)
@pytest.mark.parametrize("name", ["breast_cancer", "pima"])
def test_options_on_one_thread_and_two(ask_r, name, options):
    run = real_run(name, n_new=10, options={"rfNoTrees": 2, "maxThreads": 1} | options)
    ours, theirs = both_answers(ask_r, run)
    assert_same(ours, theirs)
    assert_same(dataclasses.replace(run, options=run.options | {"maxThreads": 2}).ours()[1], theirs)


def test_random_tables_and_options(ask_r, sweep_seed):
    dice = Dice(sweep_seed)
    estimator = dice.pick(*RELIEF, "MDLsmp", "MDLsmp", "MDL", "MDL", "InfGain", "GainRatio", "DKMcost", "DistAUC")
    # Sampling by cost divides by zero in CORElearn if a node lacks a class.
    by_cost = estimator.endswith("smp")
    n_classes = 2 if by_cost or estimator in BY_NEAREST else dice.pick(2, 2, 3, 5)
    table = random_table(dice, dice.pick(15, 40, 100), n_classes)
    options = {"selectionEstimator": estimator, "rfNoTrees": dice.pick(1, 2, 5)} | estimation_options(dice, 0.2)
    options |= dice.some(
        0.2,
        rfMultipleEst=[True],
        rfPropWeightedTrees=(0.3, 1),
        rfNoTerminals=(1, 3, 6, 50),
        minNodeWeightTree=(0, 2, 10),
        minNodeWeightRF=(0, 1, 5),
        rfNoSelAttr=(-2, 1, 2),
        rfSampleProp=(0.5, 1),
        maxValues4Exhaustive=(2, 4, 8),
        maxValues4Greedy=(2, 5, 35),
    )
    if by_cost:
        options |= {"attrEvaluationInstances": 0} | ({"ReliefIterations": 0} if estimator == "MDLsmp" else {})
    options |= EVERY_ROW_HAS_A_HIT if estimator in BY_NEAREST else {}
    costs = dice.costs(n_classes) if dice.chance(0.6) else None
    assert_same_model(ask_r, ModelRun("y ~ .", table, table[-6:], "rf", dice.below(10**6), options, costs))


def test_a_winner_that_loses_its_score_leaves_a_leaf(ask_r):
    """In this case the divisions of one nominal attribute overwrite the attribute that was best."""
    levels = {name: [f"level {i}" for i in range(count)] for name, count in {"x2": 2, "x3": 6, "x6": 31}.items()}
    types = {name: pd.CategoricalDtype(each) for name, each in levels.items()} | {"y": "category"}
    types |= dict.fromkeys(["x1", "x4", "x5"], "boolean")
    path = Path(__file__).parent / "data" / "overwritten_winner.csv"
    table = pd.read_csv(path, dtype=types, converters={"x0": lambda text: float(text or "nan")})  # to the last bit
    options = {"selectionEstimator": "DistAUC", "rfNoTrees": 5, "kNearestEqual": 500, "binaryEvaluation": True}
    options |= {"multiclassEvaluation": 4, "maxValues4Exhaustive": 2}
    assert_same_model(ask_r, ModelRun("y ~ .", table, table[-6:], "rf", 424826, options))
