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
    order = (-scores).argsort(kind=None if weights is None else "stable")  # only weights round by their order
    falling, hit, sizes = scores[order], positive[order], 1.0 if weights is None else weights[order]
    ends_run = np.concatenate([falling[1:] != falling[:-1], [True]])
    return falling[ends_run], (hit * sizes).cumsum()[ends_run], (~hit * sizes).cumsum()[ends_run]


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
    if np.count_nonzero(positive) in (0, len(positive)):
        return Separation(np.nan, np.nan, np.nan)
    _, hits, false_alarms = counts_by_threshold(positive, scores, weights)
    hit_rates, false_rates = hits / hits[-1], false_alarms / false_alarms[-1]
    gaps = np.abs(hit_rates - false_rates)
    if not gaps[best := gaps.argmax()]:
        return Separation(0.0, 0.0, 0.0)  # the threshold above all scores is the first
    return Separation(float(gaps[best]), float(hit_rates[best]), float(false_rates[best]))
