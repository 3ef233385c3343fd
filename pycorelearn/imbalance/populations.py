"""Where a study's rows come from: a generator or a large table, seen through all of its columns or some."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from pycorelearn.data.table import Schema, Table
from pycorelearn.errors import DataError
from pycorelearn.evaluation.classification import auc
from pycorelearn.imbalance.data_sets import DataSet
from pycorelearn.imbalance.design import Design, class_sizes
from pycorelearn.imbalance.generator import RowGenerator, default_probabilities
from pycorelearn.models.forest.absent_rows import shuffled_by_class

# Random subsets of columns are sized for an AUC of 0.7 to 0.9, so that there is room to gain and to lose.
_WANTED_AUC = 0.8
_TRIAL_SIZE = "d22"


class TrainAndTest(NamedTuple):
    schema: Schema
    train: Table
    test: Table


@dataclass(frozen=True, eq=False)
class Population:
    data: DataSet
    generator: RowGenerator | None  # None to subsample the data

    def sample(self, design: Design, size: str, repeat: int, columns: list[int]) -> TrainAndTest:
        """Fresh training rows, and test rows that all the sizes of one repeat share."""
        train_rng, test_rng = (
            np.random.default_rng(design.seed_for(self.data.name, repeat, purpose)) for purpose in (size, "test")
        )
        if self.generator is None:
            train, test = self._subsample(design, size, train_rng, test_rng)
        else:
            train = self.generator.draw(class_sizes(size), train_rng)
            test = self.generator.draw([design.test_rows] * 2, test_rng)
        # CoreModel leaves out the columns that do not vary in training, and their number changes the trees.
        kept = [each for each in columns if np.fmin.reduce(train.values[each]) < np.fmax.reduce(train.values[each])]
        schema = replace(self.data.schema, attributes=tuple(self.data.schema.attributes[each] for each in kept))
        return TrainAndTest(schema, _with_columns(train, kept), _with_columns(test, kept))

    def column_subsets(self, design: Design) -> list[list[int]]:
        n_columns = self.data.table.n_attributes
        if design.columns is None:
            return [list(range(n_columns))]
        rng = np.random.default_rng(design.seed_for(self.data.name, "columns"))
        orders = [rng.permutation(n_columns).tolist() for _ in range(design.subsets)]
        count = design.columns if isinstance(design.columns, int) else self._fitting_count(design, orders, rng)
        return [sorted(order[:count]) for order in orders]

    def _fitting_count(self, design: Design, orders: list[list[int]], rng: np.random.Generator) -> int:
        """The number of columns at which a default forest's mean AUC on a small sample is nearest to the one wanted."""
        if not self.data.can_supply(design, _TRIAL_SIZE):
            raise DataError(f"{self.data.name!r} has too few rows for columns='auto', which tries {_TRIAL_SIZE}.")
        areas = {}
        for count in _growing_counts(len(orders[0])):
            samples = [self.sample(design, _TRIAL_SIZE, 0, sorted(order[:count])) for order in orders]
            areas[count] = float(
                np.mean([auc(each.test.target, default_probabilities(*each, rng, 1)) for each in samples])
            )
            if areas[count] >= _WANTED_AUC:
                break
        return min(areas, key=lambda count: abs(areas[count] - _WANTED_AUC))

    def _subsample(
        self, design: Design, size: str, train_rng: np.random.Generator, test_rng: np.random.Generator
    ) -> tuple[Table, Table]:
        table, train, test = self.data.table, [], []
        groups = shuffled_by_class(table.target, test_rng)
        for rows, n_test, n_train in zip(groups, self.data.test_counts(design), class_sizes(size), strict=True):
            test.append(rows[:n_test])
            train.append(train_rng.choice(rows[n_test:], n_train, replace=False))
        return table.take(np.sort(np.concatenate(train))), table.take(np.sort(np.concatenate(test)))


def _with_columns(table: Table, columns: list[int]) -> Table:
    return replace(
        table, values=table.values[columns], n_levels=table.n_levels[columns], unlabelled=table.unlabelled[columns]
    )


def _growing_counts(most: int) -> Iterator[int]:
    count = 1
    while count < most:
        yield count
        count += max(1, count // 3)
    yield most
