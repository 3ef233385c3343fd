"""A forest that knows which rows each tree saw, and how those rows are taken from it and given back."""

from abc import abstractmethod
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Self

import numpy as np

from pycorelearn._jit import Bools, Floats, Ints
from pycorelearn.data.table import Schema, Table
from pycorelearn.errors import DataError, OptionError, require_intact
from pycorelearn.models.forest.absent_rows import AbsentRows, OutOfBag, Subsample, digest_of, digest_of_roles
from pycorelearn.models.forest.bags import Bags
from pycorelearn.models.forest.copies import copy_groups
from pycorelearn.models.forest.ensemble import Ensemble

HOW_TO_GET_ROWS = (
    "A saved or pickled forest holds none. Give them back with load(path, data=train) or "
    "model.with_training_rows(train), or keep them with model.save(path, training_rows=True)."
)


@dataclass(frozen=True, eq=False)
class BaggedForest(Ensemble):
    takes_groups = takes_weights = True
    predicts_from_rows: ClassVar[bool] = False

    # Out-of-bag figures are worked out when they are asked for, from these two.
    rows: Table | None
    bags: Bags
    absent: AbsentRows | None = None  # in place of `rows`
    subsample: Subsample | None = None  # how `rows` were chosen from the user's table

    @property
    def table(self) -> Table:
        if self.rows is None:
            raise OptionError(f"This needs the training rows. {HOW_TO_GET_ROWS}")
        return self.rows

    @abstractmethod
    def left_out_scores(self, values: Floats, settings: Any) -> tuple[Bools, Floats]:
        """Which training rows have scores out of bag, and those scores. `values` is their table's, or altered."""

    def check(self, schema: Schema) -> None:
        super().check(schema)
        require_intact(self.rows is not None or not (self.absent is None or self.predicts_from_rows), "its rows")
        if self.rows is not None:
            self.rows.check(schema)
        self.bags.check(self.n_trees, None if self.rows is None else self.rows.n_rows)
        if (chosen := self.subsample) is not None:
            require_intact(chosen.ratio >= 1 and chosen.seed.ndim == 1 and chosen.seed.dtype == np.uint32, "its rows")

    def without_rows(self, figures: OutOfBag | None = None, rule: str = "") -> Self:
        roles = digest_of_roles(self.table, self.bags.groups, self.bags.weights)
        absent = AbsentRows(digest_of(self.table), figures, rule, roles)
        return replace(self, rows=None, bags=replace(self.bags, groups=None, weights=None), absent=absent)

    def with_rows(self, table: Table, class_counts: Ints, groups: Ints | None, weights: Floats | None) -> Self:
        """The forest with its rows, if they are those that it was fitted on, in which it had these counts."""
        demand = "The data must be those that the forest was fitted on"
        if self.subsample is None and table.n_rows != class_counts.sum():
            raise DataError(f"{demand}: {class_counts.sum():,} rows with a class, not {table.n_rows:,}.")
        if digest_of(table) != (digest_of(self.table) if self.absent is None else self.absent.digest):
            differing = "a value or the order" if np.array_equal(table.class_counts(), class_counts) else "the target"
            raise DataError(f"{demand}, in the same order, but {differing} differs.")
        if self.rows is not None:
            return self
        if groups is None and self.bags.n_units < table.n_rows:
            groups = copy_groups(table)
        if self.absent and self.absent.roles_digest not in ("", digest_of_roles(table, groups, weights)):
            raise DataError(f"{demand}, but the groups or the weights differ.")
        bags = replace(self.bags, groups=groups, weights=weights)
        bags.check(self.n_trees, table.n_rows)
        return replace(self, rows=table, bags=bags, absent=None)
