"""A single tree as a table of nodes, from which R makes its picture and an rpart object."""

from typing import Any

import numpy as np

from pycorelearn.api.core_model import CoreModel
from pycorelearn.data.table import Schema
from pycorelearn.trees.labels import branch_label, model_label, tested_name
from pycorelearn.trees.splits import Node, SplitKind, Splits


def tree_nodes(model: CoreModel) -> dict[str, Any]:
    """Each node comes before its subtrees. Parents and classes count from 1, and the root's parent is 0."""
    view, schema = model.trained.single_tree(), model.schema
    splits, nodes = view.splits, list(view.splits.walk())
    numbers = [node.number for node in nodes]
    place_of = {-1: 0} | {number: place for place, number in enumerate(numbers, start=1)}
    table = {
        "parent": [place_of[node.parent] for node in nodes],
        "branch": [node.branch for node in nodes],
        "depth": [node.depth for node in nodes],
        "leaf": [not node.children for node in nodes],
        "tested": [tested_name(splits, schema, node.number) if node.children else "<leaf>" for node in nodes],
        "condition": [""]
        + [branch_label(splits, schema, node.parent, node.branch, rounded=True) for node in nodes[1:]],
        "cut": splits.cut[numbers],
        "sides": [_sides_of_levels(splits, schema, node) for node in nodes],
        "weight": view.weight[numbers].astype(float),
        "value": view.value[numbers].astype(float),
        "leafModel": [(not node.children and model_label(view, schema, node.number)) or "" for node in nodes],
    }
    if view.class_weights is not None:
        chosen = model.trained.choose_classes(view.value[numbers]) + 1
        table |= {"counts": view.class_weights[numbers].astype(float), "class": chosen}
    return table


def _sides_of_levels(splits: Splits, schema: Schema, node: Node) -> list[int] | None:
    if not node.children or splits.kind[node.number] == SplitKind.THRESHOLD:
        return None
    return [splits.branch_of(node.number, code) for code in np.arange(float(schema.n_levels[node.attribute]))]
