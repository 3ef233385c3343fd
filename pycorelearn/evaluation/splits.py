"""The training and test rows of each fold, whether the folds were dealt here or come from scikit-learn."""

import warnings
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pycorelearn._jit import Ints
from pycorelearn.checks import integer, is_number, refuse
from pycorelearn.data.row_roles import RowRoles
from pycorelearn.errors import OptionError, warn
from pycorelearn.evaluation.folds import grouped_folds
from pycorelearn.random.r_stream import Stream


class FoldRows(NamedTuple):
    """Positions among the rows that count."""

    test: Ints
    given_train: Ints | None = None  # None for all other rows, which spares leave-one-out a square of memory

    def train(self, n_rows: int) -> Ints:
        return np.delete(np.arange(n_rows), self.test) if self.given_train is None else self.given_train


def checked_folds(name: str, given: Any) -> Any:
    """A number of folds as an int. A splitter, or pairs of training and test rows, stay as they are."""
    if is_number(given):
        return integer(2)(name, given)
    if isinstance(given, str | type) or not (hasattr(given, "split") or isinstance(given, Iterable)):
        refuse(name, given, "a whole number from 2, a scikit-learn splitter, or pairs of training and test rows")
    return given


def dealt_folds(fold_of_row: Ints) -> list[FoldRows]:
    return [FoldRows(np.flatnonzero(fold_of_row == fold)) for fold in np.unique(fold_of_row)]


def group_folds(name: str, stream: Stream, groups: Ints, classes: Ints | None, n_folds: int) -> list[FoldRows]:
    if n_folds > (n_groups := int(groups.max()) + 1):
        raise OptionError(f"{name} is {n_folds:,}, but there are only {n_groups:,} groups.")
    return dealt_folds(grouped_folds(stream, groups, classes, n_folds))


def given_folds(name: str, splitter: Any, frame: pd.DataFrame, target: np.ndarray, roles: RowRoles) -> list[FoldRows]:
    """A splitter divides the rows that count. Pairs, like a PredefinedSplit, give positions in the caller's `frame`."""
    positions = roles.places.positions
    if hasattr(splitter, "split") and not hasattr(splitter, "test_fold"):
        pairs, place_of = _split(name, splitter, frame.iloc[positions], target, roles.groups), np.arange(len(target))
    else:
        pairs, place_of = splitter.split() if hasattr(splitter, "split") else splitter, np.full(len(frame), -1)
        place_of[positions] = np.arange(len(positions))
    folds = [_fold(f"Fold {number} of {name}", pair, place_of) for number, pair in enumerate(pairs, start=1)]
    if not folds:
        raise OptionError(f"{name} gives no fold.")
    if (groups := roles.groups) is not None and any(
        np.isin(groups[fold.test], groups[fold.train(len(groups))]).any() for fold in folds
    ):
        warn(f"{name} tests on groups that it also trains on. To hold out whole groups, give a number of folds.")
    return folds


def _split(name: str, splitter: Any, rows: pd.DataFrame, target: np.ndarray, groups: Ints | None) -> list[Any]:
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "The groups parameter is ignored")  # `given_folds` says if that matters
            return list(splitter.split(rows, target, groups))
    except ValueError as error:
        raise OptionError(f"{name} cannot divide these rows: {error}") from error


def _fold(subject: str, pair: Any, place_of: Ints) -> FoldRows:
    if not (isinstance(pair, tuple | list) and len(pair) == 2):
        raise OptionError(f"{subject} must be a pair of training rows and test rows.")
    sides = []
    for side, rows in zip(("training", "test"), map(np.asarray, pair), strict=True):
        rows = np.flatnonzero(rows) if rows.dtype == bool and rows.shape == place_of.shape else rows
        if rows.ndim != 1 or (
            rows.size and not (rows.dtype.kind in "iu" and 0 <= rows.min() <= rows.max() < len(place_of))
        ):
            raise OptionError(f"{subject} must give its {side} rows as positions from 0 to {len(place_of) - 1:,}.")
        places = place_of[rows.astype(np.int64)]
        if not (places >= 0).any():
            raise OptionError(f"{subject} has no {side} rows.")
        sides.append(places[places >= 0])
    train, test = sides
    if np.isin(test, train).any():
        raise OptionError(f"{subject} tests on rows that it also trains on.")
    return FoldRows(test, train)
