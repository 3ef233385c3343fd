"""What a forest keeps in place of its training rows. Nothing here has an entry for each row."""

import hashlib
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pycorelearn._jit import Floats, Ints
from pycorelearn.data.table import Table

_IGNORED_BITS = 29  # leaves seven digits, so that a table that has been through a text file is still the same


class OutOfBag(NamedTuple):
    """Breiman's estimates, over the rows that some tree left out."""

    accuracy: float
    margin: float
    correlation: float


@dataclass(frozen=True)
class AbsentRows:
    digest: str  # by which to know the rows again
    out_of_bag: OutOfBag | None  # of a forest that rfOOB is for
    rule: str  # the decision rule under which those figures hold
    roles_digest: str = ""  # the same for their groups and weights, if they have any


@dataclass(frozen=True, eq=False)
class Subsample:
    """A choice of rows in which no class is more than `ratio` times as large as the rarest."""

    ratio: float
    seed: Ints

    def rows(self, target: Ints) -> Ints:
        """In their own order."""
        by_class = shuffled_by_class(target, np.random.default_rng(self.seed))
        most = int(min(self.ratio * min(map(len, by_class)), len(target)))
        return np.sort(np.concatenate([rows[:most] for rows in by_class]))


def shuffled_by_class(target: Ints, rng: np.random.Generator) -> list[Ints]:
    """The rows of each class that occurs, in random order."""
    return [rng.permutation(np.flatnonzero(target == each)) for each in np.unique(target)]


def digest_of(table: Table) -> str:
    """One hash of everything. That of a single column could be undone by trying its few possible values."""
    digest = hashlib.sha256(table.target.astype("<i4").tobytes())
    for column in table.values:
        digest.update(_leading_bits(column))
    return digest.hexdigest()


def digest_of_roles(table: Table, groups: Ints | None, weights: Floats | None) -> str:
    """With the rows in it, since groups or weights alone can be easy to guess."""
    if groups is None and weights is None:
        return ""
    digest = hashlib.sha256(digest_of(table).encode())
    digest.update(b"" if groups is None else groups.astype("<i8").tobytes())
    digest.update(b"" if weights is None else _leading_bits(weights))
    return digest.hexdigest()


def _leading_bits(column: Floats) -> bytes:
    bits = np.where(np.isnan(column), np.inf, column + 0.0).view(np.int64)  # one kind of gap, and of zero
    return ((bits + (1 << _IGNORED_BITS - 1)) >> _IGNORED_BITS).astype("<i8").tobytes()
