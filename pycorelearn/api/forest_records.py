"""A forest's trees as nested records, in the form of R's `getCoreModel`."""

import numpy as np

from pycorelearn.api.core_model import CoreModel, require_model
from pycorelearn.models.forest.r_format import MISSING_SIDE, ListedTree
from pycorelearn.result import ForestRecord, Result
from pycorelearn.trained.forests import require_ensemble
from pycorelearn.trees.flat import LEAF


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
    roots = (_nested_nodes(ListedTree.of(forest, tree), n_levels.tolist(), numbers) for tree in range(forest.n_trees))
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


def _nested_nodes(tree: ListedTree, n_levels: list[int], numbers: list[int]) -> Result:
    """`numbers` has each attribute's number in R. Children come after their parent, and so are made first."""
    records = {}
    for node, counts in tree.leaf_counts.items():
        records[node] = Result(nodeId="leaf", classify=(weights := list(map(float, counts))), weight=sum(weights))
    for node in reversed(range(len(tree.attribute))):
        if (attribute := tree.attribute[node]) == LEAF:
            continue
        if n_levels[attribute]:
            levels = tree.left_values(node, n_levels[attribute])
            record = Result(nodeId="discreteSplit", attr=numbers[attribute], leftValues=levels)
        else:
            record = Result(nodeId="numericSplit", attr=numbers[attribute], split=tree.threshold[node])
        record["NAdefault"], left = MISSING_SIDE[tree.missing_left[node]], tree.left[node]
        record["leftTree"], record["rightTree"] = records[left], records[left + 1]
        records[node] = record
    return records[0]
