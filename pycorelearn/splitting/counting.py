"""Scoring by an estimator of counts, through the compiled search."""

import functools
import math
from typing import NamedTuple

import numpy as np

from pycorelearn._jit import Bools, Floats, Ints, kernel, read_only, rolled_kernel, routine
from pycorelearn.data.table import Table
from pycorelearn.estimators.counts import NO_SPLIT, ScoreContext
from pycorelearn.estimators.scoring import Estimator, Scoring
from pycorelearn.random.r_stream import Stream, pass_over
from pycorelearn.splitting import greedy_counts as greedy
from pycorelearn.splitting.candidates import Candidates, parts
from pycorelearn.splitting.compiled.best_split import ABOVE, ATTRIBUTE, BELOW, NO_CUT, clear, exact_score, offer_exact
from pycorelearn.splitting.compiled.entries import count_classes, group_by_class, pack
from pycorelearn.splitting.compiled.nominal import (
    count_levels,
    divide_levels,
    divide_node_levels,
    is_divided_at_random,
    score_branches,
)
from pycorelearn.splitting.compiled.ranks import place_threshold
from pycorelearn.splitting.compiled.sampled_cuts import new_node_values
from pycorelearn.splitting.compiled.search import SplitSearch, Workspace, new_workspace, offer_attribute
from pycorelearn.splitting.compiled.two_way import TwoWayColumns, new_two_way_columns, score_and_overwrite

# Rows times attributes in one call: a fraction of a second, after which Python can notice Ctrl-C.
_VALUES_PER_CALL = 4_000_000


class NodeWorkspace(NamedTuple):
    target: Ints  # [row of the table]
    entries: Ints
    class_starts: Ints
    two_way: TwoWayColumns


class CountScorer:
    """Holds scratch space, so each thread needs its own."""

    def __init__(self, table: Table, scoring: Scoring, search: SplitSearch, n_divisions: int) -> None:
        """With `n_divisions`, a nominal attribute scores as the best of its first so many two-way divisions."""
        self._table, self._search = table, search
        self._estimator, self._context = scoring.for_one_thread()
        self._work = new_workspace(search, table.n_rows, table.n_classes)
        self._node = NodeWorkspace(
            read_only(table.target),
            np.empty(table.n_rows, dtype=np.int64),
            np.empty(table.n_classes, dtype=np.int64),
            new_two_way_columns(n_divisions, table.n_levels[:0], table.n_classes),  # only forests overwrite columns
        )

    @property
    def for_kernels(self) -> tuple[NodeWorkspace, SplitSearch, Estimator, ScoreContext, Workspace]:
        """The last arguments of `choose_split`."""
        return self._node, self._search, self._estimator, self._context, self._work

    def score_attributes(self, rows: Ints, attributes: Ints, winner_only: bool) -> Floats:
        """[score or cut, attribute]. With `winner_only`, an attribute that is valid but beaten may score NaN."""
        outcomes, per_call = np.full((len(attributes), 2), NO_SPLIT), max(1, _VALUES_PER_CALL // len(rows))
        for start in range(0, len(attributes), per_call):
            some, own = read_only(attributes[start : start + per_call]), outcomes[start : start + per_call]
            _score_attributes(read_only(rows), some, winner_only, own, *self.for_kernels)
        return outcomes.T

    def score_candidates(self, candidates: Candidates) -> Floats:
        scores = np.empty(len(candidates))
        for part in parts(candidates, candidates.n_branches * self._table.n_classes):
            _score_tables(candidates.counts(part), self._estimator, self._context, scores[part])
        return scores

    def greedy_scores(self, rows: Ints, attributes: Ints, rules: greedy.GreedyRules, stream: Stream) -> Floats:
        """Those of the numeric attributes' best discretizations."""
        entries = pack(rows.astype(np.int64), self._table.target[rows].astype(np.int64), 1)
        attributes, scores, n_done = read_only(attributes), np.empty(len(attributes)), -1
        arguments = rules, self._search, self._estimator, self._context, stream, self._work, self._bins, scores
        while n_done < len(attributes):
            n_done = greedy.score_columns(entries, attributes, n_done, *arguments, _VALUES_PER_CALL)
        return scores

    def latest_greedy_cuts(self) -> Floats:
        """Those of the last attribute that `greedy_scores` was given, ascending."""
        return np.sort(self._bins.thresholds[: self._bins.progress[greedy.N_BEST]])

    @functools.cached_property
    def _bins(self) -> greedy.Discretization:
        return greedy.new_discretization(new_node_values(self._table.n_rows, self._table.n_classes))

    def divide(self, level_counts: Floats, stream: Stream) -> Bools:
        levels, search = self._work.levels, self._search
        _divide(level_counts, search.division, search.quick, self._estimator, self._context, stream, levels)
        return levels.goes_left[: len(level_counts)].copy()


_divide = kernel(divide_levels)


@kernel
def _score_tables(tables: Floats, estimator: Estimator, context: ScoreContext, scores: Floats) -> None:
    for i in range(len(tables)):
        scores[i] = score_branches(tables[i], estimator, context)


@routine
def _offer_divisions(
    entries: Ints,
    attribute: int,
    two_way: TwoWayColumns,
    search: SplitSearch,
    estimator: Estimator,
    context: ScoreContext,
    work: Workspace,
) -> float:
    counts = work.levels.counts[: search.columns.n_levels[attribute]]
    count_levels(entries, search.columns.ranks[attribute], counts)
    score = score_and_overwrite(counts, attribute, two_way, estimator, context, work.levels)
    offer_exact(work.best_split, estimator, context, score, attribute, NO_CUT)
    return score


@routine
def _score_rows(
    rows: Ints,
    attributes: Ints,
    winner_only: bool,
    outcomes: Floats,
    node: NodeWorkspace,
    search: SplitSearch,
    estimator: Estimator,
    context: ScoreContext,
    work: Workspace,
) -> int:
    """With `winner_only`, returns the best attribute, or -1 if none has a split."""
    entries, best, place, winner = node.entries[: len(rows)], work.best_split, 0, -1
    for i, row in enumerate(rows):
        work.cuts.keys[i] = pack(row, node.target[row], 1)
    group_by_class(work.cuts.keys[: len(rows)], node.class_starts, entries)
    totals = count_classes(entries, work.totals)
    clear(best)
    for i, attribute in enumerate(attributes):
        if node.two_way.n_divisions and search.columns.n_levels[attribute]:
            outcomes[i, 0] = _offer_divisions(entries, attribute, node.two_way, search, estimator, context, work)
        else:
            outcomes[i, 0] = offer_attribute(entries, totals, attribute, search, estimator, context, work)
        place = i if best.place[ATTRIBUTE] == attribute else place
        if not winner_only or i == len(attributes) - 1:
            winner, below, above = best.place[ATTRIBUTE], best.place[BELOW], best.place[ABOVE]
            if winner >= 0 and not search.columns.n_levels[winner]:
                outcomes[place, 0] = exact_score(best, estimator, context)
                outcomes[place, 1] = place_threshold(search.columns, winner, below, above)[0]
            clear(best)
    return winner


_score_attributes = rolled_kernel(_score_rows)


@routine
def choose_split(
    rows: Ints,
    is_too_light: bool,
    attributes: Ints,
    outcomes: Floats,
    stream: Stream,
    node: NodeWorkspace,
    search: SplitSearch,
    estimator: Estimator,
    context: ScoreContext,
    work: Workspace,
) -> tuple[int, float]:
    """The best of all `attributes`, or -1, and its threshold. Levels are left in `work.levels.goes_left` instead."""
    winner = _score_rows(rows, attributes, True, outcomes, node, search, estimator, context, work)
    if winner < 0 or not search.columns.n_levels[winner]:
        return winner, outcomes[winner, 1]
    entries, ranks, n_levels = node.entries[: len(rows)], search.columns.ranks[winner], search.columns.n_levels[winner]
    if is_too_light and is_divided_at_random(n_levels, search.division):  # for any split: only the draws matter
        pass_over(stream, n_levels)
        return -1, math.nan
    divide_node_levels(entries, ranks, n_levels, search.division, search.quick, estimator, context, stream, work.levels)
    return winner, math.nan
