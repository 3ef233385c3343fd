"""Ways to turn one attribute into branches, among which an estimator is to choose.

A set of candidates gives each row's branch to Relief, and tables of counts to the other estimators.
"""

import functools
from dataclasses import dataclass

import numpy as np

from pycorelearn._jit import Bools, Floats, Ints


class SortedColumn:
    """A numeric attribute, with what all its sets of cuts have in common."""

    def __init__(self, values: Floats, target: Ints, n_classes: int) -> None:
        self.values = values
        order = np.argsort(values)[: len(values) - np.count_nonzero(np.isnan(values))]
        self.known, self._labels, self._n_classes = values[order], target[order], n_classes

    @functools.cached_property
    def counts_below(self) -> Floats:
        """[number of smallest values, class]"""
        counts = np.zeros((len(self.known) + 1, self._n_classes))
        counts[np.arange(1, len(counts)), self._labels] = 1.0
        return np.cumsum(counts, axis=0, out=counts)


@dataclass(frozen=True, eq=False)
class Cuts:
    """Each candidate adds one of `cuts` to the `fixed` ones."""

    column: SortedColumn
    cuts: Floats
    fixed: Floats

    def __len__(self) -> int:
        return len(self.cuts)

    @property
    def n_branches(self) -> int:
        return len(self.fixed) + 2

    def branches(self, part: slice) -> Floats:
        """[candidate, row], NaN where the value is missing."""
        values = self.column.values
        return np.where(np.isnan(values), np.nan, self.fixed.searchsorted(values)) + (values > self.cuts[part, None])

    def counts(self, part: slice) -> Floats:
        """[candidate, branch, class]"""
        known, cuts = self.column.known, self.cuts[part]
        ends = np.empty((len(cuts), self.n_branches + 1), dtype=np.int64)
        ends[:, 0], ends[:, 1], ends[:, 2] = 0, len(known), known.searchsorted(cuts, "right")
        ends[:, 3:] = known.searchsorted(self.fixed, "right")
        ends.sort(axis=1)
        below = self.column.counts_below.take(ends, axis=0)
        return below[:, 1:] - below[:, :-1]


@dataclass(frozen=True, eq=False)
class Divisions:
    """Each candidate sends some levels left and the others right."""

    codes: Floats  # [row]
    level_counts: Floats  # [level, class]
    goes_left: Bools  # [candidate, level]
    n_branches = 2

    def __len__(self) -> int:
        return len(self.goes_left)

    def branches(self, part: slice) -> Floats:
        missing = np.isnan(self.codes)
        goes_left = self.goes_left[part].take(np.where(missing, 0, self.codes).astype(np.int64), axis=1)
        return np.where(missing, np.nan, ~goes_left)

    def counts(self, part: slice) -> Floats:
        left = self.goes_left[part] @ self.level_counts
        return np.stack([left, self.level_counts.sum(axis=0) - left], axis=1)

    def sizes(self) -> tuple[Floats, Floats]:
        """The rows on the left and on the right, by candidate."""
        by_level = self.level_counts.sum(axis=1)
        left = self.goes_left @ by_level
        return left, by_level.sum() - left


Candidates = Cuts | Divisions


def count_by_level(codes: Floats, n_levels: int, target: Ints, n_classes: int) -> Floats:
    known = ~np.isnan(codes)
    cells = codes[known].astype(np.int64) * n_classes + target[known]
    return np.bincount(cells, minlength=n_levels * n_classes).reshape(n_levels, n_classes).astype(np.float64)


def parts(n_candidates: int, cells_each: int) -> list[slice]:
    """Runs of candidates whose arrays stay within a few tens of megabytes."""
    size = max(1, 2_000_000 // cells_each)
    return [slice(start, start + size) for start in range(0, n_candidates, size)]
