"""One score a row for one class, and the truth to hold it against, as a caller gives them."""

from collections.abc import Hashable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pycorelearn._jit import Bools, Floats, Ints
from pycorelearn.checks import is_number
from pycorelearn.data.columns import is_plain_number, levels_of
from pycorelearn.data.costs import finite_floats
from pycorelearn.data.frames import as_series
from pycorelearn.data.positive import has_chosen_order, position_of_label, positive_class
from pycorelearn.data.target import as_classes, encode_classes
from pycorelearn.errors import DataError, OptionError, listing, warn


class GivenClasses(NamedTuple):
    codes: Ints  # each row's position among the labels
    labels: tuple[Hashable, ...]
    categorical: bool
    declared: bool = False  # whether somebody chose the order of the labels

    @property
    def counts(self) -> Ints:
        return np.bincount(self.codes, minlength=len(self.labels))


def read_numbers(values: Any, name: str) -> Floats:
    """One finite number a row."""
    if isinstance(values, pd.DataFrame):
        raise DataError(f"{name} must be one column, but it is a table with the columns {listing(values.columns)}.")
    is_plain = isinstance(values, pd.Series) and is_plain_number(values.dtype)
    return finite_floats(values if is_plain else as_series(values, name), name)


def read_classes(values: Any, name: str, *, complete: bool = True) -> GivenClasses:
    """With `complete`, a plain column of 0/1 or booleans has both classes, even if one does not occur."""
    is_ready = isinstance(values, pd.Series) and isinstance(values.dtype, pd.CategoricalDtype)
    column = values if is_ready else as_series(values, name)
    if n_missing := np.count_nonzero(column.array.isna()):
        raise DataError(f"{name} is missing in {n_missing:,} of its {len(column):,} rows.")
    if isinstance(column.dtype, pd.CategoricalDtype):
        return GivenClasses(*as_classes(*levels_of(column.array, name), name), True, has_chosen_order(column, values))
    codes, labels = encode_classes(column)
    if complete and labels in ((0,), (1,)):
        codes, labels = codes + int(labels == (1,)), (False, True) if isinstance(labels[0], bool) else (0, 1)
    return GivenClasses(codes, labels, False)


def scored_class(
    truth: GivenClasses, positive: Any, as_in_r: Any, argument: str, scores: Floats | None = None, name: Any = None
) -> int:
    """The position of the class that the `scores` are for, with a warning if they suggest another.

    The caller may give its label as `positive`, or use R's `argument`, or pass a Series whose `name` is the label.
    Failing those, it is the positive class by the usual rule.
    """
    if positive is not None:
        if as_in_r is not None:
            raise OptionError(f"Give positive or {argument}, not both.")
        return positive_class(truth.labels, truth.counts, truth.declared, positive)
    if as_in_r is not None:
        meant = _position_as_in_r(truth, as_in_r, argument)
    elif name is not None and (named := position_of_label(name, truth.labels)) is not None:
        meant = named
    else:
        meant = positive_class(truth.labels, truth.counts, truth.declared)
    guessed = as_in_r is None or (is_number(as_in_r) and meant != position_of_label(as_in_r, truth.labels))
    if guessed and scores is not None and _score_lower(truth.codes == meant, scores):
        warn(
            f"The scores are taken to be for the class {truth.labels[meant]!r}, whose rows score lower than the "
            f"others. If they are for another class, give its label as positive."
        )
    return meant


def _position_as_in_r(classes: GivenClasses, wanted: Any, argument: str) -> int:
    """A number is a position from 1, unless the column is not categorical and holds it. Anything else is a label."""
    labels, meant = classes.labels, position_of_label(wanted, classes.labels)
    if is_number(wanted) and (classes.categorical or meant is None):
        meant = int(wanted) - 1 if wanted in range(1, len(labels) + 1) else None
    if meant is None:
        raise OptionError(
            f"{argument} must be one of the classes {listing(map(str, labels))}, or its position from 1, "
            f"but it is {str(wanted)[:60]}."
        )
    return meant


def _score_lower(rows: Bools, scores: Floats) -> bool:
    return bool(rows.any() and not rows.all() and scores[rows].mean() < scores[~rows].mean() - 1e-9)
