"""R's functions that report on a fitted forest."""

from typing import Any

from pycorelearn._jit import Ints
from pycorelearn.api.core_model import CoreModel, require_model
from pycorelearn.api.result import Result
from pycorelearn.checks import choose
from pycorelearn.errors import OptionError, warn
from pycorelearn.models.forest import Forest
from pycorelearn.models.forest.ensemble import Ensemble
from pycorelearn.models.forest.out_of_bag import out_of_bag_figures
from pycorelearn.trees.flat import leaf_depths_per_tree, leaves_per_tree


def require_ensemble(model: Any, function: str) -> Ensemble:
    fitted = require_model(model, function).fitted
    if not isinstance(fitted, Ensemble):
        raise OptionError(f"{function} needs a random forest, but this model is a {fitted.title}.")
    return fitted


def require_forest(model: Any, function: str) -> Forest:
    fitted = require_ensemble(model, function)
    if not isinstance(fitted, Forest):
        raise OptionError(f"{function} needs the training rows, and this forest does not have them.")
    return fitted


def rfOOB(model: CoreModel) -> Result:
    """The forest's out-of-bag `accuracy`, its mean `margin`, and the `correlation` between its trees."""
    forest = require_forest(model, "rfOOB")
    if not forest.bags.replace and forest.bags.size == forest.bags.n_rows:
        warn("With rfSampleProp=1 no row is ever out of bag, so these figures say nothing about the forest.")
    return Result(out_of_bag_figures(forest)._asdict())


def getRFsizes(model: CoreModel, type: str = "size") -> Ints:
    """Each tree's number of leaves, or with `type="sumdepth"` the sum of their depths."""
    trees = require_ensemble(model, "getRFsizes").trees
    return (
        leaves_per_tree(trees) if choose("type", type, ("size", "sumdepth")) == "size" else leaf_depths_per_tree(trees)
    )
