"""Which rows each tree of a forest is grown on."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from pycorelearn._jit import Floats, Ints, kernel
from pycorelearn.errors import OptionError, require_intact
from pycorelearn.estimators.sampling import draw_distinct, draw_with_replacement
from pycorelearn.random.r_stream import STREAM_LENGTH, Stream, next_between, skip, uniforms


@dataclass(frozen=True, eq=False)
class Bags:
    """Each tree's sample, kept as the place in R's stream from which to draw it again.

    The units that are drawn are rows, or whole groups of rows, which are then also left out together.

    With weights, the rows of that sample are drawn again by weight. Drawing by weight in one step would put a heavy
    row into every bag, so that just the rows that count most had no out-of-bag score.
    """

    streams: Ints  # [tree, word]
    n_units: int
    size: int  # in units
    replace: bool
    groups: Ints | None = None  # [row]: its unit
    weights: Floats | None = None  # [row]

    @classmethod
    def draw(
        cls,
        stream: Stream,
        n_trees: int,
        n_rows: int,
        sample_share: float,
        groups: Ints | None = None,
        weights: Floats | None = None,
    ) -> Self:
        """Bootstrap samples, or for a share above 0, samples without replacement. All come before any tree grows."""
        n_units = n_rows if groups is None else int(groups.max()) + 1
        size = bag_size(n_units, sample_share, "rows" if groups is None else "groups")
        streams = np.empty((n_trees, len(stream)), dtype=stream.dtype)
        for start in streams:
            start[:] = stream
            skip(stream, size)
        return cls(streams, n_units, size, not sample_share, groups, weights)

    def draws(self, tree: int) -> Ints:
        """How often each row is in the tree's sample."""
        return self.by_weight(self.even_draws(tree), tree)

    def rows(self, tree: int) -> Ints:
        """The tree's sample; without groups and weights, in the order in which it was drawn."""
        if self.groups is None and not self._uneven:
            return self._units(tree)
        return np.repeat(np.arange(len(draws := self.draws(tree))), draws)

    def left_out(self, tree: int) -> Ints:
        """The rows that the tree had no chance to see. Weights play no part in that."""
        return (self.even_draws(tree) == 0).nonzero()[0]

    def by_weight(self, draws: Ints, tree: int) -> Ints:
        """As many draws, shared out in proportion to `draws` times the weights, and rounded up or down at random."""
        if not self._uneven:
            return draws
        reach = np.cumsum(draws * self.weights)
        offset = uniforms(self.streams[tree].copy(), 1)[0]
        ends = np.minimum(reach / reach[-1] * draws.sum() + offset, draws.sum())
        return np.diff(ends.astype(np.int32), prepend=np.int32(0))

    @property
    def _uneven(self) -> bool:
        return self.weights is not None and bool(np.ptp(self.weights))

    def even_draws(self, tree: int) -> Ints:
        """`draws` before the weights."""
        if self.groups is not None:
            drawn = self._units(tree)
            # The growers' tables are sized for the number of rows, which large groups could take a sample beyond.
            fitting = np.cumsum(np.bincount(self.groups)[drawn]) <= len(self.groups)
            return np.bincount(drawn[fitting], minlength=self.n_units).astype(np.int32)[self.groups]
        draws = np.zeros(self.n_units, dtype=np.int32)
        if self.replace:
            _count_bootstrap(self.streams[tree].copy(), draws)
        else:
            draws[self._units(tree)] = 1
        return draws

    def check(self, n_trees: int, n_rows: int | None) -> None:
        """`n_rows` is None if the forest is without its rows."""
        fits = self.streams.shape == (n_trees, STREAM_LENGTH) and self.streams.dtype == np.uint32
        require_intact(fits and 0 < self.size <= self.n_units, "its samples")
        if self.groups is None:
            require_intact(n_rows in (None, self.n_units), "its samples")
        else:
            fits = self.groups.shape == (n_rows,) and self.groups.dtype == np.int64 and self.n_units <= len(self.groups)
            require_intact(fits and np.array_equal(np.unique(self.groups), np.arange(self.n_units)), "its groups")
        if (weights := self.weights) is not None:
            fits = weights.shape == (n_rows,) and weights.dtype == np.float64
            require_intact(fits and ((weights > 1e-100) & (weights < 1e100)).all(), "its rows' weights")

    def _units(self, tree: int) -> Ints:
        draw = draw_with_replacement if self.replace else draw_distinct
        return draw(self.streams[tree].copy(), self.n_units, self.size)


def bag_size(n_rows: int, sample_share: float, units: str = "rows") -> int:
    size = int(sample_share * n_rows) if sample_share else n_rows
    if size == 0:
        raise OptionError(f"rfSampleProp={sample_share:g} leaves a tree none of the {n_rows:,} {units}.")
    return size


@kernel
def _count_bootstrap(stream: Stream, draws: Ints) -> None:
    for _ in range(len(draws)):
        draws[next_between(stream, 0, len(draws))] += 1
