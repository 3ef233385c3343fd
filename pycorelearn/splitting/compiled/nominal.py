"""Scoring a nominal column with one branch per level, and dividing the winner's levels in two."""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

from pycorelearn._jit import Bools, Floats, Ints, inlined, routine
from pycorelearn.estimators.counts import NO_SPLIT, ScoreContext, sum_branches, total
from pycorelearn.estimators.scoring import Estimator
from pycorelearn.random.r_stream import Stream, next_between, next_uniform, pass_over
from pycorelearn.splitting.compiled.entries import class_of, count_of, head_of
from pycorelearn.splitting.compiled.quick_scores import TOLERANCE, QuickScores, quick_score
from pycorelearn.splitting.compiled.ranks import MISSING_RANK

Judging = TypeVar("Judging")
# From the counts by [side, class]. It may give NO_SPLIT for a score that is below the second argument.
ScoreSides = Callable[[Floats, float, Judging], float]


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
    known: Floats  # [class]
    sizes: Ints  # [level]: its rows


@routine
def count_levels(entries: Ints, ranks: Ints, counts: Floats) -> None:
    for cell in range(counts.size):
        counts.flat[cell] = 0.0
    for entry in entries:
        rank = ranks[head_of(entry)]
        if rank != MISSING_RANK:
            counts[rank - 1, class_of(entry)] += count_of(entry)


@routine
def weigh_levels(entries: Ints, ranks: Ints, sizes: Ints) -> None:
    for level in range(len(sizes)):
        sizes[level] = 0
    for entry in entries:
        rank = ranks[head_of(entry)]
        if rank != MISSING_RANK:
            sizes[rank - 1] += count_of(entry)


@routine
def score_branches(counts: Floats, estimator: Estimator, context: ScoreContext) -> float:
    """The estimator's score, or NO_SPLIT unless two branches have rows."""
    occupied = 0
    for branch in range(len(counts)):
        occupied += total(counts[branch]) > 0
        if occupied == 2:
            return estimator(counts, context)
    return NO_SPLIT


@inlined
def commonest_level(sizes: Ints) -> int:
    most = level = 0
    for i in range(len(sizes)):
        most = max(most, sizes[i])
    while sizes[level] < most:
        level += 1
    return level


@inlined
def is_divided_at_random(n_levels: int, rules: DivisionRules) -> bool:
    """That takes as many draws as there are levels."""
    return n_levels > max(rules.max_greedy, 2)


@inlined
def divide_node_levels(
    entries: Ints,
    ranks: Ints,
    n_levels: int,
    rules: DivisionRules,
    quick: QuickScores,
    estimator: Estimator,
    context: ScoreContext,
    stream: Stream,
    work: LevelWorkspace,
) -> None:
    """As `divide_levels`, from a node's entries. A random division, of what may be many levels, needs no classes."""
    if is_divided_at_random(n_levels, rules):
        weigh_levels(entries, ranks, work.sizes[:n_levels])
        divide_at_random(work.sizes[:n_levels], rules.min_side, 0.0, stream, work.order, work.goes_left)
    else:
        count_levels(entries, ranks, work.counts[:n_levels])
        divide_levels(work.counts[:n_levels], rules, quick, estimator, context, stream, work)


@routine
def divide_levels(
    counts: Floats,
    rules: DivisionRules,
    quick: QuickScores,
    estimator: Estimator,
    context: ScoreContext,
    stream: Stream,
    work: LevelWorkspace,
) -> None:
    """Mark in `work.goes_left` the levels for the left branch, or none if no division will do. Fills `work.sizes`."""
    for level in range(len(counts)):
        work.sizes[level] = total(counts[level])
    if len(counts) == 2:
        work.goes_left[0], work.goes_left[1] = True, False
    elif len(counts) > rules.max_greedy:
        divide_at_random(work.sizes[: len(counts)], rules.min_side, 0.0, stream, work.order, work.goes_left)
    else:
        search_divisions(counts, rules, score_if_promising, (quick, estimator, context), work)


@inlined
def search_divisions(
    counts: Floats, rules: DivisionRules, score_sides: ScoreSides[Judging], judge: Judging, work: LevelWorkspace
) -> None:
    """Exhaustively or greedily, given `work.sizes`."""
    for level in range(len(counts)):
        work.goes_left[level] = work.trial[level] = False
    sum_branches(counts, work.known)
    if len(counts) <= rules.max_exhaustive:
        _try_every_subset(counts, rules.min_side, score_sides, judge, work)
    else:
        _move_levels_greedily(counts, rules.min_side, score_sides, judge, work)


@routine
def score_if_promising(sides: Floats, to_beat: float, judge: tuple[QuickScores, Estimator, ScoreContext]) -> float:
    """As `score_branches`, but NO_SPLIT if the quick score shows that it is below `to_beat`."""
    quick, estimator, context = judge
    if len(quick.class_terms) and not quick.balanced and quick_score(quick, sides) < to_beat - TOLERANCE:
        return NO_SPLIT
    return score_branches(sides, estimator, context)


@inlined
def count_subset(counts: Floats, members: Ints, work: LevelWorkspace, n_levels: int) -> None:
    """Fill `work.sides`, given `work.known`. A subset with more than half of the levels goes right."""
    side = int(len(members) > n_levels // 2)
    for label in range(len(work.known)):
        rows = 0.0
        for level in members:
            rows += counts[level, label]
        work.sides[side, label], work.sides[1 - side, label] = rows, work.known[label] - rows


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
    counts: Floats, min_side: float, score_sides: ScoreSides[Judging], judge: Judging, work: LevelWorkspace
) -> None:
    n_levels, best, n_allowed, size = len(counts), NO_SPLIT, 0, 0
    for _ in range(2 ** (n_levels - 1) - 1):
        size = next_subset(work.order, size, n_levels)
        members = work.order[:size]
        if best > NO_SPLIT and _repeats_earlier_sides(members, work.sizes[:n_levels]):
            continue
        count_subset(counts, members, work, n_levels)
        if total(work.sides[0]) >= min_side and total(work.sides[1]) > min_side:
            score = score_sides(work.sides, best, judge)
            n_allowed += 1
            if score > best or n_allowed == 1:  # a lone candidate is taken whatever it scores
                for level in range(n_levels):
                    work.goes_left[level] = size > n_levels // 2
                for level in members:
                    work.goes_left[level] = size <= n_levels // 2
            best = score if score > best else best
    if n_allowed > 1 and best == NO_SPLIT:
        for level in range(n_levels):
            work.goes_left[level] = False


@inlined
def _repeats_earlier_sides(members: Ints, sizes: Ints) -> bool:
    """Whether a member has no rows, and the subset without it goes to the same side."""
    has_empty = False
    for place in range(1, len(members)):
        has_empty |= sizes[members[place]] == 0
    return has_empty and len(members) != len(sizes) // 2 + 1


@inlined
def _move_left(row: Floats, sides: Floats, sign: float) -> None:
    for label in range(len(row)):
        sides[0, label] += sign * row[label]
        sides[1, label] -= sign * row[label]


@inlined
def _move_levels_greedily(
    counts: Floats, min_side: float, score_sides: ScoreSides[Judging], judge: Judging, work: LevelWorkspace
) -> None:
    """Move the best level left, again and again. Keep the best step with enough rows a side, or else the latest."""
    count_subset(counts, work.order[:0], work, len(counts))
    best = NO_SPLIT
    for _ in range(len(counts) - 1):
        step_score, step_level, has_tried_empty = NO_SPLIT, -1, False
        for level in range(len(counts)):
            if not (work.trial[level] or (has_tried_empty and work.sizes[level] == 0)):
                has_tried_empty |= work.sizes[level] == 0
                _move_left(counts[level], work.sides, 1.0)
                score = score_sides(work.sides, step_score, judge)
                _move_left(counts[level], work.sides, -1.0)
                if score > step_score:
                    step_score, step_level = score, level
        if step_level < 0:
            return
        work.trial[step_level] = True
        _move_left(counts[step_level], work.sides, 1.0)
        large_enough = min(total(work.sides[0]), total(work.sides[1])) >= min_side
        if step_score > best and (large_enough or best == NO_SPLIT):
            for level in range(len(counts)):
                work.goes_left[level] = work.trial[level]
            best = step_score if large_enough else best


@routine
def divide_at_random(
    sizes: Ints, min_side: float, taken: float, stream: Stream, order: Ints, goes_left: Bools
) -> float:
    """Add levels in random order until `taken` reaches a random number of rows, which is returned.

    CORElearn first shuffles all levels but the last. The draws for those that are never reached are only passed over.
    """
    last, rows = len(sizes) - 1, 0
    for level in range(len(sizes)):
        order[level], goes_left[level], rows = sizes[level] << 32 | level, False, rows + sizes[level]
    wanted = min_side + next_uniform(stream) * (rows / 2.0 - min_side)
    for place in range(len(sizes)):
        other = (next_between(stream, place, last) if place < last else last) & 0x7FFFFFFF
        drawn, order[other] = order[other], order[place]  # a size travels with its level, which spares a cache miss
        taken += drawn >> 32
        goes_left[drawn & 0x7FFFFFFF] = taken != rows
        if taken == rows or taken >= wanted:
            pass_over(stream, max(last - place - 1, 0))
            break
    return wanted
