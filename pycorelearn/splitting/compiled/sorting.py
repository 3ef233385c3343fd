"""Sorting a node's keys by rank."""

import numpy as np

from pycorelearn._jit import Ints, inlined, routine
from pycorelearn.splitting.compiled.entries import key_of

MAX_DIGIT_BITS = 11

_INSERTION_LIMIT = 40


@inlined
def bit_length(number: int) -> int:
    """Read from the exponent of the number as a float, which needs no loop."""
    return max(int(np.float64(number).view(np.int64) >> 52) - 1022, 0)


@routine
def gather_keys(entries: Ints, ranks: Ints, keys: Ints) -> int:
    for i in range(len(entries)):
        keys[i] = key_of(entries[i], ranks)
    return len(entries)


@routine
def sort_keys(keys: Ints, top_rank: int, spare: Ints, cells: Ints) -> None:
    if len(keys) <= _INSERTION_LIMIT:
        _insertion_sort(keys)
        return
    # A digit with about as many values as there are keys balances the cost of counting against the number of passes.
    rank_bits = bit_length(top_rank)
    n_passes = -(-rank_bits // min(bit_length(len(keys)), MAX_DIGIT_BITS))
    digit_bits = -(-rank_bits // n_passes)
    source, target = keys, spare[: len(keys)]
    for digit in range(n_passes):
        _sort_by_digit(source, target, 32 + digit * digit_bits, cells[: 1 << digit_bits])
        source, target = target, source
    if n_passes % 2:
        for i in range(len(keys)):
            keys[i] = source[i]


@inlined
def _insertion_sort(keys: Ints) -> None:
    """Each key passes all before it, which costs less than a stop that cannot be predicted."""
    for i in range(1, len(keys)):
        key = keys[i]
        for place in range(i):
            keys[place], key = min(key, keys[place]), max(key, keys[place])
        keys[i] = key


@inlined
def _sort_by_digit(source: Ints, target: Ints, shift: int, places: Ints) -> None:
    mask = (len(places) - 1) & 0x7FFFFFFF
    for digit in range(len(places)):
        places[digit] = 0
    for key in source:
        places[(key >> shift) & mask] += 1
    start = 0
    for digit in range(len(places)):
        places[digit], start = start, start + places[digit]
    for key in source:
        place = places[(key >> shift) & mask]
        places[(key >> shift) & mask] = place + 1
        target[place & 0x7FFFFFFF] = key
