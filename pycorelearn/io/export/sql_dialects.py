"""How each database spells constants and names, and reads a column of whichever type."""

import math
import string
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar

from pycorelearn.io.export.backend import ColumnForm

_ASCII_LOWER = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)
_TOO_LARGE_TO_COMPILE = 30_000  # characters
_EMPTY_LIMITS = 9
_CASES_IN_A_ROW = 32
_BITS_FOR_AN_ITEM = 32
_TRUTH = "WHEN 'true' THEN 1 WHEN 't' THEN 1 WHEN 'false' THEN 0 WHEN 'f' THEN 0"


class SqlDialect(ABC):
    title: ClassVar[str]
    double: ClassVar[str]
    most_columns: ClassVar[int]
    most_steps: ClassVar[int]  # subqueries that read from each other
    longest_name: ClassVar[int | None] = None  # in bytes
    functions: ClassVar[dict[str, str]] = {}

    def number(self, value: float) -> str:
        if math.isnan(value):
            return f"CAST(NULL AS {self.double})"
        return self._known_number(value)

    @abstractmethod
    def _known_number(self, value: float) -> str: ...

    def bits(self, mask: int) -> str:
        return f"CAST({mask} AS BIGINT)"

    def text(self, text: str) -> str:
        # Tools that read a query from a file drop its carriage returns.
        pieces = ["'" + piece.replace("'", "''") + "'" for piece in text.split("\r")]
        return pieces[0] if len(pieces) == 1 else "(" + f" || {self.function('chr')}(13) || ".join(pieces) + ")"

    def step(self, select: str, *, first: bool, query_size: int) -> str:
        """A step, written so that the planner does not paste its expressions into every place that uses them."""
        return f"(\n{select}\n)"

    def function(self, name: str) -> str:
        return self.functions.get(name, name)

    def identity(self, name: str) -> str:
        """What is the same for two names that the database cannot tell apart."""
        return name.translate(_ASCII_LOWER)

    def as_text(self, column: str) -> str:
        return f"CAST({column} AS TEXT)"

    def defined(self, number: str) -> str:
        return f"NULLIF({number}, CAST('NaN' AS {self.double}))"

    def among(self, code: str, codes: Sequence[int], n_levels: int) -> str:
        return f"({code} IN ({', '.join(map(str, codes))}))"

    @abstractmethod
    def look_up(self, position: str, table: Sequence[float]) -> str: ...

    def read(self, column: str, form: ColumnForm) -> str:
        text = self.as_text(column)
        if form is ColumnForm.NUMBER:
            return f"CASE WHEN {text} <> '' THEN {self.defined(f'CAST({column} AS {self.double})')} END"
        if form is ColumnForm.NUMBER_OR_TRUTH:
            return f"CASE lower({text}) WHEN '' THEN NULL {_TRUTH} ELSE {self.defined(self._any_number(column))} END"
        types = {ColumnForm.TIME: "TIMESTAMP", ColumnForm.ZONED_TIME: "TIMESTAMPTZ", ColumnForm.DURATION: "INTERVAL"}
        return f"CASE WHEN {text} <> '' THEN {self._seconds(f'CAST({column} AS {types[form]})')} END"

    def _any_number(self, column: str) -> str:
        return f"CAST({column} AS {self.double})"

    def _seconds(self, time: str) -> str:
        return f"CAST(EXTRACT(EPOCH FROM {time}) AS {self.double})"


class DuckDbDialect(SqlDialect):
    title, double, most_columns, most_steps = "DuckDB", "DOUBLE", 100_000, 200

    def _known_number(self, value: float) -> str:
        if math.isinf(value):
            return f"CAST('{value}' AS DOUBLE)"
        # Without an exponent it would be a DECIMAL, whose conversion is not exact.
        return repr(value) if "e" in repr(value) else f"{value!r}e0"

    def among(self, code: str, codes: Sequence[int], n_levels: int) -> str:
        """Each IN would become a join, and the planner spends far more on an item of a list than on a bit."""
        if len(codes) * _BITS_FOR_AN_ITEM < n_levels:
            return f"list_contains({list(codes)}, {code})"
        marked = set(codes)
        return f"(get_bit(CAST('{''.join('01'[each in marked] for each in range(n_levels))}' AS BIT), {code}) = 1)"

    def look_up(self, position: str, table: Sequence[float]) -> str:
        return f"(CAST('{list(table)}' AS DOUBLE[]))[{position} + 1]"

    def _seconds(self, time: str) -> str:
        return f"(CAST(epoch_us({time}) AS DOUBLE) / 1e6)"


class PostgreSqlDialect(SqlDialect):
    title, double, most_columns, most_steps = "PostgreSQL", "FLOAT8", 1600, 500
    longest_name = 63

    def step(self, select: str, *, first: bool, query_size: int) -> str:
        if query_size <= _TOO_LARGE_TO_COMPILE:
            return f"(\n{select} OFFSET 0\n)"
        # The server compiles a query that it expects to cost much to machine code, which for a large model takes far
        # longer than any run. It expects a limit that it cannot foresee, though there is none, to cut the rows tenfold.
        for _ in range(_EMPTY_LIMITS * first):
            select = f"SELECT * FROM ({select} LIMIT (SELECT NULL::BIGINT)) AS whole"
        return f"MATERIALIZED (\n{select}\n)"  # or else the planner would copy all earlier steps for each one

    def _known_number(self, value: float) -> str:
        return f"'{value!r}'::FLOAT8".replace("inf", "Infinity")

    def text(self, text: str) -> str:
        if "\\" not in text and "\r" not in text:
            return super().text(text)
        # This form means the same whatever standard_conforming_strings is.
        return "E" + super().text(text.replace("\\", "\\\\").replace("\r", "\\r"))

    def identity(self, name: str) -> str:
        return name.encode()[: self.longest_name].decode(errors="ignore")

    def look_up(self, position: str, table: Sequence[float]) -> str:
        return f"('{{{','.join(map(repr, table))}}}'::FLOAT8[])[{position} + 1]"

    def _any_number(self, column: str) -> str:
        """By way of text, since a cast from BOOLEAN is refused even in a branch that is never taken."""
        text, is_single = self.as_text(column), f"pg_typeof({column}) = 'real'::regtype"
        return f"CASE WHEN {is_single} THEN {text}::REAL::FLOAT8 ELSE {text}::FLOAT8 END"


class SqliteDialect(SqlDialect):
    title, double, most_columns, most_steps = "SQLite", "REAL", 2000, 500
    functions: ClassVar[dict[str, str]] = {"least": "min", "greatest": "max", "chr": "char"}

    def step(self, select: str, *, first: bool, query_size: int) -> str:
        return f"(\n{select} LIMIT -1 OFFSET 0\n)"

    def _known_number(self, value: float) -> str:
        """A whole number and powers of two, since SQLite may be off in the last digit when it reads a decimal."""
        if math.isinf(value):
            return "9e999" if value > 0 else "-9e999"
        if value.is_integer() and abs(value) < 2**53:
            return f"{value:.1f}" if abs(value) < 10 else self._apart(f"{value:.1f}")
        numerator, denominator = value.as_integer_ratio()
        shift = (denominator if denominator > 1 else numerator & -numerator).bit_length() - 1
        sign, digits = (" / ", numerator) if denominator > 1 else (" * ", numerator >> shift)
        powers = [1 << 62] * (shift // 62) + [1 << shift % 62]
        return self._apart(f"{digits}.0{sign}{sign.join(map(str, powers))}")

    def bits(self, mask: int) -> str:
        return self._apart(str(mask))

    def _apart(self, constant: str) -> str:
        """SQLite lists the constants that hold no call, and searches that list for every constant that follows."""
        return f"ifnull({constant}, 0)"

    def as_text(self, column: str) -> str:
        return f"CAST({column} AS TEXT) COLLATE BINARY"

    def defined(self, number: str) -> str:
        return number  # it has no NaN

    def look_up(self, position: str, table: Sequence[float]) -> str:
        if len(table) > _CASES_IN_A_ROW:  # they are tried one by one
            parts = (table[start : start + _CASES_IN_A_ROW] for start in range(0, len(table), _CASES_IN_A_ROW))
            within = f"({position} & {_CASES_IN_A_ROW - 1})"
            cases = "".join(f" WHEN {place} THEN {self.look_up(within, part)}" for place, part in enumerate(parts))
            return f"CASE {position} / {_CASES_IN_A_ROW}{cases} END"
        cases = "".join(f" WHEN {place} THEN {self.number(value)}" for place, value in enumerate(table) if value)
        return f"CASE {position}{cases} ELSE 0.0 END" if cases else "0.0"

    def read(self, column: str, form: ColumnForm) -> str:
        # A bare cast would make 0 of text that is no number.
        number = f"WHEN CAST({column} AS NUMERIC) = {column} THEN CAST({column} AS REAL)"
        if form is ColumnForm.NUMBER_OR_TRUTH:
            return f"CASE {number} ELSE CAST(CASE lower({column}) {_TRUTH} END AS REAL) END"
        if form in (ColumnForm.NUMBER, ColumnForm.DURATION):
            return f"CASE {number} END"
        # Its date functions stop at milliseconds, so the fraction of a second is read apart.
        rest = f"substr({column}, 20)"
        day = f"julianday(substr({column}, 1, 19) || ltrim({rest}, '.0123456789'))"
        fraction = f"CASE WHEN substr({column}, 20, 1) = '.' THEN round(CAST({rest} AS REAL) * 1000000) ELSE 0 END"
        return f"CASE {number} ELSE (round(({day} - 2440587.5) * 86400) * 1000000 + {fraction}) / 1000000 END"


DIALECTS = {"duckdb": DuckDbDialect(), "sqlite": SqliteDialect(), "postgresql": PostgreSqlDialect()}


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
