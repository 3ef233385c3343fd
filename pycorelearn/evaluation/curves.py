"""ROC and precision-recall curves of one class against the rest. Both kinds of row must occur."""

from typing import NamedTuple

import numpy as np

from pycorelearn._jit import Bools, Floats


class ClassScores(NamedTuple):
    positive: Bools  # [row]
    scores: Floats  # [row]
    threshold: float | None  # above which a model gives the class


class Curve(NamedTuple):
    x: Floats
    y: Floats
    area: float


class Separation(NamedTuple):
    """The Kolmogorov-Smirnov statistic, and the rates at the first threshold that reaches it."""

    statistic: float
    true_positive_rate: float
    false_positive_rate: float


def counts_by_threshold(
    positive: Bools, scores: Floats, weights: Floats | None = None
) -> tuple[Floats, Floats, Floats]:
    """The distinct scores from the highest, and the weight of the positive and the negative rows at or above each."""
    order = np.argsort(-scores, kind="stable")
    last_of_run = np.append(np.flatnonzero(np.diff(scores[order])), len(scores) - 1)
    hit, sizes = positive[order], 1.0 if weights is None else weights[order]
    return scores[order[last_of_run]], np.cumsum(hit * sizes)[last_of_run], np.cumsum(~hit * sizes)[last_of_run]


def roc_curve(positive: Bools, scores: Floats, weights: Floats | None = None) -> Curve:
    _, hits, false_alarms = counts_by_threshold(positive, scores, weights)
    x, y = np.append(0, false_alarms / false_alarms[-1]), np.append(0, hits / hits[-1])
    return Curve(x, y, float(np.diff(x) @ (y[1:] + y[:-1]) / 2))


def precision_recall_curve(positive: Bools, scores: Floats, weights: Floats | None = None) -> Curve:
    """The area is the average precision: that under steps, since a straight line between two points overstates it."""
    _, hits, false_alarms = counts_by_threshold(positive, scores, weights)
    recall, precision = np.append(0, hits / hits[-1]), hits / (hits + false_alarms)
    return Curve(recall, np.append(precision[0], precision), float(np.diff(recall) @ precision))


def separation(positive: Bools, scores: Floats, weights: Floats | None = None) -> Separation:
    """NaN if one kind of row is absent."""
    if positive.all() or not positive.any():
        return Separation(np.nan, np.nan, np.nan)
    false_rates, hit_rates, _ = roc_curve(positive, scores, weights)
    gaps = np.abs(hit_rates - false_rates)
    best = gaps.argmax()
    return Separation(float(gaps[best]), float(hit_rates[best]), float(false_rates[best]))
