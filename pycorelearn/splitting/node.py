"""Choosing a node's split: first the best attribute, then the best way to part its values in two.

All that does not depend on the kind of target is here. The methods that take a `Feature` work on any values of the
node's rows, so a feature built from several attributes is scored and split just as an attribute is.
"""

import functools
import math
from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from pycorelearn._jit import Bools, Floats, Ints
from pycorelearn.estimators.binning import midpoint, midpoints
from pycorelearn.estimators.counts import NO_SPLIT
from pycorelearn.estimators.regression.sample import ColumnBatch
from pycorelearn.estimators.relief.pairs import WeightedPairs
from pycorelearn.random.r_stream import Stream
from pycorelearn.splitting import searches
from pycorelearn.splitting.candidates import Candidates, Cuts, Divisions, Feature, first_divisions
from pycorelearn.splitting.compiled.nominal import DivisionRules
from pycorelearn.splitting.contenders import CutFilter

_NO_LEVELS = np.zeros(0, dtype=np.bool_)
_FEWEST_CUTS_TO_FILTER = 4


class Split(NamedTuple):
    """A test that sends left the numbers up to `threshold`, or the levels marked in `goes_left`."""

    attribute: int
    threshold: float = math.nan
    goes_left: Bools = _NO_LEVELS  # [level]


class Choice(NamedTuple):
    """An attribute, with its score and the cut at which it was scored."""

    attribute: int
    score: float
    cut: float


class NodeScorer(ABC):
    """Scores and splits on one node's rows. Its random draws come in CORElearn's order."""

    def __init__(self, rows: Ints, rules: DivisionRules, n_sampled_cuts: int, stream: Stream) -> None:
        self.rows, self._rules, self._n_sampled_cuts, self.stream = rows, rules, n_sampled_cuts, stream

    @property
    @abstractmethod
    def has_relief_scale(self) -> bool:
        """Whether scores are on Relief's scale, on which an attribute below some level is useless."""

    @property
    def trusts_scored_cuts(self) -> bool:
        """Whether a number is split at the cut that came with its score."""
        return False

    def feature_of(self, values: Floats, n_levels: int) -> Feature:
        """From a value for each of the node's rows."""
        return Feature(values, n_levels)

    @abstractmethod
    def feature(self, attribute: int) -> Feature:
        """An attribute's values in this node."""

    @abstractmethod
    def scores(self, *, winner_only: bool = False) -> Floats:
        """[score or cut, attribute]. With `winner_only`, the results of all but the best attribute may be NaN."""

    @abstractmethod
    def score_candidates(self, *sets: Candidates) -> Floats:
        """The scores of all the candidates, end to end. An estimator that samples rows does so once for them all."""

    @abstractmethod
    def score_columns(self, batches: Iterable[ColumnBatch], *, after_attributes: bool = False) -> Floats:
        """[score or cut, column]: computed columns, scored as attributes are, and on request together with those."""

    def score_leaders(self, batches: Iterable[ColumnBatch], n_best: int, *, after_attributes: bool = False) -> Floats:
        """As `score_columns`, but a column that is surely not among the `n_best` may get NaN."""
        return self.score_columns(batches, after_attributes=after_attributes)

    def best_split(self, min_relief_estimate: float) -> Split | None:
        """The split of the first attribute with the best score, or None if no attribute is good enough."""
        scores, cuts = self.scores(winner_only=True)
        best = searches.first_best(scores)
        if best is None or (scores[best] < min_relief_estimate and self.has_relief_scale):
            return None
        return self.split_on(Choice(best, float(scores[best]), float(cuts[best])))

    def split_on(self, choice: Choice) -> Split:
        """If the attribute cannot be split after all, every row goes the same way."""
        feature = self.feature(choice.attribute)
        if feature.n_levels:
            return Split(choice.attribute, goes_left=self.best_division(feature))
        return Split(choice.attribute, self.best_cut(feature))

    def best_cut(self, feature: Feature) -> float:
        """The best of a sample of the cuts that leave enough rows on each side. If none, a cut below all values."""
        values = feature.distinct(min(self._rules.min_side, len(self.rows)))
        gap = self._best_gap(feature, values) if len(values) > 1 else None
        return NO_SPLIT if gap is None else midpoint(*values[gap : gap + 2].tolist())

    def best_division(self, feature: Feature) -> Bools:
        """The levels that go left. The more levels there are, the cheaper the search."""
        n_levels, (min_side, max_exhaustive, max_greedy) = feature.n_levels, self._rules
        if n_levels <= 2:
            return np.arange(n_levels) < n_levels - 1
        if n_levels > max_greedy:
            return searches.random_division(feature, min_side, self.stream)[1]
        if n_levels > max_exhaustive:
            return searches.greedy_division(feature, min_side, self.score_candidates)[1]
        return searches.best_of_all_divisions(feature, min_side, self.score_candidates)

    def greedy_cuts(self, attribute: int, lookahead: int, max_bins: int = 0) -> Floats:
        """The ascending cuts of a numeric attribute's best discretization. 0 sets no limit."""
        feature = self.feature(attribute)
        values = feature.distinct()
        gaps = searches.sample_gaps(values, self._n_sampled_cuts, self.stream)
        below = values[gaps]
        return self._greedy_cuts(Cuts(feature, below), midpoints(below, values[gaps + 1]), max_bins, lookahead)[1]

    def score_as_binary(self, features: Iterable[Feature]) -> Floats:
        """Each feature's score is that of the best of a few of its two-way splits."""
        sets = [self._two_way_splits(feature) for feature in features]
        by_feature = np.split(self.score_candidates(*sets), np.cumsum([len(each) for each in sets]))[:-1]
        return np.array([np.fmax.reduce(own, initial=NO_SPLIT) for own in by_feature])

    def _score_columns_as_binary(self, batches: Iterable[ColumnBatch]) -> Floats:
        columns = (column for batch in batches for column in zip(*batch, strict=True))
        return self.score_as_binary(self.feature_of(values, int(n_levels)) for values, n_levels in columns)

    def _best_gap(self, feature: Feature, values: Floats) -> int | None:
        gaps = searches.sample_gaps(values, self._n_sampled_cuts, self.stream)
        places = self._finalists(Cuts(feature, values[gaps]))
        if len(places) == 1 < len(gaps):
            return int(gaps[places[0]])
        best = searches.first_best(self.score_candidates(Cuts(feature, values[gaps[places]])))
        return None if best is None else int(gaps[places[best]])

    def _greedy_cuts(self, candidates: Cuts, between: Floats, max_bins: int, lookahead: int) -> tuple[float, Floats]:
        return searches.greedy_cuts(candidates, between, max_bins, lookahead, self._score_bins)

    def _score_bins(self, discretizations: Cuts) -> Floats:
        """One that is surely not the best may get NaN."""
        places, scores = self._contenders(discretizations), np.full(len(discretizations), np.nan)
        scores[places] = self.score_candidates(replace(discretizations, cuts=discretizations.cuts[places]))
        return scores

    def _finalists(self, cuts: Cuts) -> Ints:
        """As `_contenders`, but a lone one will not be scored."""
        return self._contenders(cuts)

    def _contenders(self, cuts: Cuts) -> Ints:
        is_worth_it = len(cuts) >= _FEWEST_CUTS_TO_FILTER
        return self._cut_filter.contenders(cuts) if is_worth_it and self._cut_filter else np.arange(len(cuts))

    @functools.cached_property
    def _cut_filter(self) -> CutFilter | None:
        return None if (pairs := self._weighted_pairs()) is None else CutFilter(pairs)

    @abstractmethod
    def _weighted_pairs(self) -> list[WeightedPairs] | None:
        """The estimator's score as a sum over pairs of rows, if it is one, and draws nothing."""

    def _two_way_splits(self, feature: Feature) -> Candidates:
        if feature.n_levels:
            return Divisions(feature, first_divisions(feature.n_levels, max(self._n_sampled_cuts, 1)))
        values = feature.distinct()
        return Cuts(feature, values[searches.sample_gaps(values, self._n_sampled_cuts, self.stream)])
