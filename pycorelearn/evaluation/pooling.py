"""Ways to pool neighbouring groups of rows, which lie in the order of their scores.

Each takes the groups' shares of the positive class and their weights. Rounding decides whether two shares count as
equal, so means are updated in CORElearn's order.
"""

from typing import NamedTuple

import numpy as np

from pycorelearn._jit import Floats, Ints, kernel


class Pools(NamedTuple):
    last: Ints  # the last group in each pool
    shares: Floats
    weights: Floats


@kernel
def pool_equal(keys: Floats, values: Floats, weights: Floats) -> Pools:
    """Pool each run of equal keys. The pools' `shares` are the weighted means of `values`."""
    last, means, totals, top = np.zeros(len(keys), dtype=np.int64), values.copy(), weights.copy(), 0
    for i in range(1, len(keys)):
        if keys[i] != keys[i - 1]:
            top += 1
            means[top], totals[top] = values[i], weights[i]
        else:
            if means[top] != values[i]:
                means[top] = (totals[top] * means[top] + weights[i] * values[i]) / (totals[top] + weights[i])
            totals[top] += weights[i]
        last[top] = i
    return Pools(last[: top + 1], means[: top + 1], totals[: top + 1])


@kernel
def pool_violators(shares: Floats, weights: Floats) -> Pools:
    """Isotonic regression: pool until the shares rise strictly."""
    last, means, totals, top = np.empty(len(shares), dtype=np.int64), shares.copy(), weights.copy(), -1
    for i in range(len(shares)):
        mean, total = shares[i], weights[i]
        while top >= 0 and means[top] >= mean:
            joint = totals[top] + total
            mean, total = means[top] + total / joint * (mean - means[top]), joint
            top -= 1
        top += 1
        last[top], means[top], totals[top] = i, mean, total
    return Pools(last[: top + 1], means[: top + 1], totals[: top + 1])


@kernel
def pool_evenly(shares: Floats, weights: Floats, n_pools: int) -> Pools:
    """At most `n_pools` of about equal weight. A group across a border goes to the side that holds most of it."""
    last, hits, totals = np.empty(n_pools, dtype=np.int64), np.zeros(n_pools), np.zeros(n_pools)
    whole = weights.sum()
    quota, slack = whole / n_pools, min(1e-7, 1e-9 * whole)
    top, closed = 0, 0.0
    for i in range(len(shares)):
        last[top] = i
        hits[top] += shares[i] * weights[i]
        totals[top] += weights[i]
        excess = totals[top] - (quota * (top + 1) - closed)
        if excess < -slack or top == n_pools - 1:
            continue
        if excess > weights[i] / 2 and totals[top] - weights[i] >= slack:
            last[top + 1], hits[top + 1], totals[top + 1] = i, shares[i] * weights[i], weights[i]
            last[top], hits[top], totals[top] = i - 1, hits[top] - hits[top + 1], totals[top] - weights[i]
        closed += totals[top]
        top += 1
    used = top + 1 if totals[top] > 0 else top
    return Pools(last[:used], hits[:used] / totals[:used], totals[:used])


def pool_lowest(shares: Floats, weights: Floats, n_pools: int) -> Pools:
    """Pool the first groups, so that at most `n_pools` are left."""
    return pool_equal(np.maximum(np.arange(len(shares)), len(shares) - n_pools).astype(np.float64), shares, weights)
