"""The split of a node by MSEofMean, as `RegressionNode` finds it, for kernels that take many nodes in a call."""

import math
from typing import NamedTuple

import numpy as np

from pycorelearn._jit import Bools, Floats, Ints, inlined, kernel, read_only
from pycorelearn.data.table import Table
from pycorelearn.estimators.binning import drop_repeats
from pycorelearn.estimators.counts import NO_SPLIT
from pycorelearn.estimators.quicksort import sort_pairs
from pycorelearn.estimators.regression.leaders import score_leaders
from pycorelearn.estimators.regression.settings import RegressionScoring
from pycorelearn.estimators.regression.variance import safe_origin, score_two_ways, search_columns
from pycorelearn.estimators.sampling import sample_or_all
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
    most_rows_without_draws: int


def variance_search(table: Table, settings: RegressionScoring) -> VarianceSearch:
    limit, is_binary = settings.n_scored_divisions, settings.binary_evaluation
    divisions = [first_divisions(n_levels, limit) for n_levels in table.n_levels.tolist()] if is_binary else []
    n_divisions = np.array([len(each) for each in divisions], dtype=np.int64)
    goes_left = np.zeros((table.n_levels.sum(), n_divisions.max(initial=0)), dtype=np.bool_)
    for own, end in zip(divisions, table.n_levels.cumsum().tolist(), strict=False):
        goes_left[end - own.shape[1] : end, : len(own)] = own.T
    quiet = settings.n_evaluation_rows or table.n_rows
    if is_binary and settings.n_sampled_cuts and not table.n_levels.all():
        quiet = min(quiet, settings.n_sampled_cuts + 1)
    options = settings.n_evaluation_rows, bool(is_binary), settings.n_sampled_cuts
    return VarianceSearch(
        table.values, table.n_levels, table.target, *options, n_divisions, read_only(goes_left), quiet
    )


@kernel
def choose_split(
    rows: Ints, row_weights: Floats, search: VarianceSearch, stream: Stream, goes_left: Bools
) -> tuple[int, float]:
    """The best attribute, or -1, and its threshold. Levels are marked in `goes_left` instead."""
    sample = sample_or_all(stream, len(rows), search.n_evaluation_rows or len(rows))
    n_attributes = len(search.n_levels)
    columns, figures, found = (
        np.empty((n_attributes, len(sample))),
        np.empty((2, len(sample))),
        np.empty((2, n_attributes)),
    )
    target, weights, scores, cuts = figures[0], figures[1], found[0], found[1]
    for i, place in enumerate(sample):
        sample[i], weights[i] = rows[place], row_weights[place]
    _gather(search, sample, columns, target)
    if search.is_binary:
        _score_as_binary(columns, target, weights, search, stream, scores)
    else:
        leader = np.empty(1)
        leader[0] = -math.inf
        score_leaders(columns, search.n_levels, target, weights, leader, scores, cuts, goes_left)
    best, best_score = -1, NO_SPLIT
    for attribute, score in enumerate(scores):
        if score > best_score:
            best, best_score = attribute, score
    if best < 0:
        return best, math.nan
    for level in range(search.n_levels[best]):
        goes_left[level] = False
    alone, cuts[0] = slice(best, best + 1), math.nan
    search_columns(columns[alone], search.n_levels[alone], target, weights, True, scores, cuts, goes_left)
    return best, cuts[0]


@inlined
def _gather(search: VarianceSearch, rows: Ints, columns: Floats, target: Floats) -> None:
    for attribute in range(len(columns)):
        for i, row in enumerate(rows):
            columns[attribute, i] = search.values[attribute, row]
    lowest, highest = math.inf, -math.inf
    for row in rows:
        lowest, highest = min(lowest, search.target[row]), max(highest, search.target[row])
    for i, row in enumerate(rows):
        target[i] = search.target[row] - safe_origin(lowest, highest)


@kernel
def _score_as_binary(
    columns: Floats, target: Floats, weights: Floats, search: VarianceSearch, stream: Stream, scores: Floats
) -> None:
    first_level = 0
    for attribute, n_levels in enumerate(search.n_levels):
        cuts = np.empty(0) if n_levels else _sample_cuts(columns[attribute], search.n_sampled_cuts, stream)
        own = np.empty(search.n_divisions[attribute] if n_levels else len(cuts))
        if len(own):
            score_two_ways(columns[attribute], cuts, search.goes_left[first_level:], target, weights, own)
        scores[attribute], first_level = NO_SPLIT, first_level + n_levels
        for score in own:
            scores[attribute] = max(scores[attribute], score)


@kernel
def _sample_cuts(column: Floats, n_sampled: int, stream: Stream) -> Floats:
    """Some of the distinct values, but never the largest. 0 asks for all."""
    values, n_known = np.empty(len(column)), 0
    for value in column:
        values[n_known], n_known = value, n_known + (not math.isnan(value))
    sort_pairs(values[:n_known], np.empty(n_known, dtype=np.int64))
    n_gaps = max(drop_repeats(values[:n_known]) - 1, 0)
    gaps = sample_or_all(stream, n_gaps, n_sampled or n_gaps)
    cuts = np.empty(len(gaps))
    for i, gap in enumerate(gaps):
        cuts[i] = values[gap]
    return cuts
