"""`modelEval` for classes: every field, and the defects that are fixed."""

import numpy as np
import pandas as pd
import pytest

import pycorelearn as cl
from parity_tests.checks import assert_same
from parity_tests.measures import with_placeholders
from parity_tests.tables import Dice

RECORDED_SWEEP = 40


def categories(text, levels="ab"):
    return pd.Categorical(list(text), list(levels))


def test_random_predictions(ask_r, sweep_seed):
    dice = Dice(sweep_seed)
    n_classes, n_rows = dice.pick(2, 2, 2, 3, 6), dice.pick(1, 4, 30, 200)
    codes = (dice.units(n_rows) ** dice.pick(1, 5) * n_classes).astype(int)
    scores = dice.units(n_rows * n_classes).reshape(n_rows, -1) + dice.pick(0, 0.5) * np.eye(n_classes)[codes]
    scores = np.ceil(scores * dice.pick(2, 10, 1e6))  # coarse scores tie
    priors = dice.units(n_classes)
    arguments = {
        "correctClass": pd.Categorical.from_codes(codes, [f"c{n_classes - k}" for k in range(n_classes)]),
        "predictedClass": None,
        "predictedProb": scores / scores.sum(axis=1, keepdims=True),
    } | dice.some(0.5, costMatrix=[dice.costs(n_classes)], priorClProb=[priors / priors.sum()])
    ours, theirs = cl.modelEval(None, **arguments), ask_r("evaluate_classes", **arguments)
    assert np.isnan(ours.AUC) == (len(set(codes)) == 1)
    assert_same(ours | with_placeholders(ours, n_classes), theirs)


def test_classes_alone(ask_r):
    arguments = {"correctClass": categories("aaabbbbba"), "predictedClass": categories("abaabbbaa")}
    assert_same(cl.modelEval(None, **arguments), ask_r("evaluate_classes", **arguments))


def test_beta_weighs_recall(ask_r):
    arguments = {"correctClass": categories("aaaabbbb"), "predictedClass": categories("aaaaaaab"), "beta": 2}
    precision, recall = 4 / 7, 1
    assert cl.modelEval(None, **arguments)["Fmeasure"] == pytest.approx(5 * precision / (4 * precision + recall))
    assert ask_r("evaluate_classes", **arguments)["Fmeasure"] == pytest.approx(5 * precision / (precision + 4 * recall))


def test_kappa_does_not_overflow(ask_r):
    truth = np.arange(100_000) % 2
    predicted = truth ^ (np.arange(1, 100_001) % 20 < 2)
    assert cl.modelEval(None, truth, predicted)["kappa"] == pytest.approx(0.8)
    assert ask_r("evaluate_many_rows", n=100_000)["kappa"] == pytest.approx(0.926, abs=0.001)


def test_probabilities_are_matched_by_column_name(ask_r):
    truth, swapped = categories("aabb"), pd.DataFrame({"b": [0.1, 0.2, 0.8, 0.9], "a": [0.9, 0.8, 0.2, 0.1]})
    assert cl.modelEval(None, truth, truth, swapped)["AUC"] == 1
    assert (
        ask_r("evaluate_classes", correctClass=truth, predictedClass=truth, predictedProb=swapped.to_numpy())["AUC"]
        == 0
    )


def test_the_predicted_classes_are_used(ask_r):
    truth = categories("aabb")
    arguments = {"correctClass": truth, "predictedClass": truth, "predictedProb": np.full((4, 2), [0.6, 0.4])}
    assert cl.modelEval(None, **arguments)["accuracy"] == 1
    assert ask_r("evaluate_classes", **arguments)["accuracy"] == 0.5


def test_true_classes_that_lack_a_level(ask_r):
    arguments = {
        "correctClass": categories("bbcc", "bc"),
        "predictedClass": categories("bbcc", "abc"),
        "predictedProb": np.eye(3)[[1, 1, 2, 2]],
    }
    ours = cl.modelEval(None, **arguments)
    assert (ours["accuracy"], ours["brierScore"]) == (1, 0)
    assert ask_r("evaluate_classes", **arguments)["accuracy"] == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"predictedClass": categories("abcab", "abc"), "costMatrix": 1 - np.eye(4)}, "each of the 3 classes"),
        ({"predictedClass": categories("ab", "abc")}, "5 rows, but predictedClass has 2"),
    ],
    ids=["costs", "rows"],
)
def test_sizes_that_do_not_fit_are_refused(ask_r, arguments, message):
    arguments = {"correctClass": categories("abcab", "abc")} | arguments
    with pytest.raises(ValueError, match=message):
        cl.modelEval(None, **arguments)
    assert np.isfinite(ask_r("evaluate_classes", **arguments)["accuracy"])


def test_plain_labels_have_the_rare_class_as_the_positive_one(ask_r):
    truth, predicted = list("aaaaaaab"), list("aaaaaaaa")
    ours = cl.modelEval(None, truth, predicted)
    theirs = ask_r("evaluate_classes", correctClass=categories(truth), predictedClass=categories(predicted))
    assert (ours["recall"], theirs["recall"]) == (0, 1)


def test_an_undefined_measure_is_not_zero(ask_r):
    arguments = {"correctClass": categories("bbbb"), "predictedClass": categories("bbbb")}
    ours, theirs = cl.modelEval(None, **arguments), ask_r("evaluate_classes", **arguments)
    for name in ("AUC", "recall", "precision", "Fmeasure"):
        assert (np.isnan(ours[name]), theirs[name]) == (True, 0)


def test_an_unused_level_is_passed_over(ask_r):
    arguments = dict.fromkeys(["correctClass", "predictedClass"], categories("bbcc", "abc"))
    assert (cl.modelEval(None, **arguments)["recall"], ask_r("evaluate_classes", **arguments)["recall"]) == (1, 0)
