"""Scoring in a node of a regression problem, by any regression estimator."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from pycorelearn._jit import Bools, Floats, Ints
from pycorelearn.estimators.regression.leaders import leading_scores
from pycorelearn.estimators.regression.lookup import estimator_named
from pycorelearn.estimators.regression.sample import ColumnBatch, NodeSample
from pycorelearn.estimators.regression.variance import MeanSquaredError
from pycorelearn.estimators.relief.pairs import WeightedPairs
from pycorelearn.splitting import greedy_variance, quirks
from pycorelearn.splitting.candidates import BranchColumns, Candidates, Cuts, Feature, parts
from pycorelearn.splitting.compiled.nominal import DivisionRules
from pycorelearn.splitting.node import Choice, NodeScorer, Split
from pycorelearn.splitting.searches import ANY_SIZE


class RegressionNode(NodeScorer):
    """Unlike in classification, the searches for a cut or a division allow a side of any size."""

    def __init__(self, estimator: str, sample: NodeSample, max_greedy_levels: int = 0) -> None:
        self._estimator, self._sample, self._settings = estimator_named(estimator)(sample), sample, sample.settings
        rules = DivisionRules(ANY_SIZE, self._settings.max_exhaustive_levels, max_greedy_levels)
        super().__init__(sample.rows, rules, self._settings.n_sampled_cuts, sample.stream)

    @property
    def has_relief_scale(self) -> bool:
        return self._estimator.is_relief

    def under(self, estimator: str) -> "RegressionNode":
        """The same sample of rows, for another estimator."""
        return RegressionNode(estimator, self._sample, self._rules.max_greedy)

    def feature(self, attribute: int) -> Feature:
        values, n_levels = self._sample.attributes
        return Feature(values[attribute], int(n_levels[attribute]))

    def scores(self, *, winner_only: bool = False) -> Floats:
        return self.score_columns([self._sample.attributes])

    def score_columns(self, batches: Iterable[ColumnBatch], *, after_attributes: bool = False) -> Floats:
        batches = _Prefixed(self._sample.attributes, batches) if after_attributes else batches
        if not self._settings.binary_evaluation:
            return np.array(self._estimator.score(batches))
        scores = self._score_columns_as_binary(batches)
        return np.array([scores, np.full(len(scores), np.nan)])

    def score_leaders(self, batches: Iterable[ColumnBatch], n_best: int, *, after_attributes: bool = False) -> Floats:
        if self._settings.binary_evaluation or not isinstance(self._estimator, MeanSquaredError):
            return super().score_leaders(batches, n_best, after_attributes=after_attributes)
        batches = _Prefixed(self._sample.attributes, batches) if after_attributes else batches
        return np.array(leading_scores(self._estimator, batches, n_best))

    def score_candidates(self, *sets: Candidates) -> Floats:
        if isinstance(self._estimator, MeanSquaredError) and all(each.n_branches == 2 for each in sets):
            score = self._estimator.score_two_ways
            batches = ((each, part) for each in sets for part in parts(each, len(self.rows)))
            return np.concatenate([np.empty(0), *(score(each.feature.values, *each.tests(p)) for each, p in batches)])
        return self._estimator.score(BranchColumns(sets)).scores

    def split_on(self, choice: Choice) -> Split:
        if isinstance(self._estimator, MeanSquaredError):
            feature = self.feature(choice.attribute)
            return Split(choice.attribute, *self._estimator.best_split(feature.values, feature.n_levels))
        return super().split_on(choice)

    def best_cut(self, feature: Feature) -> float:
        if isinstance(self._estimator, MeanSquaredError):
            return self._estimator.best_split(feature.values, 0)[0]
        return super().best_cut(feature)

    def best_division(self, feature: Feature) -> Bools:
        if 2 < feature.n_levels <= self._rules.max_greedy:
            return super().best_division(feature)
        return quirks.lone_regression_division(feature, self._settings.min_side, self)

    def _greedy_cuts(self, candidates: Cuts, between: Floats, max_bins: int, lookahead: int) -> tuple[float, Floats]:
        if self._settings.binary_evaluation or not isinstance(self._estimator, MeanSquaredError):
            return super()._greedy_cuts(candidates, between, max_bins, lookahead)
        return greedy_variance.greedy_cuts(self._estimator, candidates, between, max_bins, lookahead)

    def _finalists(self, cuts: Cuts) -> Ints:
        if len(cuts) > 1 and (rough := self._estimator.rough_scores(cuts.feature.values, cuts.cuts)):
            scores, error = rough
            if len(places := (scores >= scores[scores.argmax()] - 2 * error).nonzero()[0]) == 1:
                return places
        return super()._finalists(cuts)

    def _weighted_pairs(self) -> list[WeightedPairs] | None:
        return self._estimator.weighted_pairs()

    def _score_bins(self, discretizations: Cuts) -> Floats:
        """Under binary evaluation each discretization is, like any nominal column, scored by its two-way splits."""
        if not self._settings.binary_evaluation:
            return super()._score_bins(discretizations)
        return self._score_columns_as_binary(BranchColumns([discretizations]))


@dataclass(frozen=True, eq=False)
class _Prefixed:
    """Unlike a chain, it can be read more than once."""

    first: ColumnBatch
    rest: Iterable[ColumnBatch]

    def __iter__(self) -> Iterator[ColumnBatch]:
        yield self.first
        yield from self.rest
