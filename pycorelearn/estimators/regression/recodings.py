"""Candidate splits as nominal columns, so that any estimator can score them."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from pycorelearn._jit import Bools, Floats, Ints, read_only
from pycorelearn.errors import OptionError
from pycorelearn.estimators.choices import first_divisions, sample_gaps
from pycorelearn.estimators.regression.sample import ColumnBatch, RegressionSample

MAX_EXHAUSTIVE_LEVELS = 22

_CELLS_PER_BATCH = 1_000_000


class Recodings:
    """Columns with `n_levels` levels each. They may be far larger than the table, so they are made batch by batch."""

    def __init__(self, n_rows: int, n_levels: int = 2) -> None:
        self.count = 0
        self._n_levels = n_levels
        self._per_batch = max(1, _CELLS_PER_BATCH // n_rows)
        self._batches: list[list[Callable[[], Floats]]] = []

    def add_cuts(self, column: Floats, highest_left: Floats, bins: Ints | int = 0) -> None:
        """One column per cut: a row's bin so far, or the next bin if its value lies beyond the cut."""
        self._add(partial(_beyond_cuts, column, bins), highest_left)

    def add_divisions(self, column: Floats, goes_left: Bools) -> None:
        """One column per row of `goes_left`, which is [division, level]."""
        self._add(partial(_on_right_side, column), goes_left)

    def __iter__(self) -> Iterator[ColumnBatch]:
        for makers in self._batches:
            values = np.concatenate([make() for make in makers])
            yield ColumnBatch(read_only(values), read_only(np.full(len(values), self._n_levels)))

    def _add(self, recode: Callable[..., Floats], candidates: Floats | Bools) -> None:
        while len(candidates):
            if not self.count % self._per_batch:
                self._batches.append([])
            room = self._per_batch - self.count % self._per_batch
            self._batches[-1].append(partial(recode, candidates[:room]))
            self.count, candidates = self.count + len(candidates[:room]), candidates[room:]


def _beyond_cuts(column: Floats, bins: Ints | int, highest_left: Floats) -> Floats:
    return np.where(np.isnan(column), np.nan, bins) + (column > highest_left[:, None])


def _on_right_side(column: Floats, goes_left: Bools) -> Floats:
    missing = np.isnan(column)
    return np.where(missing, np.nan, ~goes_left[:, np.where(missing, 0, column).astype(np.intp)])


def draw_gaps(sample: RegressionSample, column: Floats) -> tuple[Floats, Ints]:
    """The column's distinct values, and as many of the gaps above them as the settings allow, in the order drawn."""
    distinct = np.unique(column[~np.isnan(column)])
    return distinct, sample_gaps(distinct, sample.settings.n_sampled_cuts, sample.stream)


def all_divisions(n_levels: int) -> Bools:
    if n_levels > MAX_EXHAUSTIVE_LEVELS:
        raise OptionError(
            f"maxValues4Exhaustive asks for all 2^{n_levels - 1} divisions of a column with {n_levels} levels. "
            f"Set it to {MAX_EXHAUSTIVE_LEVELS} or less."
        )
    return first_divisions(n_levels, None)
