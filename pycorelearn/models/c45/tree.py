"""A C4.5 tree as flat arrays. The root is node 0, and a node's children follow each other, after their parent."""

from typing import NamedTuple

import numpy as np

from pycorelearn._jit import Floats, Ints, inlined, kernel, routine
from pycorelearn.data.table import Schema
from pycorelearn.errors import DataError, require_intact

# Weka counts two weights or gains as equal if they are closer than this.
SMALL = 1e-6

MAX_TREE_CELLS = 100_000_000  # nodes times classes

# Kinds of node: `<= cut` against `> cut`; a branch for each level; the level `cut` against the others.
LEAF, THRESHOLD, EACH_LEVEL, ONE_LEVEL = range(4)
MISSING = -1  # in place of a branch
TOTAL = -1  # the column of `Counts` that holds the sum of the others


class Tests(NamedTuple):
    """All are [node]. Only `kind` means anything for a leaf."""

    kind: Ints
    attribute: Ints
    cut: Floats
    first_child: Ints
    n_children: Ints


class Counts(NamedTuple):
    """Weights as [node, class or TOTAL].

    The two differ only under consolidation, where a test loses the rows that lack its attribute, and where a raised
    subtree is counted on other rows than its parent.
    """

    branch: Floats  # the rows that the parent sends to the node; this is printed
    own: Floats  # the rows that the node passes on, or keeps as a leaf; this predicts


def leaves_only(n_nodes: int) -> Tests:
    return Tests._make(np.zeros(n_nodes, dtype=np.float64 if name == "cut" else np.int64) for name in Tests._fields)


def require_room(n_nodes: int, n_classes: int) -> None:
    if n_nodes * n_classes > MAX_TREE_CELLS:
        raise DataError(
            f"The tree has grown to {n_nodes:,} nodes of {n_classes:,} classes, past the limit of "
            f"{MAX_TREE_CELLS:,} cells. Raise minNumObj, or set binarySplits=True if a column has many levels."
        )


@inlined
def end_of_children(tests: Tests, node: int) -> int:
    return tests.first_child[node] + tests.n_children[node]


@inlined
def branch_of(kind: int, cut: float, value: float) -> int:
    if np.isnan(value):
        return MISSING
    if kind == THRESHOLD:
        return int(value > cut)
    return int(value) if kind == EACH_LEVEL else int(value != cut)


@routine
def largest_class(weights: Floats) -> int:
    """The first class that no later one clearly exceeds."""
    largest, most = 0, 0.0
    for label in range(len(weights)):
        if weights[label] - most > SMALL:
            largest, most = label, weights[label]
    return largest


def children_of(tests: Tests, nodes: Ints) -> tuple[Ints, Ints]:
    """All children of these nodes in order, and the place of each one's parent among `nodes`."""
    sizes = np.where(tests.kind[nodes] == LEAF, 0, tests.n_children[nodes])
    places = np.repeat(np.arange(len(nodes)), sizes)
    return (tests.first_child[nodes] - (np.cumsum(sizes) - sizes))[places] + np.arange(len(places)), places


def parents(tests: Tests) -> Ints:
    """Each node's parent; a root is its own."""
    children, places = children_of(tests, np.arange(len(tests.kind)))
    parent = np.arange(len(tests.kind))
    parent[children] = places
    return parent


def reachable(tests: Tests) -> Ints:
    """The nodes that pruning has not cut off, level by level."""
    nodes = np.zeros(len(tests.kind), dtype=np.int64)
    return nodes[: _list_reachable(tests, nodes)]


@kernel
def _list_reachable(tests: Tests, nodes: Ints) -> int:
    place, n_nodes = 0, 1
    while place < n_nodes:
        node, place = nodes[place], place + 1
        if tests.kind[node] != LEAF:
            for child in range(tests.first_child[node], end_of_children(tests, node)):
                nodes[n_nodes], n_nodes = child, n_nodes + 1
    return n_nodes


def depths(tests: Tests) -> Ints:
    """Each node's number of tests above it; 0 for a node that is cut off."""
    depth, nodes = np.zeros(len(tests.kind), dtype=np.int64), np.zeros(1, dtype=np.int64)
    while len(children := children_of(tests, nodes)[0]):
        depth[children], nodes = depth[nodes[0]] + 1, children
    return depth


def compacted_tests(tests: Tests) -> tuple[Tests, Ints]:
    """Only the `reachable` nodes, in that order, and their former numbers."""
    kept = reachable(tests)
    inner = tests.kind[kept] != LEAF
    n_children = tests.n_children[kept] * inner
    first_child = 1 + np.cumsum(n_children) - n_children
    cuts = np.where(inner, tests.cut[kept], 0.0)
    return Tests(tests.kind[kept], tests.attribute[kept] * inner, cuts, first_child, n_children), kept


def check_tree(tests: Tests, counts: Counts, schema: Schema, tests_need_rows: bool = True) -> None:
    """Raise DataError unless this is a tree as `compacted_tests` leaves it, with tests that fit the schema."""
    n_nodes = tests.kind.size
    types_fit = [array.dtype for array in tests] == [np.int64, np.int64, np.float64, np.int64, np.int64]
    require_intact(types_fit and n_nodes and all(array.shape == (n_nodes,) for array in tests), "its nodes")
    for table in counts:
        fits = table.dtype == np.float64 and table.shape == (n_nodes, len(schema.classes) + 1)
        require_intact(fits and schema.classes and ((table >= 0) & (table < 1e18)).all(), "its class weights")
    inner = tests.kind != LEAF
    kind, attribute, cut = tests.kind[inner], tests.attribute[inner], tests.cut[inner]
    require_intact(((attribute >= 0) & (attribute < len(schema.attributes))).all(), "its attributes")
    n_levels = schema.n_levels[attribute]
    names_a_level = (kind == ONE_LEVEL) & (cut >= 0) & (cut < n_levels) & (cut == np.floor(cut))
    kinds_fit = np.where(n_levels == 0, (kind == THRESHOLD) & np.isfinite(cut), (kind == EACH_LEVEL) | names_a_level)
    have_rows = (counts.own[inner | (n_nodes == 1), TOTAL] > 0).all()
    require_intact(kinds_fit.all() and (have_rows or not tests_need_rows), "its tests")
    n_children = np.zeros(n_nodes, dtype=np.int64)
    n_children[inner] = np.where(kind == EACH_LEVEL, n_levels, 2)
    first_child = 1 + np.cumsum(n_children) - n_children
    linked = np.array_equal(tests.n_children, n_children) and np.array_equal(tests.first_child, first_child)
    require_intact(linked and n_children.sum() == n_nodes - 1 and (first_child > np.arange(n_nodes)).all(), "its links")
