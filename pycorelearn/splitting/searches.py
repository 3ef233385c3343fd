"""Searches for a feature's best cut, cuts or division, whatever the estimator and the kind of target."""

from collections.abc import Callable

import numpy as np

from pycorelearn._jit import Bools, Floats, Ints, kernel
from pycorelearn.estimators.counts import NO_SPLIT
from pycorelearn.estimators.sampling import sample_or_all
from pycorelearn.random.r_stream import Stream
from pycorelearn.splitting.candidates import Candidates, Cuts, Divisions, Feature, all_divisions
from pycorelearn.splitting.compiled.nominal import divide_at_random

# Gives each candidate its score. Higher is better.
ScoreCandidates = Callable[[Candidates], Floats]

# A `min_side` that even an empty side exceeds.
ANY_SIZE = -1.0


def first_best(scores: Floats) -> int | None:
    """The place of the first highest score. NaN and NO_SPLIT never win."""
    if not len(scores):
        return None
    place = int(np.fmax(scores, NO_SPLIT).argmax())
    return place if scores[place] > NO_SPLIT else None


def sample_gaps(values: Floats, n_sampled: int, stream: Stream) -> Ints:
    """Some of the gaps between distinct values, each by the place of the value below it. 0 asks for all."""
    n_gaps = max(len(values) - 1, 0)
    return sample_or_all(stream, n_gaps, n_sampled or n_gaps)


def greedy_cuts(
    candidates: Cuts, between: Floats, max_bins: int, lookahead: int, score: Callable[[Cuts], Floats]
) -> tuple[float, Floats]:
    """Add the best cut again and again, until more than `lookahead` steps in a row fall short of the best score.

    A candidate that wins is placed `between` its value and the next.
    """
    gaps = np.arange(len(candidates))
    best_cuts = cuts = np.empty(0)
    best_score, n_failures = NO_SPLIT, 0
    while n_failures <= lookahead and len(gaps) and len(cuts) + 1 != max_bins:
        scores = score(Cuts(candidates.feature, candidates.cuts[gaps], cuts))
        if (best := first_best(scores)) is None:
            break
        cuts, n_failures = np.sort(np.append(cuts, between[gaps[best]])), n_failures + 1
        if scores[best] > best_score:
            best_score, best_cuts, n_failures = float(scores[best]), cuts, 0
        gaps[best] = gaps[-1]
        gaps = gaps[:-1]
    return best_score, best_cuts


def best_of_all_divisions(feature: Feature, min_side: float, score: ScoreCandidates) -> Bools:
    """The levels that go left; none if no division will do. A lone candidate is taken without a score."""
    divisions = all_divisions(feature.n_levels)
    left, right = Divisions(feature, divisions).sizes()
    allowed = divisions[(left >= min_side) & (right > min_side)]
    if len(allowed) > 1:
        best = first_best(score(Divisions(feature, allowed)))
        allowed = allowed[:0] if best is None else allowed[best:]
    return allowed[0] if len(allowed) else np.zeros(feature.n_levels, dtype=np.bool_)


def greedy_division(feature: Feature, min_side: float, score: Callable[[Divisions], Floats]) -> tuple[float, Bools]:
    """Move the best level left, again and again. Keep the best step with enough rows a side, or else the latest."""
    singles = np.eye(feature.n_levels, dtype=np.bool_)
    best_score, chosen = NO_SPLIT, np.zeros(feature.n_levels, dtype=np.bool_)
    on_left = chosen
    for _ in range(feature.n_levels - 1):
        steps = Divisions(feature, singles[~on_left] | on_left)
        scores = score(steps)
        if (best := first_best(scores)) is None:
            break
        on_left = steps.goes_left[best]
        large_enough = min_side <= 0 or min(side[best] for side in steps.sizes()) >= min_side
        if scores[best] > best_score and (large_enough or best_score == NO_SPLIT):
            chosen, best_score = on_left, scores[best] if large_enough else best_score
    return best_score, chosen


def random_division(feature: Feature, min_side: float, stream: Stream, n_taken: float = 0.0) -> tuple[float, Bools]:
    """A random number of rows wanted on the left, and random levels that bring `n_taken` rows up to that number."""
    sizes, goes_left = feature.level_counts.sum(axis=1).astype(np.int64), np.empty(feature.n_levels, dtype=np.bool_)
    return _divide_at_random(sizes, min_side, n_taken, stream, np.empty_like(sizes), goes_left), goes_left


_divide_at_random = kernel(divide_at_random)
