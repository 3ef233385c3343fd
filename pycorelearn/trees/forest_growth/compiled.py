"""Setting up one tree's arrays, and running the growth kernel over them in calls short enough for Ctrl-C."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from pycorelearn._jit import Floats, Ints, kernel, read_only
from pycorelearn._jobs import Cancellation
from pycorelearn.estimators.counts import ScoreContext
from pycorelearn.estimators.scoring import Estimator, Scoring
from pycorelearn.random.r_stream import Stream
from pycorelearn.splitting.compiled.entries import MAX_COUNT, at, head_of, pack, wide
from pycorelearn.splitting.compiled.search import Workspace, new_workspace
from pycorelearn.trees.flat import FlatTrees, empty_trees
from pycorelearn.trees.forest_growth import state as growth
from pycorelearn.trees.forest_growth.kernel import count_leaf_classes, grow_nodes, place_thresholds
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
    _idle_scratch: list[tuple[Estimator, ScoreContext, Workspace]] = field(default_factory=list, init=False)

    @cached_property
    def undrawn(self) -> Ints:
        """An entry for each row, grouped by class."""
        rows = np.argsort(self.target.astype(np.uint16), kind="stable")  # NumPy sorts so narrow a type by radix
        return undrawn_entries(rows, self.target)

    def grow(
        self, draws: Ints, wheel_bounds: Floats, generator: Ints, stream: Stream, cancellation: Cancellation
    ) -> GrownTree:
        """Grow a tree on each row as often as `draws` says. Only a random division of levels draws from `stream`."""
        entries = pack_draws(draws, self.undrawn)
        state = initial_state(entries, new_wheel(wheel_bounds, generator))
        estimator, context, work = scratch = self._take_scratch()
        most_peels, peeled = peels_before_sorting(self.rules, self.scoring), None
        while state.sizes[growth.N_PENDING] and not cancellation.requested:
            state = with_room_for_levels(state, len(work.levels.counts))
            if grow_nodes(state, self.rules, estimator, context, stream, work, EFFORT_PER_CALL, most_peels):
                peeled = peel_next_node(state, self.rules, estimator, context, peeled)
        self._idle_scratch.append(scratch)
        place_thresholds(state.tree, state.cuts[: state.sizes[growth.N_CUTS]], self.rules.search.columns)
        return finished_tree(state, self.n_classes)

    def _take_scratch(self) -> tuple[Estimator, ScoreContext, Workspace]:
        try:
            return self._idle_scratch.pop()
        except IndexError:
            return *self.scoring.for_one_thread(), new_workspace(self.rules.search, len(self.target), self.n_classes)


def undrawn_entries(rows: Ints, target: Ints) -> Ints:
    return read_only(pack(rows.astype(np.int64), target[rows].astype(np.int64), 0))


def pack_draws(draws: Ints, undrawn: Ints) -> Ints:
    """The entries of the rows that were drawn, in the same order."""
    entries = np.empty(len(draws) + 1, dtype=np.int64)
    return entries[: _pack_entries(draws, undrawn, entries)]


@kernel
def _pack_entries(draws: Ints, undrawn: Ints, entries: Ints) -> int:
    n_entries = 0
    for i in range(len(undrawn)):
        entry, count = undrawn[i], wide(draws[head_of(undrawn[i])])
        while count > MAX_COUNT:
            entries[n_entries], n_entries, count = entry + MAX_COUNT, n_entries + 1, count - MAX_COUNT
        entries[at(n_entries)] = entry + count
        n_entries += count > 0
    return n_entries


def initial_state(entries: Ints, wheel: Wheel) -> growth.GrowthState:
    """A tree whose root is pending. The arrays could hold a leaf per entry, but only the part in use takes memory."""
    spans, pending = np.empty((2 * len(entries), 2), dtype=np.int64), np.empty(len(entries) + 1, dtype=np.int64)
    spans[0], pending[0] = (0, len(entries)), 0
    sizes = np.zeros(len(growth.SIZES), dtype=np.int64)
    sizes[growth.N_NODES] = sizes[growth.N_PENDING] = 1
    cuts = np.empty((len(entries), 4), dtype=np.int64)
    return growth.GrowthState(empty_trees(len(spans), 1024), entries, spans, pending, cuts, sizes, wheel)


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
