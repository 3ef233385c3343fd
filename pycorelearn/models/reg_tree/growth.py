"""Growing a regression tree, depth first and left first, which is the order of CORElearn's random draws."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from pycorelearn._jobs import progress
from pycorelearn.estimators.regression.sample import RegressionSample
from pycorelearn.estimators.regression.scoring import estimator_named
from pycorelearn.models.reg_tree.leaves import Leaves, Members
from pycorelearn.models.reg_tree.nodes import Nodes
from pycorelearn.models.reg_tree.settings import RegTreeSettings
from pycorelearn.models.reg_tree.splitting import choose_split
from pycorelearn.splitting.split import Split
from pycorelearn.trees.flat import FlatTrees
from pycorelearn.trees.fractional import WeightedRows, all_rows, divide_rows
from pycorelearn.trees.single import ROOT, TreeBuilder


class GrownTree(NamedTuple):
    tree: FlatTrees
    nodes: Nodes
    members: Members


def grow(everything: RegressionSample, leaves: Leaves, settings: RegTreeSettings) -> GrownTree:
    grower = _Grower(everything, leaves, settings)
    for _ in progress(grower.grow_by_percent(), total=100, unit="%"):
        pass
    return GrownTree(grower.builder.finish(), Nodes.joined(grower.nodes), Members.joined(grower.rows))


class _Grower:
    def __init__(self, everything: RegressionSample, leaves: Leaves, settings: RegTreeSettings) -> None:
        self._everything, self._leaves, self._settings = everything, leaves, settings
        self._estimator = estimator_named(settings.regression_estimator)
        self._root = all_rows(len(everything.rows))
        self.builder, self.nodes, self.rows = TreeBuilder(), [leaves.fit([self._root])], [self._root.rows]

    def grow_by_percent(self) -> Iterator[None]:
        """Pauses whenever another hundredth of the rows has reached a leaf."""
        pending, settled = [(ROOT, self._root, self.nodes[0].squared_error[0])], 0.0
        while pending:
            node, rows, squared_error = pending.pop()
            found = None if self._is_final(rows, squared_error) else self._divide(rows)
            if found is None:
                before, settled = settled, settled + 100 * rows.weight / self._root.weight
                yield from [None] * (int(settled) - int(before))
                continue
            split, left, right = found
            first, children = self.builder.split(node, split), self._leaves.fit([left, right])
            self.nodes.append(children)
            self.rows += [left.rows, right.rows]
            pending += [(first + 1, right, children.squared_error[1]), (first, left, children.squared_error[0])]

    def _is_final(self, rows: WeightedRows, squared_error: float) -> bool:
        settings = self._settings
        return (
            rows.weight <= settings.min_tree_node
            or rows.weight / self._root.weight <= settings.min_share_of_root
            or math.sqrt(squared_error) <= settings.min_share_of_spread * self.nodes[0].deviation[0]
        )

    def _divide(self, rows: WeightedRows) -> tuple[Split, WeightedRows, WeightedRows] | None:
        """Only the best split is considered: if it leaves a side too small, the node stays a leaf."""
        split = choose_split(self._estimator(self._everything.within(rows.rows, rows.weights)), self._settings)
        if split is None:
            return None
        left, right = divide_rows(self._everything.table.values, rows, split, self._settings.min_row_weight)
        large_enough = all(len(side.rows) and side.weight >= self._settings.min_tree_node for side in (left, right))
        return (split, left, right) if large_enough else None
