"""Jacobi's rotations of pairs of rows, until all are orthogonal but for their last column.

A rotation is a long chain of roots and divisions, each waiting for the last. Many small systems are therefore rotated
together, several to an instruction, and each ends as it would alone.
"""

import math

from pycorelearn._jit import Floats, inlined, routine

_MAX_SWEEPS = 60
_ROUNDING = 2.0**-52


@routine
def orthogonalize(rows: Floats, squares: Floats) -> None:
    """Leaves each row's squared length in `squares`."""
    for _ in range(_MAX_SWEEPS):
        noise, settled = 0.0, True
        for i in range(len(rows)):
            squares[i] = _product(rows, i, i)
            noise += squares[i] * (_ROUNDING * _ROUNDING)
        for one in range(len(rows)):
            for other in range(one + 1, len(rows)):
                settled &= not _rotate(rows, one, other, squares, noise)
        if settled:
            return


@inlined
def _product(rows: Floats, one: int, other: int) -> float:
    result = 0.0
    for j in range(rows.shape[1] - 1):
        result += rows[one, j] * rows[other, j]
    return result


@inlined
def _rotate(rows: Floats, one: int, other: int, squares: Floats, noise: float) -> bool:
    """Make two rows orthogonal. False if they already are."""
    overlap = _product(rows, one, other)
    if not _must_turn(squares[one], squares[other], overlap, noise):
        return False
    cosine, sine, shift = _turn(squares[one], squares[other], overlap)
    for j in range(rows.shape[1]):
        first, second = rows[one, j], rows[other, j]
        rows[one, j], rows[other, j] = cosine * first - sine * second, sine * first + cosine * second
    squares[one], squares[other] = squares[one] - shift, squares[other] + shift
    return True


@inlined
def _must_turn(square: float, other_square: float, overlap: float, noise: float) -> bool:
    is_orthogonal = abs(overlap) <= 8 * _ROUNDING * math.sqrt(abs(square)) * math.sqrt(abs(other_square))
    return (min(square, other_square) > noise) & (not is_orthogonal)


@inlined
def _turn(square: float, other_square: float, overlap: float) -> tuple[float, float, float]:
    """The cosine, the sine, and how much of the first row's square goes to the other's."""
    imbalance = (other_square - square) / (2.0 * overlap)
    tangent = math.copysign(1.0, imbalance) / (abs(imbalance) + math.sqrt(1.0 + imbalance * imbalance))
    cosine = 1.0 / math.sqrt(1.0 + tangent * tangent)
    return cosine, cosine * tangent, tangent * overlap


@routine
def orthogonalize_many(rows: Floats, squares: Floats, n_systems: int, scratch: Floats) -> None:
    """The same for `rows` as [row, column, system], `squares` as [row, system] and `scratch` as [4, system]."""
    noise, overlaps, cosines, sines = scratch[0, :n_systems], scratch[1, :n_systems], scratch[2], scratch[3]
    for _ in range(_MAX_SWEEPS):
        for s in range(n_systems):
            noise[s] = 0.0
        for i in range(len(rows)):
            _products(rows, i, i, squares[i, :n_systems])
            for s in range(n_systems):
                noise[s] += squares[i, s] * (_ROUNDING * _ROUNDING)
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
    for s in range(len(results)):
        results[s] = 0.0
    for j in range(rows.shape[1] - 1):
        for s in range(len(results)):
            results[s] += rows[one, j, s] * rows[other, j, s]


@inlined
def _find_turns(
    squares: Floats, other_squares: Floats, overlaps: Floats, noise: Floats, cosines: Floats, sines: Floats
) -> bool:
    """Whether any system must turn. The others turn by an angle of 0."""
    n_turning = 0
    for s in range(len(overlaps)):
        must_turn = _must_turn(squares[s], other_squares[s], overlaps[s], noise[s])
        cosine, sine, shift = _turn(squares[s], other_squares[s], overlaps[s])
        cosines[s], sines[s], shift = (cosine, sine, shift) if must_turn else (1.0, 0.0, 0.0)
        squares[s], other_squares[s], n_turning = squares[s] - shift, other_squares[s] + shift, n_turning + must_turn
    return n_turning > 0


@inlined
def _rotate_many(one: Floats, other: Floats, cosines: Floats, sines: Floats) -> None:
    for j in range(len(one)):
        for s in range(len(sines)):
            first, second, cosine, sine = one[j, s], other[j, s], cosines[s], sines[s]
            one[j, s], other[j, s] = cosine * first - sine * second, sine * first + cosine * second
