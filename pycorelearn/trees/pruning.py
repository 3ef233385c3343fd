"""Pruning a single binary tree from the leaves up. A pruning method supplies only its costs and its rule."""

from collections.abc import Callable, Iterable
from typing import TypeVar

import numpy as np

from pycorelearn._jit import Bools, Floats
from pycorelearn.trees.flat import LEAF, FlatTrees

Cost = TypeVar("Cost")


def nodes_to_prune(
    tree: FlatTrees, leaf_costs: Iterable[Cost], rule: Callable[[int, Cost, Cost, Cost], tuple[bool, Cost]]
) -> Bools:
    """[node]: whether it becomes a leaf. `single.cut_back` then removes what lies below.

    `rule(node, as_leaf, left, right)` gets a node's cost as a leaf and the costs of its pruned subtrees. It says
    whether the node becomes a leaf, and what the node costs from then on.
    """
    costs, becomes_leaf = list(leaf_costs), np.zeros(len(tree.link), dtype=np.bool_)
    inner = np.flatnonzero(tree.attribute != LEAF)[::-1]  # children are numbered after their parents
    for node, left in zip(inner.tolist(), tree.link[inner].tolist(), strict=True):
        becomes_leaf[node], costs[node] = rule(node, costs[node], costs[left], costs[left + 1])
    return becomes_leaf


def cheaper(as_leaf: float, as_subtree: float) -> tuple[bool, float]:
    """The usual outcome of a rule. A leaf wins a tie."""
    return as_leaf <= as_subtree, min(as_leaf, as_subtree)


def by_mean_error(tree: FlatTrees, weights: Floats, errors: Floats) -> Bools:
    """Prune where a node's own error is no higher than the weighted mean of its subtrees' errors."""
    left_shares = (weights[tree.link] / weights).tolist()

    def rule(node: int, as_leaf: float, left: float, right: float) -> tuple[bool, float]:
        return cheaper(as_leaf, left_shares[node] * left + (1.0 - left_shares[node]) * right)

    return nodes_to_prune(tree, errors.tolist(), rule)
