"""Setting up one tree's arrays, and running the growth kernel over them in calls short enough for Ctrl-C."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from pycorelearn._jit import Floats, Ints, kernel, read_only
from pycorelearn._jobs import Cancellation
from pycorelearn.estimators.scoring import Scoring
from pycorelearn.random.r_stream import Stream
from pycorelearn.splitting.compiled.entries import append_keys
from pycorelearn.splitting.compiled.search import new_workspace
from pycorelearn.trees.flat import FlatTrees, empty_trees
from pycorelearn.trees.forest_growth import state as growth
from pycorelearn.trees.forest_growth.kernel import count_leaf_classes, grow_nodes
from pycorelearn.trees.forest_growth.peeling import peel_next_node, peels_before_sorting
from pycorelearn.trees.forest_growth.wheel import Wheel, new_wheel

# Row visits per call of the kernel: a fraction of a second, after which Python can notice Ctrl-C.
EFFORT_PER_CALL = 4_000_000


class GrownTree(NamedTuple):
    tree: FlatTrees
    leaf_counts: Ints  # [leaf, class]


@dataclass(frozen=True, eq=False)
class CompiledGrower:
    """Grows any number of trees on one table, from any thread or process."""

    rules: growth.GrowthRules
    scoring: Scoring
    target: Ints
    n_classes: int

    @cached_property
    def rows_by_class(self) -> Ints:
        return read_only(np.argsort(self.target, kind="stable"))

    def grow(
        self, draws: Ints, wheel_bounds: Floats, generator: Ints, stream: Stream, cancellation: Cancellation
    ) -> GrownTree:
        """Grow a tree on each row as often as `draws` says. Only a random division of levels draws from `stream`."""
        entries = pack_draws(draws, self.rows_by_class, self.target)
        work = new_workspace(self.rules.search, len(entries), self.n_classes)
        state = initial_state(entries, new_wheel(wheel_bounds, generator))
        estimator, context = self.scoring.for_one_thread()
        most_peels = peels_before_sorting(self.rules, self.scoring)
        while state.sizes[growth.N_PENDING] and not cancellation.requested:
            state = with_room_for_levels(state, len(work.levels.counts))
            if grow_nodes(state, self.rules, estimator, context, stream, work, EFFORT_PER_CALL, most_peels):
                peel_next_node(state, self.rules, estimator, context)
        return finished_tree(state, self.n_classes)


def pack_draws(draws: Ints, rows: Ints, target: Ints) -> Ints:
    """The entries of the rows that were drawn, in the order of `rows`."""
    entries = np.empty(len(draws) + 1, dtype=np.int64)
    return entries[: _pack_entries(draws, rows, target, entries)]


@kernel
def _pack_entries(draws: Ints, rows: Ints, target: Ints, entries: Ints) -> int:
    n_entries = 0
    for row in rows:
        n_entries = append_keys(entries, n_entries, row, target[row], draws[row])
    return n_entries


def initial_state(entries: Ints, wheel: Wheel) -> growth.GrowthState:
    """A tree whose root is pending. The arrays could hold a leaf per entry, but only the part in use takes memory."""
    spans, pending = np.empty((2 * len(entries), 2), dtype=np.int64), np.empty(len(entries) + 1, dtype=np.int64)
    spans[0], pending[0] = (0, len(entries)), 0
    sizes = np.zeros(len(growth.SIZES), dtype=np.int64)
    sizes[[growth.N_NODES, growth.N_PENDING]] = 1
    return growth.GrowthState(empty_trees(len(spans), 1024), entries, spans, pending, sizes, wheel)


def with_room_for_levels(state: growth.GrowthState, n_levels: int) -> growth.GrowthState:
    bits = state.tree.level_bits
    if state.sizes[growth.N_LEVEL_BYTES] + n_levels < len(bits):
        return state
    return state._replace(tree=state.tree._replace(level_bits=np.pad(bits, (0, len(bits) + n_levels))))


def finished_tree(state: growth.GrowthState, n_classes: int) -> GrownTree:
    n_nodes, n_leaves, _, n_level_bytes, *_ = state.sizes
    leaf_counts = np.zeros((n_leaves, n_classes), dtype=np.int32)
    count_leaf_classes(state, leaf_counts)
    _, *per_node, level_bits = state.tree
    trimmed = [array[:n_nodes].copy() for array in per_node]
    return GrownTree(
        FlatTrees._make([np.array([0, n_nodes]), *trimmed, level_bits[:n_level_bytes].copy()]), leaf_counts
    )
