"""CORElearn's random forest."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from pycorelearn import plugins
from pycorelearn._jit import Bools, Floats, Ints
from pycorelearn.models.forest.bagged import BaggedForest
from pycorelearn.models.forest.fitting import grow_forest
from pycorelearn.models.forest.out_of_bag import out_of_bag_sums
from pycorelearn.models.forest.settings import ForestPrediction, ForestSettings
from pycorelearn.models.training import Training
from pycorelearn.trees.flat import join_trees
from pycorelearn.trees.forest_growth.compiled import GrownTree
from pycorelearn.trees.smoothing import smoothing_priors


@plugins.model("rf")
@dataclass(frozen=True, eq=False)
class Forest(BaggedForest):
    """Trees grown on random samples of the rows, each node choosing among a few random attributes."""

    Settings = ForestSettings

    @classmethod
    def fit(cls, training: Training, settings: ForestSettings) -> Self:
        grown, bags = grow_forest(training, settings)
        trees = join_trees([tree for tree, _ in grown])
        leaf_counts = _moved_together(grown, training.table.n_classes)
        return cls(trees, leaf_counts, smoothing_priors(training.class_totals()), training.table, bags)

    @classmethod
    def uses_costs(cls, settings: ForestSettings) -> bool:
        return any(each.uses_costs() for each in settings.estimations())

    @classmethod
    def idle_fields(cls, settings: ForestSettings) -> set[str]:
        return settings.idle_fields()

    def left_out_scores(self, values: Floats, settings: ForestPrediction) -> tuple[Bools, Floats]:
        scored, sums = out_of_bag_sums(self, self.leaf_values(settings), values)
        return scored, sums / sums.sum(axis=1, keepdims=True)


def _moved_together(grown: list[GrownTree], n_classes: int) -> Ints:
    """Empties the list on the way: with many classes the counts are most of a forest, and must not be held twice."""
    end = sum(len(tree.leaf_counts) for tree in grown)
    leaf_counts = np.empty((end, n_classes), dtype=np.int32)
    while grown:
        own = grown.pop().leaf_counts
        leaf_counts[end - len(own) : end], end = own, end - len(own)
    return leaf_counts
