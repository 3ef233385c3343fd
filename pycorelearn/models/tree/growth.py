"""Growing a classification tree and pruning it."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from pycorelearn._jit import Bools, Floats
from pycorelearn.data.table import Table
from pycorelearn.models.tree.settings import TreeSettings
from pycorelearn.random.r_stream import Stream
from pycorelearn.splitting.classification import ClassificationNode
from pycorelearn.splitting.setup import ClassificationSetup
from pycorelearn.splitting.split import Split
from pycorelearn.trees.flat import LEAF, FlatTrees
from pycorelearn.trees.fractional import WeightedRows, all_rows, divide_rows
from pycorelearn.trees.single import ROOT, TreeBuilder, split_at
from pycorelearn.trees.stopping import must_stop


class WeighedTree(NamedTuple):
    tree: FlatTrees
    weights: Floats  # [node]
    class_weights: Floats  # [node, class]


def lone_leaf(table: Table) -> WeighedTree:
    counts = table.class_counts().astype(np.float64)
    return WeighedTree(TreeBuilder().finish(), np.array([float(table.n_rows)]), counts[None, :])


def grow_tree(
    table: Table,
    estimation: ClassificationSetup,
    settings: TreeSettings,
    stream: Stream,
    on_node: Callable[[int, ClassificationNode], None],
) -> WeighedTree:
    """Depth first and left before right, which is the order of CORElearn's draws. `on_node` sees each node first."""
    builder, rules = TreeBuilder(), settings.stop_rules(table.n_rows)
    least_score = settings.min_relief_estimate if settings.estimation.heeds_min_relief_estimate() else -np.inf
    weights, class_weights, pending = {}, {}, [(ROOT, all_rows(table.n_rows))]
    while pending:
        number, rows = pending.pop()
        weights[number] = rows.weight
        class_weights[number] = np.bincount(table.target[rows.rows], rows.weights, table.n_classes)
        node = ClassificationNode(estimation, rows.rows, rows.weights, stream)
        on_node(number, node)
        if must_stop(rules, rows.weight, class_weights[number].max()):
            continue
        if (split := _best_split(node, least_score)) is None:
            continue
        left, right = divide_rows(table.values, rows, split, settings.min_row_weight)
        if len(left.rows) and len(right.rows) and min(left.weight, right.weight) >= settings.min_tree_node:
            left_number = builder.split(number, split)
            pending += [(left_number + 1, right), (left_number, left)]
    numbers = range(builder.n_nodes)
    return WeighedTree(
        builder.finish(), np.array([weights[i] for i in numbers]), np.array([class_weights[i] for i in numbers])
    )


def _best_split(node: ClassificationNode, least_score: float) -> Split | None:
    choice = node.best()
    return None if choice is None or choice.score < least_score else node.split_on(choice)


def not_worth_splitting(grown: WeighedTree, priors: Floats, m: float) -> Bools:
    """[node]: whether the m-estimate of its error as a leaf is no higher than that of its pruned subtree."""
    tree, weights, class_weights = grown
    majorities = class_weights.argmax(axis=1)
    errors = 1.0 - (class_weights.max(axis=1) + m * priors[majorities]) / (weights + m)
    becomes_leaf = np.zeros(len(weights), dtype=np.bool_)
    for node in np.flatnonzero(tree.attribute != LEAF)[::-1]:
        left = tree.link[node]
        left_share = weights[left] / weights[node]
        below = left_share * errors[left] + (1.0 - left_share) * errors[left + 1]
        becomes_leaf[node], errors[node] = errors[node] <= below, min(errors[node], below)
    return becomes_leaf


def rows_of_leaves(tree: FlatTrees, table: Table, min_row_weight: float) -> Iterator[tuple[int, WeightedRows]]:
    """Each leaf's node and training rows. Dividing them again costs less than keeping every node's while growing."""
    pending = [(ROOT, all_rows(table.n_rows))]
    while pending:
        node, rows = pending.pop()
        if tree.attribute[node] == LEAF:
            yield node, rows
        else:
            sides = divide_rows(table.values, rows, split_at(tree, node, table.n_levels), min_row_weight)
            pending += enumerate(sides, start=int(tree.link[node]))
