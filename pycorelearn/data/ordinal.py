"""A table in which every column, the target too, is taken as ordered values."""

import re
from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from pycorelearn._jit import Floats, Ints
from pycorelearn.data.columns import Kind, kind_of, plain_labels
from pycorelearn.data.encode import ColumnRules, encode_training, target_of
from pycorelearn.data.expression import Expression
from pycorelearn.data.table import Attribute, Schema
from pycorelearn.errors import DataError, listing, warn

MAX_VALUES = 10_000
_RULES = ColumnRules(nominal_first=False, nominal_kinds=(Kind.NOMINAL, Kind.ORDERED, Kind.LOGICAL))


@dataclass(frozen=True, eq=False)
class OrdinalTable:
    schema: Schema
    labels: list[list[Hashable]]  # [attribute][value], rising
    values: Floats  # [attribute, row]: places among the labels, or NaN
    target: Ints  # [row]: places among the classes

    @property
    def names(self) -> list[Hashable]:
        return [attribute.name for attribute in self.schema.attributes]

    @property
    def n_values(self) -> Ints:
        return np.array([len(labels) for labels in self.labels])

    @property
    def formula(self) -> str:
        return f"{_written(self.schema.target)} ~ {' + '.join(_written(each.term) for each in self.schema.attributes)}"


def encode_ordinal(formula: object, frame: pd.DataFrame) -> OrdinalTable:
    """A categorical has its levels, used or not. Any other column has the values that occur, sorted."""
    target_column = target_of(formula, frame)
    schema, table = encode_training(formula, frame, _RULES, regression=kind_of(target_column) is Kind.NUMERIC)
    if len(np.unique(table.target)) < 2:
        raise DataError(f"The target {schema.target.name!r} has a single value, so nothing can raise or lower it.")
    if not schema.attributes:
        raise DataError("There is no predictor with more than one value.")
    _warn_of_text(target_column, schema.classes)
    values, labels = np.array(table.values), []
    for attribute, row in zip(schema.attributes, values, strict=True):
        if attribute.nominal:
            _warn_of_text(attribute.term.evaluate(frame).rename(attribute.name), attribute.levels)
        labels.append(list(attribute.levels) if attribute.nominal else _rank(attribute, row))
    target = table.target if schema.classes else np.unique(table.target, return_inverse=True)[1]
    encoded = OrdinalTable(schema, labels, values, target.astype(np.int64))
    for name, size in [(schema.target.name, target.max() + 1), *zip(encoded.names, encoded.n_values, strict=True)]:
        if size > MAX_VALUES:
            raise DataError(f"{name!r} has {size:,} values; the limit is {MAX_VALUES:,}. Cut it into intervals first.")
    return encoded


def _rank(attribute: Attribute, row: Floats) -> list[Hashable]:
    """Replace the numbers by their places among those that occur, and return those."""
    known = ~np.isnan(row)
    distinct, row[known] = np.unique(row[known], return_inverse=True)
    if attribute.kind is not Kind.NUMERIC:
        as_time = pd.to_datetime if attribute.kind is Kind.DATE else pd.to_timedelta
        return as_time(np.round(distinct * (86400 / attribute.units_per_day), 6), unit="s").astype(str).tolist()
    labels = plain_labels(distinct.tolist())
    looks_like_a_scale = distinct[-1] / 2 - distinct[0] / 2 < len(distinct) <= 11 and (distinct % 1 == 0).all()
    if looks_like_a_scale and distinct[-1] - distinct[0] >= len(distinct) and 1 in np.diff(distinct):
        warn(
            f"{attribute.name!r} has only the values {listing(labels, most=11)}, which count as equal steps and are "
            f"numbered 1 to {len(labels)} in the matrices. To keep the gaps, make it a categorical with all its levels."
        )
    return labels


def _warn_of_text(column: pd.Series, labels: tuple[Hashable, ...]) -> None:
    if len(labels) > 2 and not isinstance(column.dtype, pd.CategoricalDtype):
        warn(
            f"{column.name!r} is text, so its values rise alphabetically: {listing(labels)}. "
            f"To give their real order, use factor(values, levels=[...])."
        )


def _written(term: Expression) -> str:
    name = str(term.name)
    plain = term.arguments or re.fullmatch(r"[A-Za-z][\w.]*", name)
    return name if plain else "`" + re.sub(r"([`\\])", r"\\\1", name) + "`"
