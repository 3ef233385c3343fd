"""What a missing value counts as in a leaf model of a single tree."""

import math

import numpy as np

from pycorelearn._jit import Floats, Ints, kernel, read_only, routine
from pycorelearn.data.table import Table
from pycorelearn.trees.fractional import WeightedRows


def fill_in_values(table: Table, node: WeightedRows) -> Floats:
    """[attribute]: a number's weighted mean, or the commonest level.

    CORElearn pairs the node's weights with the first rows of the table, not with the node's own. Only the levels of a
    classification tree come from the right rows.
    """
    level_rows = node.rows if table.n_classes else read_only(np.arange(len(node.rows)))
    return _fill_in_values(table.values, table.n_levels, level_rows, node.weights)


def filled_in(values: Floats, fill_in: Floats) -> Floats:
    """`values` is [attribute, row]."""
    return np.where(np.isnan(values), fill_in[:, None], values)


@kernel
def _fill_in_values(values: Floats, n_levels: Ints, level_rows: Ints, weights: Floats) -> Floats:
    fill_in = np.empty(len(n_levels))
    for attribute in range(len(n_levels)):
        fill_in[attribute] = fill_in_value(values[attribute], level_rows, weights, np.empty(n_levels[attribute]))
    return fill_in


@routine
def fill_in_value(column: Floats, level_rows: Ints, weights: Floats, counts: Floats) -> float:
    """`counts` is scratch, as long as the column has levels."""
    if len(counts):
        return float(_commonest_level(column, level_rows, weights, counts))
    return _mean_of_first_rows(column, weights)


@routine
def _commonest_level(column: Floats, rows: Ints, weights: Floats, counts: Floats) -> int:
    for level in range(len(counts)):
        counts[level] = 0.0
    for i in range(len(weights)):
        if not math.isnan(column[rows[i]]):
            counts[int(column[rows[i]])] += weights[i]
    commonest = 0
    for level in range(len(counts)):
        if counts[level] > counts[commonest]:
            commonest = level
    return commonest


@routine
def _mean_of_first_rows(column: Floats, weights: Floats) -> float:
    summed = known = 0.0
    for row in range(len(weights)):
        if not math.isnan(column[row]):
            summed, known = summed + weights[row] * column[row], known + weights[row]
    if known > 0 and math.isfinite(summed):
        return summed / known
    lowest, highest = math.inf, -math.inf
    for value in column:
        if not math.isnan(value):
            lowest, highest = min(lowest, value), max(highest, value)
    return highest / 2.0 + lowest / 2.0
