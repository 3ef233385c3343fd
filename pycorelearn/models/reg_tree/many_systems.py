"""`solve_truncated` for many small systems of one shape at once, as [equation, unknown, system].

Within one system the loops are short, and each root and division waits for the last. Across systems, the same steps
go several to an instruction. Each system gets the very solution that it would get alone.
"""

import math

import numpy as np

from pycorelearn._jit import Floats, inlined, routine
from pycorelearn.models.reg_tree.least_squares import solve_orthogonal, solve_triangle
from pycorelearn.models.reg_tree.rotations import MAX_SWEEPS, ROUNDING, must_turn, turn

_MOST_SYSTEMS, _MOST_CELLS = 128, 4_000_000
_CACHE_LINE = 64  # bytes


def room_for_systems(n_equations: int, n_unknowns: int) -> tuple[Floats, Floats]:
    """The systems and their scratch space. They start on a line of the cache, which spares a third of the time."""
    n_cells = n_equations * (n_unknowns + 1)
    n_systems = min(_MOST_SYSTEMS, 1 + _MOST_CELLS // n_cells)
    space = np.empty((size := (n_cells + n_unknowns + 5) * n_systems) + _CACHE_LINE)
    aligned = space[-space.ctypes.data % _CACHE_LINE // space.itemsize :][:size].reshape(-1, n_systems)
    return aligned[:n_cells].reshape(n_equations, -1, n_systems), aligned[n_cells:]


@routine
def solve_many(systems: Floats, cut_off: float, solutions: Floats, scratch: Floats) -> None:
    """`solutions` is [system, unknown], for the first systems."""
    n_systems, n_unknowns = solutions.shape
    for pivot in range(min(n_unknowns, len(systems) - 1)):
        _reflect(systems, pivot, n_systems, scratch)
    rows, is_solved, squares, n_solved = systems[:n_unknowns], scratch[4], scratch[5:], 0
    for s in range(n_systems):
        is_solved[s] = solve_triangle(rows[:, :, s], cut_off, solutions[s], squares[:, s])
        n_solved += int(is_solved[s])
    if n_solved < n_systems:
        _orthogonalize(rows, squares, n_systems, scratch)
        for s in range(n_systems):
            if not is_solved[s]:
                solve_orthogonal(rows[:, :, s], squares[:, s], cut_off, solutions[s])


@routine
def _reflect(systems: Floats, pivot: int, n_systems: int, scratch: Floats) -> None:
    """A system with nothing below the pivot gets a diagonal of 0, and stays as it is."""
    diagonals, heads, factors, projections = scratch[0, :n_systems], scratch[1], scratch[2, :n_systems], scratch[5:]
    _fill_with_zeros(diagonals)
    for i in range(pivot + 1, len(systems)):
        _add_multiples(diagonals, systems[i, pivot], systems[i, pivot])
    for s, below in enumerate(diagonals):
        head = systems[pivot, pivot, s]
        diagonals[s] = -math.copysign(math.sqrt(head * head + below), head) if below > 0.0 else 0.0
        systems[pivot, pivot, s] = heads[s] = head - diagonals[s]
    n_later = systems.shape[1] - pivot - 1
    for j in range(n_later):
        _fill_with_zeros(projections[j])
    for i in range(pivot, len(systems)):
        for s in range(n_systems):
            factors[s] = systems[i, pivot, s] / diagonals[s] if diagonals[s] else 0.0
        for j in range(n_later):
            _add_multiples(projections[j, :n_systems], factors, systems[i, pivot + 1 + j])
    for i in range(pivot, len(systems)):
        own = systems[i, pivot]
        for s in range(n_systems):
            factors[s] = own[s] / heads[s] if diagonals[s] else 0.0
            own[s] = (diagonals[s] if i == pivot else 0.0) if diagonals[s] else own[s]
        for j in range(n_later):
            _add_multiples(systems[i, pivot + 1 + j, :n_systems], factors, projections[j])


@inlined
def _fill_with_zeros(values: Floats) -> None:
    for s in range(len(values)):
        values[s] = 0.0


@inlined
def _add_multiples(totals: Floats, factors: Floats, addends: Floats) -> None:
    for s in range(len(totals)):
        total, factor, addend = totals[s], factors[s], addends[s]
        totals[s] = total + factor * addend if factor else total


@routine
def _orthogonalize(rows: Floats, squares: Floats, n_systems: int, scratch: Floats) -> None:
    """`squares` is [row, system]."""
    noise, overlaps, cosines, sines = scratch[0, :n_systems], scratch[1, :n_systems], scratch[2], scratch[3]
    for _ in range(MAX_SWEEPS):
        _fill_with_zeros(noise)
        for i in range(len(rows)):
            _products(rows, i, i, squares[i, :n_systems])
            for s in range(n_systems):
                noise[s] += squares[i, s] * (ROUNDING * ROUNDING)
        settled = True
        for one in range(len(rows)):
            for other in range(one + 1, len(rows)):
                _products(rows, one, other, overlaps)
                if _find_turns(squares[one], squares[other], overlaps, noise, cosines, sines):
                    _rotate_many(rows[one], rows[other], cosines, sines[:n_systems])
                    settled = False
        if settled:
            return


@inlined
def _products(rows: Floats, one: int, other: int, results: Floats) -> None:
    """Two terms to a pass, since storing the sums takes as long as the rest."""
    n_terms = rows.shape[1] - 1
    for s in range(len(results)):
        results[s] = rows[one, 0, s] * rows[other, 0, s] if n_terms % 2 else 0.0
    for j in range(n_terms % 2, n_terms, 2):
        for s in range(len(results)):
            results[s] = results[s] + rows[one, j, s] * rows[other, j, s] + rows[one, j + 1, s] * rows[other, j + 1, s]


@inlined
def _find_turns(
    squares: Floats, other_squares: Floats, overlaps: Floats, noise: Floats, cosines: Floats, sines: Floats
) -> bool:
    """Whether any system must turn. The others turn by an angle of 0."""
    n_turning = 0
    for s in range(len(overlaps)):
        turns = must_turn(squares[s], other_squares[s], overlaps[s], noise[s])
        cosine, sine, shift = turn(squares[s], other_squares[s], overlaps[s])
        cosines[s], sines[s], shift = (cosine, sine, shift) if turns else (1.0, 0.0, 0.0)
        squares[s], other_squares[s], n_turning = squares[s] - shift, other_squares[s] + shift, n_turning + turns
    return n_turning > 0


@inlined
def _rotate_many(one: Floats, other: Floats, cosines: Floats, sines: Floats) -> None:
    for j in range(len(one)):
        for s in range(len(sines)):
            first, second, cosine, sine = one[j, s], other[j, s], cosines[s], sines[s]
            one[j, s], other[j, s] = cosine * first - sine * second, sine * first + cosine * second
