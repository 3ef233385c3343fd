"""What split estimators share.

A split estimator maps a table of counts, [branch, class], to a score; higher is better. Branches and classes may be
empty. Near-ties between splits are decided by rounding, so each built-in keeps CORElearn's order of operations.
"""

import math
import sys
from typing import NamedTuple

import numpy as np

from pycorelearn._jit import Bools, Floats, inlined

NO_SPLIT = -sys.float_info.max
LN_2 = 0.69314718055994528622
_ROOT_OF_HALF = int(np.sqrt(0.5).view(np.int64))  # its bits


class ScoreContext(NamedTuple):
    """An estimator's optional second argument. It holds scratch space, so each thread needs its own.

    Attributes
    ----------
    costs : ndarray
        By [true class, predicted class].
    class_has_rows : ndarray
        Whether each class occurs in the whole training table.
    multiclass : int
        1: the mean over pairs of classes, 2: their maximum, 3 and 4: the same, one class against the rest.
    log2_factorials : ndarray
        A table of the first few; may be empty.
    totals, shares : ndarray
        Scratch space, with a place for each class.
    batch_size : int
        Always 0 for a plugin.

    Examples
    --------
    >>> import pycorelearn as cl
    >>> @cl.plugins.estimator("CostOfFirstBranch")
    ... def cost_of_first_branch(counts, context):
    ...     return -(counts[0] * context.costs[:, 0]).sum()
    """

    costs: Floats  # [true class, predicted class]
    class_has_rows: Bools  # in the whole training table
    multiclass: int  # 1: mean over pairs of classes, 2: their maximum, 3 and 4: the same, one class against the rest
    log2_factorials: Floats  # a table of the first few; may be empty
    totals: Floats  # scratch, [class]
    shares: Floats  # scratch, [class]
    batch_size: int = 0  # see `batches.py`


@inlined
def log2(x: float) -> float:
    return math.log(x) / LN_2


@inlined
def series_log2(x: float, is_fine: bool) -> float:
    """Of a positive number, within 2e-9 or, if `is_fine`, 1e-15 and a rounding. Many are worked out at once."""
    bits = np.float64(x).view(np.int64)
    exponent = (bits - _ROOT_OF_HALF) >> 52
    near_one = np.int64(bits - (exponent << 52)).view(np.float64)
    ratio = (near_one - 1) / (near_one + 1)
    square = ratio * ratio
    rest = 1 / 9 + square * (1 / 11 + square * (1 / 13 + square * (1 / 15 + square * (1 / 17)))) if is_fine else 1 / 9
    return exponent + 2 / LN_2 * ratio * (1 + square * (1 / 3 + square * (1 / 5 + square * (1 / 7 + square * rest))))


@inlined
def times_log2(share: float, context: ScoreContext) -> float:
    return share * (series_log2(share, True) if context.batch_size else log2(share))


@inlined
def total(row: Floats) -> float:
    result = 0.0
    for i in range(len(row)):
        result += row[i]
    return result


@inlined
def largest(row: Floats) -> float:
    result = row[0]
    for i in range(1, len(row)):
        result = max(result, row[i])
    return result


@inlined
def sum_branches(counts: Floats, totals: Floats) -> float:
    """Put each class's total in `totals`, and return the grand total."""
    for c in range(len(totals)):
        totals[c] = 0.0
    for branch in range(len(counts)):
        for c in range(len(totals)):
            totals[c] += counts[branch, c]
    return total(totals)


@inlined
def entropy(row: Floats, weight: float, context: ScoreContext) -> float:
    result = 0.0
    for c in range(len(row)):
        if row[c] > 0:
            result -= times_log2(row[c] / weight, context)
    return result


@inlined
def purity(row: Floats, weight: float, context: ScoreContext) -> float:
    """The sum of squared class shares: one minus the Gini index."""
    result = 0.0
    for c in range(len(row)):
        share = row[c] / weight
        result += share * share
    return result


@inlined
def majority_share(row: Floats, weight: float, context: ScoreContext) -> float:
    return largest(row) / weight


@inlined
def dkm(row: Floats, weight: float, context: ScoreContext) -> float:
    """The impurity of Dietterich, Kearns and Mansour, on the majority class."""
    share = largest(row) / weight
    return 2.0 * math.sqrt(share * (1.0 - share))
