"""Writing CSV that is safe to open in a spreadsheet."""

import csv
import re

import pandas as pd

_FORMULA = re.compile(r"\s*[=+\-@\uff1d\uff0b\uff0d\uff20]|[\t\r\n]")
_PLAIN_NUMBER = re.compile(r"-[0-9][0-9.,]*(?:[eE][+-]?[0-9]+|%)?")


def as_csv(frame: pd.DataFrame, *, verbatim: bool = False) -> str:
    """The frame without its index. All text is quoted, and text that would start a formula gets an apostrophe."""
    if not verbatim:
        columns = [
            each if each.dtype.kind in "fiubmM" else each.astype(object).map(_inert) for _, each in frame.items()
        ]
        frame = pd.concat(columns, axis="columns").set_axis([_inert(name) for name in frame.columns], axis="columns")
    return frame.to_csv(index=False, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")


def csv_cell(text: str, separator: str) -> str:
    """One cell of text, with an apostrophe or in quotes only if it needs them."""
    cell = str(_inert(text))
    needs_quotes = cell.startswith('"') or any(mark in cell for mark in (separator, "\n", "\r"))
    return '"' + cell.replace('"', '""') + '"' if needs_quotes else cell


def _inert(value: object) -> object:
    starts_formula = isinstance(value, str) and _FORMULA.match(value) and not _PLAIN_NUMBER.fullmatch(value)
    return f"'{value}" if starts_formula else value
