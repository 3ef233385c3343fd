"""Estimators that measure how far apart two classes lie, and extend to more classes by `multiclassEvaluation`."""

import math
from collections.abc import Callable

from pycorelearn import plugins
from pycorelearn._jit import Floats, inlined, routine
from pycorelearn.estimators.counts import NO_SPLIT, ScoreContext, sum_branches, total

# As the second class of a pair: all the classes but the first.
_REST = -1

PairDistance = Callable[[Floats, Floats, int, int], float]


@inlined
def _second_count(row: Floats, first: int, second: int) -> float:
    """The count in `row` of the second class of a pair."""
    return total(row) - row[first] if second == _REST else row[second]


@inlined
def _over_pairs(distance: PairDistance, counts: Floats, totals: Floats, context: ScoreContext, unused: bool) -> float:
    """The mean or the largest distance over pairs of classes. Classes without training rows count if `unused`."""
    against_rest, averaged = context.multiclass >= 3, context.multiclass % 2 == 1
    summed, top, n_pairs = 0.0, NO_SPLIT, 0
    for first in range(len(totals)):
        for second in range(_REST if against_rest else first + 1, 0 if against_rest else len(totals)):
            if unused or (context.class_has_rows[first] and (against_rest or context.class_has_rows[second])):
                value = distance(counts, totals, first, second)
                summed += value
                top = value if value > top else top
                n_pairs += 1
    return summed / n_pairs if averaged and n_pairs else top


@inlined
def _between_classes(distance: PairDistance, counts: Floats, context: ScoreContext) -> float:
    """A class that is absent from the node makes its pairs NaN. One that is absent from training is left out."""
    sum_branches(counts, context.totals)
    return _over_pairs(distance, counts, context.totals, context, False)


@inlined
def _shares_in(branch: Floats, totals: Floats, first: int, second: int) -> tuple[float, float]:
    """The part of each class of the pair that goes down a branch."""
    return branch[first] / totals[first], _second_count(branch, first, second) / _second_count(totals, first, second)


@inlined
def _squared_gap(a: float, b: float) -> float:
    return (a - b) * (a - b)


@routine
def _hellinger(counts: Floats, totals: Floats, first: int, second: int) -> float:
    result = 0.0
    for branch in range(len(counts)):
        a, b = _shares_in(counts[branch], totals, first, second)
        result += _squared_gap(math.sqrt(a), math.sqrt(b))
    return math.sqrt(result)


@inlined
def _scaled_euclid(counts: Floats, totals: Floats, first: int, second: int, scales: tuple[float, float]) -> float:
    result = 0.0
    for branch in range(len(counts)):
        a, b = _shares_in(counts[branch], totals, first, second)
        result += _squared_gap(a / scales[0], b / scales[1])
    return math.sqrt(result / 2.0)


@routine
def _euclid(counts: Floats, totals: Floats, first: int, second: int) -> float:
    return _scaled_euclid(counts, totals, first, second, (1.0, 1.0))


@routine
def _angle(counts: Floats, totals: Floats, first: int, second: int) -> float:
    first_square = second_square = 0.0
    for branch in range(len(counts)):
        a, b = _shares_in(counts[branch], totals, first, second)
        first_square += a * a
        second_square += b * b
    return _scaled_euclid(counts, totals, first, second, (math.sqrt(first_square), math.sqrt(second_square)))


@routine
def _area(counts: Floats, totals: Floats, first: int, second: int) -> float:
    own, others = totals[first], _second_count(totals, first, second)
    result = 0.0
    for u in range(len(counts)):
        for v in range(u + 1, len(counts)):
            forward = counts[u, first] / own * _second_count(counts[v], first, second) / others
            result += abs(forward - counts[v, first] / own * _second_count(counts[u], first, second) / others)
    return result


@plugins.estimator("DistHellinger")
def hellinger_distance(counts: Floats, context: ScoreContext) -> float:
    """The Hellinger distance between the classes' distributions over the branches."""
    return _between_classes(_hellinger, counts, context)


@plugins.estimator("DistEuclid")
def euclid_distance(counts: Floats, context: ScoreContext) -> float:
    """The Euclidean distance between the classes' distributions over the branches."""
    return _between_classes(_euclid, counts, context)


@plugins.estimator("DistAngle")
def angle_distance(counts: Floats, context: ScoreContext) -> float:
    """The distance between the directions of the classes' distributions over the branches."""
    return _between_classes(_angle, counts, context)


@plugins.estimator("DistAUC")
def area_distance(counts: Floats, context: ScoreContext) -> float:
    """How far the split's area under the ROC curve lies above chance."""
    return _between_classes(_area, counts, context)


@routine
def _share_gap(counts: Floats, row: Floats, first: int, second: int) -> float:
    return _squared_gap(row[first] / total(row), _second_count(row, first, second) / total(row))


@routine
def _root_share_gap(counts: Floats, row: Floats, first: int, second: int) -> float:
    return _squared_gap(math.sqrt(row[first] / total(row)), math.sqrt(_second_count(row, first, second) / total(row)))


@inlined
def _within_branches(gap: PairDistance, counts: Floats, context: ScoreContext) -> float:
    result = 0.0
    for branch in range(len(counts)):
        if total(counts[branch]) > 0:
            result += _over_pairs(gap, counts, counts[branch], context, True)
    return math.sqrt(result)


@plugins.estimator("ImpurityEuclid")
def euclid_impurity(counts: Floats, context: ScoreContext) -> float:
    """The Euclidean distance between the classes' shares within each branch."""
    return _within_branches(_share_gap, counts, context)


@plugins.estimator("ImpurityHellinger")
def hellinger_impurity(counts: Floats, context: ScoreContext) -> float:
    """The Hellinger distance between the classes' shares within each branch."""
    return _within_branches(_root_share_gap, counts, context)


@routine
def _between_branches(one: Floats, other: Floats) -> float:
    one_size, other_size = total(one), total(other)
    result = 0.0
    for c in range(len(one)):
        result += _squared_gap(math.sqrt(one[c] / one_size), math.sqrt(other[c] / other_size))
    return math.sqrt(result)


@plugins.estimator("EqualHellinger")
def equal_hellinger(counts: Floats, context: ScoreContext) -> float:
    """The mean Hellinger distance between the class distributions of two branches."""
    result, n_pairs = 0.0, 0
    for u in range(len(counts)):
        for v in range(u + 1, len(counts) if total(counts[u]) > 0 else 0):
            if total(counts[v]) > 0:
                result += _between_branches(counts[u], counts[v])
                n_pairs += 1
    return result / n_pairs if n_pairs else NO_SPLIT
