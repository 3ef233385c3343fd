"""How much two rows differ in each column, from 0 to 1.

Numbers follow a ramp, and levels are a ramp from 0 to 1 over their codes. Ordered levels rise evenly over all their
codes. A missing value differs from a known one by the chance that it would fall in another bin, going by the rows of
its own group.
"""

import math
from typing import NamedTuple

import numpy as np

from pycorelearn._jit import Floats, Ints, inlined, kernel, read_only, routine

_RANGE_OF_A_CONSTANT = 1e-7
_MOST_BINS = _ROWS_PER_BIN = 5
_BIN_MARGIN = 1.000001  # keeps the largest value inside the last bin


class Ramps(NamedTuple):
    """By column. They come from the whole table, also where only some rows are compared."""

    n_levels: Ints
    scale: Floats  # a power of two for the values: 1, unless their range would overflow or underflow
    low: Floats
    span: Floats
    equal: Floats  # up to this, two values do not differ
    different: Floats  # from this on, they differ by 1

    def take(self, columns: Ints) -> "Ramps":
        return Ramps(*(field[columns] for field in self))


def ramps_of(values: Floats, n_levels: Ints, equal_share: float, different_share: float) -> Ramps:
    low, high = np.nan_to_num(np.fmin.reduce(values, axis=1)), np.nan_to_num(np.fmax.reduce(values, axis=1))
    size = np.maximum(-low, high)
    scale = np.select([size > 1e300, size < 1e-250], [2.0**-100, 2.0**500], 1.0)
    span = np.where(high > low, high * scale - low * scale, _RANGE_OF_A_CONSTANT)
    numeric = Ramps(n_levels, scale, low * scale, span, span * equal_share, span * different_share)
    return Ramps(*(np.where(n_levels > 0, *pair) for pair in zip(nominal_ramps(n_levels), numeric, strict=True)))


def nominal_ramps(n_levels: Ints) -> Ramps:
    zeros, ones = np.zeros(len(n_levels)), np.ones(len(n_levels))
    return Ramps(n_levels, ones, zeros, ones, zeros, ones)


def computed_ramps(values: Floats, n_levels: Ints, equal_share: float, different_share: float) -> Ramps:
    """For columns that are made in a node. CORElearn swaps the two shares here, which turns the ramp into a step."""
    return nominal_ramps(n_levels) if n_levels.all() else ramps_of(values, n_levels, different_share, equal_share)


class Columns(NamedTuple):
    """Rows that are ready to be compared."""

    values: Floats  # [row, column]
    groups: Ints  # [row]: its class, or 0 in regression
    ramps: Ramps
    slope: Floats  # [column]
    gaps: Ints  # the columns of the missing values, row by row
    first_gap: Ints  # [row], and then their number
    bins: Ints  # [row, column], if any value is missing. Each column's bins start with that of the missing
    unknown: Floats  # [group, bin]: how a missing value differs from one in the bin
    weights: Floats  # [column] if the columns are ordered levels, else empty


def columns_of(values: Floats, ramps: Ramps, groups: Ints | None = None, n_groups: int = 1) -> Columns:
    """From `values` as [column, row]."""
    groups = np.zeros(values.shape[1], dtype=np.int64) if groups is None else groups.astype(np.int64)
    return new_columns(read_only(values), Ramps(ramps.n_levels.astype(np.int64), *ramps[1:]), groups, int(n_groups))


def ordinal_columns_of(values: Floats, n_levels: Ints, weights: Floats, groups: Ints) -> Columns:
    """From the codes of ordered levels as [column, row], for `ordinal_distance`."""
    steps = np.maximum(n_levels - 1.0, 1.0)
    ramps = nominal_ramps(n_levels)._replace(span=steps, different=steps)
    return columns_of(values, ramps, groups, groups.max() + 1)._replace(weights=weights)


@kernel
def new_columns(values: Floats, ramps: Ramps, groups: Ints, n_groups: int) -> Columns:
    """`columns_of`, for compiled code."""
    n_columns, n_rows = values.shape
    by_row, slope, first_gap = np.empty((n_rows, n_columns)), np.empty(n_columns), np.empty(n_rows + 1, np.int64)
    n_gaps = n_bins = first_gap[0] = 0
    for row in range(n_rows):
        for column in range(n_columns):
            by_row[row, column] = values[column, row] * ramps.scale[column]
            n_gaps += math.isnan(values[column, row])
        first_gap[row + 1] = n_gaps
    for column in range(n_columns):
        slope[column] = slope_of(ramps, column)
        n_bins += _n_bins(ramps, column, n_rows) + 1 if n_gaps else 0
    gaps, bins = np.empty(n_gaps, np.uint32), np.empty((n_rows if n_gaps else 0, n_columns), np.uint32)
    columns = Columns(by_row, groups, ramps, slope, gaps, first_gap, bins, np.empty((n_groups, n_bins)), np.empty(0))
    if n_gaps:
        _list_gaps(by_row, gaps)
        _learn_unknown(columns)
    return columns


@inlined
def _n_bins(ramps: Ramps, column: int, n_rows: int) -> int:
    return ramps.n_levels[column] or min(max(n_rows // _ROWS_PER_BIN, 2), _MOST_BINS)


@routine
def _list_gaps(by_row: Floats, gaps: Ints) -> None:
    count = 0
    for row in range(len(by_row)):
        for column in range(by_row.shape[1]):
            if math.isnan(by_row[row, column]):
                gaps[count], count = column, count + 1


@routine
def _learn_unknown(columns: Columns) -> None:
    (n_rows, n_columns), ramps, unknown, first = columns.values.shape, columns.ramps, columns.unknown, 0
    for column in range(n_columns):
        n_bins = _n_bins(ramps, column, n_rows)
        width, end = 1.0 if ramps.n_levels[column] else ramps.span[column] / n_bins * _BIN_MARGIN, first + n_bins + 1
        for group in range(len(unknown)):
            for each in range(first, end):
                unknown[group, each] = 0.0
        for row in range(n_rows):
            value = columns.values[row, column]
            own = first if math.isnan(value) else first + 1 + int((value - ramps.low[column]) / width)
            columns.bins[row, column] = own
            unknown[columns.groups[row], own] += 1.0
        for group in range(len(unknown)):
            _counts_to_differences(unknown[group, first:end])
        first = end


@inlined
def _counts_to_differences(bins: Floats) -> None:
    """By Laplace's estimate of each bin's share."""
    total, coincidence = len(bins) - 1.0, 0.0
    for i in range(1, len(bins)):
        total += bins[i]
    for i in range(1, len(bins)):
        share = (bins[i] + 1.0) / total
        bins[i] = 1.0 - share
        coincidence += share * share
    bins[0] = 1.0 - coincidence


@inlined
def slope_of(ramps: Ramps, column: int) -> float:
    return 1.0 / max(ramps.different[column] - ramps.equal[column], 1e-300)


@inlined
def ramp(gap: float, equal: float, different: float, slope: float) -> float:
    rise = (gap - equal) * slope
    return 1.0 if gap >= different else rise if rise > 0 else 0.0


@inlined
def differences(columns: Columns, query: int, other: int, out: Floats) -> None:
    """Put each column's difference in `out`. If both values are missing, the query's group counts."""
    ours, theirs = columns.values[query], columns.values[other]
    equal, different, slope = columns.ramps.equal, columns.ramps.different, columns.slope
    for column in range(len(ours)):
        out[column] = ramp(abs(theirs[column] - ours[column]), equal[column], different[column], slope[column])
    if len(columns.gaps):
        _put_unknown(columns, other, query, out)
        _put_unknown(columns, query, other, out)


@inlined
def _put_unknown(columns: Columns, missing: int, known: int, out: Floats) -> None:
    for column in columns.gaps[columns.first_gap[missing] : columns.first_gap[missing + 1]]:
        out[column] = columns.unknown[columns.groups[missing], columns.bins[known, column]]


@routine
def ordinal_distance(columns: Columns, query: int, other: int) -> float:
    """Gaps are divided by the span. Multiplying by the slope would round otherwise, and break other ties."""
    distance = 0.0
    for column, weight in enumerate(columns.weights):
        gap = abs(columns.values[other, column] - columns.values[query, column]) / columns.ramps.span[column]
        distance += weight * (_unknown_difference(columns, query, other, column) if math.isnan(gap) else gap)
    return distance


@inlined
def _unknown_difference(columns: Columns, query: int, other: int, column: int) -> float:
    missing, known = (query, other) if math.isnan(columns.values[query, column]) else (other, query)
    return columns.unknown[columns.groups[missing], columns.bins[known, column]]
