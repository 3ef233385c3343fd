"""Constructs: features that join several attributes in a conjunction, a sum or a product.

A construct is one more column of numbers, which is missing wherever one of its attributes is.
"""

import enum
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from pycorelearn._jit import Floats, Ints, inlined, kernel, read_only
from pycorelearn.estimators.regression.sample import ColumnBatch
from pycorelearn.splitting.candidates import CELLS_PER_BATCH

CONJUNCTION_CUT = 0.5

_NO_TERM = -1


class Operator(enum.IntEnum):
    """By its bit in CORElearn's constructionMode."""

    CONJUNCTION = 2  # 0 if all its terms hold, else 1, so the rows that meet it go left
    SUM = 4  # from the first term to the last, in double precision
    PRODUCT = 8


_CONJUNCTION, _SUM = int(Operator.CONJUNCTION), int(Operator.SUM)


class Term(NamedTuple):
    """An attribute. In a conjunction, the condition `above < value <= up_to`; a level's code is its `up_to`."""

    attribute: int
    above: float = -math.inf
    up_to: float = math.inf


class Construct(NamedTuple):
    operator: Operator
    terms: tuple[Term, ...]


@dataclass(frozen=True, eq=False)
class ConstructColumns:
    """Constructs on some rows. Their values can be far larger than the table, so each reading makes them in batches."""

    attributes: Floats  # [attribute, row]
    terms: Sequence[Term]
    members: Ints  # [construct, place]: a place in `terms`; a shorter construct ends in -1
    operators: Ints  # [construct]

    @classmethod
    def of(cls, constructs: Sequence[Construct], attributes: Floats) -> Self:
        sizes = np.array([len(each.terms) for each in constructs], dtype=np.int64)
        members = np.full((len(sizes), sizes.max(initial=1)), _NO_TERM)
        members[np.arange(members.shape[1]) < sizes[:, None]] = np.arange(sizes.sum())
        operators = np.array([each.operator for each in constructs], dtype=np.int64)
        return cls(attributes, [term for each in constructs for term in each.terms], members, operators)

    def values(self, part: slice = slice(None)) -> Floats:
        """[construct, row]"""
        values = np.empty((len(self.members[part]), self.attributes.shape[1]))
        terms, members = np.array(self.terms, float).reshape(-1, 3), read_only(self.members[part])
        _evaluate(read_only(self.attributes), terms, members, read_only(self.operators[part]), values)
        return values

    def __iter__(self) -> Iterator[ColumnBatch]:
        """For scoring, in which a value that has overflowed counts as missing."""
        size = max(1, CELLS_PER_BATCH // self.attributes.shape[1])
        for start in range(0, len(self.members), size):
            values = self.values(part := slice(start, start + size))
            values[np.isinf(values)] = np.nan
            yield ColumnBatch(read_only(values), read_only(2 * (self.operators[part] == _CONJUNCTION)))


def with_constructs(values: Floats, constructs: Sequence[Construct]) -> Floats:
    """[attribute, row], followed by a row of values for each construct."""
    return read_only(np.vstack([values, ConstructColumns.of(constructs, values).values()])) if constructs else values


@kernel
def _evaluate(attributes: Floats, terms: Floats, members: Ints, operators: Ints, values: Floats) -> None:
    for construct in range(len(members)):
        own, operator = values[construct], operators[construct]
        own[:] = 0.0 if operator in (_CONJUNCTION, _SUM) else 1.0
        for term in members[construct]:
            if term != _NO_TERM:
                _join(own, attributes[int(terms[term, 0])], operator, terms[term, 1], terms[term, 2])


@inlined
def _join(own: Floats, column: Floats, operator: int, above: float, up_to: float) -> None:
    if operator == _CONJUNCTION:
        for row in range(len(own)):
            value = column[row]
            fails = (own[row] > 0) | (value <= above) | (value > up_to)
            own[row] = math.nan if math.isnan(value) | math.isnan(own[row]) else 1.0 * fails
    elif operator == _SUM:
        for row in range(len(own)):
            own[row] += column[row]
    else:
        for row in range(len(own)):
            own[row] *= column[row]
