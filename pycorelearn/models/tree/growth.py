"""What is particular to a classification tree in growth and pruning: class weights, stopping, and the m-estimate."""

import functools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pycorelearn._jit import Floats, Ints, kernel, read_only, rolled_kernel, routine
from pycorelearn.data.table import Table
from pycorelearn.estimators.counts import ScoreContext
from pycorelearn.estimators.sampled_mdl import SAMPLED_MDL
from pycorelearn.estimators.sampling import fill_evaluation_sample
from pycorelearn.estimators.scoring import Estimator
from pycorelearn.models.training import Training
from pycorelearn.models.tree.bayes import BayesLeaf
from pycorelearn.models.tree.settings import LeafModel, TreeSettings
from pycorelearn.random.r_stream import Stream, stream_for
from pycorelearn.splitting.classification import ClassificationNode
from pycorelearn.splitting.compiled.search import SplitSearch, Workspace
from pycorelearn.splitting.constructs import Construct, with_constructs
from pycorelearn.splitting.counting import NodeWorkspace, choose_split
from pycorelearn.splitting.settings import EstimationSettings
from pycorelearn.splitting.setup import ClassificationSetup
from pycorelearn.trees.constructed import keep_used
from pycorelearn.trees.flat import LEAF, FlatTrees
from pycorelearn.trees.fractional import WeightedRows
from pycorelearn.trees.growing import N_PENDING, Allowance, GrowingTree, TreeArrays, allows, split_node
from pycorelearn.trees.growth import Effort, NodeRecorder, grow_tree
from pycorelearn.trees.pruning import by_mean_error
from pycorelearn.trees.single import ROOT, cut_back, only_root, split_at
from pycorelearn.trees.smoothing import smoothing_priors
from pycorelearn.trees.stopping import StopRules, must_stop


class WeighedTree(NamedTuple):
    tree: FlatTrees
    weights: Floats  # [node]
    class_weights: Floats  # [node, class]


class _Sampling(NamedTuple):
    """What the kernel needs to score all attributes on a node's sample of rows."""

    n_evaluation_rows: int
    sample: Ints
    spare: Ints
    attributes: Ints
    outcomes: Floats


def lone_leaf(table: Table) -> WeighedTree:
    counts = table.class_counts().astype(np.float64)
    return WeighedTree(only_root(), np.array([float(table.n_rows)]), counts[None, :])


def grow_and_prune(
    training: Training, settings: TreeSettings
) -> tuple[WeighedTree, tuple[Construct, ...], list[BayesLeaf | None]]:
    """The tree, its constructs, and for each node its naive Bayes, if that had to be made during growth."""
    table, nodes = training.table, _ClassWeights(training, settings)
    tree, constructs = grow_tree(nodes, settings)
    kept = np.arange(len(tree.link))
    weights, class_weights = nodes.tree.arrays.weight[kept], nodes.tree.arrays.notes[kept]
    if settings.pruner:
        m, majority_priors = settings.pruning_m, smoothing_priors(table.class_counts())[class_weights.argmax(axis=1)]
        m_estimates = 1.0 - (class_weights.max(axis=1) + m * majority_priors) / (weights + m)
        tree, kept = cut_back(tree, by_mean_error(tree, weights, m_estimates), table.n_levels)
    tree, used = keep_used(tree, constructs, table.n_attributes)
    return WeighedTree(tree, weights[kept], class_weights[kept]), used, list(map(nodes.bayes.get, kept.tolist()))


class _ClassWeights(NodeRecorder):
    """A node's notes are the weights of its classes."""

    def __init__(self, training: Training, settings: TreeSettings) -> None:
        settings.estimation.check_levels(training.schema)
        super().__init__(training.table, training.table.n_classes, settings)
        self._settings, self._stop = settings, settings.stop_rules(self.table.n_rows)
        self._setup = ClassificationSetup.prepare(self.table, training.costs, settings.estimation, settings.threads)
        self._costs, self._stream, self.bayes = training.costs, stream_for(training.seed), dict[int, BayesLeaf]()
        # CORElearn samples rows and makes a naive Bayes in every node, even one that stops. Both can move the stream.
        self._makes_bayes = settings.leaf_model == LeafModel.BAYES and settings.may_draw()

    def compiled_effort(self) -> Effort | None:
        estimation, n_levels = self._settings.estimation, self.table.n_levels.tolist()
        cuts_plainly = all(n_levels) or (estimation.binary_numeric and estimation.estimator != SAMPLED_MDL)
        if estimation.recipe or self._makes_bayes or not cuts_plainly:
            return None
        scoring = sum(n_levels) * (1 + estimation.n_scored_divisions) + len(n_levels)
        dividing = max(_dividing_effort(each, estimation) for each in set(n_levels))
        return Effort((scoring + dividing) * self.table.n_classes, len(n_levels) * (1 + self.table.n_classes // 8))

    def take_nodes(self, allowance: Allowance) -> None:
        scoring = self._setup.count_scorer.for_kernels
        _take_nodes(self.tree.arrays, allowance, self.table.target, self._stop, self._sampling, self._stream, *scoring)

    @functools.cached_property
    def _sampling(self) -> _Sampling:
        n_attributes, (sample, spare) = self.table.n_attributes, np.empty((2, self.table.n_rows), dtype=np.int64)
        limit = self._settings.estimation.n_evaluation_rows
        return _Sampling(limit, sample, spare, np.arange(n_attributes), np.empty((n_attributes, 2)))

    def scorer(self, node: int, rows: WeightedRows) -> ClassificationNode | None:
        stops = _record(self.tree.arrays, node, self.table.target, self._stop)
        scorer = ClassificationNode(self._setup, rows.rows, rows.weights, self._stream)
        if self._makes_bayes:
            self.bayes[node] = BayesLeaf.in_node(self.table, scorer, self._settings)
        return None if stops else scorer

    def judge(self, scorer: ClassificationNode) -> ClassificationNode:
        same = self._settings.construction_estimator == self._settings.estimation.estimator
        return scorer if same else scorer.under(self._setup_for_constructs)

    @functools.cached_property
    def _setup_for_constructs(self) -> ClassificationSetup:
        settings = self._settings
        return ClassificationSetup.prepare(self.table, self._costs, settings.construct_estimation, settings.threads)


def _dividing_effort(n_levels: int, estimation: EstimationSettings) -> int:
    if n_levels > estimation.max_greedy_levels:
        return n_levels
    return n_levels * (2**n_levels if n_levels <= estimation.max_exhaustive_levels else n_levels)


@routine
def _weigh_classes(tree: TreeArrays, node: int, target: Ints, stop: StopRules) -> bool:
    """Returns whether the node must stay a leaf."""
    class_weights, majority = tree.notes[node], 0.0
    for label in range(len(class_weights)):
        class_weights[label] = 0.0
    for i in range(tree.starts[node], tree.starts[node + 1]):
        class_weights[target[tree.rows[i]]] += tree.row_weights[i]
    for weight in class_weights:
        majority = max(majority, weight)
    return must_stop(stop, tree.weight[node], majority)


_record = kernel(_weigh_classes)


@rolled_kernel
def _take_nodes(
    tree: TreeArrays,
    allowance: Allowance,
    target: Ints,
    stop: StopRules,
    sampling: _Sampling,
    stream: Stream,
    node_work: NodeWorkspace,
    search: SplitSearch,
    estimator: Estimator,
    context: ScoreContext,
    work: Workspace,
) -> None:
    values, n_levels = search.columns.values, search.columns.n_levels
    limit, sample, spare, attributes, outcomes = sampling
    n_nodes = n_rows = 0
    while tree.used[N_PENDING] and allows(allowance, tree, tree.pending[tree.used[N_PENDING] - 1], n_nodes, n_rows):
        tree.used[N_PENDING] -= 1
        node = tree.pending[tree.used[N_PENDING]]
        rows = tree.rows[tree.starts[node] : tree.starts[node + 1]]
        n_nodes, n_rows = n_nodes + 1, n_rows + len(rows)
        rows = sample[: fill_evaluation_sample(stream, rows, limit, spare, sample)]
        if _weigh_classes(tree, node, target, stop):
            continue
        is_light = tree.weight[node] < 1.999 * tree.min_node_weight  # the sides' weights are rounded
        best, cut = choose_split(
            rows, is_light, attributes, outcomes, stream, node_work, search, estimator, context, work
        )
        if best >= 0:
            split_node(tree, node, best, values[best], cut, work.levels.goes_left[: n_levels[best]])


def rows_of_leaves(
    tree: FlatTrees, constructs: tuple[Construct, ...], table: Table, min_row_weight: float
) -> Iterator[tuple[int, WeightedRows]]:
    """Each leaf's node and training rows. Dividing them again costs less than keeping every node's while growing."""
    again, numbers = GrowingTree(table, 0, min_row_weight, 0.0), [ROOT]
    values = with_constructs(table.values, constructs)
    while len(again.pending):
        place, rows = again.take()
        if tree.attribute[node := numbers[place]] == LEAF:
            yield node, WeightedRows(read_only(rows.rows.copy()), read_only(rows.weights.copy()), rows.weight)
        else:
            split = split_at(tree, node, table.n_levels)
            again.split(place, split, values[split.attribute])
            numbers += int(tree.link[node]), int(tree.link[node]) + 1
