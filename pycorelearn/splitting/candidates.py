"""Features, and the candidate splits of a feature among which an estimator chooses.

A set of candidates has two forms: each row's branch, which any estimator can score as a nominal column, and tables of
class counts, for the estimators that need nothing more.
"""

import functools
import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from pycorelearn._jit import Bools, Floats, Ints, read_only
from pycorelearn.errors import OptionError
from pycorelearn.estimators.binning import drop_repeats
from pycorelearn.estimators.regression.sample import ColumnBatch
from pycorelearn.estimators.regression.variance import NO_DIVISIONS

MAX_EXHAUSTIVE_LEVELS = 22

# Candidates are scored in batches whose arrays stay within a few tens of megabytes.
CELLS_PER_BATCH = 2_000_000


@dataclass(frozen=True, eq=False)
class Feature:
    """A value for each of a node's rows, taken from an attribute or computed. In regression there is one class."""

    values: Floats  # [row]: NaN where it is missing
    n_levels: int  # 0 for a numeric feature
    labels: Ints | None = None  # [row]
    n_classes: int = 1

    @functools.cached_property
    def known(self) -> Floats:
        """The values that are not missing, ascending."""
        return np.sort(self.values)[: len(self.values) - np.count_nonzero(np.isnan(self.values))]

    @functools.cached_property
    def order(self) -> Ints:
        """The rows of the `known` values."""
        return self.values.argsort()[: len(self.known)]

    def distinct(self, n_at_ends: float = 0.0) -> Floats:
        """The distinct values, ascending, without those of so many rows at either end."""
        inner = self.known[int(n_at_ends + 0.5) : max(int(len(self.known) - n_at_ends), 0)].copy()
        return inner[: drop_repeats(inner)]

    @functools.cached_property
    def counts_below(self) -> Floats:
        """[number of smallest values, class]"""
        counts = np.zeros((len(self.known) + 1, self.n_classes))
        counts[np.arange(1, len(counts)), self._labels_of(self.order)] = 1.0
        return np.cumsum(counts, axis=0, out=counts)

    @functools.cached_property
    def level_counts(self) -> Floats:
        """[level, class]"""
        known = ~np.isnan(self.values)
        cells = self.values[known].astype(np.int64) * self.n_classes + self._labels_of(known)
        counts = np.bincount(cells, minlength=self.n_levels * self.n_classes)
        return counts.reshape(self.n_levels, self.n_classes).astype(np.float64)

    def _labels_of(self, rows: Ints | Bools) -> Ints | int:
        return 0 if self.labels is None else self.labels[rows]


@dataclass(frozen=True, eq=False)
class Cuts:
    """Splits of a numeric feature. Each candidate adds one of `cuts` to the `fixed` ones."""

    feature: Feature
    cuts: Floats
    fixed: Floats = field(default_factory=lambda: np.empty(0))

    def __len__(self) -> int:
        return len(self.cuts)

    @property
    def n_branches(self) -> int:
        return len(self.fixed) + 2

    def branches(self, part: slice) -> Floats:
        """[candidate, row], NaN where the value is missing."""
        values = self.feature.values
        return np.where(np.isnan(values), np.nan, self.fixed.searchsorted(values)) + (values > self.cuts[part, None])

    def tests(self, part: slice) -> tuple[Floats, Bools]:
        """Two-way candidates in the form that both kinds share: their cuts, and their levels that go left."""
        return self.cuts[part], NO_DIVISIONS

    def counts(self, part: slice) -> Floats:
        """[candidate, branch, class]"""
        return self.sums(self.feature.counts_below, part)

    def sums(self, running: Floats, part: slice) -> Floats:
        """[candidate, branch, class], from running sums as [number of smallest values, class]."""
        known, cuts = self.feature.known, self.cuts[part]
        ends = np.empty((len(cuts), self.n_branches + 1), dtype=np.int64)
        ends[:, 0], ends[:, 1], ends[:, 2] = 0, len(known), known.searchsorted(cuts, "right")
        ends[:, 3:] = known.searchsorted(self.fixed, "right")
        ends.sort(axis=1)
        below = running.take(ends, axis=0)
        return below[:, 1:] - below[:, :-1]


@dataclass(frozen=True, eq=False)
class Divisions:
    """Splits of a nominal feature. Each candidate sends some levels left and the others right."""

    feature: Feature
    goes_left: Bools  # [candidate, level]
    n_branches = 2

    def __len__(self) -> int:
        return len(self.goes_left)

    def branches(self, part: slice) -> Floats:
        missing = np.isnan(self.feature.values)
        goes_left = self.goes_left[part].take(np.where(missing, 0, self.feature.values).astype(np.int64), axis=1)
        return np.where(missing, np.nan, ~goes_left)

    def tests(self, part: slice) -> tuple[Floats, Bools]:
        return np.empty(0), self.goes_left[part]

    def counts(self, part: slice) -> Floats:
        left = self.goes_left[part] @ self.feature.level_counts
        return np.stack([left, self.feature.level_counts.sum(axis=0) - left], axis=1)

    def sizes(self) -> tuple[Floats, Floats]:
        """The rows on the left and on the right, by candidate."""
        by_level = self.feature.level_counts.sum(axis=1)
        left = self.goes_left @ by_level
        return left, by_level.sum() - left


Candidates = Cuts | Divisions


def parts(candidates: Candidates, cells_each: int) -> list[slice]:
    """Runs of candidates that each fit in one batch."""
    size = max(1, CELLS_PER_BATCH // cells_each)
    return [slice(start, start + size) for start in range(0, len(candidates), size)]


@dataclass(frozen=True, eq=False)
class BranchColumns:
    """Candidates as nominal columns. These can be far larger than the table, so each reading makes them in batches."""

    sets: Sequence[Candidates]  # all with the same number of branches

    def __iter__(self) -> Iterator[ColumnBatch]:
        runs, n_cells = list[Floats](), 0
        for run in (each.branches(part) for each in self.sets for part in parts(each, len(each.feature.values))):
            if runs and n_cells + run.size > CELLS_PER_BATCH:
                yield self._joined(runs)
                runs, n_cells = [], 0
            runs.append(run)
            n_cells += run.size
        if runs:
            yield self._joined(runs)

    def in_one_batch(self) -> list[ColumnBatch]:
        return [self._joined([each.branches(slice(None)) for each in self.sets])] if any(self.sets) else []

    def _joined(self, runs: list[Floats]) -> ColumnBatch:
        values = np.concatenate(runs) if len(runs) > 1 else runs[0]
        return ColumnBatch(read_only(values), read_only(np.full(len(values), self.sets[0].n_branches)))


@functools.lru_cache(maxsize=32)
def first_divisions(n_levels: int, limit: int | None) -> Bools:
    """[division, level]: the proper subsets that hold the first level, by size and then lexicographically.

    One with more than half of the levels goes right, not left.
    """
    by_size = (itertools.combinations(range(1, n_levels), size) for size in range(n_levels - 1))
    subsets = list(itertools.islice(itertools.chain.from_iterable(by_size), limit))
    members = np.zeros((len(subsets), n_levels), dtype=np.bool_)
    for row, others in zip(members, subsets, strict=True):
        row[[0, *others]] = True
    return read_only(members ^ (members.sum(axis=1, keepdims=True) > n_levels // 2))


def all_divisions(n_levels: int) -> Bools:
    check_exhaustive_search(n_levels, "a column")
    return first_divisions(n_levels, None)


def check_exhaustive_search(n_levels: int, column: str) -> None:
    """Refuse a search through all divisions that would never end."""
    if n_levels > MAX_EXHAUSTIVE_LEVELS:
        raise OptionError(
            f"maxValues4Exhaustive asks for all 2^{n_levels - 1} divisions of the {n_levels} levels of {column}. "
            f"Set it to {MAX_EXHAUSTIVE_LEVELS} or less."
        )
