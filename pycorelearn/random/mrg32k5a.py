"""L'Ecuyer's MRG32k5a (Operations Research 47, 1999), from which each tree of a forest picks its attributes.

A generator is ten words: five for each of the two recurrences, oldest first.
"""

from pycorelearn._jit import Ints, inlined, kernel, routine

WORDS = 10

_MODULUS_1 = 4294949027
_MODULUS_2 = 4294934327
_POSITIVE = 2**55 - 1
_TO_UNIT = 2.3283163396834613e-10


@inlined
def _step(words: Ints) -> None:
    # Subtracting from the modulus keeps each sum positive, and the mask tells the compiler so.
    first = ((1154721 * words[3] + 1739991 * words[1] + 1108499 * (_MODULUS_1 - words[0])) & _POSITIVE) % _MODULUS_1
    second = ((1776413 * words[9] + 865203 * words[7] + 1641052 * (_MODULUS_2 - words[5])) & _POSITIVE) % _MODULUS_2
    words[0], words[1], words[2], words[3], words[4] = words[1], words[2], words[3], words[4], first
    words[5], words[6], words[7], words[8], words[9] = words[6], words[7], words[8], words[9], second


@routine
def advance(words: Ints, steps: int) -> None:
    for _ in range(steps):
        _step(words)


@routine
def next_unit(words: Ints) -> float:
    """A number strictly between 0 and 1."""
    _step(words)
    difference = words[4] - words[9]
    return (difference if difference > 0 else difference + _MODULUS_1) * _TO_UNIT


@kernel
def seed_generator(words: Ints, seeds: Ints) -> None:
    """Start the generator afresh and absorb each seed, 16 bits at a time."""
    for i in range(WORDS):
        words[i] = 12345
    for seed in seeds:
        for half in (seed & 0xFFFF, seed >> 16):
            words[4] = (words[4] + half + 1) % _MODULUS_1
            words[9] = (words[9] + half + 1) % _MODULUS_2
            advance(words, 5)
