"""An attribute's importance as its share of the decrease in Gini impurity, from the trees' counts alone."""

import numpy as np

from pycorelearn._jit import Floats, Ints, kernel
from pycorelearn.models.forest.ensemble import Ensemble
from pycorelearn.trees.flat import LEAF


def impurity_shares(forest: Ensemble, n_attributes: int) -> Floats:
    """[attribute]: as in scikit-learn, every tree that gains anything counts the same. All 0 if none does."""
    shares = np.zeros(n_attributes)
    for tree in range(forest.n_trees):
        attributes, left, counts = _nodes_of(forest, tree)
        sizes, inner = counts.sum(axis=1), np.flatnonzero(attributes != LEAF)
        one, other = left[inner], left[inner] + 1
        # In this form the decrease cannot come out negative, or above 0 for a useless split, through rounding.
        gaps = np.square(counts[one] / sizes[one, None] - counts[other] / sizes[other, None]).sum(axis=1)
        decreases = np.bincount(attributes[inner], gaps * sizes[one] * sizes[other] / sizes[inner], n_attributes)
        shares += decreases / (decreases.sum() or 1.0)
    return shares / (shares.sum() or 1.0)


def _nodes_of(forest: Ensemble, tree: int) -> tuple[Ints, Ints, Floats]:
    """For each node of one tree: its attribute, its left child within the tree or LEAF, and its rows by class."""
    start, end = forest.trees.roots[tree : tree + 2]
    attributes, links = forest.trees.attribute[start:end], forest.trees.link[start:end].astype(np.int64)
    is_leaf, counts = attributes == LEAF, np.zeros((end - start, len(forest.priors)))
    counts[is_leaf], left = forest.leaf_counts[links[is_leaf]], np.where(is_leaf, LEAF, links - start)
    _add_up_children(left, counts)
    return attributes, left, counts


@kernel
def _add_up_children(left: Ints, counts: Floats) -> None:
    for node in range(len(left) - 1, -1, -1):
        if left[node] != LEAF:
            for label in range(counts.shape[1]):
                counts[node, label] = counts[left[node], label] + counts[left[node] + 1, label]
