"""The best few of many columns under MSEofMean, with most of the others ruled out unsorted.

A column's rows are counted into buckets of rising values. A cut takes whole buckets and part of one, which limits the
weight and the sum of the targets on each side, and so its score. Only columns whose limit reaches the leaders are
scored.
"""

import math
from collections.abc import Iterable

import numpy as np

from pycorelearn._jit import Bools, Floats, Ints, inlined, kernel, routine
from pycorelearn.estimators.quicksort import sort_pairs
from pycorelearn.estimators.regression.sample import NEGLIGIBLE, ColumnBatch, Scores
from pycorelearn.estimators.regression.variance import MeanSquaredError, search_columns

_FEWEST_ROWS, _ROWS_PER_BUCKET, _MOST_BUCKETS = 12, 2, 256
_WEIGHT, _ABOVE, _BELOW, _SQUARES = range(4)  # the second and third sum the targets on either side of their mean
# A lighter row may count as nothing, or be lost in the rounding of the others' sum.
_LIGHTEST_ROW = 1e-4
_ROUNDING_PER_ROW = 1e-13


@routine
def rounding_margin(target: Floats, weights: Floats) -> float:
    """Far more than a score can differ by, if its sums are taken in another order or from another origin."""
    largest = 0.0
    for row in range(len(target)):
        largest = max(largest, abs(target[row])) if weights[row] >= _LIGHTEST_ROW else math.inf
    return largest * largest * (len(target) + 16) * _ROUNDING_PER_ROW + 1e-300


def leading_scores(estimator: MeanSquaredError, batches: Iterable[ColumnBatch], n_best: int) -> Scores:
    leaders, parts = list[float](), list[Scores]()
    for values, n_levels in batches:
        best = np.array([-math.inf] * min(n_best - len(leaders), len(values)) + leaders)
        parts.append(found := Scores(*np.full((2, len(values)), math.nan)))
        goes_left = np.empty(n_levels.max(initial=0), dtype=np.bool_)
        score_leaders(values, n_levels, estimator.target, estimator.sample.weights, best, *found, goes_left)
        leaders = best.tolist()
    return Scores.joined(parts)


@kernel
def score_leaders(
    values: Floats,
    n_levels: Ints,
    target: Floats,
    weights: Floats,
    leaders: Floats,
    scores: Floats,
    cuts: Floats,
    goes_left: Bools,
) -> None:
    """`leaders` are the best scores so far, ascending, and are kept up. A column that is surely below them gets NaN."""
    limits, order = np.empty(len(values)), np.empty(len(values), np.int64)
    for c in range(len(values)):
        limits[c], order[c], scores[c] = math.inf, c, math.nan
    if len(target) >= _FEWEST_ROWS:
        by_row, buckets = np.empty((len(target), 4)), np.empty(len(target), np.uint32)
        by_bucket = np.empty((min(len(target) // _ROWS_PER_BUCKET, _MOST_BUCKETS) + 1, 4))
        _list_amounts(target, weights, by_row)
        margin = rounding_margin(target, weights)
        for c in range(len(values)):
            if not n_levels[c] and margin < math.inf and _assign_buckets(values[c], len(by_bucket) - 1, buckets):
                _add_up(by_row, buckets, by_bucket)
                limits[c] = _highest_score(by_bucket[:-1]) + margin
    sort_pairs(limits, order)
    for place in range(len(values) - 1, -1, -1):
        if limits[place] < leaders[0]:
            break
        c, latest = order[place], order[min(place + 1, len(values) - 1)]
        if c != latest and n_levels[c] == n_levels[latest] and _are_equal(values[c], values[latest]):
            scores[c], cuts[c] = scores[latest], cuts[latest]  # as for a + b and b + a
        else:
            own = slice(c, c + 1)
            search_columns(values[own], n_levels[own], target, weights, False, scores[own], cuts[own], goes_left)
        _admit(leaders, scores[c])


@inlined
def _are_equal(one: Floats, other: Floats) -> bool:
    for row in range(len(one)):
        if one[row] != other[row] and not (math.isnan(one[row]) and math.isnan(other[row])):
            return False
    return True


@inlined
def _admit(leaders: Floats, score: float) -> None:
    for place in range(len(leaders)):
        if score > leaders[place]:
            leaders[max(place - 1, 0)], leaders[place] = leaders[place], score


@routine
def _list_amounts(target: Floats, weights: Floats, by_row: Floats) -> None:
    mean = 0.0
    for value in target:
        mean += value / len(target)
    for row in range(len(target)):
        offset, weight = target[row] - mean, weights[row]
        by_row[row, _WEIGHT], by_row[row, _SQUARES] = weight, weight * offset * offset
        by_row[row, _ABOVE], by_row[row, _BELOW] = weight * max(offset, 0.0), weight * min(offset, 0.0)


@routine
def _assign_buckets(column: Floats, n_buckets: int, buckets: Ints) -> bool:
    """A missing value goes to one more bucket. False if the column has no finite range.

    The scale is bent to put the mean in the middle, since products are skewed. No step of it can reverse two values.
    """
    low, high, summed, count = math.inf, -math.inf, 0.0, 0
    for value in column:
        if not math.isnan(value):
            low, high, summed, count = min(low, value), max(high, value), summed + value, count + 1
    if not 0.0 < high - low < math.inf:
        return False
    mean = summed / count
    bend = min(max((mean - low) / (high - mean), 1e-9), 1e9) if low < mean < high else 1.0
    for row in range(len(column)):
        place = n_buckets / (1.0 + bend * ((high - column[row]) / (column[row] - low)))
        buckets[row] = np.int32(n_buckets if math.isnan(place) else min(place, n_buckets - 1.0))
    return True


@routine
def _add_up(by_row: Floats, buckets: Ints, by_bucket: Floats) -> None:
    for bucket in range(len(by_bucket)):
        for kind in range(4):
            by_bucket[bucket, kind] = 0.0
    for row in range(len(buckets)):
        bucket = buckets[row]
        for kind in range(4):
            by_bucket[bucket, kind] += by_row[row, kind]


@routine
def _highest_score(by_bucket: Floats) -> float:
    """No cut leaves less variance than this, negated."""
    weight = summed = squares = 0.0
    for own in by_bucket:
        weight, summed, squares = weight + own[_WEIGHT], summed + (own[_ABOVE] + own[_BELOW]), squares + own[_SQUARES]
    most = weight_before = sum_before = squares_before = 0.0
    for own in by_bucket:
        least_sum, most_sum = sum_before + own[_BELOW], sum_before + own[_ABOVE]
        left = _most_explained(weight_before, least_sum, most_sum, squares_before + own[_SQUARES])
        weight_before, sum_before = weight_before + own[_WEIGHT], sum_before + (own[_ABOVE] + own[_BELOW])
        right = _most_explained(weight - weight_before, summed - most_sum, summed - least_sum, squares - squares_before)
        most, squares_before = max(most, left + right), squares_before + own[_SQUARES]
    return (most - squares) / weight


@inlined
def _most_explained(least_weight: float, least_sum: float, most_sum: float, most_squares: float) -> float:
    """By the mean of one side: its squared sum over its weight, which cannot exceed its sum of squares."""
    if least_weight < NEGLIGIBLE:
        return most_squares
    return min(max(least_sum * least_sum, most_sum * most_sum) / least_weight, most_squares)
