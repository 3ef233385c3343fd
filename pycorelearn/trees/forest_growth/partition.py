"""Carrying out a node's chosen split: recording its test, and dividing its entries."""

from pycorelearn._jit import Bools, Ints, inlined, routine
from pycorelearn.splitting.compiled.entries import count_of, head_of
from pycorelearn.splitting.compiled.ranks import MISSING_RANK


@routine
def partition(
    entries: Ints, ranks: Ints, last_left_rank: int, missing_left: bool, level_goes_left: Bools, spare: Ints
) -> tuple[int, int]:
    """Move the left entries to the front, keeping their order. Returns their number and their weight.

    The test is `level_goes_left` unless that is empty.
    """
    n_left = left_weight = 0
    first_left_rank = MISSING_RANK if missing_left else MISSING_RANK + 1
    for i in range(len(entries)):
        entry = entries[i]
        rank = ranks[head_of(entry)]
        if len(level_goes_left):
            goes_left = missing_left if rank == MISSING_RANK else level_goes_left[rank - 1]
        else:
            goes_left = (rank >= first_left_rank) & (rank <= last_left_rank)
        # Writing to both sides and advancing one spares a branch that could not be predicted.
        entries[n_left & 0x7FFFFFFF] = spare[(i - n_left) & 0x7FFFFFFF] = entry
        n_left, left_weight = n_left + goes_left, left_weight + goes_left * count_of(entry)
    right = entries[n_left:]
    for i in range(len(right)):
        right[i] = spare[i]
    return n_left, left_weight


@routine
def write_level_bits(level_goes_left: Bools, bits: Ints) -> None:
    n_whole = len(level_goes_left) // 8
    for byte in range(n_whole):
        bits[byte] = _as_byte(level_goes_left, 8 * byte, 8)
    bits[n_whole] = _as_byte(level_goes_left, 8 * n_whole, len(level_goes_left) % 8)


@inlined
def _as_byte(flags: Bools, start: int, count: int) -> int:
    byte = 0
    for bit in range(count):
        byte |= int(flags[(start + bit) & 0x7FFFFFFF]) << bit
    return byte
