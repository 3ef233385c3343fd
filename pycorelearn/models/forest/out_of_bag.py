"""Judging a forest by the rows that each tree was not grown on."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pycorelearn._jit import Floats, Ints
from pycorelearn._jobs import progress
from pycorelearn.models.forest.model import Forest
from pycorelearn.trees.flat import sealed
from pycorelearn.trees.routing import find_leaves


class OutOfBag(NamedTuple):
    """Breiman's estimates. A row that was in every bag counts as a vote for the first class, with margin 0."""

    accuracy: float
    margin: float
    correlation: float


def out_of_bag_leaves(forest: Forest, values: Floats) -> Iterator[tuple[Ints, Ints]]:
    """For each tree, its left-out rows and the leaves that they reach. `values` is the training table's, or altered."""
    trees = sealed(forest.trees)
    for tree in progress(range(forest.n_trees), total=forest.n_trees, unit="trees"):
        rows = forest.bags.left_out(tree)
        yield rows, find_leaves(trees, tree, values, rows)


def out_of_bag_votes(forest: Forest, values: Floats) -> Ints:
    """[row, class]: how many of the trees that left the row out predict the class."""
    votes = np.zeros((forest.table.n_rows, forest.table.n_classes), dtype=np.int64)
    for rows, leaves in out_of_bag_leaves(forest, values):
        votes[rows, forest.leaf_classes[leaves]] += 1
    return votes


def margins_and_rivals(votes: Ints, target: Ints) -> tuple[Floats, Ints]:
    """Each row's lead of its true class over the strongest other, as a share of its votes, and that other class."""
    rows, others = np.arange(len(target)), votes.copy()
    others[rows, target] = -1
    rivals = others.argmax(axis=1)
    lead = votes[rows, target] - np.maximum(others[rows, rivals], 0)
    return lead / np.maximum(votes.sum(axis=1), 1), rivals


def out_of_bag_figures(forest: Forest) -> OutOfBag:
    target = forest.table.target
    votes = out_of_bag_votes(forest, forest.table.values)
    margins, rivals = margins_and_rivals(votes, target)
    spreads = []
    with np.errstate(all="ignore"):  # a tree that left nothing out has no spread, and the correlation is then NaN
        for rows, leaves in out_of_bag_leaves(forest, forest.table.values):
            predicted = forest.leaf_classes[leaves]
            right = np.sum(predicted == target[rows]) / len(rows)
            rival = np.sum((predicted == rivals[rows]) & (predicted != target[rows])) / len(rows)
            spreads.append(np.sqrt(right + rival + (right - rival) ** 2))
        correlation = margins.var() / np.mean(spreads) ** 2
    return OutOfBag(float(np.mean(votes.argmax(axis=1) == target)), float(margins.mean()), float(correlation))
