"""The best cut among sorted keys, for an estimator without quick scores."""

import math

from pycorelearn._jit import Floats, Ints, inlined
from pycorelearn.estimators.counts import NO_SPLIT, ScoreContext
from pycorelearn.estimators.scoring import Estimator
from pycorelearn.splitting.compiled.entries import class_of, count_of, head_of


@inlined
def _move_left(key: int, counts: Floats) -> None:
    counts[0, class_of(key)] += count_of(key)
    counts[1, class_of(key)] -= count_of(key)


@inlined
def score_corners(
    keys: Ints,
    rows: int,
    min_side: float,
    has_corners: bool,
    estimator: Estimator,
    context: ScoreContext,
    counts: Floats,
    ceilings: Floats,
) -> tuple[float, int, float]:
    """Score the valid cuts, except those between two valid cuts in a run of one class, if the estimator has corners.

    `counts` starts with every row on the right. A cut that is passed over gets the most that it could score in
    `ceilings`, and any other NaN. Returns the first best score, the key before its cut, and the highest ceiling.
    """
    best, best_key, top, left, too_many = NO_SPLIT, 0, -math.inf, 0, int(rows - min_side)
    latest, latest_key, follows_cut = math.inf, 0, False
    for i in range(len(keys) - 1):
        _move_left(keys[i], counts)
        left, ceilings[i] = left + count_of(keys[i]), math.nan
        is_cut = head_of(keys[i]) != head_of(keys[i + 1]) and min_side <= left < too_many
        if is_cut and not (has_corners and follows_cut and _run_goes_on(keys, i, too_many - left)):
            score = estimator(counts, context)
            if score > best:
                best, best_key = score, i
            score = score if score > NO_SPLIT else math.inf
            for passed in range(latest_key + 1, i if follows_cut else 0):
                ceilings[passed] = max(latest, score)
                top = max(top, ceilings[passed])
            latest, latest_key = score, i
        follows_cut = is_cut
    return best, best_key, top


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
    """Score the cuts that were passed over but might tie with the best, or beat it by rounding."""
    for i in range(len(keys) - 1):
        _move_left(keys[i], counts)
        if ceilings[i] >= to_reach:
            score = estimator(counts, context)
            if score > best or (score == best and i < best_key):
                best, best_key = score, i
    return best, best_key
