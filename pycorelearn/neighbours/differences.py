"""How much two rows differ in each column, from 0 to 1.

Numbers follow a ramp, and levels are a ramp from 0 to 1 over their codes. Ordered levels rise evenly over all their
codes. A missing value differs from a known one by the chance that it would fall in another bin, going by the rows of
its own group.
"""

import math
from typing import NamedTuple

import numpy as np

from pycorelearn._jit import Bools, Floats, Ints, inlined, kernel, read_only, routine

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
    incomplete: Bools  # [row]
    ramps: Ramps
    slope: Floats  # [column]
    bin_width: Floats  # [column]
    first_bin: Ints  # [column], and then the number of bins
    unknown: Floats  # [group, bin]: how a missing value differs from one in the bin; first comes the bin of the missing
    weights: Floats  # [column] if the columns are ordered levels, else empty


def columns_of(values: Floats, ramps: Ramps, groups: Ints | None = None, n_groups: int = 1) -> Columns:
    """From `values` as [column, row]."""
    n_rows, nominal = values.shape[1], ramps.n_levels > 0
    by_row = np.multiply(values.T, ramps.scale, order="C")
    n_bins = min(max(n_rows // _ROWS_PER_BIN, 2), _MOST_BINS)
    bin_width = np.where(nominal, 1.0, ramps.span / n_bins * _BIN_MARGIN)
    first_bin = np.append(0, np.cumsum(np.where(nominal, ramps.n_levels, n_bins) + 1))
    slope = 1.0 / np.maximum(ramps.different - ramps.equal, 1e-300)
    incomplete = np.isnan(by_row).any(axis=1)
    columns = Columns(
        read_only(by_row),
        np.zeros(n_rows, dtype=np.int64) if groups is None else groups.astype(np.int64),
        np.asarray(incomplete),
        ramps._replace(n_levels=ramps.n_levels.astype(np.int64)),
        slope,
        bin_width,
        first_bin,
        np.zeros((n_groups, first_bin[-1] if incomplete.any() else 0)),
        np.empty(0),
    )
    if columns.unknown.size:
        _learn_unknown(columns)
    return columns


def ordinal_columns_of(values: Floats, n_levels: Ints, weights: Floats, groups: Ints) -> Columns:
    """From the codes of ordered levels as [column, row], for `ordinal_distance`."""
    steps = np.maximum(n_levels - 1.0, 1.0)
    ramps = nominal_ramps(n_levels)._replace(span=steps, different=steps)
    return columns_of(values, ramps, groups, groups.max() + 1)._replace(weights=weights)


@kernel
def _learn_unknown(columns: Columns) -> None:
    n_rows, n_columns = columns.values.shape
    for row in range(n_rows):
        for column in range(n_columns):
            columns.unknown[columns.groups[row], bin_of(columns, row, column)] += 1.0
    for group in range(len(columns.unknown)):
        for column in range(n_columns):
            _counts_to_differences(columns.unknown[group, columns.first_bin[column] : columns.first_bin[column + 1]])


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
def bin_of(columns: Columns, row: int, column: int) -> int:
    value, first = columns.values[row, column], columns.first_bin[column]
    if math.isnan(value):
        return first
    return first + 1 + int((value - columns.ramps.low[column]) / columns.bin_width[column])


@routine
def differences(columns: Columns, query: int, other: int, out: Floats) -> None:
    """Put each column's difference in `out`. If both values are missing, the query's group counts."""
    ours, theirs = columns.values[query], columns.values[other]
    equal, different, slope = columns.ramps.equal, columns.ramps.different, columns.slope
    for column in range(len(ours)):
        gap = abs(theirs[column] - ours[column])
        rise = (gap - equal[column]) * slope[column]
        out[column] = 1.0 if gap >= different[column] else rise if rise > 0 else 0.0
    if columns.incomplete[query] or columns.incomplete[other]:
        for column in range(len(ours)):
            if math.isnan(ours[column]) or math.isnan(theirs[column]):
                out[column] = _unknown_difference(columns, query, other, column)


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
    return columns.unknown[columns.groups[missing], bin_of(columns, known, column)]
