"""Which rows each tree of a forest is grown on."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from pycorelearn._jit import Ints, kernel
from pycorelearn.errors import OptionError, require_intact
from pycorelearn.estimators.sampling import draw_distinct, draw_with_replacement
from pycorelearn.random.r_stream import STREAM_LENGTH, Stream, next_between, skip


@dataclass(frozen=True, eq=False)
class Bags:
    """Each tree's sample, kept as the place in R's stream from which to draw it again."""

    streams: Ints  # [tree, word]
    n_rows: int
    size: int
    replace: bool

    @classmethod
    def draw(cls, stream: Stream, n_trees: int, n_rows: int, sample_share: float) -> Self:
        """Bootstrap samples, or for a share above 0, samples without replacement. All come before any tree grows."""
        size = bag_size(n_rows, sample_share)
        streams = np.empty((n_trees, len(stream)), dtype=stream.dtype)
        for start in streams:
            start[:] = stream
            skip(stream, size)
        return cls(streams, n_rows, size, replace=not sample_share)

    def draws(self, tree: int) -> Ints:
        """How often each row is in the tree's sample."""
        draws = np.zeros(self.n_rows, dtype=np.int32)
        if self.replace:
            _count_bootstrap(self.streams[tree].copy(), draws)
        else:
            draws[self.rows(tree)] = 1
        return draws

    def rows(self, tree: int) -> Ints:
        """The tree's sample in the order in which it was drawn."""
        draw = draw_with_replacement if self.replace else draw_distinct
        return draw(self.streams[tree].copy(), self.n_rows, self.size)

    def left_out(self, tree: int) -> Ints:
        return np.flatnonzero(self.draws(tree) == 0)

    def check(self, n_trees: int, n_rows: int) -> None:
        fits = self.streams.shape == (n_trees, STREAM_LENGTH) and self.streams.dtype == np.uint32
        require_intact(fits and 0 < self.size <= self.n_rows == n_rows, "its samples")


def bag_size(n_rows: int, sample_share: float) -> int:
    size = int(sample_share * n_rows) if sample_share else n_rows
    if size == 0:
        raise OptionError(f"rfSampleProp={sample_share:g} leaves a tree none of the {n_rows:,} rows.")
    return size


@kernel
def _count_bootstrap(stream: Stream, draws: Ints) -> None:
    for _ in range(len(draws)):
        draws[next_between(stream, 0, len(draws))] += 1
