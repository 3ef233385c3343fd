"""Rough distances in 16-bit integers, many rows to an instruction, which rule out all but a few rows as neighbours.

A rough distance is the true one times the `unit` of `RoughColumns`, off by at most its `error`. It only saves time:
the rows that pass it are measured again exactly. Where many would pass, all are measured exactly, column by column.
"""

import math
from typing import NamedTuple

import numpy as np

from pycorelearn._jit import Floats, Ints, inlined, kernel, routine
from pycorelearn.neighbours.differences import Columns, ramp

_LARGEST_CODE = 16_000
_MISSING_CODE = -_LARGEST_CODE - 1  # differs wholly from every value, and the gap still fits in 16 bits
_LARGEST_UNIT = 1023
_SMALLEST_USEFUL_UNIT = 32
_COLUMNS_PER_SUM = 32  # so many units fit in 16 bits
_ERROR_PER_COLUMN = 1.6  # three roundings of a half, and room for the floats' own
_FEWEST_ROWS_TO_ROUND, _ROWS_PER_NEIGHBOUR = 40, 4
_TILE = 4096
_MINIMA_PER_NEIGHBOUR, _FEWEST_MINIMA = 8, 256


class RoughColumns(NamedTuple):
    """Places are rows in the order of their groups. Without codes, no row is ruled out."""

    codes: Ints  # [column, place]
    values: Floats  # [column, place], in place of the codes, unless the columns are ordered levels
    equal: Ints  # [column]: in codes
    unit: int
    error: int
    missing: Ints  # the places of the missing values, column by column
    first_missing: Ints  # [column], and then their number


@kernel
def rough_columns_of(columns: Columns, row_at: Ints, n_wanted: int) -> RoughColumns:
    """Without codes if so many neighbours are wanted that few rows could be ruled out."""
    ramps, n_columns, n_places = columns.ramps, len(columns.slope), len(row_at)
    unit = _unit(columns) if n_columns and n_places >= max(_ROWS_PER_NEIGHBOUR * n_wanted, _FEWEST_ROWS_TO_ROUND) else 0
    codes, equal = np.empty((n_columns if unit else 0, n_places), np.int16), np.empty(n_columns, np.int16)
    values = np.empty((0 if unit or len(columns.weights) else n_columns, n_places))
    missing, first_missing = np.empty(len(columns.gaps), np.int64), np.empty(n_columns + 1, np.int64)
    n_missing = first_missing[0] = 0
    for column in range(n_columns):
        per_value = 1.0 if _is_nominal(columns, column) else unit / _rise(columns, column) / ramps.span[column]
        equal[column] = int(ramps.equal[column] * per_value + 0.5) if unit else 0
        for place in range(n_places):
            value = columns.values[row_at[place], column]
            if math.isnan(value):
                missing[n_missing], n_missing = place, n_missing + 1
            if unit:
                code = _MISSING_CODE if math.isnan(value) else int((value - ramps.low[column]) * per_value + 0.5)
                codes[column, place] = code
            elif len(values):
                values[column, place] = value
        first_missing[column + 1] = n_missing
    return RoughColumns(codes, values, equal, unit, math.ceil(_ERROR_PER_COLUMN * n_columns), missing, first_missing)


@inlined
def _is_nominal(columns: Columns, column: int) -> bool:
    return columns.ramps.n_levels[column] > 0 and not len(columns.weights)


@inlined
def _rise(columns: Columns, column: int) -> float:
    """The ramp's share of the column's range."""
    return (columns.ramps.different[column] - columns.ramps.equal[column]) / columns.ramps.span[column]


@routine
def _unit(columns: Columns) -> int:
    """0 if the columns do not fit in codes."""
    unit = _LARGEST_UNIT
    for column, n_levels in enumerate(columns.ramps.n_levels):
        if n_levels > _LARGEST_CODE or (len(columns.weights) and columns.weights[column] != 1):
            return 0
        unit = min(unit, int(_LARGEST_CODE * _rise(columns, column)))
    return unit if unit >= _SMALLEST_USEFUL_UNIT else 0


@routine
def exact_distances(rounded: RoughColumns, columns: Columns, row_at: Ints, query: int, out: Floats) -> None:
    """From the row at the place `query` to every place: the sum of its `differences`, to the last bit."""
    row = row_at[query]
    for place in range(len(out)):
        out[place] = 0.0
    for column in range(len(rounded.values)):
        values, own = rounded.values[column], rounded.values[column, query]
        if math.isnan(own):
            for place in range(len(out)):
                out[place] += columns.unknown[columns.groups[row], columns.bins[row_at[place], column]]
            continue
        equal, different, slope = columns.ramps.equal[column], columns.ramps.different[column], columns.slope[column]
        for place in range(len(out)):
            out[place] += ramp(abs(values[place] - own), equal, different, slope)
        for place in rounded.missing[rounded.first_missing[column] : rounded.first_missing[column + 1]]:
            out[place] += columns.unknown[columns.groups[row_at[place]], columns.bins[row, column]]


@routine
def rough_distances(rounded: RoughColumns, columns: Columns, row_at: Ints, query: int, sums: Ints, out: Ints) -> None:
    """From the row at the place `query` to every place. `sums` is 16-bit scratch space, as long as `out`."""
    n_columns, n_places = rounded.codes.shape
    for start in range(0, n_places, _TILE):
        tile, tile_out = sums[: min(_TILE, n_places - start)], out[start : start + _TILE]
        for first in range(0, n_columns, _COLUMNS_PER_SUM):
            for i in range(len(tile)):
                tile[i] = 0
            for column in range(first, min(first + _COLUMNS_PER_SUM, n_columns)):
                codes, own = rounded.codes[column, start : start + _TILE], rounded.codes[column, query]
                if own == _MISSING_CODE:
                    continue
                if _is_nominal(columns, column):
                    _add_mismatches(codes, own, np.int16(rounded.unit), tile)
                else:
                    _add_ramp(codes, own, rounded.equal[column], np.int16(rounded.unit), tile)
            for i in range(len(tile)):
                tile_out[i] = tile[i] + (tile_out[i] if first else 0)
    if rounded.first_missing[-1]:
        _account_for_missing(rounded, columns, row_at, query, out)


@inlined
def _add_ramp(codes: Ints, own: np.int16, equal: np.int16, unit: np.int16, sums: Ints) -> None:
    """Each step is cast back to 16 bits, or the compiler would work in 64."""
    for i in range(len(sums)):
        gap = np.int16(abs(np.int16(codes[i] - own)))
        sums[i] += min(np.int16(max(gap, equal) - equal), unit)


@inlined
def _add_mismatches(codes: Ints, own: np.int16, unit: np.int16, sums: Ints) -> None:
    for i in range(len(sums)):
        sums[i] += unit if codes[i] != own else np.int16(0)


@routine
def _account_for_missing(rounded: RoughColumns, columns: Columns, row_at: Ints, query: int, out: Ints) -> None:
    """So far another row's missing value has counted as a whole unit, and the query's own as nothing."""
    row = row_at[query]
    for column in range(len(rounded.codes)):
        if rounded.codes[column, query] == _MISSING_CODE:
            unknown: Floats = columns.unknown[columns.groups[row]]
            for place in range(len(out)):
                out[place] += int(unknown[columns.bins[row_at[place], column]] * rounded.unit)
        else:
            own_bin = columns.bins[row, column]
            for place in rounded.missing[rounded.first_missing[column] : rounded.first_missing[column + 1]]:
                out[place] += int(columns.unknown[columns.groups[row_at[place]], own_bin] * rounded.unit) - rounded.unit


@routine
def list_passing(rounded: RoughColumns, rough: Ints, k: int, minima: Ints, passing: Ints) -> int:
    """List the places that may be among the `k` nearest, even if those at distance 0 do not count, and count them.

    `minima` is scratch, like `rough`.
    """
    if not rounded.unit:
        for place in range(len(rough)):
            passing[place] = place
        return len(rough)
    wanted = k + _count_up_to(rough, rounded.error)
    minima = minima[: min(max(_MINIMA_PER_NEIGHBOUR * wanted, _FEWEST_MINIMA), len(rough))]
    _fold(rough, minima)
    limit, n_near = _limit(rounded, minima, wanted) + 2 * rounded.error, 0
    for i in range(len(minima)):
        minima[np.uint64(n_near)], n_near = i, n_near + (minima[i] <= limit)
    count = 0
    for start in range(0, len(rough), max(len(minima), 1)):
        for i in minima[:n_near]:
            if start + i < len(rough):
                passing[np.uint64(count)] = start + i
                count += rough[np.uint64(start + i)] <= limit
    return count


@inlined
def _fold(rough: Ints, minima: Ints) -> None:
    """The minima of evenly spaced places are fewer to search, and hold nearly all of the smallest distances."""
    for i in range(len(minima)):
        minima[i] = rough[i]
    for start in range(len(minima), len(rough), max(len(minima), 1)):
        part = rough[start : start + len(minima)]
        for i in range(len(part)):
            minima[i] = min(minima[i], part[i])


@inlined
def _limit(rounded: RoughColumns, rough: Ints, wanted: int) -> int:
    """A rough distance that at least so many do not exceed, and few more."""
    low, high = rounded.error, rounded.unit * len(rounded.codes)
    while high - low > rounded.error:
        middle = (low + high) // 2
        count = _count_up_to(rough, middle)
        low, high = (middle, high) if count < wanted else (middle, middle) if count == wanted else (low, middle)
    return high


@inlined
def _count_up_to(rough: Ints, limit: int) -> int:
    count, bound = np.int32(0), np.int32(limit)
    for i in range(len(rough)):
        count = np.int32(count + (rough[i] <= bound))
    return int(count)
