"""Leaves that predict by the nearest of their training rows."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from pycorelearn._jit import Floats, Ints, kernel
from pycorelearn.data.table import Schema, Table
from pycorelearn.errors import require_intact
from pycorelearn.neighbours.differences import Ramps, ramps_of
from pycorelearn.trees.fill_in import fill_in_values
from pycorelearn.trees.fractional import WeightedRows
from pycorelearn.trees.nearest import NeighbourBlock, Neighbourhood, check_ramps

# With CORElearn's digits of pi. The factor cancels, but its rounding decides between classes that all but tie.
_ROOT_OF_TWO_PI = math.sqrt(2.0 * 3.14159265359)
# Weights below e to the minus this are close to underflow.
_LARGEST_EXPONENT = 500.0


@dataclass(frozen=True, eq=False)
class NeighbourLeaves:
    """A row that was shared between leaves counts in full in each."""

    table: Table
    ramps: Ramps
    starts: Ints  # [leaf], and then the number of entries
    rows: Ints
    fill_in: Floats  # [leaf, attribute]

    @classmethod
    def of(cls, table: Table, leaves: Sequence[WeightedRows], equal_share: float, different_share: float) -> Self:
        return cls(
            table,
            ramps_of(table.values, table.n_levels, equal_share, different_share),
            np.cumsum([0, *(len(leaf.rows) for leaf in leaves)], dtype=np.int64),
            np.concatenate([leaf.rows for leaf in leaves]),
            np.array([fill_in_values(table, leaf) for leaf in leaves]),
        )

    def predict(self, leaf: int, values: Floats, k: int, kernel_width: float | None, threads: int) -> Floats:
        """Without a `kernel_width`, every neighbour counts the same."""

        def vote(neighbours: NeighbourBlock) -> Floats:
            classes = self.table.target[neighbours.rows]
            if kernel_width is None:
                return _shares(classes, np.ones(classes.shape), self.table.n_classes, 1.0)
            weights = _gaussian_weights(neighbours.distances, kernel_width)
            scale = _ROOT_OF_TWO_PI * kernel_width if 1e-30 < kernel_width < 1e30 else 1.0
            return _shares(classes, weights, self.table.n_classes, scale)

        rows = self.rows[self.starts[leaf] : self.starts[leaf + 1]]
        return Neighbourhood(self.table.values, rows, self.fill_in[leaf], self.ramps).predict(values, k, vote, threads)

    def check(self, schema: Schema, n_leaves: int) -> None:
        self.table.check(schema)
        check_ramps(self.ramps, self.table.n_attributes)
        starts, rows = self.starts, self.rows
        fits = starts.shape == (n_leaves + 1,) and rows.ndim == 1 and starts.dtype == rows.dtype == np.int64
        fits = fits and starts[0] == 0 and starts[-1] == len(rows) and bool((starts[1:] > starts[:-1]).all())
        require_intact(fits and 0 <= rows.min() <= rows.max() < self.table.n_rows, "its leaves' rows")
        fits = self.fill_in.shape == (n_leaves, self.table.n_attributes) and self.fill_in.dtype == np.float64
        require_intact(fits, "its stand-ins for missing values")


@kernel
def _gaussian_weights(distances: Floats, width: float) -> Floats:
    """Where even the nearest weight could underflow, all are taken relative to it."""
    weights, spread = np.empty(distances.shape), 2.0 * (width * width)
    for row in range(len(distances)):
        nearest = distances[row, 0] * distances[row, 0]
        offset = 0.0 if nearest < _LARGEST_EXPONENT * spread else nearest
        for rank in range(distances.shape[1]):
            excess = distances[row, rank] * distances[row, rank] - offset
            weights[row, rank] = math.exp(-excess / spread) if excess > 0 else 1.0
    return weights


def _shares(classes: Ints, weights: Floats, n_classes: int, scale: float) -> Floats:
    """[row, class], from the neighbours' classes and weights, which are [row, rank]."""
    cells = np.arange(len(classes))[:, None] * n_classes + classes
    sums = np.bincount(cells.ravel(), weights.ravel(), len(classes) * n_classes).reshape(-1, n_classes) / scale
    return sums / np.cumsum(sums, axis=1)[:, -1:]
