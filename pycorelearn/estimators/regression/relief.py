"""RReliefF (Robnik-Sikonja and Kononenko, 1997): do neighbours that differ in a column also differ in the target?

The variants share one neighbour search and one update, and differ in how many neighbours count, and how much.
"""

import math
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import ClassVar, NamedTuple

import numpy as np

from pycorelearn import plugins
from pycorelearn._jit import Floats, Ints, inlined, kernel
from pycorelearn.estimators.counts import total
from pycorelearn.estimators.regression.sample import NEGLIGIBLE, ColumnBatch, NodeSample, RegressionEstimator, Scores
from pycorelearn.estimators.regression.settings import RegressionScoring
from pycorelearn.estimators.regression.variance import MeanSquaredError
from pycorelearn.estimators.relief.pairs import WeightedPairs
from pycorelearn.estimators.relief.recipes import Weighing
from pycorelearn.estimators.relief.terms import neighbour_weights
from pycorelearn.estimators.sampling import relief_sample_size, sample_or_all
from pycorelearn.neighbours.differences import Columns, columns_of, computed_ramps, differences
from pycorelearn.neighbours.index import Among, NeighbourIndex, Neighbours

_MOST_NEIGHBOURS_KEPT = 8_000_000
_ROWS_TO_TRUST_RELIEF = 50.0
_CLEAR_SHARE = 1e-3


class _Pairs(NamedTuple):
    """A block of queries, each with its neighbours."""

    queries: Ints
    rows: Ints  # [query, rank]
    weights: Floats  # [query, rank]
    target_differences: Floats  # [query, rank]


class _Sums(NamedTuple):
    """Over all queries, how much their neighbours differ from them. The first axis is for several neighbourhoods."""

    in_target: Floats
    in_column: Floats  # [neighbourhood, column]
    in_both: Floats  # [neighbourhood, column]


@plugins.estimator("RReliefFexpRank")
class RankedRelief(RegressionEstimator):
    """A neighbour's weight falls with its rank like a Gaussian. Rows' own weights play no part in any variant."""

    is_relief = True
    weighing: ClassVar[Weighing] = Weighing.RANK
    own_fields: ClassVar[tuple[str, ...]] = ("n_ranked_neighbours", "rank_width")

    def __init__(self, sample: NodeSample) -> None:
        super().__init__(sample)
        self._kept: list[_Pairs] = []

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
        n_rows = len(self.sample.rows)
        if not self._can_keep(relief_sample_size(self.sample.settings.relief_iterations, n_rows)):
            return None
        blocks = list(self._pairs(np.arange(n_rows)))
        in_target = sum(map(_mean_target_differences, blocks))
        # Near either end, the rounding of this sum would count for too much in the score.
        if not _CLEAR_SHARE < in_target / n_rows < 1 - _CLEAR_SHARE:
            return None
        return [WeightedPairs(each.queries, each.rows, _pair_weights(each, in_target, n_rows)) for each in blocks]

    def _wanted_neighbours(self) -> int:
        """0 stands for all."""
        return self.sample.settings.n_ranked_neighbours

    def _score_batch(self, columns: Columns, queries: Ints) -> Floats:
        sums = self._summed(columns, queries, n_neighbourhoods=1)
        in_target = max(sums.in_target[0], NEGLIGIBLE)
        sums.in_target[0] = len(queries) - NEGLIGIBLE if in_target + NEGLIGIBLE > len(queries) else in_target
        return _highest_scores(sums, len(queries), math.nan)

    def _summed(self, columns: Columns, queries: Ints, n_neighbourhoods: int) -> _Sums:
        shape = n_neighbourhoods, columns.values.shape[1]
        sums = _Sums(np.zeros(n_neighbourhoods), np.zeros(shape), np.zeros(shape))
        for pairs in self._pairs(queries):
            _add_means(columns, pairs, sums)
        return sums

    def _comparable(self, batch: ColumnBatch) -> Columns:
        if batch is self.sample.attributes:
            return self._index.columns
        settings = self.sample.settings
        return columns_of(batch.values, computed_ramps(*batch, settings.equal_share, settings.different_share))

    @cached_property
    def _index(self) -> NeighbourIndex:
        return NeighbourIndex(columns_of(self.sample.attributes.values, self.sample.ramps))

    def _pairs(self, queries: Ints) -> Iterable[_Pairs]:
        """A tree scores the attributes and then the winner's splits, and one search serves both where it can."""
        if not self._can_keep(len(queries)):
            return self._search(queries)
        self._kept = self._kept or list(self._search(queries))
        return self._kept

    def _n_neighbours(self) -> int:
        n_rows = len(self.sample.rows)
        return min(self._wanted_neighbours() or n_rows, n_rows - 1)

    def _can_keep(self, n_queries: int) -> bool:
        return n_queries == len(self.sample.rows) and n_queries * self._n_neighbours() <= _MOST_NEIGHBOURS_KEPT

    def _search(self, queries: Ints) -> Iterator[_Pairs]:
        k, sample, settings = self._n_neighbours(), self.sample, self.sample.settings
        for found in self._index.search(queries, k + 1, Among.ALL, settings.threads):
            rows = np.empty((len(found.queries), k), dtype=np.int64)
            distances, in_target = np.empty(rows.shape), np.empty(rows.shape)
            _pair_up(found, sample.all_targets, sample.rows, rows, distances, in_target)
            yield _Pairs(found.queries, rows, _weights(distances, self.weighing, settings.rank_width), in_target)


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

    def weighted_pairs(self) -> None:
        return None

    def _score_batch(self, columns: Columns, queries: Ints) -> Floats:
        sums = self._summed(columns, queries, n_neighbourhoods=len(columns.values) - 1)
        return _highest_scores(sums, len(queries), -1.0)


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
        relief, error = (_stretched(part.score(batches).scores) for part in (self._relief, self._error))
        size = len(self.sample.rows) / _ROWS_TO_TRUST_RELIEF
        trust = math.exp(-1.0 / (size * size))
        return Scores(trust * relief + (1.0 - trust) * error, np.full(len(relief), np.nan))


def _stretched(scores: Floats) -> Floats:
    """All are NaN if all are equal."""
    lowest, highest = np.fmin.reduce(scores, initial=math.inf), np.fmax.reduce(scores, initial=-math.inf)
    with np.errstate(all="ignore"):
        return (scores - lowest) / (highest - lowest)


def _weights(distances: Floats, weighing: Weighing, rank_width: float) -> Floats:
    """As in ReliefF, but by distance a row at distance 0 weighs twice as much as the nearest row that differs."""
    weights = neighbour_weights(distances, np.array([0, distances.shape[1]]), weighing, rank_width)
    if weighing in (Weighing.DISTANCE, Weighing.SQUARED_DISTANCE) and not distances.all():
        nearest = np.take_along_axis(weights, (distances > 0).argmax(axis=1, keepdims=True), axis=1)
        return np.where(distances > 0, weights, 2.0 * nearest)
    return weights


@kernel
def _pair_up(
    found: Neighbours, targets: Columns, in_table: Ints, rows: Ints, distances: Floats, target_differences: Floats
) -> None:
    """Turn each query's nearest rows, itself among them, into its neighbours. `targets` are the whole table's."""
    for i, query in enumerate(found.queries):
        for rank in range(rows.shape[1]):
            # The nearest row is usually the query. If not, it takes the query's place, wherever that is.
            place = 0 if found.rows[i, rank + 1] == query else rank + 1
            rows[i, rank], distances[i, rank] = found.rows[i, place], found.distances[i, place]
            differences(targets, in_table[query], in_table[rows[i, rank]], target_differences[i, rank:])


@inlined
def _add_neighbour(columns: Columns, pairs: _Pairs, i: int, rank: int, own: Floats) -> float:
    """Add to `own[1]` the weighted differences, and to `own[2]` those times the target's, which is returned."""
    by_column, in_column, in_both = own[0], own[1], own[2]
    differences(columns, pairs.queries[i], pairs.rows[i, rank], by_column)
    weight = pairs.weights[i, rank]
    in_target = weight * pairs.target_differences[i, rank]
    for column in range(len(by_column)):
        in_column[column] += by_column[column] * weight
        in_both[column] += in_target * by_column[column]
    return in_target


@inlined
def _add_mean(own: Floats, in_target: float, weight: float, sums: _Sums, neighbourhood: int) -> None:
    sums.in_target[neighbourhood] += in_target / weight
    in_column, in_both = sums.in_column[neighbourhood], sums.in_both[neighbourhood]
    for column in range(len(in_column)):
        in_column[column] += own[1, column] / weight
        in_both[column] += own[2, column] / weight


@kernel
def _add_means(columns: Columns, pairs: _Pairs, sums: _Sums) -> None:
    """Add each query's mean differences. The last neighbourhood is whole, and each before it one smaller."""
    own, k = np.empty((3, columns.values.shape[1])), pairs.rows.shape[1]
    first_counted = k - len(sums.in_target)
    for i in range(len(pairs.queries)):
        own[:] = 0.0
        in_target = weight = 0.0
        for rank in range(k):
            in_target += _add_neighbour(columns, pairs, i, rank, own)
            weight += pairs.weights[i, rank]
            if rank >= first_counted:
                _add_mean(own, in_target, weight, sums, rank - first_counted)


@kernel
def _highest_scores(sums: _Sums, n_queries: int, at_least: float) -> Floats:
    """[column]: the chance that it differs where the target does, less the chance where it does not.

    Of several neighbourhoods the best counts. NaN, also for `at_least`, yields to any number.
    """
    scores = np.empty(sums.in_both.shape[1])
    for column in range(len(scores)):
        scores[column] = at_least
    for size, in_target in enumerate(sums.in_target):
        in_column, in_both = sums.in_column[size], sums.in_both[size]
        for column in range(len(scores)):
            score = in_both[column] / in_target - (in_column[column] - in_both[column]) / (n_queries - in_target)
            scores[column] = score if score > scores[column] or math.isnan(scores[column]) else scores[column]
    return scores


@kernel
def _mean_target_differences(pairs: _Pairs) -> float:
    """Summed over the queries."""
    summed = 0.0
    for i in range(len(pairs.queries)):
        weighted = 0.0
        for rank in range(pairs.rows.shape[1]):
            weighted += pairs.weights[i, rank] * pairs.target_differences[i, rank]
        summed += weighted / total(pairs.weights[i])
    return summed


@kernel
def _pair_weights(pairs: _Pairs, in_target: float, n_queries: int) -> Floats:
    """[query, rank]: what a column's difference in the pair adds to its score."""
    weights, if_differs, if_equal = np.empty(pairs.rows.shape), 1.0 / in_target, -1.0 / (n_queries - in_target)
    for i in range(len(pairs.queries)):
        per_weight = 1.0 / total(pairs.weights[i])
        for rank in range(pairs.rows.shape[1]):
            differs = pairs.target_differences[i, rank]
            weights[i, rank] = pairs.weights[i, rank] * per_weight * (differs * if_differs + (1 - differs) * if_equal)
    return weights
