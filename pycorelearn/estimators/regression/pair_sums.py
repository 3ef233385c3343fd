"""RReliefF's sums over pairs of neighbours: exact ones, query by query, and rough ones by which to rule out cuts."""

import math
from typing import NamedTuple

import numpy as np

from pycorelearn._jit import Floats, Ints, inlined, kernel
from pycorelearn.estimators.counts import total
from pycorelearn.neighbours.differences import Columns, Ramps, differences, ramp, slope_of
from pycorelearn.neighbours.index import Neighbours


class TargetPairs(NamedTuple):
    """A block of queries, each with its neighbours."""

    queries: Ints
    rows: Ints  # [query, rank]
    weights: Floats  # [query, rank]
    target_differences: Floats  # [query, rank]


class Sums(NamedTuple):
    """Over all queries, how much their neighbours differ from them. The first axis is for several neighbourhoods."""

    in_target: Floats
    in_column: Floats  # [neighbourhood, column]
    in_both: Floats  # [neighbourhood, column]


@kernel
def pair_up(
    found: Neighbours, target: Floats, ramps: Ramps, rows: Ints, distances: Floats, target_differences: Floats
) -> None:
    """Turn each query's nearest rows, itself among them, into its neighbours.

    `rows` and `distances` may lie over the start of those that were `found`.
    """
    scale, equal, different, slope = ramps.scale[0], ramps.equal[0], ramps.different[0], slope_of(ramps, 0)
    for i, query in enumerate(found.queries):
        nearest, own = (found.rows[i, 0], found.distances[i, 0]), target[query] * scale
        for rank in range(rows.shape[1]):
            # The nearest row is usually the query. If not, it takes the query's place, wherever that is.
            row = found.rows[i, rank + 1]
            rows[i, rank], distances[i, rank] = nearest if row == query else (row, found.distances[i, rank + 1])
        for rank, row in enumerate(rows[i]):
            target_differences[i, rank] = ramp(abs(target[np.uint64(row)] * scale - own), equal, different, slope)


@inlined
def _add_neighbour(columns: Columns, pairs: TargetPairs, i: int, rank: int, own: Floats) -> float:
    """Add to `own[1]` the weighted differences, and to `own[2]` those times the target's, which is returned."""
    by_column, in_column, in_both = own[0], own[1], own[2]
    differences(columns, pairs.queries[i], pairs.rows[i, rank], by_column)
    weight = pairs.weights[i, rank]
    in_target = weight * pairs.target_differences[i, rank]
    for column in range(len(by_column)):
        in_column[column] += by_column[column] * weight
        in_both[column] += in_target * by_column[column]
    return in_target


@inlined
def _add_mean(own: Floats, in_target: float, weight: float, sums: Sums, neighbourhood: int) -> None:
    sums.in_target[neighbourhood] += in_target / weight
    in_column, in_both = sums.in_column[neighbourhood], sums.in_both[neighbourhood]
    for column in range(len(in_column)):
        in_column[column] += own[1, column] / weight
        in_both[column] += own[2, column] / weight


@kernel
def add_means(columns: Columns, pairs: TargetPairs, sums: Sums) -> None:
    """Add each query's mean differences. The last neighbourhood is whole, and each before it one smaller."""
    own, k = np.empty((3, columns.values.shape[1])), pairs.rows.shape[1]
    first_counted = k - len(sums.in_target)
    for i in range(len(pairs.queries)):
        own[:] = 0.0
        in_target = weight = 0.0
        for rank in range(k):
            in_target += _add_neighbour(columns, pairs, i, rank, own)
            weight += pairs.weights[i, rank]
            if rank >= first_counted:
                _add_mean(own, in_target, weight, sums, rank - first_counted)


@kernel
def highest_scores(sums: Sums, n_queries: int, at_least: float) -> Floats:
    """[column]: the chance that it differs where the target does, less the chance where it does not.

    Of several neighbourhoods the best counts. NaN, also for `at_least`, yields to any number.
    """
    scores = np.empty(sums.in_both.shape[1])
    for column in range(len(scores)):
        scores[column] = at_least
    for size, in_target in enumerate(sums.in_target):
        in_column, in_both = sums.in_column[size], sums.in_both[size]
        for column in range(len(scores)):
            score = in_both[column] / in_target - (in_column[column] - in_both[column]) / (n_queries - in_target)
            scores[column] = score if score > scores[column] or math.isnan(scores[column]) else scores[column]
    return scores


@kernel
def mean_target_differences(pairs: TargetPairs) -> float:
    """Summed over the queries."""
    summed = 0.0
    for i in range(len(pairs.queries)):
        weighted = 0.0
        for rank in range(pairs.rows.shape[1]):
            weighted += pairs.weights[i, rank] * pairs.target_differences[i, rank]
        summed += weighted / total(pairs.weights[i])
    return summed


@kernel
def pair_weights(pairs: TargetPairs, in_target: float, n_queries: int) -> Floats:
    """[query, rank]: what a column's difference in the pair adds to its score."""
    weights, if_differs, if_equal = np.empty(pairs.rows.shape), 1.0 / in_target, -1.0 / (n_queries - in_target)
    for i in range(len(pairs.queries)):
        per_weight = 1.0 / total(pairs.weights[i])
        for rank in range(pairs.rows.shape[1]):
            differs = pairs.target_differences[i, rank]
            weights[i, rank] = pairs.weights[i, rank] * per_weight * (differs * if_differs + (1 - differs) * if_equal)
    return weights


def rough_sums_of_cuts(blocks: list[TargetPairs], values: Floats, cuts: Floats, n_neighbourhoods: int) -> Sums:
    """The sums for the two-way `cuts` of `values` without gaps, in one pass over the pairs and rounded otherwise.

    Several neighbourhoods need neighbours that count alike.
    """
    ascending = np.sort(cuts)
    bins, shape = ascending.searchsorted(values), (n_neighbourhoods, len(cuts) + 1)
    steps = Sums(np.zeros(n_neighbourhoods), np.zeros(shape), np.zeros(shape))
    for pairs in blocks:
        _add_steps(pairs, bins, steps)
    return _sum_steps(steps, ascending.searchsorted(cuts), blocks[0].rows.shape[1])


@kernel
def _add_steps(pairs: TargetPairs, bins: Ints, steps: Sums) -> None:
    """A pair counts from the smallest neighbourhood that holds it on, and from its lower bin up to its higher."""
    first_counted = pairs.rows.shape[1] - len(steps.in_target)
    for i, query in enumerate(pairs.queries):
        per_weight = 1.0 / total(pairs.weights[i])
        for rank, row in enumerate(pairs.rows[i]):
            size, share = np.uint64(max(rank - first_counted, 0)), pairs.weights[i, rank] * per_weight
            low, high = np.uint64(min(bins[query], bins[row])), np.uint64(max(bins[query], bins[row]))
            in_target = share * pairs.target_differences[i, rank]
            steps.in_target[size] += in_target
            steps.in_column[size, low] += share
            steps.in_column[size, high] -= share
            steps.in_both[size, low] += in_target
            steps.in_both[size, high] -= in_target


@kernel
def _sum_steps(steps: Sums, places: Ints, k: int) -> Sums:
    """For the cuts at these `places` among the bins' borders. A step is a share of all `k` neighbours."""
    n_sizes, n_bins = steps.in_column.shape
    sums = Sums(np.empty(n_sizes), np.empty((n_sizes, len(places))), np.empty((n_sizes, len(places))))
    in_target, running = 0.0, np.zeros((2, n_bins))
    for size in range(n_sizes):
        in_column = in_both = 0.0
        for each in range(n_bins):
            in_column, in_both = in_column + steps.in_column[size, each], in_both + steps.in_both[size, each]
            running[0, each], running[1, each] = running[0, each] + in_column, running[1, each] + in_both
        in_target, scale = in_target + steps.in_target[size], k / (k - n_sizes + size + 1)
        sums.in_target[size] = in_target * scale
        for cut, place in enumerate(places):
            sums.in_column[size, cut], sums.in_both[size, cut] = running[0, place] * scale, running[1, place] * scale
    return sums
