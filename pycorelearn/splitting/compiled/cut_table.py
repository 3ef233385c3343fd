"""A column's cuts in a node, as a table of the rows of each class on their left.

The first cut has no row on its left, and the last has all whose value is known. After an empty bucket, or between
equal ranks, a cut repeats the one before it, which costs less than a branch that cannot be predicted.
Where a function is given the number of slots as a constant 2, the compiler drops its loops over them.
"""

import math
from typing import NamedTuple

import numpy as np

from pycorelearn._jit import Floats, Ints, inlined
from pycorelearn.estimators.batches import SCORES
from pycorelearn.splitting.compiled.entries import at, class_of, count_of, head_of
from pycorelearn.splitting.compiled.ranks import MISSING_RANK, bucket_of
from pycorelearn.splitting.compiled.sorting import MAX_DIGIT_BITS

AT_ONCE = 4  # columns that are counted in one pass over the rows, each in a plane of its own
MAX_BUCKETS = 512
_PLANE = MAX_BUCKETS + 20  # at a power of two, the planes would compete for a few lines of the cache
_BATCH_SIZE = 520


class CutWorkspace(NamedTuple):
    """Scratch arrays."""

    keys: Ints
    spare: Ints
    cells: Ints  # for sorting, and for what else lasts no longer
    buckets: Ints  # flat, [class, plane, bucket]; all 0 between searches
    bounds: Floats  # [plane, bucket]
    passed: Ints  # flat, [bucket, slot]
    left: Ints  # flat, [cut, slot]
    sizes: Ints  # [cut]: all rows on its left
    below: Ints  # [cut]: the last rank on its left
    scores: Floats  # [cut]
    known: Ints  # [slot]
    row_weights: Floats  # [slot]
    batch: Floats


def new_cut_workspace(n_entries: int, n_classes: int) -> CutWorkspace:
    n_cuts = n_entries + 3 * MAX_BUCKETS
    return CutWorkspace(
        keys=np.empty(n_cuts, dtype=np.int64),
        spare=np.empty(n_cuts, dtype=np.int64),
        cells=np.empty(2**MAX_DIGIT_BITS, dtype=np.int32),
        buckets=np.zeros(n_classes * AT_ONCE * _PLANE, dtype=np.int32),
        bounds=np.empty((AT_ONCE, MAX_BUCKETS)),
        passed=np.empty(2 * MAX_BUCKETS, dtype=np.int32),
        left=np.empty(max(2 * n_cuts, n_classes * MAX_BUCKETS), dtype=np.int32),
        sizes=np.empty(n_cuts, dtype=np.int32),
        below=np.empty(n_cuts, dtype=np.int32),
        scores=np.empty(n_cuts),
        known=np.empty(n_classes, dtype=np.int64),
        row_weights=np.empty(n_classes),
        batch=np.empty((SCORES + 1, _BATCH_SIZE)),
    )


@inlined
def first_bucket(label: int, plane: int) -> int:
    return (label * AT_ONCE + plane) * _PLANE


@inlined
def count_buckets(
    entries: Ints, ranks: Ints, attributes: tuple[int, ...], shift: int, plane: int, buckets: Ints
) -> None:
    """Count the rows of some columns of `ranks`, into the planes from `plane` on."""
    for i in range(len(entries)):
        entry = entries[i]
        for each in range(len(attributes)):
            bucket = bucket_of(ranks[at(attributes[each]), head_of(entry)], shift)
            buckets[at(first_bucket(class_of(entry), plane + each) + bucket)] += count_of(entry)


@inlined
def list_bucket_edges(
    n_buckets: int, plane: int, classes: Ints, n_slots: int, empties: bool, work: CutWorkspace
) -> None:
    """List the cut after each bucket. If `empties`, the buckets are left empty."""
    buckets, left, sizes = work.buckets, work.left, work.sizes
    for bucket in range(n_buckets):
        sizes[bucket], work.below[bucket] = 0, bucket
    for slot in range(n_slots):
        first = first_bucket(classes[slot], plane)
        rows = -buckets[at(first + MISSING_RANK)]
        for bucket in range(n_buckets):
            rows += buckets[at(first + bucket)]
            if empties:
                buckets[at(first + bucket)] = 0
            left[at(bucket * n_slots + slot)] = rows
            sizes[bucket] += rows
        work.known[slot] = rows


@inlined
def list_cuts_of_keys(keys: Ints, second_class: int, shift: int, passed: Ints, work: CutWorkspace) -> None:
    """List the cut before each of the sorted keys of a two-class node, and after the last.

    `passed` has the rows without keys that lie before each bucket at that shift, and in its last place all of them.
    """
    left, sizes, below = work.left, work.sizes, work.below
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
    work.known[0], work.known[1] = rows + passed[-2] - second - passed[-1], second + passed[-1]


@inlined
def valid_sizes(rows: int, min_side: float) -> tuple[int, int]:
    """The range of the rows that a valid cut has on its left."""
    return math.ceil(min_side), int(rows - min_side) if rows > 1 else 0


@inlined
def valid_cuts(sizes: Ints, n_cuts: int, min_side: float) -> tuple[int, int]:
    """Their range."""
    fewest, too_many = valid_sizes(sizes[at(n_cuts - 1)], min_side)
    start = stop = 0
    for cut in range(n_cuts - 1):
        start, stop = start + (sizes[cut] < fewest), stop + (sizes[cut] < too_many)
    return start, stop


@inlined
def is_repeat(cut: int, sizes: Ints) -> bool:
    return cut > 0 and sizes[at(cut)] == sizes[at(cut - 1)]


@inlined
def neighbours(cut: int, work: CutWorkspace) -> tuple[int, int]:
    """The ranks on either side of a valid cut that repeats none."""
    later = cut + 1
    while work.sizes[at(later)] == work.sizes[at(cut)]:
        later += 1
    return work.below[at(cut)], work.below[at(later)]
