"""One score a row for one class, and the truth to hold it against, as a caller gives them."""

from collections.abc import Hashable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pycorelearn._jit import Bools, Floats, Ints
from pycorelearn.checks import is_number
from pycorelearn.data.costs import finite_floats
from pycorelearn.data.frames import as_series
from pycorelearn.data.target import encode_classes
from pycorelearn.errors import DataError, OptionError, listing, warn


class Classes(NamedTuple):
    codes: Ints  # each row's position among the labels
    labels: tuple[Hashable, ...]
    categorical: bool


def read_numbers(values: Any, name: str) -> Floats:
    """One finite number a row."""
    if isinstance(values, pd.DataFrame):
        raise DataError(f"{name} must be one column, but it is a table with the columns {listing(values.columns)}.")
    return finite_floats(as_series(values, name), name)


def read_classes(values: Any, name: str) -> Classes:
    column = as_series(values, name)
    if column.isna().any():
        raise DataError(f"{name} is missing in {column.isna().sum():,} of its {len(column):,} rows.")
    (codes, labels), categorical = encode_classes(column), isinstance(column.dtype, pd.CategoricalDtype)
    if not categorical and labels in ((0,), (1,)):  # an indicator has both classes, even if one does not occur
        return Classes(codes + int(labels == (1,)), (False, True) if isinstance(labels[0], bool) else (0, 1), False)
    return Classes(codes, labels, categorical)


def class_position(classes: Classes, wanted: Any, argument: str, scores: Floats | None = None) -> int:
    """The class that the caller means by `wanted`.

    A number is a position from 1, as in R, unless the column is not categorical and holds that number. Anything else
    is a label. Where a number could be either, and the class's `scores` suggest the other, there is a warning.
    """
    labels, by_label = classes.labels, _position_of_label(wanted, classes.labels)
    by_position = int(wanted) - 1 if is_number(wanted) and wanted in range(1, len(labels) + 1) else None
    counts_as_in_r = is_number(wanted) and (classes.categorical or by_label is None)
    meant, other = (by_position, by_label) if counts_as_in_r else (by_label, by_position)
    if meant is None:
        raise OptionError(
            f"{argument} must be one of the classes {listing(map(str, labels))}, or its position from 1, "
            f"but it is {str(wanted)[:60]}."
        )
    if other is not None and other != meant and scores is not None and _score_lower(classes.codes == meant, scores):
        warn(
            f"{argument}={wanted} was read as the class {labels[meant]!r}, whose rows score lower than the others. "
            f"To name a class by its label, give it as text, such as {argument}={str(labels[other])!r}."
        )
    return meant


def _score_lower(rows: Bools, scores: Floats) -> bool:
    return bool(rows.any() and not rows.all() and scores[rows].mean() < scores[~rows].mean())


def _position_of_label(wanted: Any, classes: tuple[Hashable, ...]) -> int | None:
    """Text also stands for a number or a boolean that is written so."""
    if isinstance(wanted, pd.Categorical | pd.Series) and len(wanted) == 1:
        (wanted,) = wanted
    if not isinstance(wanted, Hashable):
        return None
    label = wanted.item() if isinstance(wanted, np.generic) else wanted
    spelt = {str(each): position for position, each in enumerate(classes)}
    return classes.index(label) if label in classes else spelt.get(str(label))
