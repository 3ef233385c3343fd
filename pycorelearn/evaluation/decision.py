"""Choosing how probabilities become classes, from rows whose classes are known.

A rare class may never be the most probable one, so classes are chosen by the least expected cost. The rule
starts as the one that would be best for honest probabilities, and then rescales the costs of predicting each class for
as long as that lowers the loss on the known rows. With two classes this finds the best threshold exactly.
"""

import numpy as np

from pycorelearn._jit import Floats, Ints

_MAX_ROUNDS = 10
_LEAST_GAIN = 1e-12  # of the largest possible loss; anything less is rounding


def decision_costs(
    target: Ints, probabilities: Floats, costs: Floats, shares: Floats, weights: Floats | None = None
) -> Floats:
    """Costs as [true, predicted] by which to choose classes, so that the real `costs` are least.

    `shares` are the classes' shares where the rule will be used, whatever they are in `target`. Within a class,
    rows count by their `weights`.
    """
    counts = np.bincount(target, minlength=len(costs))
    sizes = np.ones(len(target)) if weights is None else weights * counts[target] / np.bincount(target, weights)[target]
    # Taking a constant from a row changes no decision, and leaves no negative cost to scale.
    losses = (costs - costs.min(axis=1, keepdims=True)) * (shares / np.maximum(counts, 1))[:, None]
    if not losses.any():
        return losses
    losses /= counts @ losses.max(axis=1)
    rule = losses.copy()
    for _ in range(_MAX_ROUNDS):
        before = rule.copy()
        for predicted in range(len(rule)):
            rule[:, predicted] *= _best_scale(probabilities @ rule, losses, target, sizes, predicted)
        if np.array_equal(rule, before):
            break
    return rule / rule[rule > 0].min()


def _best_scale(risks: Floats, losses: Floats, target: Ints, sizes: Floats, predicted: int) -> float:
    """The factor on one class's risks, given as [row, class], that gives the least loss; 1 if none is better."""
    own, others = risks[:, predicted], np.where(np.arange(len(losses)) == predicted, np.inf, risks)
    total = own + others.min(axis=1)
    # A row gets the class when its appeal is above factor / (1 + factor).
    appeals = np.divide(others.min(axis=1), total, out=np.full(len(total), 0.5), where=total > 0)
    savings = (losses[target, others.argmin(axis=1)] - losses[target, predicted]) * sizes
    levels, level_of_row = np.unique(np.append(appeals, [0.0, 1.0]), return_inverse=True)
    saved_above = np.cumsum(np.bincount(level_of_row[:-2], savings, len(levels))[::-1])[::-1][1:]
    cuts = (levels[:-1] + levels[1:]) / 2
    # A cut between levels that differ only by rounding would not divide the rows again in the same way.
    saved_above[np.diff(levels) <= 1e-12 * levels[1:]] = -np.inf
    best = saved_above.argmax()
    if saved_above[best] <= savings[risks.argmin(axis=1) == predicted].sum() + _LEAST_GAIN:
        return 1.0
    return float(cuts[best] / (1 - cuts[best]))


def threshold_of(rule: Floats, minority: int, majority: int) -> float | None:
    """The minority's probability above which it is predicted, if the rule has that form."""
    miss = rule[minority, majority] - rule[minority, minority]
    false_alarm = rule[majority, minority] - rule[majority, majority]
    return float(false_alarm / (false_alarm + miss)) if miss > 0 and false_alarm > 0 else None
