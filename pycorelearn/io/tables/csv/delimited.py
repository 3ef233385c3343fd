"""CSV and its relatives, as R, pandas and spreadsheets save them."""

import io
import itertools
import warnings
from collections.abc import Collection

import numpy as np
import pandas as pd

from pycorelearn.data.columns import Kind, kind_of
from pycorelearn.data.reading import ColumnReading, Reading
from pycorelearn.errors import DataError, warn
from pycorelearn.io.tables.csv.cells import EXACT_IN_FLOATS, ColumnReader
from pycorelearn.io.tables.csv.dates import by_format
from pycorelearn.io.tables.csv.layout import FileLayout, find_layout
from pycorelearn.io.tables.csv.names import row_names, unique_names
from pycorelearn.io.tables.csv.programs import parse_like_program, program_separator
from pycorelearn.io.tables.csv.quotes import QUOTED
from pycorelearn.io.tables.hints import Hints, as_written, tidy

_SAMPLED_CELLS = 5000
# pandas gives this name to a column of row names that it read without being told what it was.
_ROW_NAMES = ("", "Unnamed: 0")
# Before 3.1, pandas' default parser could miss a number's last bit; since then, asking for better is deprecated.
_EXACT_FLOATS = {"float_precision": "round_trip"} if np.lib.NumpyVersion(pd.__version__) < "3.1.0" else {}


def parse_delimited(text: str, hints: Hints) -> pd.DataFrame:
    """The table, with a note of how it was read."""
    if hints.like and (separator := program_separator(text, hints)):
        return parse_like_program(text, separator, hints)
    layout = find_layout(text, hints)
    written = [tidy(name) for name in layout.names]
    unique = iter(unique_names([name for name in written if name]))
    names = [name and next(unique) for name in written]
    if not layout.line_numbers:
        return pd.DataFrame(columns=[name for name in names if name])
    unnamed = [i for i, name in enumerate(names) if not name]
    may_name_rows = names[0] in _ROW_NAMES
    names = [name or f"V{i + 1}" for i, name in enumerate(names)]

    as_text = {
        i for i, name in enumerate(names) if hints.expected(name).kind is Kind.NOMINAL or (may_name_rows and not i)
    }
    samples = {i: _first_cells(layout, i) for i in range(len(names)) if i not in as_text}
    by_name = {names[i]: cells for i, cells in samples.items()}
    separator = layout.separator if len(names) > 1 else hints.sep or hints.trained.sep
    reader = ColumnReader.for_cells(by_name, hints, separator, layout.line_numbers, quotes_text=layout.quotes_text)
    numbers = _plain_numbers(layout, [i for i in samples if _may_be_plain(names[i], samples[i], hints)], reader)
    wanted = [i for i, name in enumerate(names) if i not in numbers or name in hints.keep]
    cells = _split(layout, wanted, dtype=object, na_filter=False)

    index = row_names(cells[0].str.strip()) if may_name_rows else None
    columns = {
        i: numbers[i] if i in numbers else reader.column(names[i], cells[i])
        for i in range(index is not None, len(names))
    }
    columns = {i: column for i, column in columns.items() if i not in unnamed or column.notna().any()}
    if filled := [i + 1 for i in unnamed if i in columns]:
        warn(f"Column {filled[0]} has no name, so it is called 'V{filled[0]}'.")
    frame = pd.DataFrame(columns).set_axis([names[i] for i in columns], axis="columns")
    reading = _reading(frame, layout, reader)
    for i in (i for i in cells if names[i] in hints.keep):
        frame[as_written(names[i])] = cells[i].str.removesuffix(QUOTED)
    return reading.attach_to(frame if index is None or frame.empty else frame.set_axis(index))


def _reading(frame: pd.DataFrame, layout: FileLayout, reader: ColumnReader) -> Reading:
    kinds = {name: kind_of(column) if column.count() else Kind.EMPTY for name, column in frame.items()}
    notes = {name: note for name, note in reader.notes.items() if note.kind is kinds.get(name)}
    has_mark = reader.decimal_is_known or any((each % 1 > 0).any() for _, each in frame.select_dtypes(float).items())
    return Reading(
        sep=layout.separator,
        decimal=reader.decimal if has_mark else None,
        n_unnamed=0 if layout.has_header else len(layout.names),
        columns=tuple(notes.get(name, ColumnReading(name, kind)) for name, kind in kinds.items()),
    )


def _first_cells(layout: FileLayout, column: int) -> list[str]:
    """The first few distinct cells of a column, fewer if there are many columns."""
    cells = dict.fromkeys(row[column] for row in layout.sample)
    return list(itertools.islice(cells, max(5, _SAMPLED_CELLS // len(layout.names))))


def _may_be_plain(name: str, sample: list[str], hints: Hints) -> bool:
    expected = hints.expected(name)
    if expected.kind is Kind.EMPTY:
        return not (hints.date_format and by_format(sample, hints.date_format).count())
    return expected.kind is Kind.NUMERIC and expected.unit != "%"


def _plain_numbers(layout: FileLayout, candidates: Collection[int], reader: ColumnReader) -> dict[int, pd.Series]:
    """The columns that pandas can read as numbers at full speed, and without rounding long ids."""
    with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
        columns = _split(
            layout,
            candidates,
            decimal=reader.decimal,
            na_values=["", *reader.hints.missing()],
            keep_default_na=False,
            **_EXACT_FLOATS,
        )
    return {
        i: column
        for i, column in columns.items()
        if column.dtype.kind == "i" or (column.dtype.kind == "f" and not _may_be_rounded(column.abs()))
    }


def _may_be_rounded(sizes: pd.Series) -> bool:
    return bool(EXACT_IN_FLOATS <= sizes.max() < np.inf and not (sizes % 1 > 0).any())


def _split(layout: FileLayout, wanted: Collection[int], **arguments: object) -> dict[int, pd.Series]:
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
