"""One forest's probabilities and AUC under many smoothings, from a single pass of the rows through its trees."""

from collections.abc import Sequence

import numpy as np

from pycorelearn._jit import Floats, Ints, read_only
from pycorelearn.errors import OptionError
from pycorelearn.evaluation.classification import auc
from pycorelearn.models.forest import Forest
from pycorelearn.models.forest.out_of_bag import out_of_bag_sums
from pycorelearn.models.forest.settings import ForestPrediction
from pycorelearn.trees.flat import read_only_trees
from pycorelearn.trees.routing import add_leaf_values


def out_of_bag_probabilities(forest: Forest, smoothings: Sequence[ForestPrediction]) -> tuple[Ints, Floats]:
    """The classes of the rows that some tree left out, and their probabilities as [smoothing, row, class]."""
    table, (scored, sums) = forest.table, out_of_bag_sums(forest, _leaf_values(forest, smoothings))
    target = table.target[scored]
    if not np.array_equal(np.bincount(target, minlength=table.n_classes) > 0, table.class_counts() > 0):
        raise OptionError(f"With rfNoTrees={forest.n_trees}, one class has no row out of bag. Grow more trees.")
    return target, _normalised(sums, len(smoothings))


def out_of_bag_areas(forest: Forest, smoothings: Sequence[ForestPrediction]) -> Floats:
    return _areas(*out_of_bag_probabilities(forest, smoothings))


def held_out_areas(forest: Forest, smoothings: Sequence[ForestPrediction], values: Floats, target: Ints) -> Floats:
    """The AUC on new rows, given as [attribute, row], under each smoothing."""
    leaf_values = _leaf_values(forest, smoothings)
    sums = np.zeros((len(target), leaf_values.shape[1]))
    add_leaf_values(read_only_trees(forest.trees), leaf_values, read_only(values), np.arange(len(target)), sums)
    return _areas(target, _normalised(sums, len(smoothings)))


def _leaf_values(forest: Forest, smoothings: Sequence[ForestPrediction]) -> Floats:
    """[leaf, smoothing and class]: side by side, the smoothings look like more classes to the routing kernels."""
    return read_only(np.hstack([forest.leaf_values(smoothing) for smoothing in smoothings]))


def _normalised(sums: Floats, n_smoothings: int) -> Floats:
    by_class = np.ascontiguousarray(sums.T).reshape(n_smoothings, -1, len(sums))
    by_class /= by_class.sum(axis=1, keepdims=True)
    return by_class.transpose(0, 2, 1)


def _areas(target: Ints, probabilities: Floats) -> Floats:
    return np.array([auc(target, each) for each in probabilities])
