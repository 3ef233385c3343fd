"""Putting the levels of categories in order for one tree, so that it can cut them like numbers.

The order comes from the tree's own sample, so the rows that it leaves out stay unseen. A column of many small levels
would fit that sample perfectly, and crowd out the others. So there each row is ranked by the other folds of the sample,
and looks to the tree as a new row will.
"""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from pycorelearn._jit import Bools, Floats, Ints

MAX_RANK = 64
N_FOLDS = 5
_PRIOR_ROWS = 1.0  # of the class by which levels are ordered, added to each level
_FEW_LEVELS = 8
_ROWS_FOR_A_LEVEL = 10  # of that class, on average, from which a column's levels are ranked by all folds
_COLUMN_GAP = 1000.0  # more than any log odds, so that one sort orders all columns


class LevelOrder(NamedTuple):
    of_rows: Ints  # [column, row of the sample]: ranks from 1
    of_levels: Ints  # [level]: the rank that a new row gets


@dataclass(frozen=True, eq=False)
class Levels:
    """The levels of all nominal columns, numbered in one sequence. A column's last level stands for missing."""

    codes: Ints  # [column, row]
    starts: Ints  # [column], and then the number of levels
    column: Ints  # [level]

    @classmethod
    def of(cls, columns: list[Floats], n_levels: Ints, n_rows: int) -> Self:
        starts, codes = np.append(0, np.cumsum(n_levels + 1)), np.empty((len(columns), n_rows), dtype=np.int32)
        for own, values, start, missing in zip(codes, columns, starts, n_levels, strict=False):
            own[:] = start + np.where(np.isnan(values), missing, values)
        return cls(codes, starts, np.repeat(np.arange(len(columns)), n_levels + 1))

    def order(self, rows: Ints, draws: Ints, in_class: Bools, folds: Ints) -> LevelOrder:
        """Rank levels by their odds of one class. The arguments are by row of the sample; `in_class` by column too."""
        cells = self.codes.take(rows, axis=1) * np.int64(N_FOLDS) + folds
        weights, shape = np.tile(draws.astype(np.float64), len(cells)), (len(self.column), N_FOLDS, 2)
        counts = np.bincount((2 * cells + in_class).ravel(), weights, np.prod(shape)).reshape(shape)
        whole = counts.sum(axis=1, keepdims=True)
        others, own = np.add.reduceat(whole[:, 0], self.starts[:-1]).T
        odds, sizes = ((own + 1) / (others + 1))[self.column, None], np.diff(self.starts)

        def keys(known: Floats) -> Floats:
            ratio = (known[..., 1] + _PRIOR_ROWS) / (known[..., 0] * odds + _PRIOR_ROWS)
            return np.log(ratio) + _COLUMN_GAP * self.column[:, None]

        of_levels = keys(whole)
        crowded = sizes - 1 > np.maximum(_FEW_LEVELS, np.minimum(own, others) / _ROWS_FOR_A_LEVEL)
        by_fold = np.where(crowded[self.column, None], keys(whole - counts), of_levels)
        places = np.searchsorted(np.sort(of_levels[:, 0]), np.hstack([of_levels, by_fold]))
        size = sizes[self.column, None]
        places = np.minimum(places - self.starts[self.column, None], size - 1)
        ranks = (1 + places * np.minimum(size, MAX_RANK) // size).astype(np.int32)
        return LevelOrder(ranks[:, 1:].ravel().take(cells), ranks[:, 0])
