"""Measures of a classifier's predictions. One that the rows do not define is NaN.

With `weights`, which are above 0, each row counts as that many.
"""

import math
from typing import NamedTuple

import numpy as np

from pycorelearn._jit import Floats, Ints
from pycorelearn.data.average import average

_EPSILON = 1e-7


class ClassRates(NamedTuple):
    """Each class against the rest."""

    recall: Floats
    specificity: Floats
    precision: Floats
    f_measure: Floats


def confusion_matrix(true: Ints, predicted: Ints, n_classes: int, weights: Floats | None = None) -> Ints:
    """[true class, predicted class]."""
    return np.bincount(true * n_classes + predicted, weights, n_classes**2).reshape(n_classes, n_classes)


def class_rates(confusion: Ints, beta: float) -> ClassRates:
    """In F, recall weighs `beta` times as much as precision. With errors and no hit, F is 0."""
    hits, actual, predicted = confusion.diagonal(), confusion.sum(axis=1), confusion.sum(axis=0)
    others, weight = confusion.sum() - actual, float(beta) ** 2
    with np.errstate(invalid="ignore"):
        f_measure = (1 + weight) * hits / (weight * actual + predicted)
        return ClassRates(hits / actual, (others - predicted + hits) / others, hits / predicted, f_measure)


def kappa(confusion: Ints) -> float:
    n_rows = float(confusion.sum())
    chance = float(confusion.sum(axis=1).astype(np.float64) @ confusion.sum(axis=0)) / n_rows**2
    return 1.0 if chance > 1 - _EPSILON else float(confusion.trace() / n_rows - chance) / (1 - chance)


def brier_score(true: Ints, probabilities: Floats, weights: Floats | None = None) -> float:
    """The mean over rows of the squared error, summed over classes."""
    errors = probabilities.copy()
    errors[np.arange(len(true)), true] -= 1
    if weights is None:
        return float(np.square(errors).sum() / len(true))
    return average(np.square(errors).sum(axis=1), weights)


def log_loss(true: Ints, probabilities: Floats, weights: Floats | None = None, floor: float = 1e-15) -> float:
    """A probability below `floor` counts as that, since a single 0 would make the loss infinite."""
    own = np.maximum(probabilities[np.arange(len(true)), true], floor)
    return 0.0 - average(np.log(own), weights)


def information_score(true: Ints, probabilities: Floats, priors: Floats, weights: Floats | None = None) -> float:
    """Kononenko and Bratko's mean number of bits that a prediction adds to the prior, or takes from it."""
    prior, given = np.clip([priors[true], probabilities[np.arange(len(true)), true]], _EPSILON, 1 - _EPSILON)
    return average(np.log2(np.where(given >= prior, given / prior, (1 - prior) / (1 - given))), weights)


def auc(true: Ints, probabilities: Floats, weights: Floats | None = None) -> float:
    """Hand and Till's area under the ROC curve: the mean over ordered pairs of the classes that occur."""
    sizes = np.bincount(true, weights, probabilities.shape[1])
    present = sizes.nonzero()[0]
    if len(present) < 2:
        return math.nan
    areas = []
    for label in present.tolist():
        column = probabilities[:, label]
        order = column.argsort()  # looking scores up in their order is many times faster
        scores, labels = column[order], true[order]
        own = scores[labels == label]
        below, up_to = own.searchsorted(scores, "left"), own.searchsorted(scores, "right")
        if weights is None:
            beaten_by = len(own) - (below + up_to) / 2
        else:
            reach = np.append(0, np.cumsum(weights[order][labels == label]))
            beaten_by = (reach[-1] - (reach[below] + reach[up_to]) / 2) * weights[order]
        others = present[present != label]
        areas.append(np.bincount(labels, weights=beaten_by)[others] / sizes[others] / sizes[label])
    return average(np.concatenate(areas), None)
