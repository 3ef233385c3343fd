"""What needs a forest: the refusal of other models, and out-of-bag figures under the decision rule."""

import json
from dataclasses import astuple, replace

import numpy as np

from pycorelearn._jit import Floats, Ints
from pycorelearn.errors import OptionError
from pycorelearn.models.auto import AutoForest
from pycorelearn.models.forest import Forest
from pycorelearn.models.forest.absent_rows import OutOfBag
from pycorelearn.models.forest.bagged import HOW_TO_GET_ROWS
from pycorelearn.models.forest.ensemble import Ensemble
from pycorelearn.models.forest.out_of_bag import Voting, out_of_bag_figures, out_of_bag_sums
from pycorelearn.options.table import options_of
from pycorelearn.trained.model import TrainedModel


def require_ensemble(model: TrainedModel, function: str) -> Ensemble:
    fitted = model.fitted
    if not (isinstance(fitted, Ensemble) and fitted.is_forest):
        raise OptionError(f"{function} needs a random forest, but this model is a {fitted.title}.")
    return fitted


def require_forest(model: TrainedModel, function: str) -> Forest:
    """A forest that has its training rows."""
    forest = require_bags(model, function)
    if forest.rows is None:
        raise OptionError(f"{function} needs the training rows. {HOW_TO_GET_ROWS}")
    return forest


def require_bags(model: TrainedModel, function: str) -> Forest:
    """A forest that knows which rows each tree saw."""
    fitted = require_ensemble(model, function)
    if isinstance(fitted, AutoForest):
        raise OptionError(
            f"{function} is for the models 'rf' and 'rfNear'. For 'rfAuto', print the model to see its out-of-bag "
            f"figures, and see importance(model) for its predictors."
        )
    if not isinstance(fitted, Forest):
        raise OptionError(
            f"{function} needs the training rows, and a forest from loadRF does not have them. "
            f"Fit it again here, with the same seed."
        )
    return fitted


def single_tree_of(model: TrainedModel, number: int) -> TrainedModel:
    """It keeps the forest's options for prediction. A calibration or a decision rule suits only the whole forest."""
    tree = model.fitted.member(number)
    options = {name: value for name, value in model.options.items() if name in options_of(tree.PredictionSettings)}
    name = "c45" if model.model == "pctb" else "rf"
    return replace(
        model, model=name, fitted=tree, options=options, decision_costs=None, calibration=None, assessment=None
    )


def figures_out_of_bag(model: TrainedModel) -> OutOfBag:
    absent = require_bags(model, "rfOOB").absent
    if absent is not None and absent.out_of_bag is not None and absent.rule == decision_rule_text(model):
        return absent.out_of_bag
    forest = require_forest(model, "Under another decision rule than it was saved with, rfOOB")
    figures = out_of_bag_figures(forest, voting_of(model, forest).leaf_classes)
    if not model.has_decision_rule or np.isnan(figures.accuracy):
        return figures
    scored, sums = out_of_bag_sums(forest, forest.leaf_values(model.prediction_settings()))
    right, weights = _decided_classes(model, sums) == forest.table.target[scored], forest.bags.weights
    return figures._replace(accuracy=float(np.average(right, weights=None if weights is None else weights[scored])))


def voting_of(model: TrainedModel, forest: Forest) -> Voting:
    """Under a decision rule a leaf votes as the rule would, and a row counts by what a mistake on it costs."""
    if not model.has_decision_rule:
        return Voting.by_majority(forest)
    stakes = np.zeros(len(model.classes)) if model.costs is None else np.ptp(model.costs, axis=1)
    leaf_classes = _decided_classes(model, forest.leaf_values(model.prediction_settings()))
    return Voting(leaf_classes, stakes if stakes @ model.counts else np.ones(len(model.classes)))


def decision_rule_text(model: TrainedModel) -> str:
    """All besides the trees and the rows that the out-of-bag figures depend on."""
    if not model.has_decision_rule:
        return ""
    settings, costs, calibration = model.prediction_settings(), model.costs, model.calibration
    scoring = settings.vote_by_class, settings.smoothing.smoother, float(settings.smoothing.smoothing_value)
    return json.dumps([scoring, None if costs is None else costs.tolist(), calibration and astuple(calibration)])


def _decided_classes(model: TrainedModel, sums: Floats) -> Ints:
    return model.choose_classes(model.calibrated(sums / sums.sum(axis=1, keepdims=True)))
