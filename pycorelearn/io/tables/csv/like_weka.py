"""The table of Weka's CSVLoader."""

import re

import numpy as np
import pandas as pd

from pycorelearn.errors import DataError
from pycorelearn.io.tables.arff.tokens import text_of, token_lines
from pycorelearn.io.tables.csv.layout import lacks_header, numbered_names
from pycorelearn.io.tables.csv.names import unique_names
from pycorelearn.io.tables.csv.numbers import with_point
from pycorelearn.io.tables.hints import Hints

_CONTROLS = "".join(map(chr, range(32)))
_QUOTED = r""""(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'"""
NUMBER = re.compile(r" *([+-]?(?:NaN|Infinity|(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?[dDfF]?)) *")


def split(lines: list[tuple[int, str]], separator: str, hints: Hints) -> tuple[pd.DataFrame, bool]:
    """The cells, still in their quotes, under the names of the columns; and whether there was a header."""
    between = re.escape(separator)
    cell = re.compile(rf"""({_QUOTED}|(?!["'])[^{between}]*+){between}""")
    records = []
    for number, line in lines:
        cells = cell.findall(line + separator) if "'" in line or '"' in line else line.split(separator)
        if separator.join(cells) != line:
            raise DataError(
                f"Line {number:,} has a quote that Weka cannot read: a quote must close on its line, at the end of "
                f"its cell, and one within it needs a backslash. Correct it, or do not read the file like Weka."
            )
        if len(cells) > 1 or line.strip(_CONTROLS):
            records.append((number, cells))
    if not records:
        raise DataError("The file holds no table: it is empty.")
    first = [unquoted(each) for each in records[0][1]]
    has_header = not lacks_header(first, hints)
    if has_header and "" in records[0][1]:  # Weka counts only the cells that hold a name
        first = [name for name, written in zip(first, records[0][1], strict=True) if written]
    names = unique_names(first) if has_header else numbered_names(len(first), hints, "att")
    for number, cells in records[has_header:]:
        if len(cells) != len(names):
            raise DataError(
                f"Line {number:,} has {len(cells):,} cells, but the header names {len(names):,}, which Weka refuses. "
                f"Correct it, set the option skip for lines above the header, or do not read the file like Weka."
            )
    return pd.DataFrame([cells for _, cells in records[has_header:]], columns=names, dtype=object), has_header


def unquoted(cell: str) -> str:
    """Quotes and their escapes are those of ARFF."""
    return text_of(next(token_lines(cell))[1][0]) if cell.startswith(("'", '"')) else cell.strip(_CONTROLS)


def typed(words: list[str], hints: Hints, decimal: str, as_labels: bool) -> pd.Series:
    """Numbers, or labels in the order of appearance. Words after a first number make a string attribute: plain text."""
    missing = hints.missing(("?",))
    labels = [None if word in missing or not word.strip(_CONTROLS + " ") else word for word in words]
    known = [label for label in labels if label is not None]
    found = {word: NUMBER.fullmatch(with_point(word, decimal)) for word in known}
    if as_labels or (known and not found[known[0]]):
        return pd.Series(pd.Categorical(labels, list(found)))
    if not all(found.values()):
        return pd.Series(labels)
    numbers = {word: float(number[1].rstrip("dDfF")) for word, number in found.items() if number}
    return pd.Series([np.nan if label is None else numbers[label] for label in labels], dtype=np.float64)
