"""A Relief score as a weighted sum of the differences within pairs of rows, which most of the family's scores are."""

from typing import NamedTuple

import numpy as np

from pycorelearn._jit import Floats, Ints
from pycorelearn.estimators.relief.terms import MISSES, Terms
from pycorelearn.estimators.relief.update import NEGLIGIBLE_TERM

# Far more than the rounding of sums over millions of rows, as a share of their terms.
_ROUNDING = 1e-9


class WeightedPairs(NamedTuple):
    """A block of queries, each with its neighbours. Their weighted differences are its part of any column's score."""

    queries: Ints
    rows: Ints  # [query, slot]
    weights: Floats  # [query, slot]
    left_out: float = 0.0  # the most that terms add here, but not to the real score

    def error(self) -> float:
        """By how much the real score can differ from the sum. It is not finite if a weight is not."""
        return self.left_out + _ROUNDING * float(np.abs(self.weights).sum())


def pairs_of(terms: Terms, n_queries: int) -> WeightedPairs:
    """`n_queries` counts those of all blocks."""
    weights, left_out = np.zeros(terms.rows.shape), 0.0
    for term, (first, end) in enumerate(zip(terms.first_slot[:-1], terms.first_slot[1:], strict=True)):
        counts = terms.counts[:, [term]]
        own = np.where(np.arange(end - first) < counts, terms.weights[:, first:end], 0.0)
        factors = np.where(terms.sides[:, [term]] == MISSES, 1.0, -1.0) * terms.factors[:, [term]] / n_queries
        if terms.averaged:
            factors = np.where(counts > 0, factors / own.sum(axis=1, keepdims=True), 0.0)
            left_out += NEGLIGIBLE_TERM * float(np.abs(factors).sum())
        weights[:, first:end] = own * factors
    return WeightedPairs(terms.queries, terms.rows, weights, left_out)
