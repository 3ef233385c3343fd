"""java.util.Random, draw for draw, and the shuffle that Weka builds on it."""

import numpy as np

from pycorelearn._jit import Ints, inlined, kernel

_MULTIPLIER, _INCREMENT, _MASK = 0x5DEECE66D, 0xB, 2**48 - 1


class JavaRandom:
    def __init__(self, seed: int) -> None:
        self._state = np.array([(seed ^ _MULTIPLIER) & _MASK], dtype=np.int64)

    def integers(self, bound: int, size: int) -> Ints:
        """`nextInt(bound)`, that many times."""
        return _integers(self._state, bound, size)

    def positions(self, n: int, size: int) -> Ints:
        """`(int) (n * nextDouble())`, that many times: how Weka draws with replacement."""
        return _positions(self._state, n, size)

    def shuffled(self, rows: Ints) -> Ints:
        """A copy, in the order that Weka's `randomize` leaves."""
        copy = np.array(rows, dtype=np.int32)
        _shuffle(self._state, copy)
        return copy


def string_hash(text: str) -> int:
    """`String.hashCode`: a signed 32-bit sum over UTF-16 units."""
    total = 0
    for unit in np.frombuffer(text.encode("utf-16-le", "surrogatepass"), dtype="<u2").tolist():
        total = (31 * total + unit) % 2**32
    return total - 2**32 * (total >= 2**31)


@inlined
def _next_bits(state: Ints, n_bits: int) -> int:
    # The product may wrap round, but only above the mask.
    advanced = (int(state[0]) * _MULTIPLIER + _INCREMENT) & _MASK
    state[0] = advanced
    return advanced >> (48 - n_bits)


@inlined
def _next_below(state: Ints, bound: int) -> int:
    bits = np.int64(_next_bits(state, 31))
    if bound & (bound - 1) == 0:
        return int((bound * bits) >> 31)
    while True:
        remainder = np.int64(np.uint32(bits) % np.uint32(bound))
        if bits - remainder + bound <= 2**31:
            return int(remainder)
        bits = np.int64(_next_bits(state, 31))


@kernel
def _integers(state: Ints, bound: int, size: int) -> Ints:
    drawn = np.empty(size, dtype=np.int32)
    for i in range(size):
        drawn[i] = _next_below(state, bound)
    return drawn


@kernel
def _positions(state: Ints, n: int, size: int) -> Ints:
    drawn = np.empty(size, dtype=np.int32)
    for i in range(size):
        high = _next_bits(state, 26)
        drawn[i] = int(n * (((high << 27) + _next_bits(state, 27)) / 2.0**53))
    return drawn


@kernel
def _shuffle(state: Ints, rows: Ints) -> None:
    for last in range(len(rows) - 1, 0, -1):
        other = _next_below(state, last + 1)
        rows[last], rows[other] = rows[other], rows[last]
