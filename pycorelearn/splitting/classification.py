"""Scoring in a node of a classification problem, by an estimator of class counts or by one of the Relief family."""

import functools
import itertools
import sys
from collections.abc import Callable, Iterable

import numpy as np

from pycorelearn._jit import Bools, Floats, Ints
from pycorelearn.estimators.class_costs import class_shares, shares_of_expected_cost
from pycorelearn.estimators.counts import NO_SPLIT
from pycorelearn.estimators.regression.sample import ColumnBatch
from pycorelearn.estimators.relief.pairs import WeightedPairs
from pycorelearn.estimators.relief.recipes import ClassPriors
from pycorelearn.estimators.relief.scorer import ReliefScorer
from pycorelearn.estimators.sampled_mdl import SAMPLED_MDL
from pycorelearn.estimators.sampling import draw_with_replacement, evaluation_sample, sample_by_class
from pycorelearn.neighbours.differences import Columns, Ramps, columns_of, computed_ramps, nominal_ramps
from pycorelearn.random.r_stream import Stream
from pycorelearn.splitting.candidates import BranchColumns, Candidates, Feature
from pycorelearn.splitting.compiled.nominal import DivisionRules
from pycorelearn.splitting.greedy_counts import greedy_rules
from pycorelearn.splitting.node import Choice, NodeScorer, Split
from pycorelearn.splitting.searches import first_best
from pycorelearn.splitting.setup import ClassificationSetup

# The cut of an attribute that was scored without one. Every row lies left of it.
UNCUT = sys.float_info.max


class ClassificationNode(NodeScorer):
    """Rows may repeat. Their weights enter only the class priors of Relief and of sampling by cost."""

    def __init__(self, setup: ClassificationSetup, rows: Ints, weights: Floats, stream: Stream) -> None:
        self._setup, self._table, self._settings, self._recipe = (
            setup,
            setup.table,
            setup.settings,
            setup.settings.recipe,
        )
        sample = evaluation_sample(stream, len(rows), self._settings.n_evaluation_rows)
        rules = DivisionRules(
            self._settings.min_side, self._settings.max_exhaustive_levels, self._settings.max_greedy_levels
        )
        super().__init__(rows[sample], rules, self._settings.n_sampled_cuts, stream)
        self._weights = weights[sample]

    @classmethod
    def of_all_rows(cls, setup: ClassificationSetup, stream: Stream) -> "ClassificationNode":
        return cls(setup, np.arange(setup.table.n_rows), np.ones(setup.table.n_rows), stream)

    @property
    def has_relief_scale(self) -> bool:
        return self._settings.heeds_min_relief_estimate()

    @property
    def trusts_scored_cuts(self) -> bool:
        return self._setup.trusts_scored_cuts

    def under(self, setup: ClassificationSetup) -> "ClassificationNode":
        """The same sample of rows, for another estimator."""
        return ClassificationNode(setup, self.rows, self._weights, self.stream)

    def feature_of(self, values: Floats, n_levels: int) -> Feature:
        return Feature(values, n_levels, self._target, self._table.n_classes)

    def feature(self, attribute: int) -> Feature:
        return self.feature_of(self._table.values[attribute].take(self.rows), int(self._table.n_levels[attribute]))

    def scores(self, *, winner_only: bool = False) -> Floats:
        return self._score(np.arange(self._table.n_attributes), winner_only)

    def score_candidates(self, *sets: Candidates) -> Floats:
        if self._recipe is None:
            return np.concatenate([np.empty(0), *map(self._setup.count_scorer.score_candidates, sets)])
        # ReliefFmerit takes each difference as a share of those in all the scored columns, so it must see them at once.
        batches = BranchColumns(sets).in_one_batch() if self._recipe.merit else BranchColumns(sets)
        columns = (self._relief_columns(values, nominal_ramps(n_levels)) for values, n_levels in batches)
        return self._relief.score(columns, self.stream, keep=True)

    def score_columns(self, batches: Iterable[ColumnBatch], *, after_attributes: bool = False) -> Floats:
        if self._recipe is None:
            own = self.scores() if after_attributes else np.empty((2, 0))
            return np.hstack([own, *map(self._score_as_table, batches)])
        attributes, relief = [self._values_for_distances()] if after_attributes else [], self._settings.relief
        if self._settings.binary_evaluation:
            first = (ColumnBatch(values, ramps.n_levels) for values, ramps in attributes)
            scores = self._score_columns_as_binary(itertools.chain(first, batches))
        else:
            shares = relief.equal_share, relief.different_share
            parts = itertools.chain(attributes, ((each.values, computed_ramps(*each, *shares)) for each in batches))
            columns = itertools.starmap(self._relief_columns, [_joined(parts)] if self._recipe.merit else parts)
            scores = self._relief.score(columns, self.stream, keep=True)
        return np.array([scores, np.full(len(scores), UNCUT)])

    def best_of_some(self, draw: Callable[[int], Ints], n_tried: int) -> Choice | None:
        """For a forest: the best of `n_tried` attributes. `draw` supplies them, and replaces any that has no split."""
        best = None
        while n_tried and len(attributes := draw(n_tried)):
            scores, cuts = self._score_one_by_one(attributes)
            if (place := first_best(scores)) is not None and (best is None or scores[place] > best.score):
                best = Choice(int(attributes[place]), float(scores[place]), float(cuts[place]))
            n_tried = int(np.count_nonzero(scores == NO_SPLIT))
        return best

    def split_on(self, choice: Choice) -> Split:
        if self.trusts_scored_cuts and not self._table.n_levels[choice.attribute]:
            return Split(choice.attribute, choice.cut)
        return super().split_on(choice)

    def best_division(self, feature: Feature) -> Bools:
        if self._recipe is None and feature.n_levels > 2:
            return self._setup.count_scorer.divide(feature.level_counts, self.stream)
        return super().best_division(feature)

    def greedy_cuts(self, attribute: int, lookahead: int, max_bins: int = 0) -> Floats:
        if self._recipe:
            return super().greedy_cuts(attribute, lookahead, max_bins)
        self._greedy_scores(np.array([attribute]), lookahead, max_bins)
        return self._setup.count_scorer.latest_greedy_cuts()

    def _best_gap(self, feature: Feature, values: Floats) -> int | None:
        """A sample of one cut needs no score."""
        if self._n_sampled_cuts == 1:
            return int(draw_with_replacement(self.stream, len(values) - 1, 1)[0])
        return super()._best_gap(feature, values)

    def _greedy_scores(self, attributes: Ints, lookahead: int, max_bins: int = 0) -> Floats:
        assert self._setup.counting is not None
        rules = greedy_rules(self._setup.counting[0], self._n_sampled_cuts, lookahead, max_bins)
        return self._setup.count_scorer.greedy_scores(self.rows, attributes, rules, self.stream)

    def _weighted_pairs(self) -> list[WeightedPairs] | None:
        return self._relief.weighted_pairs() if self._recipe else None

    def _score_as_table(self, batch: ColumnBatch) -> Floats:
        setup = self._setup.on_columns(*batch, self._target)
        return ClassificationNode(setup, np.arange(len(self.rows)), self._weights, self.stream).scores()

    def _score_one_by_one(self, attributes: Ints) -> Floats:
        """They are scored together wherever that gives the same result."""
        if self._settings.binary_evaluation or (self._recipe and not self._relief.scores_columns_independently):
            return np.hstack([self._score(alone, winner_only=True) for alone in attributes[:, None]])
        return self._score(attributes, winner_only=True)

    def _score(self, attributes: Ints, winner_only: bool) -> Floats:
        """[score or cut, attribute]"""
        settings = self._settings
        if settings.is_plain(len(self.rows)):
            return self._setup.count_scorer.score_attributes(self.rows, attributes, winner_only)
        outcomes, nominal = np.full((2, len(attributes)), UNCUT), self._table.n_levels[attributes] > 0
        if self._recipe and settings.binary_evaluation:
            outcomes[0] = self._score_attributes_as_binary(attributes)
        elif self._recipe:
            outcomes[0] = self._relief.score([self._attribute_columns(attributes)], self.stream, keep=winner_only)
        else:
            if settings.binary_evaluation:
                outcomes[0, nominal] = self._score_attributes_as_binary(attributes[nominal])
            elif nominal.any():
                outcomes[:, nominal] = self._setup.count_scorer.score_attributes(self.rows, attributes[nominal], False)
            outcomes[:, ~nominal] = self._score_numbers(attributes[~nominal], winner_only)
        return outcomes

    def _score_numbers(self, attributes: Ints, winner_only: bool) -> Floats:
        scorer, settings = self._setup.count_scorer, self._settings
        if not (settings.binary_numeric or settings.binary_evaluation):
            return np.array([self._greedy_scores(attributes, settings.lookahead), np.full(len(attributes), UNCUT)])
        if settings.estimator != SAMPLED_MDL or not len(attributes):
            return scorer.score_attributes(self.rows, attributes, winner_only)
        shares = shares_of_expected_cost(self._priors, self._setup.costs)
        samples = (self.rows[sample_by_class(self.stream, self._target, shares, len(self.rows))] for _ in attributes)
        pairs = zip(samples, attributes[:, None], strict=True)
        return np.hstack([scorer.score_attributes(sample, alone, False) for sample, alone in pairs])

    def _score_attributes_as_binary(self, attributes: Ints) -> Floats:
        if self._recipe is None:
            return self._setup.count_scorer.score_attributes(self.rows, attributes, False)[0]
        return self.score_as_binary(map(self.feature, attributes))

    def _attribute_columns(self, attributes: Ints) -> Columns:
        if np.array_equal(attributes, np.arange(self._table.n_attributes)):
            return self._relief.attributes
        values = self._table.values[np.ix_(attributes, self.rows)]
        return self._relief_columns(values, self._setup.ramps.take(attributes))

    def _relief_columns(self, values: Floats, ramps: Ramps) -> Columns:
        return columns_of(values, ramps, self._target, self._table.n_classes)

    def _values_for_distances(self) -> tuple[Floats, Ramps]:
        return self._table.values.take(self.rows, axis=1), self._setup.ramps

    @functools.cached_property
    def _relief(self) -> ReliefScorer:
        assert self._recipe is not None
        attributes = self._relief_columns(*self._values_for_distances())
        classes = ClassPriors(self._priors, self._setup.table_priors, self._setup.costs)
        return ReliefScorer(self._recipe, self._settings.relief, attributes, classes, self._setup.threads)

    @functools.cached_property
    def _target(self) -> Ints:
        return self._table.target[self.rows]

    @property
    def _priors(self) -> Floats:
        return class_shares(self._target, self._weights, self._table.n_classes)


def _joined(parts: Iterable[tuple[Floats, Ramps]]) -> tuple[Floats, Ramps]:
    values, ramps = zip(*parts, strict=True)
    return np.concatenate(values), Ramps(*map(np.concatenate, zip(*ramps, strict=True)))
