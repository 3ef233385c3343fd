"""What the scores would be by chance."""

import math

import numpy as np

from pycorelearn._jit import Floats, Ints
from pycorelearn.estimators.ordinal.tallies import MISSING

STATISTICS = ("median", "Q1", "Q3", "lowPercentile", "highPercentile", "mean", "stdDev", "p-value", "exp")
MEDIAN, Q1, Q3, LOW, HIGH, MEAN, DEVIATION, P_VALUE, EXPECTED = range(len(STATISTICS))


def summarise(scores: Floats, random_scores: Floats, percentile: float) -> Floats:
    """The last axis of `random_scores` becomes the statistics, with 0 for EXPECTED."""
    n, ranked = random_scores.shape[-1], np.sort(random_scores)
    summary = np.zeros((*scores.shape, len(STATISTICS)))
    if n == 0:
        summary[..., P_VALUE] = np.nan
        return summary
    # Halves are rounded towards the middle.
    lower = {Q1: math.floor((n + 1) / 4 + 0.5) - 1, LOW: math.floor(percentile * n + 0.5)}
    upper = {Q3: math.ceil(3 * (n + 1) / 4 - 0.5) - 1, HIGH: math.ceil((1 - percentile) * n - 0.5) - 1}
    for statistic, place in (lower | upper).items():
        summary[..., statistic] = ranked[..., place]
    summary[..., MEDIAN] = (ranked[..., n // 2] + ranked[..., (n - 1) // 2]) / 2
    # Running sums round as CORElearn's do, which shows in the root of a variance near 0.
    summary[..., MEAN] = mean = np.cumsum(ranked, axis=-1)[..., -1] / n
    variance = np.cumsum(ranked * ranked, axis=-1)[..., -1] / n - mean * mean
    summary[..., DEVIATION] = np.sqrt(np.maximum(variance, 0.0))
    # The real score counts too, unless a random one equals it.
    n_above, n_equal = (ranked > scores[..., None]).sum(axis=-1), (ranked == scores[..., None]).sum(axis=-1)
    summary[..., P_VALUE] = (n_above + np.maximum(n_equal, 1)) / (n + 1)
    return summary


def expected_scores(codes: Ints, n_values: int, target: Ints) -> Floats:
    """[value, score]: the scores if any row were a neighbour of any other."""
    known = codes != MISSING
    counts = np.zeros((n_values, target.max() + 1))
    np.add.at(counts, (codes[known], target[known]), 1.0)
    same = _share((counts * counts).sum(axis=1), counts.sum(axis=1) ** 2)
    return np.column_stack([_expected_when_higher(counts), _expected_when_higher(counts[::-1, ::-1])[::-1], same])


def _expected_when_higher(counts: Floats) -> Floats:
    below = np.cumsum(counts, axis=0) - counts
    below_in_both = np.cumsum(below, axis=1) - below
    return _share((counts * below_in_both).sum(axis=1), counts.sum(axis=1) * below.sum(axis=1))


def _share(part: Floats, whole: Floats) -> Floats:
    return part / np.maximum(whole, 1.0)
