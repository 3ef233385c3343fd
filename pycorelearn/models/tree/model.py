"""CORElearn's classification tree."""

from dataclasses import dataclass
from typing import Self

from pycorelearn import plugins
from pycorelearn.estimators.outliers import warn_of_outliers
from pycorelearn.models.single_tree import TreeModel
from pycorelearn.models.training import Training
from pycorelearn.models.tree.bayes import BayesLeaf
from pycorelearn.models.tree.classifier import TreeClassifier
from pycorelearn.models.tree.growth import grow_and_prune, lone_leaf, rows_of_leaves
from pycorelearn.models.tree.neighbours import NeighbourLeaves
from pycorelearn.models.tree.settings import Binning, LeafModel, TreePrediction, TreeSettings

_BY_NEIGHBOURS = (LeafModel.NEIGHBOURS, LeafModel.KERNEL)


@plugins.model("tree")
@dataclass(frozen=True, eq=False)
class DecisionTree(TreeClassifier, TreeModel):
    """A binary tree, pruned by the m-estimate of its error, with a model in each leaf."""

    title = "decision tree"
    Settings = TreeSettings
    PredictionSettings = TreePrediction

    @classmethod
    def fit(cls, training: Training, settings: TreeSettings) -> Self:
        table, leaf_model = training.table, LeafModel(settings.leaf_model)
        if not table.n_attributes:
            return cls(*lone_leaf(table), table.n_levels, LeafModel.MAJORITY)
        if "different_share" not in cls.idle_fields(settings):
            warn_of_outliers(training.schema, table, settings.estimation.relief.different_share)
        grown, constructs, early_bayes = grow_and_prune(training, settings)
        if leaf_model == LeafModel.MAJORITY:
            return cls(*grown, table.n_levels, leaf_model, constructs=constructs)
        # Leaves are numbered in the order of their nodes.
        leaves = dict(sorted(rows_of_leaves(grown.tree, constructs, table, settings.min_row_weight)))
        if leaf_model == LeafModel.BAYES:
            bayes = (early_bayes[node] or BayesLeaf.on_rows(table, leaves[node].rows, settings) for node in leaves)
            return cls(*grown, table.n_levels, leaf_model, bayes=tuple(bayes), constructs=constructs)
        relief = settings.estimation.relief
        neighbours = NeighbourLeaves.of(table, list(leaves.values()), relief.equal_share, relief.different_share)
        return cls(*grown, table.n_levels, leaf_model, neighbours, constructs=constructs)

    @classmethod
    def uses_costs(cls, settings: TreeSettings) -> bool:
        return any(estimation.uses_costs() for estimation in settings.estimations())

    @classmethod
    def idle_fields(cls, settings: TreeSettings) -> set[str]:
        idle = set.intersection(*(estimation.idle_fields() for estimation in settings.estimations()))
        idle = (idle - settings.construction.used_fields()) | settings.construction.idle_fields()
        if settings.leaf_model in _BY_NEIGHBOURS:
            idle -= {"equal_share", "different_share"}
        if settings.leaf_model != LeafModel.BAYES:
            idle |= {"bayes_discretization", "n_bins"}
        elif settings.bayes_discretization == Binning.GREEDY:
            idle = (idle - {"n_sampled_cuts", "lookahead"}) | {"n_bins"}
        if not settings.estimation.heeds_min_relief_estimate():
            idle.add("min_relief_estimate")
        return idle if settings.pruner else idle | {"pruning_m"}

    def idle_prediction_fields(self) -> set[str]:
        if self.leaf_model not in _BY_NEIGHBOURS:
            return {"n_neighbours", "kernel_width"}
        return {"smoother", "smoothing_value"} | (set() if self.leaf_model == LeafModel.KERNEL else {"kernel_width"})
