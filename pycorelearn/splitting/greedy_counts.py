"""`searches.greedy_cuts` for an estimator of counts, compiled.

Most estimators add up a term for each bin. What a cut gains then changes only when its own bin is divided, so the gains
are kept, and the estimator sees the whole table only for the cuts that gain about as much as the best.
"""

from typing import NamedTuple

import numpy as np

from pycorelearn._jit import Floats, Ints, inlined, kernel, routine
from pycorelearn.estimators import impurity, mdl, uniform
from pycorelearn.estimators.counts import NO_SPLIT, ScoreContext, largest, total
from pycorelearn.estimators.scoring import Estimator, Scoring
from pycorelearn.random.r_stream import Stream
from pycorelearn.splitting.compiled.nominal import score_branches
from pycorelearn.splitting.compiled.quick_scores import TOLERANCE, QuickScores, quick_score
from pycorelearn.splitting.compiled.ranks import value_of_rank
from pycorelearn.splitting.compiled.sampled_cuts import (
    NodeValues,
    count_between,
    list_values,
    sample_cuts,
    threshold_of,
)
from pycorelearn.splitting.compiled.search import SplitSearch, Workspace

_SUMS_OVER_BINS = (
    *(impurity.information_gain, impurity.gini_gain, impurity.accuracy_gain, impurity.dkm_gain, mdl.description_gain),
    *(impurity.equal_entropy, impurity.equal_gini, impurity.equal_dkm),
    *(uniform.uniform_entropy, uniform.uniform_gini, uniform.uniform_dkm, uniform.uniform_accuracy),
)
# N_BEST of the N_FIXED cuts are the best discretization. A step that was broken off has come as far as PLACE.
# EFFORT counts the cells and rows that were visited, and whoever watches it sets it back.
N_WAITING, N_FIXED, N_BEST, PLACE, WINNER, EFFORT = _PROGRESS = range(6)
BEST, OF_WINNER = range(2)


class GreedyRules(NamedTuple):
    n_sampled: int  # cuts; 0 for all
    lookahead: int
    max_bins: int  # 0 for no limit
    sums_over_bins: bool


def greedy_rules(scoring: Scoring, n_sampled: int, lookahead: int, max_bins: int = 0) -> GreedyRules:
    return GreedyRules(int(n_sampled), int(lookahead), int(max_bins), scoring.function in _SUMS_OVER_BINS)


class Discretization(NamedTuple):
    """One that is under way. The cuts that wait are the first in `values.cuts`."""

    values: NodeValues
    gains: Floats  # [place of a waiting cut]; all 0 unless the estimator sums over bins
    thresholds: Floats  # in the order in which they were fixed
    ends: Ints  # [bin]: the cut that ends it
    table: Floats  # scratch, [bin, class]
    progress: Ints  # [one of _PROGRESS]
    scores: Floats  # [BEST, OF_WINNER]


def new_discretization(values: NodeValues) -> Discretization:
    size, progress = len(values.below) + 1, np.zeros(len(_PROGRESS), dtype=np.int64)
    table = np.empty((size, values.below.shape[1]))
    return Discretization(
        values, np.empty(size), np.empty(size), np.empty(size, np.int64), table, progress, np.empty(2)
    )


@kernel
def score_columns(
    entries: Ints,
    attributes: Ints,
    n_done: int,
    rules: GreedyRules,
    search: SplitSearch,
    estimator: Estimator,
    context: ScoreContext,
    stream: Stream,
    work: Workspace,
    state: Discretization,
    scores: Floats,
    most_effort: int,
) -> int:
    """Returns the number of attributes that are done. Pass it back as `n_done` until all are, and at first -1."""
    state.progress[EFFORT] = 0
    for i in range(max(n_done, 0), len(attributes)):
        if i != n_done:
            begin(entries, attributes[i], rules, search, estimator, context, stream, work, state)
        if not go_on(attributes[i], rules, search, estimator, context, state, most_effort):
            return i
        scores[i] = state.scores[BEST]
    return len(attributes)


@routine
def begin(
    entries: Ints,
    attribute: int,
    rules: GreedyRules,
    search: SplitSearch,
    estimator: Estimator,
    context: ScoreContext,
    stream: Stream,
    work: Workspace,
    state: Discretization,
) -> None:
    progress, n_values = state.progress, list_values(entries, search.columns, attribute, work, state.values)
    progress[N_WAITING] = sample_cuts(1, n_values, rules.n_sampled, stream, state.values)
    progress[N_FIXED] = progress[N_BEST] = progress[PLACE] = 0
    progress[EFFORT] += len(entries)
    state.scores[BEST] = state.scores[OF_WINNER] = NO_SPLIT
    state.ends[0] = n_values
    for place in range(progress[N_WAITING]):
        state.gains[place] = 0.0
    if rules.sums_over_bins:
        _note_gains(0, search.quick, estimator, context, state)


@routine
def go_on(
    attribute: int,
    rules: GreedyRules,
    search: SplitSearch,
    estimator: Estimator,
    context: ScoreContext,
    state: Discretization,
    most_effort: int,
) -> bool:
    """Returns whether the discretization is finished, with its score in `state.scores[BEST]`."""
    progress = state.progress
    while progress[EFFORT] <= most_effort:
        n_fixed = progress[N_FIXED]
        if n_fixed - progress[N_BEST] > rules.lookahead or not progress[N_WAITING] or n_fixed + 1 == rules.max_bins:
            return True
        if not _find_winner(estimator, context, state, most_effort):
            return False
        if state.scores[OF_WINNER] == NO_SPLIT:
            return True
        lower_bin = _fix_winner(attribute, search, state)
        for each in range(lower_bin, lower_bin + 2 * rules.sums_over_bins):
            _note_gains(each, search.quick, estimator, context, state)
    return False


@inlined
def _find_winner(estimator: Estimator, context: ScoreContext, state: Discretization, most_effort: int) -> bool:
    """The first waiting cut with the best score. Returns False if the effort ran out before."""
    progress, gains = state.progress, state.gains[: state.progress[N_WAITING]]
    to_reach, table = largest(gains) - TOLERANCE, state.table[: progress[N_FIXED] + 2]
    for place in range(progress[PLACE], len(gains)):
        if gains[place] >= to_reach:
            _count_bins(state.values.below, state.ends[: len(table) - 1], state.values.cuts[place], table)
            score = score_branches(table, estimator, context)
            if score > state.scores[OF_WINNER]:
                progress[WINNER], state.scores[OF_WINNER] = place, score
            progress[PLACE], progress[EFFORT] = place + 1, progress[EFFORT] + table.size
            if progress[EFFORT] > most_effort:
                return False
    progress[EFFORT] += len(gains)
    return True


@inlined
def _count_bins(below: Floats, ends: Ints, extra: int, table: Floats) -> None:
    """Of the bins with these ascending `ends` and one more, which is not beyond the last."""
    start = 0
    for i in range(len(ends) + 1):
        end = min(max(extra, ends[i - 1] if i else 0), ends[min(i, len(ends) - 1)])
        count_between(below, start, end, table[i])
        start = end


@inlined
def _fix_winner(attribute: int, search: SplitSearch, state: Discretization) -> int:
    """Returns the lower of the two bins that it makes."""
    progress, values, ends = state.progress, state.values, state.ends
    winner, last, new_bin = progress[WINNER], progress[N_WAITING] - 1, progress[N_FIXED] + 1
    cut = values.cuts[winner]
    state.thresholds[new_bin - 1] = threshold = threshold_of(cut, search.columns, attribute, values)
    cut += threshold == value_of_rank(search.columns, attribute, values.ranks[cut])  # a midpoint can round up
    values.cuts[winner], state.gains[winner] = values.cuts[last], state.gains[last]
    progress[N_WAITING], progress[N_FIXED], progress[PLACE] = last, new_bin, 0
    if state.scores[OF_WINNER] > state.scores[BEST]:
        state.scores[BEST], progress[N_BEST] = state.scores[OF_WINNER], new_bin
    state.scores[OF_WINNER] = NO_SPLIT
    while new_bin and ends[new_bin - 1] >= cut:
        ends[new_bin], new_bin = ends[new_bin - 1], new_bin - 1
    ends[new_bin] = cut
    return new_bin


@routine
def _note_gains(
    own: int, quick: QuickScores, estimator: Estimator, context: ScoreContext, state: Discretization
) -> None:
    """Of the waiting cuts in one bin: by the quick score of its two parts, or with all other rows as a third."""
    below, parts, start, end = state.values.below, state.table[:3], state.ends[own - 1] if own else 0, state.ends[own]
    every_row, is_quick = below[state.ends[state.progress[N_FIXED]]], len(quick.class_terms) > 0 and not quick.balanced
    for label in range(len(every_row)):
        parts[0, label], parts[1, label] = 0.0, below[end, label] - below[start, label]
        parts[2, label] = every_row[label] - parts[1, label]
    share, undivided = total(parts[1]) / total(every_row), 0.0 if is_quick else estimator(parts, context)
    for place, cut in enumerate(state.values.cuts[: state.progress[N_WAITING]]):
        if start < cut <= end:
            count_between(below, start, cut, parts[0])
            count_between(below, cut, end, parts[1])
            state.gains[place] = (
                share * quick_score(quick, parts[:2]) if is_quick else estimator(parts, context) - undivided
            )
            state.progress[EFFORT] += parts.size
