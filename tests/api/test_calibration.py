import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import isotonic_regression

import pycorelearn as cl
from pycorelearn.evaluation.calibration import METHODS, reliability

ROWS = st.lists(st.tuples(st.integers(0, 12), st.booleans(), st.sampled_from([0.5, 1, 1, 20])), min_size=1, max_size=60)
SCORES, TRUTH = [0.1, 0.2, 0.3, 0.7, 0.8, 0.9], [0, 0, 1, 0, 1, 1]


def columns(rows):
    scores, positive, weights = map(np.array, zip(*rows, strict=True))
    return scores / 12, positive, weights


@given(ROWS)
def test_isotonic_regression_is_the_textbook_one(rows):
    scores, positive, weights = columns(rows)
    distinct, group = np.unique(scores, return_inverse=True)
    totals = np.bincount(group, weights)
    expected = isotonic_regression(np.bincount(group, weights * positive) / totals, weights=totals).x
    calibration = cl.calibrate(positive, scores, True, weight=weights)
    assert cl.applyCalibration(distinct, calibration) == pytest.approx(expected)


@given(ROWS, st.sampled_from(list(METHODS)), st.integers(1, 12))
def test_steps_are_in_order_and_hold_probabilities(rows, method, n_bins):
    scores, positive, weights = columns(rows)
    calibration = cl.calibrate(positive, scores, True, method, weights, n_bins, assumeProbabilities=True)
    assert (np.diff(calibration.interval) > 0).all()
    assert calibration.interval[-1] == 1
    assert 0 <= calibration.calProb.min() <= calibration.calProb.max() <= 1
    assert method == "binning" or (np.diff(calibration.calProb) >= 0).all()
    assert method == "isoReg" or len(calibration.calProb) <= n_bins + (method == "mdlMerge")
    if method in ("isoReg", "mdlMerge"):
        mean = np.average(cl.applyCalibration(scores, calibration), weights=weights)
        assert mean == pytest.approx(np.average(positive, weights=weights))


@pytest.mark.parametrize("method", METHODS)
def test_the_scale_of_weights_and_rows_without_weight_change_nothing(method):
    plain = cl.calibrate(TRUTH, SCORES, method=method, noBins=2)
    weighted = cl.calibrate([*TRUTH, 1], [*SCORES, 0.15], method=method, noBins=2, weight=[1e-12] * 6 + [0])
    assert weighted.interval == pytest.approx(plain.interval)
    assert weighted.calProb == pytest.approx(plain.calProb)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("classes", "class1"),
    [
        (TRUTH, 1),
        (np.array(TRUTH, dtype=bool), 1),
        (np.array(["no", "yes"])[TRUTH], "yes"),
        (np.array(["no", "yes"])[TRUTH], 2),
        (pd.Categorical(TRUTH), 2),
        (pd.Categorical(TRUTH), "1"),
        (pd.Categorical(TRUTH), pd.Categorical([1])),
        (pd.Categorical(TRUTH, [1, 0]), 1),
    ],
)
def test_ways_to_name_the_class(classes, class1):
    assert cl.calibrate(classes, SCORES, class1).calProb.tolist() == [0, 0.5, 1]


def test_a_number_that_was_probably_meant_as_a_label_draws_a_warning():
    with pytest.warns(cl.CoreLearnWarning, match="for the class 0.*as positive"):
        cl.calibrate(pd.Categorical(TRUTH), SCORES)


def test_applying_keeps_the_index_and_the_gaps():
    calibration = cl.calibrate(TRUTH, SCORES)
    applied = cl.applyCalibration(pd.Series([-np.inf, np.nan, 0.5, np.inf], list("abcd")), calibration)
    pd.testing.assert_series_equal(applied, pd.Series([0, np.nan, 0.5, 1], list("abcd")))
    assert cl.applyCalibration(calibration.interval[0], calibration) == 0.5
    assert cl.applyCalibration(SCORES, None) is SCORES


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"predictedProb": SCORES[1:]}, "6 rows, but predictedProb has 5"),
        ({"predictedProb": [np.nan] * 6}, "missing or infinite"),
        ({"predictedProb": pd.DataFrame({0: SCORES, 1: SCORES})}, "one column"),
        ({"predictedProb": [2] * 6, "assumeProbabilities": True}, "outside 0 to 1"),
        ({"correctClass": [None, *TRUTH[1:]]}, "missing in 1"),
        ({"correctClass": [], "predictedProb": []}, "empty"),
        ({"class1": "yes"}, "one of the classes '0', '1'"),
        ({"class1": 3}, "position from 1"),
        ({"method": "bin"}, "method must be"),
        ({"weight": [-1] * 6}, "weight must be"),
        ({"noBins": 0}, "noBins"),
    ],
)
def test_bad_input(arguments, message):
    with pytest.raises(cl.CoreLearnError, match=message):
        cl.calibrate(**{"correctClass": TRUTH, "predictedProb": SCORES} | arguments)


@pytest.mark.parametrize(
    "calibration", [3, {}, {"interval": [1, 0], "calProb": [0, 1]}, {"interval": [1], "calProb": [90]}]
)
def test_a_damaged_calibration_is_refused(calibration):
    with pytest.raises(cl.CoreLearnError, match="calibration"):
        cl.applyCalibration(SCORES, calibration)


@pytest.mark.parametrize(
    ("boxing", "sizes", "shares"),
    [("equipotent", [2, 2, 2], [0, 0.5, 1]), ("equidistant", [3, 3], [1 / 3, 2 / 3]), ("unique", [1] * 6, TRUTH)],
)
def test_boxes_of_a_reliability_plot(boxing, sizes, shares):
    boxes = reliability(np.array(SCORES), np.array(TRUTH, dtype=float), boxing, 3)
    assert boxes.weights.tolist() == sizes
    assert boxes.shares == pytest.approx(shares)
    assert boxes.scores @ boxes.weights == pytest.approx(sum(SCORES))


@pytest.mark.filterwarnings("error")
def test_the_positive_class_is_calibrated_by_default():
    words, scores = np.array(["no", "yes"])[[0, *TRUTH]], [0, *SCORES]
    named = pd.Series(scores, name="yes")
    for steps in (
        cl.calibrate(words, scores),
        cl.calibrate(pd.Categorical(words), scores, positive="yes"),
        cl.calibrate(pd.Categorical(words), named),
    ):
        assert (steps.positive, steps.calProb.tolist()) == ("yes", [0, 0.5, 1])
    assert cl.calibrate(pd.Categorical(TRUTH), SCORES, positive=1).positive == 1
    with pytest.raises(cl.CoreLearnError, match="positive or class1, not both"):
        cl.calibrate(words, scores, "yes", positive="yes")
