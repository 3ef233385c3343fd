"""What is particular to a regression tree in growth: a model in every node, and the stopping rules."""

import functools
import math
from typing import NamedTuple

import numpy as np

from pycorelearn._jit import Ints, inlined, kernel, read_only
from pycorelearn.estimators.regression.lookup import estimator_named
from pycorelearn.estimators.regression.sample import NodeSample
from pycorelearn.estimators.regression.settings import LeafKind
from pycorelearn.estimators.regression.variance import MeanSquaredError
from pycorelearn.models.reg_tree.leaves import Leaves
from pycorelearn.models.reg_tree.nodes import Nodes
from pycorelearn.models.reg_tree.settings import RegTreeSettings
from pycorelearn.random.r_stream import Stream
from pycorelearn.splitting.by_variance import VarianceSearch, choose_split, variance_search
from pycorelearn.splitting.constructs import Construct
from pycorelearn.splitting.regression import RegressionNode
from pycorelearn.trees.flat import FlatTrees
from pycorelearn.trees.fractional import WeightedRows
from pycorelearn.trees.growing import N_PENDING, Allowance, TreeArrays, allows, size_of, split_node
from pycorelearn.trees.growth import Effort, NodeRecorder, grow_tree
from pycorelearn.trees.members import Members
from pycorelearn.trees.single import ROOT


class ModelTree(NamedTuple):
    tree: FlatTrees
    nodes: Nodes
    members: Members
    constructs: list[Construct]


class _StopRules(NamedTuple):
    min_weight: float
    min_share_of_root: float
    min_deviation: float


def grow(everything: NodeSample, leaves: Leaves, settings: RegTreeSettings) -> ModelTree:
    """The nodes' numbers depend on how many were taken at a time, until `prune` gives them new ones."""
    models = _NodeModels(everything, leaves, settings)
    tree, constructs = grow_tree(models, settings)
    nodes = Nodes.joined(models.nodes)
    members = Members(read_only(np.concatenate(models.rows)), read_only(np.append(0, nodes.size.cumsum())))
    return ModelTree(tree, nodes, members, constructs)


class _NodeModels(NodeRecorder):
    """A node's only note is its model's squared error. All the nodes that are new are fitted together."""

    def __init__(self, everything: NodeSample, leaves: Leaves, settings: RegTreeSettings) -> None:
        super().__init__(leaves.table, 1, settings)
        self._everything, self._leaves, self._settings = everything, leaves, settings
        self.nodes, self.rows, self._n_fitted = list[Nodes](), list[Ints](), 0
        self.record_new_nodes()
        least_deviation = settings.min_share_of_spread * self.nodes[0].deviation[0]
        self._stop = _StopRules(float(settings.min_tree_node), float(settings.min_share_of_root), least_deviation)

    def record_new_nodes(self) -> None:
        tree, first, end = self.tree.arrays, self._n_fitted, self.tree.n_nodes
        if first < end:
            own, starts = slice(tree.starts[first], tree.starts[end]), tree.starts[first : end + 1] - tree.starts[first]
            self.rows.append(read_only(tree.rows[own].copy()))
            self.nodes.append(self._leaves.fit(Members(self.rows[-1], read_only(starts)), tree.row_weights[own]))
            tree.notes[first:end, 0], self._n_fitted = self.nodes[-1].squared_error, end

    def compiled_effort(self) -> Effort | None:
        if estimator_named(self._settings.regression_estimator) is not MeanSquaredError:
            return None
        scoring, n_levels = self._settings.scoring, self.table.n_levels
        n_candidates = (scoring.n_sampled_cuts or self.table.n_rows) if scoring.binary_evaluation else 0
        n_terms = len(self._leaves.numeric) + 1 if scoring.leaves.is_linear else 0
        fitting = n_terms**2 * (30 if scoring.leaves.kind is LeafKind.MDL_LINE else 1 + n_terms // 100)
        per_node = int(n_levels.sum()) * (1 + scoring.n_scored_divisions)
        return Effort(per_node, len(n_levels) * (1 + n_candidates // 16) + fitting)

    def take_nodes(self, allowance: Allowance) -> None:
        _take_nodes(self.tree.arrays, allowance, self._stop, self._search, self._everything.stream)

    @functools.cached_property
    def _search(self) -> VarianceSearch:
        return variance_search(self.table, self._settings.scoring)

    def scorer(self, node: int, rows: WeightedRows) -> RegressionNode | None:
        if _must_stop(self.tree.arrays, node, self._stop):
            return None
        sample = self._everything.within(rows.rows, rows.weights)
        return RegressionNode(self._settings.regression_estimator, sample, self._settings.max_greedy_levels)

    def judge(self, scorer: RegressionNode) -> RegressionNode:
        estimator = self._settings.construction_estimator
        return scorer if estimator == self._settings.regression_estimator else scorer.under(estimator)


@inlined
def _must_stop(tree: TreeArrays, node: int, rules: _StopRules) -> bool:
    return (
        tree.weight[node] <= rules.min_weight
        or tree.weight[node] / tree.weight[ROOT] <= rules.min_share_of_root
        or math.sqrt(tree.notes[node, 0]) <= rules.min_deviation
    )


@inlined
def _count_next_nodes(tree: TreeArrays, allowance: Allowance, most_rows_without_draws: int) -> int:
    """How many can be taken from the top at once. The order matters only to the stream, so just one may draw."""
    n_nodes = n_rows = n_drawing = 0
    while n_nodes < tree.used[N_PENDING]:
        node = tree.pending[tree.used[N_PENDING] - 1 - n_nodes]
        n_drawing += size_of(tree, node) > most_rows_without_draws
        if n_drawing > 1 or not allows(allowance, tree, node, n_nodes, n_rows):
            break
        n_nodes, n_rows = n_nodes + 1, n_rows + size_of(tree, node)
    return n_nodes


@kernel
def _take_nodes(
    tree: TreeArrays, allowance: Allowance, stop: _StopRules, search: VarianceSearch, stream: Stream
) -> None:
    """Their children must wait for the next call, since only a node's model can tell whether it stops."""
    n_nodes = _count_next_nodes(tree, allowance, search.most_rows_without_draws)
    tree.used[N_PENDING] -= n_nodes
    goes_left = np.empty(len(search.goes_left), dtype=np.bool_)
    for node in tree.pending[tree.used[N_PENDING] : tree.used[N_PENDING] + n_nodes].copy():
        if not _must_stop(tree, node, stop):
            own = slice(tree.starts[node], tree.starts[node + 1])
            best, cut = choose_split(tree.rows[own], tree.row_weights[own], search, stream, goes_left)
            if best >= 0:
                split_node(tree, node, best, search.values[best], cut, goes_left[: search.n_levels[best]])
