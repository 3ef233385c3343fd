"""Permutation importance: how much worse a model predicts rows that it has not seen once a column is shuffled."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pycorelearn._jit import Floats, Ints, read_only
from pycorelearn._jobs import progress
from pycorelearn.checks import choose
from pycorelearn.data.encode import encode_new, has_target
from pycorelearn.data.frames import as_frame, own_index, require_columns
from pycorelearn.data.labelled_rows import labelled_rows
from pycorelearn.data.row_roles import RowRoles
from pycorelearn.data.target import encode_response
from pycorelearn.errors import DataError, OptionError, warn
from pycorelearn.evaluation.classification import auc, log_loss
from pycorelearn.evaluation.curves import precision_recall_curve, roc_curve
from pycorelearn.evaluation.measure_names import AUC, AVERAGE_PRECISION, LOG_LOSS, criterion_named
from pycorelearn.models.forest.bagged import HOW_TO_GET_ROWS, BaggedForest
from pycorelearn.random.r_draws import sample_positions
from pycorelearn.random.r_stream import Stream
from pycorelearn.trained.held_out import scored_out_of_bag
from pycorelearn.trained.model import TrainedModel
from pycorelearn.trained.operating_point import leading_class
from pycorelearn.trained.players import Players

Loss = Callable[[Floats], float]  # of the predictions; lower is better


class _JudgedRows(NamedTuple):
    values: Floats  # [attribute, row]
    predict: Callable[[Floats], Floats]  # for the rows that are judged
    target: Floats | Ints  # of those
    weights: Floats
    pool: Ints  # [row]: the rows whose values are dealt out in a shuffle


def permutation_importances(
    model: TrainedModel, data: Any, weights: Any, scoring: Any, positive: Any, repeats: int, stream: Stream
) -> pd.DataFrame:
    if model.fitted.regression:
        scoring = "mse" if scoring is None else choose("scoring", scoring, ("mse", "mae"))
    else:
        scoring = LOG_LOSS if scoring is None else criterion_named(scoring)
    if data is None and weights is not None:
        raise OptionError("weights are for the rows of data. Out-of-bag rows have the weights that the fit gave them.")
    trial = _out_of_bag(model) if data is None else _held_out(model, data, weights)
    if len(trial.target) < 2:
        raise DataError(f"Shuffling needs at least two rows with a target, but there are {len(trial.target)}.")
    loss, players = _loss(model, trial, scoring, positive), Players.of(model.schema)
    unshuffled, n_rows = loss(trial.predict(trial.values)), trial.values.shape[1]
    values, rises = trial.values.copy(), np.empty((len(players.terms), repeats))
    for player in progress(range(len(rises)), total=len(rises), unit="columns"):
        own = players.of_attribute == player
        for repeat in range(repeats):
            values[own] = trial.values[own][:, trial.pool[sample_positions(stream, n_rows, n_rows)]]
            rises[player, repeat] = loss(trial.predict(read_only(values))) - unshuffled
        values[own] = trial.values[own]
    by_repeat = pd.DataFrame(rises, index=players.names)
    return pd.DataFrame({"mean": by_repeat.mean(axis=1), "sd": by_repeat.std(axis=1)})


def _held_out(model: TrainedModel, data: Any, weights: Any) -> _JudgedRows:
    frame, term = as_frame(data), model.schema.target
    require_columns(frame, term.sources())
    column = term.evaluate(frame).rename(term.name)
    if weights is None and model.weight_column in frame.columns:
        weights = model.weight_column
    roles = RowRoles.of(frame, own_index(data), has_target(column), None, weights)
    rows = frame.iloc[roles.places.positions]
    if model.fitted.regression:
        values, target = encode_new(model.schema, rows)[0], encode_response(column.iloc[roles.places.positions])[0]
    else:
        values, target, _, _ = labelled_rows(model.schema, rows)
    sizes = np.ones(len(target)) if roles.weights is None else roles.weights
    return _JudgedRows(values, model.predict, target, sizes, np.arange(len(target)))


def _out_of_bag(model: TrainedModel) -> _JudgedRows:
    """Each row is judged by the trees that left it out. Rows of a class that was thinned out stand for all of it."""
    forest = model.fitted
    if not isinstance(forest, BaggedForest) or forest.predicts_from_rows:
        raise OptionError(f"A {forest.title} has no out-of-bag rows, so importance needs data that it has not seen.")
    if forest.rows is None:
        raise OptionError(f"importance needs data that the model has not seen, or its training rows. {HOW_TO_GET_ROWS}")
    settings, rows = model.prediction_settings(), scored_out_of_bag(model)[1]
    if not len(rows.target):
        raise OptionError("No tree of this forest left a row out, so importance needs data.")

    def predict(values: Floats) -> Floats:
        return model.calibrated(forest.left_out_scores(values, settings)[1])

    table, pool = forest.table, np.arange(forest.table.n_rows)
    if forest.subsample is not None:  # or a shuffle would deal out a rare class's values far too often
        reach = np.cumsum(model.totals[table.target] / model.counts[table.target])
        pool = np.searchsorted(reach, (pool + 0.5) / len(pool) * reach[-1])
    return _JudgedRows(table.values, predict, rows.target, rows.weights, pool)


def _loss(model: TrainedModel, trial: _JudgedRows, scoring: str, positive: Any) -> Loss:
    target, weights = trial.target, trial.weights
    if positive is not None and scoring not in (AUC, AVERAGE_PRECISION):
        warn(f"positive has no effect with scoring={scoring!r}.")
    if model.fitted.regression:
        power = 2 if scoring == "mse" else 1
        return lambda predicted: float(np.average(np.abs(predicted - target) ** power, weights=weights))
    place = leading_class(model, positive)
    if scoring == LOG_LOSS:
        # Without a floor, one row to which a tree gives a probability of 0 would outweigh all others.
        floor = min(0.001, 0.5 / max(model.n_rows, 1))
        return lambda predicted: log_loss(target, predicted, weights, floor)
    if scoring == AUC and positive is None:
        if len(np.unique(target)) < 2:
            raise DataError("scoring='AUC' needs rows of two classes, but these are all of one.")
        return lambda predicted: -auc(target, predicted, weights)
    if (is_positive := target == place).all() or not is_positive.any():
        raise DataError(f"scoring={scoring!r} needs rows of the class {model.classes[place]!r} and rows of another.")
    curve = roc_curve if scoring == AUC else precision_recall_curve
    return lambda predicted: -curve(is_positive, predicted[:, place], weights).area
