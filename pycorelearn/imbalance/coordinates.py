"""Between a table's columns and the space in which Gaussians can be fitted to them.

Numeric columns are standardised and projected on the subspace that they span, so constant and collinear columns cost
no coordinate and come back in the same relation. Nominal columns, and whether a value is missing, become codes.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from pycorelearn._jit import Floats, Ints
from pycorelearn.data.table import Table
from pycorelearn.imbalance.mixture import Observations

_MAX_DISCRETE_VALUES = 20
_RANK_TOLERANCE = 1e-7  # of the largest singular value


@dataclass(frozen=True, eq=False)
class Coordinates:
    numeric: Ints  # the columns that have coordinates
    nominal: Ints
    gappy: Ints  # the columns with missing values
    known_values: tuple[Floats, ...]  # for each column, its distinct values in order
    discrete: Ints  # the numeric columns that take only their known values
    whole: Ints  # the others that take only whole numbers
    centres: Floats  # [numeric column]
    basis: Floats  # [coordinate, numeric column], in the columns' own units

    @classmethod
    def of(cls, table: Table, rng: np.random.Generator) -> tuple[Self, Observations]:
        """The coordinates that suit the table, and its rows in them."""
        missing = np.isnan(table.values)
        filled = np.array([_filled(column, table.target, rng) for column in table.values])
        known = tuple(np.unique(column) for column in filled)
        n_known = np.array([len(values) for values in known])
        numeric = np.flatnonzero((table.n_levels == 0) & (n_known > 1))
        nominal, gappy = np.flatnonzero((table.n_levels > 0) & (n_known > 1)), np.flatnonzero(missing.any(axis=1))
        few = n_known[numeric] <= min(_MAX_DISCRETE_VALUES, max(2, table.n_rows // 2))
        # From 2^53 on, every float is a whole number.
        whole = ((filled[numeric] % 1 == 0) & (np.abs(filled[numeric]) < 2**53)).all(axis=1) & ~few

        centres, basis, points = _principal_axes(filled[numeric].T)
        codes = [np.searchsorted(known[column], filled[column]) for column in nominal] + list(missing[gappy])
        rows = Observations(
            points,
            np.array(codes, dtype=np.int64).reshape(len(codes), table.n_rows),
            [*n_known[nominal].tolist(), *[2] * len(gappy)],
        )
        return cls(numeric, nominal, gappy, known, numeric[few], numeric[whole], centres, basis), rows

    def values(self, rows: Observations) -> Floats:
        """The rows as a table's values, [column, row]."""
        values = np.repeat([[known[0]] for known in self.known_values], len(rows.points), axis=1)
        values[self.numeric] = self.basis.T @ rows.points.T + self.centres[:, None]
        for column in self.discrete:
            known = self.known_values[column]
            values[column] = known[np.searchsorted(known[:-1] / 2 + known[1:] / 2, values[column])]
        for column in self.whole:
            values[column] = np.clip(np.rint(values[column]), *self.known_values[column][[0, -1]])
        for column, codes in zip(self.nominal, rows.codes, strict=False):
            values[column] = self.known_values[column][codes]
        for column, is_missing in zip(self.gappy, rows.codes[len(self.nominal) :], strict=True):
            values[column, is_missing == 1] = np.nan
        return values


def _filled(column: Floats, target: Ints, rng: np.random.Generator) -> Floats:
    """Gaps take known values of their own class at random. One fixed value would attract a component of its own."""
    filled, missing = column.copy(), np.isnan(column)
    for label in np.unique(target[missing]):
        own = target == label
        donors = next((each for each in (column[own & ~missing], column[~missing]) if len(each)), np.zeros(1))
        filled[own & missing] = rng.choice(donors, np.count_nonzero(own & missing))
    return filled


def _principal_axes(columns: Floats) -> tuple[Floats, Floats, Floats]:
    """For varying columns as [row, column]: their centres, a basis of their span, and the rows in that basis."""
    units = np.abs(columns).max(axis=0)  # so that no square overflows
    scaled = columns / units
    centres, spreads = scaled.mean(axis=0), scaled.std(axis=0)
    standard = (scaled - centres) / spreads
    _, lengths, axes = np.linalg.svd(standard, full_matrices=False)
    axes = axes[lengths > _RANK_TOLERANCE * lengths.max(initial=0)]
    return centres * units, axes * spreads * units, standard @ axes.T
