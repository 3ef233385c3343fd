"""A fitted classification tree: what predicts, prints and is checked, whichever recipe made it."""

from collections.abc import Callable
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
from pycorelearn.models.tree.settings import LeafModel
from pycorelearn.trees.flat import LEAF, FlatTrees, check_trees
from pycorelearn.trees.fractional import predict_through, weigh_branches
from pycorelearn.trees.outline import OutlineNode
from pycorelearn.trees.printing import r_label, tree_dot, tree_outline, tree_text
from pycorelearn.trees.single import ROOT, leaves_left_to_right
from pycorelearn.trees.smoothing import Smoothing, smoothing_priors

_LEAF_NAMES = {LeafModel.NEIGHBOURS: "k-NN", LeafModel.KERNEL: "k-NN with kernel", LeafModel.BAYES: "simple Bayes"}
_AS_THEY_ARE = Smoothing("none", 0.0)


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

    def predict(self, values: Floats, settings: Any) -> Floats:
        at_leaf = self._leaf_predictor(values, settings)
        return predict_through(
            self.tree, self.n_levels, values, at_leaf, partial(weigh_branches, self.tree, self.weights)
        )

    def _leaf_predictor(self, values: Floats, settings: Any) -> Callable[[int, Ints], Floats]:
        leaf_of, priors = self.tree.link, smoothing_priors(self.class_weights[ROOT])
        if (neighbours := self.neighbours) is not None:
            k, width = settings.n_neighbours, settings.kernel_width if self.leaf_model == LeafModel.KERNEL else None
            return lambda node, rows: neighbours.predict(leaf_of[node], values[:, rows], k, width, settings.threads)
        smoothing = getattr(settings, "smoothing", _AS_THEY_ARE)
        if self.bayes:
            return lambda node, rows: self._predict_by_bayes(
                node, values, rows, priors, _fixed_by_root(smoothing, priors)
            )
        is_leaf, by_node = self.tree.attribute == LEAF, np.empty(self.class_weights.shape)
        by_node[is_leaf] = smoothing.apply(self.class_weights[is_leaf], priors)
        return lambda node, rows: by_node[node : node + 1].repeat(len(rows), axis=0)

    def _predict_by_bayes(
        self, node: int, values: Floats, rows: Ints, root_priors: Floats, smoothing: Smoothing
    ) -> Floats:
        priors = (self.class_weights[node] + 1.0) / (self.weights[node] + self.class_weights.shape[1])
        return self.bayes[self.tree.link[node]].predict(values, rows, self.n_levels, priors, root_priors, smoothing)

    def display(self, schema: Schema, dot: bool) -> str:
        labels = self._leaf_labels([r_label(label) for label in schema.classes])
        if dot:
            return tree_dot(self.tree, schema, "dotDecisionTree", labels)
        return tree_text(self.tree, schema) + self._table_of_leaves(schema, labels)

    def outline(self, schema: Schema) -> list[OutlineNode]:
        labels = self._leaf_labels([str(label) for label in schema.classes])
        return tree_outline(self.tree, schema, labels, self.weights, self.class_weights / self.weights[:, None])

    def _leaf_labels(self, class_names: list[str]) -> list[str]:
        majorities = self.class_weights[leaves_left_to_right(self.tree)].argmax(axis=1)
        return [_LEAF_NAMES.get(self.leaf_model, class_names[majority]) for majority in majorities]

    def _table_of_leaves(self, schema: Schema, labels: list[str]) -> str:
        headings = [f"p({r_label(label)})" for label in schema.classes]
        # CORElearn measures a name in bytes.
        sizes = [len(heading.encode(errors="replace")) for heading in headings]
        widths = [max(6, size + 1) for size in sizes]
        padded = (" " * (1 + width - size) + text for text, size, width in zip(headings, sizes, widths, strict=True))
        lines = [f"\nLeaf    node_weight{''.join(padded)} prediction\n"]
        for number, (node, label) in enumerate(zip(leaves_left_to_right(self.tree), labels, strict=True)):
            shares = (self.class_weights[node] / self.weights[node]).tolist()
            cells = "".join(f" {share:{width}.4f}" for share, width in zip(shares, widths, strict=True))
            lines.append(f"l{number:<4} |{self.weights[node]:12.2f}{cells} {label}\n")
        return "".join(lines)

    def check(self, schema: Schema) -> None:
        n_leaves, n_nodes = check_trees(self.tree, schema.n_levels), len(self.tree.attribute)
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
