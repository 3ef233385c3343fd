"""Candidate splits in CORElearn's order, and its way of choosing among them, whatever the kind of target."""

import functools
import itertools
from collections.abc import Callable

import numpy as np

from pycorelearn._jit import Bools, Floats, Ints, read_only
from pycorelearn.estimators.binning import midpoints
from pycorelearn.estimators.counts import NO_SPLIT
from pycorelearn.estimators.sampling import sample_or_all
from pycorelearn.random.r_stream import Stream


def first_best(scores: Floats) -> int | None:
    """The place of the first highest score. NaN and NO_SPLIT never win."""
    if not len(scores):
        return None
    place = int(np.fmax(scores, NO_SPLIT).argmax())
    return place if scores[place] > NO_SPLIT else None


@functools.lru_cache(maxsize=32)
def first_divisions(n_levels: int, limit: int | None) -> Bools:
    """[division, level]: the proper subsets that hold the first level, by size and then lexicographically.

    One with more than half of the levels goes right, not left.
    """
    by_size = (itertools.combinations(range(1, n_levels), size) for size in range(n_levels - 1))
    subsets = list(itertools.islice(itertools.chain.from_iterable(by_size), limit))
    members = np.zeros((len(subsets), n_levels), dtype=np.bool_)
    for row, others in zip(members, subsets, strict=True):
        row[[0, *others]] = True
    return read_only(members ^ (members.sum(axis=1, keepdims=True) > n_levels // 2))


def sample_gaps(values: Floats, n_sampled: int, stream: Stream) -> Ints:
    """Some of the gaps between distinct values, each by the place of the value below it. 0 asks for all."""
    n_gaps = max(len(values) - 1, 0)
    return sample_or_all(stream, n_gaps, n_sampled or n_gaps)


def add_cuts_greedily(
    values: Floats, gaps: Ints, max_bins: int, lookahead: int, judge: Callable[[Floats, Floats], Floats]
) -> tuple[float, Floats]:
    """Add the best cut again and again, until more than `lookahead` steps in a row fall short of the best score.

    `judge(candidates, fixed)` scores a cut just above each of the candidate values, beside the fixed cuts.
    """
    gaps, between = gaps.copy(), midpoints(values[:-1], values[1:])
    best_cuts = cuts = np.empty(0)
    best_score, n_failures = NO_SPLIT, 0
    while n_failures <= lookahead and len(gaps) and len(cuts) + 1 != max_bins:
        scores = judge(values[gaps], cuts)
        if (best := first_best(scores)) is None:
            break
        cuts, n_failures = np.sort(np.append(cuts, between[gaps[best]])), n_failures + 1
        if scores[best] > best_score:
            best_score, best_cuts, n_failures = float(scores[best]), cuts, 0
        gaps[best] = gaps[-1]
        gaps = gaps[:-1]
    return best_score, best_cuts
