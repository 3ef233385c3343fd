"""R's functions that report on a fitted forest."""

from pycorelearn._jit import Ints
from pycorelearn.api.core_model import CoreModel, require_model
from pycorelearn.checks import choose
from pycorelearn.errors import warn
from pycorelearn.result import OutOfBagFigures
from pycorelearn.trained.forests import figures_out_of_bag, require_bags, require_ensemble


def rfOOB(model: CoreModel) -> OutOfBagFigures:
    """Judge a forest without a test set, by predicting each row with the trees that did not see it (out of bag).

    Rows that no tree left out do not count. If the model has a decision rule, the classes are those of the rule.

    Parameters
    ----------
    model : CoreModel
        A fitted forest.

    Returns
    -------
    OutOfBagFigures
        The figures are over all classes, so a rare one hardly moves them.

        - `accuracy`: the share of the rows that get their true class.
        - `margin`: the mean lead of the true class in the votes, from -1 to 1.
        - `correlation`: how alike the trees' mistakes are; lower is better.

    Examples
    --------
    >>> import pycorelearn as cl
    >>> forest = cl.CoreModel("outcome ~ .", cl.example_data(), rfNoTrees=10, seed=1)
    >>> round(cl.rfOOB(forest).accuracy, 2)
    0.82
    """
    bags = require_bags(require_model(model, "rfOOB").trained, "rfOOB").bags
    if not bags.replace and bags.size == bags.n_units:
        warn("With rfSampleProp=1 no row is ever out of bag, so these figures are not defined.")
    return OutOfBagFigures(figures_out_of_bag(model.trained)._asdict())


def getRFsizes(model: CoreModel, type: str = "size") -> Ints:
    """The size of each of a forest's trees.

    Parameters
    ----------
    model : CoreModel
        A fitted forest.
    type : {"size", "sumdepth"}
        The number of leaves, or the sum of their depths.

    Returns
    -------
    ndarray
        A number for each tree.

    Examples
    --------
    >>> import pycorelearn as cl
    >>> forest = cl.CoreModel("outcome ~ .", cl.example_data(), rfNoTrees=10, seed=1)
    >>> cl.getRFsizes(forest)[:3].tolist()
    [424, 441, 437]
    """
    splits = require_ensemble(require_model(model, "getRFsizes").trained, "getRFsizes").splits
    by_depth = choose("type", type, ("size", "sumdepth")) == "sumdepth"
    return splits.leaf_depths_per_tree() if by_depth else splits.leaves_per_tree()
