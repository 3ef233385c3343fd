"""Scoring in a node of a regression problem, by any regression estimator."""

import numpy as np

from pycorelearn._jit import Bools, Floats
from pycorelearn.estimators.regression.lookup import estimator_named
from pycorelearn.estimators.regression.sample import NodeSample
from pycorelearn.estimators.regression.variance import MeanSquaredError
from pycorelearn.splitting import quirks
from pycorelearn.splitting.candidates import BranchColumns, Candidates, Feature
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

    def feature(self, attribute: int) -> Feature:
        values, n_levels = self._sample.attributes
        return Feature(values[attribute], int(n_levels[attribute]))

    def scores(self, *, winner_only: bool = False) -> Floats:
        if not self._settings.binary_evaluation:
            return np.array(self._estimator.score([self._sample.attributes]))
        scores = self.score_as_binary(map(self.feature, range(self._sample.table.n_attributes)))
        return np.array([scores, np.full(len(scores), np.nan)])

    def score_candidates(self, *sets: Candidates) -> Floats:
        return self._estimator.score(BranchColumns(sets)).scores

    def split_on(self, choice: Choice) -> Split:
        if isinstance(self._estimator, MeanSquaredError):
            return Split(choice.attribute, *self._estimator.best_split(choice.attribute))
        return super().split_on(choice)

    def best_division(self, feature: Feature) -> Bools:
        if 2 < feature.n_levels <= self._rules.max_greedy:
            return super().best_division(feature)
        return quirks.lone_regression_division(feature, self._settings.min_side, self)

    def _score_bins(self, discretizations: Candidates) -> Floats:
        """Under binary evaluation each discretization is, like any nominal column, scored by its two-way splits."""
        if not self._settings.binary_evaluation:
            return self.score_candidates(discretizations)
        columns = (column for batch in BranchColumns([discretizations]) for column in batch.values)
        return self.score_as_binary(Feature(column, discretizations.n_branches) for column in columns)
