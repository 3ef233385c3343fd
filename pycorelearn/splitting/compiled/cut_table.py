"""A column's cuts in a node, as a table of the rows of each class on their left.

The first cut has no row on its left, and the last has all whose value is known. After an empty bucket, or between
equal ranks, a cut repeats the one before it, which costs less than a branch that cannot be predicted.
"""

import math
from typing import NamedTuple

import numpy as np

from pycorelearn._jit import Floats, Ints, inlined
from pycorelearn.estimators.batches import SCORES
from pycorelearn.splitting.compiled.entries import at, class_of, count_of, head_of, wide
from pycorelearn.splitting.compiled.ranks import MISSING_RANK, bucket_of
from pycorelearn.splitting.compiled.sorting import MAX_DIGIT_BITS

AT_ONCE = 4  # columns that are counted in one pass over the rows, each in a plane of its own
MAX_BUCKETS = 512
_PLANE = MAX_BUCKETS + 20  # at a power of two, the planes would compete for a few lines of the cache
_LANES = 8  # floats in the widest vectors
_BATCH_SIZE = 65 * _LANES


class CutTable(NamedTuple):
    left: Ints  # flat, [cut, slot]
    sizes: Ints  # [cut]: all rows on its left
    below: Ints  # [cut]: the last rank on its left
    scores: Floats  # [cut]
    known: Ints  # [slot]
    row_weights: Floats  # [slot]


class CutWorkspace(NamedTuple):
    """Scratch arrays."""

    keys: Ints
    spare: Ints
    cells: Ints  # for one step at a time, such as sorting
    buckets: Ints  # flat, [class, plane, bucket]; all 0 between searches
    bounds: Floats  # [plane, bucket]
    passed: Ints  # flat, [bucket, slot]
    table: CutTable
    batch: Floats


def new_cut_workspace(n_entries: int, n_classes: int) -> CutWorkspace:
    n_cuts = n_entries + 3 * MAX_BUCKETS  # with room for the corners of buckets, and for `whole_vectors`
    (keys, spare), (sizes, below) = np.empty((2, n_cuts), dtype=np.int64), np.empty((2, n_cuts), dtype=np.int32)
    left = np.empty(max(2 * n_cuts, n_classes * (MAX_BUCKETS + _LANES)), dtype=np.int32)
    return CutWorkspace(
        keys,
        spare,
        cells=np.empty(2**MAX_DIGIT_BITS, dtype=np.int32),
        buckets=np.zeros(n_classes * AT_ONCE * _PLANE, dtype=np.int32),
        bounds=np.empty((AT_ONCE, MAX_BUCKETS)),
        passed=np.empty(2 * MAX_BUCKETS, dtype=np.int32),
        table=CutTable(left, sizes, below, np.empty(n_cuts), np.empty(n_classes, dtype=np.int64), np.empty(n_classes)),
        batch=np.ones((SCORES + 1, _BATCH_SIZE)),
    )


@inlined
def whole_vectors(count: int) -> int:
    """A loop this long has no remainder to work off one by one, which would take longer than a few idle steps."""
    return (count + _LANES - 1) & -_LANES


@inlined
def first_bucket(label: int, plane: int) -> int:
    return (label * AT_ONCE + plane) * _PLANE


@inlined
def count_one_column(entries: Ints, ranks: Ints, shift: int, plane: int, buckets: Ints) -> None:
    for i in range(len(entries)):
        _count(entries[i], ranks[head_of(entries[i])], shift, plane, buckets)


@inlined
def count_four_columns(entries: Ints, codes: Ints, attributes: Ints, shift: int, buckets: Ints) -> None:
    """While one count waits for the last addition to its bucket, the processor gets on with the other three."""
    first, second, third, fourth = attributes[0], attributes[1], attributes[2], attributes[3]
    for i in range(len(entries)):
        entry, row = entries[i], head_of(entries[i])
        _count(entry, codes[at(first), row], shift, 0, buckets)
        _count(entry, codes[at(second), row], shift, 1, buckets)
        _count(entry, codes[at(third), row], shift, 2, buckets)
        _count(entry, codes[at(fourth), row], shift, 3, buckets)


@inlined
def _count(entry: int, rank: int, shift: int, plane: int, buckets: Ints) -> None:
    buckets[at(first_bucket(class_of(entry), plane) + bucket_of(wide(rank), shift))] += count_of(entry)


@inlined
def list_bucket_edges(buckets: Ints, n_buckets: int, plane: int, classes: Ints, empties: bool, table: CutTable) -> None:
    """List the cut after each bucket. If `empties`, the buckets are left empty."""
    left, sizes, n_slots = table.left, table.sizes, len(classes)
    for bucket in range(n_buckets):
        sizes[bucket], table.below[bucket] = 0, bucket
    for slot in range(n_slots):
        first = first_bucket(classes[slot], plane)
        rows = -buckets[at(first + MISSING_RANK)]
        for bucket in range(n_buckets):
            rows += buckets[at(first + bucket)]
            if empties:
                buckets[at(first + bucket)] = 0
            left[at(bucket * n_slots + slot)] = rows
            sizes[bucket] += rows
        table.known[slot] = rows


@inlined
def list_cuts_of_keys(keys: Ints, second_class: int, shift: int, passed: Ints, table: CutTable) -> None:
    """List the cut before each of the sorted keys of a two-class node, and after the last.

    `passed` has the rows without keys that lie before each bucket at that shift, and in its last place all of them.
    """
    left, sizes, below = table.left, table.sizes, table.below
    rows = second = earlier_rows = earlier_second = 0
    latest = MISSING_RANK
    for i in range(len(keys)):
        key, below[i] = keys[i], latest
        is_new, latest = head_of(key) != latest, head_of(key)
        earlier_rows, earlier_second = rows if is_new else earlier_rows, second if is_new else earlier_second
        place = 2 * bucket_of(latest, shift)
        size, of_second = earlier_rows + passed[at(place)], earlier_second + passed[at(place + 1)]
        sizes[i], left[2 * i], left[2 * i + 1] = size, size - of_second, of_second
        count = count_of(key) * (latest != MISSING_RANK)
        rows, second = rows + count, second + count * (class_of(key) == second_class)
    sizes[len(keys)], below[len(keys)] = rows + passed[-2], latest
    table.known[0], table.known[1] = rows + passed[-2] - second - passed[-1], second + passed[-1]


@inlined
def valid_sizes(rows: int, min_side: float) -> tuple[int, int]:
    """The range of the rows that a valid cut has on its left."""
    return math.ceil(min_side), int(rows - min_side) if rows > 1 else 0


@inlined
def valid_cuts(sizes: Ints, n_cuts: int, min_side: float) -> tuple[int, int]:
    """Their range."""
    fewest, too_many = valid_sizes(wide(sizes[at(n_cuts - 1)]), min_side)
    start = stop = 0
    for cut in range(n_cuts - 1):
        start, stop = start + (sizes[cut] < fewest), stop + (sizes[cut] < too_many)
    return start, stop


@inlined
def is_repeat(cut: int, sizes: Ints) -> bool:
    return cut > 0 and sizes[at(cut)] == sizes[at(cut - 1)]


@inlined
def neighbours(cut: int, table: CutTable) -> tuple[int, int]:
    """The ranks on either side of a valid cut that repeats none."""
    later = cut + 1
    while table.sizes[at(later)] == table.sizes[at(cut)]:
        later += 1
    return wide(table.below[at(cut)]), wide(table.below[at(later)])
