"""The table of R's `read.csv(file, stringsAsFactors = TRUE)`."""

import re
import warnings
from collections.abc import Iterator

import numpy as np
import pandas as pd

from pycorelearn.data.collation import sort_text
from pycorelearn.errors import DataError
from pycorelearn.io.r.writer import RESERVED_WORD
from pycorelearn.io.tables.csv.layout import lacks_header, numbered_names
from pycorelearn.io.tables.csv.names import row_names, unique_names
from pycorelearn.io.tables.csv.numbers import with_point
from pycorelearn.io.tables.hints import Hints

_LINES_THAT_SET_THE_WIDTH = 5
_BLANKS = " \t\n\v\f"
_QUOTED = re.compile(r'"((?:[^"]|"")*+)"')
_TRUTH = {"T": True, "TRUE": True, "F": False, "FALSE": False}
_INTEGER = re.compile(r"\s*[+-]?\d{1,30}", re.ASCII)
_NUMBER = re.compile(
    r"\s*([+-]?(?:(?:\d+\.?\d*|\.\d+)|(?i:inf(?:inity)?|0x[\da-f]+(?:\.?[\da-f]*p[+-]?\d+)?)|NaN|nan))"
    r"(?:(?<![a-zA-Z])[eE](?:([+-]?\d+)|[+-]?))?\s*",
    re.ASCII,
)


def split(lines: list[tuple[int, str]], separator: str, hints: Hints) -> tuple[pd.DataFrame, bool]:
    """The cells, still in their quotes, under the names of the columns and rows; and whether there was a header."""
    records = list(_records(lines, separator))
    width = max(len(cells) for _, cells in records[:_LINES_THAT_SET_THE_WIDTH])
    first = [unquoted(cell.strip(" \t")) for cell in records[0][1]]
    has_header = not lacks_header(first, hints)
    names = _syntactic(first) if has_header else numbered_names(width, hints)
    width = min(width, len(names) + 1)
    rows = []
    for number, cells in records[has_header:]:
        # R would go on with the surplus as a row of its own.
        if len(cells) > width and cells[width:] not in ([""], ['""']):
            raise DataError(f"Line {number:,} has {len(cells):,} cells, but the header has {len(names):,}.")
        if cells != ['""']:
            rows.append(cells if len(cells) == width else (cells + [""] * width)[:width])
    table = pd.DataFrame(rows, columns=range(width), dtype=object)
    if width > len(names):
        if (index := row_names(table.pop(0).map(unquoted))) is None:
            raise DataError(
                "The header is one cell short, so R takes the first column for row names, but these repeat."
            )
        table.index = index
    return table.set_axis(names, axis="columns"), has_header


def unquoted(cell: str) -> str:
    return _QUOTED.sub(lambda found: found[1].replace('""', '"'), cell) if '"' in cell else cell


def typed(words: list[str], hints: Hints, decimal: str, as_labels: bool) -> pd.Series:
    """The first of logical, integer, double and factor that holds every word. Only in a factor is a blank a value."""
    missing = hints.missing(("NA",))
    known = {i: word for i, word in enumerate(words) if word not in missing and word.strip(_BLANKS)}
    if not as_labels and all(word in _TRUTH for word in known.values()):
        truths = pd.Series([_TRUTH[word] if i in known else None for i, word in enumerate(words)], dtype="boolean")
        return truths if truths.hasnans else truths.astype(bool)
    if not as_labels and (numbers := _numbers(list(known.values()), decimal)) is not None:
        return pd.Series(numbers, index=list(known)).reindex(range(len(words)))
    labels = [None if word in missing else word for word in words]
    return pd.Series(pd.Categorical(labels, sort_text({label for label in labels if label is not None})))


def _records(lines: list[tuple[int, str]], separator: str) -> Iterator[tuple[int, list[str]]]:
    """A quote opens anywhere in a cell, and runs over the ends of lines."""
    between = re.escape(separator)
    cell, rest = re.compile(rf'((?:[^"{between}]++|"[^"]*+")*+){between}'), iter(lines)
    for number, line in rest:
        parts, n_quotes = [line], line.count('"')
        while n_quotes % 2:
            if (following := next(rest, None)) is None:
                raise DataError(f"Line {number:,} opens a quote that is not closed, and R would lose rows.")
            parts.append(following[1])
            n_quotes += following[1].count('"')
        if line:
            yield number, cell.findall("\n".join(parts) + separator) if n_quotes else line.split(separator)


def _syntactic(names: list[str]) -> list[str]:
    """R's make.names. Of names that become equal, those that were valid already are the first to keep theirs."""

    def valid(name: str) -> str:
        name = name if name[:1].isalpha() or re.match(r"\.(?![0-9])", name) else f"X{name}"
        name = "".join(each if each.isalpha() or each.isdecimal() or each == "_" else "." for each in name)
        return f"{name}." if RESERVED_WORD.fullmatch(name) else name

    order = sorted(range(len(names)), key=lambda i: valid(names[i]) != names[i])
    by_place = dict(zip(order, unique_names([valid(names[i]) for i in order]), strict=True))
    return [by_place[i] for i in range(len(names))]


def _numbers(words: list[str], decimal: str) -> np.ndarray | None:
    if all(_INTEGER.fullmatch(word) and abs(int(word)) < 2**31 for word in words):
        return np.array([int(word) for word in words], dtype=np.int64)
    plain = []
    for word in words:
        if not (found := _NUMBER.fullmatch(with_point(word, decimal))):
            return None
        plain.append(f"{found[1]}e{found[2]}" if found[2] else found[1])
    # R rounds to a long double first, which moves the last bit of about one number in 2,000.
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        return np.array([np.longdouble(word) for word in plain]).astype(np.float64)
