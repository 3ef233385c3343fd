"""Two ways to list a node's keys by rank: sorting them, or counting them where a column has few values."""

from pycorelearn._jit import Ints, inlined, routine
from pycorelearn.splitting.compiled.entries import ClassTotals, append_keys, fill_histogram, head_of, key_of

MAX_DIGIT_BITS = 11

_INSERTION_LIMIT = 40


@inlined
def bit_length(number: int) -> int:
    bits = 0
    while number >> bits:
        bits += 1
    return bits


@routine
def gather_keys(entries: Ints, ranks: Ints, keys: Ints) -> int:
    for i in range(len(entries)):
        keys[i] = key_of(entries[i], ranks)
    return len(entries)


@routine
def count_keys(entries: Ints, totals: ClassTotals, ranks: Ints, top_rank: int, cells: Ints, keys: Ints) -> int:
    """One key for each rank and class that occur together, already in order."""
    fill_histogram(entries, totals, ranks, 0, cells, top_rank + 1)
    n_keys = 0
    for rank in range(top_rank + 1):
        for slot in range(len(totals.classes)):
            n_keys = append_keys(keys, n_keys, rank, totals.classes[slot], cells[slot * (top_rank + 1) + rank])
    return n_keys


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
    for i in range(1, len(keys)):
        key, place = keys[i], i
        while place > 0 and head_of(keys[place - 1]) > head_of(key):
            keys[place] = keys[place - 1]
            place -= 1
        keys[place] = key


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
