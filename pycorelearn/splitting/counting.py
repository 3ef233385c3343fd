"""Scoring by an estimator of counts, through the compiled search."""

import numpy as np

from pycorelearn._jit import Bools, Floats, Ints, kernel, read_only
from pycorelearn.data.table import Table
from pycorelearn.estimators.counts import NO_SPLIT, ScoreContext
from pycorelearn.estimators.scoring import Estimator, Scoring
from pycorelearn.random.r_stream import Stream
from pycorelearn.splitting.candidates import Candidates, Cuts, parts
from pycorelearn.splitting.compiled.best_split import ABOVE, ATTRIBUTE, BELOW, clear, exact_score
from pycorelearn.splitting.compiled.entries import ClassTotals, count_classes, pack
from pycorelearn.splitting.compiled.nominal import divide_levels, score_branches
from pycorelearn.splitting.compiled.ranks import place_threshold
from pycorelearn.splitting.compiled.search import SplitSearch, Workspace, new_workspace, offer_attribute
from pycorelearn.splitting.greedy_counts import pick_cuts

# Rows times attributes in one call: a fraction of a second, after which Python can notice Ctrl-C.
_VALUES_PER_CALL = 4_000_000


class CountScorer:
    """Holds scratch space, so each thread needs its own."""

    def __init__(self, table: Table, scoring: Scoring, search: SplitSearch) -> None:
        self._table, self._search = table, search
        self._estimator, self._context = scoring.for_one_thread()
        self._entries = np.empty(table.n_rows, dtype=np.int64)
        self._work = new_workspace(search, table.n_rows, table.n_classes)

    def score_attributes(self, rows: Ints, attributes: Ints, winner_only: bool) -> Floats:
        """[score or cut, attribute]. With `winner_only`, an attribute that is valid but beaten may score NaN."""
        outcomes, per_call = np.full((len(attributes), 2), NO_SPLIT), max(1, _VALUES_PER_CALL // len(rows))
        entries = self._entries[: len(rows)]
        _pack_by_class(read_only(rows), self._table.target, np.zeros(self._table.n_classes + 1, np.int64), entries)
        for start in range(0, len(attributes), per_call):
            some, own = read_only(attributes[start : start + per_call]), outcomes[start : start + per_call]
            _score_attributes(entries, some, winner_only, self._search, self._estimator, self._context, self._work, own)
        return outcomes.T

    def score_candidates(self, candidates: Candidates) -> Floats:
        scores = np.empty(len(candidates))
        for part in parts(candidates, candidates.n_branches * self._table.n_classes):
            _score_tables(candidates.counts(part), self._estimator, self._context, scores[part])
        return scores

    def greedy_cuts(self, candidates: Cuts, between: Floats, max_bins: int, lookahead: int) -> tuple[float, Floats]:
        feature, limits = candidates.feature, (int(max_bins), int(lookahead))
        tried, placed = feature.known.searchsorted([candidates.cuts, between], "right")
        score, picks = pick_cuts(feature.counts_below, tried, placed, *limits, self._estimator, self._context)
        return score, np.sort(between[picks])

    def divide(self, level_counts: Floats, stream: Stream) -> Bools:
        levels, search = self._work.levels, self._search
        _divide(level_counts, search.division, search.quick, self._estimator, self._context, stream, levels)
        return levels.goes_left[: len(level_counts)].copy()


_divide = kernel(divide_levels)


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
    winner_only: bool,
    search: SplitSearch,
    estimator: Estimator,
    context: ScoreContext,
    work: Workspace,
    outcomes: Floats,
) -> None:
    n_classes, best, place = count_classes(entries, work.totals), work.best_split, 0
    totals = ClassTotals(work.totals.classes[:n_classes], work.totals.weights[:n_classes], work.totals.slots)
    clear(best)
    for i, attribute in enumerate(attributes):
        outcomes[i, 0] = offer_attribute(entries, totals, attribute, search, estimator, context, work)
        place = i if best.place[ATTRIBUTE] == attribute else place
        if not winner_only or i == len(attributes) - 1:
            winner, below, above = best.place[ATTRIBUTE], best.place[BELOW], best.place[ABOVE]
            if winner >= 0 and not search.columns.n_levels[winner]:
                outcomes[place, 0] = exact_score(best, estimator, context)
                outcomes[place, 1] = place_threshold(search.columns, winner, below, above)[0]
            clear(best)
