"""The user's operating point: what is behind `with_rule` and `with_calibration`."""

from collections.abc import Hashable
from typing import Any, NoReturn

import numpy as np

from pycorelearn.checks import Check, is_number, refuse
from pycorelearn.data.costs import encode_costs
from pycorelearn.errors import DataError, NotSupportedError, OptionError, listing, suggestion, warn
from pycorelearn.evaluation.assessment import Assessment, HeldOut
from pycorelearn.evaluation.decision import threshold_of
from pycorelearn.evaluation.thresholds import MEASURES, Goal
from pycorelearn.models.forest.bagged import HOW_TO_GET_ROWS
from pycorelearn.result import OperatingPoint
from pycorelearn.trained import decision_rules
from pycorelearn.trained.held_out import given_rows, out_of_bag_rows, why_not_out_of_bag
from pycorelearn.trained.model import Description, TrainedModel

SHARE = Check(
    "a share above 0 and at most 1", lambda value: float(value) if is_number(value) and 0 < value <= 1 else None
)
_HELD_OUT_ROWS = "rows that the model was not fitted on, as data= (on the command line, --held-out)."
_CLEAR_MAJORITY = 2 / 3


def with_rule(model: TrainedModel, data: Any, weights: Any, positive: Any, **targets: Any) -> TrainedModel:
    """`targets` are `precision`, `recall`, `flagged`, `best` and `costMatrix`, all None but one."""
    _require_classifier(model, "with_rule", data, weights)
    goal = _goal(model, positive, targets)
    judged_elsewhere = model.assessment is not None and not model.assessment.out_of_bag
    if data is None and (judged_elsewhere or why_not_out_of_bag(model)):
        return _from_kept_thresholds(model, goal)
    scores = out_of_bag_rows(model) if data is None else given_rows(model, data, weights)
    return _pursuing(model, decision_rules.as_predicted(model, scores), goal)


def with_calibration(model: TrainedModel, data: Any, weights: Any) -> TrainedModel:
    """A rule that was chosen for a goal is chosen again, since its threshold was one on other probabilities."""
    _require_classifier(model, "with_calibration", data, weights)
    if data is None and why_not_out_of_bag(model):
        _ask_for_rows(model)
    scores = out_of_bag_rows(model) if data is None else given_rows(model, data, weights)
    _require_all_classes(model, scores)
    rule, (model, rows) = model.rule_figures, decision_rules.calibrated(model, scores)
    if rule is None or rule.goal is None:
        return decision_rules.assessed(model, rows)
    return _pursuing(model, rows, rule.goal, rule.positive)


def leading_class(model: Description, wanted: Any = None) -> int:
    """The class `wanted`, or the one that the rule was last asked about, or else the positive one."""
    if wanted is not None:
        return model.positive_position(wanted)
    rule = model.assessment.rule if model.assessment else None
    return model.positive_position() if rule is None or rule.positive is None else rule.positive


def threshold_on(model: Description, positive: int) -> float | None:
    """The probability above which the decision rule gives this class, if it has that form."""
    if (rule := model.rule_figures) and rule.threshold is not None and rule.positive == positive:
        return rule.threshold
    others = [each for each in np.flatnonzero(model.counts).tolist() if each != positive]
    return threshold_of(model.costs, positive, others[0]) if model.costs is not None and len(others) == 1 else None


def thresholds_by_label(model: Description) -> dict[Hashable, float]:
    """For each class that the rule gives by a threshold."""
    if model.decision_costs is None:
        return {}
    present = np.flatnonzero(model.counts).tolist()
    found = {each: threshold_on(model, each) for each in (present if len(present) == 2 else [leading_class(model)])}
    return {model.classes[each]: threshold for each, threshold in found.items() if threshold is not None}


def operating_point(model: Description) -> OperatingPoint | None:
    """Behind `CoreModel.operating_point`."""
    if (rule := model.rule_figures) is None:
        return None
    positive = leading_class(model)
    figures = {name: getattr(rule, name)[positive] for name in ("recall", "precision", "flagged")}
    goal = None if rule.goal is None else str(rule.goal)
    return OperatingPoint(
        positive=model.classes[positive], threshold=threshold_on(model, positive), goal=goal, **figures
    )


def measure_named(best: Any) -> str:
    by_folded = {name.casefold(): name for name in MEASURES}
    if not (isinstance(best, str) and best.casefold() in by_folded):
        refuse("best", best, f"one of {listing(MEASURES)}", suggestion(best, MEASURES))
    return by_folded[best.casefold()]


def _require_classifier(model: TrainedModel, function: str, data: Any, weights: Any) -> None:
    if model.fitted.regression:
        raise NotSupportedError(f"{function} is for classifiers, and a {model.fitted.title} predicts numbers.")
    if np.count_nonzero(model.counts) < 2:
        raise DataError(f"{function} needs a model that was fitted on at least two classes.")
    if data is None and weights is not None:
        raise OptionError("weights is for the rows in data. Rows that are out of bag have the weights of the fit.")


def _goal(model: TrainedModel, positive: Any, targets: dict[str, Any]) -> Goal:
    given = {name: value for name, value in targets.items() if value is not None}
    if len(given) != 1:
        had = " and ".join(given) or "none"
        raise OptionError(f"with_rule takes exactly one of {', '.join(targets)}, but it was given {had}.")
    ((kind, value),) = given.items()
    place, several = leading_class(model, positive), len(model.classes) > 2
    if kind == "costMatrix":
        if several and positive is not None:
            raise OptionError("costMatrix has costs for every class, so there is no positive one to name.")
        costs = tuple(map(tuple, encode_costs(value, model.classes).tolist()))
        return Goal("costs", costs=costs, positive=None if several else place)
    goal = Goal(measure_named(value), positive=place) if kind == "best" else Goal(kind, SHARE(kind, value), (), place)
    if positive is None and goal.kind == "balanced" and np.count_nonzero(model.counts) > 2:
        return Goal("balanced")
    by_level = positive is None and model.schema.classes_declared and place == model.positive_position()
    if by_level and goal.kind not in ("balanced", "MCC") and model.counts[place] > _CLEAR_MAJORITY * model.n_rows:
        warn(
            f"The rule is for the commonest class, {model.classes[place]!r}, since that is the target's first level. "
            "For another class, name it with positive= (or --positive)."
        )
    return goal


def _pursuing(model: TrainedModel, rows: HeldOut, goal: Goal, positive: int | None = None) -> TrainedModel:
    if goal.positive is None:
        _require_all_classes(model, rows)
        return decision_rules.with_searched_rule(model, rows, goal, positive)
    if (thresholds := rows.thresholds(goal.positive)) is None:
        raise DataError(
            f"A rule for the class {model.classes[goal.positive]!r} needs rows of that class and of another."
        )
    return _noting_extremes(decision_rules.with_threshold(model, Assessment.of(rows), thresholds, goal))


def _from_kept_thresholds(model: TrainedModel, goal: Goal) -> TrainedModel:
    figures = model.assessment
    if figures is not None and goal.positive is not None and (thresholds := figures.thresholds[goal.positive]):
        return _noting_extremes(decision_rules.with_threshold(model, figures, thresholds, goal))
    if figures is not None and not figures.out_of_bag:
        raise NotSupportedError(f"This rule needs held-out rows, and the model keeps none. Give {_HELD_OUT_ROWS}")
    _ask_for_rows(model)


def _ask_for_rows(model: TrainedModel) -> NoReturn:
    reason = why_not_out_of_bag(model)
    raise NotSupportedError(f"{reason} {'Or give' if HOW_TO_GET_ROWS in reason else 'Give'} {_HELD_OUT_ROWS}")


def _require_all_classes(model: TrainedModel, rows: HeldOut) -> None:
    if lacking := [model.classes[each] for each in np.flatnonzero((model.counts > 0) & (rows.totals == 0))]:
        raise DataError(f"The held-out rows have no row of the class {listing(lacking)}.")


def _noting_extremes(model: TrainedModel) -> TrainedModel:
    point = operating_point(model)
    if point is not None and point.threshold is not None and not 0 <= point.threshold <= 1:
        rows = "every" if point.threshold < 0 else "no"
        warn(f"For {point.goal}, the rule gives the class {point.positive!r} to {rows} row: no threshold does better.")
    return model
