"""The model rfAuto."""

import functools
from dataclasses import dataclass, replace
from typing import Annotated, Any, Self

import numpy as np

from pycorelearn import plugins
from pycorelearn._jit import Bools, Floats, Ints, read_only
from pycorelearn._jobs import run_jobs
from pycorelearn.binding import FromOption
from pycorelearn.data.table import Schema
from pycorelearn.errors import require_intact
from pycorelearn.models.auto.fitting import Mixer, member_trees, mixed_scores
from pycorelearn.models.auto.values import balanced_counts, by_node
from pycorelearn.models.forest.absent_rows import OutOfBag
from pycorelearn.models.forest.bagged import BaggedForest
from pycorelearn.models.forest.copies import copy_groups
from pycorelearn.models.forest.impurity import as_shares, gini_decreases
from pycorelearn.models.forest.out_of_bag import add_leaves
from pycorelearn.models.training import OutOfBagScores, Training
from pycorelearn.trees.flat import join_trees, read_only_trees
from pycorelearn.trees.routing import find_leaves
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
@dataclass(frozen=True, eq=False, kw_only=True)
class AutoForest(BaggedForest):
    """A weighted mean of trees of several kinds, in which each node is shrunk towards its parent."""

    title = "self-tuning forest"
    Settings = AutoSettings
    PredictionSettings = AutoPrediction  # type: ignore[assignment]

    strengths: Floats  # [tree]: of its shrinkage
    weights: Floats  # [tree]: their mean is 1
    left_out: Floats | None = None  # [row, class]: the fit's `left_out_scores`, which come and go with the rows

    @classmethod
    def fit(cls, training: Training, settings: AutoSettings) -> Self:
        table, priors = training.table, smoothing_priors(training.class_totals())
        groups = copy_groups(table) if training.groups is None else training.groups
        mixer = Mixer.prepare(replace(training, groups=groups), priors, settings.threads)
        members = mixer.members(settings.n_trees)
        weights, sizes = mixer.weights(members), [len(each.bags.streams) for each in members]
        forest = cls(
            trees=join_trees([each.trees for each in members]),
            leaf_counts=np.vstack([each.leaf_counts for each in members]),
            priors=priors,
            rows=table,
            bags=replace(members[0].bags, streams=np.vstack([each.bags.streams for each in members])),
            strengths=np.repeat([each.strength for each in members], sizes),
            weights=np.repeat(weights, sizes),
        )
        scores = mixer.out_of_bag_scores(members, weights)
        del mixer, members  # the ranks, and a second copy of the trees
        return replace(forest, left_out=forest.left_out_scores(table.values, settings)[1] if scores is None else scores)

    @classmethod
    def uses_costs(cls, settings: AutoSettings) -> bool:
        return True

    def out_of_bag_scores(self) -> OutOfBagScores | None:
        return None if self.left_out is None else OutOfBagScores(self.table.target, self.left_out, self.bags.weights)

    def left_out_scores(self, values: Floats, settings: AutoPrediction) -> tuple[Bools, Floats]:
        """They are added in the order of the fit, whatever thread routes the rows, and so are the fit's to the bit."""
        trees, values, n_rows = read_only_trees(self.trees), read_only(values), self.table.n_rows
        leaf_values, members = read_only(self._shrunk_shares()[leaf_nodes(trees)]), member_trees(self.n_trees)

        def route(tree: int) -> tuple[Ints, Ints]:
            return (rows := self.bags.left_out(tree)), find_leaves(trees, tree, values, rows)

        def totals(member: Ints) -> Floats:
            sums = np.zeros((n_rows, len(self.priors)))
            for rows, leaves in run_jobs(route, member.tolist(), threads=settings.threads, unit="trees", local=True):
                add_leaves(leaf_values, leaves, rows, sums)
            return sums

        weights = self.weights[[member[0] for member in members]]
        return np.ones(n_rows, dtype=np.bool_), mixed_scores(map(totals, members), weights, self.priors)

    def without_rows(self, figures: OutOfBag | None = None, rule: str = "") -> Self:
        return replace(super().without_rows(figures, rule), left_out=None)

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
        values = self._shrunk_shares()
        values *= by_node(self.trees, self.weights)[:, None]
        return values

    def _shrunk_shares(self) -> Floats:
        counts = balanced_counts(self.trees, self.leaf_counts, self.priors)
        counts /= by_node(self.trees, self.strengths)[:, None]  # only the ratio of rows to strength matters
        return shrunk_shares(self.trees, counts, 1.0)

    def check(self, schema: Schema) -> None:
        super().check(schema)
        for each in (self.strengths, self.weights):
            require_intact(
                each.shape == (self.n_trees,) and ((each > 1e-20) & (each < 1e20)).all(), "its trees' weights"
            )
        if self.left_out is not None:
            fits = self.rows is not None and self.left_out.shape == (self.rows.n_rows, len(schema.classes))
            require_intact(fits and ((self.left_out >= 0) & (self.left_out <= 1)).all(), "its out-of-bag scores")
