"""The warning for values so far out that the others all count as near each other.

Differences between numbers are shares of the column's range, which a single such value sets.
"""

from collections.abc import Hashable

import numpy as np

from pycorelearn._jit import Floats
from pycorelearn.data.columns import Kind
from pycorelearn.data.table import Schema, Table
from pycorelearn.errors import listing, warn

_MOST_OUTLIERS = 0.1  # of the rows, at each end
# An outlier lies beyond a void this many times as wide as the other values' range. A long tail has no such void.
_VOID = 16.0
_VOID_IF_SPARSE = 1024.0  # a column that is mostly one value shows too little of its scale to tell sooner


def warn_of_outliers(schema: Schema, table: Table, different_share: float, *, in_target: bool = False) -> None:
    """`different_share` is that of the ramp. Relief for regression has a ramp `in_target` too."""
    pairs = zip(schema.attributes, table.values, strict=True)
    columns: list[tuple[Hashable, Floats, bool]] = [
        (each.name, column, each.kind is Kind.NUMERIC) for each, column in pairs if not each.levels
    ]
    columns += [(schema.target.name, table.target, True)] * in_target
    found = [
        (name, bounds if is_plain else None)
        for name, column, is_plain in columns
        if (bounds := _flattened_range(column, different_share))
    ]
    if not found:
        return
    (name, bounds), others = found[0], [name for name, _ in found[1:]]
    where = f", outside {bounds[0]:.12g} to {bounds[1]:.12g}" if bounds else ""
    warn(
        f"The column {name!r} has a far outlier{where}. Distances are shares of a column's range, so its other values "
        f"all count as nearly equal. Clip the column to their range, or set outliers to missing."
        + (f" The same holds for {listing(others)}." if others else "")
    )


def _flattened_range(column: Floats, different_share: float) -> tuple[float, float] | None:
    """The range without the outliers, if there are any and no two values in it are wholly different."""
    values = np.sort(column[~np.isnan(column)]) / 4  # so that no difference overflows
    if len(values) < 1 / _MOST_OUTLIERS:
        return None
    n_end = int(_MOST_OUTLIERS * len(values))
    first, last = n_end, len(values) - 1 - n_end
    void = _VOID if values[first] < values[last] else _VOID_IF_SPARSE
    last = _last_before_void(values, first, last, void)
    first = len(values) - 1 - _last_before_void(-values[::-1], len(values) - 1 - last, len(values) - 1 - first, void)
    span, whole = values[last] - values[first], values[-1] - values[0]
    if not 0 < span < whole * min(different_share, 1 / void):
        return None
    return float(values[first] * 4), float(values[last] * 4)


def _last_before_void(values: Floats, first: int, last: int, void: float) -> int:
    """Going up the sorted values from `last`, with the range so far starting at `first`."""
    spans = values[last:-1] - values[first]
    voids = np.flatnonzero((spans > 0) & (np.diff(values[last:]) / void > spans))
    return last + int(voids[0]) if len(voids) else len(values) - 1
