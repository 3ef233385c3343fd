"""Small least-squares problems that may have no unique solution.

A `system` is [equation, unknown], with the right-hand sides as one more column. Rotating its rows leaves its solution
as it is, and every routine here does that in place.
"""

import math

from pycorelearn._jit import Floats, inlined, routine
from pycorelearn.models.reg_tree.rotations import orthogonalize

# CORElearn ignores the directions whose singular value is below this share of the largest.
CUT_OFF = 1e-5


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
    if solve_triangle(system[:n_unknowns], cut_off, solution, scratch):
        return n_unknowns
    orthogonalize(system[:n_unknowns], scratch)
    return solve_orthogonal(system[:n_unknowns], scratch, cut_off, solution)


@routine
def solve_triangle(rows: Floats, cut_off: float, solution: Floats, scratch: Floats) -> bool:
    """False if a direction may be below the cut-off."""
    n_unknowns = rows.shape[1] - 1
    if not (len(rows) == n_unknowns and _condition_bound(rows, scratch) * cut_off < 1.0):
        return False
    for i in range(n_unknowns):
        solution[i] = rows[i, n_unknowns]
    _substitute_back(rows, solution, n_unknowns)
    return True


@routine
def solve_orthogonal(rows: Floats, squares: Floats, cut_off: float, solution: Floats) -> int:
    """Orthogonal rows' lengths are the singular values, and each can be satisfied on its own. Returns the rank."""
    n_unknowns, longest, rank = rows.shape[1] - 1, 0.0, 0
    for i in range(len(rows)):
        longest = max(longest, squares[i])
    for j in range(n_unknowns):
        solution[j] = 0.0
    for i in range(len(rows)):
        if squares[i] > 0.0 and squares[i] >= cut_off * cut_off * longest:
            _add_multiple(solution[:n_unknowns], rows[i, n_unknowns] / squares[i], rows[i])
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
