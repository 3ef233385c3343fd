"""Partitioning around medoids (Kaufman and Rousseeuw 1990), with the tie rules of R's `cluster::pam`."""

import sys
from typing import NamedTuple

import numpy as np

from pycorelearn._jit import Floats, Ints, kernel

# Steps in one call of the kernel: a fraction of a second.
_STEPS_PER_CALL = 200_000_000


class Partition(NamedTuple):
    """Clusters are numbered from 0, in the order of their first rows."""

    medoids: Ints  # [cluster]
    clusters: Ints  # [row]
    built_cost: float  # the mean distance to the medoid before any swap
    cost: float


class Profile(NamedTuple):
    """How each row stands to its own cluster and to the others. All are [row]."""

    to_medoid: Floats
    farthest_inside: Floats
    nearest_outside: Floats  # infinite if there is one cluster
    neighbour: Ints  # the other cluster that is nearest on average
    silhouette: Floats


def partition_around_medoids(distances: Floats, n_clusters: int) -> Partition:
    """`distances` is symmetric."""
    medoids = _build(distances, n_clusters)
    built_cost = cost = float(np.cumsum(distances[medoids].min(axis=0))[-1])
    while n_clusters > 1:
        changes = _swap_changes(distances, medoids)
        newcomer, leaving = np.unravel_index(changes.argmin(), changes.shape)
        if changes[newcomer, leaving] >= -16 * sys.float_info.epsilon * abs(cost):
            break
        medoids[leaving], cost = newcomer, cost + float(changes[newcomer, leaving])
        medoids.sort()
    owners = distances[medoids].argmin(axis=0)
    owners[medoids] = np.arange(n_clusters)
    by_first_row = np.argsort(np.unique(owners, return_index=True)[1])
    return Partition(
        medoids[by_first_row], np.argsort(by_first_row)[owners], built_cost / len(owners), cost / len(owners)
    )


def _build(distances: Floats, n_clusters: int) -> Ints:
    """Add medoids one by one, each time the last of the rows that lower the cost most."""
    nearest, medoids = np.full(len(distances), distances.max() * 1.1 + 1.0), list[int]()
    for _ in range(n_clusters):
        changes = _changes(distances, nearest, nearest[None, :])[0]
        changes[medoids] = np.inf
        medoids.append(len(changes) - 1 - int(changes[::-1].argmin()))
        nearest = np.minimum(nearest, distances[medoids[-1]])
    return np.sort(medoids)


def _swap_changes(distances: Floats, medoids: Ints) -> Floats:
    """[row, medoid]: the change in cost if the row took the medoid's place."""
    to_medoids = distances[medoids]
    nearest, second = np.sort(to_medoids, axis=0)[:2]
    changes = _changes(distances, nearest, np.where(to_medoids == nearest, second, nearest))
    changes[:, medoids] = np.inf
    return changes.T


def _changes(distances: Floats, nearest: Floats, fallbacks: Floats) -> Floats:
    """[case, candidate]: the change in cost if each row went to the candidate or to its fallback, [case, row]."""
    changes, per_call = np.zeros(fallbacks.shape), max(1, _STEPS_PER_CALL // fallbacks.size)
    for first in range(0, len(distances), per_call):
        _add_changes(distances, nearest, fallbacks, first, min(first + per_call, len(distances)), changes)
    return changes


@kernel
def _add_changes(distances: Floats, nearest: Floats, fallbacks: Floats, first: int, end: int, changes: Floats) -> None:
    """Row by row for all candidates at once, which keeps R's order of additions and still runs in vectors."""
    for row in range(first, end):
        to_candidates, now = distances[row], nearest[row]
        for case in range(len(changes)):
            sums, fallback = changes[case], fallbacks[case, row]
            for candidate in range(len(sums)):
                sums[candidate] += min(to_candidates[candidate], fallback) - now


def profile_rows(distances: Floats, partition: Partition) -> Profile:
    clusters, sizes = partition.clusters, np.bincount(partition.clusters)
    rows = np.arange(len(clusters))
    sums, farthest, nearest = np.zeros((len(sizes), len(rows))), np.zeros(len(rows)), np.full(len(rows), np.inf)
    per_call = max(1, _STEPS_PER_CALL // len(rows))
    for first in range(0, len(rows), per_call):
        _add_to_profiles(distances, clusters, first, min(first + per_call, len(rows)), sums, farthest, nearest)
    within, means = sums[clusters, rows] / np.maximum(sizes[clusters] - 1, 1), sums / sizes[:, None]
    means[clusters, rows] = np.inf
    between = means.min(axis=0)
    with np.errstate(all="ignore"):
        widths = np.where(between > within, 1.0 - within / between, between / within - 1.0)
    widths[(between == within) | (sizes[clusters] == 1)] = 0.0
    return Profile(distances[rows, partition.medoids[clusters]], farthest, nearest, means.argmin(axis=0), widths)


@kernel
def _add_to_profiles(
    distances: Floats, clusters: Ints, first: int, end: int, sums: Floats, farthest: Floats, nearest: Floats
) -> None:
    """Let every row take note of its distances from the rows `first` to `end`. `sums` is [cluster, row]."""
    for other in range(first, end):
        from_other, cluster = distances[other], clusters[other]
        for row in range(len(clusters)):
            sums[cluster, row] += from_other[row]
            farthest[row] = max(farthest[row], from_other[row] if clusters[row] == cluster else 0.0)
            nearest[row] = min(nearest[row], np.inf if clusters[row] == cluster else from_other[row])
