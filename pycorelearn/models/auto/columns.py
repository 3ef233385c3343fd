"""A table as ranks without gaps or categories, which each tree sees in its own way, and the way back from its splits.

A missing number ranks below all others in some trees and above them in the rest, so a cut can set it apart, or leave it
with either side.
"""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from pycorelearn._jit import Bools, Floats, Ints, read_only
from pycorelearn.data.table import Table
from pycorelearn.models.auto.levels import MAX_RANK, N_FOLDS, Levels
from pycorelearn.splitting.compiled.ranks import RankedColumns, codes_of
from pycorelearn.trees.flat import LEAF, FlatTrees

_MAX_VALUES = 16_000  # of a column; more are merged with their neighbours
_LOWEST_RANK = 1
_BEYOND_ALL = np.finfo(np.float64).max


class TreeColumns(NamedTuple):
    """One tree's sample of the rows."""

    ranked: RankedColumns
    missing_low: Bools  # [attribute]
    level_ranks: Ints  # [level]


@dataclass(frozen=True, eq=False)
class GaplessColumns:
    ranks: Ints  # [attribute, row]: _LOWEST_RANK for a missing number; unused for a category
    top_rank: Ints  # [attribute]: one above that of any known number
    values: Floats  # [attribute, rank]: a category's are the ranks themselves
    identity: Ints  # [attribute, rank]
    has_gaps: Bools  # [attribute]
    nominal: Ints  # the attributes that are categories
    levels: Levels

    @classmethod
    def of(cls, table: Table) -> Self:
        ranks, by_rank = np.zeros(table.values.shape, dtype=np.uint16), []
        for own, column, n_levels in zip(ranks, table.values, table.n_levels, strict=True):
            if n_levels:
                by_rank.append(np.arange(min(n_levels + 1, MAX_RANK) + 1.0))
                continue
            distinct = _distinct_values(column)
            own[:] = _LOWEST_RANK + np.where(np.isnan(column), 0, np.searchsorted(distinct, column, "right"))
            by_rank.append(np.concatenate([[np.nan, -_BEYOND_ALL], distinct, [_BEYOND_ALL]]))
        top_rank = np.array([len(each) - 1 for each in by_rank], dtype=np.int64)
        values = np.zeros((len(by_rank), top_rank.max(initial=0) + 1))
        for own, each in zip(values, by_rank, strict=True):
            own[: len(each)] = each
        identity = np.tile(np.arange(values.shape[1], dtype=np.int32), (len(values), 1))
        has_gaps = np.array([np.isnan(each).any() for each in table.values], dtype=np.bool_)
        nominal = np.flatnonzero(table.n_levels)
        levels = Levels.of([table.values[each] for each in nominal], table.n_levels[nominal], table.n_rows)
        return cls(ranks, top_rank, values, identity, has_gaps, nominal, levels)

    def for_tree(self, rows: Ints, draws: Ints, target: Ints, units: Ints, rng: np.random.Generator) -> TreeColumns:
        """All but `rng` are by row of the sample. Rows of one unit never inform each other's ranks."""
        ranks, missing_low = self.ranks.take(rows, axis=1).astype(np.int32), rng.random(len(self.ranks)) < 0.5
        for attribute in np.flatnonzero(self.has_gaps & ~missing_low):
            ranks[attribute, ranks[attribute] == _LOWEST_RANK] = self.top_rank[attribute]
        level_ranks = np.zeros(0, dtype=np.int32)
        if len(self.nominal):
            leading = rng.choice(_ordering_classes(target), len(self.nominal))
            folds = rng.integers(N_FOLDS, size=units.max() + 1, dtype=np.int8)[units]
            ranks[self.nominal], level_ranks = self.levels.order(rows, draws, target == leading[:, None], folds)
        no_levels, no_sums = np.zeros(len(ranks), dtype=np.int64), np.zeros((len(ranks), 0, 2))
        codes, never = codes_of(ranks, self.top_rank), np.zeros(len(ranks), dtype=np.bool_)
        parts: tuple[Ints, ...] = self.values, no_levels, ranks, codes, self.top_rank, self.identity, no_sums, never
        return TreeColumns(RankedColumns(*map(read_only, parts)), missing_low, level_ranks)

    def in_own_terms(self, tree: FlatTrees, seen: TreeColumns, node_rows: Floats) -> FlatTrees:
        """A tree that was grown on `seen`, with tests on the table's own attributes."""
        inner = np.flatnonzero(tree.attribute != LEAF)
        attributes, left = tree.attribute[inner], tree.link[inner]
        # A gap in a column that had none says nothing, so it goes with most rows.
        with_most = node_rows[left] >= node_rows[left + 1]
        tree.missing_left[inner] = np.where(self.has_gaps[attributes], seen.missing_low[attributes], with_most)
        bits, n_bytes = [np.zeros(0, dtype=np.uint8)], 0
        for column in np.flatnonzero(np.bincount(attributes, minlength=len(self.ranks))[self.nominal]):
            nodes = inner[attributes == self.nominal[column]]
            cuts, cut_of_node = np.unique(tree.threshold[nodes].astype(np.int32), return_inverse=True)
            goes_left = seen.level_ranks[slice(*self.levels.starts[column : column + 2])] <= cuts[:, None]
            sets = np.packbits(goes_left[:, :-1], axis=1, bitorder="little")
            tree.threshold[nodes], tree.missing_left[nodes] = np.nan, goes_left[cut_of_node, -1]
            tree.level_start[nodes] = n_bytes + cut_of_node * sets.shape[1]
            bits.append(sets.ravel())
            n_bytes += sets.size
        return tree._replace(level_bits=np.concatenate(bits))


def _ordering_classes(target: Ints) -> Ints:
    """Those by whose odds a column's levels may be ordered: the rarer of two, or any of more."""
    counts = np.bincount(target)
    present = np.flatnonzero(counts)
    return present if len(present) > 2 else present[[counts[present].argmin()]]


def _distinct_values(column: Floats) -> Floats:
    known = np.sort(column[~np.isnan(column)])
    distinct = np.unique(known)
    return distinct if len(distinct) <= _MAX_VALUES else np.unique(known[:: -(-len(known) // _MAX_VALUES)])
