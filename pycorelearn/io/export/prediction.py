"""All that `TrainedModel` does to a row, from its columns to its class, as operations of a back end."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pycorelearn import plugins
from pycorelearn._jit import Floats
from pycorelearn.data.costs import uniform_costs
from pycorelearn.data.encode import WEKA_RULES
from pycorelearn.errors import NotSupportedError, errors_prefixed
from pycorelearn.evaluation.log_linear import Calibration
from pycorelearn.io.export.attributes import TestedValues
from pycorelearn.io.export.backend import Backend, Value
from pycorelearn.io.export.branching import BranchingTrees
from pycorelearn.io.export.leaves import shares_of, softmax
from pycorelearn.models.c45.tree import SMALL
from pycorelearn.models.contract import Model
from pycorelearn.trained.model import TrainedModel
from pycorelearn.trees.splits import ALL_BRANCHES
from pycorelearn.trees.view import Combination


class ExportedPrediction(NamedTuple):
    values: list[Value]  # the probability of each class, or the one number of a regression
    chosen: Value  # the class's position; None in regression


def write_prediction(out: Backend, model: TrainedModel) -> ExportedPrediction:
    with errors_prefixed(f"The model {model.model!r}", NotSupportedError):
        scores = [out.shared(score) for score in _scores(out, model)]
        if model.fitted.regression:
            return ExportedPrediction(scores, None)
        if model.calibration is not None:
            scores = [out.shared(each) for each in _calibrated(out, model.calibration, scores)]
        return ExportedPrediction(scores, _chosen(out, model, scores))


def _follows_weka(fitted: Model) -> bool:
    return plugins.is_built_in(type(fitted)) and fitted.column_rules.nominal_kinds == WEKA_RULES.nominal_kinds


def _scores(out: Backend, model: TrainedModel) -> list[Value]:
    view = model.fitted.view(model.prediction_settings())
    if view.combination is Combination.WEIGHTED_BY_NEIGHBOURS:
        raise NotSupportedError(
            "A forest that weighs its trees by nearest neighbours cannot be exported, since it needs its training rows."
        )
    splits, row = view.splits, TestedValues(out, model.schema, view.splits)
    inner = splits.n_children > 0
    one_way = (splits.n_children[inner] == 2).all() and (splits.missing_branch[inner] != ALL_BRANCHES).all()
    if one_way and view.models is None and view.blend is None:
        sums = out.sum_of_leaves(view, row.test_at)
    else:
        trees = BranchingTrees(out, view, row, by_weight=not _follows_weka(model.fitted))
        sums = out.by_class(len(model.classes) or 1, trees.total)
    if view.combination is Combination.NORMALISED_SUM:
        return shares_of(out, sums)
    return sums if len(splits.roots) == 1 else [out.apply("/", each, float(len(splits.roots))) for each in sums]


def _calibrated(out: Backend, calibration: Calibration, scores: Sequence[Value]) -> list[Value]:
    logits = {}
    for label, (score, offset) in enumerate(zip(scores, calibration.offsets, strict=True)):
        if offset > -math.inf:
            logarithm = out.apply("ln", out.apply("+", score, float(calibration.floor)))
            logits[label] = out.apply("+", out.apply("*", logarithm, float(calibration.slope)), float(offset))
    shares = dict(zip(logits, softmax(out, list(logits.values())), strict=True))
    return [shares.get(label, 0.0) for label in range(len(scores))]


def _chosen(out: Backend, model: TrainedModel, probabilities: Sequence[Value]) -> Value:
    if model.costs is not None:
        return _cheapest(out, probabilities, model.costs)
    if _follows_weka(model.fitted):
        return _likeliest(out, probabilities)
    if type(model.fitted).choose_classes is not Model.choose_classes:
        raise NotSupportedError("Its own way of choosing classes cannot be exported. Give it a cost matrix.")
    return _cheapest(out, probabilities, uniform_costs(len(probabilities)))


def _cheapest(out: Backend, probabilities: Sequence[Value], costs: Floats) -> Value:
    """As `cheapest_classes`."""

    def risk(column: Floats) -> Value:
        paid = [(probabilities[label], float(column[label])) for label in np.flatnonzero(column).tolist()]
        parts = [share if cost == 1 else out.apply("*", share, cost) for share, cost in paid]
        return out.shared(out.fold("+", parts or [0.0]))

    risks = [risk(column) for column in costs.T]
    least = out.shared(out.fold("least", risks))
    return out.cases([(out.apply("<=", each, least), label) for label, each in enumerate(risks[:-1])], len(risks) - 1)


def _likeliest(out: Backend, probabilities: Sequence[Value]) -> Value:
    """As `likeliest_classes`."""
    chosen, most = 0, probabilities[0]
    for label, share in enumerate(probabilities[1:], start=1):
        ahead = out.apply(">", out.apply("-", share, most), SMALL)
        chosen, most = out.shared(out.cases([(ahead, label)], chosen)), out.shared(out.cases([(ahead, share)], most))
    return chosen
