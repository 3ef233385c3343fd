"""R's functions that report on a fitted forest."""

import json
from dataclasses import astuple
from typing import Any

import numpy as np

from pycorelearn._jit import Floats, Ints
from pycorelearn.api.core_model import CoreModel, require_model
from pycorelearn.api.result import Result
from pycorelearn.checks import choose
from pycorelearn.errors import OptionError, warn
from pycorelearn.models.forest import Forest
from pycorelearn.models.forest.absent_rows import OutOfBag
from pycorelearn.models.forest.ensemble import Ensemble
from pycorelearn.models.forest.model import HOW_TO_GET_ROWS
from pycorelearn.models.forest.out_of_bag import Voting, out_of_bag_figures, out_of_bag_sums, out_of_bag_votes
from pycorelearn.trees.flat import leaf_depths_per_tree, leaves_per_tree


def require_ensemble(model: Any, function: str) -> Ensemble:
    fitted = require_model(model, function).fitted
    if not isinstance(fitted, Ensemble):
        raise OptionError(f"{function} needs a random forest, but this model is a {fitted.title}.")
    return fitted


def require_forest(model: Any, function: str) -> Forest:
    """A forest that has its training rows."""
    forest = _require_bags(model, function)
    if forest.rows is None:
        raise OptionError(f"{function} needs the training rows. {HOW_TO_GET_ROWS}")
    return forest


def _require_bags(model: Any, function: str) -> Forest:
    fitted = require_ensemble(model, function)
    if not isinstance(fitted, Forest):
        raise OptionError(
            f"{function} needs the training rows, and a forest from loadRF does not have them. "
            f"Fit it again here, with the same seed."
        )
    return fitted


def rfOOB(model: CoreModel) -> Result:
    """The forest's out-of-bag `accuracy`, its mean `margin`, and the `correlation` between its trees.

    Rows that no tree left out do not count. If the model has a decision rule, the classes are those of the rule.
    """
    bags = _require_bags(model, "rfOOB").bags
    if not bags.replace and bags.size == bags.n_units:
        warn("With rfSampleProp=1 no row is ever out of bag, so these figures are not defined.")
    return Result(figures_out_of_bag(model)._asdict())


def figures_out_of_bag(model: CoreModel) -> OutOfBag:
    absent = _require_bags(model, "rfOOB").absent
    if absent is not None and absent.rule == rule_text(model):
        return absent.out_of_bag
    forest = require_forest(model, "Under another decision rule than it was saved with, rfOOB")
    leaf_classes = voting_of(model, forest).leaf_classes
    votes = out_of_bag_votes(forest, forest.table.values, leaf_classes)
    figures = out_of_bag_figures(forest, leaf_classes, votes, votes.sum(axis=1) > 0)
    if not (model.has_rule and votes.any()):
        return figures
    scored, sums = out_of_bag_sums(forest, forest.leaf_values(model.prediction_settings({})))
    return figures._replace(accuracy=float(np.mean(_ruled_classes(model, sums) == forest.table.target[scored])))


def voting_of(model: CoreModel, forest: Forest) -> Voting:
    """Under a decision rule a leaf votes as the rule would, and a row counts by what a mistake on it costs."""
    if not model.has_rule:
        return Voting.by_majority(forest)
    stakes = np.zeros(model.noClasses) if model.decision_costs is None else np.ptp(model.decision_costs, axis=1)
    leaf_classes = _ruled_classes(model, forest.leaf_values(model.prediction_settings({})))
    return Voting(leaf_classes, stakes if stakes @ model.class_counts else np.ones(model.noClasses))


def rule_text(model: CoreModel) -> str:
    """All besides the trees and the rows that the out-of-bag figures depend on."""
    if not model.has_rule:
        return ""
    settings, costs, calibration = model.prediction_settings({}), model.decision_costs, model.calibration
    scoring = settings.vote_by_class, settings.smoothing.smoother, float(settings.smoothing.smoothing_value)
    return json.dumps([scoring, None if costs is None else costs.tolist(), calibration and astuple(calibration)])


def _ruled_classes(model: CoreModel, sums: Floats) -> Ints:
    scores = sums / sums.sum(axis=1, keepdims=True)
    probabilities = scores if model.calibration is None else model.calibration.apply(scores)
    return model.choose_classes(probabilities, model.decision_costs)


def getRFsizes(model: CoreModel, type: str = "size") -> Ints:
    """Each tree's number of leaves, or with `type="sumdepth"` the sum of their depths."""
    trees = require_ensemble(model, "getRFsizes").trees
    return (
        leaves_per_tree(trees) if choose("type", type, ("size", "sumdepth")) == "size" else leaf_depths_per_tree(trees)
    )
