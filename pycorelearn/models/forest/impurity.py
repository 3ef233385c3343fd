"""An attribute's importance as its share of the decrease in Gini impurity, from the trees' counts alone."""

import numpy as np

from pycorelearn._jit import Floats
from pycorelearn.trees.view import TreeView


def gini_decreases(view: TreeView, n_attributes: int, node_weights: Floats | None = None) -> Floats:
    """[attribute]: what the binary splits on it gain, each counting by its node's weight if those are given."""
    attributes, left, inner = view.splits.attribute, view.splits.first_child, np.flatnonzero(view.splits.n_children)
    sizes, one, other = view.weight, left[inner], left[inner] + 1
    # In this form the decrease cannot come out negative, or above 0 for a useless split, through rounding.
    gaps = np.square(view.value[one] - view.value[other]).sum(axis=1)
    decreases = gaps * sizes[one] * sizes[other] / sizes[inner]
    decreases *= 1.0 if node_weights is None else node_weights[inner]
    return np.bincount(attributes[inner], decreases, n_attributes).astype(np.float64)


def as_shares(gains: Floats) -> Floats:
    """All 0 if nothing is gained."""
    return gains / (gains.sum() or 1.0)
