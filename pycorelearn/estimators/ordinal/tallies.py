"""Counting pairs of neighbours by how their values and their classes compare.

Shuffled columns can tie with the real one, and ties count in p-values, so the sums keep CORElearn's order.
"""

from typing import NamedTuple

import numpy as np

from pycorelearn._jit import Floats, Ints, inlined, kernel, routine
from pycorelearn.random.r_stream import Stream, next_between

MISSING = -1
# How a row compares with its neighbour. Also the order of the three scores.
HIGHER, LOWER, SAME = range(3)


class Pairs(NamedTuple):
    """Rows with their neighbours, nearest first."""

    queries: Ints
    rows: Ints  # [query, slot]
    weights: Floats  # [query, slot]
    counts: Ints  # [query]: the slots in use


class Tallies(NamedTuple):
    """For some versions of one attribute. A cell is 3 times how the classes compare, plus how the values do."""

    by_value: Floats  # [version, value, cell]
    overall: Floats  # [cell, version]

    @classmethod
    def empty(cls, n_versions: int, n_values: int) -> "Tallies":
        return cls(np.zeros((n_versions, n_values, 9)), np.zeros((9, n_versions)))

    def met_other_values(self) -> bool:
        """Whether, in the first version, any pair differed in its values."""
        return bool(self.overall[:, 0].reshape(3, 3)[:, [HIGHER, LOWER]].any())

    def scores(self) -> Floats:
        """[all and then each value, score, version]: the share of pairs whose classes compare as their values do."""
        cells = np.concatenate([self.overall[None], self.by_value.transpose(1, 2, 0)])
        by_class = cells.reshape(len(cells), 3, 3, -1)
        totals = by_class[:, HIGHER] + by_class[:, LOWER] + by_class[:, SAME]
        return np.divide(cells[:, ::4], totals, out=np.zeros_like(totals), where=totals > 0)


def draws_per_version(n_rows: int, bootstrap: bool) -> int:
    return n_rows if bootstrap else n_rows - 1


@kernel
def draw_versions(stream: Stream, codes: Ints, bootstrap: bool, first: int, versions: Ints) -> None:
    """Fill `versions`, as [row, version], with the codes: as they are before `first`, and from there at random."""
    n_rows, drawn = len(codes), np.empty(len(codes), dtype=np.int16)
    for version in range(versions.shape[1]):
        for row in range(n_rows):
            drawn[row] = codes[next_between(stream, 0, n_rows) if bootstrap and version >= first else row]
        if version >= first and not bootstrap:
            for row in range(n_rows - 1, 0, -1):
                other = next_between(stream, 0, row + 1)
                drawn[row], drawn[other] = drawn[other], drawn[row]
        for row in range(n_rows):
            versions[row, version] = drawn[row]


@kernel
def add_pairs(pairs: Pairs, target: Ints, versions: Ints, reach: int, tallies: Tallies) -> None:
    """Values further apart than `reach` do not count. Each query shares a weight of 1 among its neighbours."""
    sums = np.zeros((9, versions.shape[1]))
    for i, query in enumerate(pairs.queries):
        total, classes_met = 0.0, 0
        for slot in range(pairs.counts[i]):
            other, weight = pairs.rows[i, slot], pairs.weights[i, slot]
            side = HIGHER if target[query] > target[other] else LOWER if target[query] < target[other] else SAME
            _compare(versions[query], versions[other], reach, weight, sums[3 * side : 3 * side + 3])
            total, classes_met = total + weight, classes_met | (1 << side)
        for side in range(3):
            if classes_met & (1 << side):
                _move_shares(sums, 3 * side, total, versions[query], tallies)


@inlined
def _compare(own: Ints, theirs: Ints, reach: int, weight: float, sums: Floats) -> None:
    """A neighbour's missing value counts as the same value."""
    higher, lower, same, furthest = sums[HIGHER], sums[LOWER], sums[SAME], float(reach)
    for i in range(len(own)):
        gap = float(np.int32(own[i] - theirs[i] if theirs[i] != MISSING else 0))
        counted = weight if abs(gap) <= furthest else 0.0
        higher[i] += counted if gap > 0 else 0.0
        lower[i] += counted if gap < 0 else 0.0
        same[i] += counted if gap == 0 else 0.0


@routine
def _move_shares(sums: Floats, first: int, total: float, own: Ints, tallies: Tallies) -> None:
    """Add three cells of one query's sums to the tallies, and clear them."""
    for cell in range(first, first + 3):
        shares, overall = sums[cell], tallies.overall[cell]
        for i in range(len(own)):
            share = shares[i] / total
            shares[i] = share = share if own[i] != MISSING else 0.0
            overall[i] += share
    for i in range(len(own)):
        cells = tallies.by_value[i, max(own[i], 0), first : first + 3]
        for side in range(3):
            cells[side] += sums[first + side, i]
    for cell in range(first, first + 3):
        shares = sums[cell]
        for i in range(len(own)):
            shares[i] = 0.0
