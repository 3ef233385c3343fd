"""The target column as class positions, or as numbers for regression."""

from collections.abc import Hashable

import numpy as np
import pandas as pd

from pycorelearn._jit import Floats, Ints
from pycorelearn.data.columns import Kind, kind_of, labels_of, numbers_of
from pycorelearn.errors import DataError

MAX_CLASSES = 10_000


def encode_classes(column: pd.Series) -> tuple[Ints, tuple[Hashable, ...]]:
    """Each row's class position, and the classes. The column has no missing value."""
    kind = kind_of(column)
    if kind in (Kind.DATE, Kind.DURATION):
        raise DataError(f"The target {column.name!r} holds {kind.value}, not classes.")
    if kind is Kind.NUMERIC:
        numbers = _finite_numbers(column)
        if len(fractions := numbers[numbers != np.floor(numbers)]):
            raise DataError(
                f"The target {column.name!r} has fractional values, such as {fractions[0]}, so it is not a class. "
                f"For regression use model='regTree' or a regression estimator; for classes, use factor()."
            )
    return as_classes(*labels_of(column), column.name)


def as_classes(codes: Ints, classes: list[Hashable], name: Hashable) -> tuple[Ints, tuple[Hashable, ...]]:
    if len(classes) > MAX_CLASSES:
        raise DataError(f"The target {name!r} has {len(classes):,} classes; the limit is {MAX_CLASSES:,}.")
    return codes.astype(np.int32), tuple(classes)


def encode_response(column: pd.Series) -> tuple[Floats, tuple[Hashable, ...]]:
    """A regression target as a copy in floats, and no classes. The column has no missing value."""
    if (kind := kind_of(column)) not in (Kind.NUMERIC, Kind.LOGICAL):
        raise DataError(f"Regression needs a numeric target, but {column.name!r} holds {kind.value}.")
    return _finite_numbers(column).copy(), ()


def _finite_numbers(column: pd.Series) -> Floats:
    numbers = numbers_of(column)
    if np.isinf(numbers).any():
        raise DataError(f"The target {column.name!r} has infinite values.")
    return numbers
