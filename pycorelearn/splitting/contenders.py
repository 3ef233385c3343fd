"""Ruling out most cuts of a feature under Relief, in one pass over the pairs of neighbours instead of one for each cut.

A cut changes the score by the weights of the pairs that it parts. Summed in the order of the values, those round
otherwise than the real score, so the cuts that come near the best are left for the estimator to decide.
"""

import math
from collections.abc import Sequence

import numpy as np

from pycorelearn._jit import Floats, Ints, kernel, read_only
from pycorelearn.estimators.relief.pairs import WeightedPairs
from pycorelearn.splitting.candidates import Cuts, parts

_MISSING = -1


class CutFilter:
    """For the rows of one node."""

    def __init__(self, blocks: Sequence[WeightedPairs]) -> None:
        self._blocks, self._error = blocks, sum(block.error() for block in blocks)

    def contenders(self, cuts: Cuts) -> Ints:
        """The places of the cuts that may have the highest score, ascending."""
        if not math.isfinite(self._error):
            return np.arange(len(cuts))
        gains = self._gains(cuts)
        return (gains >= gains[gains.argmax()] - 2 * self._error).nonzero()[0]

    def _gains(self, cuts: Cuts) -> Floats:
        """The scores, but for an amount that all have in common."""
        feature, n_known = cuts.feature, len(cuts.feature.known)
        ranks, bins = _place_rows(read_only(feature.values), feature.order, cuts.fixed)
        labels = np.zeros(len(ranks), np.int64) if feature.labels is None else feature.labels.astype(np.int64)
        steps, with_missing = np.zeros(n_known + 1), np.zeros((n_known + 1, feature.n_classes))
        for queries, rows, weights, _ in self._blocks:
            _tally(read_only(queries), read_only(rows), weights, ranks, bins, labels, steps, with_missing)
        gains = steps.cumsum()[feature.known.searchsorted(cuts.cuts, "right") - 1]
        return gains - _missing_agreement(cuts, with_missing) if n_known < len(ranks) else gains


@kernel
def _place_rows(values: Floats, order: Ints, fixed: Floats) -> tuple[Ints, Ints]:
    """[row]: its rank, which is the same for all missing values and the last, and its bin between the `fixed` cuts."""
    ranks, bins, n_below = np.empty(len(values), np.int64), np.empty(len(values), np.int64), 0
    for row in range(len(values)):
        ranks[row], bins[row] = len(order), _MISSING
    for rank, row in enumerate(order):
        while n_below < len(fixed) and fixed[n_below] < values[row]:
            n_below += 1
        ranks[row], bins[row] = rank, n_below
    return ranks, bins


@kernel
def _tally(
    queries: Ints,
    rows: Ints,
    weights: Floats,
    ranks: Ints,
    bins: Ints,
    labels: Ints,
    steps: Floats,
    with_missing: Floats,
) -> None:
    """A pair within a bin counts in `steps` from its lower rank up to its higher.

    One with a missing value counts in `with_missing`, by the rank of the other row and the class of its own.
    """
    for i, query in enumerate(queries):
        own_bin, own_rank, own_step = bins[query], ranks[query], 0.0
        for slot in range(rows.shape[1]):
            row, weight = rows[i, slot], weights[i, slot]
            if own_bin == _MISSING:
                with_missing[ranks[row], labels[query]] += weight
            elif bins[row] == _MISSING:
                with_missing[own_rank, labels[row]] += weight
            else:
                step = weight * (bins[row] == own_bin) * (2 * (own_rank < ranks[row]) - 1)
                steps[ranks[row]] -= step
                own_step += step
        steps[own_rank] += own_step


def _missing_agreement(cuts: Cuts, with_missing: Floats) -> Floats:
    """[cut]: over the pairs with a missing value, the weighted chance that it lies in the other row's branch."""
    both_missing, agreement = with_missing[-1], np.empty(len(cuts))
    weights_below = np.vstack([np.zeros_like(both_missing), np.cumsum(with_missing[:-1], axis=0)])
    for part in parts(cuts, cuts.n_branches * cuts.feature.n_classes):
        shares = (cuts.counts(part) + 1.0) / (cuts.feature.counts_below[-1] + cuts.n_branches)
        agreement[part] = (shares * (cuts.sums(weights_below, part) + shares * both_missing)).sum(axis=(1, 2))
    return agreement
