"""A term of a formula, such as `log(x + 1)`: a small tree over a fixed list of functions, so it never runs code."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pycorelearn.data.columns import Kind, kind_of, kind_of_new, labels_of, labels_seen, numbers_of
from pycorelearn.data.labels import values_of
from pycorelearn.errors import DataError, warn

OPERATORS: dict[str, Callable[..., Any]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "^": np.power,
}
COMPARISONS: dict[str, Callable[..., Any]] = {
    "<": np.less,
    "<=": np.less_equal,
    ">": np.greater,
    ">=": np.greater_equal,
    "==": np.equal,
    "!=": np.not_equal,
}
_MATHS: dict[str, Callable[..., Any]] = {
    "abs": np.abs,
    "as.numeric": np.positive,
    "exp": np.exp,
    "log": np.log,
    "log10": np.log10,
    "log1p": np.log1p,
    "log2": np.log2,
    "sqrt": np.sqrt,
}
_TO_CATEGORY = ("as.factor", "factor")
FUNCTIONS = ("I", *_TO_CATEGORY, *_MATHS)

COLUMN, NUMBER, NEGATION = "column", "number", "negation"


@dataclass(frozen=True)
class Expression:
    """A column (`value` is its label), a number, or a function or operator applied to `arguments`."""

    operation: str
    arguments: tuple["Expression", ...] = ()
    value: Hashable = None

    @property
    def name(self) -> Hashable:
        """What results call this term: the column's own label, or the term as text."""
        return self.value if self.operation == COLUMN else str(self)

    def __str__(self) -> str:
        if self.operation in (COLUMN, NUMBER):
            return f"{self.value:g}" if self.operation == NUMBER else str(self.value)
        if self.operation in FUNCTIONS:
            return f"{self.operation}({self.arguments[0]})"
        parts = [f"({part})" if len(part.arguments) == 2 else str(part) for part in self.arguments]
        if self.operation == NEGATION:
            return f"-{parts[0]}"
        return (self.operation if self.operation in "/^" else f" {self.operation} ").join(parts)

    def sources(self) -> Iterator[Hashable]:
        """The labels of the columns that the term reads."""
        if self.operation == COLUMN:
            yield self.value
        for argument in self.arguments:
            yield from argument.sources()

    def evaluate(self, frame: pd.DataFrame, *, new: bool = False) -> pd.Series:
        """In `new` rows, text may spell the numbers that training had."""
        if self.operation == COLUMN:
            return frame[self.value]
        if self.operation == NUMBER:
            return pd.Series(self.value, index=frame.index)
        inputs = [argument.evaluate(frame, new=new).rename(argument.name) for argument in self.arguments]
        if self.operation == "I":
            return inputs[0]
        if self.operation in _TO_CATEGORY:
            return pd.Series(self._as_category(inputs[0]), index=frame.index)
        return pd.Series(self._calculate([self._as_numbers(column, new) for column in inputs]), index=frame.index)

    def _as_category(self, column: pd.Series) -> pd.Categorical:
        ordered = kind_of(column) is Kind.ORDERED
        category = pd.Categorical.from_codes(*labels_of(column), ordered=ordered)
        return category.remove_unused_categories() if self.operation == "factor" else category

    def _as_numbers(self, column: pd.Series, new: bool) -> np.ndarray:
        if new and kind_of_new(column) is Kind.NOMINAL:
            codes, labels = labels_seen(column)
            if None in (values := values_of(labels)):
                word = labels[values.index(None)]
                raise DataError(f"{self} needs numbers, but the column {column.name!r} holds {word!r:.80}.")
            return numbers_of(pd.Series([*values, None], dtype=object, name=column.name))[codes]
        if kind_of(column) not in (Kind.NUMERIC, Kind.LOGICAL, Kind.EMPTY):
            raise DataError(f"{self} needs numbers, but the column {column.name!r} holds {kind_of(column).value}.")
        return numbers_of(column)

    def _calculate(self, inputs: list[np.ndarray]) -> Any:
        missing = np.isnan(inputs).any(axis=0)
        if self.operation in COMPARISONS:
            return pd.arrays.BooleanArray(COMPARISONS[self.operation](*inputs), missing)
        with np.errstate(all="ignore"):
            result = (OPERATORS | _MATHS | {NEGATION: np.negative})[self.operation](*inputs)
        if undefined := np.count_nonzero(np.isnan(result) & ~missing):
            warn(f"{self} is undefined in {undefined:,} rows, which count as missing.")
        return result


def column_named(label: Hashable) -> Expression:
    return Expression(COLUMN, value=label)
