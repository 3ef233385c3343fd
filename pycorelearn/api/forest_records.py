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
    leaves = [Result(nodeId="leaf", classify=own, weight=weight) for own, weight in by_leaf]
    is_leaf, nominal = trees.attribute == LEAF, n_levels > 0
    records = [leaves[leaf] for leaf in (trees.link * is_leaf).tolist()]  # a split takes its place below
    numbered_levels = {i: [*range(1, size + 1)] for i, size in enumerate(n_levels.tolist()) if size}
    levels, inner = left_levels(trees, slice(None), numbered_levels), np.flatnonzero(~is_leaf)[::-1]
    numbers = np.where(nominal, nominal.cumsum(), (~nominal).cumsum())[trees.attribute]  # the attributes' in R
    columns = (each[inner].tolist() for each in (numbers, trees.threshold, trees.missing_left, trees.link))
    for node, number, cut, missing_left, left in zip(inner.tolist(), *columns, strict=True):
        if node in levels:
            record = Result(nodeId="discreteSplit", attr=number, leftValues=levels[node])
        else:
            record = Result(nodeId="numericSplit", attr=number, split=cut)
        record["NAdefault"] = MISSING_SIDE[missing_left]
        record["leftTree"], record["rightTree"] = records[left], records[left + 1]
        records[node] = record
    return [records[root] for root in trees.roots[:-1].tolist()]
