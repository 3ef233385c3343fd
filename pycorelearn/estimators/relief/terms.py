"""From the neighbours that were found to the weighted terms that a score is made of."""

import math
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from pycorelearn._jit import Floats, Ints, kernel, read_only, routine
from pycorelearn.estimators.relief.recipes import Weighing
from pycorelearn.neighbours.index import Neighbours

HITS, MISSES = 0, 1


class Terms(NamedTuple):
    """Each query has one term for each run of slots: the factor times the weighted sum of its differences."""

    queries: Ints
    rows: Ints  # [query, slot]
    weights: Floats  # [query, slot]
    counts: Ints  # [query, term]: the slots in use
    first_slot: Ints  # [term]
    factors: Floats  # [query, term]
    sides: Ints  # [query, term]: the sum that it is added to, HITS or MISSES
    averaged: bool  # a term is divided by the sum of its weights, and left out if it is negligible


class NeighbourWeights(NamedTuple):
    """A `Weighing` for the kernels."""

    by_rank: bool
    rank_width: float
    power: int  # of the distance that a weight is divided by

    @classmethod
    def of(cls, weighing: Weighing, rank_width: float) -> "NeighbourWeights":
        power = {Weighing.DISTANCE: 1, Weighing.SQUARED_DISTANCE: 2}.get(weighing, 0)
        return cls(weighing is Weighing.RANK, float(rank_width), power)


@kernel
def terms_by_class(found: Neighbours, target: Ints, factors: Floats, one_sum: bool, how: NeighbourWeights) -> Terms:
    signed, sides = np.empty(found.counts.shape), np.empty(found.counts.shape, np.int64)
    for i, query in enumerate(found.queries):
        for label, factor in enumerate(factors[target[query]]):
            is_hit = label == target[query]
            signed[i, label] = -factor if is_hit and one_sum else factor
            sides[i, label] = HITS if is_hit and not one_sum else MISSES
    weights = _weigh(found.distances, found.first_slot, how)
    averaged: Any = np.bool_(True)  # a literal would make these terms a type of their own
    return Terms(found.queries, found.rows, weights, found.counts, found.first_slot, signed, sides, averaged)


def neighbour_weights(distances: Floats, first_slot: Ints, weighing: Weighing, rank_width: float) -> Floats:
    """[query, slot]. Ranks start anew in each run of slots."""
    return _weigh(distances, first_slot, NeighbourWeights.of(weighing, rank_width))


@kernel
def _weigh(distances: Floats, first_slot: Ints, how: NeighbourWeights) -> Floats:
    weights, bell = np.empty(distances.shape), np.empty(distances.shape[1])
    for rank in range(len(bell) * how.by_rank):
        bell[rank] = math.exp(-float(rank * rank) / (how.rank_width * how.rank_width)) if rank else 1.0
    for query in range(len(distances)):
        for group in range(len(first_slot) - 1):
            run = slice(first_slot[group], first_slot[group + 1])
            if how.by_rank:
                _weigh_by_rank(distances[query, run], bell, weights[query, run])
            else:
                _weigh_by_distance(distances[query, run], how.power, weights[query, run])
    return weights


@routine
def _weigh_by_rank(distances: Floats, bell: Floats, weights: Floats) -> None:
    """Tied neighbours all have the weight of the first of them."""
    first, previous = 0, math.nan
    for rank in range(len(distances)):
        first = max(first, rank * (distances[rank] != previous))
        weights[rank], previous = bell[np.uint64(first)], distances[rank]


@routine
def _weigh_by_distance(distances: Floats, power: int, weights: Floats) -> None:
    for rank in range(len(distances)):
        divisor = distances[rank] * distances[rank] if power == 2 else distances[rank]
        weights[rank] = 1.0 / divisor if power and divisor > 0 else 1.0


def terms_of_nearest(blocks: Iterable[Neighbours], target: Ints, factors: Floats, one_sum: bool) -> Iterator[Terms]:
    """One hit and one miss a query. A query that has none reuses the previous query's, as in CORElearn."""
    latest = np.array([-1, -1])
    first_slot, sides = (np.array([0, 2]), [MISSES]) if one_sum else (np.arange(3), [HITS, MISSES])
    for found in blocks:
        rows, weights = np.empty((len(found.queries), 2), dtype=np.int64), np.empty((len(found.queries), 2))
        _pair_with_nearest(found, target, -1.0 if one_sum else 1.0, read_only(factors[:, 0]), latest, rows, weights)
        shape = len(rows), len(sides)
        counts, all_sides = np.full(shape, 2 // len(sides)), np.full(shape, sides)
        yield Terms(found.queries, rows, weights, counts, first_slot, np.ones(shape), all_sides, False)


@kernel
def _pair_with_nearest(
    found: Neighbours, target: Ints, hit_weight: float, miss_weights: Floats, latest: Ints, rows: Ints, weights: Floats
) -> None:
    """`latest` is by side, and the last two are [query, side]."""
    for i, query in enumerate(found.queries):
        for side in (HITS, MISSES):
            nearest = _nearest(found, i, target[query], side == HITS)
            latest[side] = row = nearest if nearest >= 0 else latest[side]
            weight = hit_weight if side == HITS else miss_weights[target[query]]
            rows[i, side], weights[i, side] = max(row, 0), weight if row >= 0 and row != query else 0.0


@routine
def _nearest(found: Neighbours, i: int, own: int, is_hit: bool) -> int:
    """The nearest row of the query's `own` class or of any other, the first on a tie, or -1."""
    nearest, least = -1, math.inf
    for label in range(found.counts.shape[1]):
        if found.counts[i, label] and (label == own) == is_hit:
            row, distance = found.rows[i, found.first_slot[label]], found.distances[i, found.first_slot[label]]
            if nearest < 0 or distance < least or (distance == least and row < nearest):
                nearest, least = row, distance
    return nearest
