"""CORElearn's regression tree."""

from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple, Self

import numpy as np

from pycorelearn import plugins
from pycorelearn._jit import Floats, Ints, read_only
from pycorelearn.data.table import Schema, Table
from pycorelearn.errors import require_intact
from pycorelearn.estimators.outliers import warn_of_outliers
from pycorelearn.estimators.regression.lookup import estimator_named
from pycorelearn.estimators.regression.sample import NodeSample
from pycorelearn.estimators.regression.settings import LeafKind, LeafSettings
from pycorelearn.models.reg_tree import printing
from pycorelearn.models.reg_tree.growth import grow
from pycorelearn.models.reg_tree.leaves import Leaves
from pycorelearn.models.reg_tree.nodes import Nodes, line_predictions
from pycorelearn.models.reg_tree.pruning import prune
from pycorelearn.models.reg_tree.settings import RegTreePrediction, RegTreeSettings
from pycorelearn.models.single_tree import TreeModel
from pycorelearn.models.training import Training
from pycorelearn.neighbours.differences import ramps_of
from pycorelearn.random.r_stream import stream_for
from pycorelearn.splitting.constructs import Construct, with_constructs
from pycorelearn.trees.blending import NodePredictor, predict_at, predict_through, weigh_branches
from pycorelearn.trees.constructed import check_tree_and_constructs, keep_used
from pycorelearn.trees.flat import FlatTrees
from pycorelearn.trees.members import Members
from pycorelearn.trees.node_models import Line, NeighbourModel, NodeModels
from pycorelearn.trees.printing import Sideways
from pycorelearn.trees.splits import Splits
from pycorelearn.trees.view import Blend, TreeView, branch_weights


class TrainingRows(NamedTuple):
    """What leaves that look for neighbours must remember."""

    table: Table
    members: Members
    equal_share: float
    different_share: float

    def check(self, schema: Schema, sizes: Ints) -> None:
        self.table.check(schema)
        rows, starts = self.members
        types_fit = rows.ndim == starts.ndim == 1 and rows.dtype == starts.dtype == np.int64
        sizes_fit = types_fit and sizes.max() <= len(rows) and np.array_equal(starts, np.append(0, sizes).cumsum())
        require_intact(sizes_fit and starts[-1] == len(rows), "the rows of its nodes")
        require_intact(0 <= rows.min() <= rows.max() < self.table.n_rows, "the rows of its nodes")
        require_intact(0 <= self.equal_share <= 1 and 0 <= self.different_share <= 1, "its distances")


@plugins.model("regTree")
@dataclass(frozen=True, eq=False)
class RegressionTree(TreeModel):
    """A binary tree with a model of the target in every node."""

    title = "regression tree"
    Settings = RegTreeSettings
    PredictionSettings = RegTreePrediction
    regression = True

    tree: FlatTrees
    nodes: Nodes
    n_levels: Ints
    leaves: LeafSettings
    training_rows: TrainingRows | None
    constructs: tuple[Construct, ...] = ()

    @classmethod
    def fit(cls, training: Training, settings: RegTreeSettings) -> Self:
        table, scoring = training.table, settings.scoring
        if "different_share" not in settings.idle_fields():
            in_target = any(estimator_named(name).is_relief for name in settings.estimators())
            warn_of_outliers(training.schema, table, scoring.different_share, in_target=in_target)
        everything = NodeSample.of_all_rows(table, scoring, stream_for(training.seed))
        leaves = Leaves(table, everything.ramps, scoring.leaves, scoring.threads)
        tree, nodes, members, constructs = prune(grow(everything, leaves, settings), leaves, settings)
        tree, used = keep_used(tree, constructs, table.n_attributes)
        remembered = TrainingRows(table, members, scoring.equal_share, scoring.different_share)
        return cls(tree, nodes, table.n_levels, scoring.leaves, remembered if scoring.leaves.is_local else None, used)

    @classmethod
    def idle_fields(cls, settings: RegTreeSettings) -> set[str]:
        # Those that predictions also take are reported by `idle_prediction_fields`, so that they are reported once.
        return settings.idle_fields() - {"n_neighbours", "kernel_width"}

    def idle_prediction_fields(self) -> set[str]:
        return {"n_neighbours", "kernel_width"} - self.leaves.used_fields()

    def predict(self, values: Floats, settings: RegTreePrediction) -> Floats:
        own, tested = self._node_predictor(values, settings), with_constructs(values, self.constructs)
        weights = weigh_branches(self.tree, self.nodes.weight)
        return predict_through(self.tree, weights, tested, own, settings.smoothing_value)

    def view(self, settings: RegTreePrediction | None = None) -> TreeView:
        nodes, smoothing = self.nodes, settings.smoothing_value if settings else 0
        own, parents = branch_weights(self.tree, nodes.weight)
        constant = self.leaves.kind <= LeafKind.MEDIAN
        models = NodeModels(
            "nearest neighbours" if self.leaves.is_local else "line",
            partial(self._parameters, settings or self.leaves),
            lambda node, values: predict_at(self._node_predictor(values, settings), node, values.shape[1]),
        )
        return TreeView(
            splits=Splits.of_binary(self.tree, missing_both_ways=True, constructs=self.constructs),
            weight=nodes.weight,
            value=nodes.coefficients[:, -1].clip(nodes.lowest, nodes.highest) if constant else nodes.mean,
            missing_share=own / parents,
            models=None if constant else models,
            blend=Blend(smoothing / (own + smoothing), smoothing / (nodes.weight + smoothing)) if smoothing else None,
        )

    def _parameters(self, settings: RegTreePrediction | LeafSettings, node: int) -> Line | NeighbourModel:
        if self.training_rows is not None:
            width = None if self.leaves.kind is LeafKind.NEIGHBOURS else settings.kernel_width
            return NeighbourModel(self.training_rows.members.of(node), settings.n_neighbours, width)
        nodes, line = self.nodes, self.nodes.coefficients[node]
        attributes = np.flatnonzero(self.n_levels == 0)[terms := np.flatnonzero(line[:-1])]
        limits = nodes.lowest[node], nodes.highest[node]
        return Line(line[-1], attributes, line[terms], nodes.fill_in[node, attributes], *limits)

    def display(self, schema: Schema, dot: bool) -> str:
        layout = Sideways(self.tree, self.constructs, schema)
        leaves = self.nodes.take(np.array(layout.leaves))
        descriptions = printing.descriptions(leaves, self.leaves, schema)
        if dot:
            return layout.dot("dotRegressionTree", descriptions)
        return layout.text() + printing.table_of_leaves(leaves, descriptions)

    def check(self, schema: Schema) -> None:
        levels_fit = self.n_levels.dtype == np.int64 and np.array_equal(self.n_levels, schema.n_levels)
        require_intact(levels_fit and not schema.classes, "its columns")
        check_tree_and_constructs(self.tree, self.constructs, self.n_levels)
        require_intact(len(self.tree.roots) == 2, "its roots")
        self.nodes.check(len(self.tree.attribute), self.n_levels)
        known = self.leaves.regression_leaf_model in tuple(LeafKind) and self.leaves.n_neighbours >= 0
        require_intact(known and self.leaves.is_local == (self.training_rows is not None), "its leaves")
        if self.training_rows is not None:
            self.training_rows.check(schema, self.nodes.size)

    def _node_predictor(self, values: Floats, settings: RegTreePrediction | None) -> NodePredictor:
        if self.training_rows is None:
            numeric = read_only(np.flatnonzero(self.n_levels == 0))
            return lambda nodes, rows: line_predictions(self.nodes, nodes, values, numeric, rows)
        table, members, *shares = self.training_rows
        given, threads = settings or self.leaves, settings.threads if settings else 1
        chosen = replace(self.leaves, n_neighbours=given.n_neighbours, kernel_width=given.kernel_width)
        leaves = Leaves(table, ramps_of(table.values, table.n_levels, *shares), chosen, threads)
        return partial(leaves.predict, self.nodes, members, values)
