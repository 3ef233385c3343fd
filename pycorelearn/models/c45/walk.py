"""Sending weighted rows down a tree, depth first, in place and without recursion.

The rows in a node are one span of `Walk.rows`. Opening the node sorts that span by branch, with the missing
values first. Those rows then move along from one child's span to the next, weighed by each child's share.
"""

from typing import NamedTuple

import numpy as np

from pycorelearn._jit import Floats, Ints, kernel, routine
from pycorelearn.models.c45.tree import LEAF, MISSING, SMALL, THRESHOLD, Tests, branch_of, end_of_children, parents

NOTHING_LOST = -1

_SPAN = np.dtype(
    [
        ("parent", np.int64),
        ("first", np.int64),
        ("end", np.int64),
        ("n_missing", np.int64),  # of its rows, those that lack its own attribute
        ("first_known", np.int64),  # where its rows with a known value start; the shared rows lie just before
        ("n_known", np.int64),
        ("share", np.float64),  # of the parent's missing values
    ]
)


class Walk(NamedTuple):
    values: Floats  # [attribute, row]
    target: Ints
    rows: Ints
    weights: Floats  # [row of the table]
    spans: np.ndarray  # [node]
    scratch: Ints  # two lists, each with room for all rows
    lost: Ints  # [node, 2], for the first nodes only: a row that lacks one of these attributes never enters the node


def start_walk(
    tests: Tests, values: Floats, target: Ints, weights: Floats, lost: Ints | None = None, rows: Ints | None = None
) -> Walk:
    """At the root, with these rows, or else with those whose weight is not 0."""
    rows = (np.flatnonzero(weights) if rows is None else rows).astype(np.uint32)
    spans = np.zeros(len(tests.kind), dtype=_SPAN)
    spans["parent"], spans["end"][0] = parents(tests), len(rows)
    scratch, lost = np.empty((2, len(rows)), dtype=np.int32), np.zeros((0, 2), np.int64) if lost is None else lost
    return Walk(values, target, rows, weights.astype(np.float64), spans, scratch, lost)


@kernel
def rows_at_leaves(tests: Tests, walk: Walk) -> tuple[Ints, Ints, Floats, Ints]:
    """The leaves from left to right, their rows but the lost, those rows' weights, and where each leaf's end."""
    leaves, ends = np.empty(len(tests.kind), dtype=np.int64), np.empty(len(tests.kind), dtype=np.int64)
    rows, weights = np.empty(len(walk.rows), dtype=np.int64), np.empty(len(walk.rows))
    node, n_leaves, n_rows = int(np.int64(0)), 0, 0
    while True:
        drop_lost(walk, node)
        if tests.kind[node] != LEAF:
            if open_node(tests, walk, node):
                share_by_rows(tests, walk, node)
            node = tests.first_child[node]
        else:
            for row in walk.rows[walk.spans[node]["first"] : walk.spans[node]["end"]]:
                if n_rows == len(rows):
                    rows, weights = np.concatenate((rows, rows)), np.concatenate((weights, weights))
                rows[n_rows], weights[n_rows], n_rows = row, walk.weights[row], n_rows + 1
            leaves[n_leaves], ends[n_leaves], n_leaves = node, n_rows, n_leaves + 1
            climbing = True
            while node != 0 and climbing:
                parent, node = walk.spans[node]["parent"], leave(tests, walk, node)
                climbing = node == parent
            if node == 0:
                return leaves[:n_leaves], rows[:n_rows], weights[:n_rows], ends[:n_leaves]
        enter(walk, node)


@routine
def drop_lost(walk: Walk, node: int) -> int:
    """Move the node's lost rows to just before its span. Returns their number."""
    span, rows = walk.spans[node], walk.rows
    first = span["first"]
    for slot in range(2 if node < len(walk.lost) else 0):
        attribute = walk.lost[node, slot]
        for i in range(span["first"], span["end"] if attribute != NOTHING_LOST else 0):
            if np.isnan(walk.values[attribute, rows[i]]):
                rows[span["first"]], rows[i] = rows[i], rows[span["first"]]
                span["first"] += 1
    return span["first"] - first


@routine
def open_node(tests: Tests, walk: Walk, node: int) -> int:
    """Returns the number of rows that lack the value. They are left out, unless the children are then given shares."""
    first_child = tests.first_child[node]
    children = walk.spans[first_child : first_child + tests.n_children[node]]
    for child in children:
        child["parent"], child["n_known"], child["share"] = node, 0, 0.0
    if tests.kind[node] == THRESHOLD:
        _sort_by_threshold(tests, walk, node, children)
    else:
        _sort_by_branch(tests, walk, node, children)
    return walk.spans[node]["n_missing"]


@routine
def _sort_by_threshold(tests: Tests, walk: Walk, node: int, children: np.ndarray) -> None:
    """Each row is written to all three lists, and one list grows. This avoids mispredicted jumps."""
    span, values, cut = walk.spans[node], walk.values[tests.attribute[node]], tests.cut[node]
    rows, left, right = walk.rows[span["first"] : span["end"]], walk.scratch[0], walk.scratch[1]
    n_missing = n_left = n_right = np.uint64(0)
    for row in rows:
        value = values[row]
        rows[n_missing] = left[n_left] = right[n_right] = row
        n_left, n_right = n_left + np.uint64(value <= cut), n_right + np.uint64(value > cut)
        n_missing += np.uint64(np.isnan(value))
    span["n_missing"], children[0]["n_known"], children[1]["n_known"] = n_missing, n_left, n_right
    first = span["first"] + span["n_missing"]
    for side, child in enumerate(children):
        child["first_known"], target = first, walk.rows[first : first + child["n_known"]]
        for i in range(len(target)):
            target[i] = walk.scratch[side, i]
        first += len(target)


@routine
def _sort_by_branch(tests: Tests, walk: Walk, node: int, children: np.ndarray) -> None:
    span = walk.spans[node]
    rows, branches, sorted_rows = walk.rows[span["first"] : span["end"]], walk.scratch[0], walk.scratch[1]
    values, kind, cut = walk.values[tests.attribute[node]], tests.kind[node], tests.cut[node]
    n_missing = 0
    for i in range(len(rows)):
        branch = branches[i] = branch_of(kind, cut, values[rows[i]])
        if branch == MISSING:
            sorted_rows[n_missing], n_missing = rows[i], n_missing + 1
        else:
            children[branch]["n_known"] += 1
    span["n_missing"] = place = n_missing
    for child in children:
        child["first_known"], child["end"] = span["first"] + place, place
        place += child["n_known"]
    for i in range(len(rows)):
        if branches[i] != MISSING:
            sorted_rows[children[branches[i]]["end"]] = rows[i]
            children[branches[i]]["end"] += 1
    for i in range(len(rows)):
        rows[i] = sorted_rows[i]


@routine
def share_by_rows(tests: Tests, walk: Walk, node: int) -> None:
    children, known = walk.spans[tests.first_child[node] : end_of_children(tests, node)], 0.0
    for child in children:
        for row in walk.rows[child["first_known"] : child["first_known"] + child["n_known"]]:
            child["share"] += walk.weights[row]
        known += child["share"]
    for child in children:
        child["share"] = child["share"] / known if known >= SMALL else 1 / len(children)


@routine
def enter(walk: Walk, node: int) -> None:
    span = walk.spans[node]
    span["first"], span["end"] = span["first_known"], span["first_known"] + span["n_known"]
    if span["share"] > SMALL:
        span["first"] -= walk.spans[span["parent"]]["n_missing"]
        for row in walk.rows[span["first"] : span["first_known"]]:
            walk.weights[row] *= span["share"]


@routine
def leave(tests: Tests, walk: Walk, node: int) -> int:
    """Give the shared rows their weight back and pass them on. Returns the next sibling, or else the parent."""
    span, rows = walk.spans[node], walk.rows
    parent = span["parent"]
    n_missing, values = walk.spans[parent]["n_missing"], walk.values[tests.attribute[parent]]
    if n_missing and (span["n_known"] or span["share"] > SMALL):
        place = span["first_known"] - n_missing
        for i in range(place, span["end"]):
            if not np.isnan(values[rows[i]]):
                rows[place], rows[i], place = rows[i], rows[place], place + 1
            elif span["share"] > SMALL:
                walk.weights[rows[i]] /= span["share"]
    return node + 1 if node + 1 < end_of_children(tests, parent) else parent
