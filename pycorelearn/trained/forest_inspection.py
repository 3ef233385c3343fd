"""What a forest says about its attributes and rows, for R's functions and for their pictures."""

from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd

from pycorelearn._jit import Floats, Ints
from pycorelearn.checks import SEED
from pycorelearn.data.columns import labels_of
from pycorelearn.data.frames import as_series
from pycorelearn.data.labelled_rows import training_rows
from pycorelearn.errors import DataError, OptionError, listing, warn
from pycorelearn.models.forest import importance, proximity
from pycorelearn.random.r_stream import Stream, unsaved_stream_for
from pycorelearn.result import ClusterImportances, Result
from pycorelearn.trained.forests import require_ensemble, require_forest, voting_of
from pycorelearn.trained.model import TrainedModel


def importances(model: TrainedModel, seed: int | None = None) -> pd.Series:
    forest = require_forest(model, "rfAttrEval")
    _warn_if_nothing_is_left_out(model)
    scores = importance.importances(forest, voting_of(model, forest), _stream(seed), model.threads)
    if len(scores) and not scores.any() and model.options.get("rfSampleProp") != 1:
        warn("No shuffle changed a vote, so every importance is 0. With a rare class, see model.feature_importances_.")
    return _by_predictor(model, scores)


def impurity_importances(model: TrainedModel) -> pd.Series:
    """Behind `CoreModel.feature_importances_`. It raises AttributeError, so that `hasattr` works on any model."""
    try:
        forest = require_ensemble(model, "feature_importances_")
    except OptionError as error:
        raise AttributeError(*error.args) from None
    return _by_predictor(model, forest.impurity_shares(len(model.schema.attributes)))


def _by_predictor(model: TrainedModel, scores: Floats) -> pd.Series:
    return pd.Series(scores[model.formula_order], index=predictor_index(model), name="importance", copy=False)


def importances_by_cluster(
    model: TrainedModel, dataset: Any, clustering: Any, seed: int | None = None
) -> ClusterImportances:
    forest = require_forest(model, "rfAttrEvalClustering")
    rows = training_rows(model.schema, forest.table, dataset)
    clusters, levels = (rows.classes, model.classes) if clustering is None else _clusters(clustering, len(rows.index))
    _warn_if_nothing_is_left_out(model)
    voting = voting_of(model, forest)
    scores = importance.importances_by_cluster(forest, voting, clusters, len(levels), _stream(seed), model.threads)
    table = pd.DataFrame(scores[:, model.formula_order], index=levels, columns=predictor_index(model), copy=False)
    return ClusterImportances(imp=table, levels=levels)


def outlier_scores(model: TrainedModel, dataset: Any) -> pd.Series:
    forest = require_forest(model, "rfOutliers")
    rows = training_rows(model.schema, forest.table, dataset)
    if lone := [model.classes[label] for label in np.flatnonzero(np.bincount(rows.classes) == 1)]:
        warn(f"A row that is alone in its class scores {proximity.LONE_ROW_SCORE:g}: {listing(lone)}.")
    return pd.Series(proximity.outlier_scores(forest, rows.classes, model.threads), rows.index, name="outlier score")


def _stream(seed: int | None) -> Stream:
    return unsaved_stream_for(SEED.optional("seed", seed))


def predictor_index(model: TrainedModel) -> pd.Index:
    return pd.Index(model.predictors, tupleize_cols=False)


def _warn_if_nothing_is_left_out(model: TrainedModel) -> None:
    if model.options.get("rfSampleProp") == 1:
        warn("With rfSampleProp=1 no row is ever out of bag, so every importance is 0.")


def _clusters(clustering: Any, n_rows: int) -> tuple[Ints, list[Hashable]]:
    labels = clustering["clustering"] if isinstance(clustering, Result) and "clustering" in clustering else clustering
    codes, levels = labels_of(as_series(labels, "clustering"))
    if len(codes) != n_rows:
        raise DataError(f"clustering has {len(codes):,} labels, but the forest has {n_rows:,} training rows.")
    if not len(levels):
        raise DataError("clustering has only missing values.")
    return codes, list(levels)


def prototypes(model: TrainedModel, values: Floats, classes: Ints, most: int) -> Ints:
    probabilities = model.scores(values)
    ranked = np.lexsort((-probabilities[np.arange(len(classes)), classes], classes))
    place_in_class = np.arange(len(ranked)) - np.searchsorted(classes[ranked], classes[ranked])
    return ranked[place_in_class < most]
