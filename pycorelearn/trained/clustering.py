"""Clusters of a forest's training rows, in the fields of the result of R's `pam`."""

import numpy as np
import pandas as pd

from pycorelearn._jit import Floats
from pycorelearn.models.forest import medoids
from pycorelearn.result import Result, RowClusters


def clusters_around_medoids(distances: Floats, n_clusters: int) -> RowClusters:
    partition = medoids.partition_around_medoids(distances, n_clusters)
    profile = pd.DataFrame(medoids.profile_rows(distances, partition)._asdict()).assign(cluster=partition.clusters + 1)
    summary = _cluster_summary(profile)
    return RowClusters(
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
