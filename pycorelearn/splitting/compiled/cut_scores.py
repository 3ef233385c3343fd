"""Scoring the cuts of a table of cuts, by the quickest means that the estimator has, and offering the best."""

from typing import NamedTuple

from pycorelearn._jit import Floats, Ints, inlined, routine
from pycorelearn.estimators.batches import SCORES, score_batch
from pycorelearn.estimators.counts import NO_SPLIT, ScoreContext
from pycorelearn.estimators.scoring import Estimator
from pycorelearn.splitting.compiled.best_split import BestSplit, offer_exact, offer_quick
from pycorelearn.splitting.compiled.cut_table import CutTable, is_repeat, neighbours, valid_cuts, whole_vectors
from pycorelearn.splitting.compiled.entries import at, wide
from pycorelearn.splitting.compiled.quick_scores import (
    TOLERANCE,
    QuickScores,
    balanced_size_cost,
    base_and_scale,
    class_cost,
    row_weight,
    size_cost,
)

# Cuts in order need no score for a repeat. Of crossed ones, each two exchange their right sides.
IN_ORDER, IN_NO_ORDER, CROSSED = range(3)


class Judge(NamedTuple):
    """What scores the cuts of one node, and keeps the best."""

    quick: QuickScores
    estimator: Estimator
    context: ScoreContext
    best_split: BestSplit
    classes: Ints  # [slot]
    min_side: float


@inlined
def offer_cuts(n_cuts: int, attribute: int, to_beat: float, judge: Judge, table: CutTable, batch: Floats) -> bool:
    """Offer those that may be the best of the table, unless they cannot win. Returns whether any is valid."""
    quick, estimator, context, best_split, classes, min_side = judge
    start, stop = valid_cuts(table.sizes, n_cuts, min_side)
    is_quick = len(quick.class_terms) > 0
    if is_quick:
        score_by_tables(start, stop, len(classes), quick, len(context.totals), table)
    else:
        score_by_estimator(start, stop, IN_ORDER, judge, table, batch)
    best = highest(table.scores, start, stop)
    for cut in range(start, stop if best > NO_SPLIT and best >= to_beat - TOLERANCE else 0):
        score = table.scores[at(cut)]
        if score >= best - TOLERANCE * is_quick and not is_repeat(cut, table.sizes):
            ranks = neighbours(cut, table)
            if not is_quick:
                offer_exact(best_split, estimator, context, score, attribute, ranks)
                break
            _write_counts(cut, cut, classes, table.left, table.known, best_split.offered)
            offer_quick(best_split, estimator, context, score, attribute, ranks)
    return best > NO_SPLIT


@inlined
def highest(scores: Floats, start: int, stop: int) -> float:
    best = NO_SPLIT
    for cut in range(start, stop):
        best = scores[at(cut)] if scores[at(cut)] > best else best
    return best


@inlined
def score_by_tables(start: int, stop: int, n_slots: int, quick: QuickScores, n_classes: int, table: CutTable) -> None:
    """Fill in that part of `table.scores`, with quick ones."""
    left, sizes, _, scores, known, row_weights = table
    rows, weight, unsplit = 0, 0.0, 0.0
    for slot in range(n_slots):
        row_weights[slot] = row_weight(quick, known[slot])
        rows, weight = rows + known[slot], weight + row_weights[slot] * known[slot]
        unsplit += row_weights[slot] * class_cost(quick, 0, known[slot])
    base, scale = base_and_scale(quick, rows, unsplit, n_classes)
    # Two classes stand outside the loops over slots, which in most nodes then have nothing to do.
    second = min(1, n_slots - 1)
    weights, totals = (row_weights[0], row_weights[second] * second), (known[0], known[second])
    if quick.balanced:  # the logarithms get a loop of their own, which the compiler can vectorise
        own = scores[start : start + whole_vectors(stop - start)]
        for i in range(len(own)):
            first = (start + i) * n_slots
            left_weight = weights[0] * left[at(first)] + weights[1] * left[at(first + second)]
            for slot in range(2, n_slots):
                left_weight += row_weights[slot] * left[at(first + slot)]
            own[i] = left_weight
        for i in range(len(own)):
            own[i] = balanced_size_cost(own[i], weight)
    for cut in range(start, stop):
        first = cut * n_slots
        gain = base - (scores[at(cut)] if quick.balanced else size_cost(quick, wide(sizes[at(cut)]), rows))
        gain += weights[0] * class_cost(quick, wide(left[at(first)]), totals[0])
        gain += weights[1] * class_cost(quick, wide(left[at(first + second)]), totals[1])
        for slot in range(2, n_slots):
            gain += row_weights[slot] * class_cost(quick, wide(left[at(first + slot)]), known[slot])
        scores[at(cut)] = gain * (1 / scale)


@inlined
def score_by_estimator(start: int, stop: int, kind: int, judge: Judge, table: CutTable, batch: Floats) -> None:
    """The same with exact ones. A cut without a score gets NO_SPLIT."""
    left, known, counts, crossed = table.left, table.known, judge.best_split.offered, int(kind == CROSSED)
    while start < stop:
        n_tables = min(stop - start, batch.shape[1])
        if judge.quick.in_batches and len(judge.classes) == 2:
            for i in range(n_tables):
                cut, other = start + i, start + (i ^ crossed)
                batch[0, i], batch[2, i] = left[at(2 * cut)], known[0] - left[at(2 * other)]
                batch[1, i], batch[3, i] = left[at(2 * cut + 1)], known[1] - left[at(2 * other + 1)]
            score_batch(batch, whole_vectors(n_tables), judge.estimator, judge.context)
        else:
            for i in range(n_tables):
                batch[SCORES, i] = NO_SPLIT
                if not (kind == IN_ORDER and is_repeat(start + i, table.sizes)):
                    _write_counts(start + i, start + (i ^ crossed), judge.classes, left, known, counts)
                    batch[SCORES, i] = judge.estimator(counts, judge.context)
        for i in range(n_tables):
            table.scores[at(start + i)] = batch[SCORES, i] if batch[SCORES, i] > NO_SPLIT else NO_SPLIT
        start += n_tables


@routine
def _write_counts(cut: int, right_of: int, classes: Ints, left: Ints, known: Ints, counts: Floats) -> None:
    for cell in range(counts.size):
        counts.flat[cell] = 0.0
    for slot in range(len(classes)):
        counts[0, at(classes[slot])] = left[at(cut * len(classes) + slot)]
        counts[1, at(classes[slot])] = known[slot] - left[at(right_of * len(classes) + slot)]
