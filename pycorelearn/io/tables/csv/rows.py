"""The records of a delimited text file, and which of those below the header are rows of the table."""

import csv
import itertools
import re
from collections.abc import Iterator
from typing import NamedTuple

from pycorelearn.errors import DataError, warn
from pycorelearn.io.tables.csv.numbers import read_number, spells_number

SAMPLE_ROWS = 1000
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


def records_of(lines: list[str], first: int, separator: str, *, strict: bool = False) -> Iterator[Record]:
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


def _size(cell: str) -> float:
    number = read_number(cell, ".") or read_number(cell, ",")
    return abs(number.value) if number else 0.0


class RowCollector:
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
        self._next_line = header.end if header else len(lines)
        self._n_notes = 0  # the latest records, if each is a lone cell that is set apart from the rows

    def collect(self, first: int) -> None:
        """The start and the end of a file need a close look. Between them, plain lines are taken all at once."""
        for record in itertools.islice(records_of(self._lines, first, self._separator), SAMPLE_ROWS):
            self._add(record)
            first = record.end
        middle = self._lines[first:-SAMPLE_ROWS]
        if middle and len(self.sample) == SAMPLE_ROWS and self._are_plain(middle):
            self.texts += middle
            self.line_numbers += range(first + 1, first + len(middle) + 1)
            first = self._next_line = first + len(middle)
            self._n_notes = 0
        for record in records_of(self._lines, first, self._separator):
            self._add(record)

    def _are_plain(self, lines: list[str]) -> bool:
        """Whether each line is a full row without quotes, and none is blank or a repeated header."""
        separator, n_separators = self._separator, self._width - 1
        if separator == " " or (self._header and self._lines[self._header.start] in lines):
            return False
        return all(
            line.count(separator) == n_separators and '"' not in line and line.replace(separator, "").strip()
            for line in lines
        )

    def _add(self, record: Record) -> None:
        if self._header and record.cells == self._header.cells:  # files that were joined end to end
            return
        lines = self._lines[record.start : record.end]
        if len(lines) > 1 or record.cells[-1].endswith("\n"):
            self._check_quotes(record)
        if len(record.cells) != self._width:
            lines = self._fit_to_width(record, lines)
        after_gap = record.start > self._next_line
        if after_gap and (self._width == 1 or self._separator in self._lines[record.start - 1]):
            self._gaps.append(record.start)
        if after_gap or self._n_notes or len(record.cells) == 1:
            self._n_notes = self._n_notes + 1 if self._is_note(record) else 0
        self.texts.append("\n".join(lines))
        self.line_numbers.append(record.start + 1)
        self._last, self._next_line = record, record.end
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
            list(records_of(self._lines[record.start : record.end], 0, self._separator, strict=True))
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
        cells = [*record.cells, *[""] * (self._width - len(record.cells))][: self._width]
        return [self._separator.join('"' + cell.replace('"', '""') + '"' for cell in cells)]

    def _is_note(self, record: Record) -> bool:
        return self._width > 1 and record.reach == 1 and not spells_number(record.cells[0].strip())

    def _is_total(self, record: Record) -> bool:
        label, *others = record.words(self._width)
        filled = {i: cell for i, cell in enumerate(others, start=1) if cell}
        if not _TOTAL.fullmatch(label) or not all(map(spells_number, filled.values())):
            return False
        above = self.sample[:-1]
        exceeds = any(all(_size(cell) > _size(row[i]) for row in above) for i, cell in filled.items())
        return exceeds and len(above) > 1 and all(row[0] != label for row in above)

    def _drop_last(self, n_rows: int) -> None:
        n_left = len(self.texts) - n_rows
        del self.texts[n_left:], self.line_numbers[n_left:], self.sample[n_left:]
