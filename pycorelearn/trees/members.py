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
