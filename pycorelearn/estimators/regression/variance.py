"""MSEofMean: the variance of the target that is left after the best split in two, negated."""

import math
from collections.abc import Iterable

import numpy as np

from pycorelearn import plugins
from pycorelearn._jit import Bools, Floats, Ints, inlined, kernel, read_only, routine
from pycorelearn.estimators.binning import midpoint
from pycorelearn.estimators.counts import NO_SPLIT
from pycorelearn.estimators.quicksort import sort_pairs
from pycorelearn.estimators.regression.sample import NEGLIGIBLE, ColumnBatch, NodeSample, RegressionEstimator, Scores

# Further than this many ranges from zero, sums of squares lose most of their digits to cancellation.
_FARTHEST_FROM_ZERO = 1e4

NO_DIVISIONS = np.empty((0, 0), dtype=np.bool_)

# The sums of the weights, of the weighted targets and of their weighted squares.
Moments = tuple[float, float, float]


@inlined
def safe_origin(lowest: float, highest: float) -> float:
    """What to subtract from numbers before their squares are summed. Mostly 0, which keeps CORElearn's rounding."""
    return lowest if abs(lowest) > _FARTHEST_FROM_ZERO * (highest - lowest) else 0.0


@plugins.estimator("MSEofMean")
class MeanSquaredError(RegressionEstimator):
    """It ranks attributes by the variance left, but splits the winner by the standard deviation left."""

    def __init__(self, sample: NodeSample) -> None:
        super().__init__(sample)
        target = sample.target
        self.target = read_only(target - safe_origin(target.min(), target.max()))

    def score(self, batches: Iterable[ColumnBatch]) -> Scores:
        return Scores.joined(self._search(*batch, by_deviation=False)[0] for batch in batches)

    def best_split(self, values: Floats, n_levels: int) -> tuple[float, Bools]:
        """A numeric column's threshold, or the levels that a nominal one sends left."""
        found, goes_left = self._search(read_only(values[None]), read_only(np.array([n_levels])), by_deviation=True)
        return float(found.cuts[0]), goes_left

    def score_two_ways(self, values: Floats, cuts: Floats, goes_left: Bools) -> Floats:
        """[candidate], for `cuts` of a numeric column or else for divisions as `goes_left[candidate, level]`."""
        scores = np.empty(len(cuts) or len(goes_left))
        score_two_ways(
            read_only(values), read_only(cuts), read_only(goes_left.T), self.target, self.sample.weights, scores
        )
        return scores

    def _search(self, values: Floats, n_levels: Ints, *, by_deviation: bool) -> tuple[Scores, Bools]:
        found = Scores(np.empty(len(values)), np.full(len(values), math.nan))
        goes_left = np.zeros(n_levels.max(initial=0), dtype=np.bool_)
        search_columns(values, n_levels, self.target, self.sample.weights, by_deviation, *found, goes_left)
        return found, goes_left


@kernel
def search_columns(
    values: Floats,
    n_levels: Ints,
    target: Floats,
    weights: Floats,
    by_deviation: bool,
    scores: Floats,
    cuts: Floats,
    goes_left: Bools,
) -> None:
    """Each column is put in order, its rows by value or its levels by mean, and then cut once."""
    room = max(len(target), len(goes_left))
    keys, items, moments = np.empty(room), np.empty(room, dtype=np.int64), np.empty((room, 3))
    for c in range(len(values)):
        if n_levels[c]:
            count = _list_levels(values[c], target, weights, keys, items, moments[: n_levels[c]])
        else:
            count = _list_rows(values[c], target, weights, keys, items, moments)
        everything = (0.0, 0.0, 0.0)
        for item in items[:count]:
            everything = moved(everything, moments, item, 1.0)
        sort_pairs(keys[:count], items[:count])
        error, n_left = _best_cut(keys, items[:count], moments, everything, n_levels[c] > 0, by_deviation)
        scores[c] = -error
        if n_levels[c]:
            for item in items[:n_left]:
                goes_left[item] = True
        elif n_left:
            cuts[c] = midpoint(keys[n_left - 1], keys[n_left])


@routine
def _list_rows(column: Floats, target: Floats, weights: Floats, keys: Floats, items: Ints, moments: Floats) -> int:
    count = 0
    for row in range(len(column)):
        if not math.isnan(column[row]):
            keys[count], items[count], weighted = column[row], row, weights[row] * target[row]
            moments[row, 0], moments[row, 1], moments[row, 2] = weights[row], weighted, weighted * target[row]
            count += 1
    return count


@routine
def _list_levels(column: Floats, target: Floats, weights: Floats, keys: Floats, items: Ints, moments: Floats) -> int:
    for level in range(len(moments)):
        moments[level, 0] = moments[level, 1] = moments[level, 2] = 0.0
    for row in range(len(column)):
        if not math.isnan(column[row]):
            level = int(column[row])
            moments[level, 0] += weights[row]
            moments[level, 1] += weights[row] * target[row]
            moments[level, 2] += weights[row] * (target[row] * target[row])
    count = 0
    for level in range(len(moments)):
        if moments[level, 0] > NEGLIGIBLE:
            keys[count], items[count] = moments[level, 1] / moments[level, 0], level
            count += 1
    return count


@inlined
def moved(side: Moments, moments: Floats, item: int | np.uint64, sign: float) -> Moments:
    return side[0] + sign * moments[item, 0], side[1] + sign * moments[item, 1], side[2] + sign * moments[item, 2]


@inlined
def _spread(side: Moments, by_deviation: bool) -> float:
    mean = side[1] / side[0]
    variance = side[2] / side[0] - mean * mean
    if not (side[0] > NEGLIGIBLE and variance > 0.0):
        return 0.0
    return math.sqrt(variance) if by_deviation else variance


@inlined
def error_left(left: Moments, right: Moments, weight: float, by_deviation: bool) -> float:
    share = left[0] / weight
    return share * _spread(left, by_deviation) + (1.0 - share) * _spread(right, by_deviation)


@routine
def _best_cut(
    keys: Floats, items: Ints, moments: Floats, everything: Moments, parts_ties: bool, by_deviation: bool
) -> tuple[float, int]:
    """The least error, and how many items go left to reach it; 0 if there is no cut."""
    least, n_left = -NO_SPLIT, 0
    left, right = (0.0, 0.0, 0.0), everything
    for i in range(len(items) - 1):
        left, right = moved(left, moments, items[i], 1.0), moved(right, moments, items[i], -1.0)
        if parts_ties or keys[i] != keys[i + 1]:
            error = error_left(left, right, everything[0], by_deviation)
            if error < least:
                least, n_left = error, i + 1
    return least, n_left


@kernel
def score_two_ways(
    column: Floats, cuts: Floats, goes_left: Bools, target: Floats, weights: Floats, scores: Floats
) -> None:
    """Score candidates as `search_columns` would score their branches, but all in one pass over the rows.

    They are `cuts` of numbers, or else divisions as `goes_left[level, candidate]`.
    """
    n = len(scores)
    joins, sums = np.empty(2 * n), np.zeros((3, 2 * n))  # the left sides, and then the right ones
    for row in range(len(column)):
        if not math.isnan(column[row]):
            _mark_sides(column[row], cuts, goes_left, joins[:n], joins[n:])
            _add_where(joins, weights[row], sums[0])
            _add_where(joins, weights[row] * target[row], sums[1])
            _add_where(joins, weights[row] * (target[row] * target[row]), sums[2])
    for i in range(n):
        scores[i] = _score_sides(sums.T, i, n + i)


@inlined
def _mark_sides(value: float, cuts: Floats, goes_left: Bools, left: Floats, right: Floats) -> None:
    if len(cuts):
        for i in range(len(left)):
            left[i] = value <= cuts[i]
    else:
        own = goes_left[int(value)]
        for i in range(len(left)):
            left[i] = 1.0 if own[i] else 0.0
    for i in range(len(left)):
        right[i] = 1.0 - left[i]


@inlined
def _add_where(joins: Floats, amount: float, sums: Floats) -> None:
    for i in range(len(sums)):
        sums[i] += amount * joins[i]


@inlined
def _score_sides(moments: Floats, one: int, other: int) -> float:
    if not (moments[one, 0] > NEGLIGIBLE and moments[other, 0] > NEGLIGIBLE):
        return NO_SPLIT
    lower = other if moments[one, 1] / moments[one, 0] > moments[other, 1] / moments[other, 0] else one
    everything = moved(moved((0.0, 0.0, 0.0), moments, one, 1.0), moments, other, 1.0)
    left, right = moved((0.0, 0.0, 0.0), moments, lower, 1.0), moved(everything, moments, lower, -1.0)
    score = -error_left(left, right, everything[0], False)
    return score if score > NO_SPLIT else NO_SPLIT
