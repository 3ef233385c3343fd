"""A forest's trees as nested records, in the form of R's `getCoreModel`."""

import numpy as np

from pycorelearn.api.core_model import CoreModel, require_model
from pycorelearn.models.forest.r_format import SIDES, left_values
from pycorelearn.result import Result
from pycorelearn.trained.forests import require_ensemble
from pycorelearn.trees.view import TreeView


def getCoreModel(model: CoreModel) -> Result:
    """A forest's sizes and `trees`, each a `structure` of nested nodes.

    The numbers are R's: `attr` counts from 1 among the numeric or among the nominal predictors, whose names are in
    `numAttrNames` and `discAttrNames`, and `leftValues` counts levels from 1.
    """
    forest, attributes = (
        require_ensemble(require_model(model, "getCoreModel").trained, "getCoreModel"),
        model.schema.attributes,
    )
    n_levels = model.schema.n_levels
    nominal = n_levels > 0
    numbers = np.where(nominal, np.cumsum(nominal), np.cumsum(~nominal)).tolist()
    roots = (_nested_nodes(forest.member(tree).view(), n_levels.tolist(), numbers) for tree in range(forest.n_trees))
    return Result(
        modelType="randomForest",
        rfNoTrees=forest.n_trees,
        noClasses=model.noClasses,
        noAttr=len(attributes),
        noNumeric=int(np.sum(~nominal)),
        noDiscrete=int(np.sum(nominal)),
        discNoValues=n_levels[nominal].tolist(),
        trees=[Result(treeIdx=tree, structure=root) for tree, root in enumerate(roots)],
        numAttrNames=[attribute.name for attribute in attributes if not attribute.nominal],
        discAttrNames=[attribute.name for attribute in attributes if attribute.nominal],
    )


def _nested_nodes(view: TreeView, n_levels: list[int], numbers: list[int]) -> Result:
    """The root's record. `numbers` are R's for the attributes."""
    counts = np.asarray(view.class_weights).tolist()
    records = [Result() for _ in counts]
    for node in view.splits.walk():
        record = records[node.number]
        if not node.children:
            record.update(nodeId="leaf", classify=counts[node.number], weight=sum(counts[node.number]))
            continue
        if levels := n_levels[node.attribute]:
            record.update(
                nodeId="discreteSplit", attr=numbers[node.attribute], leftValues=left_values(view, node, levels)
            )
        else:
            record.update(nodeId="numericSplit", attr=numbers[node.attribute], split=node.cut)
        left, right = node.children
        record.update(NAdefault=SIDES[node.missing_branch], leftTree=records[left], rightTree=records[right])
    return records[0]
