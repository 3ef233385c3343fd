"""The split of a node by MSEofMean, as `RegressionNode` finds it, for kernels that take many nodes in a call."""

import math
from typing import NamedTuple

import numpy as np

from pycorelearn._jit import Bools, Floats, Ints, routine
from pycorelearn.data.table import Table
from pycorelearn.estimators.binning import drop_repeats
from pycorelearn.estimators.counts import NO_SPLIT
from pycorelearn.estimators.quicksort import sort_pairs
from pycorelearn.estimators.regression.leaders import score_leaders
from pycorelearn.estimators.regression.settings import RegressionScoring
from pycorelearn.estimators.regression.variance import safe_origin, score_two_ways, search_columns
from pycorelearn.estimators.sampling import fill_evaluation_sample
from pycorelearn.random.r_stream import Stream
from pycorelearn.splitting.candidates import first_divisions


class VarianceSearch(NamedTuple):
    """What stays the same in every node."""

    values: Floats
    n_levels: Ints
    target: Floats
    n_evaluation_rows: int
    is_binary: bool
    n_sampled_cuts: int
    n_divisions: Ints  # [attribute]: those that binary evaluation scores
    goes_left: Bools  # [level of each attribute in turn, division]


class VarianceWorkspace(NamedTuple):
    places: Ints  # 0, 1, 2, ...
    sample: Ints
    spare: Ints
    columns: Floats  # [attribute, row of the sample], flat
    target: Floats  # [row of the sample]
    weights: Floats
    distinct: Floats  # a column's values
    tried_cuts: Floats
    tried_scores: Floats
    scores: Floats  # [attribute]
    cuts: Floats  # [attribute]
    leader: Floats  # the best score
    goes_left: Bools  # [level]


def variance_search(table: Table, settings: RegressionScoring) -> VarianceSearch:
    limit, is_binary = settings.n_scored_divisions, bool(settings.binary_evaluation)
    divisions = [first_divisions(n_levels, limit) for n_levels in table.n_levels.tolist()] if is_binary else []
    n_divisions = np.array([len(each) for each in divisions], dtype=np.int64)
    goes_left = np.zeros((table.n_levels.sum(), n_divisions.max(initial=0)), dtype=np.bool_)
    for own, end in zip(divisions, table.n_levels.cumsum().tolist(), strict=False):
        goes_left[end - own.shape[1] : end, : len(own)] = own.T
    options = settings.n_evaluation_rows, is_binary, settings.n_sampled_cuts
    return VarianceSearch(table.values, table.n_levels, table.target, *options, n_divisions, goes_left)


def variance_workspace(search: VarianceSearch, n_rows: int) -> VarianceWorkspace:
    """For nodes of up to so many rows."""
    n_attributes, n_tried = len(search.n_levels), max(n_rows, search.goes_left.shape[1])
    integers, columns = np.empty((2, n_rows), dtype=np.int64), np.empty(n_attributes * n_rows)
    by_row, by_attribute = np.empty((5, n_tried)), np.empty((2, n_attributes))
    goes_left = np.empty(search.n_levels.max(initial=0), dtype=np.bool_)
    return VarianceWorkspace._make(
        [np.arange(n_rows), *integers, columns, *by_row, *by_attribute, np.empty(1), goes_left]
    )


@routine
def choose_split(
    rows: Ints, row_weights: Floats, search: VarianceSearch, stream: Stream, work: VarianceWorkspace
) -> tuple[int, float]:
    """The best attribute, or -1, and its threshold. Levels are left in `work.goes_left` instead."""
    size = fill_evaluation_sample(stream, work.places[: len(rows)], search.n_evaluation_rows, work.spare, work.sample)
    columns = work.columns[: len(search.n_levels) * size].reshape((len(search.n_levels), size))
    target, weights, scores, cuts = work.target[:size], work.weights[:size], work.scores, work.cuts
    for i, place in enumerate(work.sample[:size]):
        work.sample[i], weights[i] = rows[place], row_weights[place]
    _gather(search, work.sample[:size], columns, target)
    if search.is_binary:
        _score_as_binary(columns, target, weights, search, stream, work)
    else:
        work.leader[0] = -math.inf
        score_leaders(columns, search.n_levels, target, weights, work.leader, scores, cuts, work.goes_left)
    best, best_score = -1, NO_SPLIT
    for attribute, score in enumerate(scores):
        if score > best_score:
            best, best_score = attribute, score
    if best < 0:
        return best, math.nan
    for level in range(search.n_levels[best]):
        work.goes_left[level] = False
    alone, cuts[0] = slice(best, best + 1), math.nan
    search_columns(columns[alone], search.n_levels[alone], target, weights, True, scores, cuts, work.goes_left)
    return best, cuts[0]


@routine
def _gather(search: VarianceSearch, rows: Ints, columns: Floats, target: Floats) -> None:
    for attribute in range(len(columns)):
        for i, row in enumerate(rows):
            columns[attribute, i] = search.values[attribute, row]
    lowest, highest = math.inf, -math.inf
    for row in rows:
        lowest, highest = min(lowest, search.target[row]), max(highest, search.target[row])
    for i, row in enumerate(rows):
        target[i] = search.target[row] - safe_origin(lowest, highest)


@routine
def _score_as_binary(
    columns: Floats, target: Floats, weights: Floats, search: VarianceSearch, stream: Stream, work: VarianceWorkspace
) -> None:
    first_level = 0
    for attribute, n_levels in enumerate(search.n_levels):
        n_cuts = 0 if n_levels else _sample_cuts(columns[attribute], search.n_sampled_cuts, stream, work)
        cuts, scores = work.tried_cuts[:n_cuts], work.tried_scores[: n_cuts + search.n_divisions[attribute]]
        if len(scores):
            score_two_ways(columns[attribute], cuts, search.goes_left[first_level:], target, weights, scores)
        work.scores[attribute], first_level = NO_SPLIT, first_level + n_levels
        for score in scores:
            work.scores[attribute] = max(work.scores[attribute], score)


@routine
def _sample_cuts(column: Floats, n_sampled: int, stream: Stream, work: VarianceWorkspace) -> int:
    """List some of the distinct values, but never the largest, and return their number. 0 asks for all."""
    n_known = 0
    for value in column:
        work.distinct[n_known], n_known = value, n_known + (not math.isnan(value))
    sort_pairs(work.distinct[:n_known], work.spare[:n_known])
    gaps = work.places[: max(drop_repeats(work.distinct[:n_known]) - 1, 0)]
    n_cuts = fill_evaluation_sample(stream, gaps, n_sampled, work.spare, work.sample)
    for i in range(n_cuts):
        work.tried_cuts[i] = work.distinct[work.sample[i]]
    return n_cuts
