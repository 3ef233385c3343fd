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
        _rescale_each(rule, probabilities @ rule, losses, target, sizes)
        if np.array_equal(rule, before):
            break
    return rule / rule[rule > 0].min()


def _rescale_each(rule: Floats, risks: Floats, losses: Floats, target: Ints, sizes: Floats) -> None:
    """One round over the classes. The `risks` [row, class] and each row's class follow, without a pass over all."""
    rows, chosen = np.arange(len(risks)), risks.argmin(axis=1)
    for predicted, own in enumerate(risks.T):
        rivals, taken = chosen.copy(), chosen == predicted
        rivals[taken] = np.where(np.arange(len(rule)) == predicted, np.inf, risks[taken]).argmin(axis=1)
        least, savings = risks[rows, rivals], (losses[target, rivals] - losses[target, predicted]) * sizes
        scale = _best_scale(own, least, savings, savings[taken].sum())
        rule[:, predicted] *= scale
        own *= scale
        chosen = np.where((own < least) | ((own == least) & (predicted < rivals)), predicted, rivals)


def _best_scale(own: Floats, least: Floats, savings: Floats, saved_now: float) -> float:
    """The factor on one class's risks that saves most against each row's `least` other; 1 if none is better."""
    total = own + least
    # A row gets the class when its appeal is above factor / (1 + factor).
    appeals = np.divide(least, total, out=np.full(len(total), 0.5), where=total > 0)
    levels, level_of_row = np.unique(np.append(appeals, [0.0, 1.0]), return_inverse=True)
    saved_above = np.cumsum(np.bincount(level_of_row[:-2], savings, len(levels))[::-1])[::-1][1:]
    cuts = (levels[:-1] + levels[1:]) / 2
    # A cut between levels that differ only by rounding would not divide the rows again in the same way.
    saved_above[np.diff(levels) <= 1e-12 * levels[1:]] = -np.inf
    best = saved_above.argmax()
    if saved_above[best] <= saved_now + _LEAST_GAIN:
        return 1.0
    return float(cuts[best] / (1 - cuts[best]))


def threshold_of(rule: Floats, minority: int, majority: int) -> float | None:
    """The minority's probability above which it is predicted, if the rule has that form."""
    miss = rule[minority, majority] - rule[minority, minority]
    false_alarm = rule[majority, minority] - rule[majority, majority]
    return float(false_alarm / (false_alarm + miss)) if miss > 0 and false_alarm > 0 else None
