"""ROC and precision-recall curves of one class against the rest. Both kinds of row must occur."""

from typing import NamedTuple

import numpy as np

from pycorelearn._jit import Bools, Floats
from pycorelearn.evaluation.classification import roc_counts


class Curve(NamedTuple):
    x: Floats
    y: Floats
    area: float


def roc_curve(positive: Bools, scores: Floats) -> Curve:
    _, hits, false_alarms = roc_counts(positive, scores)
    x, y = np.append(0, false_alarms / false_alarms[-1]), np.append(0, hits / hits[-1])
    return Curve(x, y, float(np.diff(x) @ (y[1:] + y[:-1]) / 2))


def precision_recall_curve(positive: Bools, scores: Floats) -> Curve:
    """The area is the average precision: that under steps, since a straight line between two points overstates it."""
    _, hits, false_alarms = roc_counts(positive, scores)
    recall, precision = np.append(0, hits / hits[-1]), hits / (hits + false_alarms)
    return Curve(recall, np.append(precision[0], precision), float(np.diff(recall) @ precision))
