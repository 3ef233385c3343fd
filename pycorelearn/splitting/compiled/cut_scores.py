"""Scoring the cuts of a table of cuts, by the quickest means that the estimator has, and offering the best."""

from typing import NamedTuple

from pycorelearn._jit import Floats, Ints, inlined, routine
from pycorelearn.estimators.batches import BATCH_SIZE, SCORES, row_of, score_batch
from pycorelearn.estimators.counts import NO_SPLIT, ScoreContext
from pycorelearn.estimators.scoring import Estimator
from pycorelearn.splitting.compiled.best_split import BestSplit, offer_exact, offer_quick
from pycorelearn.splitting.compiled.cut_table import CutTable, is_repeat, neighbours, valid_sizes, whole_vectors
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

# Cuts in order need no score if they repeat one or are invalid. Of crossed ones, each two exchange their right sides.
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
def offer_cuts(
    n_cuts: int, attributes: Ints, to_beat: float, judge: Judge, table: CutTable, batch: Floats | None
) -> int:
    """Offer those that may be the best of the table, unless they cannot win. Returns how many columns have a valid one.

    `attributes` is by plane.
    """
    quick, estimator, context, best_split, classes, _ = judge
    stop = max(n_cuts - 1, 0)
    score_cuts(0, stop, len(classes), IN_ORDER, judge, table, batch)
    best, n_valid = _strike_invalid(stop, judge, table)
    for cut in range(stop if best > NO_SPLIT and best >= to_beat - TOLERANCE else 0):
        score = table.scores[cut]
        if score >= best - TOLERANCE * quick.is_rough and not is_repeat(cut, table.sizes):
            attribute, ranks = attributes[at(table.planes[cut])], neighbours(cut, table)
            if not quick.is_rough:
                offer_exact(best_split, estimator, context, score, attribute, ranks)
                break
            _write_counts(cut, cut, classes, table.left, table.known, best_split.offered)
            offer_quick(best_split, estimator, context, score, attribute, ranks)
    return n_valid


@inlined
def _strike_invalid(last_cut: int, judge: Judge, table: CutTable) -> tuple[float, int]:
    """Take the scores from the cuts that are invalid. Returns the best that is left, and how many columns have any."""
    best, planes, (fewest, too_many) = NO_SPLIT, 0, valid_sizes(wide(table.sizes[last_cut]), judge.min_side)
    for cut in range(last_cut):
        score, is_valid = table.scores[cut], at(table.sizes[cut] - fewest) < at(max(too_many - fewest, 0))
        table.scores[cut] = score = score if is_valid else NO_SPLIT
        best, planes = score if score > best else best, planes | (score > NO_SPLIT) << table.planes[cut]
    return best, (planes & 1) + (planes >> 1 & 1) + (planes >> 2 & 1) + (planes >> 3)  # of AT_ONCE bits


@inlined
def score_cuts(
    start: int, stop: int, n_slots: int, kind: int, judge: Judge, table: CutTable, batch: Floats | None
) -> None:
    """Fill in that part of `table.scores`."""
    if batch is None:
        _score_by_tables(start, stop, n_slots, judge.quick, len(judge.context.totals), table)
    else:
        _score_by_estimator(start, stop, n_slots, kind, judge, table, batch)


@inlined
def _score_by_tables(start: int, stop: int, n_slots: int, quick: QuickScores, n_classes: int, table: CutTable) -> None:
    left, sizes, _, _, left_weights, scores, known, row_weights = table
    rows, weight, unsplit = 0, 0.0, 0.0
    for slot in range(n_slots):
        row_weights[slot] = row_weight(quick, known[slot])
        rows, weight = rows + known[slot], weight + row_weights[slot] * known[slot]
        unsplit += row_weights[slot] * class_cost(quick, 0, known[slot])
    base, scale = base_and_scale(quick, rows, unsplit, n_classes)
    inverse = 1 / max(scale, 1.0)  # no value may be known
    # Two classes stand outside the loops over slots, which in most nodes then have nothing to do.
    second = min(1, n_slots - 1)
    weights, totals = (row_weights[0], row_weights[second] * second), (known[0], known[second])
    for cut in range(start, stop):
        first = cut * n_slots
        one, other = wide(left[at(first)]), wide(left[at(first + second)])
        gain = base + weights[0] * class_cost(quick, one, totals[0]) + weights[1] * class_cost(quick, other, totals[1])
        left_weight = weights[0] * one + weights[1] * other
        for slot in range(2, n_slots):
            own = wide(left[at(first + slot)])
            gain += row_weights[at(slot)] * class_cost(quick, own, known[at(slot)])
            left_weight += row_weights[at(slot)] * own
        if quick.balanced:
            scores[at(cut)], left_weights[at(cut)] = gain, left_weight
        else:
            scores[at(cut)] = (gain - size_cost(quick, wide(sizes[at(cut)]), rows)) * inverse
    # The logarithms get a loop of their own, which the compiler can vectorise.
    for cut in range(start, start + whole_vectors(stop - start) * quick.balanced):
        scores[at(cut)] = (scores[at(cut)] - balanced_size_cost(left_weights[at(cut)], weight)) * inverse


@inlined
def _score_by_estimator(
    start: int, stop: int, n_slots: int, kind: int, judge: Judge, table: CutTable, batch: Floats
) -> None:
    """A cut without a score gets NO_SPLIT."""
    left, known, counts, crossed = table.left, table.known, judge.best_split.offered, int(kind == CROSSED)
    in_batches = open_batch(stop - start, judge, batch)
    fewest, too_many = valid_sizes(wide(table.sizes[stop]), judge.min_side)  # if the cuts are in order
    while start < stop:
        n_tables = min(stop - start, BATCH_SIZE)
        if in_batches:
            if n_slots == 2:  # with a step that it knows, the compiler reads many cuts at once
                _fill_batch(start, n_tables, 2, judge, table, batch)
            else:
                _fill_batch(start, n_tables, n_slots, judge, table, batch)
            for place in range(judge.quick.batch_classes * crossed):
                right = row_of(1, place)
                for i in range(0, n_tables, 2):
                    batch[right, i], batch[right, i + 1] = batch[right, i + 1], batch[right, i]
            score_batch(batch, whole_vectors(n_tables), judge.estimator, judge.context)
        else:
            for i in range(n_tables):
                batch[SCORES, i] = NO_SPLIT
                is_valid = fewest <= table.sizes[start + i] < too_many
                if kind != IN_ORDER or (is_valid and not is_repeat(start + i, table.sizes)):
                    _write_counts(start + i, start + (i ^ crossed), judge.classes, left, known, counts)
                    batch[SCORES, i] = judge.estimator(counts, judge.context)
        for i in range(n_tables):
            table.scores[at(start + i)] = batch[SCORES, i] if batch[SCORES, i] > NO_SPLIT else NO_SPLIT
        start += n_tables


@inlined
def _fill_batch(start: int, n_tables: int, n_slots: int, judge: Judge, table: CutTable, batch: Floats) -> None:
    for slot in range(n_slots):
        place, known = place_in_batch(slot, judge), float(table.known[slot])
        for i in range(n_tables):
            batch[row_of(0, place), i] = left = table.left[at((start + i) * n_slots + slot)]
            batch[row_of(1, place), i] = known - left


@inlined
def open_batch(n_tables: int, judge: Judge, batch: Floats) -> bool:
    """Whether the node's cuts can be scored in batches. If so, the classes that it lacks are given no rows."""
    n_slots, n_places = len(judge.classes), judge.quick.batch_classes
    for row in range(1, 1 + 2 * n_places if n_slots < n_places else 0):
        for i in range(min(whole_vectors(n_tables), BATCH_SIZE)):
            batch[row, i] = 0.0
    return n_slots <= n_places


@inlined
def place_in_batch(slot: int, judge: Judge) -> int:
    """If a batch has no place for every class, the estimator is one that cares only for their order."""
    return judge.classes[at(slot)] if judge.quick.batch_classes == len(judge.context.totals) else slot


@routine
def _write_counts(cut: int, right_of: int, classes: Ints, left: Ints, known: Ints, counts: Floats) -> None:
    for cell in range(counts.size):
        counts.flat[cell] = 0.0
    for slot in range(len(classes)):
        counts[0, at(classes[slot])] = left[at(cut * len(classes) + slot)]
        counts[1, at(classes[slot])] = known[slot] - left[at(right_of * len(classes) + slot)]
