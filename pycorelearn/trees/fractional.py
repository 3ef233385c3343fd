"""Rows that go both ways. In a single tree, a row that lacks the tested value is shared between the branches."""

import math
from typing import NamedTuple

import numpy as np

from pycorelearn._jit import Bools, Floats, Ints, inlined, read_only, routine

_NEGLIGIBLE_WEIGHT = 1e-7


class WeightedRows(NamedTuple):
    """A node's training rows, in the order of the table."""

    rows: Ints
    weights: Floats
    weight: float  # their sum, added in that order


def all_rows(n_rows: int) -> WeightedRows:
    return WeightedRows(read_only(np.arange(n_rows)), read_only(np.ones(n_rows)), float(n_rows))


@inlined
def _goes_left(value: float, threshold: float, level_goes_left: Bools) -> bool:
    return level_goes_left[int(value)] if len(level_goes_left) else value <= threshold


@routine
def _left_share(column: Floats, threshold: float, level_goes_left: Bools, rows: Ints, weights: Floats) -> float:
    left = known = 0.0
    for i in range(len(rows)):
        if not math.isnan(column[rows[i]]):
            known += weights[i]
            left += weights[i] * _goes_left(column[rows[i]], threshold, level_goes_left)
    return left / known if known > _NEGLIGIBLE_WEIGHT else 0.0


@inlined
def divide_rows(
    column: Floats,
    threshold: float,
    level_goes_left: Bools,
    rows: Ints,
    weights: Floats,
    min_row_weight: float,
    new_rows: Ints,
    new_weights: Floats,
) -> tuple[int, int, float, float]:
    """List the left child's rows and then the right one's, and return their numbers and their weights.

    A row with a missing value is shared as the known rows are, and dropped from a side where it weighs no more than
    `min_row_weight`. The lists need room for twice the rows.
    """
    share, size = _left_share(column, threshold, level_goes_left, rows, weights), len(rows)
    n_left = n_right = 0
    left_weight = right_weight = 0.0
    for i in range(size):
        value = column[rows[i]]
        if math.isnan(value):
            left = weights[i] * share
            right = weights[i] - left
            joins_left, joins_right = left > min_row_weight, right > min_row_weight
        else:
            left = right = weights[i]
            joins_left = _goes_left(value, threshold, level_goes_left)
            joins_right = not joins_left
        # Writing to both sides and advancing one spares a branch that could not be predicted.
        new_rows[n_left], new_weights[n_left] = rows[i], left
        new_rows[size + n_right], new_weights[size + n_right] = rows[i], right
        n_left, left_weight = n_left + joins_left, left_weight + left * joins_left
        n_right, right_weight = n_right + joins_right, right_weight + right * joins_right
    for i in range(n_right):
        new_rows[n_left + i], new_weights[n_left + i] = new_rows[size + i], new_weights[size + i]
    return n_left, n_right, left_weight, right_weight
