"""Dealing rows into the folds of a cross-validation, with CORElearn's draws. Folds are numbered from 1."""

import numpy as np

from pycorelearn._jit import Ints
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


def _shuffled(stream: Stream, folds: Ints) -> Ints:
    if len(folds) == 1:
        # R's `sample` reads a single number n as 1, ..., n, so a class of one row may move to any earlier fold.
        return sample_positions(stream, int(folds[0]), 1) + 1
    return folds[sample_positions(stream, len(folds), len(folds))]
