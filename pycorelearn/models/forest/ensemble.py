"""Trees that vote: the part of a forest that predicts."""

import functools
from dataclasses import dataclass
from typing import NoReturn

import numpy as np

from pycorelearn import plugins
from pycorelearn._jit import Floats, Ints, kernel, read_only
from pycorelearn._jobs import run_jobs
from pycorelearn.checks import integer
from pycorelearn.data.table import Schema
from pycorelearn.errors import NotSupportedError, require_intact
from pycorelearn.estimators.counts import total
from pycorelearn.models.contract import Model
from pycorelearn.models.forest.impurity import as_shares, gini_decreases
from pycorelearn.models.forest.settings import ForestPrediction
from pycorelearn.models.single_tree import TreeModel
from pycorelearn.models.training import Training
from pycorelearn.trees import flat
from pycorelearn.trees.routing import BLOCK, add_leaf_values
from pycorelearn.trees.shrinkage import leaf_nodes, node_counts, shrunk_shares
from pycorelearn.trees.smoothing import HIERARCHICAL
from pycorelearn.trees.splits import Splits
from pycorelearn.trees.view import Combination, TreeView

# Rows times trees in one job of a prediction: a few hundredths of a second.
_ROUTES_PER_JOB = 500_000
_CELLS_PER_BLOCK = 200_000


@dataclass(frozen=True, eq=False)
class Ensemble(Model):
    title = "random forest"
    is_forest = True
    PredictionSettings = ForestPrediction

    trees: flat.FlatTrees
    leaf_counts: Ints  # [leaf, class]
    priors: Floats

    @property
    def n_trees(self) -> int:
        return len(self.trees.roots) - 1

    def predict(self, values: Floats, settings: ForestPrediction) -> Floats:
        trees, leaf_values = flat.read_only_trees(self.trees), self.leaf_values(settings)
        n_rows, per_job = values.shape[1], max(BLOCK, _ROUTES_PER_JOB // self.n_trees)
        sums = np.zeros((n_rows, len(self.priors)))

        def add_block(start: int) -> None:
            block = sums[start : start + per_job]
            add_leaf_values(trees, leaf_values, values, np.arange(start, start + len(block)), block)
            _to_shares(block)

        list(run_jobs(add_block, range(0, n_rows, per_job), threads=settings.threads, unit="blocks", local=True))
        return sums

    def leaf_values(self, settings: ForestPrediction) -> Floats:
        """What each leaf adds to a row's sums. The latest table is kept, for callers who predict row by row."""
        by_node = (smoother := settings.smoothing.smoother) == HIERARCHICAL
        key = (settings.vote_by_class, settings.smoothing, by_node or plugins.smoothers.get(smoother))
        if (values := self._latest_leaf_values.get(key)) is None:
            values = self._values(node_counts(self.trees, self.leaf_counts) if by_node else self.leaf_counts, settings)
            values = read_only(values[leaf_nodes(self.trees)] if by_node else values)
            self._latest_leaf_values.clear()
            self._latest_leaf_values[key] = values
        return values

    def _values(self, counts: Floats | Ints, settings: ForestPrediction) -> Floats:
        """`counts` are those of all nodes, or unless the smoothing is hierarchical, of the leaves."""
        if settings.vote_by_class:
            return (counts.argmax(axis=1)[:, None] == np.arange(len(self.priors))).astype(np.float64)
        if settings.smoothing.smoother == HIERARCHICAL:
            return shrunk_shares(self.trees, counts, settings.smoothing.smoothing_value)
        # In blocks, since a smoother makes several arrays as large as the one that it is given.
        values, per_block = np.empty(counts.shape), 1 + _CELLS_PER_BLOCK // len(self.priors)
        for start in range(0, len(values), per_block):
            block = slice(start, start + per_block)
            values[block] = settings.smoothing.apply(counts[block], self.priors)
        return values

    @functools.cached_property
    def splits(self) -> Splits:
        """The part of the view that takes no work on the counts."""
        return Splits.of_binary(self.trees, missing_both_ways=False)

    def view(self, settings: ForestPrediction | None = None) -> TreeView:
        counts = node_counts(self.trees, self.leaf_counts)
        weight = counts.sum(axis=1)
        value = counts / weight[:, None] if settings is None else self._values(counts, settings)
        combination = Combination.NORMALISED_SUM
        return TreeView(splits=self.splits, weight=weight, value=value, class_weights=counts, combination=combination)

    def impurity_shares(self, n_attributes: int) -> Floats:
        """[attribute]: as in scikit-learn, every tree that gains anything counts the same."""
        trees = (self.member(tree).view() for tree in range(self.n_trees))
        return as_shares(sum((as_shares(gini_decreases(each, n_attributes)) for each in trees), np.zeros(n_attributes)))

    def single_tree(self, settings: object = None) -> TreeView:
        raise NotSupportedError(f"A {self.title} has many trees. Choose one first, as in model.tree(0).")

    def display(self, schema: Schema, dot: bool) -> str:
        raise NotSupportedError(f"A {self.title} cannot be displayed; one of its trees can, such as model.tree(0).")

    def member(self, number: int) -> "ForestTree":
        trees, number = self.trees, integer(0, self.n_trees - 1)("The tree's number", number)
        own = slice(*trees.roots[number : number + 2])
        is_leaf, link = trees.attribute[own] == flat.LEAF, trees.link[own]
        links = np.where(is_leaf, is_leaf.cumsum() - 1, link - own.start)
        by_node = trees.attribute[own], links, trees.threshold[own], trees.missing_left[own], trees.level_start[own]
        tree = flat.FlatTrees(np.array([0, len(link)]), *by_node, trees.level_bits)
        return ForestTree(flat.read_only_trees(tree), self.leaf_counts[link[is_leaf]], self.priors)

    @functools.cached_property
    def _latest_leaf_values(self) -> dict[object, Floats]:
        return {}

    @functools.cached_property
    def leaf_classes(self) -> Ints:
        return self.leaf_counts.argmax(axis=1)

    def summary(self) -> str:
        return f"{self.n_trees:,} trees with {self.splits.leaves_per_tree().mean():,.1f} leaves on average"

    def check(self, schema: Schema) -> None:
        n_leaves, n_classes = flat.check_trees(self.trees, schema.n_levels), len(schema.classes)
        counts, priors = self.leaf_counts, self.priors
        require_intact(counts.shape == (n_leaves, n_classes) and priors.shape == (n_classes,), "its leaves' sizes")
        require_intact((counts >= 0).all() and (counts.sum(axis=1) > 0).all(), "its leaves' counts")
        require_intact(((priors > 0) & (priors <= 1)).all(), "its priors")


@dataclass(frozen=True, eq=False)
class ForestTree(Ensemble, TreeModel):
    """One tree of a forest, on its own."""

    title = "tree of a random forest"
    is_forest = False
    single_tree, summary, display = TreeModel.single_tree, TreeModel.summary, TreeModel.display

    @classmethod
    def fit(cls, training: Training, settings: object) -> NoReturn:
        raise NotSupportedError("This kind of tree only comes from a forest; fit the model 'rf'.")


@kernel
def _to_shares(sums: Floats) -> None:
    """Divide each row by its total, which is added class by class, as in CORElearn."""
    for row in range(len(sums)):
        whole = total(sums[row])
        for c in range(sums.shape[1]):
            sums[row, c] /= whole
