"""Trees in which a row may take several branches, or whose nodes hold models.

A node's value is the sum of its children's, each times a factor that is 0 where the row does not go. So every subtree
is written once, and the whole grows with the number of nodes, not with the number of ways through them.
"""

import functools
from collections.abc import Sequence

import numpy as np

from pycorelearn.io.export.attributes import TestedValues
from pycorelearn.io.export.backend import Backend, Pick, Value
from pycorelearn.io.export.leaves import own_prediction
from pycorelearn.trees.splits import ALL_BRANCHES, Node
from pycorelearn.trees.view import TreeView


class BranchingTrees:
    """With `by_weight`, a row that takes both branches is rounded as CORElearn does it, and otherwise as Weka does."""

    def __init__(self, out: Backend, view: TreeView, row: TestedValues, *, by_weight: bool) -> None:
        self._out, self._view, self._row, self._by_weight = out, view, row, by_weight
        self._own = functools.cache(functools.partial(own_prediction, out, view, row))

    def total(self, pick: Pick) -> Value:
        return self._out.fold("+", [self._tree(tree, pick) for tree in range(len(self._view.splits.roots))])

    def _tree(self, tree: int, pick: Pick) -> Value:
        values: dict[int, Value] = {}
        sizes: dict[int, int] = {}
        for node in reversed(list(self._view.splits.walk(tree))):
            below = [sizes.pop(child) for child in node.children]
            sizes[node.number] = 1 + sum(below)
            if below:
                values[node.number] = self._inner(node, [values.pop(child) for child in node.children], below, pick)
            else:
                values[node.number] = pick(self._own(node.number))
        return values.popitem()[1]

    def _inner(self, node: Node, children: list[Value], sizes: list[int], pick: Pick) -> Value:
        out, blend = self._out, self._view.blend
        missing, taken = out.apply("missing", self._row.value_at(node.number)), self._conditions(node)
        weights, divisor = self._missing_weights(node)
        largest, parts = int(np.argmax(sizes)), []
        for branch, (child, condition, weight) in enumerate(zip(children, taken, weights, strict=True)):
            if isinstance(child, float | np.ndarray):
                parts.append(out.cases([(condition, child), (missing, weight * child)], 0.0) if np.any(child) else None)
                continue
            part = out.apply("*", child, out.cases([(condition, 1.0), (missing, weight)], 0.0))
            parts.append(part if branch == largest else out.skippable(condition, part))
        if largest == 1:  # the first two of a sum may change places, and the first is the one that nests least
            parts[:2] = parts[1::-1]
        value = out.fold("+", [part for part in parts if part is not None] or [0.0])
        if divisor != 1 and not isinstance(value, float):
            value = out.apply("/", value, out.cases([(missing, divisor)], 1.0))
        if blend is None:
            return value
        own_parts = blend.one_branch[node.children].tolist()
        without_value = blend.all_branches[node.number] if node.missing_branch < 0 else own_parts[node.missing_branch]
        own_part = out.cases(list(zip(taken, own_parts, strict=True)), float(without_value))
        own = out.apply("*", pick(self._own(node.number)), own_part)
        return out.fold("+", [out.apply("*", value, out.apply("-", 1.0, own_part)), own])

    def _conditions(self, node: Node) -> list[Value]:
        if len(node.children) == 2:
            test = self._row.test_at(node.number)
            return [self._out.branch_condition(test, branch) for branch in (0, 1)]
        return [self._out.apply("==", self._row.value_at(node.number), code) for code in range(len(node.children))]

    def _missing_weights(self, node: Node) -> tuple[Sequence[float], float]:
        """What each branch counts for a row that lacks the value, and by what their sum is divided."""
        view = self._view
        if node.missing_branch != ALL_BRANCHES or view.missing_share is None:
            return [float(branch == node.missing_branch) for branch in range(len(node.children))], 1.0
        shares = view.missing_share[node.children].tolist()
        whole, left = view.weight[[node.number, node.children[0]]].tolist()
        if self._by_weight and shares == [left / whole, (whole - left) / whole]:
            return [left, whole - left], whole
        return shares, 1.0
