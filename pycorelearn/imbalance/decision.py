"""Choosing how probabilities become classes, from rows whose classes are known.

Smoothing pulls every probability towards the prior, so the most probable class may never be the minority. The rule
starts as the one that would be best for honest probabilities, and then rescales the costs of predicting each class for
as long as that lowers the loss on the known rows. With two classes this finds the best threshold exactly.
"""

from collections.abc import Hashable, Sequence

import numpy as np
import pandas as pd

from pycorelearn._jit import Floats, Ints
from pycorelearn.api.result import Result
from pycorelearn.evaluation.classification import confusion_matrix
from pycorelearn.models.contract import cheapest_classes

_MAX_ROUNDS = 10
_LEAST_GAIN = 1e-12  # of the largest possible loss; anything less is rounding


def decision_costs(target: Ints, probabilities: Floats, costs: Floats, shares: Floats) -> Floats:
    """Costs as [true, predicted] by which to choose classes, so that the real `costs` are least.

    `shares` are the classes' shares where the rule will be used, whatever they are in `target`.
    """
    counts = np.bincount(target, minlength=len(costs))
    # Taking a constant from a row changes no decision, and leaves no negative cost to scale.
    losses = (costs - costs.min(axis=1, keepdims=True)) * (shares / np.maximum(counts, 1))[:, None]
    if not losses.any():
        return losses
    losses /= counts @ losses.max(axis=1)
    rule = losses.copy()
    for _ in range(_MAX_ROUNDS):
        before = rule.copy()
        for predicted in range(len(rule)):
            rule[:, predicted] *= _best_scale(probabilities @ rule, losses, target, predicted)
        if np.array_equal(rule, before):
            break
    return rule / rule[rule > 0].min()


def _best_scale(risks: Floats, losses: Floats, target: Ints, predicted: int) -> float:
    """The factor on one class's risks, given as [row, class], that gives the least loss; 1 if none is better."""
    own, others = risks[:, predicted], np.where(np.arange(len(losses)) == predicted, np.inf, risks)
    total = own + others.min(axis=1)
    # A row gets the class when its appeal is above factor / (1 + factor).
    appeals = np.divide(others.min(axis=1), total, out=np.full(len(total), 0.5), where=total > 0)
    savings = losses[target, others.argmin(axis=1)] - losses[target, predicted]
    levels, level_of_row = np.unique(np.append(appeals, [0.0, 1.0]), return_inverse=True)
    saved_above = np.cumsum(np.bincount(level_of_row[:-2], savings, len(levels))[::-1])[::-1][1:]
    cuts = (levels[:-1] + levels[1:]) / 2
    # A cut between levels that differ only by rounding would not divide the rows again in the same way.
    saved_above[np.diff(levels) <= 1e-12 * levels[1:]] = -np.inf
    best = saved_above.argmax()
    if saved_above[best] <= savings[risks.argmin(axis=1) == predicted].sum() + _LEAST_GAIN:
        return 1.0
    return float(cuts[best] / (1 - cuts[best]))


def describe_rule(
    rule: Floats, target: Ints, probabilities: Floats, costs: Floats | None, counts: Ints, classes: Sequence[Hashable]
) -> Result:
    """The rule and how it does on these rows, for classes that occur `counts` times in the user's data."""
    present = np.flatnonzero(counts)
    confusion = confusion_matrix(target, cheapest_classes(probabilities, rule), len(classes))[present]
    rates = confusion / confusion.sum(axis=1, keepdims=True)
    recall = pd.Series(rates[np.arange(len(present)), present], index=[classes[each] for each in present.tolist()])
    minority = int(present[counts[present].argmin()])
    mean_cost = None if costs is None else np.average((rates * costs[present]).sum(axis=1), weights=counts[present])
    return Result(
        costs=pd.DataFrame(rule, index=list(classes), columns=list(classes)),
        minority=classes[minority],
        threshold=_threshold(rule, minority, int(present[present != minority][0])) if len(present) == 2 else None,
        recall=recall,
        balanced_accuracy=float(recall.mean()),
        mean_cost=None if mean_cost is None else float(mean_cost),
    )


def _threshold(rule: Floats, minority: int, majority: int) -> float | None:
    """The minority's probability above which it is predicted, if the rule has that form."""
    miss, false_alarm = rule[minority, majority], rule[majority, minority]
    return float(false_alarm / (false_alarm + miss)) if miss > 0 and false_alarm > 0 else None
