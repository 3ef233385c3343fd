"""Workbooks, through python-calamine. A sheet is laid out as loosely as a CSV file, so it is read as one."""

import contextlib
import csv
import datetime
import io
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import pandas as pd

from pycorelearn.data.columns import Kind
from pycorelearn.data.reading import Reading
from pycorelearn.errors import DataError, listing, suggestion, warn
from pycorelearn.io.tables.csv.dates import by_format
from pycorelearn.io.tables.csv.delimited import parse_delimited
from pycorelearn.io.tables.csv.numbers import decimal_mark
from pycorelearn.io.tables.guards import damaged_file_reported, library, require_room
from pycorelearn.io.tables.hints import Hints
from pycorelearn.io.tables.workbook_size import check_zipped_workbook

_SAMPLED_CELLS = 50_000
_PASSWORD_MARK = "EncryptedPackage".encode("utf-16-le")
_DAY = datetime.timedelta(days=1)

CellRows = list[list[Any]]


def parse_workbook(content: bytes, hints: Hints) -> pd.DataFrame:
    calamine = library("python_calamine", "excel")
    with damaged_file_reported("workbook"):
        if content.startswith(b"PK"):
            check_zipped_workbook(content)
        elif _PASSWORD_MARK in content:
            raise DataError("The workbook has a password. Save a copy without one.")
        sheet = _choose_sheet(calamine, calamine.CalamineWorkbook.from_filelike(io.BytesIO(content)), hints.table)
        top, left = sheet.start or (0, 0)
        rows: CellRows = [[] for _ in range(top)] + sheet.to_python(preserve_errors=True)
        with contextlib.suppress(calamine.MergedCellsNotLoaded, calamine.MergedCellsNotSupported):
            _fill_merged(rows, sheet.merged_cell_ranges, left)
    rows[: hints.skip or 0] = [[] for _ in rows[: hints.skip or 0]]
    _blank_errors(rows, calamine.CellError)
    _read_typed_dates(rows, hints.date_format)
    decimal = hints.decimal or decimal_mark(_text_samples(rows, hints), "\t", hints)
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    for row in rows:
        writer.writerow([_written(cell, decimal or ".") for cell in row])
        require_room(text.tell(), content)  # a long text is stored once, however many cells show it
    as_text = replace(hints, sep="\t", decimal=decimal or ".", date_format=None, table=None, like=None)
    return _with_own_note(parse_delimited(text.getvalue(), as_text), decimal, hints.date_format)


def _with_own_note(frame: pd.DataFrame, decimal: str | None, date_format: str | None) -> pd.DataFrame:
    """A model should remember the workbook's spellings, not those of the text that stood in for it."""
    note = Reading.of(frame)
    columns = tuple(
        each._replace(date_format=date_format) if date_format and each.kind is Kind.DATE else each
        for each in note.columns
    )
    return replace(note, sep=None, decimal=decimal, columns=columns).attach_to(frame)


def _choose_sheet(calamine: Any, book: Any, name: str | None) -> Any:
    def load(name: str) -> Any:
        try:
            return book.get_sheet_by_name(name, load_merged_cells=True)
        except calamine.MergedCellsNotSupported:
            return book.get_sheet_by_name(name, load_merged_cells=False)

    sheets = [each for each in book.sheets_metadata if each.typ == calamine.SheetTypeEnum.WorkSheet]
    if name is not None:
        if name not in (names := [each.name for each in sheets]):
            raise DataError(f"There is no sheet {name!r}, only {listing(names)}.{suggestion(name, names)}")
        return load(name)
    shown = [each.name for each in sheets if each.visible == calamine.SheetVisibleEnum.Visible]
    tables: list[Any] = []
    notes: list[Any] = []  # a sheet of one column, beside a wider one, is taken for notes
    for sheet in map(load, shown):
        if sheet.height:
            (tables if sheet.width > 1 else notes).append(sheet)
        if tables[1:]:
            break
    if not (candidates := tables or notes):
        raise DataError("The workbook holds no table: its visible sheets are empty.")
    if candidates[1:]:
        raise DataError(f"The workbook has the sheets {listing(shown)}. Choose one with the option table.")
    return candidates[0]


def _fill_merged(rows: CellRows, ranges: list[Any], left: int) -> None:
    """A cell that is merged down a column holds for each of its rows, but is stored in the first alone."""
    for (first, column), (last, last_column) in ranges:
        if column == last_column and first < len(rows) and 0 <= column - left < len(rows[first]):
            for row in rows[first + 1 : last + 1]:
                row[column - left] = rows[first][column - left]


def _cells(rows: CellRows, kinds: Any) -> Iterator[tuple[int, int, Any]]:
    return ((i, j, cell) for i, row in enumerate(rows) for j, cell in enumerate(row) if isinstance(cell, kinds))


def _blank_errors(rows: CellRows, error_type: type) -> None:
    """#N/A is how a spreadsheet says missing. Other errors become missing too, with a warning."""
    faults = []
    for i, j, error in _cells(rows, error_type):
        rows[i][j] = ""
        if error.value != "#N/A":
            faults.append(f"{error.value} in row {i + 1:,}")
    if faults:
        warn(f"Cells with errors count as missing: {len(faults):,}, first {faults[0]}.")


def _read_typed_dates(rows: CellRows, date_format: str | None) -> None:
    """The format is for dates that were typed as text or numbers. They may share a column with real ones."""
    if date_format is None:
        return
    typed = list({_written(cell, ".").strip() for _, _, cell in _cells(rows, str | float | int)})
    times = by_format(typed, date_format).set_axis(typed).dropna()
    dates = (times if "%z" in date_format.lower() else times.dt.tz_localize(None)).to_dict()
    for i, j, cell in _cells(rows, str | float | int):
        rows[i][j] = dates.get(_written(cell, ".").strip(), cell)


def _text_samples(rows: CellRows, hints: Hints) -> dict[str, list[str]]:
    """Only numbers that are stored as text have a decimal mark to find."""
    filled = [row for row in rows if row]
    samples: dict[int, list[str]] = {}
    for _, j, cell in _cells(filled[: 10 + _SAMPLED_CELLS // max(map(len, filled), default=1)], str):
        if cell.strip():
            samples.setdefault(j, []).append(cell.strip())
    texts = {*hints.text, *hints.labels}
    named = {next((cell for cell in cells if cell in hints.names), cells[0]): cells for cells in samples.values()}
    return {name: cells for name, cells in named.items() if texts.isdisjoint(cells)}


def _written(cell: Any, decimal: str) -> str:
    match cell:
        case str():
            return cell
        case bool():
            return str(cell).upper()
        case float():
            return repr(cell).removesuffix(".0").replace(".", decimal)
        case datetime.time():  # a time of day and a duration stay the number that the sheet holds: a share of a day
            return _written(datetime.datetime.combine(datetime.date.min, cell) - datetime.datetime.min, decimal)
        case datetime.timedelta():
            return _written(cell / _DAY, decimal)
    return str(cell)
