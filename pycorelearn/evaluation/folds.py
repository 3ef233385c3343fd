"""Dealing rows into the folds of a cross-validation, as CORElearn does where it can. Folds are numbered from 1."""

import numpy as np

from pycorelearn._jit import Floats, Ints, kernel
from pycorelearn.random.r_draws import sample_positions
from pycorelearn.random.r_stream import Stream


def random_folds(stream: Stream, n_rows: int, n_folds: int) -> Ints:
    return sample_positions(stream, n_rows, n_rows) % n_folds + 1


def stratified_folds(stream: Stream, classes: Ints, n_folds: int) -> Ints:
    """Deal the folds round in turn, class after class, and then shuffle them within each class."""
    by_class = np.argsort(classes, kind="stable")
    dealt = np.arange(len(classes)) % n_folds + 1
    class_starts = np.flatnonzero(np.diff(classes[by_class])) + 1
    folds = np.empty(len(classes), dtype=np.int64)
    folds[by_class] = np.concatenate([_shuffled(stream, hand) for hand in np.split(dealt, class_starts)])
    return folds


def grouped_folds(stream: Stream, groups: Ints, classes: Ints | None, n_folds: int) -> Ints:
    """Each group goes whole to the fold that has least of what it holds: of each class, if given, and of all rows.

    The groups that hold the largest part of a class go first, and equal ones in random order.
    """
    n_groups = int(groups.max()) + 1
    parts = [np.bincount(groups)] + [
        np.bincount(groups[classes == label], minlength=n_groups)
        for label in (() if classes is None else np.unique(classes))
    ]
    shares = np.column_stack([each / each.sum() for each in parts])
    order = sample_positions(stream, n_groups, n_groups)
    order = order[np.argsort(-shares[order].max(axis=1), kind="stable")]
    folds = np.empty(n_groups, dtype=np.int64)
    _fill_evenly(shares, order, np.zeros((n_folds, len(parts))), folds)
    return folds[groups] + 1


@kernel
def _fill_evenly(shares: Floats, order: Ints, loads: Floats, folds: Ints) -> None:
    for group in order:
        best, least = 0, np.inf
        for fold in range(len(loads)):
            overlap = 0.0
            for part in range(shares.shape[1]):
                overlap += shares[group, part] * loads[fold, part]
            if overlap < least:
                best, least = fold, overlap
        folds[group] = best
        for part in range(shares.shape[1]):
            loads[best, part] += shares[group, part]


def _shuffled(stream: Stream, folds: Ints) -> Ints:
    if len(folds) == 1:
        # R's `sample` reads a single number n as 1, ..., n, so a class of one row may move to any earlier fold.
        return sample_positions(stream, int(folds[0]), 1) + 1
    return folds[sample_positions(stream, len(folds), len(folds))]
