"""Clusters of a forest's training rows, in the fields of the result of R's `pam`."""

from typing import Any

import numpy as np
import pandas as pd

from pycorelearn._jit import Floats, Ints
from pycorelearn.models.forest import medoids
from pycorelearn.models.forest.medoids import Profile
from pycorelearn.result import Result, RowClusters

_ISOLATION = pd.CategoricalDtype(["no", "L", "L*"])


def clusters_around_medoids(distances: Floats, n_clusters: int) -> RowClusters:
    partition = medoids.partition_around_medoids(distances, n_clusters)
    profile, clusters = medoids.profile_rows(distances, partition), partition.clusters + 1
    means = pd.DataFrame(np.column_stack([profile.to_medoid, profile.silhouette])).groupby(clusters).mean().to_numpy()
    index = pd.Index(np.arange(1, n_clusters + 1), name="cluster")
    summary = _cluster_summary(profile, clusters, means[:, 0])
    mean_widths = pd.Series(means[:, 1], index, name="sil_width")
    return RowClusters(
        {
            "medoids": partition.medoids,
            "id.med": partition.medoids.copy(),
            "clustering": clusters,
            "objective": Result(build=partition.built_cost, swap=partition.cost),
            "isolation": pd.Series(_isolation(profile, clusters, summary), index.copy()),
            "clusinfo": pd.DataFrame(summary, index.copy()),
            "silinfo": _silhouettes(profile, clusters, mean_widths) if n_clusters > 1 else None,
        }
    )


def _by_cluster(combine: np.ufunc, values: Any, clusters: Ints) -> Any:
    """[cluster]: its rows' values combined. Clusters count from 1, and none is empty."""
    order = clusters.argsort()
    return combine.reduceat(values[order], np.bincount(clusters).cumsum()[:-1])


def _cluster_summary(profile: Profile, clusters: Ints, mean_to_medoid: Floats) -> dict[str, Any]:
    separation = _by_cluster(np.minimum, profile.nearest_outside, clusters)
    return {
        "size": np.bincount(clusters)[1:],
        "max_diss": _by_cluster(np.maximum, profile.to_medoid, clusters),
        "av_diss": mean_to_medoid,
        "diameter": _by_cluster(np.maximum, profile.farthest_inside, clusters),
        "separation": np.where(np.isinf(separation), np.nan, separation),
    }


def _isolation(profile: Profile, clusters: Ints, summary: dict[str, Any]) -> pd.Categorical:
    """L: each member is nearer to all other members than to any outsider. L*: the diameter is below the separation."""
    snug = _by_cluster(np.logical_and, profile.farthest_inside < profile.nearest_outside, clusters)
    isolated = snug & (summary["size"] > 1) & ~np.isnan(summary["separation"])
    return pd.Categorical.from_codes(isolated * (1 + (summary["diameter"] < summary["separation"])), dtype=_ISOLATION)


def _silhouettes(profile: Profile, clusters: Ints, means: pd.Series) -> Result:
    order = np.lexsort((-profile.silhouette, clusters))
    widths = {"cluster": clusters, "neighbor": profile.neighbour + 1, "sil_width": profile.silhouette}
    return Result(
        {
            "widths": pd.DataFrame({name: column[order] for name, column in widths.items()}, order),
            "clus.avg.widths": means,
            "avg.width": float(profile.silhouette.mean()),
        }
    )
