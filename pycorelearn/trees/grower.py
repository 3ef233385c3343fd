"""Setting up one tree's arrays, and running the growth kernel over them in short spells."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from pycorelearn._jit import Floats, Ints, kernel, read_only
from pycorelearn._jobs import Cancellation
from pycorelearn.data.table import Table
from pycorelearn.estimators.scoring import Scoring
from pycorelearn.random.r_stream import Stream
from pycorelearn.trees import growth
from pycorelearn.trees.entries import Tally, pack
from pycorelearn.trees.flat import FlatTrees, empty_trees
from pycorelearn.trees.ranks import rank_columns, sealed
from pycorelearn.trees.search.bounds import MAX_BUCKET_BITS
from pycorelearn.trees.search.leader import Leader
from pycorelearn.trees.search.nominal import DivisionRules, LevelSpace
from pycorelearn.trees.search.numeric import CutSpace
from pycorelearn.trees.search.screen import screen_for
from pycorelearn.trees.search.sorting import MAX_DIGIT_BITS
from pycorelearn.trees.stopping import StopRules
from pycorelearn.trees.wheel import new_wheel

# Row visits per call of the kernel: a fraction of a second, after which Python can notice Ctrl-C.
_EFFORT_PER_SPELL = 4_000_000


class GrownTree(NamedTuple):
    tree: FlatTrees
    leaf_counts: Ints  # [leaf, class]


@dataclass(frozen=True, eq=False)
class Grower:
    """Grows any number of trees on one table, from any thread or process."""

    search: growth.Search
    scoring: Scoring
    target: Ints
    rows_by_class: Ints
    n_classes: int

    @classmethod
    def prepare(
        cls, table: Table, scoring: Scoring, stop: StopRules, division: DivisionRules, n_tried: int, threads: int
    ) -> Self:
        columns = sealed(rank_columns(table, threads))
        search = growth.Search(columns, screen_for(scoring, table.n_rows), stop, division, n_tried)
        return cls(search, scoring, table.target, read_only(np.argsort(table.target, kind="stable")), table.n_classes)

    def grow(
        self, draws: Ints, wheel_bounds: Floats, generator: Ints, stream: Stream, cancellation: Cancellation
    ) -> GrownTree:
        """Grow a tree on each row as often as `draws` says. Only a random division of levels draws from `stream`."""
        entries = np.empty(len(draws) + 1, dtype=np.int64)
        entries = entries[: _pack_entries(draws, self.rows_by_class, self.target, entries)]
        space = self.space(len(entries), wheel_bounds, generator)
        sapling = _seedling(entries)
        estimator, context = self.scoring.for_one_thread()
        while sapling.sizes[growth.N_PENDING] and not cancellation.requested:
            sapling = _with_room_for_levels(sapling, len(space.levels.counts))
            growth.grow_for_a_while(sapling, self.search, estimator, context, stream, space, _EFFORT_PER_SPELL)
        return _harvest(sapling, self.n_classes)

    def space(self, n_entries: int, wheel_bounds: Floats, generator: Ints) -> growth.Space:
        n_classes, n_levels = self.n_classes, int(self.search.columns.n_levels.max(initial=0))
        n_keys = n_entries + 2**MAX_BUCKET_BITS + 2
        n_cells = max(2**MAX_DIGIT_BITS, n_classes * 2**MAX_BUCKET_BITS)

        def integers(*sizes: int) -> list[Ints]:
            return [np.empty(size, dtype=np.int64) for size in sizes]

        keys, spare, known, left, place, order = integers(n_keys, n_keys, n_classes, n_classes, 3, n_levels)
        cells, (best, challenger, sides) = np.empty(n_cells, dtype=np.int32), np.empty((3, 2, n_classes))
        goes_left, trial = np.empty((2, n_levels), dtype=np.bool_)
        return growth.Space(
            Tally(*integers(n_classes, n_classes, n_classes)),
            Leader(np.empty(2), place, best, challenger),
            CutSpace(keys, spare, cells, np.empty(n_keys), known, left, np.empty(n_classes)),
            LevelSpace(np.empty((n_levels, n_classes)), goes_left, trial, order, sides),
            new_wheel(wheel_bounds, generator),
        )


@kernel
def _pack_entries(draws: Ints, rows_by_class: Ints, target: Ints, entries: Ints) -> int:
    n_entries = 0
    for row in rows_by_class:
        entries[n_entries] = pack(row, target[row], draws[row])
        n_entries += draws[row] > 0
    return n_entries


def _seedling(entries: Ints) -> growth.Sapling:
    """A tree whose root is pending. The arrays could hold a leaf per entry, but only the part in use takes memory."""
    spans, pending = np.empty((2 * len(entries), 2), dtype=np.int64), np.empty(len(entries) + 1, dtype=np.int64)
    spans[0], pending[0] = (0, len(entries)), 0
    sizes = np.zeros(4, dtype=np.int64)
    sizes[[growth.N_NODES, growth.N_PENDING]] = 1
    return growth.Sapling(empty_trees(len(spans), 1024), entries, spans, pending, sizes)


def _with_room_for_levels(sapling: growth.Sapling, n_levels: int) -> growth.Sapling:
    bits = sapling.tree.level_bits
    if sapling.sizes[growth.N_LEVEL_BYTES] + n_levels < len(bits):
        return sapling
    return sapling._replace(tree=sapling.tree._replace(level_bits=np.pad(bits, (0, len(bits) + n_levels))))


def _harvest(sapling: growth.Sapling, n_classes: int) -> GrownTree:
    n_nodes, n_leaves, _, n_level_bytes = sapling.sizes
    leaf_counts = np.zeros((n_leaves, n_classes), dtype=np.int32)
    growth.count_leaf_classes(sapling, leaf_counts)
    _, *per_node, level_bits = sapling.tree
    trimmed = [array[:n_nodes].copy() for array in per_node]
    return GrownTree(
        FlatTrees._make([np.array([0, n_nodes]), *trimmed, level_bits[:n_level_bytes].copy()]), leaf_counts
    )
