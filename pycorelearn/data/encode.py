"""A user's table becomes an encoded one here, for training or for prediction."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from pycorelearn._jit import Bools, Floats, read_only
from pycorelearn.data.array_widths import array_widths, require_width
from pycorelearn.data.columns import Kind, has_zone, kind_of, labels_of, numbers_of, seconds_of
from pycorelearn.data.expression import COLUMN, Expression
from pycorelearn.data.false_categories import KNOWN_IDS, holds_ids, refuse_amounts, with_known_ids
from pycorelearn.data.formula import resolve_formula
from pycorelearn.data.frames import as_frame, dense, is_sparse, require_columns, require_labels
from pycorelearn.data.positive import has_chosen_order
from pycorelearn.data.reading import Reading
from pycorelearn.data.records import encode_plain_cells, record_cells
from pycorelearn.data.table import Attribute, Schema, Table
from pycorelearn.data.target import encode_classes, encode_response
from pycorelearn.data.values import LABELLED, SECONDS_PER_DAY, Unseen, encode_column, level_values
from pycorelearn.errors import DataError, listing, warn

MAX_LEVELS, MAX_LEVELS_BY_CLASSES = 100_000, 50_000_000


@dataclass(frozen=True)
class ColumnRules:
    """How a model reads a table. These choices shape a model, so each names its own as `column_rules`.

    Parameters
    ----------
    drop_empty, drop_constant, drop_ids : bool
        Leave out columns that have no value, that have one value, and that only identify rows.
    keep_unlabelled : bool
        Keep the rows without a target, as `Table.unlabelled`.
    keep_weightless : bool
        Keep the rows of weight 0.
    nominal_first : bool
        Put the nominal attributes before the numeric ones, as CORElearn does.
    nominal_kinds : tuple
        The kinds of column that are encoded as levels, and not as numbers.
    date_units_per_day : float, optional
        The scale of dates. None follows R, which counts a plain date in days and a time in seconds.

    Examples
    --------
    >>> from pycorelearn.extending import ColumnRules
    >>> column_rules = ColumnRules(drop_constant=False, nominal_first=False)
    """

    drop_empty: bool = True
    drop_constant: bool = True
    drop_ids: bool = True
    keep_unlabelled: bool = False
    keep_weightless: bool = False
    nominal_first: bool = True
    nominal_kinds: tuple[Kind, ...] = (Kind.NOMINAL,)
    date_units_per_day: float | None = None


CORELEARN_RULES = ColumnRules()
WEKA_RULES = ColumnRules(
    drop_empty=False,
    drop_constant=False,
    keep_unlabelled=True,
    keep_weightless=True,
    nominal_first=False,
    nominal_kinds=(Kind.NOMINAL, Kind.ORDERED, Kind.LOGICAL),
    date_units_per_day=1000 * SECONDS_PER_DAY,
)


def encode_training(
    formula: object, data: Any, rules: ColumnRules, *, regression: bool, aside: Sequence[Hashable] = ()
) -> tuple[Schema, Table]:
    frame = as_frame(data)
    terms = resolve_formula(formula, labels := frame.columns.tolist(), aside)
    require_labels(labels, (label for term in (terms.target, *terms.predictors) for label in term.sources()))
    target_column = _evaluate(terms.target, frame)
    labelled = _rows_with_target(target_column)
    known_target = _part(target_column, labelled)
    if not regression and KNOWN_IDS not in frame.attrs:
        refuse_amounts(known_target)
    target, classes = encode_response(known_target) if regression else encode_classes(known_target)

    columns = [_evaluate(term, frame) for term in terms.predictors]
    ids = _id_columns(terms.predictors, columns, frame, labelled) if rules.drop_ids else []
    kinds = {i: kind_of(columns[i]) for i, term in enumerate(terms.predictors) if term not in ids}
    order = sorted(kinds, key=lambda i: rules.nominal_first and kinds[i] not in rules.nominal_kinds)
    values, attributes = np.empty((len(order), len(frame))), []
    for row, i in enumerate(order):
        bare = Attribute(terms.predictors[i], kinds[i], i, nominal=kinds[i] in rules.nominal_kinds)
        attribute, values[row] = _encode_predictor(bare, columns[i], labelled, rules)
        attributes.append(attribute)

    unlabelled = values[:, ~labelled & rules.keep_unlabelled]
    values = values if labelled.all() else values.compress(labelled, axis=1)
    if not (useful := _useful_attributes(attributes, values, rules)).all():
        attributes = [attribute for attribute, keep in zip(attributes, useful, strict=True) if keep]
        values, unlabelled = values[useful], unlabelled[useful]
    _check_levels(attributes, len(classes))
    if not rules.drop_empty:
        for i in np.flatnonzero(np.isnan(values).all(axis=1)).tolist():
            attributes[i] = replace(attributes[i], kind=Kind.EMPTY)
    used = (label for term in (terms.target, *(each.term for each in attributes)) for label in term.sources())
    declared = has_chosen_order(target_column)
    sources = (label for term in terms.predictors for label in term.sources())
    widths = array_widths(labels, sources, [*terms.target.sources(), *aside])
    schema = Schema(tuple(attributes), terms.target, classes, declared, Reading.of(frame).about(used), widths)
    return schema, Table(values, schema.n_levels, target, len(classes), unlabelled)


def target_of(formula: object, frame: pd.DataFrame) -> pd.Series:
    term = resolve_formula(formula, labels := frame.columns.tolist()).target
    require_labels(labels, term.sources())
    return term.evaluate(frame).rename(term.name)


def rows_for_folds(formula: object, frame: pd.DataFrame, aside: Sequence[Hashable] = ()) -> pd.DataFrame:
    """The rows with a target, marked so that `encode_training` takes each fold as it took the whole table."""
    terms = resolve_formula(formula, frame.columns.tolist(), aside)
    labelled = has_target(terms.target.evaluate(frame))
    rows = frame[labelled]
    return with_known_ids(rows, (term.name for term in terms.predictors if holds_ids(term.evaluate(rows), rows)))


def encode_new(schema: Schema, data: Any) -> tuple[Floats, pd.Index]:
    """New rows as [attribute, row], matched to the schema by column name and label, and their index."""
    # A column that was empty in training cannot matter, whatever it holds now.
    used = {row: attribute for row, attribute in enumerate(schema.attributes) if attribute.kind is not Kind.EMPTY}
    sources, unseen = [label for attribute in used.values() for label in attribute.term.sources()], Unseen()
    if records := record_cells(data, sources):
        cells, index = records
        columns = (_encode_cells(attribute, cells, index, unseen) for attribute in used.values())
    else:
        require_width(data, schema.array_widths)
        frame = new_frame(data, sources)
        index = frame.index
        columns = (encode_column(each, _evaluate(each.term, frame, new=True), unseen) for each in used.values())
    values = np.full((len(schema.attributes), len(index)), np.nan)
    for row, column in zip(used, columns, strict=True):
        values[row] = column
    if unseen:
        by_column = "; ".join(f"{listing(labels, most=3)} in {name!r}" for name, labels in unseen.items())
        warn(f"Categories that were not seen in training count as missing: {by_column}.")
    return read_only(values), index


def new_frame(data: Any, sources: list[Hashable]) -> pd.DataFrame:
    data = dense(data) if is_sparse(data) else data
    numbered = isinstance(data, np.ndarray) and data.ndim == 2 and all(isinstance(label, int) for label in sources)
    # Without its attrs, which pandas would copy for each column that is taken.
    frame = pd.DataFrame(data if numbered else as_frame(data), copy=False)
    require_columns(frame, sources)
    return frame


def _encode_cells(attribute: Attribute, cells: dict[Hashable, list[Any]], index: pd.Index, unseen: Unseen) -> Any:
    term = attribute.term
    if term.operation == COLUMN and (floats := encode_plain_cells(attribute, cells[term.value])) is not None:
        return floats
    frame = pd.DataFrame({label: pd.Series(cells[label], index, dtype=object) for label in term.sources()}, index)
    return encode_column(attribute, _evaluate(term, frame, new=True), unseen)


def _evaluate(term: Expression, frame: pd.DataFrame, *, new: bool = False) -> pd.Series:
    column = term.evaluate(frame, new=new)
    return column.rename(term.name) if term.arguments else column


def _part(column: pd.Series, chosen: Bools) -> pd.Series:
    return column if np.count_nonzero(chosen) == len(chosen) else column[chosen]


def has_target(target: pd.Series) -> Bools:
    return ~np.isnan(numbers_of(target)) if target.dtype.kind == "f" else ~np.asarray(target.array.isna())


def _rows_with_target(target: pd.Series) -> Bools:
    labelled = has_target(target)
    if not labelled.any():
        raise DataError(
            f"The target {target.name!r} is missing in every row." if len(target) else "The data have no rows."
        )
    if left_out := np.count_nonzero(~labelled):
        warn(f"The target {target.name!r} is missing in {left_out:,} of {len(target):,} rows, which are left out.")
    return labelled


def _id_columns(
    terms: Sequence[Expression], columns: list[pd.Series], frame: pd.DataFrame, labelled: Bools
) -> list[Expression]:
    if (known := frame.attrs.get(KNOWN_IDS)) is None:
        rows = frame if labelled.all() else frame[labelled]
        texts = ((term, column) for term, column in zip(terms, columns, strict=True) if column.dtype.kind in "OU")
        ids = [term for term, column in texts if holds_ids(_part(column, labelled), rows)]
    else:
        ids = [term for term in terms if term.name in known]
    if ids:
        warn(
            f"Text columns that differ in nearly every row, as ids do, are left out: {listing(t.name for t in ids)}. "
            f"Convert any that hold numbers or dates; to keep one as categories, put it in factor()."
        )
    return ids


def _encode_predictor(
    attribute: Attribute, column: pd.Series, labelled: Bools, rules: ColumnRules
) -> tuple[Attribute, Floats]:
    """The attribute with the levels or the scale that the column gives it, and the column's values."""
    if attribute.kind in LABELLED:
        codes, labels = labels_of(_part(column, labelled))
        attribute = replace(attribute, levels=tuple(labels))
        if len(codes) == len(column):
            return attribute, level_values(attribute, codes)
    elif attribute.kind is Kind.LOGICAL:
        attribute = replace(attribute, levels=(False, True))
    elif attribute.kind is Kind.DATE:
        has_times = np.nansum(seconds_of(column) % SECONDS_PER_DAY) > 0
        units_per_day = rules.date_units_per_day or (SECONDS_PER_DAY if has_times else 1.0)
        attribute = replace(attribute, units_per_day=units_per_day, zoned=has_zone(column))
    return attribute, encode_column(attribute, column, Unseen())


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
