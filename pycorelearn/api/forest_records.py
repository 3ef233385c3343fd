"""A forest's trees as nested records, in the form of R's `getCoreModel`."""

import numpy as np

from pycorelearn._jit import Ints
from pycorelearn.api.core_model import CoreModel, require_model
from pycorelearn.models.forest.ensemble import Ensemble
from pycorelearn.models.forest.r_format import MISSING_SIDE
from pycorelearn.result import ForestRecord, Result
from pycorelearn.trained.forests import require_ensemble
from pycorelearn.trees.flat import LEAF, left_levels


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
    roots = _nested_nodes(forest, n_levels)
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


def _nested_nodes(forest: Ensemble, n_levels: Ints) -> list[Result]:
    """Each tree's root. Children come after their parent, and so are made first."""
    trees, counts = forest.trees, forest.leaf_counts.astype(np.float64)
    by_leaf = zip(counts.tolist(), counts.sum(axis=1).tolist(), strict=True)
    leaves = np.fromiter((Result(nodeId="leaf", classify=own, weight=weight) for own, weight in by_leaf), object)
    records = leaves[np.where(trees.attribute == LEAF, trees.link, 0)].tolist()  # the splits' places are filled below
    levels = left_levels(
        trees, slice(None), {i: [*range(1, each + 1)] for i, each in enumerate(n_levels.tolist()) if each}
    )
    numbers = np.where(n_levels > 0, np.cumsum(n_levels > 0), np.cumsum(n_levels == 0))  # of the attributes, in R
    inner = np.flatnonzero(trees.attribute != LEAF)[::-1]
    columns = (
        inner,
        numbers[trees.attribute[inner]],
        trees.threshold[inner],
        trees.missing_left[inner],
        trees.link[inner],
    )
    for node, number, cut, missing_left, link in zip(*(column.tolist() for column in columns), strict=True):
        side, left, right = MISSING_SIDE[missing_left], records[link], records[link + 1]
        if node in levels:
            records[node] = Result(
                nodeId="discreteSplit",
                attr=number,
                leftValues=levels[node],
                NAdefault=side,
                leftTree=left,
                rightTree=right,
            )
        else:
            records[node] = Result(
                nodeId="numericSplit", attr=number, split=cut, NAdefault=side, leftTree=left, rightTree=right
            )
    return [records[root] for root in trees.roots[:-1].tolist()]
