"""Which training rows lie in each node."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pycorelearn._jit import Ints, read_only


class Members(NamedTuple):
    """The training rows of several nodes, end to end."""

    rows: Ints
    starts: Ints  # [node], and then the number of rows

    @classmethod
    def joined(cls, rows: Sequence[Ints]) -> "Members":
        return cls(read_only(np.concatenate(rows)), read_only(np.array([0, *itertools.accumulate(map(len, rows))])))

    def of(self, node: int) -> Ints:
        return self.rows[self.starts[node] : self.starts[node + 1]]

    def take(self, nodes: Ints) -> "Members":
        sizes = self.starts[nodes + 1] - self.starts[nodes]
        return Members(read_only(self.rows[ranges(self.starts[nodes], sizes)]), read_only(np.append(0, sizes.cumsum())))


def ranges(starts: Ints, sizes: Ints) -> Ints:
    """Runs of consecutive numbers, end to end."""
    return np.repeat(starts + sizes - sizes.cumsum(), sizes) + np.arange(sizes.sum())
