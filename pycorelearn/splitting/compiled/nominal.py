"""Scoring a nominal column with one branch per level, and dividing the winner's levels in two."""

from typing import NamedTuple

from pycorelearn._jit import Bools, Floats, Ints, inlined, routine
from pycorelearn.estimators.counts import NO_SPLIT, ScoreContext, total
from pycorelearn.estimators.scoring import Estimator
from pycorelearn.random.r_stream import Stream, next_between, next_uniform
from pycorelearn.splitting.compiled.entries import class_of, count_of, head_of
from pycorelearn.splitting.compiled.ranks import MISSING_RANK


class DivisionRules(NamedTuple):
    min_side: float
    max_exhaustive: int  # try every subset of up to this many levels
    max_greedy: int  # above this many levels, draw a subset at random


class LevelWorkspace(NamedTuple):
    """Scratch arrays, long enough for the column with the most levels."""

    counts: Floats  # [level, class]
    goes_left: Bools  # [level]: the result of a division
    trial: Bools  # [level]
    order: Ints  # [level]
    sides: Floats  # [side, class]


@routine
def count_levels(entries: Ints, ranks: Ints, counts: Floats) -> None:
    for level in range(len(counts)):
        for label in range(counts.shape[1]):
            counts[level, label] = 0.0
    for entry in entries:
        rank = ranks[head_of(entry)]
        if rank != MISSING_RANK:
            counts[rank - 1, class_of(entry)] += count_of(entry)


@routine
def score_branches(counts: Floats, estimator: Estimator, context: ScoreContext) -> float:
    """The estimator's score, or NO_SPLIT unless two branches have rows."""
    occupied = 0
    for branch in range(len(counts)):
        occupied += total(counts[branch]) > 0
        if occupied == 2:
            return estimator(counts, context)
    return NO_SPLIT


@routine
def commonest_level(counts: Floats) -> int:
    best, best_weight = 0, 0.0
    for level in range(len(counts)):
        if total(counts[level]) > best_weight:
            best, best_weight = level, total(counts[level])
    return best


@routine
def divide_levels(
    counts: Floats,
    rules: DivisionRules,
    estimator: Estimator,
    context: ScoreContext,
    stream: Stream,
    work: LevelWorkspace,
) -> None:
    """Mark in `work.goes_left` the levels for the left branch. If no division will do, none is marked."""
    for level in range(len(counts)):
        work.goes_left[level] = work.trial[level] = False
    if len(counts) == 2:
        work.goes_left[0] = True
    elif len(counts) > rules.max_greedy:
        divide_at_random(counts, rules.min_side, 0.0, stream, work)
    elif len(counts) <= rules.max_exhaustive:
        _try_every_subset(counts, rules.min_side, estimator, context, work)
    else:
        _move_levels_greedily(counts, rules.min_side, estimator, context, work)


@routine
def _count_sides(counts: Floats, on_left: Bools, sides: Floats) -> None:
    for label in range(counts.shape[1]):
        sides[0, label] = sides[1, label] = 0.0
    for level in range(len(counts)):
        for label in range(counts.shape[1]):
            sides[0 if on_left[level] else 1, label] += counts[level, label]


@inlined
def _accept_trial(work: LevelWorkspace, n_levels: int) -> None:
    for level in range(n_levels):
        work.goes_left[level] = work.trial[level]


@routine
def next_subset(members: Ints, size: int, n_levels: int) -> int:
    """Step to the next proper subset that holds level 0, by size and then lexicographically. Returns its size.

    Start from size 0; the result is 0 again after the last.
    """
    place = size - 1
    while place > 0 and members[place] == n_levels - size + place:
        place -= 1
    if place > 0:
        members[place] += 1
    else:
        members[0], place, size = 0, 0, size + 1
    for later in range(place + 1, size):
        members[later] = members[later - 1] + 1
    return size if size < n_levels else 0


@inlined
def _try_every_subset(
    counts: Floats, min_side: float, estimator: Estimator, context: ScoreContext, work: LevelWorkspace
) -> None:
    n_levels, best, n_allowed = len(counts), NO_SPLIT, 0
    size = next_subset(work.order, 0, n_levels)
    while size:
        members_left = size <= n_levels // 2
        for level in range(n_levels):
            work.trial[level] = not members_left
        for place in range(size):
            work.trial[work.order[place]] = members_left
        _count_sides(counts, work.trial, work.sides)
        if total(work.sides[0]) >= min_side and total(work.sides[1]) > min_side:
            score = score_branches(work.sides, estimator, context)
            n_allowed += 1
            if score > best or n_allowed == 1:  # a lone candidate is taken whatever it scores
                _accept_trial(work, n_levels)
            best = score if score > best else best
        size = next_subset(work.order, size, n_levels)
    if n_allowed > 1 and best == NO_SPLIT:
        for level in range(n_levels):
            work.goes_left[level] = False


@inlined
def _move_left(row: Floats, sides: Floats, sign: float) -> None:
    for label in range(len(row)):
        sides[0, label] += sign * row[label]
        sides[1, label] -= sign * row[label]


@inlined
def _move_levels_greedily(
    counts: Floats, min_side: float, estimator: Estimator, context: ScoreContext, work: LevelWorkspace
) -> None:
    """Move the best level left, again and again. Keep the best step with enough rows a side, or else the latest."""
    _count_sides(counts, work.trial, work.sides)
    best = NO_SPLIT
    for _ in range(len(counts) - 1):
        step_score, step_level = NO_SPLIT, -1
        for level in range(len(counts)):
            if not work.trial[level]:
                _move_left(counts[level], work.sides, 1.0)
                score = score_branches(work.sides, estimator, context)
                _move_left(counts[level], work.sides, -1.0)
                if score > step_score:
                    step_score, step_level = score, level
        if step_level < 0:
            return
        work.trial[step_level] = True
        _move_left(counts[step_level], work.sides, 1.0)
        large_enough = min(total(work.sides[0]), total(work.sides[1])) >= min_side
        if step_score > best and (large_enough or best == NO_SPLIT):
            _accept_trial(work, len(counts))
            best = step_score if large_enough else best


@routine
def divide_at_random(counts: Floats, min_side: float, taken: float, stream: Stream, work: LevelWorkspace) -> float:
    """Add levels in random order until `taken` reaches a random number of rows, which is returned.

    The last level is never shuffled.
    """
    n_levels, rows = len(counts), 0.0
    for level in range(n_levels):
        work.order[level] = level
        rows += total(counts[level])
    wanted = min_side + next_uniform(stream) * (rows / 2.0 - min_side)
    for place in range(n_levels - 1):
        other = next_between(stream, place, n_levels - 1)
        work.order[place], work.order[other] = work.order[other], work.order[place]
    for level in work.order[:n_levels]:
        taken += total(counts[level])
        if taken == rows:
            break
        work.goes_left[level] = True
        if taken >= wanted:
            break
    return wanted
