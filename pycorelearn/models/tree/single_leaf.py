"""Nearest neighbours and naive Bayes: trees that are never split. With no attribute left they predict the priors."""

from dataclasses import dataclass
from typing import ClassVar, Self

from pycorelearn import plugins
from pycorelearn.data.table import Schema
from pycorelearn.errors import require_intact
from pycorelearn.estimators.outliers import warn_of_outliers
from pycorelearn.models.training import Training
from pycorelearn.models.tree.bayes import BayesLeaf
from pycorelearn.models.tree.classifier import TreeClassifier
from pycorelearn.models.tree.growth import lone_leaf
from pycorelearn.models.tree.neighbours import NeighbourLeaves
from pycorelearn.models.tree.settings import (
    BayesPrediction,
    BayesSettings,
    Binning,
    KernelPrediction,
    LeafModel,
    NeighbourPrediction,
    NeighbourSettings,
)
from pycorelearn.random.r_stream import stream_for
from pycorelearn.splitting.classification import ClassificationNode
from pycorelearn.splitting.setup import ClassificationSetup
from pycorelearn.trees.fractional import all_rows


class _SingleLeaf(TreeClassifier):
    own_leaf_model: ClassVar[LeafModel]

    def check(self, schema: Schema) -> None:
        super().check(schema)
        require_intact(self.leaf_model in (self.own_leaf_model, LeafModel.MAJORITY), "its leaves")


@plugins.model("knn")
@dataclass(frozen=True, eq=False)
class NearestNeighbours(_SingleLeaf):
    """Each of the nearest training rows has one vote."""

    title = "nearest-neighbour model"
    own_leaf_model = LeafModel.NEIGHBOURS
    Settings = NeighbourSettings
    PredictionSettings: ClassVar[type] = NeighbourPrediction

    @classmethod
    def fit(cls, training: Training, settings: NeighbourSettings) -> Self:
        table = training.table
        if not table.n_attributes:
            return cls(*lone_leaf(table), table.n_levels, LeafModel.MAJORITY)
        warn_of_outliers(training.schema, table, settings.different_share)
        neighbours = NeighbourLeaves.of(table, [all_rows(table.n_rows)], settings.equal_share, settings.different_share)
        return cls(*lone_leaf(table), table.n_levels, cls.own_leaf_model, neighbours)


@plugins.model("knnKernel")
@dataclass(frozen=True, eq=False)
class KernelNeighbours(NearestNeighbours):
    """The votes of the nearest training rows fall off with distance, along a Gaussian curve."""

    title = "kernel-weighted nearest-neighbour model"
    own_leaf_model = LeafModel.KERNEL
    PredictionSettings = KernelPrediction


@plugins.model("bayes")
@dataclass(frozen=True, eq=False)
class NaiveBayes(_SingleLeaf):
    """Naive Bayes on levels and on binned numbers."""

    title = "naive Bayes model"
    own_leaf_model = LeafModel.BAYES
    Settings = BayesSettings
    PredictionSettings = BayesPrediction

    @classmethod
    def fit(cls, training: Training, settings: BayesSettings) -> Self:
        table, everything = training.table, all_rows(training.table.n_rows)
        if not table.n_attributes:
            return cls(*lone_leaf(table), table.n_levels, LeafModel.MAJORITY)
        if "different_share" not in cls.idle_fields(settings):
            warn_of_outliers(training.schema, table, settings.estimation.relief.different_share)
        if settings.may_draw():
            setup = ClassificationSetup.prepare(table, training.costs, settings.estimation, settings.threads)
            root = ClassificationNode.of_all_rows(setup, stream_for(training.seed))
            leaf = BayesLeaf.in_node(table, root, settings)
        else:
            leaf = BayesLeaf.on_rows(table, everything.rows, settings)
        return cls(*lone_leaf(table), table.n_levels, LeafModel.BAYES, bayes=(leaf,))

    @classmethod
    def uses_costs(cls, settings: BayesSettings) -> bool:
        return settings.bayes_discretization == Binning.GREEDY and settings.estimation.uses_costs()

    @classmethod
    def idle_fields(cls, settings: BayesSettings) -> set[str]:
        estimation = settings.estimation
        if settings.bayes_discretization != Binning.GREEDY:
            return {*vars(estimation), *vars(estimation.relief)} - {"n_evaluation_rows"}
        for_splits = {"min_side", "binary_evaluation", "binary_numeric", "max_exhaustive_levels", "max_greedy_levels"}
        return (estimation.idle_fields() - {"n_sampled_cuts", "lookahead"}) | for_splits | {"n_bins"}
