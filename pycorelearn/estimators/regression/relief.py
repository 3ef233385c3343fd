"""RReliefF (Robnik-Sikonja and Kononenko, 1997): do neighbours that differ in a column also differ in the target?

The variants share one neighbour search and one update, and differ in how many neighbours count, and how much.
"""

import math
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import ClassVar

import numpy as np

from pycorelearn import plugins
from pycorelearn._jit import Floats, Ints, kernel
from pycorelearn.estimators.regression.pair_sums import (
    Sums,
    TargetPairs,
    add_means,
    highest_scores,
    mean_target_differences,
    pair_up,
    pair_weights,
    rough_sums_of_cuts,
)
from pycorelearn.estimators.regression.sample import NEGLIGIBLE, ColumnBatch, NodeSample, RegressionEstimator, Scores
from pycorelearn.estimators.regression.settings import RegressionScoring
from pycorelearn.estimators.regression.variance import NO_DIVISIONS, MeanSquaredError
from pycorelearn.estimators.relief.pairs import WeightedPairs
from pycorelearn.estimators.relief.recipes import Weighing
from pycorelearn.estimators.relief.terms import neighbour_weights
from pycorelearn.estimators.sampling import relief_sample_size, sample_or_all
from pycorelearn.neighbours.differences import Columns, columns_of, computed_ramps
from pycorelearn.neighbours.index import Among, NeighbourIndex

_MOST_NEIGHBOURS_KEPT = 8_000_000
_ROWS_TO_TRUST_RELIEF = 50.0
_CLEAR_SHARE = 1e-3
# Far more than the rounding of sums over the pairs that are kept, divided by that share.
_ROUGH_ERROR = 1e-6


@plugins.estimator("RReliefFexpRank")
class RankedRelief(RegressionEstimator):
    """A neighbour's weight falls with its rank like a Gaussian. Rows' own weights play no part in any variant."""

    is_relief = True
    weighing: ClassVar[Weighing] = Weighing.RANK
    own_fields: ClassVar[tuple[str, ...]] = ("n_ranked_neighbours", "rank_width")

    @classmethod
    def used_fields(cls, settings: RegressionScoring) -> set[str]:
        return {"relief_iterations", "equal_share", "different_share", *cls.own_fields}

    def score(self, batches: Iterable[ColumnBatch]) -> Scores:
        n_rows = len(self.sample.rows)
        n_queries = relief_sample_size(self.sample.settings.relief_iterations, n_rows)
        queries = sample_or_all(self.sample.stream, n_rows, n_queries)
        scores = (self._score_batch(self._comparable(batch), queries) for batch in batches)
        return Scores.joined(Scores(each, np.full(len(each), np.nan)) for each in scores)

    def weighted_pairs(self) -> list[WeightedPairs] | None:
        if (blocks := self._pairs_of_all_rows) is None:
            return None
        n_rows = len(self.sample.rows)
        in_target = sum(map(mean_target_differences, blocks))
        if not _is_clear(in_target, n_rows):
            return None
        return [WeightedPairs(each.queries, each.rows, pair_weights(each, in_target, n_rows)) for each in blocks]

    def rough_scores(self, values: Floats, cuts: Floats) -> tuple[Floats, float] | None:
        if (blocks := self._pairs_of_all_rows) is None or np.count_nonzero(np.isnan(values)):
            return None
        sums = rough_sums_of_cuts(blocks, values, cuts, self._n_neighbourhoods())
        is_clear = all(_is_clear(in_target, len(values)) for in_target in sums.in_target.tolist())
        return (highest_scores(sums, len(values), -1.0), _ROUGH_ERROR) if is_clear else None

    def _n_neighbourhoods(self) -> int:
        return 1

    def _wanted_neighbours(self) -> int:
        """0 stands for all."""
        return self.sample.settings.n_ranked_neighbours

    def _score_batch(self, columns: Columns, queries: Ints) -> Floats:
        sums = self._summed(columns, queries)
        in_target = max(sums.in_target[0], NEGLIGIBLE)
        sums.in_target[0] = len(queries) - NEGLIGIBLE if in_target + NEGLIGIBLE > len(queries) else in_target
        return highest_scores(sums, len(queries), math.nan)

    def _summed(self, columns: Columns, queries: Ints) -> Sums:
        shape = self._n_neighbourhoods(), columns.values.shape[1]
        sums = Sums(np.zeros(shape[0]), np.zeros(shape), np.zeros(shape))
        for pairs in self._pairs(queries):
            add_means(columns, pairs, sums)
        return sums

    def _comparable(self, batch: ColumnBatch) -> Columns:
        if batch is self.sample.attributes:
            return self._index.columns
        settings = self.sample.settings
        return columns_of(batch.values, computed_ramps(*batch, settings.equal_share, settings.different_share))

    @cached_property
    def _index(self) -> NeighbourIndex:
        return NeighbourIndex(columns_of(self.sample.attributes.values, self.sample.ramps))

    def _pairs(self, queries: Ints) -> Iterable[TargetPairs]:
        return self._pairs_of_all_rows or self._search(queries)

    @cached_property
    def _pairs_of_all_rows(self) -> list[TargetPairs] | None:
        """A tree scores the attributes and then the winner's splits. None unless one search can serve both."""
        n_rows = len(self.sample.rows)
        is_sampled = relief_sample_size(self.sample.settings.relief_iterations, n_rows) < n_rows
        if is_sampled or n_rows * self._n_neighbours() > _MOST_NEIGHBOURS_KEPT:
            return None
        return list(self._search(np.arange(n_rows)))

    def _n_neighbours(self) -> int:
        n_rows = len(self.sample.rows)
        return min(self._wanted_neighbours() or n_rows, n_rows - 1)

    def _search(self, queries: Ints) -> Iterator[TargetPairs]:
        k, sample, settings = self._n_neighbours(), self.sample, self.sample.settings
        for found in self._index.search(queries, k + 1, Among.ALL, settings.threads):
            # Fresh memory for so many pairs would cost as much as filling it.
            in_target = np.empty((len(found.queries), k))
            rows, distances = (each.ravel()[: in_target.size].reshape(in_target.shape) for each in found[1:3])
            pair_up(found, sample.target, sample.target_ramp, rows, distances, in_target)
            yield TargetPairs(found.queries, rows, _weights(distances, self.weighing, settings.rank_width), in_target)


@plugins.estimator("RReliefFequalK")
class EqualRelief(RankedRelief):
    """The nearest few neighbours count alike."""

    weighing = Weighing.EQUAL
    own_fields = ("n_equal_neighbours",)

    def _wanted_neighbours(self) -> int:
        return self.sample.settings.n_equal_neighbours


@plugins.estimator("RReliefFdistance")
class DistanceRelief(RankedRelief):
    """A neighbour weighs the inverse of its distance."""

    weighing = Weighing.DISTANCE
    own_fields = ("n_ranked_neighbours",)


@plugins.estimator("RReliefFsqrDistance")
class SquaredDistanceRelief(DistanceRelief):
    """A neighbour weighs the inverse of its squared distance."""

    weighing = Weighing.SQUARED_DISTANCE


@plugins.estimator("RReliefFbestK")
class BestRelief(RankedRelief):
    """Each column gets its highest score over every number of equal neighbours."""

    weighing = Weighing.EQUAL
    own_fields = ()

    def _wanted_neighbours(self) -> int:
        return 0

    def _n_neighbourhoods(self) -> int:
        return len(self.sample.rows) - 1

    def weighted_pairs(self) -> None:
        return None

    def _score_batch(self, columns: Columns, queries: Ints) -> Floats:
        sums = self._summed(columns, queries)
        return highest_scores(sums, len(queries), -1.0)


@plugins.estimator("RReliefFwithMSE")
class ReliefWithError(RegressionEstimator):
    """A blend of RReliefFexpRank and MSEofMean, each scaled to run from 0 to 1. Few rows favour the second."""

    def __init__(self, sample: NodeSample) -> None:
        super().__init__(sample)
        self._relief, self._error = RankedRelief(sample), MeanSquaredError(sample)

    @classmethod
    def used_fields(cls, settings: RegressionScoring) -> set[str]:
        return RankedRelief.used_fields(settings)

    def score(self, batches: Iterable[ColumnBatch]) -> Scores:
        scores = self._blended(self._relief.score(batches).scores, self._error.score(batches).scores)
        return Scores(scores, np.full(len(scores), np.nan))

    def rough_scores(self, values: Floats, cuts: Floats) -> tuple[Floats, float] | None:
        if (relief := self._relief.rough_scores(values, cuts)) is None:
            return None
        scores, error = relief
        # Stretching moves a score by the errors of both ends too, and magnifies them.
        error = 4 * error / max(float(scores.max() - scores.min()) - 2 * error, error)
        return self._blended(scores, self._error.score_two_ways(values, cuts, NO_DIVISIONS)), error

    def _blended(self, by_relief: Floats, by_error: Floats) -> Floats:
        size = len(self.sample.rows) / _ROWS_TO_TRUST_RELIEF
        trust = math.exp(-1.0 / (size * size))
        return trust * _stretched(by_relief) + (1.0 - trust) * _stretched(by_error)


def _is_clear(in_target: float, n_queries: int) -> bool:
    """Near either end, the rounding of this sum would count for too much in a score."""
    return _CLEAR_SHARE < in_target / n_queries < 1 - _CLEAR_SHARE


@kernel
def _stretched(scores: Floats) -> Floats:
    """All are NaN if all are equal."""
    lowest, highest, stretched = math.inf, -math.inf, np.empty(len(scores))
    for score in scores:
        lowest, highest = score if score < lowest else lowest, score if score > highest else highest
    for i, score in enumerate(scores):
        stretched[i] = (score - lowest) / (highest - lowest)
    return stretched


def _weights(distances: Floats, weighing: Weighing, rank_width: float) -> Floats:
    """As in ReliefF, but by distance a row at distance 0 weighs twice as much as the nearest row that differs.

    It may overwrite the distances.
    """
    if weighing is Weighing.EQUAL:
        distances.fill(1.0)
        return distances
    weights = neighbour_weights(distances, np.array([0, distances.shape[1]]), weighing, rank_width)
    if weighing in (Weighing.DISTANCE, Weighing.SQUARED_DISTANCE) and not distances.all():
        nearest = np.take_along_axis(weights, (distances > 0).argmax(axis=1, keepdims=True), axis=1)
        return np.where(distances > 0, weights, 2.0 * nearest)
    return weights
