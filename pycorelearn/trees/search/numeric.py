"""The best cut of a numeric column.

Of m rows with a known value, a cut with j on the left is valid if min_side <= j < trunc(m - min_side) and its two
neighbours differ.
"""

import math
from typing import NamedTuple

from pycorelearn._jit import Floats, Ints, inlined, routine
from pycorelearn.estimators.counts import NO_SPLIT, ScoreContext
from pycorelearn.estimators.scoring import Estimator
from pycorelearn.trees.entries import Tally, class_of, count_of, head_of
from pycorelearn.trees.ranks import MISSING_RANK
from pycorelearn.trees.search import bounds
from pycorelearn.trees.search.leader import NO_CUT, QUICK, Cut, Leader, challenge_with_exact, challenge_with_quick
from pycorelearn.trees.search.screen import TOLERANCE, Screen, base_and_scale, class_cost, row_weight, size_cost
from pycorelearn.trees.search.sorting import count_keys, gather_keys, sort_keys

# Counting beats sorting while there are no more than this many cells for each of the node's entries.
CELLS_PER_ENTRY = 4
_ROWS_IN_CACHE = 200_000


class CutSpace(NamedTuple):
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
    tally: Tally,
    ranks: Ints,
    top_rank: int,
    attribute: int,
    min_side: float,
    screen: Screen,
    estimator: Estimator,
    context: ScoreContext,
    leader: Leader,
    space: CutSpace,
) -> bool:
    """Let the column's best cut challenge the leader, and return whether it has a valid cut at all."""
    screened, has_valid_cut = len(screen.class_terms) > 0, False
    _warm_the_cache(entries, ranks, space.spare)
    if (top_rank + 1) * len(tally.classes) <= min(CELLS_PER_ENTRY * len(entries), len(space.cells)) and top_rank < 512:
        n_keys = count_keys(entries, tally, ranks, top_rank, space.cells, space.keys)
    else:
        if screened and len(tally.classes) == 2 and len(entries) >= bounds.MIN_ENTRIES and min_side > 0:
            to_beat = leader.scores[QUICK]
            n_keys, has_valid_cut = bounds.promising_keys(
                entries, tally, ranks, top_rank, screen, min_side, to_beat, space.cells, space.costs, space.keys
            )
        else:
            n_keys = gather_keys(entries, ranks, space.keys)
        sort_keys(space.keys[:n_keys], 2 * top_rank if has_valid_cut else top_rank, space.spare, space.cells)
    if n_keys == 0:
        return has_valid_cut
    n_missing, rows = _set_missing_aside(space.keys[:n_keys], tally, space)
    if rows <= 1:
        return False
    keys = space.keys[n_missing:n_keys]
    if min_side == 0:
        # CORElearn then also tries the cut below the smallest value, which has nothing on its left.
        _write_counts(leader.challenger, tally, space)
        score = estimator(leader.challenger, context)
        challenge_with_exact(leader, estimator, context, score, attribute, (MISSING_RANK, head_of(keys[0])))
        has_valid_cut = score > NO_SPLIT
    if not screened:
        _write_counts(leader.challenger, tally, space)
        score, cut = _score_every_cut(keys, rows, min_side, estimator, context, leader.challenger)
        challenge_with_exact(leader, estimator, context, score, attribute, cut)
        return has_valid_cut or score > NO_SPLIT
    cheapest, base, scale = _screen_cuts(keys, rows, min_side, tally, screen, space)
    if cheapest < math.inf and (base - cheapest) / scale >= leader.scores[QUICK] - TOLERANCE:
        _empty_the_left(tally, space)
        for i in range(len(keys) - 1):
            space.left[class_of(keys[i])] += count_of(keys[i])
            if space.costs[i] <= cheapest + TOLERANCE * scale:
                _write_counts(leader.challenger, tally, space)
                score = (base - space.costs[i]) / scale
                challenge_with_quick(leader, estimator, context, score, attribute, _cut_after(keys, i))
    return has_valid_cut or cheapest < math.inf


@inlined
def _warm_the_cache(entries: Ints, ranks: Ints, scratch: Ints) -> None:
    """In a pass of its own the processor waits for many scattered ranks at once, as it cannot while counting."""
    if len(ranks) > _ROWS_IN_CACHE:
        gather_keys(entries, ranks, scratch)


@inlined
def _cut_after(keys: Ints, i: int) -> Cut:
    return head_of(keys[i]), head_of(keys[i + 1])


@inlined
def _empty_the_left(tally: Tally, space: CutSpace) -> None:
    for label in tally.classes:
        space.left[label] = 0


@inlined
def _set_missing_aside(keys: Ints, tally: Tally, space: CutSpace) -> tuple[int, int]:
    """Count each class's known rows. Returns the number of keys to skip, and of known rows."""
    rows = 0
    for slot in range(len(tally.classes)):
        space.known[tally.classes[slot]] = tally.weights[slot]
        space.left[tally.classes[slot]] = 0
        rows += tally.weights[slot]
    i = 0
    while i < len(keys) and head_of(keys[i]) == MISSING_RANK:
        space.known[class_of(keys[i])] -= count_of(keys[i])
        rows -= count_of(keys[i])
        i += 1
    return i, rows


@routine
def _write_counts(counts: Floats, tally: Tally, space: CutSpace) -> None:
    for label in range(counts.shape[1]):
        counts[0, label] = counts[1, label] = 0.0
    for label in tally.classes:
        counts[0, label], counts[1, label] = space.left[label], space.known[label] - space.left[label]


@inlined
def _score_every_cut(
    keys: Ints, rows: int, min_side: float, estimator: Estimator, context: ScoreContext, counts: Floats
) -> tuple[float, Cut]:
    """The first best score and its cut. `counts` starts with every row on the right."""
    best, best_cut, left, too_many = NO_SPLIT, NO_CUT, 0, int(rows - min_side)
    for i in range(len(keys) - 1):
        counts[0, class_of(keys[i])] += count_of(keys[i])
        counts[1, class_of(keys[i])] -= count_of(keys[i])
        left += count_of(keys[i])
        if head_of(keys[i]) != head_of(keys[i + 1]) and min_side <= left < too_many:
            score = estimator(counts, context)
            if score > best:
                best, best_cut = score, _cut_after(keys, i)
    return best, best_cut


@inlined
def _screen_cuts(
    keys: Ints, rows: int, min_side: float, tally: Tally, screen: Screen, space: CutSpace
) -> tuple[float, float, float]:
    """Note the cost of the cut after each key, infinite if it is invalid. Returns the least, the base and the scale."""
    classes = weight = 0.0
    for label in tally.classes:
        space.row_weights[label] = row_weight(screen, space.known[label])
        classes += space.row_weights[label] * class_cost(screen, 0, space.known[label])
        weight += space.row_weights[label] * space.known[label]
    base, scale = base_and_scale(screen, rows, classes, len(space.known))
    cheapest, left, left_weight, too_many = math.inf, 0, 0.0, int(rows - min_side)
    for i in range(len(keys) - 1):
        label, count = class_of(keys[i]), count_of(keys[i])
        before, known = space.left[label], space.known[label]
        space.left[label] = before + count
        moved = class_cost(screen, before + count, known) - class_cost(screen, before, known)
        classes += space.row_weights[label] * moved
        left, left_weight = left + count, left_weight + space.row_weights[label] * count
        cost = math.inf
        if head_of(keys[i]) != head_of(keys[i + 1]) and min_side <= left < too_many:
            cost = size_cost(screen, left, rows, left_weight, weight) - classes
        space.costs[i], cheapest = cost, min(cheapest, cost)
    return cheapest, base, scale
