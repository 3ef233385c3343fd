"""The best cut among the sorted keys of a node with any number of classes, which move left one by one.

A table of these cuts would cost as much for each class as this does in all.
"""

import math

from pycorelearn._jit import Floats, Ints, inlined, routine
from pycorelearn.estimators.counts import NO_SPLIT
from pycorelearn.splitting.compiled.best_split import QUICK, Cut, offer_exact, offer_quick
from pycorelearn.splitting.compiled.cut_scores import Judge
from pycorelearn.splitting.compiled.cut_table import CutTable, CutWorkspace
from pycorelearn.splitting.compiled.entries import ClassTotals, class_of, count_of, head_of
from pycorelearn.splitting.compiled.exact_cuts import score_corners, score_the_rest
from pycorelearn.splitting.compiled.quick_scores import (
    TOLERANCE,
    QuickScores,
    balanced_size_cost,
    base_and_scale,
    class_cost,
    row_weight,
    size_cost,
)
from pycorelearn.splitting.compiled.ranks import MISSING_RANK
from pycorelearn.splitting.compiled.side_sums import note_rough_scores


@inlined
def sweep_keys(keys: Ints, totals: ClassTotals, attribute: int, judge: Judge, work: CutWorkspace) -> bool:
    """Offer the best cut, and return whether any is valid. `table.left`, `known` and `row_weights` go by class here."""
    (_, estimator, context, best_split, _, min_side), table = judge, work.table
    n_missing, rows = _set_missing_aside(keys, totals, table)
    if rows <= 1:
        return False
    keys, has_valid_cut = keys[n_missing:], False
    if min_side == 0:
        _write_counts(best_split.offered, totals, table)
        score = estimator(best_split.offered, context)
        offer_exact(best_split, estimator, context, score, attribute, (MISSING_RANK, head_of(keys[0])))
        has_valid_cut = score > NO_SPLIT
    return _offer_cuts(keys, rows, totals, attribute, judge, work, work.batch) or has_valid_cut


@inlined
def _offer_cuts(
    keys: Ints, rows: int, totals: ClassTotals, attribute: int, judge: Judge, work: CutWorkspace, batch: Floats | None
) -> bool:
    if batch is None:  # the compiler drops the other branch only if it is an argument that is tested
        return _offer_by_tables(keys, rows, totals, attribute, judge, work.table)
    return _offer_by_estimator(keys, rows, totals, attribute, judge, work)


@inlined
def _offer_by_tables(keys: Ints, rows: int, totals: ClassTotals, attribute: int, judge: Judge, table: CutTable) -> bool:
    quick, estimator, context, best_split, _, min_side = judge
    cheapest, base, scale = _note_cut_costs(keys, rows, min_side, totals, quick, table)
    if cheapest < math.inf and (base - cheapest) / scale >= best_split.scores[QUICK] - TOLERANCE:
        _empty_the_left(totals, table)
        for i in range(len(keys) - 1):
            table.left[class_of(keys[i])] += count_of(keys[i])
            if table.scores[i] <= cheapest + TOLERANCE * scale:
                _write_counts(best_split.offered, totals, table)
                score = (base - table.scores[i]) / scale
                offer_quick(best_split, estimator, context, score, attribute, _cut_after(keys, i))
    return cheapest < math.inf


@inlined
def _offer_by_estimator(
    keys: Ints, rows: int, totals: ClassTotals, attribute: int, judge: Judge, work: CutWorkspace
) -> bool:
    quick, estimator, context, best_split, classes, min_side = judge
    has_sums, i = len(quick.sides.terms) > 0, 0
    if has_sums:
        score = top = note_rough_scores(keys, rows, min_side, classes, quick.sides, work.table)
        _empty_the_left(totals, work.table)
    else:
        _write_counts(best_split.offered, totals, work.table)
        score, i, top = score_corners(keys, rows, judge, work)
    has_score, to_reach = score > NO_SPLIT, max(score, best_split.scores[QUICK]) - TOLERANCE
    score = NO_SPLIT if has_sums or quick.is_rough else score
    if top >= to_reach:
        _write_counts(best_split.offered, totals, work.table)
        score, i = score_the_rest(keys, work.table.scores, to_reach, score, i, estimator, context, best_split.offered)
    if score > NO_SPLIT:
        offer_exact(best_split, estimator, context, score, attribute, _cut_after(keys, i))
    return has_score or score > NO_SPLIT


@inlined
def _cut_after(keys: Ints, i: int) -> Cut:
    return head_of(keys[i]), head_of(keys[i + 1])


@inlined
def _empty_the_left(totals: ClassTotals, table: CutTable) -> None:
    for label in totals.classes:
        table.left[label] = 0


@inlined
def _set_missing_aside(keys: Ints, totals: ClassTotals, table: CutTable) -> tuple[int, int]:
    """Count each class's known rows. Returns the number of keys to skip, and of known rows."""
    rows = 0
    for slot in range(len(totals.classes)):
        table.known[totals.classes[slot]] = totals.weights[slot]
        table.left[totals.classes[slot]] = 0
        rows += totals.weights[slot]
    i = 0
    while i < len(keys) and head_of(keys[i]) == MISSING_RANK:
        table.known[class_of(keys[i])] -= count_of(keys[i])
        rows -= count_of(keys[i])
        i += 1
    return i, rows


@routine
def _write_counts(counts: Floats, totals: ClassTotals, table: CutTable) -> None:
    for label in range(counts.shape[1]):
        counts[0, label] = counts[1, label] = 0.0
    for label in totals.classes:
        counts[0, label], counts[1, label] = table.left[label], table.known[label] - table.left[label]


@inlined
def _note_cut_costs(
    keys: Ints, rows: int, min_side: float, totals: ClassTotals, quick: QuickScores, table: CutTable
) -> tuple[float, float, float]:
    """Note the cost of the cut after each key, infinite if it is invalid. Returns the least, the base and the scale."""
    classes = weight = 0.0
    for label in totals.classes:
        table.row_weights[label] = row_weight(quick, table.known[label])
        classes += table.row_weights[label] * class_cost(quick, 0, table.known[label])
        weight += table.row_weights[label] * table.known[label]
    base, scale = base_and_scale(quick, rows, classes, len(table.known))
    cheapest, left, left_weight, too_many = math.inf, 0, 0.0, int(rows - min_side)
    for i in range(len(keys) - 1):
        label, count = class_of(keys[i]), count_of(keys[i])
        before, known = table.left[label], table.known[label]
        table.left[label] = before + count
        moved = class_cost(quick, before + count, known) - class_cost(quick, before, known)
        classes += table.row_weights[label] * moved
        left, left_weight = left + count, left_weight + table.row_weights[label] * count
        cost = math.inf
        if head_of(keys[i]) != head_of(keys[i + 1]) and min_side <= left < too_many:
            cost = (
                balanced_size_cost(left_weight, weight) if quick.balanced else size_cost(quick, left, rows)
            ) - classes
        table.scores[i], cheapest = cost, min(cheapest, cost)
    return cheapest, base, scale
