"""The nine regression estimators: their scores, their cuts and the place in R's random stream."""

import numpy as np
import pandas as pd
import pytest

import pycorelearn as cl
from parity_tests.checks import assert_same
from parity_tests.regression_tables import named_for_r, random_scoring_options, regression_table
from parity_tests.tables import REGRESSION, Dice

pytestmark = pytest.mark.filterwarnings("ignore::pycorelearn.CoreLearnWarning")

ESTIMATORS = cl.infoCore("attrEvalReg")
RECORDED_SWEEP = 108
TOLERANCE = 1e-9


def assert_same_scores(ask_r, data, estimator, seed=1, **options):
    cl.set_seed(seed)
    result = cl.attrEval("y ~ .", data, estimator, outputNumericSplits=True, **options)
    ours = {"scores": result.attrEval.to_numpy(), "cuts": result.splitPointNum.to_numpy(), "next_draw": cl.runif(1)}
    theirs = ask_r("regression_scores", data=data, estimator=estimator, seed=seed, options=options)
    assert_same(ours, theirs, TOLERANCE)


def assert_same_cuts(ask_r, data, estimator, seed, **options):
    cl.set_seed(seed)
    cuts = [np.asarray(each) for each in cl.discretize("y ~ .", data, "greedy", estimator, **options).values()]
    cuts = [each[~np.isnan(each)] for each in cuts]
    ours = {"counts": [len(each) for each in cuts], "cuts": np.concatenate(cuts), "next_draw": cl.runif(1)}
    assert_same(ours, ask_r("regression_cuts", data=data, estimator=estimator, seed=seed, options=options), TOLERANCE)


@pytest.mark.parametrize("estimator", ESTIMATORS)
@pytest.mark.parametrize("name", REGRESSION)
def test_real_data(ask_r, name, estimator):
    data = named_for_r(name)
    if "Model" in estimator:
        # CORElearn's lines crash on airquality's gaps, and lose terms to the scales of Boston's columns.
        data = data.dropna().iloc[:, :6]
    assert_same_scores(ask_r, data, estimator)


def test_random_tables_and_options(ask_r, sweep_seed):
    dice, estimator = Dice(sweep_seed), ESTIMATORS[sweep_seed % 9]
    options = random_scoring_options(dice, 0.25)
    if "Model" in estimator:
        options["modelTypeReg"] = dice.pick(1, 2, 3, 5, 5, 6)
    missing = options.get("modelTypeReg") not in (3, 5)
    data = regression_table(dice, dice.pick(8, 20, 45, 90), tied=dice.chance(0.7), missing=missing)
    if sweep_seed // 9 % 4 == 3 and data.select_dtypes(float).shape[1] > 1:
        if not missing:  # a cut that gains nothing ties with the one before it, and a line's rounding decides
            data = regression_table(dice, 45, tied=False, missing=False).assign(last=dice.bell(45))
        assert_same_cuts(ask_r, data[:45], estimator, sweep_seed, maxBins=dice.pick(0, 2, 4), **options)
    else:
        assert_same_scores(ask_r, data, estimator, sweep_seed, **options)


@pytest.mark.parametrize("estimator", ESTIMATORS)
def test_duplicated_rows_and_constant_columns(ask_r, estimator):
    data = regression_table(Dice(5), 30, tied=True, n_columns=3, missing=False)
    data = pd.concat([data] * 3, ignore_index=True).assign(flat=2.5, unused=pd.Categorical(["a"] * 90, ["a", "b"]))
    data["y"] += np.floor(Dice(6).units(90) * 3)
    assert_same_scores(ask_r, data, estimator, kNearestEqual=3, kNearestExpRank=4, modelTypeReg=1)


@pytest.mark.parametrize("estimator", [name for name in ESTIMATORS if "Relief" in name])
def test_a_constant_target(ask_r, estimator):
    assert_same_scores(ask_r, regression_table(Dice(7), 20, tied=True, n_columns=3).assign(y=1.5), estimator)


def test_cuts_are_withheld_when_numbers_are_not_evaluated_in_two(ask_r):
    assert_same_scores(ask_r, named_for_r("airquality"), "MSEofMean", binaryEvaluateNumericAttributes=False)


def test_a_large_offset_in_the_target_changes_nothing(ask_r):
    data = regression_table(Dice(8), 100, tied=False, n_columns=3)
    shifted, right = data.assign(y=data["y"] + 1e9), cl.attrEval("y", data, "MSEofMean")
    theirs = ask_r("regression_scores", data=shifted, estimator="MSEofMean", seed=1, options={})
    assert np.abs(theirs["scores"] - right).min() > 0.05
    np.testing.assert_allclose(cl.attrEval("y", shifted, "MSEofMean"), right, atol=1e-6)


def test_lines_can_be_scored_on_missing_values(ask_r):
    data = named_for_r("airquality")
    assert not ask_r("regression_scores_are_finite", data=data, estimator="MSEofModel")[0]
    assert np.isfinite(cl.attrEval("y", data, "MSEofModel", seed=1)).all()
