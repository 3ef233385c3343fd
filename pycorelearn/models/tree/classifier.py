"""A fitted classification tree: what predicts, prints and is checked, whichever recipe made it."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from pycorelearn._jit import Floats, Ints
from pycorelearn.data.table import Schema
from pycorelearn.errors import require_intact
from pycorelearn.models.contract import Model
from pycorelearn.models.tree.bayes import BayesLeaf
from pycorelearn.models.tree.neighbours import NeighbourLeaves
from pycorelearn.models.tree.settings import LeafModel, TreePrediction
from pycorelearn.splitting.constructs import Construct, with_constructs
from pycorelearn.trees.blending import NodePredictor, node_by_node, predict_at, predict_through, weigh_branches
from pycorelearn.trees.constructed import check_tree_and_constructs
from pycorelearn.trees.flat import LEAF, FlatTrees
from pycorelearn.trees.node_models import BayesTables, NeighbourModel, NodeModels
from pycorelearn.trees.printing import Sideways, r_label
from pycorelearn.trees.single import ROOT
from pycorelearn.trees.smoothing import Smoothing, smoothing_priors
from pycorelearn.trees.splits import Splits
from pycorelearn.trees.view import TreeView, branch_weights

_LEAF_NAMES = {LeafModel.NEIGHBOURS: "k-NN", LeafModel.KERNEL: "k-NN with kernel", LeafModel.BAYES: "simple Bayes"}
_AS_THEY_ARE = Smoothing("none", 0.0)
# For a view without settings.
_PLAIN = TreePrediction(n_neighbours=10, threads=1, kernel_width=2.0, smoothing=_AS_THEY_ARE)


@dataclass(frozen=True, eq=False)
class TreeClassifier(Model):
    """Leaves that hold neither `neighbours` nor `bayes` predict their class shares."""

    tree: FlatTrees
    weights: Floats  # [node]
    class_weights: Floats  # [node, class]
    n_levels: Ints  # [attribute]
    leaf_model: LeafModel
    neighbours: NeighbourLeaves | None = None
    bayes: tuple[BayesLeaf, ...] = ()  # [leaf]
    constructs: tuple[Construct, ...] = ()

    def predict(self, values: Floats, settings: Any) -> Floats:
        at_leaf, tested = self._leaf_predictor(values, settings), with_constructs(values, self.constructs)
        return predict_through(self.tree, weigh_branches(self.tree, self.weights), tested, at_leaf)

    def _leaf_predictor(self, values: Floats, settings: Any) -> NodePredictor:
        leaf_of, priors = self.tree.link, smoothing_priors(self.class_weights[ROOT])
        if (neighbours := self.neighbours) is not None:
            k, width = settings.n_neighbours, settings.kernel_width if self.leaf_model == LeafModel.KERNEL else None
            return node_by_node(
                lambda node, rows: neighbours.predict(leaf_of[node], values[:, rows], k, width, settings.threads),
                len(priors),
            )
        smoothing = getattr(settings, "smoothing", _AS_THEY_ARE)
        if self.bayes:
            return node_by_node(
                lambda node, rows: self.bayes[leaf_of[node]].predict(values, rows, *self._for_bayes(node, smoothing)),
                len(priors),
            )
        is_leaf, by_node = self.tree.attribute == LEAF, np.empty(self.class_weights.shape)
        by_node[is_leaf] = smoothing.apply(self.class_weights[is_leaf], priors, self.weights[is_leaf])
        return lambda nodes, rows: by_node.take(nodes, axis=0)

    def _for_bayes(self, node: int, smoothing: Smoothing) -> tuple[Ints, Floats, Floats, Smoothing]:
        """What a leaf's naive Bayes needs: the levels, its own priors, the root's, and the smoothing."""
        priors = (self.class_weights[node] + 1.0) / (self.weights[node] + self.class_weights.shape[1])
        root_priors = smoothing_priors(self.class_weights[ROOT])
        return self.n_levels, priors, root_priors, _fixed_by_root(smoothing, root_priors)

    def view(self, settings: Any = None) -> TreeView:
        settings, constant = settings or _PLAIN, self.leaf_model == LeafModel.MAJORITY
        smoothing = getattr(settings, "smoothing", _AS_THEY_ARE) if constant else _AS_THEY_ARE
        models = NodeModels(
            "naive Bayes" if self.bayes else "nearest neighbours",
            partial(self._parameters, settings),
            lambda node, values: predict_at(self._leaf_predictor(values, settings), node, values.shape[1]),
        )
        return TreeView(
            splits=Splits.of_binary(self.tree, missing_both_ways=True, constructs=self.constructs),
            weight=self.weights,
            value=smoothing.apply(self.class_weights, smoothing_priors(self.class_weights[ROOT]), self.weights),
            class_weights=self.class_weights,
            missing_share=np.divide(*branch_weights(self.tree, self.weights)),
            models=None if constant else models,
        )

    def _parameters(self, settings: Any, node: int) -> BayesTables | NeighbourModel:
        leaf = self.tree.link[node]
        if self.neighbours is None:
            return self.bayes[leaf].tables(*self._for_bayes(node, settings.smoothing))
        rows = self.neighbours.rows[slice(*self.neighbours.starts[leaf : leaf + 2])]
        width = settings.kernel_width if self.leaf_model == LeafModel.KERNEL else None
        return NeighbourModel(rows, settings.n_neighbours, width)

    def display(self, schema: Schema, dot: bool) -> str:
        layout = Sideways(self.tree, self.constructs, schema)
        leaves = np.array(layout.leaves)
        by_class = [_LEAF_NAMES.get(self.leaf_model, r_label(label)) for label in schema.classes]
        labels = [by_class[each] for each in self.class_weights[leaves].argmax(axis=1).tolist()]
        if dot:
            return layout.dot("dotDecisionTree", labels)
        return layout.text() + self._table_of_leaves(schema, leaves, labels)

    def _table_of_leaves(self, schema: Schema, leaves: Ints, labels: list[str]) -> str:
        headings = [f"p({r_label(label)})" for label in schema.classes]
        # CORElearn measures a name in bytes.
        sizes = [len(heading.encode(errors="replace")) for heading in headings]
        widths = [max(6, size + 1) for size in sizes]
        padded = (" " * (1 + width - size) + text for text, size, width in zip(headings, sizes, widths, strict=True))
        line, weights = f"l%-4d |%12.2f{''.join(f' %{width}.4f' for width in widths)} %s\n", self.weights[leaves]
        shares = (self.class_weights[leaves].T / weights).tolist()
        rows = zip(range(len(labels)), weights.tolist(), *shares, labels, strict=True)
        return "".join([f"\nLeaf    node_weight{''.join(padded)} prediction\n", *[line % row for row in rows]])

    def check(self, schema: Schema) -> None:
        n_leaves = check_tree_and_constructs(self.tree, self.constructs, schema.n_levels)
        n_nodes = len(self.tree.attribute)
        same_levels = np.array_equal(self.n_levels, schema.n_levels) and self.n_levels.dtype == np.int64
        require_intact(len(self.tree.roots) == 2 and same_levels, "its levels")
        weights, by_class = self.weights, self.class_weights
        fits = weights.shape == (n_nodes,) and by_class.shape == (n_nodes, len(schema.classes))
        fits = (
            fits
            and weights.dtype == by_class.dtype == np.float64
            and bool(((by_class >= 0) & (by_class < 2**31)).all())
        )
        require_intact(
            fits and (weights > 0).all() and np.allclose(by_class.sum(axis=1), weights, atol=0), "its weights"
        )
        by_neighbours = self.leaf_model in (LeafModel.NEIGHBOURS, LeafModel.KERNEL)
        n_bayes = n_leaves * (self.leaf_model == LeafModel.BAYES)
        fits = (self.neighbours is not None) == by_neighbours and len(self.bayes) == n_bayes
        require_intact(fits and (len(self.n_levels) or self.leaf_model == LeafModel.MAJORITY), "its leaves")
        if self.neighbours is not None:
            self.neighbours.check(schema, n_leaves)
        for leaf in self.bayes:
            leaf.check(self.n_levels, len(schema.classes))


def _fixed_by_root(smoothing: Smoothing, root_priors: Floats) -> Smoothing:
    """Zadrozny and Elkan's m comes from the rarest class of the whole table, though a leaf has priors of its own."""
    if smoothing.smoother != "zadrozny-elkan":
        return smoothing
    return Smoothing("m-estimate", smoothing.smoothing_value / float(root_priors.min()))
