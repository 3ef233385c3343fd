"""CSV and its relatives, as R, pandas and spreadsheets save them."""

import io
import itertools
import warnings
from collections.abc import Collection

import numpy as np
import pandas as pd

from pycorelearn.errors import DataError, suggestion, warn
from pycorelearn.io.tables.csv.cells import NO_NUMBER, Reader, tidy
from pycorelearn.io.tables.csv.layout import Layout, find_layout
from pycorelearn.io.tables.csv.numbers import decimal_mark, usual_mark
from pycorelearn.io.tables.hints import Hints

_SAMPLED_CELLS = 5000
# pandas gives this name to a column of row names that it read without being told what it was.
_ROW_NAMES = ("", "Unnamed: 0")
# Before 3.1, pandas' default parser could miss a number's last bit; since then, asking for better is deprecated.
_EXACT_FLOATS = {"float_precision": "round_trip"} if np.lib.NumpyVersion(pd.__version__) < "3.1.0" else {}


def parse_delimited(text: str, hints: Hints) -> pd.DataFrame:
    layout = find_layout(text, hints)
    names = [tidy(name) for name in layout.names]
    if unknown := [name for name in hints.text if name not in names]:
        raise DataError(f"There is no column {unknown[0]!r} to keep as text.{suggestion(unknown[0], names)}")
    if not layout.line_numbers:
        return pd.DataFrame(columns=[name for name in names if name])

    as_text = {i for i, name in enumerate(names) if hints.keeps_as_text(name) or (i == 0 and name in _ROW_NAMES)}
    samples = {i: _known_cells(layout, i, hints) for i in range(len(names)) if i not in as_text}
    decimal = hints.decimal or decimal_mark(samples, layout.separator)
    reader = Reader(hints, decimal or usual_mark(layout.separator), decimal is not None, layout.line_numbers)
    numbers = _plain_numbers(layout, samples.keys(), reader)
    cells = _split(layout, [i for i in range(len(names)) if i not in numbers], dtype=object, na_filter=False)

    index = _row_names(cells[0]) if names[0] in _ROW_NAMES else None
    columns = {
        i: numbers[i] if i in numbers else reader.column(names[i], cells[i])
        for i in range(index is not None, len(names))
    }
    frame = pd.DataFrame({i: column for i, column in columns.items() if names[i] or column.notna().any()})
    if unnamed := [i + 1 for i in frame.columns if not names[i]]:
        warn(f"Column {unnamed[0]} has no name, so it is called 'V{unnamed[0]}'.")
    frame.columns = [names[i] or f"V{i + 1}" for i in frame.columns]
    return frame.infer_objects() if index is None or frame.empty else frame.infer_objects().set_axis(index)


def _known_cells(layout: Layout, column: int, hints: Hints) -> list[str]:
    """The first few distinct cells of a column, fewer if there are many columns."""
    cells = dict.fromkeys(row[column] for row in layout.sample)
    known = (cell for cell in cells if cell and cell not in hints.na and cell.casefold() not in NO_NUMBER)
    return list(itertools.islice(known, max(3, _SAMPLED_CELLS // len(layout.names))))


def _plain_numbers(layout: Layout, candidates: Collection[int], reader: Reader) -> dict[int, pd.Series]:
    """The columns that pandas can read as numbers at full speed."""
    with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
        columns = _split(
            layout,
            candidates,
            decimal=reader.decimal,
            na_values=["", *reader.hints.na],
            keep_default_na=False,
            **_EXACT_FLOATS,
        )
    return {i: column for i, column in columns.items() if column.dtype.kind in "if" and not reader.hints.date_format}


def _split(layout: Layout, wanted: Collection[int], **arguments: object) -> dict[int, pd.Series]:
    if not wanted:
        return {}
    try:
        frame = pd.read_csv(
            io.BytesIO(layout.body),
            sep=layout.separator,
            header=None,
            names=range(len(layout.names)),
            usecols=list(wanted),
            skipinitialspace=True,
            skip_blank_lines=False,
            **arguments,
        )
    except (ValueError, OverflowError) as error:
        raise DataError(f"The rows cannot be split into cells: {str(error).strip()}") from error
    if len(frame) != len(layout.line_numbers):
        raise DataError("The rows cannot be told apart, because of the way in which quotes are used.")
    return dict(frame.items())


def _row_names(cells: pd.Series) -> pd.Index | None:
    """The index that an unnamed first column stands for, or None if its values repeat, as row names never do."""
    labels = cells.str.strip()
    if not labels.is_unique:
        return None
    if not labels.str.fullmatch(r"0|[1-9][0-9]{0,17}").all():
        return pd.Index(labels.tolist())
    numbers = labels.to_numpy(dtype=np.int64)
    counted = numbers[0] <= 1 and (np.diff(numbers) == 1).all()
    return pd.RangeIndex(len(numbers)) if counted else pd.Index(numbers)
