"""Scoring attributes on one set of rows, and turning the best into a split. The order of the draws is CORElearn's."""

import functools
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from pycorelearn._jit import Bools, Floats, Ints
from pycorelearn.estimators.choices import first_best, first_divisions, sample_gaps
from pycorelearn.estimators.class_costs import class_shares, shares_of_expected_cost
from pycorelearn.estimators.counts import NO_SPLIT
from pycorelearn.estimators.relief.recipes import ClassPriors
from pycorelearn.estimators.relief.scorer import ReliefScorer
from pycorelearn.estimators.sampled_mdl import SAMPLED_MDL
from pycorelearn.estimators.sampling import evaluation_sample, sample_by_class
from pycorelearn.neighbours.differences import Columns, columns_of, nominal_ramps
from pycorelearn.random.r_stream import Stream
from pycorelearn.splitting import searches
from pycorelearn.splitting.candidates import (
    Candidates,
    Cuts,
    Divisions,
    SortedColumn,
    count_by_level,
    parts,
)
from pycorelearn.splitting.counting import random_division
from pycorelearn.splitting.setup import ClassificationSetup
from pycorelearn.splitting.split import Split

__all__ = ["Choice", "ClassificationNode", "ClassificationSetup"]

# The cut of an attribute that was scored without one. Every row lies left of it.
NO_CUT = sys.float_info.max


class Choice(NamedTuple):
    attribute: int
    score: float
    cut: float


class ClassificationNode:
    """Rows may repeat. Their weights enter only the class priors of Relief and of sampling by cost."""

    def __init__(self, estimation: ClassificationSetup, rows: Ints, weights: Floats, stream: Stream) -> None:
        self._estimation, self._settings, self._table = estimation, estimation.settings, estimation.table
        self._recipe, self._stream = estimation.settings.recipe, stream
        sample = evaluation_sample(stream, len(rows), self._settings.n_evaluation_rows)
        self.rows, self._weights = rows[sample], weights[sample]
        self._overwritten: dict[int, Floats] = {}
        self._latest_scores: dict[int, float] = {}

    def scores(self) -> tuple[Floats, Floats]:
        """Every attribute's score or NO_SPLIT, and the cut that it was scored at or NO_CUT."""
        scores, cuts = self._score(np.arange(self._table.n_attributes), winner_only=False)
        return scores, cuts

    def best(self) -> Choice | None:
        """The first attribute with the best score."""
        attributes = np.arange(self._table.n_attributes)
        return _first_best(attributes, *self._score(attributes, winner_only=True))

    def best_of_some(self, draw: Callable[[int], Ints], n_tried: int) -> Choice | None:
        """The best of `n_tried` attributes, scored one by one. `draw` replaces any that has no valid split."""
        best = None
        while n_tried and len(attributes := draw(n_tried)):
            scores, cuts = self._score_in_turn(attributes)
            choice = _first_best(attributes, scores, cuts)
            if choice and (best is None or choice.score > best.score):
                best = choice
            n_tried = int(np.count_nonzero(scores == NO_SPLIT))
        return best and best._replace(score=self._latest_scores.get(best.attribute, best.score))

    def split_on(self, choice: Choice) -> Split:
        """If the attribute cannot be split after all, every row goes the same way."""
        attribute, settings = choice.attribute, self._settings
        if self._table.n_levels[attribute]:
            return Split(attribute, goes_left=self._divide(attribute))
        if self._estimation.trusts_scored_cuts:
            return Split(attribute, choice.cut)
        column, min_side = self._sorted(attribute), min(settings.min_side, len(self.rows))
        cut = searches.sampled_cut(column, min_side, settings.n_sampled_cuts, self.score_candidates, self._stream)
        return Split(attribute, cut)

    def greedy_cuts(self, attribute: int, max_bins: int = 0) -> tuple[float, Floats]:
        """The score and the ascending cuts of a numeric attribute's best discretization. 0 sets no limit."""
        column, settings = self._sorted(attribute), self._settings
        return searches.greedy_cuts(
            column, max_bins, settings.lookahead, settings.n_sampled_cuts, self.score_candidates, self._stream
        )

    def _score_in_turn(self, attributes: Ints) -> Floats:
        one_by_one = self._recipe is not None and not self._relief.scores_columns_independently
        if not (one_by_one or self._settings.binary_evaluation):
            return self._score(attributes, winner_only=True)
        return np.hstack([self._score(alone, winner_only=True, overwrite=True) for alone in attributes[:, None]])

    def _score(self, attributes: Ints, *, winner_only: bool, overwrite: bool = False) -> Floats:
        """[score or cut, attribute]"""
        settings, numeric = self._settings, self._table.n_levels[attributes] == 0
        if settings.is_plain(len(self.rows)):
            return self._estimation.count_scorer.score_attributes(self.rows, attributes, winner_only)
        outcomes = np.full((2, len(attributes)), NO_CUT)
        if self._recipe and settings.binary_evaluation:
            outcomes[0] = self._score_as_binary(attributes, overwrite)
        elif self._recipe:
            outcomes[0] = self._relief.score([self._columns(attributes)], self._stream, keep=winner_only)
        else:
            if settings.binary_evaluation:
                outcomes[0, ~numeric] = self._score_as_binary(attributes[~numeric], overwrite)
            elif not numeric.all():
                outcomes[:, ~numeric] = self._estimation.count_scorer.score_attributes(
                    self.rows, attributes[~numeric], False
                )
            outcomes[:, numeric] = self._score_numbers(attributes[numeric], winner_only)
        return outcomes

    def _score_numbers(self, attributes: Ints, winner_only: bool) -> Floats:
        count_scorer, settings = self._estimation.count_scorer, self._settings
        if not (settings.binary_numeric or settings.binary_evaluation):
            return np.array([[self.greedy_cuts(each)[0] for each in attributes], [NO_CUT] * len(attributes)])
        if settings.estimator != SAMPLED_MDL or not len(attributes):
            return count_scorer.score_attributes(self.rows, attributes, winner_only)
        shares = shares_of_expected_cost(self._priors, self._estimation.costs)
        samples = (self.rows[sample_by_class(self._stream, self._target, shares, len(self.rows))] for _ in attributes)
        pairs = zip(samples, attributes[:, None], strict=True)
        return np.hstack([count_scorer.score_attributes(sample, alone, False) for sample, alone in pairs])

    def _score_as_binary(self, attributes: Ints, overwrite: bool) -> Floats:
        """Each attribute's score is that of the best of a few of its two-way splits."""
        sets = [self._two_way_splits(attribute) for attribute in attributes.tolist()]
        overwritten = self._overwrite_after(attributes[0], sets[0]) if overwrite and sets else []
        scores = self.score_candidates(*sets)
        by_attribute = np.split(scores, np.cumsum([len(each) for each in sets]))[:-1]
        best = [np.fmax.reduce(own, initial=NO_SPLIT) for own in by_attribute]
        self._latest_scores |= zip([*attributes.tolist(), *overwritten], [*best, *scores], strict=False)
        return np.array(best)

    def _two_way_splits(self, attribute: int) -> Candidates:
        n_levels = 2 if attribute in self._overwritten else int(self._table.n_levels[attribute])
        if n_levels:
            codes = self._values(attribute)
            divisions = first_divisions(n_levels, max(self._settings.n_sampled_cuts, 1))
            return Divisions(codes, count_by_level(codes, n_levels, self._target, self._table.n_classes), divisions)
        column = self._sorted(attribute)
        values = searches.distinct(column.known)
        gaps = sample_gaps(values, self._settings.n_sampled_cuts, self._stream)
        return Cuts(column, values[gaps], searches.NO_CUTS)

    def _overwrite_after(self, attribute: int, candidates: Candidates) -> Sequence[int]:
        """In a forest's node, CORElearn keeps an attribute's divisions in place of the next nominal attributes.

        Those are then scored and divided by the wrong values, which only shapes the tree: rows are routed by their own.
        """
        later = range(attribute + 1, min(attribute + 1 + len(candidates), int(np.count_nonzero(self._table.n_levels))))
        if later:
            self._overwritten |= zip(later, candidates.branches(slice(len(later))), strict=True)
            vars(self).pop("_relief", None)
        return later

    def _divide(self, attribute: int) -> Bools:
        n_levels, codes, settings = int(self._table.n_levels[attribute]), self._values(attribute), self._settings
        if n_levels <= 2:
            return np.arange(n_levels) < n_levels - 1
        counts = count_by_level(codes, n_levels, self._target, self._table.n_classes)
        if self._recipe is None:
            return self._estimation.count_scorer.divide(counts, self._stream)
        if n_levels > settings.max_greedy_levels:
            return random_division(counts, settings.min_side, self._stream)
        few = n_levels <= settings.max_exhaustive_levels
        search = searches.best_of_all_divisions if few else searches.greedy_division
        return search(codes, counts, settings.min_side, self.score_candidates)

    def score_candidates(self, *sets: Candidates) -> Floats:
        if self._recipe is None:
            return np.concatenate([np.empty(0), *map(self._estimation.count_scorer.score_candidates, sets)])
        return self._relief.score(self._batches(sets), self._stream, keep=True)

    def _batches(self, sets: Sequence[Candidates]) -> Iterator[Columns]:
        runs = ((each.branches(part), each.n_branches) for each in sets for part in parts(len(each), len(self.rows)))
        if self._relief.recipe.merit and any(sets):  # a difference is then a share of those of all the candidates
            runs = (run for run in [(np.vstack([each.branches(slice(None)) for each in sets]), sets[0].n_branches)])
        for branches, n_branches in runs:
            ramps = nominal_ramps(np.full(len(branches), n_branches))
            yield columns_of(branches, ramps, self._target, self._table.n_classes)

    def _columns(self, attributes: Ints) -> Columns:
        if np.array_equal(attributes, np.arange(self._table.n_attributes)):
            return self._relief.attributes
        values = self._table.values[np.ix_(attributes, self.rows)]
        return columns_of(values, self._estimation.ramps.take(attributes), self._target, self._table.n_classes)

    @functools.cached_property
    def _relief(self) -> ReliefScorer:
        assert self._recipe is not None
        estimation, values = self._estimation, self._table.values.take(self.rows, axis=1)
        ramps = estimation.ramps._replace(n_levels=estimation.ramps.n_levels.copy())
        for attribute, codes in self._overwritten.items():
            values[attribute], ramps.n_levels[attribute] = codes, 2
        attributes = columns_of(values, ramps, self._target, self._table.n_classes)
        classes = ClassPriors(self._priors, estimation.table_priors, estimation.costs)
        return ReliefScorer(self._recipe, self._settings.relief, attributes, classes, estimation.threads)

    @functools.cached_property
    def _target(self) -> Ints:
        return self._table.target[self.rows]

    @property
    def _priors(self) -> Floats:
        return class_shares(self._target, self._weights, self._table.n_classes)

    def _values(self, attribute: int) -> Floats:
        overwritten = self._overwritten.get(attribute)
        return self._table.values[attribute].take(self.rows) if overwritten is None else overwritten

    def _sorted(self, attribute: int) -> SortedColumn:
        return SortedColumn(self._values(attribute), self._target, self._table.n_classes)


def _first_best(attributes: Ints, scores: Floats, cuts: Floats) -> Choice | None:
    best = first_best(scores)
    return None if best is None else Choice(int(attributes[best]), float(scores[best]), float(cuts[best]))
