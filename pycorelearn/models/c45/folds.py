"""Weka's stratified folds, for reduced-error pruning and for cross-validation."""

from collections.abc import Iterator

import numpy as np

from pycorelearn._jit import Ints, kernel
from pycorelearn.random.java import JavaRandom


def stratified_folds(classes: Ints, n_folds: int) -> list[Ints]:
    """The positions in each fold, in Weka's order. Rows without a class may have any one code of their own."""
    grouped = _grouped_by_class(classes.astype(np.int64))
    return [grouped[fold::n_folds] for fold in range(n_folds)]


def cross_validation(classes: Ints, n_folds: int, seed: int) -> Iterator[tuple[Ints, Ints]]:
    """Each fold's training rows and test rows. The order of the training rows matters to CTC's samples."""
    random = JavaRandom(seed)
    rows = random.shuffled(np.arange(len(classes)))
    folds = [rows[fold] for fold in stratified_folds(classes[rows], n_folds)]
    for i, test in enumerate(folds):
        yield random.shuffled(np.concatenate(folds[:i] + folds[i + 1 :])), test


@kernel
def _grouped_by_class(classes: Ints) -> Ints:
    """Weka gathers one class after another by swaps, which reorders the rows of the classes still to come."""
    rows, end = np.arange(len(classes)), 0
    while end < len(rows):
        label = classes[rows[end]]
        for i in range(end, len(rows)):
            if classes[rows[i]] == label:
                rows[end], rows[i], end = rows[i], rows[end], end + 1
    return rows
