"""What a forest says about its attributes and rows. Rows are positions from 0; clusters count from 1, as in R."""

from typing import Any

import pandas as pd

from pycorelearn._jit import Floats
from pycorelearn.api.core_model import CoreModel, require_model
from pycorelearn.checks import BOOLEAN, integer
from pycorelearn.data.labelled_rows import labelled_rows
from pycorelearn.errors import OptionError
from pycorelearn.models.forest import proximity
from pycorelearn.result import ClusterImportances, Prototypes, RowClusters
from pycorelearn.trained import forest_inspection as inspection
from pycorelearn.trained.clustering import clusters_around_medoids
from pycorelearn.trained.forests import require_forest


def rfAttrEval(model: CoreModel, *, seed: int | None = None) -> pd.Series:
    """Measure how much a forest relies on each predictor, by shuffling its values.

    If the model has a decision rule, the trees vote by it, and each row counts by what a mistake on it costs.

    Parameters
    ----------
    model : CoreModel
        A forest that has its training rows.
    seed : int, optional
        Fixes the shuffles. Without it they follow `set_seed`, but as in R do not move the shared stream.

    Returns
    -------
    Series
        For each predictor, the fall in the mean margin (the true class's lead in votes) of the rows that a tree did not
        see. Near 0 means that the forest can do without it.

    Examples
    --------
    >>> import pycorelearn as cl
    >>> forest = cl.CoreModel("outcome ~ .", cl.example_data(), rfNoTrees=10, seed=1)
    >>> cl.rfAttrEval(forest, seed=1).nlargest(2).round(3).to_dict()
    {'central_histology': 0.058, 'age_months': 0.036}
    """
    return inspection.importances(require_model(model, "rfAttrEval").trained, seed)


def rfAttrEvalClustering(
    model: CoreModel, dataset: Any = None, clustering: Any = None, *, seed: int | None = None
) -> ClusterImportances:
    """`rfAttrEval` within each class or cluster, to see what matters for the rare class alone.

    Parameters
    ----------
    model : CoreModel
        A forest that has its training rows.
    dataset : DataFrame, optional
        The training table, which R needs here. The forest has its rows already.
    clustering : array-like, optional
        A label for every training row, or the result of `rfClustering`. By default the classes.
    seed : int, optional
        As for `rfAttrEval`.

    Returns
    -------
    ClusterImportances
        `imp`, a DataFrame of clusters by predictors, and the clusters' `levels`. As in R, each cluster's scores carry
        an offset, the margin of the rows outside it, so compare them within a row of `imp` only.

    Examples
    --------
    >>> import pycorelearn as cl
    >>> forest = cl.CoreModel("outcome ~ .", cl.example_data(), rfNoTrees=10, seed=1)
    >>> cl.rfAttrEvalClustering(forest, seed=1).imp.loc["relapse"].idxmax()
    'central_histology'
    """
    trained = require_model(model, "rfAttrEvalClustering").trained
    return inspection.importances_by_cluster(trained, dataset, clustering, seed)


def rfProximity(model: CoreModel, outProximity: bool = True) -> Floats:
    """Measure how alike the forest finds each pair of its training rows.

    Parameters
    ----------
    model : CoreModel
        A forest that has its training rows.
    outProximity : bool
        If False, give distances: the square root of 1 minus the proximity.

    Returns
    -------
    ndarray
        Rows by rows: the share of the trees in which the two reach the same leaf.

    Examples
    --------
    >>> import pycorelearn as cl
    >>> data = cl.example_data()[::10]
    >>> forest = cl.CoreModel("outcome ~ .", data, rfNoTrees=10, seed=1)
    >>> cl.rfProximity(forest).shape
    (403, 403)
    """
    forest = require_forest(require_model(model, "rfProximity").trained, "rfProximity")
    return proximity.proximities(forest, model.trained.threads, as_distances=not BOOLEAN("outProximity", outProximity))


def rfOutliers(model: CoreModel, dataset: Any = None) -> pd.Series:
    """Measure how far each training row lies from the rest of its class, as a wrongly labelled one would.

    Parameters
    ----------
    model : CoreModel
        A forest that has its training rows.
    dataset : DataFrame, optional
        The training table. The forest has its rows already; this gives the result their index.

    Returns
    -------
    Series
        A score for each row. The median is 0, and above 10 suggests an outlier.

    Examples
    --------
    >>> import pycorelearn as cl
    >>> data = cl.example_data()[::10]
    >>> forest = cl.CoreModel("outcome ~ .", data, rfNoTrees=10, seed=1)
    >>> cl.rfOutliers(forest, data).nlargest(3).index.tolist()
    [3130, 1830, 2420]
    """
    return inspection.outlier_scores(require_model(model, "rfOutliers").trained, dataset)


def rfClustering(model: CoreModel, noClusters: int = 4) -> RowClusters:
    """Cluster the training rows by the forest's distances, around typical rows called medoids.

    Parameters
    ----------
    model : CoreModel
        A forest that has its training rows.
    noClusters : int
        The number of clusters.

    Returns
    -------
    RowClusters
        The fields of R's `pam`.

        - `clustering`: each row's cluster, from 1.
        - `medoids`, `id.med`: the position of each cluster's medoid, from 0.
        - `clusinfo`, `isolation`: each cluster's size and distances, and whether it stands apart.
        - `objective`: the mean distance to a medoid after the `build` and the `swap` step.
        - `silinfo`: the silhouette `widths`, `clus.avg.widths` and `avg.width`; None for one cluster.

    Examples
    --------
    >>> import pycorelearn as cl
    >>> data = cl.example_data()[::10]
    >>> forest = cl.CoreModel("outcome ~ .", data, rfNoTrees=10, seed=1)
    >>> cl.rfClustering(forest, 3).clusinfo["size"].tolist()
    [209, 77, 117]
    """
    forest = require_forest(require_model(model, "rfClustering").trained, "rfClustering")
    n_clusters = integer(1)("noClusters", noClusters)
    if n_clusters >= forest.table.n_rows:
        raise OptionError(f"noClusters must be less than the {forest.table.n_rows:,} training rows.")
    return clusters_around_medoids(rfProximity(model, outProximity=False), n_clusters)


def classPrototypes(model: CoreModel, dataset: Any, noPrototypes: int = 10) -> Prototypes:
    """Find the most typical rows of each class: those to which the model gives their class the highest probability.

    Parameters
    ----------
    model : CoreModel
        Any classifier.
    dataset : DataFrame
        Rows with their classes.
    noPrototypes : int
        The most rows for each class.

    Returns
    -------
    Prototypes
        `prototypes`, the rows' positions from 0, class by class; `clustering`, the number of each one's class, from 1;
        and `levels`, the classes.

    Examples
    --------
    >>> import pycorelearn as cl
    >>> data = cl.example_data()
    >>> forest = cl.CoreModel("outcome ~ .", data, rfNoTrees=10, seed=1)
    >>> data.iloc[cl.classPrototypes(forest, data, 1).prototypes]["outcome"].tolist()
    ['relapse', 'remission']
    """
    if require_model(model, "classPrototypes").fitted.regression:
        raise OptionError("classPrototypes needs a classifier, but this model is for regression.")
    most = integer(1)("noPrototypes", noPrototypes)
    rows = labelled_rows(model.schema, dataset)
    chosen = inspection.prototypes(model.trained, rows.values, rows.classes, most)
    return Prototypes(prototypes=rows.positions[chosen], clustering=rows.classes[chosen] + 1, levels=model.classes)
