"""The probabilities in the nodes of rfAuto's trees."""

import numpy as np

from pycorelearn._jit import Floats, Ints
from pycorelearn.trees.flat import FlatTrees
from pycorelearn.trees.shrinkage import node_counts


def balanced_counts(trees: FlatTrees, leaf_counts: Ints, priors: Floats) -> Floats:
    """[node, class]: the counts, with each class scaled so that every root has the priors' shares.

    That makes up for the rows of a large class that a tree was spared. It also keeps out-of-bag scores honest: the
    trees that lack a rare row would otherwise start from a lower share of its class than the rest.
    """
    counts = node_counts(trees, leaf_counts)
    roots = counts[trees.roots[:-1]]
    counts *= by_node(trees, priors * roots.sum(axis=1, keepdims=True) / np.maximum(roots, 1))
    return counts


def by_node(trees: FlatTrees, by_tree: Floats) -> Floats:
    return np.repeat(by_tree, np.diff(trees.roots), axis=0)
