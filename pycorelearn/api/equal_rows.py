"""`noEqualRows`: how many rows two tables share."""

from typing import Any

import numpy as np
import pandas as pd

from pycorelearn._jit import Floats
from pycorelearn.checks import BOOLEAN, number
from pycorelearn.data.columns import (
    Kind,
    has_zone,
    is_empty,
    is_plain_number,
    kind_of,
    labels_of,
    numbers_of,
    seconds_of,
)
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
    values = _stacked(first, second)
    missing = np.isnan(values)
    points = np.hstack([np.where(missing, 0.0, values), missing[:, missing.any(axis=0)] * (2 * tolerance + 1)])
    # Each row as one item of bytes, which sort many times faster than rows of numbers.
    rows = np.ascontiguousarray(points[: len(first)])
    distinct, copies = np.unique(rows.view(f"V{rows[0].nbytes}"), return_counts=True)
    queries = distinct.view(np.float64).reshape(len(distinct), -1)
    tree = KDTree(points[len(first) :], leafsize=32)
    if once:  # the nearest row is found several times faster than all near ones
        nearest = tree.query(queries, p=1, distance_upper_bound=1.001 * tolerance + 1e-300)[0]
        return int(copies @ (nearest <= tolerance))
    return int(copies @ tree.query_ball_point(queries, tolerance, p=1, return_length=True))


def _in_the_order_of(first: pd.DataFrame, second: pd.DataFrame) -> pd.DataFrame:
    names, other_names = first.columns.tolist(), second.columns.tolist()
    if len(names) != len(other_names):
        raise DataError(f"data1 has {len(names):,} columns, but data2 has {len(other_names):,}.")
    shared = set(names) & set(other_names)
    if len(shared) == len(names):
        return second if names == other_names else second[names]
    if moved := [name for name, other in zip(names, other_names, strict=True) if name in shared and name != other]:
        raise DataError(f"data1 and data2 have different columns, and {listing(moved)} in different places.")
    return second


def _stacked(first: pd.DataFrame, second: pd.DataFrame) -> Floats:
    """[row, column]: the rows of one table and then of the other, as numbers on one scale."""
    dtypes = zip(first.dtypes.tolist(), second.dtypes.tolist(), strict=True)
    plain = np.array([is_plain_number(one) and is_plain_number(other) for one, other in dtypes])
    values = np.empty((len(first) + len(second), len(plain)))
    # These need no look at their cells, and pandas hands them over far faster together than one by one.
    blocks = [each.take(plain.nonzero()[0], axis=1).to_numpy(np.float64) for each in (first, second)]
    values[:, plain] = np.concatenate(blocks)
    for i in np.flatnonzero(~plain).tolist():
        values[:, i] = _joined(first.iloc[:, i], second.iloc[:, i])
    if (too_large := np.abs(values) > 1e300).any():
        name = first.columns[too_large.any(axis=0).argmax()]
        raise DataError(f"The column {name!r} has infinite values, or values too large to subtract.")
    return values


def _joined(first: pd.Series, second: pd.Series) -> Floats:
    """The two columns end to end."""
    kinds = [_FAMILIES.get(kind_of(column), kind_of(column)) for column in (first, second) if not is_empty(column)]
    if len(set(kinds)) > 1:
        raise DataError(f"The column {first.name!r} holds {kinds[0].value} in data1, but {kinds[1].value} in data2.")
    if Kind.NOMINAL in kinds:
        return _joined_labels(first, second)
    if Kind.DATE in kinds and {has_zone(first), has_zone(second)} == {True, False}:
        raise DataError(f"The times in {first.name!r} have a time zone in only one of data1 and data2.")
    convert = numbers_of if Kind.NUMERIC in kinds else seconds_of
    return np.concatenate([np.full(len(each), np.nan) if is_empty(each) else convert(each) for each in (first, second)])


def _joined_labels(first: pd.Series, second: pd.Series) -> Floats:
    (codes, labels), (other_codes, others) = labels_of(first), labels_of(second)
    places = match_labels(others, labels, f"The column {first.name!r} of data2")
    places[places < 0] = len(labels) + np.arange(np.count_nonzero(places < 0))
    return np.concatenate([np.where(codes < 0, np.nan, codes), np.append(places, np.nan)[other_codes]])
