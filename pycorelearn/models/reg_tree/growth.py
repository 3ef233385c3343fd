"""What is particular to a regression tree in growth: a model in every node, and the stopping rules."""

import math
from typing import NamedTuple

import numpy as np

from pycorelearn._jit import Ints
from pycorelearn.estimators.regression.sample import NodeSample
from pycorelearn.models.reg_tree.leaves import Leaves
from pycorelearn.models.reg_tree.nodes import Nodes
from pycorelearn.models.reg_tree.settings import RegTreeSettings
from pycorelearn.splitting.constructs import Construct
from pycorelearn.splitting.regression import RegressionNode
from pycorelearn.trees.flat import FlatTrees
from pycorelearn.trees.fractional import WeightedRows
from pycorelearn.trees.growth import grow_tree
from pycorelearn.trees.members import Members


class ModelTree(NamedTuple):
    tree: FlatTrees
    nodes: Nodes
    members: Members
    constructs: list[Construct]


def grow(everything: NodeSample, leaves: Leaves, settings: RegTreeSettings) -> ModelTree:
    models = _NodeModels(everything, leaves, settings)
    tree, constructs = grow_tree(leaves.table, models, settings)
    return ModelTree(tree, Nodes.joined(models.nodes), Members.joined(models.rows), constructs)


class _NodeModels:
    """The `NodeRecorder` of a regression tree."""

    def __init__(self, everything: NodeSample, leaves: Leaves, settings: RegTreeSettings) -> None:
        self._everything, self._leaves, self._settings = everything, leaves, settings
        self.nodes, self.rows, self._squared_errors = list[Nodes](), list[Ints](), list[float]()

    def add(self, *nodes: WeightedRows) -> None:
        rows, weights, _ = zip(*nodes, strict=True)
        self.nodes.append(self._leaves.fit(Members.joined(rows), np.concatenate(weights)))
        self.rows += rows
        self._squared_errors += self.nodes[-1].squared_error.tolist()

    def scorer(self, node: int, rows: WeightedRows) -> RegressionNode | None:
        settings = self._settings
        if (
            rows.weight <= settings.min_tree_node
            or rows.weight / self._leaves.table.n_rows <= settings.min_share_of_root
            or math.sqrt(self._squared_errors[node]) <= settings.min_share_of_spread * self.nodes[0].deviation[0]
        ):
            return None
        sample = self._everything.within(rows.rows, rows.weights)
        return RegressionNode(settings.regression_estimator, sample, settings.max_greedy_levels)

    def judge(self, scorer: RegressionNode) -> RegressionNode:
        estimator = self._settings.construction_estimator
        return scorer if estimator == self._settings.regression_estimator else scorer.under(estimator)
