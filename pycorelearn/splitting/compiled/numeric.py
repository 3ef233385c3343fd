"""The best cut of a numeric column.

Of m rows with a known value, a cut with j on the left is valid if min_side <= j < trunc(m - min_side) and its two
neighbours differ.
"""

import math
from typing import NamedTuple

from pycorelearn._jit import Floats, Ints, inlined, routine
from pycorelearn.estimators.counts import NO_SPLIT, ScoreContext
from pycorelearn.estimators.scoring import Estimator
from pycorelearn.splitting.compiled import bounds
from pycorelearn.splitting.compiled.best_split import QUICK, BestSplit, Cut, offer_exact, offer_quick
from pycorelearn.splitting.compiled.entries import ClassTotals, class_of, count_of, head_of
from pycorelearn.splitting.compiled.exact_cuts import score_corners, score_the_rest
from pycorelearn.splitting.compiled.quick_scores import (
    TOLERANCE,
    QuickScores,
    base_and_scale,
    class_cost,
    row_weight,
    size_cost,
)
from pycorelearn.splitting.compiled.ranks import MISSING_RANK
from pycorelearn.splitting.compiled.sorting import count_keys, gather_keys, sort_keys

# Counting beats sorting while there are no more than this many cells for each of the node's entries.
CELLS_PER_ENTRY = 4
_ROWS_IN_CACHE = 200_000


class CutWorkspace(NamedTuple):
    """Scratch arrays."""

    keys: Ints
    spare: Ints
    cells: Ints
    costs: Floats  # [key] or [bucket]
    known: Ints  # [class]
    left: Ints  # [class]
    row_weights: Floats  # [class]


@routine
def search_numeric(
    entries: Ints,
    totals: ClassTotals,
    ranks: Ints,
    top_rank: int,
    attribute: int,
    min_side: float,
    quick: QuickScores,
    estimator: Estimator,
    context: ScoreContext,
    best_split: BestSplit,
    work: CutWorkspace,
) -> bool:
    """Offer the column's best cut to `best_split`, and return whether the column has a valid cut at all."""
    has_quick_scores, has_valid_cut = len(quick.class_terms) > 0, False
    has_corners = len(totals.classes) <= quick.corner_classes
    _warm_the_cache(entries, ranks, work.spare)
    if (top_rank + 1) * len(totals.classes) <= min(CELLS_PER_ENTRY * len(entries), len(work.cells)) and top_rank < 512:
        n_keys = count_keys(entries, totals, ranks, top_rank, work.cells, work.keys)
    else:
        if has_corners and len(totals.classes) == 2 and len(entries) >= bounds.MIN_ENTRIES and min_side > 0:
            to_beat, classes = best_split.scores[QUICK], (totals.classes[0], totals.classes[1])
            costing = bounds.Costing(quick, estimator, context, best_split.offered, classes)
            n_keys, has_valid_cut = bounds.promising_keys(
                entries, totals, ranks, top_rank, costing, min_side, to_beat, work.cells, work.costs, work.keys
            )
        else:
            n_keys = gather_keys(entries, ranks, work.keys)
        sort_keys(work.keys[:n_keys], 2 * top_rank if has_valid_cut else top_rank, work.spare, work.cells)
    if n_keys == 0:
        return has_valid_cut
    n_missing, rows = _set_missing_aside(work.keys[:n_keys], totals, work)
    if rows <= 1:
        return False
    keys = work.keys[n_missing:n_keys]
    if min_side == 0:
        # CORElearn then also tries the cut below the smallest value, which has nothing on its left.
        _write_counts(best_split.offered, totals, work)
        score = estimator(best_split.offered, context)
        offer_exact(best_split, estimator, context, score, attribute, (MISSING_RANK, head_of(keys[0])))
        has_valid_cut = score > NO_SPLIT
    if not has_quick_scores:
        score = _offer_by_estimator(
            keys, rows, totals, attribute, min_side, has_corners, estimator, context, best_split, work
        )
        return has_valid_cut or score > NO_SPLIT
    cheapest, base, scale = _note_cut_costs(keys, rows, min_side, totals, quick, work)
    if cheapest < math.inf and (base - cheapest) / scale >= best_split.scores[QUICK] - TOLERANCE:
        _empty_the_left(totals, work)
        for i in range(len(keys) - 1):
            work.left[class_of(keys[i])] += count_of(keys[i])
            if work.costs[i] <= cheapest + TOLERANCE * scale:
                _write_counts(best_split.offered, totals, work)
                score = (base - work.costs[i]) / scale
                offer_quick(best_split, estimator, context, score, attribute, _cut_after(keys, i))
    return has_valid_cut or cheapest < math.inf


@inlined
def _offer_by_estimator(
    keys: Ints,
    rows: int,
    totals: ClassTotals,
    attribute: int,
    min_side: float,
    has_corners: bool,
    estimator: Estimator,
    context: ScoreContext,
    best_split: BestSplit,
    work: CutWorkspace,
) -> float:
    """Offer the best cut, without quick scores. Returns NO_SPLIT if there is no valid one."""
    _write_counts(best_split.offered, totals, work)
    counts, ceilings = best_split.offered, work.costs
    score, i, top = score_corners(keys, rows, min_side, has_corners, estimator, context, counts, ceilings)
    to_reach = max(score, best_split.scores[QUICK]) - TOLERANCE
    if top >= to_reach:
        _write_counts(counts, totals, work)
        score, i = score_the_rest(keys, ceilings, to_reach, score, i, estimator, context, counts)
    if score > NO_SPLIT:
        offer_exact(best_split, estimator, context, score, attribute, _cut_after(keys, i))
    return score


@inlined
def _warm_the_cache(entries: Ints, ranks: Ints, scratch: Ints) -> None:
    """In a pass of its own the processor waits for many scattered ranks at once, as it cannot while counting."""
    if len(ranks) > _ROWS_IN_CACHE:
        gather_keys(entries, ranks, scratch)


@inlined
def _cut_after(keys: Ints, i: int) -> Cut:
    return head_of(keys[i]), head_of(keys[i + 1])


@inlined
def _empty_the_left(totals: ClassTotals, work: CutWorkspace) -> None:
    for label in totals.classes:
        work.left[label] = 0


@inlined
def _set_missing_aside(keys: Ints, totals: ClassTotals, work: CutWorkspace) -> tuple[int, int]:
    """Count each class's known rows. Returns the number of keys to skip, and of known rows."""
    rows = 0
    for slot in range(len(totals.classes)):
        work.known[totals.classes[slot]] = totals.weights[slot]
        work.left[totals.classes[slot]] = 0
        rows += totals.weights[slot]
    i = 0
    while i < len(keys) and head_of(keys[i]) == MISSING_RANK:
        work.known[class_of(keys[i])] -= count_of(keys[i])
        rows -= count_of(keys[i])
        i += 1
    return i, rows


@routine
def _write_counts(counts: Floats, totals: ClassTotals, work: CutWorkspace) -> None:
    for label in range(counts.shape[1]):
        counts[0, label] = counts[1, label] = 0.0
    for label in totals.classes:
        counts[0, label], counts[1, label] = work.left[label], work.known[label] - work.left[label]


@inlined
def _note_cut_costs(
    keys: Ints, rows: int, min_side: float, totals: ClassTotals, quick: QuickScores, work: CutWorkspace
) -> tuple[float, float, float]:
    """Note the cost of the cut after each key, infinite if it is invalid. Returns the least, the base and the scale."""
    classes = weight = 0.0
    for label in totals.classes:
        work.row_weights[label] = row_weight(quick, work.known[label])
        classes += work.row_weights[label] * class_cost(quick, 0, work.known[label])
        weight += work.row_weights[label] * work.known[label]
    base, scale = base_and_scale(quick, rows, classes, len(work.known))
    cheapest, left, left_weight, too_many = math.inf, 0, 0.0, int(rows - min_side)
    for i in range(len(keys) - 1):
        label, count = class_of(keys[i]), count_of(keys[i])
        before, known = work.left[label], work.known[label]
        work.left[label] = before + count
        moved = class_cost(quick, before + count, known) - class_cost(quick, before, known)
        classes += work.row_weights[label] * moved
        left, left_weight = left + count, left_weight + work.row_weights[label] * count
        cost = math.inf
        if head_of(keys[i]) != head_of(keys[i + 1]) and min_side <= left < too_many:
            cost = size_cost(quick, left, rows, left_weight, weight) - classes
        work.costs[i], cheapest = cost, min(cheapest, cost)
    return cheapest, base, scale
