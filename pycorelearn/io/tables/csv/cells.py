"""What a column of text cells holds: numbers, dates, true and false, or labels."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from pycorelearn._jit import Bools
from pycorelearn.errors import DataError, warn
from pycorelearn.io.tables.csv.dates import looks_like_date, read_dates
from pycorelearn.io.tables.csv.numbers import Number, is_dressed_number, is_number, read_number
from pycorelearn.io.tables.hints import Hints

# Among numbers these can only mean that one is missing. Among labels they are labels.
NO_NUMBER = frozenset(["na", "n/a", "#n/a", "nan", "null", "none", "<na>", "?", ".", "-", "--", "\u2013", "\u2014"])
_TRUTH = {"true": True, "false": False}
# More distinct numbers than this are measurements, where fewer may be grades such as 2, 3, 4 and "5more".
_MOST_GRADES = 10
_FEW_WORDS = 5
_RARE = 0.05


@dataclass(frozen=True)
class Reader:
    """Turns the text columns of one file into values."""

    hints: Hints
    decimal: str
    decimal_is_known: bool
    line_numbers: Sequence[int]

    def column(self, name: str, cells: pd.Series) -> pd.Series:
        known = {tidy(label): label for label in self.hints.labels.get(name, ())}
        words = cells.map({cell: tidy(cell) for cell in cells.unique()})
        words = words.mask(words.isin({"", *self.hints.na} - known.keys() | {""}))
        if known:
            exact = cells.isin(self.hints.labels[name]) & words.notna()
            return cells.where(exact, words.map(lambda word: known.get(word, word)))
        if self.hints.keeps_as_text(name):
            return words
        typed = self._typed(name, words)
        if typed is None:
            _warn_about_twins(name, words)
        return words if typed is None else typed

    def _typed(self, name: str, words: pd.Series) -> pd.Series | None:
        distinct = [word for word in words.dropna().unique() if word.casefold() not in NO_NUMBER]
        if not distinct:
            placeholders = (
                words.dropna().str.casefold().isin(["none", "-", "--", "."]).any() if words.count() else False
            )
            return None if placeholders else pd.Series(np.nan, index=words.index)
        if all(word.casefold() in _TRUTH for word in distinct):
            truths = words.map({word: _TRUTH[word.casefold()] for word in distinct}).astype("boolean")
            return truths if truths.hasnans else truths.astype(bool)
        if self.hints.date_format or 2 * sum(map(looks_like_date, distinct)) >= len(distinct):
            dates = read_dates(distinct, name, self.hints.date_format)
            if dates.notna().any():
                return self._unless_strays(name, words, distinct, dates, dates.notna().to_numpy(), "dates")
        return self._numbers(name, words, distinct)

    def _numbers(self, name: str, words: pd.Series, distinct: list[str]) -> pd.Series | None:
        if not any(any(map(str.isdecimal, word)) for word in distinct):
            return None
        numbers = [self._number(word) for word in distinct]
        readable = np.array([number is not None for number in numbers])
        if len({number.unit for number in numbers if number}) > 1:
            usual = pd.Series([number.unit for number in numbers if number]).mode()[0]
            readable &= [number is not None and number.unit == usual for number in numbers]
        values = pd.Series([number.value if number else np.nan for number in numbers])
        column = self._unless_strays(name, words, distinct, values, readable, "numbers")
        whole = column is not None and column.abs().max(skipna=False) < 2**53 and (column % 1 == 0).all()
        return column.astype(np.int64) if column is not None and whole else column

    def _number(self, word: str) -> Number | None:
        number = read_number(word, self.decimal)
        in_doubt = not self.decimal_is_known and ("," if self.decimal == "." else ".") in word
        return None if in_doubt else number

    def _unless_strays(
        self, name: str, words: pd.Series, distinct: list[str], values: pd.Series, readable: Bools, kind: str
    ) -> pd.Series | None:
        """The column of values if every word is one. If only some are not, the user has to know."""
        if readable.all():
            return pd.Series(values.set_axis(distinct).reindex(words).to_numpy(), index=words.index)
        strays = [word for word, fits in zip(distinct, readable, strict=True) if not fits]
        rows = np.flatnonzero(words.isin(strays))
        found = f"The column {name!r} looks like {kind}, but line {self.line_numbers[rows[0]]:,} has {strays[0][:40]!r}"
        n_readable, rare = readable.sum(), len(rows) <= max(1, _RARE * words.count())
        if n_readable > _MOST_GRADES and (rare or len(strays) <= _FEW_WORDS):
            raise DataError(f"{found}. {_advice(strays[0])}")
        n_dressed = sum(is_number(word) or is_dressed_number(word) for word in strays)
        measured = n_readable + n_dressed > max(_MOST_GRADES, len(distinct) / 2)
        if measured or (rare and n_readable > 1) or any(map(is_number, strays)):
            warn(f"{found}, so it is read as labels. {_advice(strays[0])}")
        return None


def _warn_about_twins(name: str, words: pd.Series) -> None:
    """Typed labels such as "well", "Well" and "well." are seldom meant as different categories. Genotypes are."""
    counts, first_spelling = words.value_counts(), dict[str, str]()
    for word in counts.index:
        usual = first_spelling.setdefault(unicodedata.normalize("NFKC", word).casefold().removesuffix("."), word)
        if usual != word and counts[usual] > counts[word] and (len(word) > 2 or counts[word] == 1):
            warn(f"The column {name!r} has both {usual[:40]!r} and {word[:40]!r}, which count as different labels.")
            return


def _advice(stray: str) -> str:
    remedy = "set the option decimal" if is_number(stray) else "list it in the option na if it means missing"
    return f"Correct the cell, {remedy}, or name the column in the option text."


def tidy(cell: str) -> str:
    """Without the differences that nobody can see: spaces at the ends, and accents stored apart from their letters."""
    return unicodedata.normalize("NFC", cell.strip())
