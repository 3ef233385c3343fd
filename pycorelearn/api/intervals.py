"""Using the cuts that `discretize` found."""

import itertools
import math
from collections.abc import Hashable, Iterator, Mapping
from typing import Any

import numpy as np
import pandas as pd

from pycorelearn._jit import Floats
from pycorelearn.checks import choose, integer, refuse
from pycorelearn.data.columns import Kind, is_empty, kind_of, numbers_of, seconds_of
from pycorelearn.data.costs import finite_floats
from pycorelearn.data.frames import as_frame, require_columns
from pycorelearn.errors import DataError
from pycorelearn.estimators.binning import midpoints
from pycorelearn.trees.printing import TOO_SMALL_FOR_DECIMALS

_SECONDS_PER_UNIT = {Kind.DATE: 86400.0, Kind.DURATION: 1.0}


def applyDiscretization(
    data: Any, boundsList: Mapping[Hashable, Any] | None, noDecimalsInValueName: int = 2
) -> pd.DataFrame:
    """Replace numbers by the intervals that they lie in. A value equal to a cut lies in the interval below it.

    Parameters
    ----------
    data : DataFrame or array
        Any table with the columns to cut.
    boundsList : dict or None
        Ascending cuts by column name, as `discretize` returns them.
    noDecimalsInValueName : int
        The decimals in the intervals' names. They get more where they would otherwise coincide, and in very small
        units.

    Returns
    -------
    DataFrame
        A copy of the table, in which each of those columns is a categorical.

    Examples
    --------
    >>> import pycorelearn as cl
    >>> data = cl.example_data()
    >>> cl.applyDiscretization(data, {"age_months": [24, 60]})["age_months"].head(3).tolist()
    ['(24.00, 60.00]', '(24.00, 60.00]', '<=24.00']
    """
    decimals, frame = integer(0, 100)("noDecimalsInValueName", noDecimalsInValueName), as_frame(data)
    result = frame.copy()
    for name, values, cuts in _columns_with_cuts(frame, boundsList):
        codes = np.where(np.isnan(values), -1, cuts.searchsorted(values))
        result[name] = pd.Categorical.from_codes(codes, _interval_names(cuts, decimals), validate=False)
    return result


def intervalMidPoint(
    data: Any, boundsList: Mapping[Hashable, Any] | None, midPointMethod: str = "equalFrequency"
) -> dict[Hashable, Floats]:
    """Find a typical value in each interval, to turn intervals back into numbers.

    Parameters
    ----------
    data : DataFrame or array
        The table with the numbers.
    boundsList : dict or None
        Ascending cuts by column name, as `discretize` returns them.
    midPointMethod : {"equalFrequency", "equalWidth"}
        The median of the values in an interval, or the middle of their range.

    Returns
    -------
    dict
        For each of those columns, an array with a value for each interval, or NaN if it is empty.

    Examples
    --------
    >>> import pycorelearn as cl
    >>> data = cl.example_data()
    >>> cl.intervalMidPoint(data, {"age_months": [24, 60]})
    {'age_months': array([13., 41., 80.])}
    """
    by_median = choose("midPointMethod", midPointMethod, ("equalFrequency", "equalWidth")) == "equalFrequency"
    result = {}
    for name, values, cuts in _columns_with_cuts(as_frame(data), boundsList):
        known = np.sort(values[~np.isnan(values)])
        ends = np.concatenate([[0], known.searchsorted(cuts, "right"), [len(known)]])
        occupied = np.diff(ends) > 0
        low, high = ends[:-1][occupied], ends[1:][occupied] - 1
        if by_median:
            low, high = (low + high) // 2, (low + high + 1) // 2
        result[name] = np.full(len(occupied), np.nan)
        result[name][occupied] = midpoints(known[low], known[high])
    return result


def _columns_with_cuts(frame: pd.DataFrame, bounds: Any) -> Iterator[tuple[Hashable, Floats, Floats]]:
    """A categorical column without cuts, as a list from R may name one, is passed over."""
    if not isinstance(bounds, Mapping | None):
        refuse("boundsList", bounds, "a dict from column names to cuts, as discretize returns")
    require_columns(frame, bounds or ())
    for name, given in (bounds or {}).items():
        column, cuts = frame[name], _checked_cuts(name, given)
        kind = kind_of(column)
        if kind in _SECONDS_PER_UNIT:
            yield name, seconds_of(column) / _SECONDS_PER_UNIT[kind], cuts
        elif is_empty(column):
            yield name, np.full(len(column), np.nan), cuts
        elif kind not in (Kind.NOMINAL, Kind.ORDERED):
            yield name, numbers_of(column), cuts
        elif len(cuts):
            raise DataError(f"The column {name!r} holds {kind.value}, which cannot be cut into intervals.")


def _checked_cuts(name: Hashable, given: Any) -> Floats:
    """A lone missing value stands for no cuts, as in R."""
    subject = f"boundsList[{name!r}]"
    cuts = np.atleast_1d(finite_floats([] if _is_lone_missing_value(given) else given, subject))
    if cuts.ndim > 1 or (cuts[1:] <= cuts[:-1]).any():
        raise DataError(f"{subject} must be a sequence of cuts in ascending order, without repeats.")
    return cuts


def _is_lone_missing_value(given: Any) -> bool:
    missing = np.ravel(pd.isna(given))
    return len(missing) == 1 and bool(missing[0])


def _interval_names(cuts: Floats, decimals: int) -> list[str]:
    if not len(cuts):
        return ["(-Inf, Inf)"]
    if 0 < (largest := np.abs(cuts).max()) < TOO_SMALL_FOR_DECIMALS:
        decimals -= math.floor(math.log10(largest))
    while True:
        texts = [f"{cut:.{decimals}f}" for cut in cuts]
        names = [f"<={texts[0]}", *(f"({low}, {high}]" for low, high in itertools.pairwise(texts)), f">{texts[-1]}"]
        if len(set(names)) == len(names):
            return names
        decimals += 1
