"""Scoring the cuts of a table of cuts, by the quickest means that the estimator has, and offering the best."""

from typing import NamedTuple

from pycorelearn._jit import Floats, Ints, inlined, routine
from pycorelearn.estimators.batches import SCORES, score_batch
from pycorelearn.estimators.counts import NO_SPLIT, ScoreContext
from pycorelearn.estimators.scoring import Estimator
from pycorelearn.splitting.compiled.best_split import BestSplit, offer_exact, offer_quick
from pycorelearn.splitting.compiled.cut_table import CutWorkspace, is_repeat, neighbours, valid_cuts
from pycorelearn.splitting.compiled.entries import at
from pycorelearn.splitting.compiled.quick_scores import (
    TOLERANCE,
    QuickScores,
    base_and_scale,
    class_cost,
    row_weight,
    size_cost,
)


class Judge(NamedTuple):
    """What scores the cuts of one node, and keeps the best."""

    quick: QuickScores
    estimator: Estimator
    context: ScoreContext
    best_split: BestSplit
    classes: Ints  # [slot]
    min_side: float


@inlined
def offer_cuts(n_cuts: int, n_slots: int, attribute: int, to_beat: float, judge: Judge, work: CutWorkspace) -> bool:
    """Offer those that may be the best of the table, unless they cannot win. Returns whether any is valid."""
    quick, estimator, context, best_split, classes, min_side = judge
    start, stop = valid_cuts(work.sizes, n_cuts, min_side)
    score_cuts(start, stop, n_slots, True, judge, work)
    best, is_quick = highest(work.scores, start, stop), len(quick.class_terms) > 0
    for cut in range(start, stop if best > NO_SPLIT and best >= to_beat - TOLERANCE else 0):
        score = work.scores[at(cut)]
        if score >= best - TOLERANCE * is_quick and not is_repeat(cut, work.sizes):
            if is_quick:
                _write_counts(cut, cut, classes, work.left, work.known, best_split.offered)
                offer_quick(best_split, estimator, context, score, attribute, neighbours(cut, work))
            else:
                offer_exact(best_split, estimator, context, score, attribute, neighbours(cut, work))
    return best > NO_SPLIT


@inlined
def highest(scores: Floats, start: int, stop: int) -> float:
    best = NO_SPLIT
    for cut in range(start, stop):
        best = scores[at(cut)] if scores[at(cut)] > best else best
    return best


@inlined
def score_cuts(start: int, stop: int, n_slots: int, in_order: bool, judge: Judge, work: CutWorkspace) -> None:
    """Fill in that part of `work.scores`, given `work.known`. If the cuts are `in_order`, repeats may go without."""
    if len(judge.quick.class_terms):
        _score_by_tables(start, stop, n_slots, judge.quick, len(judge.context.totals), work)
    else:
        score_by_estimator(start, stop, in_order, 0, judge, work)


@inlined
def _score_by_tables(
    start: int, stop: int, n_slots: int, quick: QuickScores, n_classes: int, work: CutWorkspace
) -> None:
    known, row_weights, rows, weight, unsplit = work.known, work.row_weights, 0, 0.0, 0.0
    for slot in range(n_slots):
        row_weights[slot] = row_weight(quick, known[slot])
        rows, weight = rows + known[slot], weight + row_weights[slot] * known[slot]
        unsplit += row_weights[slot] * class_cost(quick, 0, known[slot])
    base, scale = base_and_scale(quick, rows, unsplit, n_classes)
    for cut in range(start, stop):
        left_weight, classes = 0.0, base
        for slot in range(n_slots):
            own, each = work.left[at(cut * n_slots + slot)], row_weights[slot] if quick.balanced else 1.0
            left_weight += each * own
            classes += each * class_cost(quick, own, known[slot])
        work.scores[at(cut)] = (classes - size_cost(quick, work.sizes[at(cut)], rows, left_weight, weight)) * (
            1 / scale
        )


@routine
def score_by_estimator(start: int, stop: int, in_order: bool, crossed: int, judge: Judge, work: CutWorkspace) -> None:
    """If `crossed` is 1, each two cuts exchange their right sides. A cut without a score gets NO_SPLIT."""
    left, known, batch, counts = work.left, work.known, work.batch, judge.best_split.offered
    in_batches = judge.quick.in_batches and len(judge.classes) == 2
    while start < stop:
        n_tables = min(stop - start, batch.shape[1])
        if in_batches:
            for i in range(n_tables):
                cut, other = start + i, start + (i ^ crossed)
                batch[0, i], batch[2, i] = left[at(2 * cut)], known[0] - left[at(2 * other)]
                batch[1, i], batch[3, i] = left[at(2 * cut + 1)], known[1] - left[at(2 * other + 1)]
            score_batch(batch, n_tables, judge.estimator, judge.context)
        else:
            for i in range(n_tables):
                batch[SCORES, i] = NO_SPLIT
                if not (in_order and is_repeat(start + i, work.sizes)):
                    _write_counts(start + i, start + (i ^ crossed), judge.classes, left, known, counts)
                    batch[SCORES, i] = judge.estimator(counts, judge.context)
        for i in range(n_tables):
            work.scores[at(start + i)] = batch[SCORES, i] if batch[SCORES, i] > NO_SPLIT else NO_SPLIT
        start += n_tables


@routine
def _write_counts(cut: int, right_of: int, classes: Ints, left: Ints, known: Ints, counts: Floats) -> None:
    for cell in range(counts.size):
        counts.flat[cell] = 0.0
    for slot in range(len(classes)):
        counts[0, at(classes[slot])] = left[at(cut * len(classes) + slot)]
        counts[1, at(classes[slot])] = known[slot] - left[at(right_of * len(classes) + slot)]
