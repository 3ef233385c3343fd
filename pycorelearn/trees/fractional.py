"""Rows that go both ways. In a single tree, a row that lacks the tested value is shared between the branches."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from pycorelearn._jit import Bools, Floats, Ints, inlined, kernel, read_only, routine
from pycorelearn.splitting.node import Split
from pycorelearn.trees.flat import LEAF, FlatTrees
from pycorelearn.trees.single import ROOT, split_at

_NEGLIGIBLE_WEIGHT = 1e-7


class WeightedRows(NamedTuple):
    """A node's training rows, in the order of the table."""

    rows: Ints
    weights: Floats
    weight: float  # their sum, added in that order


def all_rows(n_rows: int) -> WeightedRows:
    return WeightedRows(read_only(np.arange(n_rows)), read_only(np.ones(n_rows)), float(n_rows))


def divide_rows(
    values: Floats | Sequence[Floats], node: WeightedRows, split: Split, min_row_weight: float
) -> tuple[WeightedRows, WeightedRows]:
    """The left and right child's rows. `values` is the table's, with any constructs, as [attribute, row].

    A row with a missing value is shared as the known rows are, and dropped from a side where it weighs no more than
    `min_row_weight`.
    """
    size = len(node.rows)
    rows, weights = np.empty((2, size), dtype=np.int64), np.empty((2, size))
    test = values[split.attribute], split.threshold, read_only(split.goes_left)
    n_left, n_right, left_weight, right_weight = _divide(*test, node.rows, node.weights, min_row_weight, rows, weights)
    # Copies, so that a small node does not keep its parent's space alive.
    return (
        WeightedRows(read_only(rows[0, :n_left].copy()), read_only(weights[0, :n_left].copy()), left_weight),
        WeightedRows(read_only(rows[1, :n_right].copy()), read_only(weights[1, :n_right].copy()), right_weight),
    )


@inlined
def _goes_left(value: float, threshold: float, level_goes_left: Bools) -> bool:
    return level_goes_left[int(value)] if len(level_goes_left) else value <= threshold


@routine
def _left_share(column: Floats, threshold: float, level_goes_left: Bools, rows: Ints, weights: Floats) -> float:
    left = known = 0.0
    for i in range(len(rows)):
        if not math.isnan(column[rows[i]]):
            known += weights[i]
            left += weights[i] * _goes_left(column[rows[i]], threshold, level_goes_left)
    return left / known if known > _NEGLIGIBLE_WEIGHT else 0.0


@kernel
def _divide(
    column: Floats,
    threshold: float,
    level_goes_left: Bools,
    rows: Ints,
    weights: Floats,
    min_row_weight: float,
    new_rows: Ints,
    new_weights: Floats,
) -> tuple[int, int, float, float]:
    share = _left_share(column, threshold, level_goes_left, rows, weights)
    n_left = n_right = 0
    left_weight = right_weight = 0.0
    for i in range(len(rows)):
        value = column[rows[i]]
        if math.isnan(value):
            left = weights[i] * share
            right = weights[i] - left
            joins_left, joins_right = left > min_row_weight, right > min_row_weight
        else:
            left = right = weights[i]
            joins_left = _goes_left(value, threshold, level_goes_left)
            joins_right = not joins_left
        # Writing to both sides and advancing one spares a branch that could not be predicted.
        new_rows[0, n_left], new_weights[0, n_left] = rows[i], left
        new_rows[1, n_right], new_weights[1, n_right] = rows[i], right
        n_left, left_weight = n_left + joins_left, left_weight + left * joins_left
        n_right, right_weight = n_right + joins_right, right_weight + right * joins_right
    return n_left, n_right, left_weight, right_weight


class Fork(NamedTuple):
    """The new rows that reach an inner node, and where they go. A row with a missing value goes both ways."""

    node: int
    rows: Ints
    left: Bools  # [place in `rows`]
    right: Bools


def weigh_branches(tree: FlatTrees, weights: Floats, fork: Fork, left: Floats, right: Floats) -> Floats:
    """An `at_fork` by which the branches of a row that takes both count by their training `weights`, [node]."""
    weight, left_weight = weights[[fork.node, tree.link[fork.node]]]
    both, joined = fork.left & fork.right, left + right  # a row that takes one branch has a zero for the other
    joined[both] = (left_weight * left[both] + (weight - left_weight) * right[both]) / weight
    return joined


def predict_through(
    tree: FlatTrees,
    n_levels: Ints,
    values: Floats,
    at_leaf: Callable[[int, Ints], Floats],
    at_fork: Callable[[Fork, Floats, Floats], Floats],
) -> Floats:
    """Send new rows, [attribute, row], down the tree, and combine the predictions on the way back.

    `at_leaf(node, rows)` predicts those rows, one to an entry of its first axis. `at_fork(fork, left, right)` makes the
    node's predictions from its children's. Both are as long as `fork.rows`, with zeros for rows that did not go there.
    """
    pending: list[Fork | tuple[int, Ints]] = [(ROOT, np.arange(values.shape[1]))]
    predictions: list[Floats] = []
    while pending:
        step = pending.pop()
        if isinstance(step, Fork):
            predictions.append(at_fork(step, *_spread_out(step, predictions)))
        elif tree.attribute[step[0]] == LEAF:
            predictions.append(at_leaf(*step))
        else:
            fork = _fork(split_at(tree, step[0], n_levels), values, *step)
            left = int(tree.link[fork.node])
            sides = [(left + 1, fork.rows[fork.right]), (left, fork.rows[fork.left])]
            # With no rows at all, one leaf is still asked, so that the empty result has the right shape.
            pending += [fork, *(side for side in sides if len(side[1]))] if len(fork.rows) else sides[1:]
    return predictions.pop()


def _fork(split: Split, values: Floats, node: int, rows: Ints) -> Fork:
    tested = values[split.attribute].take(rows)
    if not len(split.goes_left):
        return Fork(node, rows, ~(tested > split.threshold), ~(tested <= split.threshold))
    missing = np.isnan(tested)
    left = split.goes_left[np.where(missing, 0, tested).astype(np.intp)]
    return Fork(node, rows, left | missing, ~left | missing)


def _spread_out(fork: Fork, predictions: list[Floats]) -> tuple[Floats, Floats]:
    """Take the children's predictions off the stack, and line them up with the fork's rows."""
    left, right = np.zeros((2, len(fork.rows), *predictions[-1].shape[1:]))
    for side, went in ((right, fork.right), (left, fork.left)):
        if went.any():
            side[went] = predictions.pop()
    return left, right
