"""Sending rows down flat trees."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from pycorelearn._jit import Floats, Ints, allocating, inlined, kernel, routine
from pycorelearn.trees.crowded import SPREAD, is_crowded, pass_crowded_nodes
from pycorelearn.trees.flat import LEAF, FlatTrees, level_goes_left

# This many rows, with the tree that they pass through, stay in the processor's cache.
BLOCK = 16384
_FEW_ROWS = 3  # go down one by one
_MASK = 0x7FFFFFFF  # tells the compiler that an index is not negative

Test = Callable[[FlatTrees, int, float, float], bool]


class _RoutingScratch(NamedTuple):
    """A node's entries are a slice of one side of `entries`, and its children's are the same slice of the other.

    The last three fields are a stack of the nodes that wait. A slice starts where the one above it ends.
    """

    marks: Ints  # for `pass_crowded_nodes`
    entries: Ints  # [side, place]: a row, and in the high half its place in the block
    nodes: Ints
    sides: Ints
    ends: Ints


@inlined
def child_of(trees: FlatTrees, node: int, value: float) -> int:
    threshold = trees.threshold[node]
    goes_right = value > threshold
    if math.isnan(value) or math.isnan(threshold):
        goes_right = not (trees.missing_left[node] if math.isnan(value) else level_goes_left(trees, node, int(value)))
    return trees.link[node] + goes_right


@inlined
def _goes_left_with_missing(trees: FlatTrees, node: int, threshold: float, value: float) -> bool:
    return not value > threshold


@inlined
def _goes_left_without_missing(trees: FlatTrees, node: int, threshold: float, value: float) -> bool:
    return value <= threshold


@inlined
def _goes_left_by_level(trees: FlatTrees, node: int, threshold: float, value: float) -> bool:
    return child_of(trees, node, value) == trees.link[node]


@inlined
def _divide_by(test: Test, trees: FlatTrees, node: int, column: Floats, source: Ints, target: Ints) -> int:
    threshold, front, back = trees.threshold[node], np.uint64(0), np.uint64(len(source) - 1)
    for entry in source:
        goes_left = np.uint64(test(trees, node, threshold, column[entry & _MASK]))
        # Writing to both ends and advancing one spares a branch that could not be predicted.
        target[front] = target[back] = entry
        front, back = front + goes_left, back + goes_left - np.uint64(1)
    return int(np.int64(front))


@inlined
def _divide(trees: FlatTrees, node: int, column: Floats, source: Ints, target: Ints) -> int:
    """Copy the rows that go left to the front of `target`, and the others to its back. Returns how many go left.

    Each kind of test has its own loop. NaN fails every comparison, so a number needs only one, missing or not.
    """
    if math.isnan(trees.threshold[node]):
        return _divide_by(_goes_left_by_level, trees, node, column, source, target)
    if trees.missing_left[node]:
        return _divide_by(_goes_left_with_missing, trees, node, column, source, target)
    return _divide_by(_goes_left_without_missing, trees, node, column, source, target)


@routine
def _route(trees: FlatTrees, tree: int, values: Floats, rows: Ints, scratch: _RoutingScratch, leaves: Ints) -> None:
    """Put each row's leaf in `leaves`. The rows go down together, so each node's test is looked up once."""
    _, entries, nodes, sides, ends = scratch
    n_pending, end = _start(trees, trees.roots[tree], values, rows, scratch), 0
    while n_pending:
        n_pending -= 1
        node, side, start, end = nodes[n_pending], sides[n_pending], end, ends[n_pending]
        while trees.attribute[node] != LEAF and end - start > _FEW_ROWS:
            column = values[trees.attribute[node]]
            n_left = _divide(trees, node, column, entries[side, start:end], entries[1 - side, start:end])
            node, side = trees.link[node], 1 - side
            if 0 < n_left < end - start:
                nodes[n_pending], sides[n_pending], ends[n_pending] = node + 1, side, end
                n_pending, end = n_pending + 1, start + n_left
            node += n_left == 0
        for entry in entries[side, start:end]:
            leaves[(entry >> 32) & _MASK] = _leaf_below(trees, node, values, entry & _MASK)


@inlined
def _start(trees: FlatTrees, root: int, values: Floats, rows: Ints, scratch: _RoutingScratch) -> int:
    """Take the rows past the crowded nodes, and stack the nodes that they reach. Returns how many these are."""
    marks, entries, nodes, sides, ends = scratch
    first, span = rows[0], rows[-1] - rows[0] + 1
    if not is_crowded(trees, root, len(rows), span):
        for i in range(len(rows)):
            entries[0, i] = (i << 32) | rows[i]
        nodes[0], sides[0], ends[0] = root, 0, len(rows)
        return 1
    n_groups, start = pass_crowded_nodes(trees, root, values, rows, marks[:span], nodes, ends), 0
    for group in range(n_groups - 1, -1, -1):  # its size becomes its start, and its end once its rows are placed
        sides[group], ends[group], start = 0, start, start + ends[group]
    for i in range(len(rows)):
        group = marks[(rows[i] - first) & _MASK] & _MASK
        entries[0, ends[group] & _MASK] = (i << 32) | rows[i]
        ends[group] += 1
    return n_groups


@inlined
def _leaf_below(trees: FlatTrees, node: int, values: Floats, row: int) -> int:
    while trees.attribute[node] != LEAF:
        node = child_of(trees, node, values[trees.attribute[node] & _MASK, row]) & _MASK
    return trees.link[node]


@allocating
def _scratch_for(n_rows: int) -> _RoutingScratch:
    size = min(n_rows, BLOCK)
    marks, others = np.empty(SPREAD * size, dtype=np.int64), np.empty((5, size), dtype=np.int64)
    return _RoutingScratch(marks, others[:2], others[2], others[3], others[4])


@kernel
def find_leaves(trees: FlatTrees, tree: int, values: Floats, rows: Ints) -> Ints:
    """The leaf that each of `rows`, which must ascend, reaches in one tree. `values` is [attribute, row]."""
    leaves, scratch = np.empty(len(rows), dtype=np.int64), _scratch_for(len(rows))
    for start in range(0, len(rows), BLOCK):
        _route(trees, tree, values, rows[start : start + BLOCK], scratch, leaves[start : start + BLOCK])
    return leaves


@kernel
def add_leaf_values(trees: FlatTrees, leaf_values: Floats, values: Floats, rows: Ints, sums: Floats) -> None:
    """Add to `sums[i]`, tree by tree, the values of the leaf that `rows[i]` reaches. The rows must ascend."""
    leaves, scratch = np.empty(min(len(rows), BLOCK), dtype=np.int64), _scratch_for(len(rows))
    for start in range(0, len(rows), BLOCK):
        block = rows[start : start + BLOCK]
        for tree in range(len(trees.roots) - 1):
            _route(trees, tree, values, block, scratch, leaves)
            if sums.shape[1] == 2:  # a loop whose length the compiler knows
                _add_values(leaf_values, leaves[: len(block)], 2, sums[start:])
            else:
                _add_values(leaf_values, leaves[: len(block)], sums.shape[1], sums[start:])


@inlined
def _add_values(leaf_values: Floats, leaves: Ints, n_classes: int, sums: Floats) -> None:
    for i in range(len(leaves)):
        leaf = leaves[i] & _MASK
        for c in range(n_classes):
            sums[i, c] += leaf_values[leaf, c]
