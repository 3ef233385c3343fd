"""A column's cuts in a node, as a table of the rows of each class on their left.

The last cut has all rows whose value is known. Between equal ranks a cut may repeat the one before it, which costs less
than a branch that cannot be predicted. Columns that know the same rows may follow each other in one table.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from pycorelearn._jit import Floats, Ints, inlined
from pycorelearn.estimators.batches import new_batch
from pycorelearn.splitting.compiled.entries import ClassTotals, at, class_of, count_of, head_of, wide
from pycorelearn.splitting.compiled.ranks import MISSING_RANK, bucket_of
from pycorelearn.splitting.compiled.sorting import MAX_DIGIT_BITS

AT_ONCE = 4  # columns that are counted in one pass over the rows, each in a plane of its own
MAX_BUCKETS = 512
_PLANE = MAX_BUCKETS + 20  # at a power of two, the planes would compete for a few lines of the cache
_LANES = 8  # floats in the widest vectors


class CutTable(NamedTuple):
    left: Ints  # flat, [cut, slot]
    sizes: Ints  # [cut]: all rows on its left
    below: Ints  # [cut]: the last rank on its left
    planes: Ints  # [cut]: its column's
    weights: Floats  # [cut]: on its left, if the classes are balanced
    scores: Floats  # [cut]
    known: Ints  # [slot]
    row_weights: Floats  # [slot]


class CutWorkspace(NamedTuple):
    """Scratch arrays."""

    keys: Ints
    spare: Ints
    cells: Ints  # for one step at a time, such as sorting
    buckets: Ints  # flat, [class, plane, bucket]; all 0 between searches
    occupied: Ints  # flat, [plane, bucket]: 1 where a column of few values has rows; all 0 between searches
    bounds: Floats  # [plane, bucket]
    passed: Ints  # flat, [bucket, slot]
    table: CutTable
    # None if the estimator has tables. The compiler then leaves out all that scores cuts otherwise, and is done sooner.
    batch: Any


def new_cut_workspace(n_entries: int, n_classes: int, has_tables: bool) -> CutWorkspace:
    n_cuts = n_entries + AT_ONCE * _PLANE  # with room for every bucket or its corners, and for `whole_vectors`
    (keys, spare), (weights, scores) = np.empty((2, n_cuts), dtype=np.int64), np.zeros((2, n_cuts))
    sizes, below, planes = np.empty((3, n_cuts), dtype=np.int32)
    left = np.empty(max(2 * n_cuts, n_classes * AT_ONCE * _PLANE), dtype=np.int32)
    known, row_weights = np.empty(n_classes, dtype=np.int64), np.empty(n_classes)
    return CutWorkspace(
        keys,
        spare,
        cells=np.empty(2**MAX_DIGIT_BITS, dtype=np.int32),
        buckets=np.zeros(n_classes * AT_ONCE * _PLANE, dtype=np.int32),
        occupied=np.zeros(AT_ONCE * _PLANE, dtype=np.uint8),
        bounds=np.empty((AT_ONCE, MAX_BUCKETS)),
        passed=np.empty(2 * MAX_BUCKETS, dtype=np.int32),
        table=CutTable(left, sizes, below, planes, weights, scores, known, row_weights),
        batch=None if has_tables else new_batch(),
    )


@inlined
def whole_vectors(count: int) -> int:
    """A loop this long has no remainder to work off one by one, which would take longer than a few idle steps."""
    return (count + _LANES - 1) & -_LANES


@inlined
def first_bucket(label: int, plane: int) -> int:
    return (label * AT_ONCE + plane) * _PLANE


@inlined
def count_one_column(entries: Ints, ranks: Ints, shift: int, marks: bool, plane: int, work: CutWorkspace) -> None:
    """With `marks`, it also notes which buckets are occupied."""
    for i in range(len(entries)):
        _count(entries[i], ranks[head_of(entries[i])], shift, marks, plane, work)


@inlined
def count_four_columns(
    entries: Ints, codes: Ints, attributes: Ints, shift: int, marks: bool, work: CutWorkspace
) -> None:
    """While one count waits for the last addition to its bucket, the processor gets on with the other three."""
    first, second, third, fourth = attributes[0], attributes[1], attributes[2], attributes[3]
    for i in range(len(entries)):
        entry, row = entries[i], head_of(entries[i])
        _count(entry, codes[at(first), row], shift, marks, 0, work)
        _count(entry, codes[at(second), row], shift, marks, 1, work)
        _count(entry, codes[at(third), row], shift, marks, 2, work)
        _count(entry, codes[at(fourth), row], shift, marks, 3, work)


@inlined
def _count(entry: int, rank: int, shift: int, marks: bool, plane: int, work: CutWorkspace) -> None:
    bucket = bucket_of(wide(rank), shift)
    work.buckets[at(first_bucket(class_of(entry), plane) + bucket)] += count_of(entry)
    if marks:
        work.occupied[at(first_bucket(0, plane) + bucket)] = 1


@inlined
def has_gaps(plane: int, work: CutWorkspace) -> bool:
    return work.occupied[at(first_bucket(0, plane) + MISSING_RANK)] != 0


@inlined
def find_occupied(plane: int, top_rank: int, has_first_cut: bool, n_found: int, work: CutWorkspace) -> int:
    """Add the plane's occupied buckets to the `n_found` in `work.cells`, and return their number. The marks are erased.

    The bucket of the missing values stands for the cut that has no row on its left.
    """
    first = first_bucket(0, plane)
    work.occupied[at(first + MISSING_RANK)] = has_first_cut
    for cell in range(first, first + top_rank + 1):
        work.cells[at(n_found)] = cell
        n_found += wide(work.occupied[at(cell)])
        work.occupied[at(cell)] = 0
    return n_found


@inlined
def list_cuts_of_buckets(n_cuts: int, plane: int, totals: ClassTotals, work: CutWorkspace) -> None:
    """List the cut after each of the buckets that were found from this plane on, and leave them empty."""
    buckets, cells, table, n_slots = work.buckets, work.cells, work.table, len(totals.classes)
    for cut in range(n_cuts):
        table.planes[cut] = own = np.uint32(cells[cut]) // np.uint32(_PLANE)
        table.sizes[cut], table.below[cut] = 0, cells[cut] - own * _PLANE
    for slot in range(n_slots):
        first, missing = first_bucket(totals.classes[slot], 0), first_bucket(totals.classes[slot], plane) + MISSING_RANK
        table.known[slot] = known = totals.weights[slot] - buckets[at(missing)]
        buckets[at(missing)], rows = 0, plane * known
        for cut in range(n_cuts):  # the sum runs on through all planes, to each of which every known row adds once
            cell = at(first + cells[cut])
            rows, buckets[cell] = rows + buckets[cell], 0
            table.left[at(cut * n_slots + slot)] = left = rows - table.planes[cut] * known
            table.sizes[cut] += left


@inlined
def list_cuts_of_keys(keys: Ints, second_class: int, shift: int, passed: Ints, plane: int, table: CutTable) -> None:
    """List the cut before each of the sorted keys of a two-class node, and after the last.

    `passed` has the rows without keys that lie before each bucket at that shift, and in its last place all of them.
    """
    left, sizes, below = table.left, table.sizes, table.below
    rows = second = earlier_rows = earlier_second = 0
    latest = MISSING_RANK
    for i in range(len(keys)):
        key, below[i], table.planes[i] = keys[i], latest, plane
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
def is_repeat(cut: int, sizes: Ints) -> bool:
    return cut > 0 and sizes[at(cut)] == sizes[at(cut - 1)]


@inlined
def neighbours(cut: int, table: CutTable) -> tuple[int, int]:
    """The ranks on either side of a valid cut that repeats none."""
    later = cut + 1
    while table.sizes[at(later)] == table.sizes[at(cut)]:
        later += 1
    return wide(table.below[at(cut)]), wide(table.below[at(later)])
