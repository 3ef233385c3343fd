"""The best cut among sorted keys, for an estimator without tables of its terms."""

import math

from pycorelearn._jit import Floats, Ints, inlined
from pycorelearn.estimators.batches import BATCH_SIZE, SCORES, row_of, score_batch
from pycorelearn.estimators.counts import NO_SPLIT, ScoreContext
from pycorelearn.estimators.scoring import Estimator
from pycorelearn.splitting.compiled.cut_scores import Judge, open_batch, place_in_batch
from pycorelearn.splitting.compiled.cut_table import CutWorkspace, whole_vectors
from pycorelearn.splitting.compiled.entries import at, class_of, count_of, head_of

Walk = tuple[int, int, bool]  # the next key, the rows before it, and whether a valid cut lies just there


@inlined
def _move_left(key: int, counts: Floats) -> None:
    counts[0, class_of(key)] += count_of(key)
    counts[1, class_of(key)] -= count_of(key)


@inlined
def score_corners(keys: Ints, rows: int, judge: Judge, work: CutWorkspace) -> tuple[float, int, float]:
    """Score the valid cuts, except those between two valid cuts in a run of one class, if the estimator has corners.

    `best_split.offered` starts with every row on the right. A cut that is passed over, or has only a rough score, gets
    about the most that it could score in `table.scores`, and any other NaN. Returns the first best score, the key
    before its cut, and the highest of those ceilings.
    """
    ceilings, scored, in_batches = work.table.scores, work.cells, open_batch(len(keys), judge, work.batch)
    best, best_key, top, latest, latest_key, walk = NO_SPLIT, 0, -math.inf, math.inf, 0, (0, 0, False)
    while walk[0] < len(keys) - 1:
        n_scored, walk = _score_next_corners(keys, rows, walk, in_batches, judge, work)
        for place in range(n_scored):
            i, follows_cut, score = scored[2 * place], scored[2 * place + 1], work.batch[SCORES, place]
            if score > best:
                best, best_key = score, i
            if judge.quick.is_rough:
                ceilings[at(i)], top = score, max(top, best)
            score = score if score > NO_SPLIT else math.inf
            for passed in range(latest_key + 1, i if follows_cut else 0):
                ceilings[at(passed)] = max(latest, score)
                top = max(top, latest, score)
            latest, latest_key = score, i
    return best, best_key, top


@inlined
def _score_next_corners(
    keys: Ints, rows: int, walk: Walk, in_batches: bool, judge: Judge, work: CutWorkspace
) -> tuple[int, Walk]:
    """Score up to a batch of cuts. `work.cells` gets for each its key, and whether a valid cut comes just before it."""
    quick, estimator, context, best_split, classes, min_side = judge
    counts, batch, has_corners = best_split.offered, work.batch, len(classes) <= quick.corner_classes
    (i, left, follows_cut), n_scored, too_many = walk, 0, int(rows - min_side)
    while i < len(keys) - 1 and n_scored < BATCH_SIZE:
        _move_left(keys[at(i)], counts)
        left, work.table.scores[at(i)] = left + count_of(keys[at(i)]), math.nan
        is_cut = head_of(keys[at(i)]) != head_of(keys[at(i + 1)]) and min_side <= left < too_many
        if is_cut and not (has_corners and follows_cut and _run_goes_on(keys, i, too_many - left)):
            if in_batches:
                for slot in range(len(classes)):
                    place, label = place_in_batch(slot, judge), at(classes[slot])
                    batch[row_of(0, place), n_scored] = counts[0, label]
                    batch[row_of(1, place), n_scored] = counts[1, label]
            else:
                batch[SCORES, n_scored] = estimator(counts, context)
            work.cells[at(2 * n_scored)], work.cells[at(2 * n_scored + 1)], n_scored = i, follows_cut, n_scored + 1
        i, follows_cut = i + 1, is_cut
    if in_batches and n_scored:
        score_batch(batch, whole_vectors(n_scored), estimator, context)
    return n_scored, (i, left, follows_cut)


@inlined
def _run_goes_on(keys: Ints, i: int, room: int) -> bool:
    """Whether the next key is of the same class, and has a valid cut after it."""
    if i + 2 >= len(keys) or class_of(keys[i]) != class_of(keys[i + 1]):
        return False
    return head_of(keys[i + 1]) != head_of(keys[i + 2]) and count_of(keys[i + 1]) < room


@inlined
def score_the_rest(
    keys: Ints,
    ceilings: Floats,
    to_reach: float,
    best: float,
    best_key: int,
    estimator: Estimator,
    context: ScoreContext,
    counts: Floats,
) -> tuple[float, int]:
    """Score the cuts whose ceilings might tie with the best, or beat it by rounding."""
    for i in range(len(keys) - 1):
        _move_left(keys[i], counts)
        if ceilings[i] >= to_reach:
            score = estimator(counts, context)
            if score > best or (score == best and i < best_key):
                best, best_key = score, i
    return best, best_key
