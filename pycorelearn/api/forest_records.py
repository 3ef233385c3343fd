"""A forest's trees as nested records, in the form of R's `getCoreModel`."""

import numpy as np

from pycorelearn.api.core_model import CoreModel, require_model
from pycorelearn.models.forest.r_format import SIDES, left_values
from pycorelearn.result import ForestRecord, Result
from pycorelearn.trained.forests import require_ensemble
from pycorelearn.trees.view import TreeView


def getCoreModel(model: CoreModel) -> ForestRecord:
    """A forest's trees as nested records, in R's form. `forest.tree(0).rules()` is easier to read.

    Parameters
    ----------
    model : CoreModel
        A fitted forest.

    Returns
    -------
    ForestRecord
        The numbers are R's.

        - `trees`: for each, its `treeIdx` and a `structure` of nested nodes. In a node, `attr` counts from 1 among the
          numeric or among the nominal predictors, and `leftValues` counts levels from 1.
        - `numAttrNames`, `discAttrNames`: the names of those two kinds of predictor.
        - `modelType`, and the sizes `rfNoTrees`, `noClasses`, `noAttr`, `noNumeric`, `noDiscrete` and `discNoValues`.

    Examples
    --------
    >>> import pycorelearn as cl
    >>> forest = cl.CoreModel("outcome ~ .", cl.example_data(), rfNoTrees=10, seed=1)
    >>> cl.getCoreModel(forest).trees[0].structure.nodeId
    'discreteSplit'
    """
    forest, attributes = (
        require_ensemble(require_model(model, "getCoreModel").trained, "getCoreModel"),
        model.schema.attributes,
    )
    n_levels = model.schema.n_levels
    nominal = n_levels > 0
    numbers = np.where(nominal, np.cumsum(nominal), np.cumsum(~nominal)).tolist()
    roots = (_nested_nodes(forest.member(tree).view(), n_levels.tolist(), numbers) for tree in range(forest.n_trees))
    return ForestRecord(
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
    splits, counts, records = view.splits, np.asarray(view.class_weights), [Result() for _ in range(len(view.weight))]
    columns = splits.n_children, splits.first_child, splits.attribute, splits.cut, splits.missing_branch
    for node, (inner, left, attribute, cut, side) in enumerate(zip(*(each.tolist() for each in columns), strict=True)):
        if not inner:
            records[node].update(nodeId="leaf", classify=(leaf := counts[node].tolist()), weight=sum(leaf))
            continue
        if n_levels[attribute]:
            levels = left_values(splits, node, n_levels[attribute])
            records[node].update(nodeId="discreteSplit", attr=numbers[attribute], leftValues=levels)
        else:
            records[node].update(nodeId="numericSplit", attr=numbers[attribute], split=cut)
        records[node].update(NAdefault=SIDES[side], leftTree=records[left], rightTree=records[left + 1])
    return records[0]
