"""Rough distances in 16-bit integers, many rows to an instruction, which rule out all but a few rows as neighbours.

A rough distance is the true one times the `unit` of `RoughColumns`, off by at most its `error`. It only saves time:
the rows that pass it are measured again exactly.
"""

import math
from typing import NamedTuple

import numpy as np

from pycorelearn._jit import Floats, Ints, inlined, routine
from pycorelearn.neighbours.differences import Columns, bin_of

_LARGEST_CODE = 16_000
_MISSING_CODE = -_LARGEST_CODE - 1  # differs wholly from every value, and the gap still fits in 16 bits
_LARGEST_UNIT = 1023
_SMALLEST_USEFUL_UNIT = 32
_COLUMNS_PER_SUM = 32  # so many units fit in 16 bits
_ERROR_PER_COLUMN = 1.6  # three roundings of a half, and room for the floats' own
_TILE = 4096


class RoughColumns(NamedTuple):
    """Places are rows in the order of their groups. Without codes, no row is ruled out."""

    codes: Ints  # [column, place]
    equal: Ints  # [column]: in codes
    unit: int
    error: int
    missing: Ints  # the places of the missing values, column by column
    first_missing: Ints  # [column], and then their number


def no_rough_columns() -> RoughColumns:
    nothing = np.empty(0, dtype=np.int64)
    return RoughColumns(np.empty((0, 0), dtype=np.int16), np.empty(0, dtype=np.int16), 0, 0, nothing, nothing)


def rough_columns_of(columns: Columns, row_at: Ints) -> RoughColumns:
    ramps, numeric = columns.ramps, (columns.ramps.n_levels == 0) | (len(columns.weights) > 0)
    rise = (ramps.different - ramps.equal) / ramps.span
    unit = int(min(_LARGEST_UNIT, _LARGEST_CODE * rise.min()))
    if unit < _SMALLEST_USEFUL_UNIT or ramps.n_levels.max() > _LARGEST_CODE or (columns.weights != 1).any():
        return no_rough_columns()
    per_value = np.where(numeric, unit / rise / ramps.span, 1.0)
    scaled = columns.values[row_at]
    scaled -= ramps.low
    scaled *= per_value
    is_missing = np.isnan(scaled)
    scaled[is_missing] = _MISSING_CODE
    codes = np.rint(scaled, out=scaled).T.astype(np.int16, order="C")
    missing = np.flatnonzero(is_missing.T) % len(row_at)
    first_missing = np.append(0, np.cumsum(is_missing.sum(axis=0)))
    error = math.ceil(_ERROR_PER_COLUMN * len(numeric))
    return RoughColumns(codes, np.rint(ramps.equal * per_value).astype(np.int16), unit, error, missing, first_missing)


@routine
def rough_distances(rounded: RoughColumns, columns: Columns, row_at: Ints, query: int, sums: Ints, out: Ints) -> None:
    """From the row at the place `query` to every place. `sums` is 16-bit scratch space, as long as `out`."""
    n_columns, n_places = rounded.codes.shape
    for place in range(n_places):
        out[place] = 0
    for start in range(0, n_places, _TILE):
        tile, tile_out = sums[start : start + _TILE], out[start : start + _TILE]
        for first in range(0, n_columns, _COLUMNS_PER_SUM):
            for i in range(len(tile)):
                tile[i] = 0
            for column in range(first, min(first + _COLUMNS_PER_SUM, n_columns)):
                codes, own = rounded.codes[column, start : start + _TILE], rounded.codes[column, query]
                if own == _MISSING_CODE:
                    continue
                if columns.ramps.n_levels[column] and not len(columns.weights):
                    _add_mismatches(codes, own, np.int16(rounded.unit), tile)
                else:
                    _add_ramp(codes, own, rounded.equal[column], np.int16(rounded.unit), tile)
            for i in range(len(tile)):
                tile_out[i] += tile[i]
    if len(rounded.missing):
        _account_for_missing(rounded, columns, row_at, query, out)


@inlined
def _add_ramp(codes: Ints, own: np.int16, equal: np.int16, unit: np.int16, sums: Ints) -> None:
    """Each step is cast back to 16 bits, or the compiler would work in 64."""
    for i in range(len(sums)):
        gap = np.int16(max(codes[i], own) - min(codes[i], own))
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
                out[place] += int(unknown[bin_of(columns, row_at[place], column)] * rounded.unit)
        else:
            own_bin = bin_of(columns, row, column)
            for place in rounded.missing[rounded.first_missing[column] : rounded.first_missing[column + 1]]:
                out[place] += int(columns.unknown[columns.groups[row_at[place]], own_bin] * rounded.unit) - rounded.unit


@routine
def passing_limit(rounded: RoughColumns, rough: Ints, k: int) -> int:
    """A rough distance beyond which no row is among the `k` nearest, even if those at distance 0 do not count."""
    wanted = k + _count_up_to(rough, rounded.error)
    low, high = rounded.error, rounded.unit * len(rounded.codes)
    while high - low > rounded.error:
        middle = (low + high) // 2
        count = _count_up_to(rough, middle)
        low, high = (middle, high) if count < wanted else (middle, middle) if count == wanted else (low, middle)
    return high + 2 * rounded.error


@inlined
def _count_up_to(rough: Ints, limit: int) -> int:
    count, bound = np.int32(0), np.int32(limit)
    for i in range(len(rough)):
        count = np.int32(count + (rough[i] <= bound))
    return int(count)
