"""Weka's columns of numbers, and its two matrices."""

import math
import string
from collections.abc import Iterator, Sequence

import numpy as np

from pycorelearn._jit import Floats
from pycorelearn.models.c45.java_text import decimal_text


def aligned(value: float, width: int = 12, decimals: int = 4) -> str:
    """With its decimal point in a fixed column, if it fits."""
    text = decimal_text(value, decimals)
    whole, point, fraction = text.partition(".")
    room = width - decimals - (decimals > 0)
    return text if len(whole) > room else f"{whole:>{room}}{point}{fraction}".ljust(width)


def confusion_lines(confusion: Floats, classes: Sequence[object]) -> Iterator[str]:
    # Only a cell that would be rounded down brings out the decimals.
    decimals = _decimals(confusion - np.rint(confusion))
    tail = decimals and decimals + 1
    width = 1 + int(max(_log10(max(confusion.max(), 1)) + tail, math.log(len(classes)) / math.log(26)))
    keys = [_letters(position) for position in range(len(classes))]
    yield "".join(f" {key:>{width - tail}}{'':{tail}}" for key in keys) + "   <-- classified as"
    for row, key, label in zip(_matrix_lines(confusion, width, decimals), keys, classes, strict=True):
        yield f"{row} | {key:>{width}} = {label}"


def cost_lines(costs: Floats) -> Iterator[str]:
    sizes = np.where(costs < 0, -11 * costs, costs)  # a minus sign takes the room of a digit
    decimals = _decimals(np.abs(sizes - np.rint(sizes)))
    width = int(_log10(sizes.max()) + (4 if decimals else 1)) if sizes.any() else 0
    return _matrix_lines(costs, width, decimals)


def _matrix_lines(matrix: Floats, width: int, decimals: int) -> Iterator[str]:
    return ("".join(f" {aligned(cell, width, decimals)}" for cell in row) for row in matrix.tolist())


def _decimals(fractions: Floats) -> int:
    return 2 if fractions.max() > 0 and _log10(fractions.max()) >= -2 else 0


def _log10(value: float) -> float:
    """A quotient, which falls just short of 3 at 1000 and so narrows that column as in Weka."""
    return math.log(value) / math.log(10)


def _letters(position: int) -> str:
    """a to z, then aa, ab and so on."""
    rest, last = divmod(position, 26)
    return (_letters(rest - 1) if rest else "") + string.ascii_lowercase[last]
