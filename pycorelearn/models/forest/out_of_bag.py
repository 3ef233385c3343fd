"""Judging a forest by the rows that each tree was not grown on."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pycorelearn._jit import Bools, Floats, Ints, kernel, read_only
from pycorelearn._jobs import progress
from pycorelearn.data.average import average
from pycorelearn.models.forest.absent_rows import OutOfBag
from pycorelearn.models.forest.bagged import BaggedForest
from pycorelearn.trees.flat import read_only_trees
from pycorelearn.trees.routing import find_leaves


class Voting(NamedTuple):
    """How single trees are judged."""

    leaf_classes: Ints  # [leaf]: the class for which it votes
    stakes: Floats  # [class]: how much a row of it counts in an attribute's importance

    @classmethod
    def by_majority(cls, forest: BaggedForest) -> "Voting":
        return cls(forest.leaf_classes, np.ones(len(forest.priors)))


def out_of_bag_leaves(forest: BaggedForest, values: Floats) -> Iterator[tuple[Ints, Ints]]:
    """For each tree, its left-out rows and the leaves that they reach. `values` is the training table's, or altered."""
    trees = read_only_trees(forest.trees)
    for tree in progress(range(forest.n_trees), total=forest.n_trees, unit="trees"):
        rows = forest.bags.left_out(tree)
        yield rows, find_leaves(trees, tree, values, rows)


def out_of_bag_votes(forest: BaggedForest, values: Floats) -> Ints:
    """[row, class]: how many of the trees that left the row out predict the class."""
    return _poll(forest, values, forest.leaf_classes)[0]


def _poll(forest: BaggedForest, values: Floats, leaf_classes: Ints) -> tuple[Ints, list[Ints]]:
    """Those votes, and for each tree the classes that it gives its left-out rows, mostly in a byte each."""
    n_rows, n_classes = forest.table.n_rows, forest.table.n_classes
    votes, by_tree = np.zeros(n_rows * n_classes, dtype=np.int64), []
    classes = leaf_classes.astype(np.min_scalar_type(n_classes))
    for rows, leaves in out_of_bag_leaves(forest, values):
        by_tree.append(classes[leaves])
        votes[rows * n_classes + by_tree[-1]] += 1
    return votes.reshape(n_rows, n_classes), by_tree


@kernel
def margins_and_rivals(votes: Ints, target: Ints) -> tuple[Floats, Ints]:
    """Each row's lead of its true class over the strongest other, as a share of its votes, and that other class."""
    margins, rivals = np.empty(len(target)), np.empty(len(target), dtype=np.int64)
    for row in range(len(target)):
        rival, most, total = 0, -1, 0
        for label in range(votes.shape[1]):
            total += votes[row, label]
            if label != target[row] and votes[row, label] > most:
                rival, most = label, votes[row, label]
        margins[row], rivals[row] = (votes[row, target[row]] - max(most, 0)) / max(total, 1), rival
    return margins, rivals


def out_of_bag_sums(forest: BaggedForest, leaf_values: Floats, values: Floats | None = None) -> tuple[Bools, Floats]:
    """Which rows some tree left out, and for those the sum of `leaf_values` over such trees."""
    table, trees = forest.table, read_only_trees(forest.trees)
    values = read_only(table.values if values is None else values)
    sums, scored = np.zeros((table.n_rows, leaf_values.shape[1])), np.zeros(table.n_rows, dtype=np.bool_)
    for tree in range(forest.n_trees):
        rows = forest.bags.left_out(tree)
        add_leaves(leaf_values, find_leaves(trees, tree, values, rows), rows, sums)
        scored[rows] = True
    return scored, sums[scored]


def out_of_bag_figures(forest: BaggedForest, leaf_classes: Ints, *, every_row: bool = False) -> OutOfBag:
    """If leaves vote for these classes. Only with `every_row` do the rows count that no tree left out."""
    votes, by_tree = _poll(forest, forest.table.values, leaf_classes)
    counted = votes.any(axis=1) | every_row
    if not counted.any():
        return OutOfBag(np.nan, np.nan, np.nan)
    target, weights = forest.table.target, forest.bags.weights
    margins, rivals = margins_and_rivals(votes, target)
    shares = []
    with np.errstate(all="ignore"):  # a tree that left nothing out has no spread, and the correlation is then NaN
        for tree, predicted in enumerate(by_tree):
            rows = forest.bags.left_out(tree)
            is_right, own = predicted == target[rows], None if weights is None else weights[rows]
            shares.append((_share(is_right, own), _share((predicted == rivals[rows]) & ~is_right, own)))
        spreads = [np.sqrt(right + rival + (right - rival) ** 2) for right, rival in shares]
        margins, sizes = margins[counted], None if weights is None else weights[counted]
        margin = average(margins, sizes)
        correlation = average((margins - margin) ** 2, sizes) / np.mean(spreads) ** 2
    return OutOfBag(average((votes.argmax(axis=1) == target)[counted], sizes), margin, float(correlation))


def _share(chosen: Bools, weights: Floats | None) -> float:
    if weights is None:
        return np.float64(np.count_nonzero(chosen)) / len(chosen)
    return weights[chosen].sum() / weights.sum()


@kernel
def add_leaves(leaf_values: Floats, leaves: Ints, rows: Ints, sums: Floats) -> None:
    for i in range(len(rows)):
        row_sums, added = sums[rows[i]], leaf_values[leaves[i]]
        for column in range(len(added)):
            row_sums[column] += added[column]
