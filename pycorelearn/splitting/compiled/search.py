"""The entry to the compiled search: what it needs for a table and for a thread, and trying one attribute."""

import math
from typing import NamedTuple

import numpy as np

from pycorelearn._jit import Floats, Ints, inlined, routine
from pycorelearn.estimators.counts import NO_SPLIT, ScoreContext, total
from pycorelearn.estimators.scoring import Estimator
from pycorelearn.splitting.compiled.best_split import NO_CUT, BestSplit, offer_exact
from pycorelearn.splitting.compiled.bounds import MAX_BUCKET_BITS
from pycorelearn.splitting.compiled.entries import ClassTotals
from pycorelearn.splitting.compiled.many_levels import is_mostly_empty, score_occupied_levels
from pycorelearn.splitting.compiled.nominal import DivisionRules, LevelWorkspace, count_levels, score_branches
from pycorelearn.splitting.compiled.numeric import CutWorkspace, search_numeric
from pycorelearn.splitting.compiled.quick_scores import QuickScores
from pycorelearn.splitting.compiled.ranks import RankedColumns
from pycorelearn.splitting.compiled.sorting import MAX_DIGIT_BITS


class SplitSearch(NamedTuple):
    """What stays the same for every node of every tree."""

    columns: RankedColumns
    quick: QuickScores
    division: DivisionRules
    # For attrEval, since some estimators give a senseless score to an attribute with an empty level.
    skip_empty_levels: bool
    # Whether the estimator is one of ours, of which `many_levels.py` knows what it makes of empty levels.
    is_built_in: bool = False


class Workspace(NamedTuple):
    """One thread's scratch arrays."""

    totals: ClassTotals
    best_split: BestSplit
    cuts: CutWorkspace
    levels: LevelWorkspace


def new_workspace(search: SplitSearch, n_entries: int, n_classes: int) -> Workspace:
    n_levels = int(search.columns.n_levels.max(initial=0))
    n_keys = n_entries + 2**MAX_BUCKET_BITS + 2
    n_cells = max(2**MAX_DIGIT_BITS, n_classes * 2**MAX_BUCKET_BITS)

    def integers(*sizes: int) -> list[Ints]:
        return [np.empty(size, dtype=np.int64) for size in sizes]

    keys, spare, known, left, place = integers(n_keys, n_keys, n_classes, n_classes, 3)
    order, sizes = integers(n_levels, n_levels)
    cells, (best, offered, sides) = np.empty(n_cells, dtype=np.int32), np.empty((3, 2, n_classes))
    goes_left, trial = np.empty((2, n_levels), dtype=np.bool_)
    return Workspace(
        ClassTotals(*integers(n_classes, n_classes, n_classes)),
        BestSplit(np.empty(2), place, best, offered),
        CutWorkspace(keys, spare, cells, np.empty(n_keys), known, left, np.empty(n_classes)),
        LevelWorkspace(np.empty((n_levels, n_classes)), goes_left, trial, order, sides, np.empty(n_classes), sizes),
    )


@inlined
def offer_attribute(
    entries: Ints,
    totals: ClassTotals,
    attribute: int,
    search: SplitSearch,
    estimator: Estimator,
    context: ScoreContext,
    work: Workspace,
) -> float:
    """Offer the attribute's best split to `work.best_split`, and return its score, or NO_SPLIT if it has none.

    A numeric attribute's score is returned as NaN, since it is worked out only if it turns out to be needed.
    """
    ranks, top_rank, best = search.columns.ranks[attribute], search.columns.top_rank[attribute], work.best_split
    if not search.columns.n_levels[attribute]:
        min_side = search.division.min_side
        has_valid_cut = search_numeric(
            entries, totals, ranks, top_rank, attribute, min_side, search.quick, estimator, context, best, work.cuts
        )
        return math.nan if has_valid_cut else NO_SPLIT
    counts = work.levels.counts[:top_rank]
    if search.is_built_in and not search.skip_empty_levels and is_mostly_empty(top_rank, len(entries)):
        score = score_occupied_levels(entries, ranks, counts, estimator, context, work.cuts, work.levels.order)
    else:
        count_levels(entries, ranks, counts)
        n_branches = _close_gaps(counts) if search.skip_empty_levels else top_rank
        score = score_branches(counts[:n_branches], estimator, context)
    offer_exact(best, estimator, context, score, attribute, NO_CUT)
    return score


@routine
def _close_gaps(counts: Floats) -> int:
    """Move the levels that have rows to the front, and return their number."""
    n_occupied = 0
    for level in range(len(counts)):
        if total(counts[level]) > 0:
            for label in range(counts.shape[1]):
                counts[n_occupied, label] = counts[level, label]
            n_occupied += 1
    return n_occupied
