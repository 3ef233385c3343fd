"""A Relief score as a weighted sum of the differences within pairs of rows, which most of the family's scores are."""

from typing import NamedTuple

import numpy as np

from pycorelearn._jit import Floats, Ints, kernel
from pycorelearn.estimators.counts import total
from pycorelearn.estimators.relief.terms import MISSES, Terms
from pycorelearn.estimators.relief.update import NEGLIGIBLE_TERM

# Far more than the rounding of sums over millions of rows, as a share of their terms.
ROUNDING = 1e-9


class WeightedPairs(NamedTuple):
    """A block of queries, each with its neighbours. Their weighted differences are its part of any column's score."""

    queries: Ints
    rows: Ints  # [query, slot]
    weights: Floats  # [query, slot]
    left_out: float = 0.0  # the most that terms add here, but not to the real score

    def error(self) -> float:
        """By how much the real score can differ from the sum. It is not finite if a weight is not."""
        return self.left_out + ROUNDING * float(np.abs(self.weights).sum())


def pairs_of(terms: Terms, n_queries: int) -> WeightedPairs:
    """`n_queries` counts those of all blocks."""
    return WeightedPairs(terms.queries, terms.rows, *pair_weights(terms, n_queries))


@kernel
def pair_weights(terms: Terms, n_queries: int) -> tuple[Floats, float]:
    """The last two fields of `WeightedPairs`."""
    weights, left_out = np.zeros(terms.rows.shape), 0.0
    for i in range(len(weights)):
        for term, count in enumerate(terms.counts[i]):
            first = terms.first_slot[term]
            own, signed = terms.weights[i, first : first + count], weights[i, first : first + count]
            factor = (1.0 if terms.sides[i, term] == MISSES else -1.0) * terms.factors[i, term] / n_queries
            if terms.averaged and count:
                factor /= total(own)
                left_out += NEGLIGIBLE_TERM * abs(factor)
            for slot in range(len(own)):
                signed[slot] = own[slot] * factor
    return weights, left_out
