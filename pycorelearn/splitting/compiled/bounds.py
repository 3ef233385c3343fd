"""Ruling out most cuts of a large two-class node without sorting its rows.

The rows are counted into buckets of neighbouring values. Any cut inside a bucket puts on the left all earlier rows and
some of the bucket's, so its two class counts lie in a rectangle. For the estimators of `corners.py`, no such cut scores
more than the best corner. Only the rows of buckets with a corner that could win are sorted. Neighbouring buckets share
a corner, so a cut that can win never touches a bucket that is passed over, and has true neighbours.
"""

import math

from pycorelearn._jit import Ints, inlined
from pycorelearn.estimators.counts import NO_SPLIT
from pycorelearn.splitting.compiled.cut_scores import CROSSED, IN_NO_ORDER, Judge, score_cuts
from pycorelearn.splitting.compiled.cut_table import CutWorkspace, first_bucket, valid_sizes
from pycorelearn.splitting.compiled.entries import at, head_of, wide
from pycorelearn.splitting.compiled.quick_scores import QuickScores
from pycorelearn.splitting.compiled.ranks import CODE_BITS, MISSING_RANK, bucket_of, code_shift
from pycorelearn.splitting.compiled.sorting import bit_length

MIN_ENTRIES = 16


@inlined
def bucket_shift(n_entries: int, quick: QuickScores) -> int:
    """More buckets cost more to bound, and leave fewer rows to sort.

    Three times the root of the rows is cheapest with tables, and half as many for an estimator without.
    """
    return max(0, CODE_BITS - (bit_length(n_entries) + 1) // 2 - (len(quick.class_terms) > 0))


@inlined
def bucket_count(top_rank: int, shift: int) -> int:
    return bucket_of(top_rank, shift + code_shift(top_rank)) + 1


@inlined
def bound_buckets(n_buckets: int, plane: int, judge: Judge, work: CutWorkspace) -> float:
    """Note in `work.bounds` the most that a cut in each bucket could score, and return the best between buckets.

    The place of the missing values gets that too. It is NO_SPLIT if no such cut is valid.
    """
    table, bounds, end = work.table, work.bounds[plane], 3 * n_buckets - 2
    _list_edges(n_buckets, plane, judge.classes, work)
    _list_corners(n_buckets, table.left, table.sizes)
    scores, corners = table.scores, table.scores[n_buckets:]
    for crossed in range(1 + judge.quick.sides_apart):
        score_cuts(crossed * n_buckets, end, 2, CROSSED if crossed else IN_NO_ORDER, judge, table, work.batch)
        for edge in range(n_buckets - 1):
            so_far = bounds[edge + 1] if crossed else _higher(scores[edge], scores[edge + 1])
            bounds[edge + 1] = _higher(so_far, _higher(corners[2 * edge], corners[2 * edge + 1]))
    best, (fewest, too_many) = NO_SPLIT, valid_sizes(table.known[0] + table.known[1], judge.min_side)
    for edge in range(n_buckets - 1):
        score = scores[edge] if (table.sizes[edge] >= fewest) & (table.sizes[edge] < too_many) else NO_SPLIT
        best = score if score > best else best
    bounds[MISSING_RANK] = best
    return best


@inlined
def _list_edges(n_buckets: int, plane: int, classes: Ints, work: CutWorkspace) -> None:
    """List the cut after each bucket."""
    buckets, table, starts = (
        work.buckets,
        work.table,
        (first_bucket(classes[0], plane), first_bucket(classes[1], plane)),
    )
    first, second = -buckets[at(starts[0] + MISSING_RANK)], -buckets[at(starts[1] + MISSING_RANK)]
    for edge in range(n_buckets):
        first, second = first + buckets[at(starts[0] + edge)], second + buckets[at(starts[1] + edge)]
        table.left[2 * edge], table.left[2 * edge + 1], table.sizes[edge] = first, second, first + second
    table.known[0], table.known[1] = first, second


@inlined
def _list_corners(n_edges: int, left: Ints, sizes: Ints) -> None:
    """After the edges come the other two corners of each bucket."""
    for edge in range(n_edges - 1):
        corner, first, second = n_edges + 2 * edge, left[2 * edge], left[2 * edge + 1]
        more_first, more_second = left[2 * edge + 2], left[2 * edge + 3]
        left[at(2 * corner)], left[at(2 * corner + 1)], sizes[at(corner)] = more_first, second, more_first + second
        corner += 1
        left[at(2 * corner)], left[at(2 * corner + 1)], sizes[at(corner)] = first, more_second, first + more_second


@inlined
def _higher(one: float, other: float) -> float:
    """A corner without a score bounds nothing."""
    higher, lower = one if one > other else other, one if one < other else other
    return higher if lower > NO_SPLIT else math.inf


@inlined
def promising_entries(
    entries: Ints,
    codes: Ints,
    shift: int,
    n_buckets: int,
    plane: int,
    to_reach: float,
    classes: Ints,
    work: CutWorkspace,
) -> int:
    """Put in `work.spare` the entries of the buckets that could reach a score, and return their number.

    `work.passed` gets the rows of the others. The buckets are left empty.
    """
    buckets, bounds, is_kept, passed = work.buckets, work.bounds[plane], work.cells, work.passed
    first, second = first_bucket(classes[0], plane), first_bucket(classes[1], plane)
    buckets[first + MISSING_RANK] = buckets[second + MISSING_RANK] = 0
    passed_rows = passed_second = kept_rows = n_kept = 0
    for bucket in range(n_buckets):
        of_second = buckets[at(second + bucket)]
        rows = buckets[at(first + bucket)] + of_second
        buckets[at(first + bucket)] = buckets[at(second + bucket)] = 0
        is_kept[bucket] = kept = bounds[bucket] >= to_reach
        kept_rows, passed_rows = kept_rows + kept * rows, passed_rows + (not kept) * rows
        passed_second += (not kept) * of_second
        passed[2 * bucket], passed[2 * bucket + 1] = passed_rows, passed_second
    is_kept[MISSING_RANK] = False
    for i in range(len(entries) if kept_rows else 0):
        work.spare[at(n_kept)] = entry = entries[i]
        n_kept += is_kept[at(bucket_of(wide(codes[head_of(entry)]), shift))]
    return n_kept
