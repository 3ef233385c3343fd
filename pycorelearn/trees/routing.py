"""Sending rows down flat trees."""

import math
from collections.abc import Callable

import numpy as np

from pycorelearn._jit import Floats, Ints, inlined, kernel, routine
from pycorelearn.trees.flat import LEAF, FlatTrees, level_goes_left

# This many rows, with the tree that they pass through, stay in the processor's cache.
BLOCK = 8192
_MASK = 0x7FFFFFFF  # tells the compiler that an index is not negative

Test = Callable[[FlatTrees, int, float, float], bool]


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
def _route(trees: FlatTrees, tree: int, values: Floats, rows: Ints, leaves: Ints, entries: Ints, pending: Ints) -> None:
    """Put each row's leaf in `leaves`. The rows go down together, so each node's test is looked up once.

    An entry is a row and its place in `rows`. A node's entries are a slice of one of the two sides of `entries`, and
    its children's are the same slice of the other. `pending` is a stack of right children: node, side, end of slice.
    """
    for i in range(len(rows)):
        entries[0, i] = (i << 32) | rows[i]
    node, side, start, end, n_pending = trees.roots[tree], 0, 0, len(rows), 0
    while True:
        if trees.attribute[node] == LEAF or end - start == 1:
            for entry in entries[side, start:end]:
                leaves[(entry >> 32) & _MASK] = _leaf_below(trees, node, values, entry & _MASK)
            if not n_pending:
                return
            n_pending -= 1
            node, side, start, end = pending[n_pending, 0], pending[n_pending, 1], end, pending[n_pending, 2]
        else:
            column = values[trees.attribute[node]]
            n_left = _divide(trees, node, column, entries[side, start:end], entries[1 - side, start:end])
            node, side = trees.link[node], 1 - side
            if 0 < n_left < end - start:
                pending[n_pending, 0], pending[n_pending, 1], pending[n_pending, 2] = node + 1, side, end
                n_pending, end = n_pending + 1, start + n_left
            node += n_left == 0


@inlined
def _leaf_below(trees: FlatTrees, node: int, values: Floats, row: int) -> int:
    while trees.attribute[node] != LEAF:
        node = child_of(trees, node, values[trees.attribute[node] & _MASK, row]) & _MASK
    return trees.link[node]


@kernel
def find_leaves(trees: FlatTrees, tree: int, values: Floats, rows: Ints) -> Ints:
    """The leaf that each of `rows` reaches in one tree. `values` is [attribute, row]."""
    leaves = np.empty(len(rows), dtype=np.int64)
    entries, pending = np.empty((2, BLOCK), dtype=np.int64), np.empty((BLOCK, 3), dtype=np.int64)
    for start in range(0, len(rows), BLOCK):
        _route(trees, tree, values, rows[start : start + BLOCK], leaves[start : start + BLOCK], entries, pending)
    return leaves


@kernel
def add_leaf_values(trees: FlatTrees, leaf_values: Floats, values: Floats, rows: Ints, sums: Floats) -> None:
    """Add to `sums[i]`, tree by tree, the values of the leaf that `rows[i]` reaches."""
    leaves = np.empty(BLOCK, dtype=np.int64)
    entries, pending = np.empty((2, BLOCK), dtype=np.int64), np.empty((BLOCK, 3), dtype=np.int64)
    for start in range(0, len(rows), BLOCK):
        block = rows[start : start + BLOCK]
        for tree in range(len(trees.roots) - 1):
            _route(trees, tree, values, block, leaves, entries, pending)
            for i in range(len(block)):
                row_sums, added = sums[start + i], leaf_values[leaves[i] & _MASK]
                for c in range(len(added)):
                    row_sums[c] += added[c]
