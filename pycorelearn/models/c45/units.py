"""Columns in small units.

Weka never cuts between values that are within 1e-5 of each other, and writes numbers with 6 decimals. A column that
this would blur is treated as if its decimal point stood further to the right. Its values stay as they are.
"""

import math
from decimal import Decimal

import numpy as np

from pycorelearn._jit import Bools, Floats
from pycorelearn.data.table import Schema, Table
from pycorelearn.errors import listing, warn

WEKA_GAP = 1e-5
MOST_SHIFT = 324  # takes the smallest double above 1

_SMALL_SPREAD = 2e-3  # of the middle half of the distinct values
_SMALL_FINE_SPREAD = 5e-4
_LEAST_USUAL_SPREAD = 0.4  # a shift brings the spread to between this and ten times this
_LONG_RUN_SHARE, _LEAST_LONG_RUN = 0.25, 50  # of distinct values with no cut between them
_ROUNDING_STEPS = 4  # doubles that are this near each other are one value with rounding errors


def least_gap(shift: int) -> float:
    """The least distance between two values that a cut may separate."""
    return shifted(WEKA_GAP, -shift)


def shifted(value: float, shift: int) -> float:
    return float(Decimal(repr(value)).scaleb(shift))


def decimal_shifts(table: Table, schema: Schema) -> tuple[int, ...]:
    """[attribute]: by how many places the point moves, which is 0 for a column that is left as Weka has it."""
    shifts, borderline = [], []
    for attribute, column in zip(schema.attributes, table.values, strict=True):
        shift = 0 if attribute.levels else _shift_of(column)
        if shift and _is_borderline(column[~np.isnan(column)]):
            shift = 0
            borderline.append(attribute.name)
        shifts.append(shift)
    if borderline:
        warn(
            f"As in Weka, no cut separates values within 1e-5 of each other, which blurs {listing(borderline)}. "
            f"Multiply by 10,000 to use every digit."
        )
    return tuple(shifts)


def _shift_of(column: Floats) -> int:
    with np.errstate(over="ignore"):
        values = _distinct(column)
        gaps = np.diff(values)
    if not _too_narrow(gaps, 0).any():
        return 0
    low = len(gaps) // 4
    spread = float(values[max(3 * len(gaps) // 4, low + 1)]) - float(values[low])
    # Such a column, like the refractive index of glass, has a narrow range and not a small unit.
    is_fine_grained = 1 <= np.abs(values).min() <= np.abs(values).max() < 1e9 and np.array_equal(
        values.round(5), values
    )
    if spread >= (_SMALL_FINE_SPREAD if is_fine_grained else _SMALL_SPREAD) and not _has_long_run(gaps, 0):
        return 0
    shift = math.ceil(math.log10(_LEAST_USUAL_SPREAD) - math.log10(min(spread, _LEAST_USUAL_SPREAD)))
    if _has_long_run(gaps, shift):  # the spread says nothing about the unit, so every gap must count
        while _too_narrow(gaps, shift).any():
            shift += 1
    return shift


def _distinct(column: Floats) -> Floats:
    """The known values in order, without those that are the one before but for rounding."""
    values = np.sort(column)
    values = values[: np.searchsorted(values, np.nan)]
    steps = np.diff(values, prepend=-np.inf)
    is_new = steps > 0
    near = np.flatnonzero(is_new & (steps < np.abs(values) * 1e-14 + 1e-300))  # `spacing` is slow
    is_new[near] = steps[near] >= _ROUNDING_STEPS * np.spacing(np.abs(values[near]) / 2) * 2
    return values[is_new]


def _too_narrow(gaps: Floats, shift: int) -> Bools:
    """The gaps that no cut may use, counting those so near the least gap that rounding would decide."""
    return gaps <= least_gap(shift) * 1.001


def _has_long_run(gaps: Floats, shift: int) -> bool:
    """Whether many values in a row allow no cut, as in a very long column or one with tight clusters far apart."""
    cuts = np.flatnonzero(~_too_narrow(gaps, shift))
    return bool(np.diff(cuts, prepend=-1, append=len(gaps)).max() >= max(_LONG_RUN_SHARE * len(gaps), _LEAST_LONG_RUN))


def _is_borderline(known: Floats) -> bool:
    """Whether the column is short, spans several gaps around zero, and is written with exactly seven decimals.

    Weka's trees on such columns are among the runs that we promise to match, so these alone keep its gap.
    """
    if len(known) > 400 or np.abs(known).max() > _SMALL_SPREAD or np.ptp(known) < 5 * WEKA_GAP:
        return False
    return np.array_equal(known.round(7), known) and not np.array_equal(known.round(6), known)
