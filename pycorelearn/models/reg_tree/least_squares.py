"""Small least-squares problems that may have no unique solution.

A `system` is [equation, unknown], with the right-hand sides as one more column. Rotating its rows leaves its solution
as it is, and every routine here does that in place.
"""

import math

from pycorelearn._jit import Floats, inlined, routine

# CORElearn ignores the directions whose singular value is below this share of the largest.
CUT_OFF = 1e-5

_MAX_SWEEPS = 60
_ROUNDING = 2.0**-52


@routine
def triangularize(system: Floats, scratch: Floats) -> None:
    """Householder's reflections. Afterwards only the first rows, one per unknown, bear on the solution."""
    n_rows, width = system.shape
    for pivot in range(min(width - 1, n_rows - 1)):
        below = 0.0
        for i in range(pivot + 1, n_rows):
            below += system[i, pivot] * system[i, pivot]
        if below > 0.0:
            _reflect(system, pivot, below, scratch[: width - pivot - 1])


@inlined
def _reflect(system: Floats, pivot: int, square_below: float, projections: Floats) -> None:
    head = system[pivot, pivot]
    diagonal = -math.copysign(math.sqrt(head * head + square_below), head)
    system[pivot, pivot] = head - diagonal
    for j in range(len(projections)):
        projections[j] = 0.0
    for i in range(pivot, len(system)):
        _add_multiple(projections, system[i, pivot] / diagonal, system[i, pivot + 1 :])
    for i in range(pivot, len(system)):
        _add_multiple(system[i, pivot + 1 :], system[i, pivot] / (head - diagonal), projections)
        system[i, pivot] = 0.0
    system[pivot, pivot] = diagonal


@inlined
def _add_multiple(total: Floats, factor: float, addend: Floats) -> None:
    if factor != 0.0:
        for j in range(len(total)):
            total[j] += factor * addend[j]


@routine
def solve_truncated(system: Floats, cut_off: float, solution: Floats, scratch: Floats) -> int:
    """The shortest best solution within the directions above the cut-off. Returns the number of those directions."""
    n_unknowns = system.shape[1] - 1
    triangularize(system, scratch)
    rows = system[:n_unknowns]
    if len(rows) == n_unknowns and _condition_bound(rows, scratch) * cut_off < 1.0:
        for i in range(n_unknowns):
            solution[i] = rows[i, n_unknowns]
        _substitute_back(rows, solution, n_unknowns)
        return n_unknowns

    # Once the rows are orthogonal, their lengths are the singular values, and each can be satisfied on its own.
    _orthogonalize(rows, scratch)
    longest, rank = 0.0, 0
    for i in range(len(rows)):
        longest = max(longest, scratch[i])
    for j in range(n_unknowns):
        solution[j] = 0.0
    for i in range(len(rows)):
        if scratch[i] > 0.0 and scratch[i] >= cut_off * cut_off * longest:
            _add_multiple(solution[:n_unknowns], rows[i, n_unknowns] / scratch[i], rows[i])
            rank += 1
    return rank


@inlined
def _substitute_back(triangle: Floats, values: Floats, size: int) -> None:
    for i in range(size - 1, -1, -1):
        rest = values[i]
        for j in range(i + 1, size):
            rest -= triangle[i, j] * values[j]
        values[i] = rest / triangle[i, i]


@routine
def _condition_bound(triangle: Floats, scratch: Floats) -> float:
    """At least the ratio of the largest singular value to the smallest; infinite or NaN for a singular triangle."""
    squares = inverse_squares = 0.0
    for column in range(len(triangle)):
        for i in range(column + 1):
            squares += triangle[i, column] * triangle[i, column]
            scratch[i] = 1.0 if i == column else 0.0
        _substitute_back(triangle, scratch, column + 1)
        for i in range(column + 1):
            inverse_squares += scratch[i] * scratch[i]
    return math.sqrt(squares * inverse_squares)


@inlined
def _product(rows: Floats, one: int, other: int) -> float:
    result = 0.0
    for j in range(rows.shape[1] - 1):
        result += rows[one, j] * rows[other, j]
    return result


@routine
def _orthogonalize(rows: Floats, squares: Floats) -> None:
    """Jacobi's rotations of pairs of rows. Leaves each row's squared length in `squares`."""
    for _ in range(_MAX_SWEEPS):
        noise, settled = 0.0, True
        for i in range(len(rows)):
            squares[i] = _product(rows, i, i)
            noise += squares[i] * (_ROUNDING * _ROUNDING)
        for one in range(len(rows)):
            for other in range(one + 1, len(rows)):
                if min(squares[one], squares[other]) > noise:
                    settled &= not _rotate(rows, one, other, squares)
        if settled:
            return


@inlined
def _rotate(rows: Floats, one: int, other: int, squares: Floats) -> bool:
    """Make two rows orthogonal. False if they already are."""
    overlap = _product(rows, one, other)
    if abs(overlap) <= 8 * _ROUNDING * math.sqrt(squares[one]) * math.sqrt(squares[other]):
        return False
    imbalance = (squares[other] - squares[one]) / (2.0 * overlap)
    tangent = math.copysign(1.0, imbalance) / (abs(imbalance) + math.sqrt(1.0 + imbalance * imbalance))
    cosine = 1.0 / math.sqrt(1.0 + tangent * tangent)
    sine = cosine * tangent
    for j in range(rows.shape[1]):
        first, second = rows[one, j], rows[other, j]
        rows[one, j], rows[other, j] = cosine * first - sine * second, sine * first + cosine * second
    squares[one], squares[other] = squares[one] - tangent * overlap, squares[other] + tangent * overlap
    return True
