"""The encoded table that models are fitted on, and the schema that leads back to the user's names."""

from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from pycorelearn._jit import Floats, Ints, read_only
from pycorelearn.data.columns import Kind
from pycorelearn.data.expression import Expression
from pycorelearn.data.reading import Reading
from pycorelearn.errors import require_intact


@dataclass(frozen=True)
class Attribute:
    """One predictor, and how its values become floats.

    A nominal attribute is encoded as the position of its label among `levels`, from 0. An ordered one that is not
    nominal is encoded as that position from 1, as in R.
    """

    term: Expression
    kind: Kind
    position: int  # among the formula's predictors, which is the order in which results are reported
    nominal: bool = False
    levels: tuple[Hashable, ...] = ()
    units_per_day: float = 86400.0  # for dates and durations
    loosely_typed: bool = False  # from R's saveRF, which calls logical and ordered columns numeric too
    zoned: bool | None = None  # whether times had a time zone; None if that is not known

    @property
    def name(self) -> Hashable:
        return self.term.name

    @cached_property
    def place_of(self) -> dict[Hashable, int]:
        return {level: place for place, level in enumerate(self.levels)}


@dataclass(frozen=True)
class Schema:
    """The attributes in the order of the encoded table, the target, and its classes (none in regression)."""

    attributes: tuple[Attribute, ...]
    target: Expression
    classes: tuple[Hashable, ...]
    categorical_target: bool | None = field(default=None, compare=False)  # files of format 1 do not say
    reading: Reading = field(default=Reading(), compare=False)  # how the training table came from its file

    @property
    def classes_declared(self) -> bool:
        """Whether somebody chose the order of the classes. Format 1 sorted those of a plain column by code point."""
        if self.categorical_target is not None:
            return self.categorical_target
        return list(self.classes) != sorted(self.classes, key=lambda label: (isinstance(label, str), label))

    @property
    def n_levels(self) -> Ints:
        """For each attribute; 0 if it is not nominal."""
        return np.array([len(each.levels) * each.nominal for each in self.attributes], dtype=np.int64)


@dataclass(frozen=True, eq=False)
class Table:
    """Training data as read-only arrays. Every value is finite or NaN, which stands for missing."""

    values: Floats  # [attribute, row]
    n_levels: Ints  # [attribute]: 0 for a numeric attribute
    target: NDArray[Any]  # [row]: the class's position as int32, or a float in regression
    n_classes: int  # declared classes, used or not; 0 in regression
    unlabelled: Floats  # [attribute, row]: the rows without a target, if the rules keep them

    def __post_init__(self) -> None:
        for name in ("values", "n_levels", "target", "unlabelled"):
            object.__setattr__(self, name, read_only(getattr(self, name)))

    @property
    def n_attributes(self) -> int:
        return self.values.shape[0]

    @property
    def n_rows(self) -> int:
        return self.values.shape[1]

    def class_counts(self) -> Ints:
        return np.bincount(self.target, minlength=self.n_classes)

    def take(self, rows: Ints) -> Self:
        """The table of just these rows, with the same attributes, levels and classes."""
        return replace(self, values=self.values.take(rows, axis=1), target=self.target[rows])

    def check(self, schema: Schema) -> None:
        """Raise DataError unless a table that was read from a file is one that the schema could have encoded."""
        sizes_fit = self.values.ndim == 2 and self.n_attributes == len(schema.attributes) and self.n_rows > 0
        require_intact(sizes_fit and self.target.shape == (self.n_rows,), "its training rows")
        require_intact(self.values.dtype == np.float64 and not np.isinf(self.values).any(), "its training values")
        require_intact(np.array_equal(self.n_levels, schema.n_levels) and self.n_levels.dtype == np.int64, "its levels")
        for codes, n_levels in zip(self.values, self.n_levels, strict=True):
            require_intact(not n_levels or not ((codes < 0) | (codes >= n_levels)).any(), "its training levels")
        require_intact(self.n_classes == len(schema.classes), "its classes")
        if self.n_classes:
            known = self.target.dtype == np.int32 and 0 <= self.target.min() <= self.target.max() < self.n_classes
        else:
            known = self.target.dtype == np.float64 and np.isfinite(self.target).all()
        require_intact(known, "its training targets")
