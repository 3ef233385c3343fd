"""Estimators that measure how far apart two classes lie, and extend to more classes by `multiclassEvaluation`."""

import math
from collections.abc import Callable

from pycorelearn import plugins
from pycorelearn._jit import Floats, inlined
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
    averaged, has_rows, tally = context.multiclass % 2 == 1, context.class_has_rows, (0.0, NO_SPLIT, 0)
    if context.multiclass >= 3:
        for first in range(len(totals)):
            tally = _with_distance(tally, distance(counts, totals, first, _REST), unused or has_rows[first])
    else:
        for first in range(len(totals) - 1):
            for second in range(first + 1, len(totals)):
                counted = unused | (has_rows[first] & has_rows[second])
                tally = _with_distance(tally, distance(counts, totals, first, second), counted)
    summed, top, n_pairs = tally
    return summed / n_pairs if averaged and n_pairs else top


@inlined
def _with_distance(tally: tuple[float, float, int], value: float, counted: bool) -> tuple[float, float, int]:
    summed, top, n_pairs = tally
    return (summed + value, value if value > top else top, n_pairs + 1) if counted else tally


@inlined
def _between_classes(distance: PairDistance, counts: Floats, context: ScoreContext) -> float:
    """A class that is absent from the node makes its pairs NaN. One that is absent from training is left out."""
    sum_branches(counts, context.totals)
    if len(context.totals) > 2 and len(counts) == 2:
        if context.multiclass == 1 and _lacks_a_class(context):
            return math.nan
        # Knowing the number of branches, the compiler works out the first class's terms once for all its pairs.
        return _over_pairs(distance, counts[:2], context.totals, context, False)
    return _over_pairs(distance, counts, context.totals, context, False)


@inlined
def _lacks_a_class(context: ScoreContext) -> bool:
    lacks = False
    for label in range(len(context.totals)):
        lacks |= context.class_has_rows[label] & (context.totals[label] == 0)
    return lacks


@inlined
def _shares_in(branch: Floats, totals: Floats, first: int, second: int) -> tuple[float, float]:
    """The part of each class of the pair that goes down a branch."""
    return branch[first] / totals[first], _second_count(branch, first, second) / _second_count(totals, first, second)


@inlined
def _squared_gap(a: float, b: float) -> float:
    return (a - b) * (a - b)


@inlined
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


@inlined
def _euclid(counts: Floats, totals: Floats, first: int, second: int) -> float:
    return _scaled_euclid(counts, totals, first, second, (1.0, 1.0))


@inlined
def _angle(counts: Floats, totals: Floats, first: int, second: int) -> float:
    first_square = second_square = 0.0
    for branch in range(len(counts)):
        a, b = _shares_in(counts[branch], totals, first, second)
        first_square += a * a
        second_square += b * b
    return _scaled_euclid(counts, totals, first, second, (math.sqrt(first_square), math.sqrt(second_square)))


@inlined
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


@inlined
def _share_gap(of_rest: Floats, of_class: Floats, first: int, second: int) -> float:
    return _squared_gap(of_class[first], of_rest[first] if second == _REST else of_class[second])


@inlined
def _within_branches(takes_roots: bool, counts: Floats, context: ScoreContext) -> float:
    result, of_class, of_rest = 0.0, context.shares, context.totals
    for branch in range(len(counts)):
        size = total(counts[branch])
        if size > 0:
            for c in range(len(of_class)):
                own, rest = counts[branch, c] / size, (size - counts[branch, c]) / size
                of_class[c], of_rest[c] = (math.sqrt(own), math.sqrt(rest)) if takes_roots else (own, rest)
            result += _over_pairs(_share_gap, of_rest, of_class, context, True)
    return math.sqrt(result)


@plugins.estimator("ImpurityEuclid")
def euclid_impurity(counts: Floats, context: ScoreContext) -> float:
    """The Euclidean distance between the classes' shares within each branch."""
    return _within_branches(False, counts, context)


@plugins.estimator("ImpurityHellinger")
def hellinger_impurity(counts: Floats, context: ScoreContext) -> float:
    """The Hellinger distance between the classes' shares within each branch."""
    return _within_branches(True, counts, context)


@inlined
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
