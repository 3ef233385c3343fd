"""Kononenko's minimum description length estimator, CORElearn's default."""

import math

from pycorelearn import plugins
from pycorelearn._jit import Floats, Ints, inlined, kernel, routine
from pycorelearn.estimators.counts import LN_2, ScoreContext, sum_branches, total

# Lanczos's six terms for gamma = 5. The series is off by about 1e-12, and that error settles ties.
_LANCZOS_TERMS = (
    76.18009172947146,
    -86.50532032941677,
    24.01409824083091,
    -1.231739572450155,
    0.1208650973866179e-2,
    -0.5395239384953e-5,
)


@routine
def _series_log2_factorial(n: float) -> float:
    x = n + 1.0
    series = 1.000000000190015
    for i, term in enumerate(_LANCZOS_TERMS):
        series += term / (x + (i + 1))
    shifted = x + 5.5
    return (math.log(2.5066282746310005 * series / x) - (shifted - (x + 0.5) * math.log(shifted))) / LN_2


@kernel
def tabulate_log2_factorials(table: Floats) -> None:
    for n in range(len(table)):
        table[n] = _series_log2_factorial(float(n))


@inlined
def _log2_factorial(n: float, table: Floats) -> float:
    return table[int(n)] if n < len(table) and n == int(n) else _series_log2_factorial(n)


@inlined
def _log2_factorial_of_part(n: float, table: Floats) -> float:
    """The parts of a multinomial coefficient are exact up to 2!, though its whole is not."""
    return 0.0 if n in (0.0, 1.0) else 1.0 if n == 2 else _log2_factorial(n, table)


@routine
def _description_length(row: Floats, table: Floats) -> float:
    """The bits that name each row's class, given the class counts, plus the bits that name those counts."""
    weight, dividers = total(row), len(row) - 1.0
    classes = _log2_factorial(weight, table)
    for c in range(len(row)):
        classes -= _log2_factorial_of_part(row[c], table)
    distribution = _log2_factorial(dividers + weight, table) - _log2_factorial_of_part(dividers, table)
    return classes + (distribution - _log2_factorial_of_part(weight, table))


@plugins.estimator("MDL")
def description_gain(counts: Floats, context: ScoreContext) -> float:
    """The bits a row that the split saves in describing the classes."""
    weight = sum_branches(counts, context.totals)
    after, of_empty = 0.0, math.nan  # the series makes an empty branch cost a little, and a column may have thousands
    for branch in range(len(counts)):
        is_empty = len(counts) > 2 and total(counts[branch]) == 0
        known = is_empty and not math.isnan(of_empty)
        length = of_empty if known else _description_length(counts[branch], context.log2_factorials)
        after, of_empty = after + length, length if is_empty else of_empty
    return (_description_length(context.totals, context.log2_factorials) - after) / weight


@routine
def description_gain_of_some(
    counts: Floats, branches: Ints, n_branches: int, no_rows: Floats, context: ScoreContext
) -> float:
    """The same to the last bit, from the counts of only the `branches` with rows, ascending and counted from 1."""
    weight, of_empty = sum_branches(counts, context.totals), _description_length(no_rows, context.log2_factorials)
    after, n_done = 0.0, 0
    for i in range(len(counts)):
        after = add_repeatedly(after, of_empty, branches[i] - 1 - n_done)
        after, n_done = after + _description_length(counts[i], context.log2_factorials), branches[i]
    after = add_repeatedly(after, of_empty, n_branches - n_done)
    return (_description_length(context.totals, context.log2_factorials) - after) / weight


@routine
def add_repeatedly(start: float, step: float, times: int) -> float:
    """With the rounding of each addition. Between two powers of two, all but the first move the sum equally far."""
    while times and start + step != start:
        before, start, times = start, start + step, times - 1
        low, stride = math.ldexp(0.5, math.frexp(before)[1]), (start + step) - start
        room = abs(start) - low if start * stride < 0 else 2 * low - abs(start)
        if low <= abs(start) < 2 * low and before * start > 0 and stride:
            n_alike = int(min(max(room / abs(stride) - 2, 0.0), times))
            start, times = start + n_alike * stride, times - n_alike
    return start
