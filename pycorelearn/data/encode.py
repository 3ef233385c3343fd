"""The door: a user's table becomes an encoded one here, for training or for prediction."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from pycorelearn._jit import Bools, Floats, read_only
from pycorelearn.data.columns import Kind, kind_of, labels_of, numbers_of, seconds_of
from pycorelearn.data.expression import Expression
from pycorelearn.data.formula import resolve_formula
from pycorelearn.data.frames import as_frame, require_columns
from pycorelearn.data.reading import Reading
from pycorelearn.data.table import Attribute, Schema, Table
from pycorelearn.data.target import encode_classes, encode_response
from pycorelearn.errors import DataError, listing, warn

MAX_LEVELS, MAX_LEVELS_BY_CLASSES = 100_000, 50_000_000
_SECONDS_PER_DAY = 86400.0
_CATEGORICAL = (Kind.NOMINAL, Kind.ORDERED)


@dataclass(frozen=True)
class ColumnRules:
    """How a reference reads a table. These choices shape its models, so each model names its own."""

    drop_empty: bool = True
    drop_constant: bool = True
    keep_unlabelled: bool = False
    nominal_first: bool = True
    nominal_kinds: tuple[Kind, ...] = (Kind.NOMINAL,)
    # None follows R, which counts a plain date in days and a time in seconds.
    date_units_per_day: float | None = None


CORELEARN_RULES = ColumnRules()
WEKA_RULES = ColumnRules(
    drop_empty=False,
    drop_constant=False,
    keep_unlabelled=True,
    nominal_first=False,
    nominal_kinds=(Kind.NOMINAL, Kind.ORDERED, Kind.LOGICAL),
    date_units_per_day=1000 * _SECONDS_PER_DAY,
)


def encode_training(formula: object, data: Any, rules: ColumnRules, *, regression: bool) -> tuple[Schema, Table]:
    frame = as_frame(data)
    terms = resolve_formula(formula, frame.columns.tolist())
    require_columns(frame, (label for term in (terms.target, *terms.predictors) for label in term.sources()))
    target_column = _evaluate(terms.target, frame)
    labelled = _rows_with_target(target_column)
    target, classes = (
        encode_response(target_column[labelled]) if regression else encode_classes(target_column[labelled])
    )

    columns = [_evaluate(term, frame) for term in terms.predictors]
    attributes = [_describe(term, i, columns[i], labelled, rules) for i, term in enumerate(terms.predictors)]
    attributes.sort(key=lambda attribute: rules.nominal_first and not attribute.nominal)
    values, unseen = np.empty((len(attributes), len(frame))), dict[Hashable, list[Hashable]]()
    for row, attribute in zip(values, attributes, strict=True):
        row[:] = _encode(attribute, columns[attribute.position], unseen)

    unlabelled = values[:, ~labelled & rules.keep_unlabelled]
    values = values if labelled.all() else values.compress(labelled, axis=1)
    if not (useful := _useful_attributes(attributes, values, rules)).all():
        attributes = [attribute for attribute, keep in zip(attributes, useful, strict=True) if keep]
        values, unlabelled = values[useful], unlabelled[useful]
    _check_levels(attributes, len(classes))
    used = (label for term in (terms.target, *(each.term for each in attributes)) for label in term.sources())
    categorical = isinstance(target_column.dtype, pd.CategoricalDtype)
    schema = Schema(tuple(attributes), terms.target, classes, categorical, Reading.of(frame).about(used))
    return schema, Table(values, schema.n_levels, target, len(classes), unlabelled)


def encode_new(schema: Schema, data: Any) -> tuple[Floats, pd.Index]:
    """New rows as [attribute, row], matched to the schema by column name and label, and their index."""
    sources = [label for attribute in schema.attributes for label in attribute.term.sources()]
    numbered = isinstance(data, np.ndarray) and data.ndim == 2 and all(isinstance(label, int) for label in sources)
    frame = pd.DataFrame(data, copy=False) if numbered else as_frame(data)
    require_columns(frame, sources)
    values, unseen = np.empty((len(schema.attributes), len(frame))), dict[Hashable, list[Hashable]]()
    for row, attribute in zip(values, schema.attributes, strict=True):
        row[:] = _encode(attribute, _evaluate(attribute.term, frame), unseen)
    if unseen:
        by_column = "; ".join(f"{listing(labels, most=3)} in {name!r}" for name, labels in unseen.items())
        warn(f"Categories that were not seen in training count as missing: {by_column}.")
    return read_only(values), frame.index


def _evaluate(term: Expression, frame: pd.DataFrame) -> pd.Series:
    column = term.evaluate(frame)
    return column.rename(term.name) if term.arguments else column


def _rows_with_target(target: pd.Series) -> Bools:
    labelled = ~np.isnan(numbers_of(target)) if target.dtype.kind == "f" else target.notna().to_numpy()
    if not labelled.any():
        raise DataError(
            f"The target {target.name!r} is missing in every row." if len(target) else "The data have no rows."
        )
    if left_out := np.count_nonzero(~labelled):
        warn(f"The target {target.name!r} is missing in {left_out:,} of {len(target):,} rows, which are left out.")
    return labelled


def _describe(term: Expression, position: int, column: pd.Series, labelled: Bools, rules: ColumnRules) -> Attribute:
    kind = kind_of(column)
    attribute = Attribute(term, kind, position, nominal=kind in rules.nominal_kinds)
    if kind in _CATEGORICAL:
        return replace(attribute, levels=tuple(labels_of(column[labelled])[1]))
    if kind is Kind.LOGICAL:
        return replace(attribute, levels=(False, True))
    if kind is Kind.DATE:
        has_times = np.nansum(seconds_of(column) % _SECONDS_PER_DAY) > 0
        return replace(attribute, units_per_day=rules.date_units_per_day or (_SECONDS_PER_DAY if has_times else 1.0))
    return attribute


def _check_levels(attributes: list[Attribute], n_classes: int) -> None:
    for attribute in attributes:
        n_levels, subject = len(attribute.levels) * attribute.nominal, f"The column {attribute.name!r}"
        if n_levels > MAX_LEVELS:
            raise DataError(
                f"{subject} has {n_levels:,} levels; the limit is {MAX_LEVELS:,}. "
                f"If it is an identifier, leave it out with a formula such as 'y ~ . - id'."
            )
        if n_levels * n_classes > MAX_LEVELS_BY_CLASSES:
            raise DataError(
                f"{subject} has {n_levels:,} levels and {n_classes:,} classes to count in each; "
                f"the limit for their product is {MAX_LEVELS_BY_CLASSES:,}."
            )


def _useful_attributes(attributes: list[Attribute], values: Floats, rules: ColumnRules) -> Bools:
    lowest, highest = np.fmin.reduce(values, axis=1), np.fmax.reduce(values, axis=1)
    empty = np.isnan(lowest) & rules.drop_empty
    constant = (lowest == highest) & (rules.drop_constant and values.shape[1] > 1)
    for dropped, reason in ((empty, "only missing values"), (constant, "a single value")):
        if dropped.any():
            warn(f"Columns with {reason} are left out: {listing(attributes[i].name for i in np.flatnonzero(dropped))}.")
    return ~(empty | constant)


def _encode(attribute: Attribute, column: pd.Series, unseen: dict[Hashable, list[Hashable]]) -> Floats:
    """The column's values as floats. Labels that the attribute lacks become NaN, and are noted in `unseen`."""
    kind = kind_of(column)
    if attribute.loosely_typed and kind in (Kind.LOGICAL, Kind.ORDERED):
        return numbers_of(column) if kind is Kind.LOGICAL else _level_positions(attribute, column)
    if not _can_stand_in(column, kind, attribute):
        if column.isna().all() or attribute.kind is Kind.EMPTY:
            return np.full(len(column), np.nan)
        raise DataError(
            f"The column {attribute.name!r} held {attribute.kind.value} in training"
            f"{f' ({listing(attribute.levels, most=3)})' if attribute.kind in _CATEGORICAL else ''}, "
            f"but now holds {kind.value}, such as {column.dropna().iloc[:1].tolist()[0]!r}."
        )
    if attribute.kind in _CATEGORICAL:
        return _encode_labels(attribute, column, unseen)
    if kind in (Kind.DATE, Kind.DURATION):
        seconds, per_day = seconds_of(column), attribute.units_per_day
        return seconds / _SECONDS_PER_DAY if per_day == 1 else seconds * (per_day / _SECONDS_PER_DAY)
    numbers = numbers_of(column)
    if np.isinf(numbers).any():
        first = column.index[np.isinf(numbers)].tolist()[0]
        raise DataError(f"The column {attribute.name!r} has infinite values, first in the row {first!r}.")
    return numbers


def _level_positions(attribute: Attribute, column: pd.Series) -> Floats:
    warn(
        f"R did not save the levels of {attribute.name!r}, so they count by position. "
        f"Give loadRF the training data to match them by label."
    )
    codes = labels_of(column)[0]
    return np.where(codes < 0, np.nan, codes + 1.0)


def _can_stand_in(column: pd.Series, kind: Kind, attribute: Attribute) -> bool:
    """Whether the column is of the type that was trained on, allowing for what saving and reading a table does."""
    if attribute.kind in _CATEGORICAL:
        # A category labelled with numbers comes back from a file as plain numbers; text never matches numbers.
        trained, given = (
            {isinstance(label, str) for label in labels} for labels in (attribute.levels, labels_of(column)[1])
        )
        return bool(trained & given) or not trained
    if attribute.kind is Kind.LOGICAL and kind is Kind.NUMERIC:
        return bool(column.dropna().isin([0, 1]).all())
    return kind is attribute.kind


def _encode_labels(attribute: Attribute, column: pd.Series, unseen: dict[Hashable, list[Hashable]]) -> Floats:
    codes, labels = labels_of(column)
    code_of = {level: code for code, level in enumerate(attribute.levels, start=0 if attribute.nominal else 1)}
    if strangers := [labels[code] for code in np.unique(codes) if code >= 0 and labels[code] not in code_of]:
        unseen[attribute.name] = strangers
    return np.array([*(code_of.get(label, np.nan) for label in labels), np.nan])[codes]
