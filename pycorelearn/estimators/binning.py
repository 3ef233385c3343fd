"""Cuts that divide a numeric column without looking at the target. A value equal to a cut lies below it."""

import math

import numpy as np

from pycorelearn._jit import Floats, inlined, kernel


@inlined
def midpoint(low: float, high: float) -> float:
    return (low + high) / 2.0 if math.isfinite(low + high) else low / 2.0 + high / 2.0


@kernel
def drop_repeats(ascending: Floats) -> int:
    """Move the distinct values to the front, and return their number."""
    n_distinct = min(len(ascending), 1)
    for i in range(1, len(ascending)):
        ascending[n_distinct] = ascending[i]
        n_distinct += ascending[i] != ascending[n_distinct - 1]
    return n_distinct


def midpoints(low: Floats, high: Floats) -> Floats:
    with np.errstate(over="ignore"):
        middle = (low + high) / 2.0
    return np.where(np.isfinite(middle), middle, low / 2.0 + high / 2.0)


def equal_frequency_cuts(values: Floats, n_bins: int) -> Floats:
    """Each bin is filled to at least its rounded-up share of the rows, so there may be fewer than `n_bins`.

    If the largest value is so common that no bin fills up below it, it gets a bin of its own.
    """
    distinct, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    between = midpoints(distinct[:-1], distinct[1:])
    if len(distinct) <= n_bins:
        return between
    rows_up_to = np.cumsum(counts)
    wanted, filled, places = math.ceil(rows_up_to[-1] / n_bins), 0, []
    while (place := int(np.searchsorted(rows_up_to, filled + wanted))) < len(between):
        places.append(place)
        filled = rows_up_to[place]
    return between[places] if places or n_bins == 1 else between[-1:]


def equal_width_cuts(values: Floats, n_bins: int) -> Floats:
    low, high = float(np.fmin.reduce(values)), float(np.fmax.reduce(values))
    if not low < high:
        return np.empty(0)
    if math.isinf(high - low):
        return 2.0 * equal_width_cuts(values / 2.0, n_bins)
    return low + np.arange(1, n_bins) * ((high - low) / n_bins)
