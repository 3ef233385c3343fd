"""`searches.greedy_cuts` in one compiled call. Under an estimator of counts, Python would take most of its time."""

import numpy as np

from pycorelearn._jit import Floats, Ints, kernel, routine
from pycorelearn.estimators.counts import NO_SPLIT, ScoreContext
from pycorelearn.estimators.scoring import Estimator
from pycorelearn.splitting.compiled.nominal import score_branches


@kernel
def pick_cuts(
    counts_below: Floats,
    tried: Ints,
    placed: Ints,
    max_bins: int,
    lookahead: int,
    estimator: Estimator,
    context: ScoreContext,
) -> tuple[float, Ints]:
    """The best score, and the places of its cuts. A cut has `tried` rows below it as a candidate, and then `placed`."""
    waiting, picks, ends = np.arange(len(tried)), np.empty_like(tried), np.empty(len(tried) + 1, dtype=np.int64)
    table, best_score, n_best, n_fixed = np.empty((len(tried) + 1, counts_below.shape[1])), NO_SPLIT, 0, 0
    ends[0] = len(counts_below) - 1
    while n_fixed - n_best <= lookahead and n_fixed < len(tried) and n_fixed + 1 != max_bins:
        winner, top = -1, NO_SPLIT
        for place in range(len(tried) - n_fixed):
            _count_bins(counts_below, ends[: n_fixed + 1], tried[waiting[place]], table)
            score = score_branches(table[: n_fixed + 2], estimator, context)
            if score > top:
                winner, top = place, score
        if winner < 0:
            break
        picks[n_fixed], waiting[winner] = waiting[winner], waiting[len(tried) - n_fixed - 1]
        _insert(ends[: n_fixed + 2], placed[picks[n_fixed]])
        n_fixed += 1
        if top > best_score:
            best_score, n_best = top, n_fixed
    return best_score, picks[:n_best]


@routine
def _count_bins(counts_below: Floats, ends: Ints, extra: int, table: Floats) -> None:
    """Of the bins with these ascending `ends` and one more, which is not beyond the last."""
    start = 0
    for i in range(len(ends) + 1):
        end = min(max(extra, ends[i - 1] if i else 0), ends[min(i, len(ends) - 1)])
        for label in range(table.shape[1]):
            table[i, label] = counts_below[end, label] - counts_below[start, label]
        start = end


@routine
def _insert(ascending: Ints, value: int) -> None:
    """The last place is free."""
    place = len(ascending) - 1
    while place and ascending[place - 1] > value:
        ascending[place], place = ascending[place - 1], place - 1
    ascending[place] = value
