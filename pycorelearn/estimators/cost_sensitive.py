"""Estimators that weigh each class by the expected cost of misclassifying it."""

import math

from pycorelearn import plugins
from pycorelearn._jit import Floats, inlined
from pycorelearn.estimators.counts import ScoreContext, times_log2, total
from pycorelearn.estimators.impurity import decrease, per_split_information


@inlined
def _weigh_by_cost(row: Floats, weight: float, costs: Floats, shares: Floats) -> None:
    """Put in `shares` each class's part of the expected cost. They are NaN where nothing can be misclassified."""
    for true in range(len(row)):
        shares[true] = 0.0
    for other in range(len(row)):
        if row[other] > 0:
            share = row[other] / weight
            for true in range(len(row)):
                shares[true] += share * costs[true, other] if other != true else 0.0
    for true in range(len(row)):
        share = row[true] / weight
        shares[true] = share * (shares[true] / (1.0 - share) if share < 1 else 0.0)
    expected_cost = total(shares)
    for c in range(len(row)):
        shares[c] /= expected_cost


@inlined
def _cost_entropy(row: Floats, weight: float, context: ScoreContext) -> float:
    _weigh_by_cost(row, weight, context.costs, context.shares)
    result = 0.0
    for share in context.shares:
        if share > 0:
            result -= times_log2(share, context)
    return result


@inlined
def _cost_dkm(row: Floats, weight: float, context: ScoreContext) -> float:
    """NaN for a pure set of rows, so CORElearn never takes a split with a pure branch."""
    _weigh_by_cost(row, weight, context.costs, context.shares)
    top = -1.0
    for share in context.shares:
        if share > top:
            top = share
    spread = top * (1.0 - top)
    return 2.0 * math.sqrt(spread) if spread >= 0 else math.nan


@plugins.estimator("GainRatioCost")
def cost_gain_ratio(counts: Floats, context: ScoreContext) -> float:
    """The gain ratio, with classes weighed by their expected cost."""
    gain = decrease(_cost_entropy, counts, context)
    return per_split_information(gain, counts, context)


@plugins.estimator("DKMcost")
def cost_dkm_gain(counts: Floats, context: ScoreContext) -> float:
    """The decrease in the DKM impurity, with classes weighed by their expected cost."""
    return decrease(_cost_dkm, counts, context)
