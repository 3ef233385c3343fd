"""The rows on which a regression estimator works, and what such an estimator is."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, NamedTuple, Self

import numpy as np

from pycorelearn._jit import Floats, Ints, read_only
from pycorelearn.data.table import Table
from pycorelearn.errors import DataError
from pycorelearn.estimators.regression.settings import RegressionScoring
from pycorelearn.estimators.relief.pairs import WeightedPairs
from pycorelearn.estimators.sampling import evaluation_sample
from pycorelearn.neighbours.differences import Ramps, ramps_of
from pycorelearn.random.r_stream import Stream

# CORElearn's stand-in for zero, wherever it divides by a weight or a range.
NEGLIGIBLE = 1e-7
# Sums of squares of larger numbers would overflow.
LARGEST_VALUE = 1e140


class ColumnBatch(NamedTuple):
    """Columns to be scored, over the rows of a sample: its attributes, or the branches of candidate splits."""

    values: Floats  # [column, row]
    n_levels: Ints  # [column]: 0 for a numeric one


class Scores(NamedTuple):
    scores: Floats  # [column]: higher is better
    cuts: Floats  # [column]: NaN unless a numeric column was scored by its best cut

    @classmethod
    def joined(cls, parts: Iterable["Scores"]) -> "Scores":
        if len(parts := list(parts)) == 1:
            return parts[0]
        scores, cuts = zip((np.empty(0), np.empty(0)), *parts, strict=True)
        return cls(np.concatenate(scores), np.concatenate(cuts))


@dataclass(frozen=True, eq=False)
class NodeSample:
    """Weighted rows of a table: all of a node's, or as many of them as the settings allow."""

    table: Table
    settings: RegressionScoring
    stream: Stream
    # Of the whole table, so that a difference counts the same in every node.
    ramps: Ramps
    target_ramp: Ramps
    node_rows: Ints
    node_weights: Floats
    rows: Ints
    weights: Floats

    @classmethod
    def of_all_rows(cls, table: Table, settings: RegressionScoring, stream: Stream) -> Self:
        """Every row with weight 1. Nothing is drawn until `within` is called."""
        if np.abs(table.target).max() > LARGEST_VALUE:
            raise DataError(f"The target has values beyond {LARGEST_VALUE:g}, which are too large to calculate with.")
        shares = settings.equal_share, settings.different_share
        ramps = ramps_of(table.values, table.n_levels, *shares)
        target_ramp = ramps_of(table.target[None], np.zeros(1, dtype=np.int64), *shares)
        rows, weights = read_only(np.arange(table.n_rows)), read_only(np.ones(table.n_rows))
        return cls(table, settings, stream, ramps, target_ramp, rows, weights, rows, weights)

    def within(self, rows: Ints, weights: Floats) -> Self:
        """The sample on which the attributes are scored in a node with these rows."""
        places = evaluation_sample(self.stream, len(rows), self.settings.n_evaluation_rows)
        shared = self.table, self.settings, self.stream, self.ramps, self.target_ramp
        return type(self)(*shared, rows, weights, read_only(rows[places]), read_only(weights[places]))

    @cached_property
    def attributes(self) -> ColumnBatch:
        return ColumnBatch(read_only(self.table.values.take(self.rows, axis=1)), self.table.n_levels)

    @cached_property
    def target(self) -> Floats:
        return read_only(self.table.target[self.rows])


class RegressionEstimator(ABC):
    """Scores columns on one sample. It may keep what it has learnt about the sample between calls."""

    # Whether its scores are on Relief's scale, on which an attribute below some level is useless.
    is_relief: ClassVar[bool] = False

    def __init__(self, sample: NodeSample) -> None:
        self.sample = sample

    @abstractmethod
    def score(self, batches: Iterable[ColumnBatch]) -> Scores:
        """Score all columns on the same random draws. The batches only save memory, and can be read repeatedly."""

    def weighted_pairs(self) -> list[WeightedPairs] | None:
        """The score as a sum over pairs of rows, if it is one, and draws nothing."""
        return None

    def rough_scores(self, values: Floats, cuts: Floats) -> tuple[Floats, float] | None:
        """The scores of these two-way cuts and the most that they are off by, if that is cheap and draws nothing."""
        return None

    @classmethod
    def used_fields(cls, settings: RegressionScoring) -> set[str]:
        """The settings that it looks at, apart from those that all estimators share."""
        return set()
