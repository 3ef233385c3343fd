"""What is particular to a regression tree in growth: a model in every node, and the stopping rules."""

import functools
import math
from typing import NamedTuple

import numpy as np

from pycorelearn._jit import Ints, inlined, kernel, read_only
from pycorelearn.data.table import Table
from pycorelearn.estimators.regression.lookup import estimator_named
from pycorelearn.estimators.regression.relief import RankedRelief, ReliefWithError
from pycorelearn.estimators.regression.sample import NodeSample
from pycorelearn.estimators.regression.settings import LeafKind
from pycorelearn.estimators.regression.variance import MeanSquaredError
from pycorelearn.estimators.sampling import ALL_ROWS
from pycorelearn.models.reg_tree.leaves import Leaves
from pycorelearn.models.reg_tree.nodes import Nodes
from pycorelearn.models.reg_tree.settings import RegTreeSettings
from pycorelearn.random.r_stream import Stream
from pycorelearn.splitting.by_variance import (
    VarianceSearch,
    VarianceWorkspace,
    choose_split,
    variance_search,
    variance_workspace,
)
from pycorelearn.splitting.construction import ConstructiveSplitter, WidenedTable
from pycorelearn.splitting.constructs import CONJUNCTION_CUT, Construct
from pycorelearn.splitting.regression import RegressionNode
from pycorelearn.trees.flat import FlatTrees
from pycorelearn.trees.fractional import WeightedRows
from pycorelearn.trees.growing import N_PENDING, Allowance, TreeArrays, allows, size_of, split_node
from pycorelearn.trees.growth import Effort, NodeRecorder, grow_tree
from pycorelearn.trees.members import Members
from pycorelearn.trees.single import ROOT

_ROUNDING = 1e-9


class ModelTree(NamedTuple):
    tree: FlatTrees
    nodes: Nodes
    members: Members
    constructs: list[Construct]


class _StopRules(NamedTuple):
    min_weight: float
    min_share_of_root: float
    min_deviation: float
    most_rows_without_draws: int  # the search of such a node, and of all below it, draws nothing
    constructs: bool  # a search for them also leaves a trace in their cache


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
        self._work: VarianceWorkspace | None = None
        self._columns = WidenedTable(self.table, np.arange(self.table.n_attributes))
        self.record_new_nodes()
        least_deviation = settings.min_share_of_spread * self.nodes[0].deviation[0]
        least_sizes = float(settings.min_tree_node), float(settings.min_share_of_root)
        traces = _most_rows_without_draws(self.table, settings), settings.construction.is_on
        self._stop = _StopRules(*least_sizes, least_deviation, *traces)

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
        n_rows = min(allowance.n_rows, self.table.n_rows)
        if self._work is None or len(self._work.places) < n_rows:
            self._work = variance_workspace(self._search, n_rows)
        named = self._columns.attributes, self.table.n_attributes
        _take_nodes(self.tree.arrays, allowance, self._stop, self._search, *named, self._everything.stream, self._work)

    def include_cached(self, splitter: ConstructiveSplitter) -> bool:
        widened = splitter.widened_table()
        if widened and widened is not self._columns:
            self._columns, self._search = widened, variance_search(widened.table, self._settings.scoring)
            self._work = None
        return bool(widened)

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


def _most_rows_without_draws(table: Table, settings: RegTreeSettings) -> int:
    scoring, estimator = settings.scoring, estimator_named(settings.regression_estimator)
    if estimator is not MeanSquaredError:
        takes_all_rows = issubclass(estimator, RankedRelief | ReliefWithError) and scoring.relief_iterations == ALL_ROWS
        if not takes_all_rows or table.n_levels.max(initial=0) > settings.max_greedy_levels:
            return 0
    samples_cuts = (scoring.binary_evaluation or estimator is not MeanSquaredError) and not table.n_levels.all()
    most_rows = scoring.n_sampled_cuts + 1 if samples_cuts and scoring.n_sampled_cuts else table.n_rows
    return min(most_rows, scoring.n_evaluation_rows or table.n_rows)


@inlined
def _must_stop(tree: TreeArrays, node: int, rules: _StopRules) -> bool:
    # CORElearn goes on to search a node that is too light for two children, which matters only if that leaves a trace.
    is_too_light = tree.weight[node] < (2 - _ROUNDING) * rules.min_weight and not rules.constructs
    return (
        tree.weight[node] <= rules.min_weight
        or (is_too_light and size_of(tree, node) <= rules.most_rows_without_draws)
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
    tree: TreeArrays,
    allowance: Allowance,
    stop: _StopRules,
    search: VarianceSearch,
    attributes: Ints,
    n_attributes: int,
    stream: Stream,
    work: VarianceWorkspace,
) -> None:
    """Their children must wait for the next call, since only a node's model can tell whether it stops."""
    n_nodes = _count_next_nodes(tree, allowance, stop.most_rows_without_draws)
    tree.used[N_PENDING] -= n_nodes
    # They move up to the end of the stack, out of their children's way.
    taken = tree.pending[len(tree.pending) - n_nodes :]
    for i in range(n_nodes):
        taken[i] = tree.pending[tree.used[N_PENDING] + i]
    for node in taken:
        if not _must_stop(tree, node, stop):
            own = slice(tree.starts[node], tree.starts[node + 1])
            best, cut = choose_split(tree.rows[own], tree.row_weights[own], search, stream, work)
            if best >= 0:
                n_levels = search.n_levels[best]
                if n_levels and attributes[best] >= n_attributes:
                    n_levels, cut = 0, CONJUNCTION_CUT
                split_node(tree, node, attributes[best], search.values[best], cut, work.goes_left[:n_levels])
