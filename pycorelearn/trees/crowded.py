"""The top of a tree, where a node has so many of a block's rows that testing all is quicker than picking its own.

Each row is marked with a group: the rows that have reached the same node. A test then reads a column from end to end,
which the compiler vectorises. With a rare class, most rows stay together for most of the way down.
"""

import math

import numpy as np

from pycorelearn._jit import Floats, Ints, inlined, routine
from pycorelearn.trees.flat import LEAF, FlatTrees

# A row costs about this many times as much when it is picked out.
SPREAD = 5
_FEWEST_ROWS = 64
_NO_GROUP = -1


@inlined
def is_crowded(trees: FlatTrees, node: int, n_rows: int, span: int) -> bool:
    """Whether the node tests a number, and has enough of the `span` consecutive rows that a block covers."""
    tests_number = trees.attribute[node] != LEAF and not math.isnan(trees.threshold[node])
    return tests_number and n_rows >= _FEWEST_ROWS and n_rows * SPREAD >= span


@routine
def pass_crowded_nodes(
    trees: FlatTrees, root: int, values: Floats, rows: Ints, marks: Ints, nodes: Ints, sizes: Ints
) -> int:
    """Send the rows down until no node is crowded. Returns the number of groups, and fills in their nodes and sizes.

    `marks` has a place for every row from the first of `rows` to the last, and gets their groups.
    """
    first, span = rows[0], len(marks)
    for i in range(span):
        marks[i] = _NO_GROUP
    for row in rows:
        marks[np.uint64(row - first)] = 0
    nodes[0], sizes[0], group, n_groups = root, len(rows), 0, 1
    while group < n_groups:
        node = nodes[group]
        if not is_crowded(trees, node, sizes[group], span):
            group += 1
            continue
        column, left = values[trees.attribute[node], first : first + span], trees.link[node]
        n_right = _mark_right(trees, node, column, marks, group, n_groups)
        if n_right == sizes[group]:  # no group may be empty, or a deep tree could make more groups than rows
            nodes[group] = left + 1
            for i in range(span):
                marks[i] -= (marks[i] == n_groups) * (n_groups - group)
        else:
            nodes[group], sizes[group] = left, sizes[group] - n_right
            nodes[n_groups], sizes[n_groups] = left + 1, n_right
            n_groups += n_right > 0
    return n_groups


@inlined
def _mark_right(trees: FlatTrees, node: int, column: Floats, marks: Ints, group: int, new: int) -> int:
    """Move the group's rows that go right to the `new` one. Returns how many they are."""
    threshold, missing_left, n_right = trees.threshold[node], trees.missing_left[node], 0
    for i in range(len(marks)):
        moves = (marks[i] == group) & (column[i] > threshold if missing_left else not column[i] <= threshold)
        marks[i] += moves * (new - group)  # not every processor can vectorise a store under a condition
        n_right += moves
    return n_right
