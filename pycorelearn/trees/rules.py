"""Any single tree as text and as tables: its rules, and the path behind one prediction."""

from collections.abc import Callable, Hashable, Sequence
from typing import Any, Protocol

import numpy as np
import pandas as pd

from pycorelearn._jit import Floats, Ints
from pycorelearn.data.table import Schema
from pycorelearn.errors import DataError
from pycorelearn.splitting.constructs import Operator
from pycorelearn.trees.labels import branch_label, model_label, tested_name, tested_value
from pycorelearn.trees.printing import indented_dot, indented_text
from pycorelearn.trees.splits import Node
from pycorelearn.trees.view import TreeView

# From probabilities as [row, class] to each row's class.
ClassChooser = Callable[[Floats], Ints]


class Decider(Protocol):
    """The steps of a prediction that follow the tree."""

    def calibrated(self, scores: Floats) -> Floats: ...

    def choose_classes(self, probabilities: Floats) -> Ints: ...


def percent(share: float) -> str:
    """Under a decision rule a leaf may give a class whose probability is far below 1%."""
    return f"{share:.0%}" if share >= 0.0995 else f"{100 * share:.2g}%"


def tree_text(view: TreeView, schema: Schema, choose_classes: ClassChooser, dot: bool) -> str:
    """A classifier's tree, indented or in Graphviz's language."""

    def branch(node: Node) -> str:
        return branch_label(view.splits, schema, node.parent, node.branch, rounded=True)

    def leaf(node: Node) -> str:
        weight, value = f"{view.weight[node.number]:,.10g}", view.value[node.number]
        if label := model_label(view, schema, node.number):
            return f"{label} (n = {weight})"
        chosen = choose_classes(value[None])[0]
        return f"{schema.classes[chosen]} ({percent(value[chosen])} of {weight})"

    parts = view.splits, schema, branch, leaf
    return indented_dot(*parts, "Tree") if dot else indented_text(*parts)


def rule_table(view: TreeView, schema: Schema, decider: Decider) -> pd.DataFrame:
    """A row for each leaf, from left to right."""
    conditions, rules, leaves = list[str](), [], []
    for node in view.splits.walk():
        if node.depth:
            condition = _condition(view, schema, node)
            conditions[node.depth - 1 :] = [f"({condition})" if condition.endswith(" or missing") else condition]
        if not node.children:
            rules.append(" and ".join(conditions[: node.depth]) or "always")
            leaves.append(node)
    numbers = [leaf.number for leaf in leaves]
    outcomes = _outcomes(view, schema, numbers, view.value[numbers], decider)
    table = pd.DataFrame({"rule": rules, "depth": [leaf.depth for leaf in leaves], **outcomes})
    table = table.assign(**_notes(view, leaves))
    if view.models is None:
        return table
    return table.rename(columns={"prediction": "mean"}).assign(model=[model_label(view, schema, i) for i in numbers])


def path_table(view: TreeView, schema: Schema, decider: Decider, values: Floats) -> pd.DataFrame:
    """A row for each branch that one encoded row takes. `values` is [attribute, row]."""
    if values.shape[1] != 1:
        raise DataError(f"explain takes one row, but was given {values.shape[1]:,}.")
    row, splits = values[:, 0], view.splits
    steps = list(view.path(row))
    nodes, shares = zip(*(steps[1:] or steps), strict=True)
    rule_numbers = {leaf: number for number, leaf in enumerate(view.splits.leaves())}
    seen = [tested_value(splits, schema, node.parent, row) if node.depth else None for node in nodes]
    predicted = [view.value[node.number] if node.children else view.prediction_at(node.number, row) for node in nodes]
    return pd.DataFrame(
        {
            "depth": [node.depth for node in nodes],
            "attribute": [_tested(view, schema, node.parent) if node.depth else None for node in nodes],
            "value": pd.Series(seen, dtype=object),
            "condition": [_condition(view, schema, node) if node.depth else "always" for node in nodes],
            "share": shares,
            "rule": pd.array([rule_numbers.get(node.number) for node in nodes], dtype="Int64"),
            **_outcomes(view, schema, [node.number for node in nodes], np.array(predicted), decider),
            **_notes(view, nodes),
        }
    )


def _notes(view: TreeView, nodes: Sequence[Node]) -> dict[str, Any]:
    """Each node's turn, and the agreement on the test that leads to it."""
    turns, agreement = view.notes or (None, None)
    columns: dict[str, Any] = {} if turns is None else {"order": turns[[node.number for node in nodes]]}
    if agreement is not None:
        columns["agreement"] = agreement[[max(node.parent, 0) for node in nodes]]
    return columns


def _tested(view: TreeView, schema: Schema, node: int) -> Hashable:
    """A column's label stays as it is, since it need not be text."""
    if view.splits.construct_at(node, len(schema.attributes)):
        return tested_name(view.splits, schema, node)
    return schema.attributes[view.splits.attribute[node]].name


def _condition(view: TreeView, schema: Schema, node: Node) -> str:
    name, construct = (
        tested_name(view.splits, schema, node.parent),
        view.splits.construct_at(node.parent, len(schema.attributes)),
    )
    if construct and construct.operator is Operator.CONJUNCTION:
        return f"not ({name})" if node.branch else name
    return f"{name} {branch_label(view.splits, schema, node.parent, node.branch)}"


def _outcomes(view: TreeView, schema: Schema, nodes: list[int], predicted: Floats, decider: Decider) -> dict[str, Any]:
    if view.class_weights is None:
        return {"prediction": predicted, "weight": view.weight[nodes]}
    predicted = decider.calibrated(predicted)
    weights, chosen = view.class_weights[nodes], decider.choose_classes(predicted)
    return {
        "class": pd.Categorical.from_codes(chosen, list(schema.classes)),
        "weight": weights.sum(axis=1),
        "errors": weights.sum(axis=1) - weights[np.arange(len(nodes)), chosen],
        **{f"P({label})": column for label, column in zip(schema.classes, predicted.T, strict=True)},
    }
