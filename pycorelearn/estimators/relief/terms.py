"""From the neighbours that were found to the weighted terms that a score is made of."""

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from pycorelearn._jit import Floats, Ints, kernel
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
    latest = np.full((1, 2), -1)
    for found in blocks:
        queries, own = found.queries, target[found.queries]
        rows = np.vstack([latest, _nearest_hit_and_miss(found, own)])
        last_found = np.maximum.accumulate(np.where(rows >= 0, np.arange(len(rows))[:, None], 0))
        rows = np.take_along_axis(rows, last_found, axis=0)[1:]
        latest = rows[-1:]
        weights = np.column_stack([np.full(len(own), -1.0 if one_sum else 1.0), factors[own, 0]])
        weights[(rows < 0) | (rows == queries[:, None])] = 0.0
        first_slot, sides = (np.array([0, 2]), [MISSES]) if one_sum else (np.arange(3), [HITS, MISSES])
        counts, all_sides = np.tile(np.diff(first_slot), (len(own), 1)), np.tile(sides, (len(own), 1))
        yield Terms(queries, np.maximum(rows, 0), weights, counts, first_slot, np.ones(counts.shape), all_sides, False)


def _nearest_hit_and_miss(found: Neighbours, own: Ints) -> Ints:
    """[query, HITS or MISSES]: the nearest such row, the first on a tie, or -1."""
    classes = np.flatnonzero(np.diff(found.first_slot))
    present, is_hit = found.counts[:, classes] > 0, own[:, None] == classes
    nearest = []
    for eligible in (present & is_hit, present & ~is_hit):
        distances = np.where(eligible, found.distances, np.inf)
        rows = np.where(distances == distances.min(axis=1, keepdims=True), found.rows, np.iinfo(np.int64).max)
        nearest.append(np.where(eligible.any(axis=1), rows.min(axis=1), -1))
    return np.column_stack(nearest)
