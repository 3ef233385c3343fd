"""MSEofMean: the variance of the target that is left after the best split in two, negated."""

import math
from collections.abc import Iterable

import numpy as np

from pycorelearn import plugins
from pycorelearn._jit import Bools, Floats, Ints, inlined, kernel, read_only, routine
from pycorelearn.estimators.counts import NO_SPLIT
from pycorelearn.estimators.quicksort import sort_pairs
from pycorelearn.estimators.regression.sample import NEGLIGIBLE, ColumnBatch, NodeSample, RegressionEstimator, Scores

# Further than this many ranges from zero, sums of squares lose most of their digits to cancellation.
_FARTHEST_FROM_ZERO = 1e4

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
        self._target = read_only(target - safe_origin(target.min(), target.max()))

    def score(self, batches: Iterable[ColumnBatch]) -> Scores:
        return Scores.joined(self._search(*batch, by_deviation=False)[0] for batch in batches)

    def best_split(self, values: Floats, n_levels: int) -> tuple[float, Bools]:
        """A numeric column's threshold, or the levels that a nominal one sends left."""
        found, goes_left = self._search(read_only(values[None]), read_only(np.array([n_levels])), by_deviation=True)
        return float(found.cuts[0]), goes_left

    def _search(self, values: Floats, n_levels: Ints, *, by_deviation: bool) -> tuple[Scores, Bools]:
        found = Scores(np.empty(len(values)), np.full(len(values), math.nan))
        goes_left = np.zeros(n_levels.max(initial=0), dtype=np.bool_)
        search_columns(values, n_levels, self._target, self.sample.weights, by_deviation, *found, goes_left)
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
            everything = _moved(everything, moments, item, 1.0)
        sort_pairs(keys[:count], items[:count])
        error, n_left = _best_cut(keys, items[:count], moments, everything, n_levels[c] > 0, by_deviation)
        scores[c] = -error
        if n_levels[c]:
            for item in items[:n_left]:
                goes_left[item] = True
        elif n_left:
            middle = (keys[n_left] + keys[n_left - 1]) / 2.0
            cuts[c] = middle if math.isfinite(middle) else keys[n_left] / 2.0 + keys[n_left - 1] / 2.0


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
def _moved(side: Moments, moments: Floats, item: int, sign: float) -> Moments:
    return side[0] + sign * moments[item, 0], side[1] + sign * moments[item, 1], side[2] + sign * moments[item, 2]


@inlined
def _spread(side: Moments, by_deviation: bool) -> float:
    mean = side[1] / side[0]
    variance = side[2] / side[0] - mean * mean
    if not (side[0] > NEGLIGIBLE and variance > 0.0):
        return 0.0
    return math.sqrt(variance) if by_deviation else variance


@routine
def _best_cut(
    keys: Floats, items: Ints, moments: Floats, everything: Moments, parts_ties: bool, by_deviation: bool
) -> tuple[float, int]:
    """The least error, and how many items go left to reach it; 0 if there is no cut."""
    least, n_left = -NO_SPLIT, 0
    left, right = (0.0, 0.0, 0.0), everything
    for i in range(len(items) - 1):
        left, right = _moved(left, moments, items[i], 1.0), _moved(right, moments, items[i], -1.0)
        if parts_ties or keys[i] != keys[i + 1]:
            share = left[0] / everything[0]
            error = share * _spread(left, by_deviation) + (1.0 - share) * _spread(right, by_deviation)
            if error < least:
                least, n_left = error, i + 1
    return least, n_left
