"""CORElearn's random forest."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from pycorelearn import plugins
from pycorelearn._jit import Ints
from pycorelearn.data.table import Schema, Table
from pycorelearn.models.contract import Training
from pycorelearn.models.forest.bags import Bags
from pycorelearn.models.forest.ensemble import Ensemble
from pycorelearn.models.forest.fitting import grow_forest
from pycorelearn.models.forest.settings import ForestSettings
from pycorelearn.trees.flat import join_trees
from pycorelearn.trees.grower import GrownTree
from pycorelearn.trees.smoothing import smoothing_priors


@plugins.model("rf")
@dataclass(frozen=True, eq=False)
class Forest(Ensemble):
    """Trees grown on random samples of the rows, each node choosing among a few random attributes."""

    Settings = ForestSettings

    # Out-of-bag figures are worked out when they are asked for, from these two.
    table: Table
    bags: Bags

    @classmethod
    def fit(cls, training: Training, settings: ForestSettings) -> Self:
        grown, bags = grow_forest(training, settings)
        trees = join_trees([tree for tree, _ in grown])
        leaf_counts = _moved_together(grown, training.table.n_classes)
        return cls(trees, leaf_counts, smoothing_priors(training.table.class_counts()), training.table, bags)

    @classmethod
    def uses_costs(cls, settings: ForestSettings) -> bool:
        return any(each.uses_costs() for each in settings.estimations())

    @classmethod
    def idle_fields(cls, settings: ForestSettings) -> set[str]:
        return settings.idle_fields()

    def check(self, schema: Schema) -> None:
        super().check(schema)
        self.table.check(schema)
        self.bags.check(self.n_trees, self.table.n_rows)


def _moved_together(grown: list[GrownTree], n_classes: int) -> Ints:
    """Empties the list on the way: with many classes the counts are most of a forest, and must not be held twice."""
    end = sum(len(tree.leaf_counts) for tree in grown)
    leaf_counts = np.empty((end, n_classes), dtype=np.int32)
    while grown:
        own = grown.pop().leaf_counts
        leaf_counts[end - len(own) : end], end = own, end - len(own)
    return leaf_counts
