"""Predicting with a single tree, in which a new row that lacks a tested value goes both ways.

Each row's walk is written down as steps, a node before its left branch and that before its right. Once the nodes' own
predictions are known, the steps are read backwards, with the predictions of finished branches on a stack.
"""

import itertools
import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from pycorelearn._jit import Floats, Ints, inlined, kernel, read_only
from pycorelearn.trees.flat import LEAF, FlatTrees, level_goes_left, read_only_trees
from pycorelearn.trees.single import ROOT

# From nodes and as many new rows to each node's own prediction for its row, along the first axis of a new array.
NodePredictor = Callable[[Ints, Ints], Floats]

_NEITHER, _LEFT, _RIGHT, _BOTH = range(4)
# A block of rows has about as many steps as there are rows in all, which keeps memory near the size of the result.
_FEWEST_STEPS, _MOST_STEPS = 2**15, 2**21


class _Walks(NamedTuple):
    """Without smoothing, only leaves are asked for a prediction, and a node that a row leaves one way is no step."""

    nodes: Ints  # [step]
    ways: Ints  # [step]: _NEITHER at a leaf
    asked_nodes: Ints
    asked_rows: Ints
    waiting: Ints  # scratch: right branches that the row has still to take


def weigh_branches(tree: FlatTrees, weights: Floats) -> tuple[Floats, Floats]:
    """[inner node]: its training weight and that of its left branch, by which a row's two predictions count."""
    return weights, weights[tree.link]


def predict_through(
    tree: FlatTrees, branch_weights: tuple[Floats, Floats], values: Floats, own: NodePredictor, smoothing: float = 0.0
) -> Floats:
    """For new rows as [attribute, row]. On the way back up, an inner node's own prediction counts by `smoothing`."""
    n_rows, n_nodes = values.shape[1], len(tree.link)
    if n_nodes == 1 or not n_rows:
        return predict_at(own, ROOT, n_rows)
    tree, values, (weights, left_weights) = read_only_trees(tree), read_only(values), map(read_only, branch_weights)
    walks = _Walks(*np.empty((5, n_nodes + min(max(n_rows, _FEWEST_STEPS), _MOST_STEPS)), dtype=np.int64))
    blocks, start = [], 0
    while start < n_rows:
        end, n_steps, n_asked = _walk(tree, values, start, bool(smoothing), walks)
        asked = np.ascontiguousarray(own(walks.asked_nodes[:n_asked], walks.asked_rows[:n_asked]))
        _blend(walks, n_steps, weights, left_weights, float(smoothing), asked.reshape(n_asked, -1))
        blocks.append(asked[n_asked - (end - start) :].copy())
        start = end
    return np.concatenate(blocks)


def predict_at(own: NodePredictor, node: int, n_rows: int) -> Floats:
    """One node's own predictions for all the new rows."""
    return own(np.full(n_rows, node, dtype=np.int64), np.arange(n_rows))


def node_by_node(predict: Callable[[int, Ints], Floats], *shape: int) -> NodePredictor:
    """From a function of one node and some rows. `shape` is that of one prediction."""

    def own(nodes: Ints, rows: Ints) -> Floats:
        predictions, order = np.empty((len(rows), *shape)), np.argsort(nodes, kind="stable")
        starts = np.flatnonzero(np.diff(nodes[order], prepend=-1, append=-1))
        for start, end in itertools.pairwise(starts.tolist()):
            predictions[order[start:end]] = predict(int(nodes[order[start]]), rows[order[start:end]])
        return predictions

    return own


@inlined
def _way(tree: FlatTrees, node: int, values: Floats, row: int) -> int:
    if tree.attribute[node] == LEAF:
        return _NEITHER
    value, threshold = values[tree.attribute[node], row], tree.threshold[node]
    if math.isnan(value):
        return _BOTH
    return _RIGHT - (level_goes_left(tree, node, int(value)) if math.isnan(threshold) else value <= threshold)


@kernel
def _walk(tree: FlatTrees, values: Floats, row: int, smooths: bool, walks: _Walks) -> tuple[int, int, int]:
    """From this row on, while a walk through every node would fit. Returns the next row and the lists' lengths."""
    n_steps = n_asked = 0
    while row < values.shape[1] and n_steps + len(tree.link) <= len(walks.nodes):
        node, n_waiting = ROOT, 0
        while n_waiting >= 0:
            way = _way(tree, node, values, row)
            if smooths or way == _NEITHER:
                walks.asked_nodes[n_asked], walks.asked_rows[n_asked], n_asked = node, row, n_asked + 1
            if smooths or way in (_NEITHER, _BOTH):
                walks.nodes[n_steps], walks.ways[n_steps], n_steps = node, way, n_steps + 1
            if way == _BOTH:
                walks.waiting[n_waiting], n_waiting = tree.link[node] + 1, n_waiting + 1
            if way == _NEITHER:
                node, n_waiting = walks.waiting[max(n_waiting - 1, 0)], n_waiting - 1
            else:
                node = tree.link[node] + (way == _RIGHT)
        row += 1
    return row, n_steps, n_asked


@kernel
def _blend(walks: _Walks, n_steps: int, weights: Floats, left_weights: Floats, smoothing: float, own: Floats) -> None:
    """The stack grows from the end of `own`, over what has been read, and ends with one prediction for each row."""
    top = unread = len(own)
    for step in range(n_steps - 1, -1, -1):
        way, weight, left_weight = walks.ways[step], weights[walks.nodes[step]], left_weights[walks.nodes[step]]
        if way == _NEITHER:
            top, unread = top - 1, unread - 1
            for i in range(own.shape[1]):
                own[top, i] = own[unread, i]
        elif way == _BOTH:
            top += 1
            for i in range(own.shape[1]):
                own[top, i] = (left_weight * own[top - 1, i] + (weight - left_weight) * own[top, i]) / weight
        if smoothing and way != _NEITHER:
            support = weight if way == _BOTH else left_weight if way == _LEFT else weight - left_weight
            unread -= 1
            for i in range(own.shape[1]):
                own[top, i] += (own[unread, i] - own[top, i]) * (smoothing / (support + smoothing))
