"""What the scores would be by chance."""

import math

import numpy as np

from pycorelearn._jit import Floats, Ints
from pycorelearn.estimators.ordinal.tallies import MISSING

STATISTICS = ("median", "Q1", "Q3", "lowPercentile", "highPercentile", "mean", "stdDev", "p-value", "exp")
MEDIAN, Q1, Q3, LOW, HIGH, MEAN, DEVIATION, P_VALUE, EXPECTED = range(len(STATISTICS))
_CELLS_AT_ONCE = 50_000  # of the table of values by classes, which can be far larger than the data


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
    known, n_classes = codes != MISSING, target.max() + 1
    cells = codes[known].astype(np.int64) * n_classes + target[known]
    totals = np.bincount(target[known], minlength=n_classes)
    passed, scores = np.zeros(n_classes, np.int64), []
    for first in range(0, n_values, step := max(_CELLS_AT_ONCE // n_classes, 1)):
        start, stop = first * n_classes, min(first + step, n_values) * n_classes
        inside = cells[(cells >= start) & (cells < stop)] - start
        # [value, class]: the rows with this value, with a lower one, and with a higher one
        own = np.bincount(inside, minlength=stop - start).reshape(-1, n_classes)
        below = passed + own.cumsum(axis=0) - own
        above, passed = totals - below - own, passed + own.sum(axis=0)
        same = _share((own * own).sum(axis=1), own.sum(axis=1) ** 2)
        scores.append(np.column_stack([_higher_class(own, below), _higher_class(own[:, ::-1], above[:, ::-1]), same]))
    return np.concatenate(scores)


def _higher_class(own: Ints, others: Ints) -> Floats:
    """[value]: the chance that one of its `own` rows has a higher class than one of the `others`."""
    in_lower_classes = others.cumsum(axis=1) - others
    return _share((own * in_lower_classes).sum(axis=1), own.sum(axis=1) * others.sum(axis=1))


def _share(part: Ints, whole: Ints) -> Floats:
    return part / np.maximum(whole, 1)
