"""ROC and precision-recall curves of one class against the rest. Both kinds of row must occur."""

from typing import NamedTuple

import numpy as np

from pycorelearn._jit import Bools, Floats, Ints


class Curve(NamedTuple):
    x: Floats
    y: Floats
    area: float


class Separation(NamedTuple):
    """The Kolmogorov-Smirnov statistic, and the rates at the first threshold that reaches it."""

    statistic: float
    true_positive_rate: float
    false_positive_rate: float


def _counts_by_threshold(positive: Bools, scores: Floats) -> tuple[Ints, Ints]:
    """For each distinct score, from the highest: the positive and the negative rows at or above it."""
    order = np.argsort(-scores, kind="stable")
    last_of_run = np.append(np.flatnonzero(np.diff(scores[order])), len(scores) - 1)
    hits = np.cumsum(positive[order])[last_of_run]
    return hits, last_of_run + 1 - hits


def roc_curve(positive: Bools, scores: Floats) -> Curve:
    hits, false_alarms = _counts_by_threshold(positive, scores)
    x, y = np.append(0, false_alarms / false_alarms[-1]), np.append(0, hits / hits[-1])
    return Curve(x, y, float(np.diff(x) @ (y[1:] + y[:-1]) / 2))


def precision_recall_curve(positive: Bools, scores: Floats) -> Curve:
    """The area is the average precision: that under steps, since a straight line between two points overstates it."""
    hits, false_alarms = _counts_by_threshold(positive, scores)
    recall, precision = np.append(0, hits / hits[-1]), hits / (hits + false_alarms)
    return Curve(recall, np.append(precision[0], precision), float(np.diff(recall) @ precision))


def separation(positive: Bools, scores: Floats) -> Separation:
    """NaN if one kind of row is absent."""
    if positive.all() or not positive.any():
        return Separation(np.nan, np.nan, np.nan)
    false_rates, hit_rates, _ = roc_curve(positive, scores)
    gaps = np.abs(hit_rates - false_rates)
    best = gaps.argmax()
    return Separation(float(gaps[best]), float(hit_rates[best]), float(false_rates[best]))
