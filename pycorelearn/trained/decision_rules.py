"""Giving any classifier a calibration and a decision rule, from scores of rows that it was not fitted on."""

from dataclasses import replace
from typing import Any

import numpy as np

from pycorelearn._jit import Floats
from pycorelearn.data.costs import uniform_costs
from pycorelearn.evaluation.assessment import Assessment, HeldOut, RuleFigures
from pycorelearn.evaluation.decision import decision_costs
from pycorelearn.evaluation.log_linear import Calibration
from pycorelearn.evaluation.thresholds import Goal, Thresholds, threshold_costs
from pycorelearn.trained.held_out import out_of_bag_rows
from pycorelearn.trained.model import TrainedModel

_CLEARLY_SMALL = 0.9  # of the mean size of the classes


def as_predicted(model: TrainedModel, scores: HeldOut) -> HeldOut:
    """The rows with the probabilities that the model makes of these uncalibrated scores."""
    return replace(scores, probabilities=model.calibrated(scores.probabilities))


def calibrated(model: TrainedModel, scores: HeldOut) -> tuple[TrainedModel, HeldOut]:
    """A copy of the model that is calibrated on these uncalibrated scores, and the scores as it would give them."""
    model = replace(model, calibration=Calibration.fit(scores.target, scores.probabilities, scores.weights))
    return model, as_predicted(model, scores)


def self_calibrated(model: TrainedModel, costs: Floats | None) -> TrainedModel:
    """The model with a calibration, a decision rule and their figures. Real costs are the rule as they are."""
    model, rows = calibrated(model, out_of_bag_rows(model))
    return (
        with_searched_rule(model, rows, Goal("balanced")) if costs is None else assessed(model.with_costs(costs), rows)
    )


def assessed(model: TrainedModel, rows: HeldOut, **origin: Any) -> TrainedModel:
    """The model with the figures of these rows, under the rule that it has. `origin` are fields of `RuleFigures`."""
    figures = RuleFigures.of(rows, model.choose_classes(rows.probabilities), model.decision_costs)
    return replace(model, assessment=replace(Assessment.of(rows), rule=replace(figures, **origin)))


def with_searched_rule(model: TrainedModel, rows: HeldOut, goal: Goal, positive: int | None = None) -> TrainedModel:
    """For a goal that concerns all classes: the least cost, or the best balanced accuracy."""
    if goal.kind == "costs":
        shares = rows.totals / rows.totals.sum()
        rule = decision_costs(rows.target, rows.probabilities, np.array(goal.costs), shares, rows.given_weights)
        return assessed(model.with_costs(rule), rows, goal=goal, positive=positive)
    rule, unfavoured = _balanced_rule(model, rows)
    return assessed(model.with_costs(rule), rows, goal=goal, positive=positive, unfavoured=unfavoured)


def _balanced_rule(model: TrainedModel, rows: HeldOut) -> tuple[Floats, tuple[int, ...]]:
    """Decision costs that weigh all classes alike, and the classes that are excepted and count only by their size.

    Where scores tell nothing, flagging every row is as balanced as flagging none. So a small class is not favoured if
    it is a single case, or if it would take more than an equal part of the rows on scores that chance could have given.
    """
    totals, mistakes = rows.totals, uniform_costs(len(rows.totals))
    if np.ptp(totals[totals > 0]) <= 1e-9 * totals.max():  # no class is at a disadvantage to make up for
        return mistakes, ()
    sizes, equal_part = totals / totals.max(), totals.sum() / np.count_nonzero(totals)
    smaller = (totals > 0) & (totals < _CLEARLY_SMALL * equal_part)
    favoured = ~smaller | (rows.cases > 1)
    while True:
        stakes = np.where(favoured, np.sign(totals), sizes)
        rule = decision_costs(rows.target, rows.probabilities, mistakes, stakes, rows.given_weights)
        flagged = np.bincount(model.with_costs(rule).choose_classes(rows.probabilities), rows.weights, len(totals))
        crowding = np.flatnonzero(smaller & favoured & (flagged > equal_part)).tolist()
        if not (groundless := [each for each in crowding if not rows.beats_chance(each)]):
            return rule, tuple(np.flatnonzero(~favoured).tolist())
        favoured[groundless] = False


def with_threshold(model: TrainedModel, figures: Assessment, thresholds: Thresholds, goal: Goal) -> TrainedModel:
    """For a goal that sets one class against the rest, whose `thresholds` these are."""
    assert goal.positive is not None
    source = "out of bag" if figures.out_of_bag else "on the held-out rows"
    place = thresholds.meeting(goal, f"the class {model.classes[goal.positive]!r} {source}")
    cut, n_classes = thresholds.cuts[place], len(model.classes)
    model = model.with_costs(threshold_costs(cut, thresholds.margin, goal.positive, n_classes))
    by_class = np.full((3, n_classes), np.nan)
    precision = thresholds.precision[place] if place else np.nan
    by_class[:, goal.positive] = thresholds.recall[place], precision, thresholds.flagged[place]
    recalls, precisions, shares = map(tuple, by_class.tolist())
    rule = RuleFigures(model.decision_costs, recalls, precisions, shares, goal, goal.positive, cut)
    return replace(model, assessment=replace(figures, rule=rule))
