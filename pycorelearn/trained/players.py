"""The things that an explanation credits: the user's own columns."""

from collections.abc import Hashable
from typing import NamedTuple

import numpy as np
import pandas as pd

from pycorelearn._jit import Ints
from pycorelearn.data.columns import Kind
from pycorelearn.data.expression import Expression, column_named
from pycorelearn.data.table import Schema


class Players(NamedTuple):
    """All terms that read one and the same column are that column. A term of several columns stands for itself.

    A column that was empty in training is none, since new rows need not have it. Its attribute is never tested.
    """

    terms: list[Expression]  # [player], in the formula's order
    of_attribute: Ints

    @classmethod
    def of(cls, schema: Schema) -> "Players":
        places: dict[Hashable, tuple[int, Expression]] = {}
        of_attribute = np.zeros(len(schema.attributes), dtype=np.int64)
        for number, attribute in sorted(enumerate(schema.attributes), key=lambda each: each[1].position):
            if attribute.kind is Kind.EMPTY:
                continue
            sources = set(attribute.term.sources())
            term = column_named(*sources) if len(sources) == 1 else attribute.term
            of_attribute[number] = places.setdefault(term.name, (len(places), term))[0]
        return cls([term for _, term in places.values()], of_attribute)

    @property
    def names(self) -> pd.Index:
        return pd.Index([term.name for term in self.terms], tupleize_cols=False)
