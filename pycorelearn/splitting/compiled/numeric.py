"""The best cut of a numeric column.

Of m rows with a known value, a cut with j on the left is valid if min_side <= j < trunc(m - min_side) and its two
neighbours differ. If min_side is 0, CORElearn also tries the cut below the smallest value.

A column with few values is counted, and every cut is scored. Any other is sorted, but in a large two-class node only
the rows that `bounds.py` leaves.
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
    count_buckets,
    list_bucket_edges,
    list_cuts_of_keys,
)
from pycorelearn.splitting.compiled.entries import ClassTotals, at
from pycorelearn.splitting.compiled.quick_scores import TOLERANCE
from pycorelearn.splitting.compiled.ranks import CODE_BITS, MISSING_RANK, RankedColumns, code_shift
from pycorelearn.splitting.compiled.sorting import gather_keys, sort_keys
from pycorelearn.splitting.compiled.sweep import sweep_keys

# Counting beats sorting while there are no more cells than so many for each of the node's entries, and a few more.
_CELLS_PER_ENTRY, _FEW_CELLS = 4, 128

_OTHER, _FEW_CODES, _FEW_RANKS, _BOUNDED = range(4)


@inlined
def _way(columns: RankedColumns, attribute: int, n_entries: int, judge: Judge) -> int:
    top_rank, n_slots = columns.top_rank[at(attribute)], len(judge.classes)
    if columns.n_levels[at(attribute)]:
        return _OTHER
    if top_rank < MAX_BUCKETS and top_rank * n_slots <= _CELLS_PER_ENTRY * n_entries + _FEW_CELLS:
        return _FEW_RANKS if top_rank >> CODE_BITS else _FEW_CODES
    return _BOUNDED if n_slots == 2 <= judge.quick.corner_classes and n_entries >= bounds.MIN_ENTRIES else _OTHER


@inlined
def survey(entries: Ints, columns: RankedColumns, attributes: Ints, judge: Judge, work: CutWorkspace) -> float:
    """Count up to AT_ONCE columns, each of which must then be searched. Returns a score that one of them reaches."""
    way, shift, floor = _way(columns, attributes[0], len(entries), judge), bounds.bucket_shift(len(entries)), NO_SPLIT
    together = len(attributes) == AT_ONCE and way in (_FEW_CODES, _BOUNDED)
    for plane in range(1, len(attributes)):
        together &= _way(columns, attributes[plane], len(entries), judge) == way
    if together:
        all_four = attributes[0], attributes[1], attributes[2], attributes[3]
        count_buckets(entries, columns.codes, all_four, shift if way == _BOUNDED else 0, 0, work.buckets)
    for plane in range(len(attributes)):
        attribute = attributes[plane]
        way = _way(columns, attribute, len(entries), judge)
        if way == _FEW_RANKS:
            count_buckets(entries, columns.ranks, (attribute,), 0, plane, work.buckets)
        elif way != _OTHER and not together:
            count_buckets(entries, columns.codes, (attribute,), shift if way == _BOUNDED else 0, plane, work.buckets)
        if way == _BOUNDED:
            floor = max(
                floor, bounds.bound_buckets(bounds.bucket_count(columns.top_rank[attribute], shift), plane, judge, work)
            )
    return floor


@inlined
def search_numeric(
    entries: Ints,
    totals: ClassTotals,
    columns: RankedColumns,
    attribute: int,
    plane: int,
    floor: float,
    judge: Judge,
    work: CutWorkspace,
) -> bool:
    """Offer the best cut of a column of the survey, and return whether the column has a valid cut at all."""
    way, top_rank, n_slots = (
        _way(columns, attribute, len(entries), judge),
        columns.top_rank[attribute],
        len(judge.classes),
    )
    to_beat = max(floor, judge.best_split.scores[QUICK])
    if way in (_FEW_CODES, _FEW_RANKS):
        list_bucket_edges(top_rank + 1, plane, judge.classes, n_slots, True, work)
        return offer_cuts(top_rank + 1, n_slots, attribute, to_beat, judge, work)
    shift, n_buckets, has_valid_cut = 32, 2, False
    if way == _BOUNDED:
        shift, has_valid_cut = bounds.bucket_shift(len(entries)), work.bounds[plane, MISSING_RANK] > NO_SPLIT
        n_buckets, to_reach = (
            bounds.bucket_count(top_rank, shift),
            to_beat - 2 * TOLERANCE if has_valid_cut else -math.inf,
        )
        codes = columns.codes[attribute]
        n_kept = bounds.promising_entries(entries, codes, shift, n_buckets, plane, to_reach, judge.classes, work)
        if not n_kept:
            return has_valid_cut
        entries, shift = work.spare[:n_kept], shift + code_shift(top_rank)
    else:
        work.passed[0] = work.passed[1] = work.passed[2] = work.passed[3] = 0
    keys = work.keys[: gather_keys(entries, columns.ranks[attribute], work.keys)]
    sort_keys(keys, top_rank, work.spare, work.cells)
    if n_slots != 2:
        return sweep_keys(keys, totals, attribute, judge, work)
    list_cuts_of_keys(keys, judge.classes[1], shift, work.passed[: 2 * n_buckets], work)
    return offer_cuts(len(keys) + 1, 2, attribute, to_beat, judge, work) or has_valid_cut
