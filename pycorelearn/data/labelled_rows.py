"""A caller's table with its classes, in a fitted model's terms."""

from collections.abc import Hashable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from pycorelearn._jit import Floats, Ints, read_only
from pycorelearn.data.array_widths import require_width
from pycorelearn.data.columns import kind_of, labels_seen
from pycorelearn.data.encode import encode_new, has_target
from pycorelearn.data.frames import as_frame, own_index, require_columns
from pycorelearn.data.labels import match_labels
from pycorelearn.data.row_roles import RowRoles
from pycorelearn.data.table import Schema, Table
from pycorelearn.errors import DataError, listing


class LabelledRows(NamedTuple):
    """The rows that have a class."""

    values: Floats  # [attribute, row]
    classes: Ints  # [row]: places among the model's classes
    positions: Ints  # [row]: in the caller's table
    index: pd.Index


def labelled_rows(schema: Schema, dataset: Any) -> LabelledRows:
    require_width(dataset, schema.array_widths)
    frame, target = as_frame(dataset), schema.target
    require_columns(frame, target.sources())
    kind_of(column := target.evaluate(frame))  # refuses cells that cannot be labels
    codes, labels = labels_seen(column)
    places = match_labels(labels, schema.classes, f"The target {target.name!r}")
    if unknown := [labels[i] for i in np.flatnonzero(places < 0)]:
        raise DataError(f"The target {target.name!r} has classes that the model does not know: {listing(unknown)}.")
    positions = np.flatnonzero(codes >= 0)
    values, index = encode_new(schema, frame if len(positions) == len(frame) else frame.iloc[positions])
    return LabelledRows(read_only(values), places[codes[positions]], positions, index)


def rows_with_roles(
    schema: Schema, data: Any, groups: Any, weights: Any, usual_weights: Hashable = None
) -> tuple[LabelledRows, RowRoles]:
    """The rows that count. Without `weights`, they are weighted by the column `usual_weights`, if they have it."""
    require_width(data, schema.array_widths)
    frame = as_frame(data)
    require_columns(frame, schema.target.sources())
    if not (labelled := has_target(schema.target.evaluate(frame))).any():
        raise DataError(f"The target {schema.target.name!r} is needed, but no row has a class.")
    if weights is None and usual_weights is not None and usual_weights in frame.columns:
        weights = usual_weights
    roles = RowRoles.of(frame, own_index(data), labelled, groups, weights)
    return labelled_rows(schema, frame.iloc[roles.places.positions]), roles


def training_rows(schema: Schema, table: Table, dataset: Any) -> LabelledRows:
    """The rows that the model was fitted on, under the classes and the index that `dataset` gives them, if any.

    Results are paired with `dataset` by position, so other rows, or the same in another order, are refused.
    """
    if dataset is None:
        return LabelledRows(table.values, table.target, np.arange(table.n_rows), pd.RangeIndex(table.n_rows))
    rows = labelled_rows(schema, dataset)
    if len(rows.index) != table.n_rows:
        raise DataError(
            f"The data must be those that the forest was fitted on: {table.n_rows:,} rows with a class, "
            f"not {len(rows.index):,}."
        )
    for attribute, given, trained in zip(schema.attributes, rows.values, table.values, strict=True):
        # Near enough allows for a table that has been through a text file.
        if given.tobytes() != trained.tobytes() and not np.allclose(given, trained, rtol=1e-6, atol=0, equal_nan=True):
            raise DataError(
                f"The data must be those that the forest was fitted on, in the same order, but {attribute.name!r} "
                f"differs."
            )
    return rows
