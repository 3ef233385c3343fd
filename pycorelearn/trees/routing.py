"""Sending rows down flat trees."""

import math

import numpy as np

from pycorelearn._jit import Floats, Ints, inlined, kernel, routine
from pycorelearn.trees.flat import LEAF, FlatTrees, level_goes_left

# This many rows, with the tree that they pass through, stay in the processor's cache.
_BLOCK = 1024


@inlined
def child_of(trees: FlatTrees, node: int, value: float) -> int:
    threshold = trees.threshold[node]
    goes_right = value > threshold
    if math.isnan(value) or math.isnan(threshold):
        goes_right = not (trees.missing_left[node] if math.isnan(value) else level_goes_left(trees, node, int(value)))
    return trees.link[node] + goes_right


@routine
def _route(trees: FlatTrees, tree: int, values: Floats, rows: Ints, leaves: Ints, walking: Ints) -> None:
    """Put each row's leaf in `leaves`.

    All rows take one step before any takes the next, so that the processor overlaps their waits for memory.
    """
    root = trees.roots[tree]
    for i in range(len(rows)):
        leaves[i], walking[i] = root, (root << 32) | i
    n_walking = 0 if trees.attribute[root] == LEAF else len(rows)
    while n_walking:
        n_still_walking = 0
        for walker in walking[:n_walking]:
            node, i = (walker >> 32) & 0x7FFFFFFF, walker & 0x7FFFFFFF
            value = values[trees.attribute[node] & 0x7FFFFFFF, rows[i] & 0x7FFFFFFF]
            child = child_of(trees, node, value) & 0x7FFFFFFF
            leaves[i], walking[n_still_walking & 0x7FFFFFFF] = child, (child << 32) | i
            n_still_walking += trees.attribute[child] != LEAF
        n_walking = n_still_walking
    for i in range(len(rows)):
        leaves[i] = trees.link[leaves[i]]


@kernel
def find_leaves(trees: FlatTrees, tree: int, values: Floats, rows: Ints) -> Ints:
    """The leaf that each of `rows` reaches in one tree. `values` is [attribute, row]."""
    leaves, walking = np.empty(len(rows), dtype=np.int64), np.empty(_BLOCK, dtype=np.int64)
    for start in range(0, len(rows), _BLOCK):
        _route(trees, tree, values, rows[start : start + _BLOCK], leaves[start : start + _BLOCK], walking)
    return leaves


@kernel
def add_leaf_values(trees: FlatTrees, leaf_values: Floats, values: Floats, rows: Ints, sums: Floats) -> None:
    """Add to `sums[i]`, tree by tree, the values of the leaf that `rows[i]` reaches."""
    leaves, walking = np.empty(_BLOCK, dtype=np.int64), np.empty(_BLOCK, dtype=np.int64)
    for start in range(0, len(rows), _BLOCK):
        block = rows[start : start + _BLOCK]
        for tree in range(len(trees.roots) - 1):
            _route(trees, tree, values, block, leaves, walking)
            for i in range(len(block)):
                for c in range(sums.shape[1]):
                    sums[start + i, c] += leaf_values[leaves[i], c]
