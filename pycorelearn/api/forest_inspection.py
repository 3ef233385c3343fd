"""What a forest says about its attributes and rows. Rows are positions from 0; clusters count from 1, as in R."""

from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd

from pycorelearn._jit import Floats, Ints
from pycorelearn.api.core_model import CoreModel, require_model
from pycorelearn.api.forests import require_ensemble, require_forest, voting_of
from pycorelearn.api.labelled_rows import labelled_rows, training_rows
from pycorelearn.api.pictures import drawing
from pycorelearn.api.result import Result
from pycorelearn.checks import BOOLEAN, SEED, choose, integer
from pycorelearn.data.columns import labels_of
from pycorelearn.data.frames import as_series
from pycorelearn.errors import DataError, OptionError, listing, warn
from pycorelearn.models.forest import importance, impurity, medoids, proximity
from pycorelearn.random.r_stream import Stream, unsaved_stream_for

GRAPH_TYPES = ("attrEval", "outliers", "scaling", "prototypes", "attrEvalCluster")


def rfAttrEval(model: CoreModel, *, seed: int | None = None) -> pd.Series:
    """For each predictor, the fall in the forest's mean out-of-bag margin when its values are shuffled.

    As in R, the shuffles follow `set_seed` but do not move the shared stream. If the model has a decision rule, the
    trees vote by it, and each row counts by what a mistake on it costs.
    """
    forest = require_forest(model, "rfAttrEval")
    _warn_if_nothing_is_left_out(model)
    scores = importance.importances(forest, voting_of(model, forest), _stream(seed), _threads(model))
    if len(scores) and not scores.any() and model.options.get("rfSampleProp") != 1:
        warn("No shuffle changed a vote, so every importance is 0. With a rare class, see model.feature_importances_.")
    return _by_predictor(model, scores)


def feature_importances(model: CoreModel) -> pd.Series:
    """Behind `CoreModel.feature_importances_`. It raises AttributeError, so that `hasattr` works on any model."""
    try:
        forest = require_ensemble(model, "feature_importances_")
    except OptionError as error:
        raise AttributeError(*error.args) from None
    return _by_predictor(model, impurity.impurity_shares(forest, len(model.schema.attributes)))


def _by_predictor(model: CoreModel, scores: Floats) -> pd.Series:
    return pd.Series(scores[_formula_order(model)], index=_predictor_index(model), name="importance", dtype=float)


def rfAttrEvalClustering(
    model: CoreModel, dataset: Any = None, clustering: Any = None, *, seed: int | None = None
) -> Result:
    """`rfAttrEval` within each class, or within each cluster if `clustering` gives every training row a label.

    Returns `imp`, a DataFrame of clusters by predictors, and the clusters' `levels`. As in R, each cluster's scores
    carry an offset, the margin of the rows outside it, so compare them within a row of `imp` only.
    """
    forest = require_forest(model, "rfAttrEvalClustering")
    rows = training_rows(model, forest.table, dataset)
    clusters, levels = (rows.classes, model.classes) if clustering is None else _clusters(clustering, len(rows.index))
    _warn_if_nothing_is_left_out(model)
    voting = voting_of(model, forest)
    scores = importance.importances_by_cluster(forest, voting, clusters, len(levels), _stream(seed), _threads(model))
    table = pd.DataFrame(scores[:, _formula_order(model)], index=levels, columns=_predictor_index(model))
    return Result(imp=table, levels=levels)


def rfProximity(model: CoreModel, outProximity: bool = True) -> Floats:
    """For each pair of training rows, the share of the trees in which they reach the same leaf.

    With `outProximity=False`, their distance: the square root of 1 minus that share.
    """
    forest = require_forest(model, "rfProximity")
    return proximity.proximities(forest, _threads(model), as_distances=not BOOLEAN("outProximity", outProximity))


def rfOutliers(model: CoreModel, dataset: Any = None) -> pd.Series:
    """How far each training row lies from the rest of its class. The median is 0, and above 10 suggests an outlier."""
    forest = require_forest(model, "rfOutliers")
    rows = training_rows(model, forest.table, dataset)
    if lone := [model.classes[label] for label in np.flatnonzero(np.bincount(rows.classes) == 1)]:
        warn(f"A row that is alone in its class scores {proximity.LONE_ROW_SCORE:g}: {listing(lone)}.")
    return pd.Series(proximity.outlier_scores(forest, rows.classes, _threads(model)), rows.index, name="outlier score")


def rfClustering(model: CoreModel, noClusters: int = 4) -> Result:
    """Cluster the training rows around medoids, by the forest's distances. The fields are those of R's `pam`."""
    forest = require_forest(model, "rfClustering")
    n_clusters = integer(1)("noClusters", noClusters)
    if n_clusters >= forest.table.n_rows:
        raise OptionError(f"noClusters must be less than the {forest.table.n_rows:,} training rows.")
    distances = rfProximity(model, outProximity=False)
    partition = medoids.partition_around_medoids(distances, n_clusters)
    profile = pd.DataFrame(medoids.profile_rows(distances, partition)._asdict()).assign(cluster=partition.clusters + 1)
    summary = _cluster_summary(profile)
    return Result(
        {
            "medoids": partition.medoids,
            "id.med": partition.medoids.copy(),
            "clustering": partition.clusters + 1,
            "objective": Result(build=partition.built_cost, swap=partition.cost),
            "isolation": _isolation(profile, summary),
            "clusinfo": summary,
            "silinfo": _silhouettes(profile) if n_clusters > 1 else None,
        }
    )


def classPrototypes(model: CoreModel, dataset: Any, noPrototypes: int = 10) -> Result:
    """For each class, the rows of it in `dataset` to which the model gives that class the highest probability.

    Returns their positions as `prototypes`, class by class; as `clustering`, the number of each one's class, from 1;
    and the classes as `levels`. Any classifier will do.
    """
    if require_model(model, "classPrototypes").fitted.regression:
        raise OptionError("classPrototypes needs a classifier, but this model is for regression.")
    most = integer(1)("noPrototypes", noPrototypes)
    rows = labelled_rows(model, dataset)
    chosen = _prototypes(model, rows.values, rows.classes, most)
    return Result(prototypes=rows.positions[chosen], clustering=rows.classes[chosen] + 1, levels=model.classes)


def plot_forest(
    model: CoreModel, trainSet: Any = None, rfGraphType: str = "attrEval", clustering: Any = None, ax: Any = None
) -> Any:
    """One of R's five pictures of a forest, on matplotlib axes."""
    forest, pictures = require_forest(model, "plot"), drawing("forest")
    kind = choose("rfGraphType", "attrEvalCluster" if rfGraphType == "attrEvalClustering" else rfGraphType, GRAPH_TYPES)
    if kind == "attrEvalCluster":
        return pictures.importances_by_cluster(rfAttrEvalClustering(model, trainSet, clustering)["imp"], ax)
    if clustering is not None:
        warn(f"clustering has no effect on rfGraphType={kind!r}.")
    if kind == "attrEval":
        return pictures.importances(rfAttrEval(model), ax)
    if kind == "prototypes":
        rows = training_rows(model, forest.table, None) if trainSet is None else labelled_rows(model, trainSet)
        chosen = _prototypes(model, rows.values, rows.classes, 10)
        values = pd.DataFrame(rows.values[_formula_order(model)][:, chosen].T, columns=_predictor_index(model))
        return pictures.prototypes(values, rows.classes[chosen], model.classes, ax)
    classes = training_rows(model, forest.table, trainSet).classes
    if kind == "outliers":
        return pictures.outliers(rfOutliers(model, trainSet).to_numpy(), classes, model.classes, ax)
    return pictures.scaling(proximity.scaling_coordinates(forest), classes, model.classes, ax)


def _stream(seed: int | None) -> Stream:
    return unsaved_stream_for(None if seed is None else SEED("seed", seed))


def _threads(model: CoreModel) -> int:
    return int(model.options.get("maxThreads", 0))


def _formula_order(model: CoreModel) -> Ints:
    return np.argsort([attribute.position for attribute in model.schema.attributes])


def _predictor_index(model: CoreModel) -> pd.Index:
    return pd.Index(model.predictors, tupleize_cols=False)


def _warn_if_nothing_is_left_out(model: CoreModel) -> None:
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


def _prototypes(model: CoreModel, values: Floats, classes: Ints, most: int) -> Ints:
    probabilities = model.fitted.predict(values, model.prediction_settings({}))
    ranked = np.lexsort((-probabilities[np.arange(len(classes)), classes], classes))
    place_in_class = np.arange(len(ranked)) - np.searchsorted(classes[ranked], classes[ranked])
    return ranked[place_in_class < most]


def _cluster_summary(profile: pd.DataFrame) -> pd.DataFrame:
    summary = profile.groupby("cluster").agg(
        size=("to_medoid", "size"),
        max_diss=("to_medoid", "max"),
        av_diss=("to_medoid", "mean"),
        diameter=("farthest_inside", "max"),
        separation=("nearest_outside", "min"),
    )
    return summary.replace(np.inf, np.nan)


def _isolation(profile: pd.DataFrame, summary: pd.DataFrame) -> pd.Series:
    """L: each member is nearer to all other members than to any outsider. L*: the diameter is below the separation."""
    snug = (profile["farthest_inside"] < profile["nearest_outside"]).groupby(profile["cluster"]).all()
    isolated = snug & (summary["size"] > 1) & summary["separation"].notna()
    grades = isolated * (1 + (summary["diameter"] < summary["separation"]))
    return pd.Series(pd.Categorical.from_codes(grades, ["no", "L", "L*"]), index=summary.index)


def _silhouettes(profile: pd.DataFrame) -> Result:
    widths = pd.DataFrame(
        {"cluster": profile["cluster"], "neighbor": profile["neighbour"] + 1, "sil_width": profile["silhouette"]}
    )
    return Result(
        {
            "widths": widths.sort_values(["cluster", "sil_width"], ascending=[True, False]),
            "clus.avg.widths": widths.groupby("cluster")["sil_width"].mean(),
            "avg.width": float(widths["sil_width"].mean()),
        }
    )
