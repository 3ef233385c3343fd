"""Scoring by an estimator of counts, through the compiled search."""

import math

import numpy as np

from pycorelearn._jit import Bools, Floats, Ints, kernel, read_only, routine
from pycorelearn.data.table import Table
from pycorelearn.estimators.counts import NO_SPLIT, ScoreContext, total
from pycorelearn.estimators.scoring import Estimator, Scoring
from pycorelearn.random.r_stream import Stream
from pycorelearn.splitting.candidates import Candidates, parts
from pycorelearn.splitting.compiled.best_split import (
    ABOVE,
    ATTRIBUTE,
    BELOW,
    NO_CUT,
    clear,
    exact_score,
    offer_exact,
)
from pycorelearn.splitting.compiled.entries import ClassTotals, count_classes, pack
from pycorelearn.splitting.compiled.nominal import (
    DivisionRules,
    LevelWorkspace,
    count_levels,
    divide_levels,
    score_branches,
)
from pycorelearn.splitting.compiled.numeric import search_numeric
from pycorelearn.splitting.compiled.ranks import place_threshold
from pycorelearn.splitting.compiled.search import SplitSearch, Workspace, new_workspace

# Rows times attributes in one call: a fraction of a second, after which Python can notice Ctrl-C.
_VALUES_PER_CALL = 4_000_000


class CountScorer:
    """Holds scratch space, so each thread needs its own."""

    def __init__(self, table: Table, scoring: Scoring, search: SplitSearch, skip_empty_levels: bool) -> None:
        self._table, self._search, self._skip_empty_levels = table, search, skip_empty_levels
        self._estimator, self._context = scoring.for_one_thread()
        self._entries = np.empty(table.n_rows, dtype=np.int64)
        self._work = new_workspace(search, table.n_rows, table.n_classes)

    def score_attributes(self, rows: Ints, attributes: Ints, winner_only: bool) -> Floats:
        """[score or cut, attribute]. With `winner_only`, an attribute that is valid but beaten may score NaN."""
        outcomes, per_call = np.full((len(attributes), 2), NO_SPLIT), max(1, _VALUES_PER_CALL // len(rows))
        entries = self._entries[: len(rows)]
        _pack_by_class(read_only(rows), self._table.target, np.zeros(self._table.n_classes + 1, np.int64), entries)
        for start in range(0, len(attributes), per_call):
            _score_attributes(
                entries,
                read_only(attributes[start : start + per_call]),
                (winner_only, self._skip_empty_levels),
                self._search,
                self._estimator,
                self._context,
                self._work,
                outcomes[start : start + per_call],
            )
        return outcomes.T

    def score_candidates(self, candidates: Candidates) -> Floats:
        scores = np.empty(len(candidates))
        for part in parts(candidates, candidates.n_branches * self._table.n_classes):
            _score_tables(candidates.counts(part), self._estimator, self._context, scores[part])
        return scores

    def divide(self, level_counts: Floats, stream: Stream) -> Bools:
        levels = self._work.levels
        _divide(level_counts, self._search.division, self._estimator, self._context, stream, levels)
        return levels.goes_left[: len(level_counts)].copy()


@kernel
def _divide(
    counts: Floats,
    rules: DivisionRules,
    estimator: Estimator,
    context: ScoreContext,
    stream: Stream,
    work: LevelWorkspace,
) -> None:
    divide_levels(counts, rules, estimator, context, stream, work)


@kernel
def _score_tables(tables: Floats, estimator: Estimator, context: ScoreContext, scores: Floats) -> None:
    for i in range(len(tables)):
        scores[i] = score_branches(tables[i], estimator, context)


@kernel
def _pack_by_class(rows: Ints, target: Ints, starts: Ints, entries: Ints) -> None:
    for row in rows:
        starts[target[row] + 1] += 1
    for label in range(1, len(starts)):
        starts[label] += starts[label - 1]
    for row in rows:
        entries[starts[target[row]]] = pack(row, target[row], 1)
        starts[target[row]] += 1


@kernel
def _score_attributes(
    entries: Ints,
    attributes: Ints,
    switches: tuple[bool, bool],
    search: SplitSearch,
    estimator: Estimator,
    context: ScoreContext,
    work: Workspace,
    outcomes: Floats,
) -> None:
    winner_only, skip_empty_levels = switches
    n_classes, columns, best_split = count_classes(entries, work.totals), search.columns, work.best_split
    totals = ClassTotals(work.totals.classes[:n_classes], work.totals.weights[:n_classes], work.totals.slots)
    clear(best_split)
    for i, attribute in enumerate(attributes):
        ranks, top_rank, min_side = columns.ranks[attribute], columns.top_rank[attribute], search.division.min_side
        if columns.n_levels[attribute]:
            count_levels(entries, ranks, work.levels.counts[:top_rank])
            n_branches = _close_gaps(work.levels.counts[:top_rank]) if skip_empty_levels else top_rank
            outcomes[i, 0] = score_branches(work.levels.counts[:n_branches], estimator, context)
            offer_exact(best_split, estimator, context, outcomes[i, 0], i, NO_CUT)
        elif search_numeric(
            entries, totals, ranks, top_rank, i, min_side, search.quick, estimator, context, best_split, work.cuts
        ):
            outcomes[i, 0] = math.nan
        if not winner_only or i == len(attributes) - 1:
            winner = best_split.place[ATTRIBUTE]
            if winner >= 0 and not columns.n_levels[attributes[winner]]:
                outcomes[winner, 0] = exact_score(best_split, estimator, context)
                outcomes[winner, 1] = place_threshold(
                    columns, attributes[winner], best_split.place[BELOW], best_split.place[ABOVE]
                )[0]
            clear(best_split)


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
