"""The user's table as CORElearn must be given it, so that none of its input defects comes into play."""

from collections.abc import Sized
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pycorelearn.data.columns import Kind, kind_of, labels_of, numbers_of, seconds_of
from pycorelearn.data.expression import Expression, column_named
from pycorelearn.data.false_categories import holds_ids
from pycorelearn.data.formula import resolve_formula
from pycorelearn.data.frames import as_frame
from pycorelearn.data.labels import match_labels
from pycorelearn.data.table import Attribute, Schema
from pycorelearn.data.values import encode_column


def frames_for_r(formula: Any, data: Any, newdata: Any, regression: bool) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The training table as y, x1, x2, ... in the formula's order, and the new rows on the training levels.

    The formula's terms are worked out here, and the user's names stay here: R would parse them as code.
    """
    frame, new = as_frame(data), as_frame(newdata)
    terms = resolve_formula(formula, frame.columns.tolist())
    frame = frame[terms.target.evaluate(frame).notna().to_numpy()]
    target = terms.target.evaluate(frame)
    training = {"y": numbers_of(target) if regression else _factor(target, labels_of(target)[1], ordered=False)}
    testing = {}
    for position, term in enumerate(terms.predictors):
        training[r_name(position)], testing[r_name(position)] = _columns(term, frame, new)
    return pd.DataFrame(training), pd.DataFrame(testing)


def schema_for_r(schema: Schema) -> Schema:
    """The schema under the names and labels that R is given."""
    attributes = tuple(
        replace(each, term=column_named(r_name(each.position)), levels=_r_labels(each.levels))
        for each in schema.attributes
    )
    return Schema(attributes, column_named("y"), _r_labels(schema.classes))


def r_name(position: int) -> str:
    return f"x{position + 1}"


def _r_labels(labels: Sized) -> tuple[str, ...]:
    return tuple(f"v{code + 1}" for code in range(len(labels)))


def _columns(term: Expression, frame: pd.DataFrame, new: pd.DataFrame) -> tuple[Any, Any]:
    trained = term.evaluate(frame)
    if holds_ids(trained, frame):  # R leaves out an empty column, as the model does this one
        return np.full(len(frame), np.nan), np.full(len(new), np.nan)
    kind = kind_of(trained)
    # A column that the model drops need not be in the new rows.
    is_given = set(term.sources()) <= set(new.columns)
    fresh = term.evaluate(new, new=True) if is_given else pd.Series(np.nan, index=new.index)
    if kind in (Kind.NOMINAL, Kind.ORDERED):
        levels = labels_of(trained)[1]
        return _factor(trained, levels, kind is Kind.ORDERED), _factor(fresh, levels, kind is Kind.ORDERED)
    if kind in (Kind.DATE, Kind.DURATION):
        seconds = seconds_of(trained)
        unit = 86400 if kind is Kind.DATE and not np.nansum(seconds % 86400) else 1
        return seconds / unit, np.full(len(fresh), np.nan) if fresh.isna().all() else seconds_of(fresh) / unit
    as_trained = Attribute(term, Kind.EMPTY if trained.isna().all() else kind, position=0)
    return numbers_of(trained), encode_column(as_trained, fresh, {})


def _factor(column: pd.Series, levels: list[Any], ordered: bool) -> pd.Categorical:
    codes, labels = labels_of(column)
    recoded = np.append(match_labels(labels, levels, f"The column {column.name!r}"), -1)[codes]
    return pd.Categorical.from_codes(recoded, list(_r_labels(levels)), ordered=ordered)
