"""A forest's trees as nested records, in the form of R's `getCoreModel`."""

import numpy as np

from pycorelearn._jit import Ints
from pycorelearn.api.core_model import CoreModel, require_model
from pycorelearn.models.forest.ensemble import Ensemble
from pycorelearn.result import Result
from pycorelearn.trained.forests import require_ensemble
from pycorelearn.trees.flat import LEAF, left_levels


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
    nodes = _nested_nodes(forest, n_levels, np.where(nominal, np.cumsum(nominal), np.cumsum(~nominal)))
    return Result(
        modelType="randomForest",
        rfNoTrees=forest.n_trees,
        noClasses=model.noClasses,
        noAttr=len(attributes),
        noNumeric=int(np.sum(~nominal)),
        noDiscrete=int(np.sum(nominal)),
        discNoValues=n_levels[nominal].tolist(),
        trees=[Result(treeIdx=tree, structure=nodes[root]) for tree, root in enumerate(forest.trees.roots[:-1])],
        numAttrNames=[attribute.name for attribute in attributes if not attribute.nominal],
        discAttrNames=[attribute.name for attribute in attributes if attribute.nominal],
    )


def _nested_nodes(forest: Ensemble, n_levels: Ints, numbers: Ints) -> list[Result]:
    trees = forest.trees
    nodes = [Result() for _ in trees.attribute]
    for node, (attribute, link) in enumerate(zip(trees.attribute.tolist(), trees.link.tolist(), strict=True)):
        if attribute == LEAF:
            counts = forest.leaf_counts[link].astype(np.float64).tolist()
            nodes[node].update(nodeId="leaf", classify=counts, weight=sum(counts))
            continue
        if n_levels[attribute]:
            levels = left_levels(trees, node, n_levels[attribute]) + 1
            nodes[node].update(nodeId="discreteSplit", attr=int(numbers[attribute]), leftValues=levels.tolist())
        else:
            nodes[node].update(nodeId="numericSplit", attr=int(numbers[attribute]), split=float(trees.threshold[node]))
        side = "left" if trees.missing_left[node] else "right"
        nodes[node].update(NAdefault=side, leftTree=nodes[link], rightTree=nodes[link + 1])
    return nodes
