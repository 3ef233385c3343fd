"""What a forest says about its attributes and rows. Rows are positions from 0; clusters count from 1, as in R."""

from typing import Any

import pandas as pd

from pycorelearn._jit import Floats
from pycorelearn.api.core_model import CoreModel, require_model
from pycorelearn.checks import BOOLEAN, integer
from pycorelearn.data.labelled_rows import labelled_rows
from pycorelearn.errors import OptionError
from pycorelearn.models.forest import proximity
from pycorelearn.result import Result
from pycorelearn.trained import forest_inspection as inspection
from pycorelearn.trained.clustering import clusters_around_medoids
from pycorelearn.trained.forests import require_forest


def rfAttrEval(model: CoreModel, *, seed: int | None = None) -> pd.Series:
    """For each predictor, the fall in the forest's mean out-of-bag margin when its values are shuffled.

    As in R, the shuffles follow `set_seed` but do not move the shared stream. If the model has a decision rule, the
    trees vote by it, and each row counts by what a mistake on it costs.
    """
    return inspection.importances(require_model(model, "rfAttrEval").trained, seed)


def rfAttrEvalClustering(
    model: CoreModel, dataset: Any = None, clustering: Any = None, *, seed: int | None = None
) -> Result:
    """`rfAttrEval` within each class, or within each cluster if `clustering` gives every training row a label.

    Returns `imp`, a DataFrame of clusters by predictors, and the clusters' `levels`. As in R, each cluster's scores
    carry an offset, the margin of the rows outside it, so compare them within a row of `imp` only.
    """
    trained = require_model(model, "rfAttrEvalClustering").trained
    return inspection.importances_by_cluster(trained, dataset, clustering, seed)


def rfProximity(model: CoreModel, outProximity: bool = True) -> Floats:
    """For each pair of training rows, the share of the trees in which they reach the same leaf.

    With `outProximity=False`, their distance: the square root of 1 minus that share.
    """
    forest = require_forest(require_model(model, "rfProximity").trained, "rfProximity")
    return proximity.proximities(forest, model.trained.threads, as_distances=not BOOLEAN("outProximity", outProximity))


def rfOutliers(model: CoreModel, dataset: Any = None) -> pd.Series:
    """How far each training row lies from the rest of its class. The median is 0, and above 10 suggests an outlier."""
    return inspection.outlier_scores(require_model(model, "rfOutliers").trained, dataset)


def rfClustering(model: CoreModel, noClusters: int = 4) -> Result:
    """Cluster the training rows around medoids, by the forest's distances. The fields are those of R's `pam`."""
    forest = require_forest(require_model(model, "rfClustering").trained, "rfClustering")
    n_clusters = integer(1)("noClusters", noClusters)
    if n_clusters >= forest.table.n_rows:
        raise OptionError(f"noClusters must be less than the {forest.table.n_rows:,} training rows.")
    return clusters_around_medoids(rfProximity(model, outProximity=False), n_clusters)


def classPrototypes(model: CoreModel, dataset: Any, noPrototypes: int = 10) -> Result:
    """For each class, the rows of it in `dataset` to which the model gives that class the highest probability.

    Returns their positions as `prototypes`, class by class; as `clustering`, the number of each one's class, from 1;
    and the classes as `levels`. Any classifier will do.
    """
    if require_model(model, "classPrototypes").fitted.regression:
        raise OptionError("classPrototypes needs a classifier, but this model is for regression.")
    most = integer(1)("noPrototypes", noPrototypes)
    rows = labelled_rows(model.schema, dataset)
    chosen = inspection.prototypes(model.trained, rows.values, rows.classes, most)
    return Result(prototypes=rows.positions[chosen], clustering=rows.classes[chosen] + 1, levels=model.classes)
