"""Where the table is in a delimited text file: its separator, its header and the lines of its rows."""

import csv
import itertools
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pycorelearn.data.files.hints import USUAL_MISSING, Hints
from pycorelearn.data.files.numbers import is_number
from pycorelearn.errors import DataError, warn

SAMPLE_ROWS = 1000
# Of separators that fit equally well the earlier wins, since commas also occur in numbers and names.
_SEPARATORS = "\t;,|"
_SEPARATOR_SAMPLE = 50
_EXCEL_SEPARATOR = re.compile(r'"?sep=([\t -~])"?')
_TOTAL = re.compile(r"(?:grand )?(?:totals?|sum):?", re.IGNORECASE)


class Record(NamedTuple):
    """One row of the file, which has several lines if a quoted cell does."""

    start: int  # lines are counted from 0
    end: int
    cells: list[str]

    @property
    def n_filled(self) -> int:
        return sum(1 for cell in self.cells if cell.strip())

    @property
    def reach(self) -> int:
        """The number of cells up to the last one that is filled."""
        return next((i for i in range(len(self.cells), 0, -1) if self.cells[i - 1].strip()), 0)

    def words(self, width: int) -> list[str]:
        return [cell.strip() for cell in self.cells[:width]] + [""] * (width - len(self.cells))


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
    top = list(itertools.islice(_records(lines, first, separator), SAMPLE_ROWS))
    if not top:
        raise DataError("The file holds no table: it is empty.")
    if hints.skip is None:
        top = top[_count_titles(top) :]
    names = _names(top, hints)
    header = None if hints.header is False else top[0]
    rows = _Rows(lines, separator, len(names), header)
    for record in _records(lines, top[0].start if header is None else header.end, separator):
        rows.add(record)
    rows.finish(report_gaps=hints.needed is not None)
    return Layout(separator, names, "\n".join(rows.texts).encode(errors="replace"), rows.line_numbers, rows.sample)


def _records(lines: list[str], first: int, separator: str, *, strict: bool = False) -> Iterator[Record]:
    """The records that hold anything, from line `first` on."""
    ended = (line + "\n" for line in itertools.islice(lines, min(first, len(lines)), None))
    reader, start = csv.reader(ended, delimiter=separator, skipinitialspace=True, strict=strict), first
    try:
        for cells in reader:
            if "".join(cells).strip():
                yield Record(start, first + reader.line_num, cells)
            start = first + reader.line_num
    except csv.Error as error:
        raise DataError(
            f"Line {start + 1:,} opens a quote that is not closed, or has a huge cell ({error})."
        ) from error


def _likeliest_separator(lines: list[str], first: int) -> str:
    """The one that gives the most records the same number of cells, two or more."""

    def fit(separator: str) -> int:
        try:
            records = list(itertools.islice(_records(lines, first, separator), _SEPARATOR_SAMPLE))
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


class _Rows:
    """Collects the records below the header, and leaves out those that are not rows of the table."""

    def __init__(self, lines: list[str], separator: str, width: int, header: Record | None) -> None:
        self.texts: list[str] = []
        self.line_numbers: list[int] = []
        self.sample: list[list[str]] = []
        self._lines, self._separator, self._width, self._header = lines, separator, width, header
        self._named_width = header.reach if header else width
        self._short: list[int] = []
        self._gaps: list[int] = []
        self._last: Record | None = None
        self._n_notes = 0  # the latest records, if each is a lone cell that is set apart from the rows

    def add(self, record: Record) -> None:
        if self._header and record.cells == self._header.cells:  # files that were joined end to end
            return
        lines = self._lines[record.start : record.end]
        if len(lines) > 1 or record.cells[-1].endswith("\n"):
            self._check_quotes(record)
        if len(record.cells) != self._width:
            lines = self._fit_to_width(record, lines)
        after_gap = self._last is not None and record.start > self._last.end
        if after_gap and self._separator in self._lines[record.start - 1]:
            self._gaps.append(record.start)
        if after_gap or self._n_notes or len(record.cells) == 1:
            self._n_notes = self._n_notes + 1 if self._is_note(record) else 0
        self.texts.append("\n".join(lines))
        self.line_numbers.append(record.start + 1)
        self._last = record
        if len(self.sample) < SAMPLE_ROWS:
            self.sample.append(record.words(self._width))

    def finish(self, report_gaps: bool) -> None:
        if self._n_notes:
            warn(f"The note below the table, from line {self.line_numbers[-self._n_notes]:,} on, is left out.")
            self._drop_last(self._n_notes)
        elif self._last and self._is_total(self._last):
            warn(f"The row of totals in line {self.line_numbers[-1]:,} is left out.")
            self._drop_last(1)
        if short := [line for line in self._short if self.line_numbers and line <= self.line_numbers[-1]]:
            warn(f"Rows with too few cells are filled with missing values: {len(short):,}, first in line {short[0]:,}.")
        if report_gaps and self._gaps:
            warn(f"Rows of empty cells get no prediction, first in line {self._gaps[0]:,}.")

    def _check_quotes(self, record: Record) -> None:
        """A stray quote swallows the rows that follow it, so a record of several lines must be quoted properly."""
        try:
            list(_records(self._lines[record.start : record.end], 0, self._separator, strict=True))
        except DataError as error:
            raise DataError(f"Line {record.start + 1:,} opens a quote that is not closed properly.") from error

    def _fit_to_width(self, record: Record, lines: list[str]) -> list[str]:
        if record.reach > self._width:
            raise DataError(
                f"Line {record.start + 1:,} has {record.reach:,} cells, but the header has {self._width:,}. Put cells "
                f"that hold {self._separator!r} in quotes, or set the option sep, or skip for lines above the header."
            )
        if len(record.cells) < self._named_width:
            self._short.append(record.start + 1)
        return [self._separator.join('"' + cell.replace('"', '""') + '"' for cell in record.words(self._width))]

    def _is_note(self, record: Record) -> bool:
        return self._width > 1 and record.reach == 1 and not is_number(record.cells[0].strip())

    def _is_total(self, record: Record) -> bool:
        label, *others = record.words(self._width)
        sums = any(others) and all(is_number(cell) for cell in others if cell)
        return bool(_TOTAL.fullmatch(label)) and sums and all(row[0] != label for row in self.sample[:-1])

    def _drop_last(self, n_rows: int) -> None:
        n_left = len(self.texts) - n_rows
        del self.texts[n_left:], self.line_numbers[n_left:], self.sample[n_left:]
