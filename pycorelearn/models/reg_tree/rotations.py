"""Jacobi's rotations of pairs of rows, until all are orthogonal but for their last column."""

import math

from pycorelearn._jit import Floats, inlined, routine

MAX_SWEEPS = 60
ROUNDING = 2.0**-52


@routine
def orthogonalize(rows: Floats, squares: Floats) -> None:
    """Leaves each row's squared length in `squares`."""
    for _ in range(MAX_SWEEPS):
        noise, settled = 0.0, True
        for i in range(len(rows)):
            squares[i] = _product(rows, i, i)
            noise += squares[i] * (ROUNDING * ROUNDING)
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
    if not must_turn(squares[one], squares[other], overlap, noise):
        return False
    cosine, sine, shift = turn(squares[one], squares[other], overlap)
    for j in range(rows.shape[1]):
        first, second = rows[one, j], rows[other, j]
        rows[one, j], rows[other, j] = cosine * first - sine * second, sine * first + cosine * second
    squares[one], squares[other] = squares[one] - shift, squares[other] + shift
    return True


@inlined
def must_turn(square: float, other_square: float, overlap: float, noise: float) -> bool:
    is_orthogonal = abs(overlap) <= 8 * ROUNDING * math.sqrt(abs(square)) * math.sqrt(abs(other_square))
    return (min(square, other_square) > noise) & (not is_orthogonal)


@inlined
def turn(square: float, other_square: float, overlap: float) -> tuple[float, float, float]:
    """The cosine, the sine, and how much of the first row's square goes to the other's."""
    imbalance = (other_square - square) / (2.0 * overlap)
    tangent = math.copysign(1.0, imbalance) / (abs(imbalance) + math.sqrt(1.0 + imbalance * imbalance))
    cosine = 1.0 / math.sqrt(1.0 + tangent * tangent)
    return cosine, cosine * tangent, tangent * overlap
