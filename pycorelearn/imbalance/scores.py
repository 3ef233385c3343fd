"""One forest's measures under many smoothings, from a single pass of the rows through its trees."""

from collections.abc import Sequence

import numpy as np

from pycorelearn._jit import Floats, read_only
from pycorelearn.data.table import Table
from pycorelearn.errors import OptionError
from pycorelearn.imbalance.criteria import Criterion
from pycorelearn.models.forest import Forest
from pycorelearn.models.forest.out_of_bag import out_of_bag_sums
from pycorelearn.models.forest.settings import ForestPrediction
from pycorelearn.trees.flat import read_only_trees
from pycorelearn.trees.routing import add_leaf_values


def out_of_bag_measures(forest: Forest, smoothings: Sequence[ForestPrediction], criterion: Criterion) -> Floats:
    """[smoothing, measure], on the rows that some tree left out."""
    table, (scored, sums) = forest.table, out_of_bag_sums(forest, _leaf_values(forest, smoothings))
    target, weights = table.target[scored], None if forest.bags.weights is None else forest.bags.weights[scored]
    if not np.array_equal(np.bincount(target, minlength=table.n_classes) > 0, table.class_counts() > 0):
        raise OptionError(f"With rfNoTrees={forest.n_trees}, one class has no row out of bag. Grow more trees.")
    return np.array([criterion.measure(target, each, weights) for each in _normalised(sums, len(smoothings))])


def held_out_measures(
    forest: Forest,
    smoothings: Sequence[ForestPrediction],
    criterion: Criterion,
    rows: Table,
    weights: Floats | None = None,
) -> Floats:
    """[smoothing, measure], on new rows."""
    leaf_values = _leaf_values(forest, smoothings)
    sums = np.zeros((rows.n_rows, leaf_values.shape[1]))
    add_leaf_values(read_only_trees(forest.trees), leaf_values, rows.values, np.arange(rows.n_rows), sums)
    return np.array([criterion.measure(rows.target, each, weights) for each in _normalised(sums, len(smoothings))])


def _leaf_values(forest: Forest, smoothings: Sequence[ForestPrediction]) -> Floats:
    """[leaf, smoothing and class]: side by side, the smoothings look like more classes to the routing kernels."""
    return read_only(np.hstack([forest.leaf_values(smoothing) for smoothing in smoothings]))


def _normalised(sums: Floats, n_smoothings: int) -> Floats:
    by_class = np.ascontiguousarray(sums.T).reshape(n_smoothings, -1, len(sums))
    by_class /= by_class.sum(axis=1, keepdims=True)
    return by_class.transpose(0, 2, 1)
