"""Adding terms to the sums of hits and misses, query by query, since the rounding can decide a split."""

from typing import Any

import numpy as np

from pycorelearn._jit import Floats, Ints, allocating, inlined, kernel, routine
from pycorelearn.estimators.relief.terms import HITS, MISSES, Terms
from pycorelearn.neighbours.differences import Columns, Ramps, differences, new_columns

NEGLIGIBLE_TERM = 1e-7


@allocating
def score_columns(columns: Columns, terms: Terms) -> Floats:
    """For compiled code, from the terms of all queries at once, where no other use of `add_terms` is asked for."""
    n_columns = len(columns.slope)
    sums, scores = np.zeros((2, 1, n_columns)), np.empty(n_columns)
    no: Any = np.bool_(False)  # a literal would have `add_terms` compiled once more
    add_terms(columns, terms, no, no, np.empty((2, n_columns)), sums)
    for column in range(n_columns):
        scores[column] = (sums[MISSES, 0, column] - sums[HITS, 0, column]) / len(terms.queries)
    return scores


@allocating
def score_two_way(branches: Floats, labels: Ints, n_classes: int, terms: Terms) -> Floats:
    """The same for splits, as [split, row] of 0, 1 or NaN."""
    zeros, ones = np.zeros(len(branches)), np.ones(len(branches))
    ramps = Ramps(np.full(len(branches), 2), ones, zeros, ones, zeros, ones)
    return score_columns(new_columns(branches, ramps, labels, n_classes), terms)


@kernel
def add_terms(columns: Columns, terms: Terms, merit: bool, every_k: bool, scratch: Floats, sums: Floats) -> None:
    """`sums` is [side, k, column], with a single k unless `every_k`. `scratch` is [2, column]."""
    by_column, running = scratch[0], scratch[1]
    for i, query in enumerate(terms.queries):
        for term in range(terms.counts.shape[1]):
            first, count, factor = terms.first_slot[term], terms.counts[i, term], terms.factors[i, term]
            side, weight = sums[terms.sides[i, term]], 0.0
            for column in range(len(running)):
                running[column] = 0.0
            for slot in range(first, first + count):
                differences(columns, query, terms.rows[i, slot], by_column)
                if merit:
                    _turn_into_shares(columns, by_column)
                _add_multiple(by_column, factor if every_k else terms.weights[i, slot], running)
                weight += terms.weights[i, slot]
                if every_k:
                    _add_mean(running, weight, side[slot - first])
            if every_k:
                for k in range(count, len(side) if count else 0):
                    _add_mean(running, weight, side[k])
            elif terms.averaged:
                _add_unless_negligible(running, factor, weight, side[0])
            else:
                _add_multiple(running, factor, side[0])


@inlined
def _add_multiple(values: Floats, factor: float, sums: Floats) -> None:
    for column in range(len(sums)):
        sums[column] += values[column] * factor


@inlined
def _add_mean(values: Floats, weight: float, sums: Floats) -> None:
    for column in range(len(sums)):
        sums[column] += values[column] / weight


@inlined
def _add_unless_negligible(values: Floats, factor: float, weight: float, sums: Floats) -> None:
    for column in range(len(sums)):
        sums[column] += factor * values[column] / weight if values[column] > NEGLIGIBLE_TERM else 0.0


@routine
def _turn_into_shares(columns: Columns, by_column: Floats) -> None:
    """Here CORElearn adds up the numeric columns before the nominal ones."""
    total = 0.0
    for nominal in (False, True):
        for column in range(len(by_column)):
            total += by_column[column] if (columns.ramps.n_levels[column] > 0) == nominal else 0.0
    for column in range(len(by_column)):
        by_column[column] /= total
