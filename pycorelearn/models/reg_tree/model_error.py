"""MSEofModel and MAEofModel: the error that is left, negated, when each side of the best split gets a leaf model."""

import math
from collections.abc import Iterable, Iterator
from typing import ClassVar

import numpy as np

from pycorelearn import plugins
from pycorelearn._jit import Bools, Floats, Ints, read_only
from pycorelearn.estimators.binning import midpoints
from pycorelearn.estimators.counts import NO_SPLIT
from pycorelearn.estimators.quicksort import quicksorted
from pycorelearn.estimators.regression.sample import NEGLIGIBLE, ColumnBatch, NodeSample, RegressionEstimator, Scores
from pycorelearn.estimators.regression.settings import RegressionScoring
from pycorelearn.estimators.sampling import sample_or_all
from pycorelearn.models.reg_tree.leaves import Leaves
from pycorelearn.splitting.candidates import Feature, all_divisions
from pycorelearn.splitting.searches import ANY_SIZE, first_best, greedy_division
from pycorelearn.trees.fractional import WeightedRows
from pycorelearn.trees.members import Members

# Splits are fitted together until their rows times the squared number of attributes reach this.
_EFFORT_PER_FIT = 20_000_000
_ROWS_PER_FIT = 500_000


@plugins.estimator("MSEofModel")
class ModelSquaredError(RegressionEstimator):
    squared: ClassVar[bool] = True

    def __init__(self, sample: NodeSample) -> None:
        super().__init__(sample)
        self._leaves = Leaves(sample.table, sample.ramps, sample.settings.leaves, sample.settings.threads)

    @classmethod
    def used_fields(cls, settings: RegressionScoring) -> set[str]:
        return {"min_side", "n_sampled_cuts", "max_exhaustive_levels"} | settings.leaves.used_fields()

    def score(self, batches: Iterable[ColumnBatch]) -> Scores:
        found = [
            (self._score_levels(column, int(n_levels)), math.nan) if n_levels else self._score_numbers(column)
            for batch in batches
            for column, n_levels in zip(*batch, strict=True)
        ]
        return Scores(*np.reshape(found, (-1, 2)).T)

    def _score_numbers(self, column: Floats) -> tuple[float, float]:
        """The best score among sampled cuts, and its threshold."""
        sample, known = self.sample, np.flatnonzero(~np.isnan(column))
        order = known[quicksorted(column[known])]
        ordered = column[order]
        # As in CORElearn, cuts are sampled from the first rows of all distinct values, and the lowest one is dropped.
        starts = np.flatnonzero(np.append(len(order) > 0, ordered[1:] != ordered[:-1]))
        drawn = sample_or_all(sample.stream, len(starts), sample.settings.n_sampled_cuts or len(starts))
        cuts = np.sort(starts[drawn])[1:]
        if not len(cuts):
            return NO_SPLIT, math.nan
        weights = sample.weights[order]
        on_left = np.cumsum(weights)[cuts - 1]
        on_right = np.cumsum(np.append(np.cumsum(weights[::-1])[-1], -weights))[cuts]
        cuts = cuts[np.minimum(on_left, on_right) >= sample.settings.min_side]
        places, sizes = np.array([order, order[::-1]]), np.column_stack([cuts, len(order) - cuts])
        sides = (np.arange(len(order)) < some[:, :, None] for some in self._in_batches(sizes))
        scores = self._score_splits(places, sides, np.cumsum(sample.weights[known])[-1])
        if (best := first_best(scores)) is None:
            return NO_SPLIT, math.nan
        return scores[best], float(midpoints(ordered[cuts[best] - 1], ordered[cuts[best]]))

    def _score_levels(self, column: Floats, n_levels: int) -> float:
        weights, known = self.sample.weights, np.flatnonzero(~np.isnan(column))
        total = np.cumsum(np.bincount(column[known].astype(np.intp), weights[known], n_levels))[-1]
        places = known[weights[known] > NEGLIGIBLE]
        codes = column[places].astype(np.intp)

        def score(divisions: Bools, codes: Ints) -> Floats:
            sides = (_both_sides(some[:, codes]) for some in self._in_batches(divisions))
            return self._score_splits(places, sides, total)

        if n_levels <= self.sample.settings.max_exhaustive_levels:
            return np.fmax.reduce(score(all_divisions(n_levels), codes), initial=NO_SPLIT)
        # Only the levels that have rows are moved, so that no step leaves a side empty.
        occupied, codes = np.unique(codes, return_inverse=True)
        feature = Feature(codes.astype(np.float64), len(occupied))
        return greedy_division(feature, ANY_SIZE, lambda steps: score(steps.goes_left, codes))[0]

    def _in_batches(self, splits: np.ndarray) -> Iterator[np.ndarray]:
        most_rows = min(_EFFORT_PER_FIT // (self.sample.table.n_attributes + 1) ** 2, _ROWS_PER_FIT)
        size = 1 + most_rows // len(self.sample.rows)
        return (splits[start : start + size] for start in range(0, len(splits), size))

    def _score_splits(self, places: Ints, batches: Iterator[Bools], total_weight: float) -> Floats:
        """A batch says which of the `places` in the sample a side has, as [split, side, place]."""
        sample, scores = self.sample, [np.empty(0)]
        parent = WeightedRows(sample.node_rows, sample.node_weights, math.nan)
        for sides in filter(len, batches):
            chosen, starts = np.broadcast_to(places, sides.shape)[sides], np.append(0, sides.sum(axis=2)).cumsum()
            members = Members(read_only(sample.rows[chosen]), read_only(starts))
            nodes = self._leaves.fit(members, sample.weights[chosen], parent)
            errors = nodes.weight * (nodes.squared_error if self.squared else nodes.absolute_error)
            scores.append(-(errors[::2] + errors[1::2]) / total_weight)
        return np.concatenate(scores)


@plugins.estimator("MAEofModel")
class ModelAbsoluteError(ModelSquaredError):
    squared = False


def _both_sides(on_left: Bools) -> Bools:
    """From [split, place] to [split, side, place], without the splits that leave a side empty."""
    proper = on_left[on_left.any(axis=1) & ~on_left.all(axis=1)]
    return np.stack([proper, ~proper], axis=1)
