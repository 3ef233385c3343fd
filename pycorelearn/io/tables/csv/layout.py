"""Where the table is in a delimited text file: its separator, its header and the lines of its rows."""

import itertools
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from pycorelearn.errors import DataError
from pycorelearn.io.tables.csv.numbers import is_number
from pycorelearn.io.tables.csv.rows import SAMPLE_ROWS, Record, Rows, records_of
from pycorelearn.io.tables.hints import USUAL_MISSING, Hints

# Of separators that fit equally well the earlier wins, since commas also occur in numbers and names.
_SEPARATORS = "\t;,|"
_SEPARATOR_SAMPLE = 50
_EXCEL_SEPARATOR = re.compile(r'"?sep=([\t -~])"?')


@dataclass(frozen=True)
class Layout:
    separator: str
    names: list[str]  # empty text for a column without a name
    body: bytes  # the rows alone, in UTF-8
    line_numbers: list[int]  # [row], counted from 1
    sample: list[list[str]]  # the first rows


def find_layout(text: str, hints: Hints) -> Layout:
    lines, first = text.split("\n"), hints.skip or 0
    declared = _EXCEL_SEPARATOR.fullmatch(lines[0])
    first = max(first, bool(declared))
    separator = hints.sep or (declared[1] if declared else _likeliest_separator(lines, first))
    top = list(itertools.islice(records_of(lines, first, separator), SAMPLE_ROWS))
    if not top:
        raise DataError("The file holds no table: it is empty.")
    if hints.skip is None:
        top = top[_count_titles(top) :]
    names = _names(top, hints)
    header = None if hints.header is False else top[0]
    rows = Rows(lines, separator, len(names), header)
    for record in records_of(lines, top[0].start if header is None else header.end, separator):
        rows.add(record)
    rows.finish(report_gaps=hints.needed is not None)
    return Layout(separator, names, "\n".join(rows.texts).encode(errors="replace"), rows.line_numbers, rows.sample)


def _likeliest_separator(lines: list[str], first: int) -> str:
    """The one that gives the most records the same number of cells, two or more."""

    def fit(separator: str) -> int:
        try:
            records = list(itertools.islice(records_of(lines, first, separator), _SEPARATOR_SAMPLE))
        except DataError:
            return 0
        widths = Counter(len(record.cells) for record in records if len(record.cells) > 1)
        # A header with this separator is proof of it, even if R's row names make it one cell short.
        return max(widths.values(), default=0) + bool(records and len(records[0].cells) > 1)

    return max(_SEPARATORS, key=lambda separator: (score := fit(separator), score == 0 and separator == ","))


def _usual(counts: Sequence[int]) -> int:
    """The commonest count; of equally common ones, the largest."""
    return max(Counter(counts).items(), key=lambda pair: pair[::-1])[0]


def _count_titles(top: list[Record]) -> int:
    """How many records stand above the header, such as a title or the date of an export."""
    width = _usual([record.reach for record in top])
    for i, record in enumerate(top):
        if record.n_filled >= width or _is_header_with_gaps(top[i:], width):
            # A header with far too few names is not a title either: its rows will be refused by line.
            too_far = i and _looks_like_data(top[i:], width) and not _looks_like_data(top[i - 1 :], width)
            return i - bool(too_far)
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
    if any(name in ("", *USUAL_MISSING) for name in names[1:]) or any(map(is_number, names)):
        return False
    columns = [{*column} - {"", *USUAL_MISSING} for column in zip(*below, strict=True)]
    return any(column and all(map(is_number, column)) for column in columns)


def _looks_like_data(records: list[Record], width: int) -> bool:
    """Whether each cell of the first record is a number, or a label that recurs below it."""
    names = records[0].words(width)
    below = [words for record in records[1:] if (words := record.words(width)) != names]
    numbers = [name for name in names if is_number(name)]
    if not below or (len(numbers) > 1 and numbers == [str(i) for i in range(len(numbers))]):  # pandas' own names
        return False
    return all(is_number(name) or any(name == row[i] for row in below) for i, name in enumerate(names))


def _names(top: list[Record], hints: Hints) -> list[str]:
    if hints.header is False:
        return [f"V{i + 1}" for i in range(max(record.reach for record in top))]
    header, rows = top[0], top[1:]
    if hints.header is None and _looks_like_data(top, header.reach):
        raise DataError(
            f"Line {header.start + 1:,} should name the columns, but it looks like data. "
            f"Set the option header to say whether the file has a header."
        )
    names = header.words(len(header.cells))
    one_more = rows and all(len(row.cells) == len(names) + 1 for row in rows) and any(row.cells[-1] for row in rows)
    if one_more and len(names) == 1 and all(is_number(",".join(row.cells)) for row in rows):
        raise DataError("It is ambiguous whether the commas separate columns or mark decimals. Set the option sep.")
    # R's write.table gives the column of row names no cell in the header.
    has_row_names = one_more and len({row.cells[0] for row in rows}) == len(rows)
    return ["", *names] if has_row_names else names
