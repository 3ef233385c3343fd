"""A table file of any format, with the missing codes and the column types that the caller or a model asks for."""

from dataclasses import replace

import numpy as np
import pandas as pd

from pycorelearn.data.columns import Kind, labels_of
from pycorelearn.data.frames import require_columns
from pycorelearn.data.reading import Reading
from pycorelearn.errors import DataError, errors_prefixed
from pycorelearn.io.disk import FilePath
from pycorelearn.io.tables.csv.cells import ColumnReader
from pycorelearn.io.tables.csv.numbers import read_number
from pycorelearn.io.tables.formats import read_table_file
from pycorelearn.io.tables.hints import Hints, as_written, tidy


def read_conforming(path: FilePath, hints: Hints) -> pd.DataFrame:
    """Delimited text has mostly been read that way already, since the spelling of a cell is lost afterwards."""
    frame = read_table_file(path, hints)
    with errors_prefixed(str(path), DataError):
        _conform(frame, hints)
    if hints.na is not None:
        replace(Reading.of(frame), na=hints.na).attach_to(frame)
    if renamed := {name: own for name in frame.columns if (own := hints.names.get(tidy(str(name)), name)) != name}:
        return frame.rename(columns={name: own for name, own in renamed.items() if own not in frame.columns})
    return frame


def _conform(frame: pd.DataFrame, hints: Hints) -> None:
    require_columns(frame, (*hints.text, *hints.keep))
    for name in hints.keep:
        if as_written(name) not in frame.columns:
            frame[as_written(name)] = _as_labels(frame[name]) if frame[name].dtype.kind == "f" else frame[name]
    copies = set(map(as_written, hints.keep))
    for place, label in enumerate(frame.columns):
        name = tidy(str(label))
        kind = hints.expected(name).kind
        typed = kind in (Kind.NUMERIC, Kind.DATE, Kind.LOGICAL)
        if label in copies or not (hints.na or typed or name in hints.text):
            continue
        column = _without_codes(frame.iloc[:, place], hints)
        if name in hints.text and not _holds_text(column):
            column = _as_labels(column)
        elif typed and hints.needs(name) and _holds_text(column):
            cells = column.astype(object).fillna("")
            reader = ColumnReader.for_cells({name: cells.unique()[:1000]}, hints, None, range(1, len(cells) + 1), "row")
            column = reader.column(name, cells)
        frame.isetitem(place, column)


def _holds_text(column: pd.Series) -> bool:
    values = column.cat.categories if isinstance(column.dtype, pd.CategoricalDtype) else column
    return pd.api.types.infer_dtype(values) == "string"


def _without_codes(column: pd.Series, hints: Hints) -> pd.Series:
    codes: list[object] = [*(hints.na or ())]
    if not _holds_text(column):
        mark = hints.decimal or hints.trained.decimal or "."
        numbers = (read_number(word, mark) or read_number(word, ".") for word in hints.na or ())
        codes = [number.value for number in numbers if number and column.dtype.kind not in "bmM"]
    if isinstance(column.dtype, pd.CategoricalDtype):
        levels = column.cat.categories
        return column.cat.set_categories(levels[~levels.isin(codes)])
    return column.mask(column.isin(codes)) if codes else column


def _as_labels(column: pd.Series) -> pd.Series:
    codes, labels = labels_of(column)
    return pd.Series(np.array([*map(str, labels), np.nan], dtype=object)[codes], index=column.index).infer_objects()
