"""L'Ecuyer's MRG32k5a (Operations Research 47, 1999), from which each tree of a forest picks its attributes.

Each of its two recurrences makes a word from the five before it. Step by step, each would wait for the last, and most
numbers are only passed over. So a whole block is made at once from the last five words of the block before.

A generator is a block for each recurrence, and then the position of the next number, which may lie blocks ahead.
"""

import numpy as np

from pycorelearn._jit import Floats, Ints, inlined, rolled_kernel, routine

_ORDER, _BLOCK = 5, 64
_POSITION = 2 * _BLOCK
WORDS = _POSITION + 1

_MODULI = 4294949027, 4294934327
_FACTORS = (-1108499, 1739991, 0, 1154721, 0), (-1641052, 0, 865203, 0, 1776413)  # of the oldest word first
_TO_UNIT = 2.3283163396834613e-10


def _leaps(factors: tuple[int, ...], modulus: int) -> Floats:
    """[earlier word, place in the block]: the factor of the one in the other."""
    words = list(np.eye(_ORDER, dtype=np.int64))
    for _ in range(_BLOCK):
        words.append(np.dot(factors, words[-_ORDER:]) % modulus)
    return np.transpose(words[_ORDER:]).astype(np.float64)


_LEAPS = np.ascontiguousarray(list(map(_leaps, _FACTORS, _MODULI)))


@inlined
def _refill(words: Ints) -> None:
    """In floats, which every processor has vectors of. With the words in halves, no sum is too large to be exact."""
    for part in range(2):
        block, modulus = words[part * _BLOCK : (part + 1) * _BLOCK], float(_MODULI[part])
        high, low = _halves(block, 16), _halves(block, 0)
        for i in range(_BLOCK):
            upper = _remainder(_leap(part, i, high), modulus)
            block[i] = int(_remainder(upper * 2.0**16 + _leap(part, i, low), modulus))


@inlined
def _halves(block: Ints, shift: int) -> tuple[int, ...]:
    a, b, c, d, e = block[-5] >> shift, block[-4] >> shift, block[-3] >> shift, block[-2] >> shift, block[-1] >> shift
    return a & 0xFFFF, b & 0xFFFF, c & 0xFFFF, d & 0xFFFF, e & 0xFFFF


@inlined
def _leap(part: int, i: int, words: tuple[int, ...]) -> float:
    oldest = _LEAPS[part, 0, i] * words[0] + _LEAPS[part, 1, i] * words[1]
    return oldest + _LEAPS[part, 2, i] * words[2] + _LEAPS[part, 3, i] * words[3] + _LEAPS[part, 4, i] * words[4]


@inlined
def _remainder(whole: float, modulus: float) -> float:
    """The quotient is below 2^19, so rounding cannot carry it up to the next whole number."""
    return whole - np.floor(whole / modulus) * modulus


@inlined
def advance(words: Ints, steps: int) -> None:
    words[_POSITION] += steps


@routine
def next_unit(words: Ints) -> float:
    """A number strictly between 0 and 1."""
    position = words[_POSITION]
    while position >= _BLOCK:
        _refill(words)
        position -= _BLOCK
    words[_POSITION], difference = position + 1, words[position] - words[_BLOCK + position]
    return (difference if difference > 0 else difference + _MODULI[0]) * _TO_UNIT


@rolled_kernel
def seed_generator(words: Ints, seeds: Ints) -> None:
    """Start the generator afresh and absorb each seed, 16 bits at a time, with five steps after each."""
    for i in range(_POSITION):
        words[i] = 12345
    words[_POSITION] = _BLOCK
    for half in range(2 * len(seeds)):
        bits = seeds[half // 2] >> 16 if half % 2 else seeds[half // 2] & 0xFFFF
        for part in range(2):
            words[(part + 1) * _BLOCK - 1] = (words[(part + 1) * _BLOCK - 1] + bits + 1) % _MODULI[part]
        _refill(words)
        for i in range(_ORDER):
            words[_BLOCK - _ORDER + i], words[_POSITION - _ORDER + i] = words[i], words[_BLOCK + i]
