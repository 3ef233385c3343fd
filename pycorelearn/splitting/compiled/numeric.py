"""The best cut of a numeric column.

Of m rows with a known value, a cut with j on the left is valid if min_side <= j < trunc(m - min_side) and its two
neighbours differ. If min_side is 0, CORElearn also tries the cut below the smallest value.

A column with few values is counted, and the cut after each value in the node is scored. Any other is sorted, but in a
large two-class node only the rows that `bounds.py` leaves.
"""

import math

from pycorelearn._jit import Ints, inlined
from pycorelearn.estimators.counts import NO_SPLIT
from pycorelearn.splitting.compiled import bounds
from pycorelearn.splitting.compiled.best_split import QUICK
from pycorelearn.splitting.compiled.cut_scores import Judge, offer_cuts
from pycorelearn.splitting.compiled.cut_table import (
    AT_ONCE,
    MAX_BUCKETS,
    CutWorkspace,
    count_four_columns,
    count_one_column,
    find_occupied,
    has_gaps,
    list_cuts_of_buckets,
    list_cuts_of_keys,
)
from pycorelearn.splitting.compiled.entries import ClassTotals, at
from pycorelearn.splitting.compiled.quick_scores import TOLERANCE
from pycorelearn.splitting.compiled.ranks import CODE_BITS, MISSING_RANK, RankedColumns, code_shift
from pycorelearn.splitting.compiled.sorting import gather_keys, sort_keys
from pycorelearn.splitting.compiled.sweep import sweep_keys

# Counting beats sorting while there are no more cells than so many for each of the node's entries, and a few more.
_CELLS_PER_ENTRY, _FEW_CELLS = 4, 192

_OTHER, _FEW_CODES, _FEW_RANKS, _BOUNDED = range(4)
_ALL_IN_ONE = 32  # the shift at which all known values share a bucket


@inlined
def _way(top_rank: int, n_levels: int, n_entries: int, n_slots: int, corner_classes: int) -> int:
    if n_levels:
        return _OTHER
    if top_rank < MAX_BUCKETS and top_rank * n_slots <= _CELLS_PER_ENTRY * n_entries + _FEW_CELLS:
        return _FEW_RANKS if top_rank >> CODE_BITS else _FEW_CODES
    return _BOUNDED if n_slots == 2 <= corner_classes and n_entries >= bounds.MIN_ENTRIES else _OTHER


@inlined
def survey(
    entries: Ints, columns: RankedColumns, attributes: Ints, ways: Ints, judge: Judge, work: CutWorkspace
) -> float:
    """Choose a way for up to AT_ONCE columns, and count them. Returns a score that one of them reaches.

    Each must then be searched, which empties its plane.
    """
    node, together = (len(entries), len(judge.classes), judge.quick.corner_classes), len(attributes) == AT_ONCE
    for plane in range(len(attributes)):
        ways[plane] = _way(columns.top_rank[at(attributes[plane])], columns.n_levels[at(attributes[plane])], *node)
        together &= ways[plane] == ways[0] and ways[0] in (_FEW_CODES, _BOUNDED)
    shift, floor = bounds.bucket_shift(len(entries), judge.quick), NO_SPLIT
    if together and ways[0] == _BOUNDED:
        count_four_columns(entries, columns.codes, attributes, shift, False, work)
    elif together:
        count_four_columns(entries, columns.codes, attributes, 0, True, work)
    for plane in range(len(attributes)):
        attribute, way = attributes[plane], ways[plane]
        if way == _FEW_RANKS:
            count_one_column(entries, columns.ranks[attribute], 0, True, plane, work)
        elif way == _FEW_CODES and not together:
            count_one_column(entries, columns.codes[attribute], 0, True, plane, work)
        elif way == _BOUNDED and not together:
            count_one_column(entries, columns.codes[attribute], shift, False, plane, work)
        if way == _BOUNDED:
            n_buckets = bounds.bucket_count(columns.top_rank[attribute], shift)
            floor = max(floor, bounds.bound_buckets(n_buckets, plane, judge, work))
    return floor


@inlined
def _planes_to_join(plane: int, ways: Ints, work: CutWorkspace) -> int:
    """Counted columns without gaps in the node share a table: a small node spends most on starting loops."""
    end = plane
    while end < len(ways) and ways[at(end)] in (_FEW_CODES, _FEW_RANKS) and not has_gaps(end, work):
        end += 1
    return max(end - plane, 1)


@inlined
def search_numeric(
    entries: Ints,
    totals: ClassTotals,
    columns: RankedColumns,
    attributes: Ints,
    ways: Ints,
    plane: int,
    floor: float,
    judge: Judge,
    work: CutWorkspace,
) -> tuple[int, int]:
    """Offer the best cut of a column of the survey, and of those after it that can share its table.

    Returns how many columns that is, and how many of them have a valid cut at all.
    """
    attribute, way, n_columns, has_valid_cut = attributes[plane], ways[plane], 1, False
    top_rank, classes, to_beat = columns.top_rank[attribute], totals.classes, max(floor, judge.best_split.scores[QUICK])
    if way in (_FEW_CODES, _FEW_RANKS):
        n_columns, n_cuts = _planes_to_join(plane, ways[: len(attributes)], work), 0
        for own in range(plane, plane + n_columns):
            n_cuts = find_occupied(own, columns.top_rank[at(attributes[at(own)])], judge.min_side == 0, n_cuts, work)
        list_cuts_of_buckets(n_cuts, plane, totals, work)
    else:
        shift, n_buckets = _ALL_IN_ONE, 2
        work.passed[0] = work.passed[1] = work.passed[2] = work.passed[3] = 0
        if way == _BOUNDED:
            shift, has_valid_cut = (
                bounds.bucket_shift(len(entries), judge.quick),
                work.bounds[plane, MISSING_RANK] > NO_SPLIT,
            )
            n_buckets, codes = bounds.bucket_count(top_rank, shift), columns.codes[attribute]
            to_reach = to_beat - 2 * TOLERANCE if has_valid_cut else -math.inf
            n_kept = bounds.promising_entries(entries, codes, shift, n_buckets, plane, to_reach, classes, work)
            if not n_kept:
                return 1, int(has_valid_cut)
            entries, shift = work.spare[:n_kept], shift + code_shift(top_rank)
        keys = work.keys[: gather_keys(entries, columns.ranks[attribute], work.keys)]
        sort_keys(keys, top_rank, work.spare, work.cells)
        if len(classes) != 2:
            return 1, int(sweep_keys(keys, totals, attribute, judge, work))
        list_cuts_of_keys(keys, classes[1], shift, work.passed[: 2 * n_buckets], plane, work.table)
        n_cuts = len(keys) + 1
    return n_columns, offer_cuts(n_cuts, attributes, to_beat, judge, work.table, work.batch) | has_valid_cut
