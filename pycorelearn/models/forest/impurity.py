"""An attribute's importance as its share of the decrease in Gini impurity, from the trees' counts alone."""

import numpy as np

from pycorelearn._jit import Floats
from pycorelearn.models.forest.ensemble import Ensemble


def impurity_shares(forest: Ensemble, n_attributes: int) -> Floats:
    """[attribute]: as in scikit-learn, every tree that gains anything counts the same. All 0 if none does."""
    shares = np.zeros(n_attributes)
    for tree in range(forest.n_trees):
        view = forest.member(tree).view()
        attributes, left, inner = view.splits.attribute, view.splits.first_child, np.flatnonzero(view.splits.n_children)
        sizes = view.weight
        one, other = left[inner], left[inner] + 1
        # In this form the decrease cannot come out negative, or above 0 for a useless split, through rounding.
        gaps = np.square(view.value[one] - view.value[other]).sum(axis=1)
        decreases = np.bincount(attributes[inner], gaps * sizes[one] * sizes[other] / sizes[inner], n_attributes)
        shares += decreases / (decreases.sum() or 1.0)
    return shares / (shares.sum() or 1.0)
