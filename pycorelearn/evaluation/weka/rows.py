"""The predictions that a report is made of."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from pycorelearn._jit import Bools, Floats, Ints


class PredictedRows(NamedTuple):
    """Test rows, in the order in which they were predicted."""

    positions: Ints  # in the table that they come from
    numbers: Ints  # from 1 in each fold
    weights: Floats
    true: Ints  # -1 for a row without a class
    predicted: Ints
    probabilities: Floats  # [row, class]
    baseline: Floats  # [row, class]: the shares in that row's training set, or NaN if that is not at hand

    @classmethod
    def joined(cls, folds: Sequence[Self]) -> Self:
        return cls(*map(np.concatenate, zip(*folds, strict=True)))

    def where(self, kept: Bools) -> Self:
        return type(self)(*(field[kept] for field in self))

    def labelled(self) -> Self:
        return self.where(self.true >= 0)


def total(terms: Floats) -> np.float64:
    """Added one by one, as Weka does, so that a figure on the edge between two roundings falls the same way."""
    return np.float64(np.cumsum(np.append(0.0, terms))[-1])
