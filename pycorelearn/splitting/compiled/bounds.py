"""Ruling out most cuts of a large two-class node without sorting its rows.

The rows are counted into buckets of neighbouring values. Any cut inside a bucket puts on the left all earlier rows and
some of the bucket's, so its two class counts lie in a rectangle. For the estimators of `corners.py`, no such
cut costs less than the cheapest corner. Only buckets with a corner that could win need their rows; the rest are merged.
Neighbouring buckets share a corner, so a cut that can win never touches a merged run, and has true neighbours.

An estimator without quick scores is called at the corners, and a cut's cost is the negative of its score.
"""

import math
from typing import NamedTuple

from pycorelearn._jit import Floats, Ints, inlined, routine
from pycorelearn.estimators.counts import NO_SPLIT, ScoreContext
from pycorelearn.estimators.scoring import Estimator
from pycorelearn.splitting.compiled.entries import ClassTotals, append_keys, fill_histogram, head_of, key_of
from pycorelearn.splitting.compiled.quick_scores import (
    TOLERANCE,
    QuickScores,
    base_and_scale,
    class_cost,
    row_weight,
    size_cost,
)
from pycorelearn.splitting.compiled.sorting import bit_length

MAX_BUCKET_BITS = 9
MIN_ENTRIES = 48

Pair = tuple[int, int]


class Costing(NamedTuple):
    """How a cut's cost is worked out: from the tables if there are any, or else by the estimator."""

    quick: QuickScores
    estimator: Estimator
    context: ScoreContext
    counts: Floats  # scratch, [side, class]
    classes: Pair  # the node's


@inlined
def bucket_shift(n_entries: int, top_rank: int) -> int:
    """More buckets cost more to bound, and leave fewer rows to sort; about twice the root of the rows is cheapest."""
    return max(0, bit_length(top_rank) - min(MAX_BUCKET_BITS, bit_length(n_entries) // 2 + 1))


@routine
def promising_keys(
    entries: Ints,
    totals: ClassTotals,
    ranks: Ints,
    top_rank: int,
    costing: Costing,
    min_side: float,
    to_beat: float,
    cells: Ints,
    bounds: Floats,
    keys: Ints,
) -> tuple[int, bool]:
    """Fill in unsorted keys that keep every cut which could reach the score `to_beat` and be the column's best.

    Returns their number, which is 0 if there is no such cut, and whether the column is known to have a valid cut.
    """
    quick, shift = costing.quick, bucket_shift(len(entries), top_rank)
    n_buckets = (top_rank >> shift) + 2
    fill_histogram(entries, totals, ranks, shift, cells, n_buckets)
    first, second = cells[:n_buckets], cells[n_buckets : 2 * n_buckets]
    known = (totals.weights[0] - first[0], totals.weights[1] - second[0])
    weights = (row_weight(quick, known[0]), row_weight(quick, known[1]))
    for label in range(0 if len(quick.class_terms) else costing.counts.shape[1]):
        costing.counts[0, label] = costing.counts[1, label] = 0.0
    limit = _bound_buckets(first, second, known, weights, costing, min_side, bounds)
    has_valid_cut = limit < math.inf
    if has_valid_cut:
        base, scale = 0.0, 1.0
        if len(quick.class_terms):
            before = weights[0] * class_cost(quick, 0, known[0]) + weights[1] * class_cost(quick, 0, known[1])
            base, scale = base_and_scale(quick, known[0] + known[1], before, len(totals.slots))
        limit = min(limit, base - to_beat * scale) + 2 * TOLERANCE * scale
    n_keys, any_kept = _merge_hopeless_buckets(first, second, totals, shift, bounds, limit, keys)
    if not any_kept:
        return 0, has_valid_cut
    rounding = (1 << shift) - 1
    for entry in entries:
        keys[n_keys & 0x7FFFFFFF] = key = key_of(entry, ranks)
        n_keys += first[((head_of(key) + rounding) >> shift) & 0x7FFFFFFF]
    return n_keys, has_valid_cut


@inlined
def _cost(costing: Costing, left: Pair, known: Pair, weights: tuple[float, float]) -> float:
    """A cut without a score bounds nothing, so it costs minus infinity."""
    quick, counts, (first, second) = costing.quick, costing.counts, costing.classes
    if not len(quick.class_terms):
        counts[0, first], counts[1, first] = left[0], known[0] - left[0]
        counts[0, second], counts[1, second] = left[1], known[1] - left[1]
        score = costing.estimator(counts, costing.context)
        return -score if score > NO_SPLIT else -math.inf
    left_weight = left[0] * weights[0] + left[1] * weights[1]
    weight = known[0] * weights[0] + known[1] * weights[1]
    classes = weights[0] * class_cost(quick, left[0], known[0]) + weights[1] * class_cost(quick, left[1], known[1])
    return size_cost(quick, left[0] + left[1], known[0] + known[1], left_weight, weight) - classes


@inlined
def _bound_buckets(
    first: Ints,
    second: Ints,
    known: Pair,
    weights: tuple[float, float],
    costing: Costing,
    min_side: float,
    bounds: Floats,
) -> float:
    """Put each bucket's least possible cost in `bounds`, and return the least cost of a valid cut between buckets."""
    too_many = int(known[0] + known[1] - min_side)
    cheapest, a, b = math.inf, 0, 0
    edge = _cost(costing, (a, b), known, weights)
    for bucket in range(1, len(first)):
        if first[bucket] + second[bucket] == 0:
            bounds[bucket] = math.nan  # compares false with every limit
            continue
        next_a, next_b, bound = a + first[bucket], b + second[bucket], edge
        if next_a > a and next_b > b:
            bound = min(bound, _cost(costing, (next_a, b), known, weights), _cost(costing, (a, next_b), known, weights))
        a, b = next_a, next_b
        edge = _cost(costing, (a, b), known, weights)
        bounds[bucket] = min(bound, edge)
        if min_side <= a + b < too_many and edge > -math.inf:
            cheapest = min(cheapest, edge)
    return cheapest


@inlined
def _merge_hopeless_buckets(
    first: Ints, second: Ints, totals: ClassTotals, shift: int, bounds: Floats, limit: float, keys: Ints
) -> tuple[int, bool]:
    """Make keys for the missing rows and for each run of hopeless buckets. `first` becomes a mask of the others."""
    n_keys, any_kept, a, b = 0, False, 0, 0
    for bucket in range(len(first)):
        kept = bucket > 0 and bounds[bucket] <= limit
        if not kept:
            a, b = a + first[bucket], b + second[bucket]
        if kept or bucket == 0 or bucket == len(first) - 1:
            rank = (bucket - kept) << shift
            n_keys = append_keys(keys, n_keys, rank, totals.classes[0], a)
            n_keys = append_keys(keys, n_keys, rank, totals.classes[1], b)
            a = b = 0
        first[bucket] = kept
        any_kept |= kept
    return n_keys, any_kept
