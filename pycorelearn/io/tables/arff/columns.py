"""ARFF's types of attribute: each turns a block of tokens into an array, and the joined arrays into a column."""

import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from pycorelearn.data.java_dates import ISO_PATTERN, DatePattern
from pycorelearn.io.tables.arff.tokens import Brace, Token, malformed, shown, text_of

_NOT_IN_PLAIN_NUMBERS = re.compile(r"[^0-9eE.+-]")
_JAVA_NUMBER = re.compile(r"\s*+([+-]?(?:NaN|Infinity|(?:\d++\.?\d*+|\.\d++)(?:[eE][+-]?\d++)?))[fFdD]?\s*", re.ASCII)


class ArffColumn(ABC):
    expected: str  # finishes the sentence "The value is not ..."
    zero: str | None  # what a sparse row means by leaving the attribute out

    @abstractmethod
    def convert(self, tokens: Sequence[Any]) -> NDArray[Any]:
        """Raises ValueError if a token does not fit."""

    def finish(self, values: NDArray[Any]) -> Any:
        return values


class Numbers(ArffColumn):
    expected, zero = "a number", "0"

    def convert(self, tokens: Sequence[Any]) -> NDArray[Any]:
        read = _java_number if _NOT_IN_PLAIN_NUMBERS.search("".join(filter(None, tokens))) else float
        return np.array([np.nan if token is None else read(token) for token in tokens], dtype=np.float64)


class Labels(ArffColumn):
    expected = "one of its declared values"

    def __init__(self, labels: list[str]) -> None:
        self._labels = labels
        self._codes: dict[str | None, int] = {None: -1} | {label: code for code, label in enumerate(labels)}
        self.zero = labels[0] if labels else None

    def convert(self, tokens: Sequence[Any]) -> NDArray[Any]:
        try:
            return np.array([self._codes[token] for token in tokens], dtype=np.int32)
        except KeyError as error:
            raise ValueError(*error.args) from None

    def finish(self, values: NDArray[Any]) -> Any:
        return pd.Categorical.from_codes(values, self._labels)


class Strings(ArffColumn):
    expected, zero = "text", ""

    def convert(self, tokens: Sequence[Any]) -> NDArray[Any]:
        return np.array(tokens, dtype=object)


class Dates(ArffColumn):
    zero = "\nthe start of 1970"

    def __init__(self, pattern: str) -> None:
        self.pattern, self.expected = DatePattern(pattern), f"a date of the form {pattern!r}"

    def convert(self, tokens: Sequence[Any]) -> NDArray[Any]:
        parse = self.pattern.parse
        times = [None if token is None else 0 if token is self.zero else int(parse(token)) for token in tokens]
        return np.array(times, dtype="datetime64[ms]")

    def finish(self, values: NDArray[Any]) -> Any:
        return pd.Series(values).dt.tz_localize("UTC") if self.pattern.has_zone else values


def declared_column(kind: list[Token], line: int) -> ArffColumn:
    """The column for what follows an attribute's name. Weka ignores the rest of the line, such as a range."""
    if kind[0] is Brace.OPEN:
        return Labels(_declared_labels(kind, line))
    word = text_of(kind[0]).lower()
    if word in ("numeric", "real", "integer"):
        return Numbers()
    if word == "string":
        return Strings()
    if word != "date":
        raise malformed(line, f"the type {shown(kind[0])} is not numeric, string, date or a list of values in braces")
    pattern = kind[1] if len(kind) > 1 and isinstance(kind[1], str) else ISO_PATTERN
    try:
        return Dates(pattern)
    except ValueError as error:
        raise malformed(line, f"the date pattern {shown(pattern)} cannot be used: {error}") from None


def _declared_labels(kind: list[Token], line: int) -> list[str]:
    if Brace.CLOSE not in kind or Brace.OPEN in kind[1 : kind.index(Brace.CLOSE)]:
        raise malformed(line, "the list of values is not closed by a brace")
    labels = [text_of(token) for token in kind[1 : kind.index(Brace.CLOSE)]]
    if repeated := [label for label, count in Counter(labels).items() if count > 1]:
        raise malformed(line, f"the value {shown(repeated[0])} is declared twice")
    return labels


def _java_number(token: str) -> float:
    if not (found := _JAVA_NUMBER.fullmatch(token)):
        raise ValueError(token)
    return float(found[1])
