"""The few operations in which a prediction is written down, each on one value for every row."""

import enum
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from pycorelearn._jit import Bools, Floats
from pycorelearn.errors import NotSupportedError
from pycorelearn.trees.view import TreeView

# A back end's own handle of a value, or a constant: a float, with NaN for missing, or an int that is only a position.
Value = Any
# From a value for each class to that of the class in hand.
Pick = Callable[[Sequence[Value]], Value]


class ColumnForm(enum.Enum):
    """What a column that is read as a number holds. Times count seconds from 1970."""

    NUMBER = enum.auto()
    NUMBER_OR_TRUTH = enum.auto()
    TIME = enum.auto()
    ZONED_TIME = enum.auto()
    DURATION = enum.auto()


class BinaryTest(NamedTuple):
    """Branch 0 is for a value up to `cut`, or, if there are `levels`, for a code that is marked in them."""

    value: Value
    cut: float
    levels: Bools | None = None


class Backend(ABC):
    """Arithmetic is in double precision and in the order given, since rounding settles ties between classes.

    Arithmetic on a missing value gives a missing value, and no comparison with one holds.
    """

    @abstractmethod
    def read(self, column: Hashable, form: ColumnForm) -> Value: ...

    @abstractmethod
    def code_of_text(self, column: Hashable, codes: Mapping[str, int]) -> Value:
        """Missing for any other text."""

    @abstractmethod
    def code_of_number(self, value: Value, codes: Mapping[float, int]) -> Value:
        """Missing for any other number."""

    @abstractmethod
    def apply(self, operation: str, *operands: Value) -> Value:
        """One of `+ - * / < <= > >= ==`, `abs exp floor ln power sqrt`, or one of these:

        `missing` tests for a gap, `coalesce` fills one, and `defined` makes one of what is not a number.
        """

    @abstractmethod
    def fold(self, operation: str, operands: Sequence[Value]) -> Value:
        """`+`, `*`, `least` or `greatest` over any number of known values, from left to right."""

    @abstractmethod
    def cases(self, cases: Sequence[tuple[Value, Value]], otherwise: Value) -> Value:
        """The result beside the first condition that holds."""

    @abstractmethod
    def among(self, code: Value, levels: Bools) -> Value:
        """The condition that a code is one of those marked."""

    @abstractmethod
    def look_up(self, position: Value, table: Floats) -> Value: ...

    @abstractmethod
    def shared(self, value: Value) -> Value:
        """The same value, worked out once however often it is used."""

    @abstractmethod
    def skippable(self, condition: Value, value: Value) -> Value:
        """The same value, which is known to be 0 where the condition fails though nothing in it is missing."""

    @abstractmethod
    def by_class(self, n_classes: int, make: Callable[[Pick], Value]) -> list[Value]:
        """A shared value for each class, from a calculation that is the same for all but for what it picks."""

    @abstractmethod
    def sum_of_leaves(self, view: TreeView, test_at: Callable[[int], BinaryTest]) -> list[Value]:
        """For each class, the sum over binary trees, in each of which a row reaches one leaf with a fixed value."""

    def branch_condition(self, test: BinaryTest, branch: int) -> Value:
        if test.levels is None:
            return self.apply(">" if branch else "<=", test.value, test.cut)
        return self.among(test.value, ~test.levels if branch else test.levels)


def distinct_leaves(view: TreeView, tree: int) -> tuple[Floats, dict[int, int]]:
    """The different values of a tree's leaves as [place, class], and the place of each leaf."""
    root, end = [*view.splits.roots[tree : tree + 2].tolist(), len(view.value)][:2]
    leaves = root + np.flatnonzero(view.splits.n_children[root:end] == 0)
    table, places = np.unique(view.value[leaves].reshape(len(leaves), -1), axis=0, return_inverse=True)
    return table, dict(zip(leaves.tolist(), places.ravel().tolist(), strict=True))


def as_text(label: Hashable) -> str:
    """A name or a label as both formats hold it."""
    text = str(label)
    if "\0" in text or text.encode(errors="replace").decode() != text:
        raise NotSupportedError(f"{text!r} cannot be exported: it holds a NUL or half of a surrogate pair.")
    return text


def class_labels(classes: Sequence[Hashable]) -> list[int] | list[str]:
    """Whole numbers stay numbers. Any other labels are text, as the predict command writes them."""
    whole = [label for label in classes if type(label) is int and abs(label) < 2**63]
    if len(whole) == len(classes):
        return whole
    if len(set(texts := [as_text(label) for label in classes])) < len(classes):
        raise NotSupportedError("The classes have a number and a text that an export would confuse.")
    return texts
