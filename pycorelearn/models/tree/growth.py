"""What is particular to a classification tree in growth and pruning: class weights, stopping, and the m-estimate."""

import functools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pycorelearn._jit import Floats
from pycorelearn.data.table import Table
from pycorelearn.models.training import Training
from pycorelearn.models.tree.bayes import BayesLeaf
from pycorelearn.models.tree.settings import LeafModel, TreeSettings
from pycorelearn.random.r_stream import stream_for
from pycorelearn.splitting.classification import ClassificationNode
from pycorelearn.splitting.constructs import Construct, with_constructs
from pycorelearn.splitting.setup import ClassificationSetup
from pycorelearn.trees.constructed import keep_used
from pycorelearn.trees.flat import LEAF, FlatTrees
from pycorelearn.trees.fractional import WeightedRows, all_rows, divide_rows
from pycorelearn.trees.growth import grow_tree
from pycorelearn.trees.pruning import by_mean_error
from pycorelearn.trees.single import ROOT, TreeBuilder, cut_back, split_at
from pycorelearn.trees.smoothing import smoothing_priors
from pycorelearn.trees.stopping import must_stop


class WeighedTree(NamedTuple):
    tree: FlatTrees
    weights: Floats  # [node]
    class_weights: Floats  # [node, class]


def lone_leaf(table: Table) -> WeighedTree:
    counts = table.class_counts().astype(np.float64)
    return WeighedTree(TreeBuilder().finish(), np.array([float(table.n_rows)]), counts[None, :])


def grow_and_prune(
    training: Training, settings: TreeSettings
) -> tuple[WeighedTree, tuple[Construct, ...], list[BayesLeaf | None]]:
    """The tree, its constructs, and for each node its naive Bayes, if that had to be made during growth."""
    table, nodes = training.table, _ClassWeights(training, settings)
    (tree, constructs), kept = grow_tree(table, nodes, settings), np.arange(len(nodes.weights))
    weights, class_weights = np.array(nodes.weights), np.array(nodes.class_weights)
    if settings.pruner:
        m, majority_priors = settings.pruning_m, smoothing_priors(table.class_counts())[class_weights.argmax(axis=1)]
        m_estimates = 1.0 - (class_weights.max(axis=1) + m * majority_priors) / (weights + m)
        tree, kept = cut_back(tree, by_mean_error(tree, weights, m_estimates), table.n_levels)
    tree, used = keep_used(tree, constructs, table.n_attributes)
    return WeighedTree(tree, weights[kept], class_weights[kept]), used, list(map(nodes.bayes.get, kept.tolist()))


class _ClassWeights:
    """The `NodeRecorder` of a classification tree."""

    def __init__(self, training: Training, settings: TreeSettings) -> None:
        settings.estimation.check_levels(training.schema)
        self._table, self._settings, self._stop = training.table, settings, settings.stop_rules(training.table.n_rows)
        self._setup = ClassificationSetup.prepare(self._table, training.costs, settings.estimation, settings.threads)
        self._costs, self._stream = training.costs, stream_for(training.seed)
        self.weights, self.class_weights, self.bayes = list[float](), list[np.ndarray](), dict[int, BayesLeaf]()

    def add(self, *nodes: WeightedRows) -> None:
        for rows, weights, weight in nodes:
            self.weights.append(weight)
            self.class_weights.append(np.bincount(self._table.target[rows], weights, self._table.n_classes))

    def scorer(self, node: int, rows: WeightedRows) -> ClassificationNode | None:
        # CORElearn samples rows and makes a naive Bayes in every node, even one that stops. Both can move the stream.
        scorer = ClassificationNode(self._setup, rows.rows, rows.weights, self._stream)
        if self._settings.leaf_model == LeafModel.BAYES and self._settings.may_draw():
            self.bayes[node] = BayesLeaf.in_node(self._table, scorer, self._settings)
        return None if must_stop(self._stop, rows.weight, self.class_weights[node].max()) else scorer

    def judge(self, scorer: ClassificationNode) -> ClassificationNode:
        same = self._settings.construction_estimator == self._settings.estimation.estimator
        return scorer if same else scorer.under(self._setup_for_constructs)

    @functools.cached_property
    def _setup_for_constructs(self) -> ClassificationSetup:
        settings = self._settings
        return ClassificationSetup.prepare(self._table, self._costs, settings.construct_estimation, settings.threads)


def rows_of_leaves(
    tree: FlatTrees, constructs: tuple[Construct, ...], table: Table, min_row_weight: float
) -> Iterator[tuple[int, WeightedRows]]:
    """Each leaf's node and training rows. Dividing them again costs less than keeping every node's while growing."""
    pending, values = [(ROOT, all_rows(table.n_rows))], with_constructs(table.values, constructs)
    while pending:
        node, rows = pending.pop()
        if tree.attribute[node] == LEAF:
            yield node, rows
        else:
            sides = divide_rows(values, rows, split_at(tree, node, table.n_levels), min_row_weight)
            pending += enumerate(sides, start=int(tree.link[node]))
