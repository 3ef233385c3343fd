"""`noEqualRows`: how many rows two tables share."""

from typing import Any

import numpy as np
import pandas as pd

from pycorelearn._jit import Floats
from pycorelearn.checks import BOOLEAN, number
from pycorelearn.data.columns import Kind, has_zone, kind_of, labels_of, numbers_of, seconds_of
from pycorelearn.data.frames import as_frame
from pycorelearn.data.labels import match_labels
from pycorelearn.errors import DataError, listing

_FAMILIES = {Kind.LOGICAL: Kind.NUMERIC, Kind.ORDERED: Kind.NOMINAL}


def noEqualRows(data1: Any, data2: Any, tolerance: float = 1e-5, countOnce: bool = True) -> int:
    """Count the rows that two tables share, such as test rows that are also training rows.

    Columns are matched by name, or by position if the tables have no name in common. A missing value equals only a
    missing value.

    Parameters
    ----------
    data1, data2 : DataFrame or array
        Tables with the same columns.
    tolerance : float
        Rows are equal if their absolute differences add up to this at most.
    countOnce : bool
        Count a row of `data1` once, however many rows of `data2` equal it.

    Returns
    -------
    int
        The number of rows of `data1` that are also in `data2`, or without `countOnce` the number of equal pairs.

    Examples
    --------
    >>> import pycorelearn as cl
    >>> data = cl.example_data()
    >>> cl.noEqualRows(data[:10], data[5:15])
    5
    """
    from scipy.spatial import KDTree

    tolerance, once = number(0, 1e100)("tolerance", tolerance), BOOLEAN("countOnce", countOnce)
    first = as_frame(data1)
    second = _in_the_order_of(first, as_frame(data2))
    if first.empty or second.empty:
        return 0
    values = np.column_stack([_joined(first.iloc[:, i], second.iloc[:, i]) for i in range(first.shape[1])])
    missing = np.isnan(values)
    points = np.hstack([np.where(missing, 0.0, values), missing[:, missing.any(axis=0)] * (2 * tolerance + 1)])
    distinct, copies = np.unique(points[: len(first)], axis=0, return_counts=True)
    matches = KDTree(points[len(first) :]).query_ball_point(distinct, tolerance, p=1, return_length=True)
    return int(copies @ (matches > 0 if once else matches))


def _in_the_order_of(first: pd.DataFrame, second: pd.DataFrame) -> pd.DataFrame:
    names, other_names = first.columns.tolist(), second.columns.tolist()
    if len(names) != len(other_names):
        raise DataError(f"data1 has {len(names):,} columns, but data2 has {len(other_names):,}.")
    shared = set(names) & set(other_names)
    if len(shared) == len(names):
        return second[names]
    if moved := [name for name, other in zip(names, other_names, strict=True) if name in shared and name != other]:
        raise DataError(f"data1 and data2 have different columns, and {listing(moved)} in different places.")
    return second


def _joined(first: pd.Series, second: pd.Series) -> Floats:
    """The two columns end to end, as numbers on one scale."""
    kinds = [_FAMILIES.get(kind_of(column), kind_of(column)) for column in (first, second) if column.notna().any()]
    if len(set(kinds)) > 1:
        raise DataError(f"The column {first.name!r} holds {kinds[0].value} in data1, but {kinds[1].value} in data2.")
    if Kind.NOMINAL in kinds:
        return _joined_labels(first, second)
    if Kind.DATE in kinds and {has_zone(first), has_zone(second)} == {True, False}:
        raise DataError(f"The times in {first.name!r} have a time zone in only one of data1 and data2.")
    convert = numbers_of if Kind.NUMERIC in kinds else seconds_of
    values = np.concatenate(
        [convert(column) if column.notna().any() else np.full(len(column), np.nan) for column in (first, second)]
    )
    if (np.abs(values) > 1e300).any():
        raise DataError(f"The column {first.name!r} has infinite values, or values too large to subtract.")
    return values


def _joined_labels(first: pd.Series, second: pd.Series) -> Floats:
    (codes, labels), (other_codes, others) = labels_of(first), labels_of(second)
    places = match_labels(others, labels, f"The column {first.name!r} of data2")
    places[places < 0] = len(labels) + np.arange(np.count_nonzero(places < 0))
    return np.concatenate([np.where(codes < 0, np.nan, codes), np.append(places, np.nan)[other_codes]])
