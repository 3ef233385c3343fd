"""What a column of text cells holds: numbers, dates, true and false, or labels."""

import re
import unicodedata
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np
import pandas as pd

from pycorelearn._jit import Bools
from pycorelearn.data.columns import Kind
from pycorelearn.data.labels import TRUTH_WORDS
from pycorelearn.data.reading import ColumnReading
from pycorelearn.errors import CoreLearnWarning, DataError, warn
from pycorelearn.io.tables.csv.dates import looks_like_date, read_dates, resembles_date
from pycorelearn.io.tables.csv.numbers import (
    Number,
    decimal_mark,
    read_number,
    resembles_number,
    spells_number,
    usual_mark,
)
from pycorelearn.io.tables.csv.quotes import QUOTED
from pycorelearn.io.tables.hints import Hints, tidy

# Among numbers these can only mean that one is missing. Among labels they are labels.
NO_NUMBER = frozenset(["na", "n/a", "#n/a", "nan", "null", "none", "<na>", "?", ".", "-", "--", "\u2013", "\u2014"])
EXACT_IN_FLOATS = 2**53
_KNOWN_TRUTH = TRUTH_WORDS | dict.fromkeys(["t", "1", "1.0"], True) | dict.fromkeys(["f", "0", "0.0"], False)
_WHOLE = re.compile("[+-]?[0-9]{1,300}")
# More distinct numbers than this are measurements, where fewer may be grades such as 2, 3, 4 and "5more".
MOST_GRADES = 10
_FEW_WORDS = 5
_RARE = 0.05
_SAMPLED_WORDS = 1000


@dataclass(frozen=True)
class ColumnReader:
    """Turns the text columns of one file into values, and notes their units and date formats."""

    hints: Hints
    decimal: str
    decimal_is_known: bool
    places: Sequence[int]  # [row]: the number by which a message finds it
    counted_in: str = "line"
    quotes_text: bool = False  # if so, NA is a label in quotes and missing without them
    notes: dict[str, ColumnReading] = field(default_factory=dict)

    @classmethod
    def for_cells(
        cls,
        samples: Mapping[str, Iterable[str]],
        hints: Hints,
        separator: str | None,
        places: Sequence[int],
        counted_in: str = "line",
        quotes_text: bool = False,
    ) -> Self:
        """With the decimal mark that these cells of each column show."""
        blank = {"", *hints.missing()}
        known = {
            name: [cell for cell in cells if cell not in blank and cell.casefold() not in NO_NUMBER]
            for name, cells in samples.items()
        }
        decimal = hints.decimal or decimal_mark(known, separator, hints)
        return cls(hints, decimal or usual_mark(separator), decimal is not None, places, counted_in, quotes_text)

    def column(self, name: str, cells: pd.Series) -> pd.Series:
        expected = self.hints.expected(name)
        words = self._words(cells, self.hints.labels.get(name, ()) if expected.kind is Kind.NOMINAL else ())
        if expected.kind is Kind.NOMINAL:
            typed = None
        elif not self.hints.needs(name):
            typed = self._typed_if_possible(expected, words)
        elif (typed := self._typed(expected, words)) is None:
            _warn_about_spellings(name, words)
        return words.infer_objects() if typed is None else typed

    def _words(self, cells: pd.Series, labels: Sequence[str]) -> pd.Series:
        """The tidy cells, with NaN for the missing ones. A model's labels keep their spelling, and are not missing."""
        known = {tidy(label).strip("'"): label for label in labels} | {tidy(label): label for label in labels}
        exact, missing = set(labels), set(self.hints.missing()) - known.keys() | {""}

        def word_of(cell: str) -> str | float:
            word = tidy(cell)
            if word == "NA" and self.quotes_text:
                return word if cell.endswith(QUOTED) else np.nan
            return np.nan if word in missing else cell if cell in exact else known.get(word, word)

        codes, distinct = pd.factorize(cells)
        words = np.array([word_of(cell) for cell in distinct.tolist()], dtype=object)
        return pd.Series(words[codes], index=cells.index, dtype=object)

    def _typed_if_possible(self, expected: ColumnReading, words: pd.Series) -> pd.Series | None:
        try:
            with warnings.catch_warnings(action="ignore", category=CoreLearnWarning):
                return self._typed(expected, words)
        except DataError:
            return None

    def _typed(self, expected: ColumnReading, words: pd.Series) -> pd.Series | None:
        written = words.dropna().unique().tolist()
        distinct = [word for word in written if word.casefold() not in NO_NUMBER]
        is_open = expected.kind is Kind.EMPTY
        if not distinct:
            placeholders = is_open and any(word.casefold() in ("none", "-", "--", ".") for word in written)
            return None if placeholders else pd.Series(np.nan, index=words.index)
        if expected.kind is Kind.LOGICAL or (is_open and all(word.casefold() in TRUTH_WORDS for word in distinct)):
            return self._truths(expected, words, distinct)
        sample, pattern = distinct[:: 1 + len(distinct) // _SAMPLED_WORDS], self.hints.date_format
        if expected.kind is Kind.DATE or (is_open and (pattern or _most(map(looks_like_date, sample)))):
            dates, pattern = read_dates(distinct, expected.name, pattern, expected.date_format)
            if dates.notna().any() or not is_open:
                self.notes[expected.name] = ColumnReading(expected.name, Kind.DATE, date_format=pattern)
                return self._unless_strays(expected, words, distinct, dates, dates.notna().to_numpy(), Kind.DATE)
        if is_open and len(distinct) > MOST_GRADES and _most(map(resembles_date, sample)):
            warn(
                f"The column {expected.name!r} looks like dates or times, such as {distinct[0][:40]!r}, but is read as "
                f"labels. Set the option date_format, or name the column in the option text."
            )
            return None
        if is_open and not any(spells_number(word) or resembles_number(word) for word in sample):
            return None
        return self._numbers(expected, words, distinct)

    def _truths(self, expected: ColumnReading, words: pd.Series, distinct: list[str]) -> pd.Series | None:
        values = pd.Series([_KNOWN_TRUTH.get(word.casefold()) for word in distinct], dtype="boolean")
        truths = self._unless_strays(expected, words, distinct, values, values.notna().to_numpy(), Kind.LOGICAL)
        return truths if truths is None or truths.hasnans else truths.astype(bool)

    def _numbers(self, expected: ColumnReading, words: pd.Series, distinct: list[str]) -> pd.Series | None:
        numbers = [self._number(word) for word in distinct]
        unit = pd.Series([number.unit for number in numbers if number] or [""]).mode()[0]
        if expected.kind is Kind.NUMERIC and not _units_agree(unit, expected.unit):
            unit = expected.unit
        readable = np.array([number is not None and number.unit == unit for number in numbers])
        values = pd.Series([number.value if number else np.nan for number in numbers])
        if values.abs().max() >= EXACT_IN_FLOATS and all(map(_WHOLE.fullmatch, distinct)):
            values = _exact_integers([int(word) for word in distinct])
        column = self._unless_strays(expected, words, distinct, values, readable, Kind.NUMERIC)
        if column is None:
            return None
        self.notes[expected.name] = ColumnReading(expected.name, Kind.NUMERIC, unit)
        if column.dtype.kind != "f":
            return column.astype(np.int64) if column.dtype.kind == "i" and not column.hasnans else column
        whole = column.abs().max(skipna=False) < EXACT_IN_FLOATS and (column % 1 == 0).all()
        return column.astype(np.int64) if whole else column

    def _number(self, word: str) -> Number | None:
        number = read_number(word, self.decimal)
        in_doubt = not self.decimal_is_known and ("," if self.decimal == "." else ".") in word
        return None if in_doubt else number

    def _unless_strays(
        self,
        expected: ColumnReading,
        words: pd.Series,
        distinct: list[str],
        values: pd.Series,
        readable: Bools,
        kind: Kind,
    ) -> pd.Series | None:
        """The column of values if every word is one. If only some are not, the user has to know."""
        if readable.all():
            return values.set_axis(distinct).reindex(words).set_axis(words.index)
        strays = [word for word, fits in zip(distinct, readable, strict=True) if not fits]
        rows = np.flatnonzero(words.isin(strays))
        stray = f"but {self.counted_in} {self.places[rows[0]]:,} has {strays[0][:40]!r}"
        if expected.kind is kind:
            held = kind.value + (f" with {expected.unit}" if expected.unit else "")
            remedy = "Write it as in the training file, or list it in the option na if it means missing"
            option = ", or set the option date_format" if kind is Kind.DATE else ""
            raise DataError(f"The column {expected.name!r} held {held} in training, {stray}. {remedy}{option}.")
        found = f"The column {expected.name!r} looks like {kind.value}, {stray}"
        n_readable, rare = readable.sum(), len(rows) <= max(1, _RARE * words.count())
        if n_readable > MOST_GRADES and (rare or len(strays) <= _FEW_WORDS):
            raise DataError(f"{found}. {_advice(strays[0])}")
        n_like_numbers = sum(spells_number(word) or resembles_number(word) for word in strays)
        measured = n_readable + n_like_numbers > max(MOST_GRADES, len(distinct) / 2)
        if measured or (rare and n_readable > 1) or any(map(spells_number, strays)):
            warn(f"{found}, so it is read as labels. {_advice(strays[0])}")
        return None


def _most(answers: Iterable[bool]) -> bool:
    return bool(np.mean(list(answers)) >= 0.5)


def _units_agree(one: str, other: str) -> bool:
    """An amount may lose or gain its currency sign, but 80 need not be 80%."""
    return one == other or ("" in (one, other) and "%" not in (one, other))


def _exact_integers(numbers: list[int]) -> pd.Series:
    """In a type that has a missing value, and keeps ids apart that a float would merge."""
    return pd.Series(numbers, dtype="Int64" if max(map(abs, numbers)) < 2**63 else object)


def _warn_about_spellings(name: str, words: pd.Series) -> None:
    """Warn of labels such as "no", "No" and "no.", which are seldom meant to differ. Not of genotypes, as AA, Aa."""
    counts, first_spelling = words.value_counts(), dict[str, str]()
    for word, count in zip(counts.index.tolist(), counts.tolist(), strict=True):
        plain = unicodedata.normalize("NFKC", word).casefold().removesuffix(".").replace("\u2019", "'")
        usual = first_spelling.setdefault(plain, word)
        # Ids that each occur once differ in case by chance.
        if usual != word and counts[usual] > 1 and (plain != 2 * plain[:1] or count == 1):
            warn(f"The column {name!r} has both {usual[:40]!r} and {word[:40]!r}, which count as different labels.")
            return


def _advice(stray: str) -> str:
    remedy = "set the option decimal" if spells_number(stray) else "list it in the option na if it means missing"
    return f"Correct the cell, {remedy}, or name the column in the option text."
