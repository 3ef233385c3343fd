"""Sending weighted rows down a tree, depth first, in place and without recursion.

The rows in a node are one stretch of `Walk.rows`. Opening the node sorts that stretch by branch, with the missing
values first. Those rows then move along from one child's stretch to the next, weighed by each child's share.
"""

from typing import NamedTuple

import numpy as np

from pycorelearn._jit import Floats, Ints, inlined, kernel, routine
from pycorelearn.models.c45.tree import (
    LEAF,
    MISSING,
    SMALL,
    THRESHOLD,
    TOTAL,
    Counts,
    Tests,
    branch_of,
    empty_counts,
    parents,
)

# What becomes of rows that lack a test's attribute: they are left out, or shared between the branches in proportion
# to the other rows of this walk, or to the weights that the tree was counted with.
DROPPED, AS_THE_OTHERS, AS_COUNTED = range(3)

_STRETCH = np.dtype(
    [
        ("parent", np.int64),
        ("first", np.int64),
        ("end", np.int64),
        ("n_missing", np.int64),  # of its rows, those that lack its own attribute
        ("first_known", np.int64),  # its place in the parent's stretch, once the missing values have come up to it
        ("n_known", np.int64),
        ("share", np.float64),  # of the parent's missing values
    ]
)


class Walk(NamedTuple):
    values: Floats  # [attribute, row]
    target: Ints
    rows: Ints
    weights: Floats  # [row of the table]
    stretches: np.ndarray  # [node]
    spare: Ints  # [branch or row, position]


def start_walk(tests: Tests, values: Floats, target: Ints, weights: Floats) -> Walk:
    """At the root, with the rows whose weight is not 0."""
    rows = np.flatnonzero(weights).astype(np.uint32)
    stretches = np.zeros(len(tests.kind), dtype=_STRETCH)
    stretches["parent"], stretches["end"][0] = parents(tests), len(rows)
    return Walk(values, target, rows, weights.astype(np.float64), stretches, np.empty((2, len(rows)), dtype=np.int32))


def count_rows(tests: Tests, walk: Walk, n_classes: int, missing: int, counted: Counts | None = None) -> Counts:
    counts = empty_counts(len(tests.kind), n_classes)
    count_subtree(tests, walk, 0, missing, counted or counts, counts)
    counts.branch[0] = counts.own[0]
    return counts


@kernel
def count_subtree(tests: Tests, walk: Walk, top: int, missing: int, counted: Counts, counts: Counts) -> None:
    """Count the rows in the stretch of `top` into `counts`, from there down. `counts.branch[top]` is left alone."""
    node = top
    while True:
        stretch = walk.stretches[node]
        _clear(counts.own[node])
        if tests.kind[node] != LEAF:
            open_node(tests, walk, node, missing, counted)
            if missing == DROPPED and node != top:
                _add_rows(walk, stretch["first"], stretch["first"] + stretch["n_missing"], 1.0, counts.branch[node])
            node = tests.first_child[node]
        else:
            _add_rows(walk, stretch["first"], stretch["end"], 1.0, counts.own[node])
            node = _close_branches(tests, walk, node, top, counts)
            if node == top:
                return
        _clear(counts.branch[node])
        stretch = walk.stretches[node]
        if 0 < stretch["share"] <= SMALL:  # too little to go down the branch, but Weka counts it
            n_missing = walk.stretches[stretch["parent"]]["n_missing"]
            _add_rows(
                walk, stretch["first_known"] - n_missing, stretch["first_known"], stretch["share"], counts.branch[node]
            )
        enter(walk, node)


@routine
def _close_branches(tests: Tests, walk: Walk, leaf: int, top: int, counts: Counts) -> int:
    """Add up the counts on the way from a leaf to the next node to enter, and return that node, or else `top`."""
    node = leaf
    while node != top:
        parent = walk.stretches[node]["parent"]
        for label in range(counts.own.shape[1]):
            counts.branch[node, label] += counts.own[node, label]
            counts.own[parent, label] += counts.branch[node, label]
        node = leave(tests, walk, node)
        if node != parent:
            break
    return node


@routine
def open_node(tests: Tests, walk: Walk, node: int, missing: int, counted: Counts) -> None:
    first_child = tests.first_child[node]
    children = walk.stretches[first_child : first_child + tests.n_children[node]]
    for child in children:
        child["parent"], child["n_known"], child["share"] = node, 0, 0.0
    if tests.kind[node] == THRESHOLD:
        _sort_by_threshold(tests, walk, node, children)
    else:
        _sort_by_branch(tests, walk, node, children)
    if walk.stretches[node]["n_missing"] and missing == AS_THE_OTHERS:
        _share_as_the_others(walk, children)
    elif walk.stretches[node]["n_missing"] and missing == AS_COUNTED:
        for branch in range(len(children)):
            children[branch]["share"] = counted.branch[first_child + branch, TOTAL] / counted.own[node, TOTAL]


@routine
def _sort_by_threshold(tests: Tests, walk: Walk, node: int, children: np.ndarray) -> None:
    """Writing a row to every side and advancing one spares a branch that could not be predicted."""
    stretch, values, cut = walk.stretches[node], walk.values[tests.attribute[node]], tests.cut[node]
    rows, left, right = walk.rows[stretch["first"] : stretch["end"]], walk.spare[0], walk.spare[1]
    n_missing = n_left = n_right = np.uint64(0)
    for row in rows:
        value = values[row]
        rows[n_missing] = left[n_left] = right[n_right] = row
        n_left, n_right = n_left + np.uint64(value <= cut), n_right + np.uint64(value > cut)
        n_missing += np.uint64(np.isnan(value))
    stretch["n_missing"], children[0]["n_known"], children[1]["n_known"] = n_missing, n_left, n_right
    first = stretch["first"] + stretch["n_missing"]
    for side, child in enumerate(children):
        child["first_known"], target = first, walk.rows[first : first + child["n_known"]]
        for i in range(len(target)):
            target[i] = walk.spare[side, i]
        first += len(target)


@routine
def _sort_by_branch(tests: Tests, walk: Walk, node: int, children: np.ndarray) -> None:
    stretch = walk.stretches[node]
    rows, branches, sorted_rows = walk.rows[stretch["first"] : stretch["end"]], walk.spare[0], walk.spare[1]
    values, kind, cut = walk.values[tests.attribute[node]], tests.kind[node], tests.cut[node]
    n_missing = 0
    for i in range(len(rows)):
        branch = branches[i] = branch_of(kind, cut, values[rows[i]])
        if branch == MISSING:
            sorted_rows[n_missing], n_missing = rows[i], n_missing + 1
        else:
            children[branch]["n_known"] += 1
    stretch["n_missing"] = place = n_missing
    for child in children:
        child["first_known"], child["end"] = stretch["first"] + place, place
        place += child["n_known"]
    for i in range(len(rows)):
        if branches[i] != MISSING:
            sorted_rows[children[branches[i]]["end"]] = rows[i]
            children[branches[i]]["end"] += 1
    for i in range(len(rows)):
        rows[i] = sorted_rows[i]


@routine
def _share_as_the_others(walk: Walk, children: np.ndarray) -> None:
    known = 0.0
    for child in children:
        for row in walk.rows[child["first_known"] : child["first_known"] + child["n_known"]]:
            child["share"] += walk.weights[row]
        known += child["share"]
    for child in children:
        child["share"] = child["share"] / known if known >= SMALL else 1 / len(children)


@routine
def enter(walk: Walk, node: int) -> None:
    stretch = walk.stretches[node]
    stretch["first"], stretch["end"] = stretch["first_known"], stretch["first_known"] + stretch["n_known"]
    if stretch["share"] > SMALL:
        stretch["first"] -= walk.stretches[stretch["parent"]]["n_missing"]
        for row in walk.rows[stretch["first"] : stretch["first_known"]]:
            walk.weights[row] *= stretch["share"]


@routine
def leave(tests: Tests, walk: Walk, node: int) -> int:
    """Give the shared rows their weight back and pass them on. Returns the next sibling, or else the parent."""
    stretch, rows = walk.stretches[node], walk.rows
    parent = stretch["parent"]
    n_missing, values = walk.stretches[parent]["n_missing"], walk.values[tests.attribute[parent]]
    if n_missing and (stretch["n_known"] or stretch["share"] > SMALL):
        place = stretch["first_known"] - n_missing
        for i in range(place, stretch["end"]):
            if not np.isnan(values[rows[i]]):
                rows[place], rows[i], place = rows[i], rows[place], place + 1
            elif stretch["share"] > SMALL:
                walk.weights[rows[i]] /= stretch["share"]
    return node + 1 if node + 1 < tests.first_child[parent] + tests.n_children[parent] else parent


@inlined
def _clear(weights: Floats) -> None:
    for label in range(len(weights)):
        weights[label] = 0.0


@routine
def _add_rows(walk: Walk, first: int, end: int, share: float, weights: Floats) -> None:
    total = 0.0
    for row in walk.rows[first:end]:
        weights[walk.target[row]] += share * walk.weights[row]
        total += share * walk.weights[row]
    weights[TOTAL] += total
