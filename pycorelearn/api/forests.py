"""R's functions that report on a fitted forest."""

from pycorelearn._jit import Ints
from pycorelearn.api.core_model import CoreModel, require_model
from pycorelearn.checks import choose
from pycorelearn.errors import warn
from pycorelearn.result import Result
from pycorelearn.trained.forests import figures_out_of_bag, require_bags, require_ensemble


def rfOOB(model: CoreModel) -> Result:
    """The forest's out-of-bag `accuracy`, its mean `margin`, and the `correlation` between its trees.

    Rows that no tree left out do not count. If the model has a decision rule, the classes are those of the rule.
    """
    bags = require_bags(require_model(model, "rfOOB").trained, "rfOOB").bags
    if not bags.replace and bags.size == bags.n_units:
        warn("With rfSampleProp=1 no row is ever out of bag, so these figures are not defined.")
    return Result(figures_out_of_bag(model.trained)._asdict())


def getRFsizes(model: CoreModel, type: str = "size") -> Ints:
    """Each tree's number of leaves, or with `type="sumdepth"` the sum of their depths."""
    splits = require_ensemble(require_model(model, "getRFsizes").trained, "getRFsizes").splits
    by_depth = choose("type", type, ("size", "sumdepth")) == "sumdepth"
    return splits.leaf_depths_per_tree() if by_depth else splits.leaves_per_tree()
