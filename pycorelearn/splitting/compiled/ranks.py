"""A table's columns as integer ranks, worked out once so that no node has to sort floats."""

from typing import NamedTuple

import numpy as np

from pycorelearn._jit import Bools, Floats, Ints, inlined, kernel, read_only, routine
from pycorelearn._jobs import run_jobs
from pycorelearn.data.table import Table
from pycorelearn.splitting.compiled.sorting import bit_length

MISSING_RANK = 0
CODE_BITS = 8

# Running sums are kept for every 16th row only, which saves a second copy of the table.
_STRIDE = 16


class RankedColumns(NamedTuple):
    """A numeric value's rank is its place among the column's distinct values, from 1; a level's is its code plus 1."""

    values: Floats  # [attribute, row]
    n_levels: Ints  # [attribute]
    ranks: Ints  # [attribute, row]
    codes: Ints  # [attribute, row]: the ranks cut down to a byte, of which far more stay in the cache
    top_rank: Ints  # [attribute]
    row_with_rank: Ints  # [attribute, rank], for numeric attributes
    running: Floats  # [attribute, row // _STRIDE, 2]: the sum and the number of the known values before that row
    ranks_suffice: Bools  # [attribute]: to divide a node's rows, for it has no gaps and no midpoint that rounds up

    # Columns without gaps need no `running`, and their `values` may be any table that `row_with_rank` leads into.


def rank_columns(table: Table, threads: int) -> RankedColumns:
    n_attributes, n_rows = table.values.shape
    ranks = np.zeros((n_attributes, n_rows), dtype=np.int32)
    row_with_rank = np.zeros((n_attributes, n_rows + 1), dtype=np.int32)
    running = np.zeros((n_attributes, n_rows // _STRIDE + 1, 2))
    top_rank, ranks_suffice = table.n_levels.copy(), np.zeros(n_attributes, dtype=np.bool_)

    def rank(attribute: int) -> None:
        values = table.values[attribute]
        if table.n_levels[attribute]:
            ranks[attribute] = np.nan_to_num(values + 1)
            return
        keys = np.empty(n_rows, dtype=np.int64)
        row_mask, outputs = _fill_rough_keys(values, keys), (ranks[attribute], row_with_rank[attribute])
        keys.sort()  # several times as fast as argsort
        while (outcome := _rank_numbers(values, keys, row_mask, *outputs, running[attribute]))[0] < 0:
            keys = keys[np.argsort(values[keys & row_mask], kind="stable")]
        top_rank[attribute], ranks_suffice[attribute] = outcome

    worth_threads = n_rows >= 50_000
    list(run_jobs(rank, range(n_attributes), threads=threads if worth_threads else 1, unit="columns", local=True))
    parts = (
        table.values,
        table.n_levels,
        ranks,
        codes_of(ranks, top_rank),
        top_rank,
        row_with_rank,
        running,
        ranks_suffice,
    )
    return RankedColumns(*map(read_only, parts))


def codes_of(ranks: Ints, top_rank: Ints) -> Ints:
    codes = np.empty(ranks.shape, dtype=np.uint8)
    _fill_codes(read_only(ranks), read_only(top_rank), codes)
    return codes


@kernel
def _fill_codes(ranks: Ints, top_rank: Ints, codes: Ints) -> None:
    for attribute in range(len(ranks)):
        shift = code_shift(top_rank[attribute])
        for row in range(ranks.shape[1]):
            codes[attribute, row] = bucket_of(ranks[attribute, row], shift)


@inlined
def bucket_of(rank: int, shift: int) -> int:
    """Bucket b holds the ranks up to b << shift that no earlier one holds, so bucket 0 has the missing values alone."""
    return (rank + ((1 << shift) - 1)) >> shift


@inlined
def code_shift(top_rank: int) -> int:
    """A rank's code is its bucket at this shift."""
    return bit_length(max(top_rank - 1, 0) // ((1 << CODE_BITS) - 1))


@kernel
def _fill_rough_keys(values: Floats, keys: Ints) -> int:
    """Integers in the order of the values, but with the row in place of the last bits. Returns the mask of those."""
    row_mask = (1 << bit_length(len(values))) - 1
    for row in range(len(values)):
        bits = np.float64(values[row]).view(np.int64)
        keys[row] = (bits ^ (bits >> 63 & 0x7FFFFFFFFFFFFFFF)) & ~row_mask | row
    return row_mask


@kernel
def _rank_numbers(
    values: Floats, keys: Ints, row_mask: int, ranks: Ints, row_with_rank: Ints, running: Floats
) -> tuple[int, bool]:
    """Returns the top rank, or -1 if the last bits of values put the keys out of order; and `ranks_suffice`."""
    rank, previous, suffice = 0, np.nan, True
    for i in range(len(keys)):
        row = keys[i] & row_mask & 0x7FFFFFFF
        if values[row] < previous:
            return -1, False
        if not np.isnan(values[row]):
            rank += values[row] != previous
            if values[row] > previous:
                suffice &= previous <= (previous + values[row]) / 2.0 < values[row]
            ranks[row], row_with_rank[rank], previous = rank, row, values[row]
    summed = known = 0.0
    for row in range(len(values)):
        is_known = not np.isnan(values[row])
        summed, known = summed + (values[row] if is_known else 0.0), known + is_known
        if (row + 1) % _STRIDE == 0:
            running[(row + 1) // _STRIDE, 0] = summed
            running[(row + 1) // _STRIDE, 1] = known
    return rank, suffice and known == len(values)


@inlined
def value_of_rank(columns: RankedColumns, attribute: int, rank: int) -> float:
    return columns.values[attribute, columns.row_with_rank[attribute, rank]]


@routine
def last_rank_up_to(columns: RankedColumns, attribute: int, value: float) -> int:
    """The rank of the largest value that does not exceed `value`, or 0 if there is none."""
    low, high = 0, int(columns.top_rank[attribute])
    while low < high:
        middle = (low + high + 1) // 2
        if value_of_rank(columns, attribute, middle) <= value:
            low = middle
        else:
            high = middle - 1
    return low


@routine
def fill_in_value(columns: RankedColumns, attribute: int, node_weight: int) -> float:
    """What a missing number counts as in a node.

    CORElearn takes the mean over as many rows as the node weighs, but from the top of the table, not from the node.
    """
    if not columns.running.shape[1]:
        return 0.0
    stride = node_weight // _STRIDE
    summed, known = columns.running[attribute, stride, 0], columns.running[attribute, stride, 1]
    for row in range(stride * _STRIDE, node_weight):
        if columns.ranks[attribute, row] != MISSING_RANK:
            summed, known = summed + columns.values[attribute, row], known + 1
    if known:
        return summed / known
    return (value_of_rank(columns, attribute, columns.top_rank[attribute]) + value_of_rank(columns, attribute, 1)) / 2.0


@routine
def place_threshold(columns: RankedColumns, attribute: int, below: int, above: int) -> tuple[float, int]:
    """The midpoint of the values with these two ranks, and the last rank that goes left of it."""
    # Below the smallest value CORElearn reads a neighbour from outside its array, and finds 0.
    low = value_of_rank(columns, attribute, below) if below != MISSING_RANK else 0.0
    high = value_of_rank(columns, attribute, above)
    threshold = (high + low) / 2.0
    if below != MISSING_RANK and low <= threshold < high:
        return threshold, below
    # The midpoint of neighbouring doubles can round up, and that of huge ones overflows.
    return threshold, last_rank_up_to(columns, attribute, threshold)
