"""A model's scores for rows that it was not fitted on: those out of bag, or a caller's."""

from typing import Any

import numpy as np
import pandas as pd

from pycorelearn._jit import Bools
from pycorelearn.data.labelled_rows import rows_with_roles
from pycorelearn.errors import NotSupportedError, OptionError, listing
from pycorelearn.evaluation.assessment import HeldOut
from pycorelearn.models.forest.bagged import HOW_TO_GET_ROWS, BaggedForest
from pycorelearn.trained.model import TrainedModel


def why_not_out_of_bag(model: TrainedModel) -> str:
    """The reason why the model has no out-of-bag scores, or nothing if it has them."""
    fitted = model.fitted
    if fitted.out_of_bag_scores() is not None:
        return ""
    if not isinstance(fitted, BaggedForest) or fitted.predicts_from_rows:
        return f"A {fitted.title} has no out-of-bag scores."
    if fitted.rows is None:
        return f"Out-of-bag scores need the training rows. {HOW_TO_GET_ROWS}"
    if not fitted.bags.replace and fitted.bags.size == fitted.bags.n_units:
        return "With rfSampleProp=1 no row is ever out of bag."
    return ""


def out_of_bag_rows(model: TrainedModel) -> HeldOut:
    """Before calibration. The rows that no tree left out are made up for by the others of their class."""
    _, left_out = scored_out_of_bag(model)
    n_scored = np.bincount(left_out.target, minlength=len(model.classes))
    if lacking := [model.classes[each] for each in np.flatnonzero((n_scored == 0) & (model.totals > 0))]:
        raise OptionError(f"The class {listing(lacking)} has no row out of bag. Grow more trees, with rfNoTrees.")
    return left_out


def out_of_bag_table(model: TrainedModel) -> pd.DataFrame:
    """Behind `CoreModel.out_of_bag`."""
    scored, left_out = scored_out_of_bag(model)
    labels, positions = model.places or (pd.RangeIndex(model.n_rows), np.arange(model.n_rows))
    probabilities = np.full((len(labels), len(model.classes)), np.nan)
    probabilities[positions[scored]] = model.calibrated(left_out.probabilities)
    return pd.DataFrame(probabilities, index=labels, columns=model.classes, copy=False)


def given_rows(model: TrainedModel, data: Any, weights: Any) -> HeldOut:
    """Before calibration. They are weighted by the column that weighted the fit, if they have it and no other."""
    rows, roles = rows_with_roles(model.schema, data, None, weights, usual_weights=model.weight_column)
    totals = np.bincount(rows.classes, roles.weights, len(model.classes)).astype(np.float64)
    return HeldOut(rows.classes, model.scores(rows.values), totals, roles.weights, out_of_bag=False)


def scored_out_of_bag(model: TrainedModel) -> tuple[Bools, HeldOut]:
    """Which training rows have scores, and those scores."""
    if reason := why_not_out_of_bag(model):
        raise NotSupportedError(reason)
    forest, scored = model.fitted, np.ones(model.n_rows, dtype=np.bool_)
    kept = forest.out_of_bag_scores()
    if not isinstance(forest, BaggedForest):
        assert kept is not None
        return scored, HeldOut(kept.target, kept.scores, model.totals, kept.weights)
    table, bags = forest.table, forest.bags
    scored, scores = (
        (scored, kept.scores) if kept else forest.left_out_scores(table.values, model.prediction_settings())
    )
    weights, units = (None if each is None else each[scored] for each in (bags.weights, bags.groups))
    n_copies = 0 if model.n_groups else model.n_rows - bags.n_units
    return scored, HeldOut(table.target[scored], scores, model.totals, weights, n_copies=n_copies, units=units)
