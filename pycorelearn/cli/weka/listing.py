"""Weka's list of predictions, which -p and -classifications ask for."""

import argparse
import shlex
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

import pandas as pd

from pycorelearn.data.columns import Kind, kind_of, seconds_of
from pycorelearn.data.frames import DATE_PATTERNS
from pycorelearn.data.java_dates import ISO_PATTERN, DatePattern
from pycorelearn.errors import OptionError
from pycorelearn.evaluation.weka.rows import PredictedRows
from pycorelearn.io.tables.spreadsheet import csv_cell
from pycorelearn.models.c45.java_text import decimal_text, quoted_label

_PACKAGE = "weka.classifiers.evaluation.output.prediction"
_VALUES, _SWITCHES = ("-p", "-decimals", "-file"), ("-distribution", "-suppress")
_MOST_DECIMALS = 340  # Java's limit


@dataclass(frozen=True)
class Listing:
    separator: str | None = None  # None for plain text
    ranges: str | None = None  # of the columns to show
    distribution: bool = False
    decimals: int = 3
    file: str | None = None
    printed: bool = True

    @classmethod
    def asked_for(cls, args: argparse.Namespace) -> Self | None:
        if args.shown is not None:
            return cls(ranges=None if args.shown == "0" else args.shown, distribution=bool(args.distribution))
        if args.classifications is None:
            return None
        is_csv, given = _format_options(args.classifications)
        decimals = given.get("-decimals", "3")
        if not (decimals.isdecimal() and len(decimals) < 9 and int(decimals) <= _MOST_DECIMALS):
            raise OptionError(f"-decimals needs a whole number from 0 to {_MOST_DECIMALS}, but has {decimals[:60]!r}.")
        return cls(
            separator=("\t" if "-use-tab" in given else ",") if is_csv else None,
            ranges=None if given.get("-p") == "0" else given.get("-p"),
            distribution="-distribution" in given,
            decimals=int(decimals),
            file=given.get("-file"),
            printed=not ("-suppress" in given and "-file" in given),
        )

    def shown(self, columns: Sequence[Hashable], target: Hashable) -> list[Hashable]:
        """Those in the ranges, in the table's order and without the class."""
        wanted: set[int] = set()
        for part in filter(str.strip, (self.ranges or "").split(",")):
            ends = [column_number("Each end of a range of -p", end, len(columns)) for end in part.split("-")]
            wanted.update(range(min(ends), max(ends) + 1))
        return [name for number, name in enumerate(columns, start=1) if number in wanted and name != target]

    def text(self, rows: PredictedRows, classes: Sequence[object], shown: pd.DataFrame) -> str:
        """`shown` has the columns to show, of the table that the rows come from."""
        names, patterns = list(map(str, shown.columns)), shown.attrs.get(DATE_PATTERNS, {})
        columns = [_cell_texts(column, patterns) for _, column in shown.iloc[rows.positions].items()]
        records = [
            (cells, [column[row] for column in columns]) for row, cells in enumerate(self._predictions(rows, classes))
        ]
        lines = self._plain(names, records) if self.separator is None else self._csv(names, records, len(classes))
        return "".join(f"{line}\n" for line in lines)

    def _predictions(self, rows: PredictedRows, classes: Sequence[object]) -> Iterator[list[str]]:
        """Each row's number, class, prediction, mark of an error, and probabilities."""
        # A missing class, at -1, is numbered 1 in Weka.
        actual = [*(f"{number}:{quoted_label(str(label))}" for number, label in enumerate(classes, start=1)), "1:?"]
        fields = (rows.numbers, rows.true, rows.predicted, rows.probabilities)
        for number, true, predicted, probabilities in zip(*(field.tolist() for field in fields), strict=True):
            shares = (
                "*" * (self.distribution and label == predicted) + decimal_text(probabilities[label], self.decimals)
                for label in (range(len(classes)) if self.distribution else [predicted])
            )
            mark = "" if true in (predicted, -1) else "+"
            yield [str(number), actual[true], f"{predicted + 1}:{classes[predicted]}", mark, *shares]

    @property
    def _last_heading(self) -> str:
        return "distribution" if self.distribution else "prediction"

    def _plain(self, names: list[str], records: list[tuple[list[str], list[str]]]) -> Iterator[str]:
        yield f"    inst#     actual  predicted error {self._last_heading}" + f" ({','.join(names)})" * bool(
            self.ranges
        )
        for (number, actual, predicted, mark, *shares), values in records:
            labels = " ".join(_padded(label, 7 + self.decimals) for label in (actual, predicted))
            yield f"{number:>9} {labels} {mark:^5} {','.join(shares)} " + f"({','.join(values)})" * bool(values)

    def _csv(self, names: list[str], records: list[tuple[list[str], list[str]]], n_classes: int) -> Iterator[str]:
        separator, blanks = str(self.separator), [""] * (n_classes - 1) * self.distribution
        header = ["inst#", "actual", "predicted", "error", self._last_heading, *blanks]
        for (number, actual, predicted, *figures), values in [(header, names), *records]:
            labels = (csv_cell(label, separator) for label in (actual, predicted))
            cells = [csv_cell(value, separator) for value in values] or [""] * bool(self.ranges)
            yield separator.join([number, *labels, *figures, *cells])


def column_number(subject: str, word: str, n_columns: int) -> int:
    """From 1."""
    word = word.strip()
    number = int(word) if word.isdecimal() and len(word) < 9 else {"first": 1, "last": n_columns}.get(word.lower(), 0)
    if not 1 <= number <= n_columns:
        raise OptionError(
            f"{subject} must be a whole number from 1 to {n_columns}, first or last, but it is {word[:60]!r}."
        )
    return number


def _format_options(text: str) -> tuple[bool, dict[str, str]]:
    """Whether the format is CSV, and its options with their values."""
    lexer = shlex.shlex(text, posix=True)
    lexer.whitespace_split, lexer.quotes, lexer.escape, lexer.commenters = True, '"', "", ""
    try:
        words = iter(list(lexer))
    except ValueError:
        raise OptionError("-classifications has a quote that is not closed.") from None
    name = next(words, "")
    kind = name.rpartition(".")[2]
    if kind not in ("PlainText", "CSV") or not f".{_PACKAGE}.{kind}".endswith(f".{name.removeprefix('.')}"):
        raise OptionError(f"-classifications supports PlainText and CSV of {_PACKAGE}, but it is {name[:100]!r}.")
    known, given = (*_VALUES, *_SWITCHES, *["-use-tab"] * (kind == "CSV")), dict[str, str]()
    for word in words:
        if word not in known:
            raise OptionError(f"{word[:60]!r} is not an option of {kind}, which takes {', '.join(known)}.")
        given[word] = next(words, "") if word in _VALUES else word
        if not given[word]:
            raise OptionError(f"The option {word} of {kind} needs a value.")
    return kind == "CSV", given


def _cell_texts(column: pd.Series, date_patterns: dict[Any, str]) -> list[str]:
    """As they stand in an ARFF row."""
    kind = kind_of(column)
    if kind is Kind.DATE:
        pattern = DatePattern(date_patterns.get(column.name, ISO_PATTERN))
        column = pd.Series(1000 * seconds_of(column)).round().map(pattern.format, na_action="ignore")
    return [
        "?" if missing else decimal_text(value, 6) if kind is Kind.NUMERIC else quoted_label(str(value))
        for value, missing in zip(column.tolist(), column.isna().tolist(), strict=True)
    ]


def _padded(text: str, width: int) -> str:
    """Java counts a character beyond 16 bits twice."""
    return text.rjust(width - sum(character > "\uffff" for character in text))
