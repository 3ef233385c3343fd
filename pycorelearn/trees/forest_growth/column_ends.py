"""A node with a few rare rows among many of one class, kept in a form from which rows can be taken away.

Each column is sorted once, and counted in buckets: the missing values, and then each level, or each value that a rare
row has and each stretch between those. Inside a stretch only rows of the common class change sides, and MDL's score
is convex in their number. So no cut there scores more than both ends of the stretch, and a column is known from the
edges of its buckets and from its first and last few rows.
"""

import math
from typing import NamedTuple

import numpy as np

from pycorelearn._jit import Floats, Ints, inlined, kernel, routine
from pycorelearn.estimators.counts import NO_SPLIT, ScoreContext, total
from pycorelearn.estimators.scoring import Estimator
from pycorelearn.splitting.compiled.entries import at, class_of, count_of, head_of, wide
from pycorelearn.splitting.compiled.quick_scores import quick_score
from pycorelearn.splitting.compiled.ranks import MISSING_RANK, RankedColumns
from pycorelearn.splitting.compiled.search import SplitSearch

LOW, HIGH = 0, 1
_IS_COMMON = 1 << 31
_PLACE = _IS_COMMON - 1


class SortedNode(NamedTuple):
    entries: Ints  # [place]: 0 once it is taken away
    common: int  # the class of nearly all rows
    order: Ints  # [attribute, position]: a rank, whether the row is common, and its place; ascending
    ends: Ints  # [attribute, LOW or HIGH]: no known value is left beyond these positions
    bucket_of: Ints  # [attribute, place]
    first_bucket: Ints  # [attribute], and then the number of buckets
    counts: Floats  # [bucket, class]
    sides: Floats  # scratch, [side, class]


class Peel(NamedTuple):
    """A cut that takes only common rows off one end of a column."""

    score: float
    attribute: int
    end: int
    weight: int
    below: int
    above: int


def sorted_node(
    entries: Ints, common: int, columns: RankedColumns, n_classes: int, earlier: SortedNode | None
) -> SortedNode:
    """If the entries are what is left of an `earlier` node, they need no new sorting."""
    is_common, n_attributes = class_of(entries) == common, len(columns.ranks)
    cells = np.empty(n_attributes * len(entries) + 1, dtype=np.int64)
    order = cells[:-1].reshape(n_attributes, -1)
    if not (earlier and earlier.common == common and _keep_order(earlier, entries, cells)):
        for keys, ranks in zip(order, columns.ranks, strict=True):  # one by one, so that each stays in the cache
            _fill_keys(entries, common, ranks, keys)
            keys.sort()
    most_buckets = np.where(columns.n_levels, columns.n_levels + 1, 2 * np.count_nonzero(~is_common) + 2).sum()
    ends, first_bucket = np.empty((n_attributes, 2), dtype=np.int64), np.zeros(n_attributes + 1, dtype=np.int64)
    bucket_of, counts = np.empty(order.shape, dtype=np.int32), np.zeros((most_buckets, n_classes))
    node = SortedNode(entries.copy(), common, order, ends, bucket_of, first_bucket, counts, np.empty((2, n_classes)))
    _fill_buckets(node, columns.n_levels)
    return node


@kernel
def _keep_order(earlier: SortedNode, entries: Ints, cells: Ints) -> bool:
    """Fill in the keys of the entries, column after column, if the earlier node has them all. That node is spent."""
    new_places, n_kept = earlier.bucket_of[0], 0
    for place in range(len(new_places)):
        is_kept = n_kept < len(entries) and earlier.entries[place] == entries[n_kept]
        new_places[place], n_kept = n_kept if is_kept else -1, n_kept + is_kept
    if n_kept < len(entries):
        return False
    n_kept = 0
    for cell in range(earlier.order.size):
        key = earlier.order.flat[cell]
        place = new_places[key & _PLACE]
        cells[at(n_kept)], n_kept = key & ~_PLACE | place, n_kept + (place >= 0)
    return True


@kernel
def _fill_keys(entries: Ints, common: int, ranks: Ints, keys: Ints) -> None:
    for place in range(len(entries)):
        entry = entries[place]
        keys[place] = wide(ranks[head_of(entry)]) << 32 | (class_of(entry) == common) * _IS_COMMON | place


@kernel
def _fill_buckets(node: SortedNode, n_levels: Ints) -> None:
    for attribute in range(len(node.order)):
        first = bucket = node.first_bucket[attribute]
        rank, stands_alone, n_missing, common_rows = MISSING_RANK, True, 0, 0
        for key in node.order[attribute]:
            if head_of(key) != rank:
                rank, has_rare_row = head_of(key), (key & _IS_COMMON) == 0
                if n_levels[attribute] or stands_alone or has_rare_row:
                    bucket, common_rows = first + rank if n_levels[attribute] else bucket + 1, 0
                stands_alone = has_rare_row
            entry = node.entries[key & _PLACE]
            node.bucket_of[attribute, key & _PLACE] = bucket
            if key & _IS_COMMON:  # a sum in memory would make each row wait for the one before
                node.counts[bucket, node.common] = common_rows = common_rows + count_of(entry)
            else:
                node.counts[bucket, class_of(entry)] += count_of(entry)
            n_missing += rank == MISSING_RANK
        node.ends[attribute, LOW], node.ends[attribute, HIGH] = n_missing, len(node.entries) - 1
        node.first_bucket[attribute + 1] = max(bucket, first + n_levels[attribute]) + 1


@routine
def take_away(node: SortedNode, peel: Peel, target: Ints) -> int:
    """Move the peel's entries to the same end of `target`, and return their number."""
    step, position = 1 - 2 * peel.end, node.ends[peel.attribute, peel.end]
    n_taken = weight = 0
    while weight < peel.weight:
        place, position = node.order[peel.attribute, position] & _PLACE, position + step
        entry = node.entries[place]
        if entry:
            target[n_taken if peel.end == LOW else len(target) - 1 - n_taken] = entry
            node.entries[place], n_taken, weight = 0, n_taken + 1, weight + count_of(entry)
            for attribute in range(len(node.order)):
                node.counts[node.bucket_of[attribute, place], node.common] -= count_of(entry)
    return n_taken


@inlined
def search_ends(
    node: SortedNode, attribute: int, search: SplitSearch, estimator: Estimator, context: ScoreContext, best: Peel
) -> tuple[Peel, float, bool]:
    """Offer a numeric column's first and last valid cut, if they are peels.

    Returns the best peel so far, a score that none of the column's other cuts exceeds, and whether it has a valid cut.
    """
    buckets = node.counts[node.first_bucket[attribute] + 1 : node.first_bucket[attribute + 1]]
    rows = _put_all_right(buckets, node.sides)
    if not rows:
        return best, NO_SPLIT, False
    fewest, too_many = math.ceil(search.division.min_side), int(rows - search.division.min_side)
    rival, has_valid_cut, seen_low, seen_high = NO_SPLIT, False, 0, 0
    for end in range(2):
        outermost = buckets[end * (len(buckets) - 1)]
        stretch = int(outermost[node.common]) if outermost[node.common] == total(outermost) else 0
        seen, outer, inner = _first_cut(node, attribute, end, fewest if end == LOW else rows - too_many + 1, stretch)
        if inner != MISSING_RANK and fewest <= (seen if end == LOW else rows - seen) < too_many:
            has_valid_cut, score = True, _exact_score(node, end, seen, estimator, context)
            if score > best.score:
                best = Peel(score, attribute, end, seen, min(outer, inner), max(outer, inner))
        if seen < stretch:
            _move_common_left(node, seen + 1)
            rival = max(rival, quick_score(search.quick, node.sides))
            _move_common_left(node, -seen - 1)
        seen_low, seen_high = (seen, 0) if end == LOW else (seen_low, seen)
    left = 0
    for bucket in range(len(buckets)):
        left += _move_left(buckets[bucket], node.sides)
        if seen_low < left < rows - seen_high:
            rival = max(rival, quick_score(search.quick, node.sides))
            has_valid_cut |= fewest <= left < too_many
    # A valid cut might hide among the rows that were not looked at, and then the node would try one attribute less.
    return best, rival if has_valid_cut or rival == NO_SPLIT else math.inf, has_valid_cut


@inlined
def _first_cut(node: SortedNode, attribute: int, end: int, fewest: int, stretch: int) -> tuple[int, int, int]:
    """Walk in from one end to the first cut after `fewest` rows, but not beyond `stretch` rows, nor very far.

    Returns the rows passed, and the ranks on the outer and the inner side of the cut; those are 0 if there is none.
    """
    step, weight, rank = 1 - 2 * end, 0, MISSING_RANK
    far_enough = fewest + 16 + len(node.entries) // 128
    for position in range(node.ends[attribute, end], node.ends[attribute, 1 - end] + step, step):
        key = node.order[attribute, position]
        entry = node.entries[key & _PLACE]
        if entry:
            if weight >= fewest and head_of(key) != rank:
                return weight, rank, head_of(key)
            if weight == stretch or weight >= far_enough:
                break
            weight, rank = weight + count_of(entry), head_of(key)
        elif not weight:
            node.ends[attribute, end] = position + step
    return weight, MISSING_RANK, MISSING_RANK


@inlined
def _put_all_right(buckets: Floats, sides: Floats) -> int:
    for label in range(sides.shape[1]):
        sides[0, label], sides[1, label] = 0.0, total(buckets[:, label])
    return int(total(sides[1]))


@inlined
def _move_left(bucket: Floats, sides: Floats) -> int:
    for label in range(len(bucket)):
        sides[0, label] += bucket[label]
        sides[1, label] -= bucket[label]
    return int(total(bucket))


@inlined
def _move_common_left(node: SortedNode, weight: int) -> None:
    node.sides[0, node.common] += weight
    node.sides[1, node.common] -= weight


@inlined
def _exact_score(node: SortedNode, end: int, weight: int, estimator: Estimator, context: ScoreContext) -> float:
    """`node.sides` has every row on the right, before and after."""
    _move_common_left(node, weight)
    if end == HIGH:
        _swap_sides(node.sides)
    score = estimator(node.sides, context)
    if end == HIGH:
        _swap_sides(node.sides)
    _move_common_left(node, -weight)
    return score


@inlined
def _swap_sides(sides: Floats) -> None:
    for label in range(sides.shape[1]):
        sides[0, label], sides[1, label] = sides[1, label], sides[0, label]
