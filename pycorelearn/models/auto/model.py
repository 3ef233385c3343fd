"""The model rfAuto."""

import functools
from dataclasses import dataclass, replace
from typing import Annotated, Any, Self

import numpy as np

from pycorelearn import plugins
from pycorelearn._jit import Floats, read_only
from pycorelearn.binding import FromOption
from pycorelearn.data.table import Schema
from pycorelearn.errors import require_intact
from pycorelearn.models.auto.fitting import Mixer
from pycorelearn.models.auto.values import balanced_counts, by_node
from pycorelearn.models.forest.copies import copy_groups
from pycorelearn.models.forest.ensemble import Ensemble
from pycorelearn.models.forest.impurity import as_shares, gini_decreases
from pycorelearn.models.training import OutOfBagScores, Training
from pycorelearn.trees.flat import join_trees
from pycorelearn.trees.shrinkage import leaf_nodes, node_counts, shrunk_shares
from pycorelearn.trees.smoothing import smoothing_priors
from pycorelearn.trees.view import TreeView


@dataclass(frozen=True)
class AutoPrediction:
    threads: Annotated[int, FromOption("maxThreads")]


@dataclass(frozen=True)
class AutoSettings(AutoPrediction):
    n_trees: Annotated[int, FromOption("rfNoTrees")] = 320


@plugins.model("rfAuto")
@dataclass(frozen=True, eq=False)
class AutoForest(Ensemble):
    """A weighted mean of trees of several kinds, in which each node is shrunk towards its parent."""

    title = "self-tuning forest"
    takes_groups = takes_weights = True
    Settings = AutoSettings
    PredictionSettings = AutoPrediction  # type: ignore[assignment]

    strengths: Floats  # [tree]: of its shrinkage
    weights: Floats  # [tree]: their mean is 1
    left_out: OutOfBagScores | None = None  # an entry for each training row, so files do without it

    @classmethod
    def fit(cls, training: Training, settings: AutoSettings) -> Self:
        table, priors = training.table, smoothing_priors(training.class_totals())
        groups = copy_groups(table) if training.groups is None else training.groups
        mixer = Mixer.prepare(replace(training, groups=groups), priors, settings.threads)
        members = mixer.members(settings.n_trees)
        weights, sizes = mixer.weights(members), [len(each.bags.streams) for each in members]
        n_copies = table.n_rows - members[0].bags.n_units if training.groups is None else 0
        left_out = OutOfBagScores(table.target, mixer.out_of_bag_scores(members, weights), n_copies, training.weights)
        trees = join_trees([each.trees for each in members])
        leaf_counts = np.vstack([each.leaf_counts for each in members])
        strengths = np.repeat([each.strength for each in members], sizes)
        return cls(trees, leaf_counts, priors, strengths, np.repeat(weights, sizes), left_out)

    @classmethod
    def uses_costs(cls, settings: AutoSettings) -> bool:
        return True

    def out_of_bag_scores(self) -> OutOfBagScores | None:
        return self.left_out

    def leaf_values(self, settings: Any) -> Floats:
        return self._leaf_values

    def view(self, settings: Any = None) -> TreeView:
        """The shrinkage is part of the model, so there is no view without it."""
        counts = node_counts(self.trees, self.leaf_counts)
        return TreeView(splits=self.splits, weight=counts.sum(axis=1), value=self._node_values(), class_weights=counts)

    def impurity_shares(self, n_attributes: int) -> Floats:
        """From the shrunk values, in which the many small splits on noise count for little."""
        # A decrease is a square of values that hold the tree's weight, so it has that weight once too often.
        return as_shares(gini_decreases(self.view(), n_attributes, by_node(self.trees, 1 / self.weights)))

    @functools.cached_property
    def _leaf_values(self) -> Floats:
        return read_only(self._node_values()[leaf_nodes(self.trees)])

    def _node_values(self) -> Floats:
        counts = balanced_counts(self.trees, self.leaf_counts, self.priors)
        counts /= by_node(self.trees, self.strengths)[:, None]  # only the ratio of rows to strength matters
        values = shrunk_shares(self.trees, counts, 1.0)
        values *= by_node(self.trees, self.weights)[:, None]
        return values

    def check(self, schema: Schema) -> None:
        super().check(schema)
        for each in (self.strengths, self.weights):
            require_intact(
                each.shape == (self.n_trees,) and ((each > 1e-20) & (each < 1e20)).all(), "its trees' weights"
            )
        if self.left_out is not None:
            self.left_out.check(len(schema.classes))
