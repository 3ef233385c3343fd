"""A tree that is being grown, and the steps by which the kernels add to it."""

import math
from typing import NamedTuple

from pycorelearn._jit import Ints, inlined
from pycorelearn.splitting.compiled.search import SplitSearch, Workspace
from pycorelearn.trees.flat import LEAF, FlatTrees
from pycorelearn.trees.forest_growth.wheel import Wheel
from pycorelearn.trees.stopping import StopRules

# N_PEELS counts the latest splits that were all lopsided, and N_EXAMINED the nodes of a tree that grows best first.
N_NODES, N_LEAVES, N_PENDING, N_LEVEL_BYTES, N_PEELS, N_EXAMINED, N_CUTS = SIZES = range(7)


class GrowthRules(NamedTuple):
    """What stays the same for every node of every tree."""

    search: SplitSearch
    stop: StopRules
    n_tried: int  # attributes with a valid split that a node compares
    random_cuts: bool = False  # one for each attribute, in place of its best; only for numbers without gaps


class GrowthState(NamedTuple):
    tree: FlatTrees
    entries: Ints
    spans: Ints  # [node, 2]: its slice of the entries
    pending: Ints  # a stack of nodes, or a heap if the best is split first
    cuts: Ints  # [cut whose threshold is put off, 4]: the node, its weight, and the ranks below and above
    sizes: Ints  # [one of SIZES]
    wheel: Wheel


@inlined
def push(state: GrowthState, node: int) -> None:
    state.pending[state.sizes[N_PENDING]] = node
    state.sizes[N_PENDING] += 1


@inlined
def record_test(state: GrowthState, node: int, attribute: int, threshold: float, missing_left: bool) -> None:
    tree = state.tree
    tree.attribute[node], tree.threshold[node], tree.missing_left[node] = attribute, threshold, missing_left
    tree.level_start[node] = state.sizes[N_LEVEL_BYTES]


@inlined
def add_children(state: GrowthState, node: int, n_left: int) -> int:
    """Returns the left one, which gets the node's first `n_left` entries."""
    spans = state.spans
    state.tree.link[node] = left = state.sizes[N_NODES]
    state.sizes[N_NODES] += 2
    spans[left, 0], spans[left + 1, 1] = spans[node, 0], spans[node, 1]
    spans[left, 1] = spans[left + 1, 0] = spans[node, 0] + n_left
    return left


@inlined
def make_leaf(state: GrowthState, node: int) -> None:
    tree = state.tree
    tree.attribute[node], tree.link[node], tree.threshold[node] = LEAF, state.sizes[N_LEAVES], math.nan
    tree.missing_left[node] = False
    state.sizes[N_LEAVES] += 1


@inlined
def has_room_for_levels(state: GrowthState, work: Workspace) -> bool:
    return state.sizes[N_LEVEL_BYTES] + len(work.levels.counts) // 8 < len(state.tree.level_bits)


@inlined
def effort_of(state: GrowthState, node: int, rules: GrowthRules, work: Workspace) -> int:
    """About how many rows, attributes and levels the search in a node visits."""
    n_entries = state.spans[node, 1] - state.spans[node, 0]
    return n_entries * rules.n_tried + len(state.wheel.bounds) + len(work.levels.counts)
