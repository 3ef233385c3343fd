"""The entry to the compiled search: what it needs for a table and for a thread, and trying one attribute."""

import math
from typing import NamedTuple

import numpy as np

from pycorelearn._jit import Floats, Ints, inlined, routine
from pycorelearn.estimators.counts import NO_SPLIT, ScoreContext, total
from pycorelearn.estimators.scoring import Estimator
from pycorelearn.splitting.compiled.best_split import NO_CUT, BestSplit, offer_exact
from pycorelearn.splitting.compiled.cut_scores import Judge
from pycorelearn.splitting.compiled.cut_table import AT_ONCE, CutWorkspace, new_cut_workspace
from pycorelearn.splitting.compiled.entries import ClassTotals
from pycorelearn.splitting.compiled.many_levels import is_mostly_empty, score_occupied_levels
from pycorelearn.splitting.compiled.nominal import DivisionRules, LevelWorkspace, count_levels, score_branches
from pycorelearn.splitting.compiled.numeric import search_numeric, survey
from pycorelearn.splitting.compiled.quick_scores import QuickScores
from pycorelearn.splitting.compiled.ranks import RankedColumns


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
    attributes: Ints  # [plane]: those that are offered together
    ways: Ints  # [plane]: how each is searched


def new_workspace(search: SplitSearch, n_entries: int, n_classes: int) -> Workspace:
    n_levels = int(search.columns.n_levels.max(initial=0))

    def integers(*sizes: int) -> list[Ints]:
        return [np.empty(size, dtype=np.int64) for size in sizes]

    place, order, sizes = integers(3, n_levels, n_levels)
    best, offered, sides = np.empty((3, 2, n_classes))
    goes_left, trial = np.empty((2, n_levels), dtype=np.bool_)
    return Workspace(
        ClassTotals(*integers(n_classes, n_classes)),
        BestSplit(np.empty(2), place, best, offered),
        new_cut_workspace(n_entries, n_classes, has_tables=len(search.quick.class_terms) > 0),
        LevelWorkspace(np.empty((n_levels, n_classes)), goes_left, trial, order, sides, np.empty(n_classes), sizes),
        *integers(AT_ONCE, AT_ONCE),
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
    work.attributes[0] = attribute
    return offer_attributes(entries, totals, 1, search, estimator, context, work)[1]


@inlined
def offer_attributes(
    entries: Ints,
    totals: ClassTotals,
    count: int,
    search: SplitSearch,
    estimator: Estimator,
    context: ScoreContext,
    work: Workspace,
) -> tuple[int, float]:
    """The same for the first few of `work.attributes`. Returns how many have a split, and the score of the last."""
    judge = Judge(search.quick, estimator, context, work.best_split, totals.classes, search.division.min_side)
    attributes, columns, plane, n_valid, score = work.attributes[:count], search.columns, 0, 0, NO_SPLIT
    floor = survey(entries, columns, attributes, work.ways, judge, work.cuts)
    while plane < count:
        if columns.n_levels[attributes[plane]]:
            score = _offer_levels(entries, attributes[plane], search, estimator, context, work)
            n_done, n_split = 1, int(score != NO_SPLIT)
        else:
            n_done, n_split = search_numeric(
                entries, totals, columns, attributes, work.ways, plane, floor, judge, work.cuts
            )
            score = math.nan if n_split else NO_SPLIT
        plane, n_valid = plane + n_done, n_valid + n_split
    return n_valid, score


@inlined
def _offer_levels(
    entries: Ints, attribute: int, search: SplitSearch, estimator: Estimator, context: ScoreContext, work: Workspace
) -> float:
    ranks, top_rank, best = search.columns.ranks[attribute], search.columns.top_rank[attribute], work.best_split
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
