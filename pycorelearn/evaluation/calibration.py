"""Step functions from a classifier's scores to the share of the positive class among rows with such a score."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from pycorelearn._jit import Bools, Floats
from pycorelearn.estimators.quicksort import quicksorted
from pycorelearn.evaluation.pooling import Pools, pool_equal, pool_evenly, pool_lowest, pool_violators


class ScoreGroups(NamedTuple):
    """Rows in the order of their scores, those with equal scores together."""

    scores: Floats
    shares: Floats
    weights: Floats


class Steps(NamedTuple):
    cuts: Floats  # between the steps, so one fewer than they. A score on a cut belongs to the step above it
    shares: Floats
    weights: Floats

    def pooled(self, pools: Pools) -> "Steps":
        """Pooled steps keep the cuts that they had, so that each covers the rows from which its share comes."""
        return Steps(self.cuts[pools.last[:-1]], pools.shares, pools.weights)


def group_by_score(scores: Floats, positive: Bools, weights: Floats) -> ScoreGroups:
    order = quicksorted(scores)  # the order of equal scores rounds their share, and that decides what is pooled
    ties = pool_equal(scores[order], positive[order].astype(np.float64), weights[order])
    return ScoreGroups(scores[order[ties.last]], ties.shares, ties.weights)


def isotonic(groups: ScoreGroups, n_bins: int) -> Steps:
    return _steps(groups.scores, pool_violators(groups.shares, groups.weights))


def binned(groups: ScoreGroups, n_bins: int) -> Steps:
    """Bins of about equal weight, which never divide a run of groups with the same share."""
    last, centres, weights = pool_equal(groups.shares, groups.scores, groups.weights)
    runs = _steps(centres, Pools(np.arange(len(last)), groups.shares[last], weights))
    return runs if len(last) < n_bins else runs.pooled(pool_evenly(runs.shares, runs.weights, n_bins))


def binned_isotonic(groups: ScoreGroups, n_bins: int) -> Steps:
    return _made_to_rise(binned(groups, n_bins))


def merged_isotonic(groups: ScoreGroups, n_bins: int) -> Steps:
    """Isotonic regression, with its steps merged down to `n_bins` cuts.

    CORElearn means to merge by description length, but every pair gets the same score there, so the lowest go first.
    """
    last, _, weights = pool_equal(groups.shares, groups.scores, groups.weights)
    rising = pool_violators(groups.shares[last], weights)
    steps = _steps(groups.scores, rising._replace(last=last[rising.last]))
    if len(steps.cuts) <= n_bins:
        return steps
    return _made_to_rise(steps.pooled(pool_lowest(steps.shares, steps.weights, n_bins + 1)))


METHODS: dict[str, Callable[[ScoreGroups, int], Steps]] = {
    "isoReg": isotonic,
    "binIsoReg": binned_isotonic,
    "binning": binned,
    "mdlMerge": merged_isotonic,
}


def _steps(scores: Floats, pools: Pools) -> Steps:
    """Each cut divides the gap between two pools in proportion to their weights."""
    last, weights = pools.last[:-1], pools.weights
    below, above = scores[last], scores[1:][last]
    return Steps(below + (above - below) * weights[:-1] / (weights[:-1] + weights[1:]), pools.shares, weights)


def _made_to_rise(steps: Steps) -> Steps:
    return steps.pooled(pool_violators(steps.shares, steps.weights))


def reliability(scores: Floats, truth: Floats, boxing: str, n_boxes: int) -> ScoreGroups:
    """The mean score, the mean truth and the number of rows in each box that has any. Equal scores share a box."""
    if boxing == "unique":
        tops = np.unique(scores)
    elif boxing == "equidistant":
        tops = np.linspace(scores.min(), scores.max(), n_boxes + 1)[1:]
    else:
        tops = np.sort(scores)[(np.arange(1, n_boxes + 1) * len(scores) - 1) // n_boxes]
    _, box, sizes = np.unique(np.searchsorted(tops, scores), return_inverse=True, return_counts=True)
    return ScoreGroups(np.bincount(box, scores) / sizes, np.bincount(box, truth) / sizes, sizes.astype(np.float64))
