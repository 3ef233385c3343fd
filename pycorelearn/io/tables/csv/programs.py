"""Delimited text exactly as another program reads it, with none of our own guesses."""

import numpy as np
import pandas as pd

from pycorelearn.data.columns import Kind, kind_of
from pycorelearn.data.positive import note_found_orders
from pycorelearn.data.reading import ColumnReading, Reading
from pycorelearn.errors import DataError, warn
from pycorelearn.io.tables.csv import like_r, like_weka
from pycorelearn.io.tables.csv.cells import MOST_GRADES
from pycorelearn.io.tables.csv.numbers import spells_number
from pycorelearn.io.tables.hints import Hints, as_written


def program_separator(text: str, hints: Hints) -> str | None:
    """None if the file plainly has another one, so that the program would make a single column of it."""
    lines = text.split("\n", (skip := min(hints.skip or 0, len(text))) + 9)[skip : skip + 9]
    header = next(filter(None, lines), "")
    found = [each for each in (hints.trained.sep or ",", ",") if each in header]
    if hints.sep or found or not any(each in header for each in (";", "\t", "|", '" "')):
        return hints.sep or next(iter(found), hints.trained.sep or ",")
    warn(f"Commas do not separate the columns, so the file is not read as {hints.like} would. For that, set sep.")
    return None


def parse_like_program(text: str, separator: str, hints: Hints) -> pd.DataFrame:
    if hints.date_format:
        warn(f"date_format has no effect on reading like {hints.like}, which takes dates for labels.")
    program = like_r if hints.like == "R" else like_weka
    lines = list(enumerate(text.split("\n"), start=1))[hints.skip or 0 :]
    if not any(line.strip() for _, line in lines):
        raise DataError("The file holds no table: it is empty.")
    cells, has_header = program.split(lines, separator, hints)
    decimal = hints.decimal or (hints.trained.decimal if separator == hints.trained.sep else None)
    columns, notes = {}, []
    for name, column in cells.items():
        codes, distinct = pd.factorize(column)
        words = [program.unquoted(cell) for cell in distinct.tolist()]
        values = program.typed(words, hints, decimal or ".", hints.expected(name).kind is Kind.NOMINAL)
        kind = kind_of(values) if values.count() else Kind.EMPTY
        if kind is Kind.NOMINAL and hints.needed is None and name not in hints.text:
            _warn_of_numbers(name, values, hints)
        columns[name] = values.array.take(codes)
        notes.append(ColumnReading(name, kind))
        if name in hints.keep:
            columns[as_written(name)] = np.array(words, dtype=object)[codes]
    reading = Reading(hints.like, separator, decimal or ".", None, 0 if has_header else len(notes), tuple(notes))
    frame = pd.DataFrame(columns, index=cells.index)
    if program is like_weka:
        note_found_orders(frame, frame.select_dtypes("category").columns)
    return reading.attach_to(frame)


def _warn_of_numbers(name: str, labels: pd.Series, hints: Hints) -> None:
    distinct = labels.dropna().tolist()
    words = [label for label in distinct[:1000] if not spells_number(label.strip())]
    if len(distinct) > MOST_GRADES + len(words) and 2 * len(words) < len(distinct[:1000]):
        warn(
            f"The column {name!r} looks like numbers, but {hints.like} reads it as text because of cells such as "
            f"{(words or distinct)[0][:40]!r}. Set the option {'na' if words else 'decimal'}, or name it in text."
        )
