"""java.util.Random, draw for draw, and the shuffle that Weka builds on it."""

from typing import NamedTuple, Self

import numpy as np

from pycorelearn._jit import Floats, Ints, inlined, kernel

_MULTIPLIER, _INCREMENT, _MASK = 0x5DEECE66D, 0xB, 2**48 - 1


class AliasTable(NamedTuple):
    """Walker's table. A spot between i and i + 1 means i if it is below `limit[i]`, and else `alias[i]`."""

    limit: Floats
    alias: Ints

    @classmethod
    def of(cls, weights: Floats) -> Self:
        """With the pairs, and the rounding, of Weka's `resampleWithWeights`."""
        heights = len(weights) * (weights / np.cumsum(weights)[-1])
        short, tall = np.flatnonzero(heights < 1), np.flatnonzero(heights >= 1)
        alias = _pair_off(heights, np.append(short, tall[::-1]), len(short))
        return cls(heights + np.arange(len(heights)), alias)


class JavaRandom:
    def __init__(self, seed: int) -> None:
        self._state = np.array([(seed ^ _MULTIPLIER) & _MASK], dtype=np.int64)

    def integers(self, bound: int, size: int) -> Ints:
        """`nextInt(bound)`, that many times."""
        return _integers(self._state, bound, size)

    def positions(self, table: AliasTable, size: int) -> Ints:
        """How Weka draws with replacement. Among n equal weights it is `(int) (n * nextDouble())`, that many times."""
        spots = _spots(self._state, len(table.alias), size)
        positions = spots.astype(np.int32)
        return np.where(spots < table.limit[positions], positions, table.alias[positions])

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
def _spots(state: Ints, n: int, size: int) -> Floats:
    drawn = np.empty(size)
    for i in range(size):
        high = _next_bits(state, 26)
        drawn[i] = n * (((high << 27) + _next_bits(state, 27)) / 2.0**53)
    return drawn


@kernel
def _pair_off(heights: Floats, queue: Ints, first_tall: int) -> Ints:
    """Fill up each short column in the queue from the first tall one, which then may be short itself."""
    alias = np.zeros(len(heights), dtype=np.int32)
    for short in queue[: len(queue) - 1 if first_tall else 0]:
        if first_tall == len(queue):
            break
        tall = alias[short] = queue[first_tall]
        heights[tall] += heights[short] - 1.0
        first_tall += heights[tall] < 1.0
    return alias


@kernel
def _shuffle(state: Ints, rows: Ints) -> None:
    for last in range(len(rows) - 1, 0, -1):
        other = _next_below(state, last + 1)
        rows[last], rows[other] = rows[other], rows[last]
