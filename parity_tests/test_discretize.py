"""discretize, applyDiscretization and intervalMidPoint."""

import numpy as np
import pandas as pd
import pytest

import pycorelearn as cl
from parity_tests.checks import assert_same
from parity_tests.tables import Dice, random_table, real_table
from pycorelearn.options.corelearn import CLASSIFICATION_ESTIMATORS

pytestmark = pytest.mark.filterwarnings("ignore::pycorelearn.CoreLearnWarning")

RECORDED_SWEEP = 60

# discretize has no cost matrix, and CORElearn crashes with an estimator that reads one.
READING_COSTS = (
    "ReliefFexpC",
    "ReliefFavgC",
    "ReliefFpe",
    "ReliefFpa",
    "ReliefFsmp",
    "ReliefKukar",
    "GainRatioCost",
    "DKMcost",
)
ESTIMATORS = [name for name in CLASSIFICATION_ESTIMATORS if name not in READING_COSTS]


def with_target_first(data):
    """Under names that R's formulas take as they are."""
    renamed = data.set_axis([*(f"x{i}" for i in range(data.shape[1] - 1)), "y"], axis="columns")
    return renamed[["y", *renamed.columns[:-1]]]


def assert_same_cuts(ask_r, data, seed=1, **options):
    data = with_target_first(data)
    theirs = ask_r("find_cuts", data=data, seed=seed, options=options)
    cl.set_seed(seed)
    ours = cl.discretize("y ~ .", data, **options) | {"next_draw": cl.runif(1)}
    # CORElearn also lists the categorical columns that it leaves out.
    categorical = [name for name in theirs if name in data and data[name].dtype == "category"]
    assert ours.keys() == theirs.keys() - set(categorical)
    assert_same(ours, {name: theirs[name] for name in ours})


@pytest.mark.parametrize("method", ["greedy", "equalFrequency", "equalWidth"])
@pytest.mark.parametrize("name", ["iris", "glass"])
def test_defaults(ask_r, name, method):
    assert_same_cuts(ask_r, real_table(name)[0], method=method)


@pytest.mark.parametrize("estimator", ESTIMATORS)
def test_greedy_with_every_estimator(ask_r, estimator):
    assert_same_cuts(ask_r, real_table("iris")[0][::2], estimator=estimator, maxBins=np.array([0, 3, 5]))


@pytest.mark.parametrize(("estimator", "plain"), [("GainRatioCost", "GainRatio"), ("ReliefFexpC", "ReliefFexpRank")])
def test_estimators_that_read_costs_get_equal_ones(ask_r, estimator, plain):
    data = with_target_first(real_table("iris")[0])
    theirs = ask_r("find_cuts", data=data, seed=1, options={"estimator": plain, "maxBins": 2})
    ours = cl.discretize("y", data, estimator=estimator, maxBins=2)
    assert_same(ours, {name: theirs[name] for name in ours})


def test_random_tables_and_options(ask_r, sweep_seed):
    dice = Dice(sweep_seed)
    n_rows, n_classes = dice.pick(15, 40, 100), dice.pick(2, 2, 3, 5)
    data = random_table(dice, n_rows, n_classes)
    data.insert(0, "number", dice.bell(n_rows))
    options = {"method": dice.pick("greedy", "greedy", "greedy", "equalFrequency", "equalWidth")}
    # Relief reads an unset variable in CORElearn if the first row has no hit.
    options |= dice.some(0.8, estimator=[name for name in ESTIMATORS if name != "Relief"])
    options |= dice.some(
        0.3,
        discretizationLookahead=(0, 1, 6),
        discretizationSample=(1, 5, 20),
        maxBins=(2, 3, np.array([4, 0, 2])),
        equalDiscBins=(2, 7, np.array([3, 10])),
        ReliefIterations=(-2, 12),
        kNearestExpRank=(3, 0),
        attrEvaluationInstances=[30],
    )
    assert_same_cuts(ask_r, data, dice.below(10**6), **options)


def test_equal_frequency_fills_each_bin_to_the_rounded_up_size(ask_r):
    data = pd.DataFrame({"x": np.arange(1.0, 10), "y": pd.Categorical(list("abcabcabc"))})
    assert_same_cuts(ask_r, data, method="equalFrequency")
    assert cl.discretize("y", data, "equalFrequency")["x"].tolist() == [3.5, 6.5]


@pytest.mark.parametrize("decimals", [0, 2, 5])
def test_intervals_and_their_names(ask_r, decimals):
    data = with_target_first(real_table("iris")[0])
    data.loc[::9, "x1"] = np.nan
    cuts = {"x0": np.array([5.0, 5.85, 7.125]), "x1": np.array([3.0]), "x3": np.array([-1.0, 1.75, 99.0])}
    theirs, ours = (
        ask_r("apply_cuts", data=data, cuts=cuts, decimals=decimals),
        cl.applyDiscretization(data, cuts, decimals),
    )
    for name in cuts:
        assert ours[name].cat.categories.tolist() == theirs["levels"][name].tolist()
        assert [None if pd.isna(label) else label for label in ours[name]] == theirs["values"][name].tolist()


def test_intervals_whose_names_coincide_stay_apart(ask_r):
    data, cuts = pd.DataFrame({"x": [0.0005, 0.0015, 0.0025, 0.0035]}), {"x": np.array([0.001, 0.002, 0.003])}
    theirs, ours = ask_r("apply_cuts", data=data, cuts=cuts, decimals=2), cl.applyDiscretization(data, cuts)["x"]
    assert theirs["values"]["x"].tolist() == ["<=0.001", "(0.001, 0.002]", "(0.001, 0.002]", "(0.002, 0.003]"]
    assert ours.tolist() == ["<=0.001", "(0.001, 0.002]", "(0.002, 0.003]", ">0.003"]


@pytest.mark.parametrize("method", ["equalFrequency", "equalWidth"])
def test_middles(ask_r, method):
    data = with_target_first(real_table("iris")[0])
    cuts = {"x0": np.array([5.0, 5.85, 7.1]), "x2": np.array([2.0, 2.5, 4.75])}
    assert_same(cl.intervalMidPoint(data, cuts, method), ask_r("middles", data=data, cuts=cuts, method=method))


def test_a_missing_value_does_not_wipe_out_the_middles(ask_r):
    data, cuts = pd.DataFrame({"x": [1, 2, np.nan, 8, 10]}), {"x": np.array([5.0])}
    assert np.isnan(ask_r("middles", data=data, cuts=cuts, method="equalFrequency")["x"]).all()
    assert cl.intervalMidPoint(data, cuts)["x"].tolist() == [1.5, 9]


def test_no_column_is_lost(ask_r):
    data = pd.DataFrame({"y": pd.Categorical(list("ab") * 10), "kind": pd.Categorical(["same"] * 20), "flat": 1.0})
    data["capped"] = [1.0, 2, 3, 4] + [9.0] * 16
    theirs = ask_r("discretize_and_apply", data=data, method="equalFrequency")
    ours = cl.applyDiscretization(data, cl.discretize("y", data, "equalFrequency"))
    for name in ("kind", "flat", "capped"):
        assert pd.isna(theirs[name]).all()
        assert ours[name].notna().all()
    assert ours["kind"].equals(data["kind"])
    assert ours["capped"].tolist() == ["<=6.50"] * 4 + [">6.50"] * 16
