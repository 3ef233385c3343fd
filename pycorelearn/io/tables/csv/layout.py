"""Where the table is in a delimited text file: its separator, its header and the lines of its rows."""

import itertools
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from pycorelearn.errors import DataError
from pycorelearn.io.tables.csv.cells import NO_NUMBER
from pycorelearn.io.tables.csv.dates import looks_like_date
from pycorelearn.io.tables.csv.numbers import spells_number
from pycorelearn.io.tables.csv.quotes import mark_quoted_na, with_usual_quotes
from pycorelearn.io.tables.csv.rows import SAMPLE_ROWS, Record, RowCollector, records_of
from pycorelearn.io.tables.hints import USUAL_MISSING, Hints, tidy

# Of separators that fit equally well the earlier wins, since commas also occur in numbers and names.
_SEPARATORS = "\t;,|"
_SEPARATOR_SAMPLE = 50
_EXCEL_SEPARATOR = re.compile(r'"?sep=([\t -~])"?')
# Quoted names with spaces between them, or a lone one above a row that starts with its quoted name.
_WRITE_TABLE = re.compile(r'"[^"]*"(?:(?: +"[^"]*")+ *$|\n"[^"]*" \S)', re.MULTILINE)
_YEAR = re.compile(r"(?:19|20)\d\d")


@dataclass(frozen=True)
class FileLayout:
    separator: str
    names: list[str]  # empty text for a column without a name
    body: bytes  # the rows alone, in UTF-8
    line_numbers: list[int]  # [row], counted from 1
    sample: list[list[str]]  # the first rows
    has_header: bool
    quotes_text: bool  # whether quotes tell the label NA from a missing value


def find_layout(text: str, hints: Hints) -> FileLayout:
    lines, first = text.split("\n"), hints.skip or 0
    declared = _EXCEL_SEPARATOR.fullmatch(lines[0])
    first = max(first, bool(declared))
    separator = hints.sep or (declared[1] if declared else _likeliest_separator(lines, first, hints))
    lines = with_usual_quotes(lines, text, separator)
    marked = mark_quoted_na(lines, separator) if hints.na is None and '"NA"' in text else None
    quotes_text = marked is not None or (hints.na is None and text.startswith('"') and '"NA"' not in text)
    lines = marked or lines
    top = list(itertools.islice(records_of(lines, first, separator), SAMPLE_ROWS))
    if not top:
        raise DataError("The file holds no table: it is empty.")
    if hints.skip is None:
        top = top[_count_titles(top) :]
    header = top[0] if _has_header(top, hints) else None
    names = _names(top) if header else numbered_names(max(record.reach for record in top), hints)
    rows = RowCollector(lines, separator, len(names), header)
    rows.collect(top[0].start if header is None else header.end)
    rows.finish(report_gaps=hints.needed is not None)
    body = "\n".join(rows.texts).encode(errors="replace")
    return FileLayout(separator, names, body, rows.line_numbers, rows.sample, header is not None, quotes_text)


def lacks_header(first_row: Sequence[str], hints: Hints) -> bool:
    """Whether the caller says so, or else the training file had none and this one does not name the model's columns."""
    if hints.header is not None:
        return not hints.header
    return hints.trained.n_unnamed > 0 and hints.names.keys().isdisjoint(map(tidy, first_row))


def numbered_names(width: int, hints: Hints, stem: str = "V") -> list[str]:
    """Without names, columns match a model's by their place. So only the last may be absent, as a target often is."""
    trained = hints.trained.n_unnamed
    if trained and width != trained and not (width == trained - 1 and f"{stem}{trained}" in hints.names):
        raise DataError(f"The file has no header and {width:,} columns, where the training file had {trained:,}.")
    return [f"{stem}{i + 1}" for i in range(width)]


def _likeliest_separator(lines: list[str], first: int, hints: Hints) -> str:
    """The one that gives the most records the same number of cells, two or more."""

    def fit(separator: str) -> int:
        try:
            records = list(itertools.islice(records_of(lines, first, separator), _SEPARATOR_SAMPLE))
        except DataError:
            return 0
        widths = Counter(len(record.cells) for record in records if len(record.cells) > 1)
        # A header with this separator is proof of it, even if R's row names make it one cell short.
        return max(widths.values(), default=0) + bool(records and len(records[0].cells) > 1)

    top = [line for line in lines[first : first + _SEPARATOR_SAMPLE] if line.strip()]
    if top and tidy(top[0]) in hints.names:  # a lone column
        return hints.trained.sep if hints.trained.sep and hints.trained.sep not in top[0] else ","
    if _WRITE_TABLE.match("\n".join(top[:2])) or _has_columns_of_spaced_numbers(top):
        return " "
    candidates = [hints.trained.sep] if top and hints.trained.sep and hints.trained.sep in top[0] else []
    return max([*candidates, *_SEPARATORS], key=lambda each: (score := fit(each), score == 0 and each == ","))


def _has_columns_of_spaced_numbers(top: list[str]) -> bool:
    """Whether spaces make rows of one width, each with a number, below a header that has no other separator."""
    if len(top) < 2 or any(each in top[0] for each in _SEPARATORS):
        return False
    header, *rows = [line.split() for line in top]
    widths = {len(row) for row in rows}
    fits = len(header) > 1 and widths in ({len(header)}, {len(header) + 1})
    return fits and all(any(map(spells_number, row)) and not row[0].endswith(tuple(_SEPARATORS)) for row in rows)


def _usual(counts: Sequence[int]) -> int:
    """The commonest count; of equally common ones, the largest."""
    return max(Counter(counts).items(), key=lambda pair: pair[::-1])[0]


def _count_titles(top: list[Record]) -> int:
    """How many records stand above the header, such as a title or the date of an export."""
    width = _usual([record.reach for record in top])
    for i, record in enumerate(top):
        if record.n_filled >= width or _is_header_with_gaps(top[i:], width):
            if not (i and _looks_like_data(top[i:], width)):
                return i
            # Rows with gaps are no titles. Nor is a header with far too few names: its rows will be refused by line.
            return next((j for j in range(i) if _looks_like_data([top[j], *top[i:]], width)), i - 1)
    return 0


def _is_header_with_gaps(records: list[Record], width: int) -> bool:
    """Whether the first record names most columns, and no better header follows it."""
    first, *rows = records
    if not rows or first.n_filled < min(width - 1, width // 2 + 1) or _stands_above_numbers(rows, width):
        return False
    return len(first.cells) >= width or len({row.cells[0] for row in rows}) == len(rows)  # R's row names


def _stands_above_numbers(records: list[Record], width: int) -> bool:
    """Whether the first record has a word for every column, and one of the columns below it holds numbers."""
    names, *below = [record.words(width) for record in records]
    if any(name in ("", *USUAL_MISSING) for name in names[1:]) or any(map(spells_number, names)):
        return False
    columns = [{*column} - {"", *USUAL_MISSING} for column in zip(*below, strict=True)]
    return any(column and all(map(spells_number, column)) for column in columns)


def _looks_like_data(records: list[Record], width: int) -> bool:
    """Whether the first record has no word above a column of values, and has values, or labels that recur below it."""
    names = records[0].words(width)
    below = [words for record in records[1:] if (words := record.words(width)) != names]
    values = [name for name in names if _is_value(name)]
    if not below or (len(values) > 1 and values == [str(i) for i in range(len(values))]):  # pandas' own names
        return False
    n_recurring = n_new = 0
    for name, column in zip(names, zip(*below, strict=True), strict=True):
        if _is_value(name) or _is_blank(name):
            continue
        if name in column:
            n_recurring += 1
        elif (cells := [cell for cell in column if not _is_blank(cell)]) and all(map(_is_value, cells)):
            return False
        else:
            n_new += 1
    if not n_new:
        return bool(values or n_recurring)
    return n_recurring > n_new or (not _name_a_series(values) and len(values) + n_recurring >= n_new)


def _name_a_series(values: list[str]) -> bool:
    """Wide tables name their columns by years, dates, or 1, 2, 3."""
    counted = len(values) > 2 and values == [str(i + 1) for i in range(len(values))]
    return counted or all(_YEAR.fullmatch(value) or (len(values) > 1 and looks_like_date(value)) for value in values)


def _is_value(cell: str) -> bool:
    return spells_number(cell) or looks_like_date(cell)


def _is_blank(cell: str) -> bool:
    return not cell or cell.casefold() in NO_NUMBER


def _has_header(top: list[Record], hints: Hints) -> bool:
    if lacks_header(top[0].cells, hints):
        return False
    named = hints.header or (hints.needed and hints.needed <= set(map(tidy, top[0].cells)))
    if not named and _looks_like_data(top, top[0].reach):
        raise DataError(
            f"Line {top[0].start + 1:,} should name the columns, but it looks like data. "
            f"Set the option header to say whether the file has a header."
        )
    return True


def _names(top: list[Record]) -> list[str]:
    header, rows = top[0], top[1:]
    names = header.words(len(header.cells))
    one_more = rows and all(len(row.cells) == len(names) + 1 for row in rows) and any(row.cells[-1] for row in rows)
    if one_more and len(names) == 1 and all(spells_number(",".join(row.cells)) for row in rows):
        raise DataError("It is ambiguous whether the commas separate columns or mark decimals. Set the option sep.")
    # R's write.table gives the column of row names no cell in the header.
    has_row_names = one_more and len({row.cells[0] for row in rows}) == len(rows)
    return ["", *names] if has_row_names else names
