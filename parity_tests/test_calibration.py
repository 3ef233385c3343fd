"""Calibration: CORElearn's steps, and where they are wrong, its answer beside ours."""

import numpy as np
import pandas as pd
import pytest

import pycorelearn as cl
from parity_tests.checks import assert_same
from parity_tests.tables import Dice
from pycorelearn.evaluation.calibration import binned, group_by_score

RECORDED_SWEEP = 40
NEW_SCORES = np.arange(20) / 20 + 0.0123


def scored_rows(dice, n_rows, grain=None, prevalence=1):
    scores = np.prod([dice.units(n_rows)] * prevalence, axis=0)  # the last bit of a power depends on the processor
    scores = scores if grain is None else np.floor(scores * grain) / grain
    classes = pd.Categorical.from_codes((dice.units(n_rows) >= 0.05 + 0.9 * scores).astype(int), ["a", "b"])
    return {"correctClass": classes, "predictedProb": scores}


def random_call(seed):
    dice = Dice(seed)
    n_rows = dice.pick(1, 2, 9, 60, 300, 2000)
    call = scored_rows(dice, n_rows, dice.pick(None, None, 7, 50), dice.pick(1, 1, 4))
    call |= dice.some(0.5, noBins=(1, 2, 3, 5, 25), assumeProbabilities=(True,), class1=(1, 1, 2))
    return call | dice.some(0.4, weight=(0.1 + dice.units(n_rows), np.floor(1 + 3 * dice.units(n_rows))))


def both(ask_r, call, new_scores=NEW_SCORES):
    ours = cl.calibrate(**call)
    theirs = ask_r("calibrated", arguments=call, new_scores=new_scores)
    return ours | {"applied": cl.applyCalibration(new_scores, ours)}, theirs


def test_isotonic_regression(ask_r, sweep_seed):
    assert_same(*both(ask_r, random_call(sweep_seed) | {"method": "isoReg"}))


def test_binning(ask_r, sweep_seed):
    ours, theirs = both(ask_r, random_call(sweep_seed) | {"method": "binning"})
    closed = len(ours["calProb"]) - 1
    for name in ("interval", "calProb"):
        np.testing.assert_allclose(ours[name][:closed], theirs[name][:closed], rtol=0, atol=1e-9)
    if theirs["calProb"][closed] != pytest.approx(ours["calProb"][closed], abs=1e-9):
        # CORElearn then gives the positive weight of its last bin, and not that weight's share.
        call = random_call(sweep_seed)
        positive = call["correctClass"].codes == call.get("class1", 1) - 1
        groups = group_by_score(call["predictedProb"], positive, call.get("weight", np.ones(len(positive))))
        last_weight = binned(groups, call.get("noBins", 10)).weights[-1]
        assert theirs["calProb"][closed] == pytest.approx(ours["calProb"][closed] * last_weight, abs=1e-9)
    elif len(theirs["calProb"]) == closed + 1:
        assert_same(ours, theirs)


def test_merging_gives_the_same_probabilities(ask_r, sweep_seed):
    ours, theirs = both(ask_r, random_call(sweep_seed) | {"method": "mdlMerge"})
    assert_same(ours, {"calProb": theirs["calProb"]})


@pytest.mark.parametrize("n_bins", [3, 10, 25])
@pytest.mark.parametrize("grain", [None, 200])
def test_binned_isotonic_regression_gives_the_same_probabilities(ask_r, grain, n_bins):
    ours, theirs = both(ask_r, scored_rows(Dice(5), 2000, grain) | {"method": "binIsoReg", "noBins": n_bins})
    assert_same(ours, {"calProb": theirs["calProb"]})


@pytest.mark.parametrize("method", ["binIsoReg", "mdlMerge"])
def test_cuts_stay_where_the_bins_end(ask_r, method):
    call = scored_rows(Dice(2), 1000) | {"method": method, "noBins": 5}
    ours, theirs = both(ask_r, call, call["predictedProb"])
    base_rate = np.mean(call["correctClass"] == "a")
    assert theirs["applied"].mean() < base_rate - 0.009
    assert ours["applied"].mean() == pytest.approx(base_rate, abs=0.002)


def test_ties_at_the_top_give_fewer_bins(ask_r):
    classes = pd.Categorical(["a", "b"] * 5 + ["a"] * 90)
    scores = np.append(np.arange(10) / 20, np.full(90, 0.9))
    ours, theirs = both(
        ask_r, {"correctClass": classes, "predictedProb": scores, "method": "binning", "noBins": 5}, 0.0
    )
    assert theirs["calProb"].max() == 90
    assert ours["calProb"].tolist() == [0.5, 1]
    assert 0.45 < ours["interval"][0] < 0.9


def test_a_class_may_be_named(ask_r):
    call = scored_rows(Dice(3), 50)
    ours, theirs = both(ask_r, call | {"class1": "a"})
    assert theirs["calProb"].tolist() == [0]
    assert_same(ours, both(ask_r, call | {"class1": 1})[1])


def test_a_score_of_one_is_in_the_top_bin(ask_r):
    ours, theirs = both(ask_r, scored_rows(Dice(3), 50) | {"assumeProbabilities": True}, np.array([1.0]))
    assert np.isnan(theirs["applied"]).all()
    assert ours["applied"] == theirs["calProb"][-1]
