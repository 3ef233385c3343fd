"""Judging a forest by the rows that each tree was not grown on."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pycorelearn._jit import Bools, Floats, Ints, kernel, read_only
from pycorelearn._jobs import progress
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


def out_of_bag_votes(forest: BaggedForest, values: Floats, leaf_classes: Ints | None = None) -> Ints:
    """[row, class]: how many of the trees that left the row out predict the class."""
    classes = forest.leaf_classes if leaf_classes is None else leaf_classes
    votes = np.zeros((forest.table.n_rows, forest.table.n_classes), dtype=np.int64)
    for rows, leaves in out_of_bag_leaves(forest, values):
        votes[rows, classes[leaves]] += 1
    return votes


def margins_and_rivals(votes: Ints, target: Ints) -> tuple[Floats, Ints]:
    """Each row's lead of its true class over the strongest other, as a share of its votes, and that other class."""
    rows, others = np.arange(len(target)), votes.copy()
    others[rows, target] = -1
    rivals = others.argmax(axis=1)
    lead = votes[rows, target] - np.maximum(others[rows, rivals], 0)
    return lead / np.maximum(votes.sum(axis=1), 1), rivals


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


def out_of_bag_figures(forest: BaggedForest, leaf_classes: Ints, votes: Ints, counted: Bools) -> OutOfBag:
    """The figures of the `counted` rows, from the `votes` that these `leaf_classes` give."""
    if not counted.any():
        return OutOfBag(np.nan, np.nan, np.nan)
    target, weights = forest.table.target, forest.bags.weights
    sizes = np.ones(len(target)) if weights is None else weights
    margins, rivals = margins_and_rivals(votes, target)
    spreads = []
    with np.errstate(all="ignore"):  # a tree that left nothing out has no spread, and the correlation is then NaN
        for rows, leaves in out_of_bag_leaves(forest, forest.table.values):
            predicted, own = leaf_classes[leaves], sizes[rows]
            right = own[predicted == target[rows]].sum() / own.sum()
            rival = own[(predicted == rivals[rows]) & (predicted != target[rows])].sum() / own.sum()
            spreads.append(np.sqrt(right + rival + (right - rival) ** 2))
        margin = np.average(margins[counted], weights=sizes[counted])
        correlation = np.average((margins[counted] - margin) ** 2, weights=sizes[counted]) / np.mean(spreads) ** 2
    accuracy = np.average((votes.argmax(axis=1) == target)[counted], weights=sizes[counted])
    return OutOfBag(float(accuracy), float(margin), float(correlation))


@kernel
def add_leaves(leaf_values: Floats, leaves: Ints, rows: Ints, sums: Floats) -> None:
    for i in range(len(rows)):
        row_sums, added = sums[rows[i]], leaf_values[leaves[i]]
        for column in range(len(added)):
            row_sums[column] += added[column]
