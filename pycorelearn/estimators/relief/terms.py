"""From the neighbours that were found to the weighted terms that a score is made of."""

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from pycorelearn._jit import Floats, Ints, kernel, read_only, routine
from pycorelearn.estimators.relief.recipes import ReliefRecipe, Weighing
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


def terms_by_class(found: Neighbours, target: Ints, factors: Floats, recipe: ReliefRecipe, rank_width: float) -> Terms:
    own = target[found.queries]
    is_hit = own[:, None] == np.arange(len(factors))
    signed = np.where(is_hit & recipe.one_sum, -factors[own], factors[own])
    sides = np.where(is_hit & (not recipe.one_sum), HITS, MISSES)
    weights = neighbour_weights(found.distances, found.first_slot, recipe.weighing, rank_width)
    return Terms(found.queries, found.rows, weights, found.counts, found.first_slot, signed, sides, averaged=True)


def neighbour_weights(distances: Floats, first_slot: Ints, weighing: Weighing, rank_width: float) -> Floats:
    """[query, slot]. Ranks start anew in each run of slots."""
    weights = np.ones_like(distances)
    if weighing is Weighing.RANK:
        _weigh_by_rank(distances, first_slot, rank_width * rank_width, weights)
    elif weighing in (Weighing.DISTANCE, Weighing.SQUARED_DISTANCE):
        divisors = distances if weighing is Weighing.DISTANCE else distances * distances
        np.divide(1.0, divisors, out=weights, where=divisors > 0)
    return weights


@kernel
def _weigh_by_rank(distances: Floats, first_slot: Ints, variance: float, weights: Floats) -> None:
    """A bell curve over the ranks. Tied neighbours all have the weight of the first of them."""
    for group in range(len(first_slot) - 1):
        for slot in range(first_slot[group] + 1, first_slot[group + 1]):
            rank = float(slot - first_slot[group])
            weight = math.exp(-(rank * rank) / variance)
            for query in range(len(distances)):
                tied = distances[query, slot] == distances[query, slot - 1]
                weights[query, slot] = weights[query, slot - 1] if tied else weight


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
