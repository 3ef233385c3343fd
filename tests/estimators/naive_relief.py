"""A slow and obvious ReliefF: every pair of rows is compared, and each row's neighbours are found by sorting."""

import math
from collections import Counter

import numpy as np
import pandas as pd

TIE = 1e-9


def differences(column, classes, equal_share, different_share):
    """[row, other row]: how much two values differ, from 0 to 1."""
    nominal = isinstance(column.dtype, pd.CategoricalDtype)
    if nominal:
        values = bins = [None if code < 0 else code for code in column.cat.codes]
        n_bins = len(column.cat.categories)
    else:
        values = [None if math.isnan(value) else value for value in column]
        low, span, n_bins = column.min(), column.max() - column.min() or 1.0, min(max(len(column) // 5, 2), 5)
        bins = [None if value is None else int((value - low) / (span / n_bins * 1.000001)) for value in values]
    counts = Counter(zip(classes, bins, strict=True))

    def chance(of_bin, row):
        """Laplace's estimate that the missing value of this row lies in the bin."""
        known = sum(counts[classes[row], each] for each in range(n_bins))
        return (counts[classes[row], of_bin] + 1) / (known + n_bins)

    def between(row, other):
        if values[row] is None and values[other] is None:
            return 1 - sum(chance(each, row) ** 2 for each in range(n_bins))
        if values[row] is None:
            return 1 - chance(bins[other], row)
        if values[other] is None:
            return 1 - chance(bins[row], other)
        if nominal:
            return float(values[row] != values[other])
        share = abs(values[row] - values[other]) / span
        return min(max((share - equal_share) / (different_share - equal_share), 0.0), 1.0)

    return np.array([[between(row, other) for other in range(len(column))] for row in range(len(column))])


def neighbourhoods(predictors, classes, equal_share, different_share):
    """For each row and class: its factor in the score, and its rows' distances and [row, column] differences.

    The rows come nearest first. The row itself and rows at distance 0 are no neighbours.
    """
    by_column = np.dstack([differences(predictors[name], classes, equal_share, different_share) for name in predictors])
    distances, priors = by_column.sum(axis=2), {label: n / len(classes) for label, n in Counter(classes).items()}
    for row, own in enumerate(classes):
        for label in priors:
            rows = [i for i, each in enumerate(classes) if each == label and i != row and distances[row, i] > 0]
            rows.sort(key=distances[row].__getitem__)
            factor = -1.0 if label == own else priors[label] / (1 - priors[own])
            if rows:
                yield factor / len(classes), distances[row, rows], by_column[row, rows]


def range_with_equal_weights(found, k):
    """Each column's lowest and highest score, over all choices among the rows that tie for the last places."""
    lowest = highest = 0.0
    for factor, distances, by_column in found:
        size = min(k, len(distances))
        certain = by_column[distances < distances[size - 1] - TIE]
        tied = np.sort(factor * by_column[abs(distances - distances[size - 1]) <= TIE], axis=0)
        lowest += (factor * certain.sum(axis=0) + tied[: size - len(certain)].sum(axis=0)) / size
        highest += (factor * certain.sum(axis=0) + tied[len(certain) - size :].sum(axis=0)) / size
    return lowest, highest


def scores_with_all_neighbours(found, weigh):
    """`weigh(distance, rank)` is a neighbour's weight. Tied neighbours have the rank of the first of them."""
    scores = 0.0
    for factor, distances, by_column in found:
        weights = [weigh(distance, np.count_nonzero(distances < distance - TIE)) for distance in distances]
        scores += factor * np.average(by_column, axis=0, weights=weights)
    return scores
