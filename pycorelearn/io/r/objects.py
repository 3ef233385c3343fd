"""R's serialised objects (.rds and .RData). The package rdata parses them; only what is asked for is converted."""

import contextlib
import sys
import threading
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pycorelearn.errors import DataError, listing, suggestion
from pycorelearn.io import disk

_MAX_DEPTH = 100_000
_RECURSION_LOCK = threading.Lock()
_LATIN1_FLAG = 1 << 2
_UTF8_FLAG = 1 << 3
_SECONDS = {"secs": 1, "mins": 60, "hours": 3600, "days": 86400, "weeks": 604800}


@dataclass(frozen=True)
class RValue:
    """A parsed object, and the encoding of those of its strings that do not name their own."""

    node: Any
    encoding: str

    @property
    def type(self) -> str:
        return str(self.node.info.type.name)

    @property
    def classes(self) -> list[str | None]:
        return self.attribute_strings("class")

    def attribute(self, name: str) -> "RValue | None":
        return self.child(self.node.attributes).pairs().get(name) if self.node.attributes else None

    def attribute_strings(self, name: str) -> list[str | None]:
        return [] if (found := self.attribute(name)) is None else found.strings()

    def child(self, node: Any) -> "RValue":
        return RValue(node.referenced_object or node, self.encoding)

    def pairs(self) -> dict[str, "RValue"]:
        """The tagged entries of a pair list, such as the objects in an .RData file."""
        found, rest = {}, self
        while rest.type == "LIST":
            if rest.node.tag:
                found[str(self._decode(self.child(rest.node.tag).node.value))] = self.child(rest.node.value[0])
            rest = self.child(rest.node.value[1])
        return found

    def symbols(self) -> set[str]:
        """The names that occur in a call, such as a formula."""
        found, pending = set(), [self]
        while pending:
            value = pending.pop()
            if value.type == "SYM":
                found.add(str(self._decode(value.node.value)))
            elif value.type in ("LANG", "LIST"):
                pending += map(self.child, value.node.value)
        return found

    def items(self) -> list["RValue"]:
        """The entries of a list."""
        return [self.child(node) for node in self.node.value] if self.type == "VEC" else []

    def strings(self) -> list[str | None]:
        return [self._decode(node) for node in self.node.value] if self.type == "STR" else []

    def numbers(self) -> np.ndarray:
        """A logical, integer or double vector as floats, with NaN for NA."""
        if self.type not in ("LGL", "INT", "REAL"):
            raise DataError(f"An R object of the type {self.type} stands where numbers should be.")
        values = np.ma.filled(np.ma.asarray(self.node.value).astype(np.float64), np.nan)
        return np.where(np.isnan(values), np.nan, values)  # R's NA is a signalling NaN

    def _decode(self, node: Any) -> str | None:
        encoding = "latin-1" if node.info.gp & _LATIN1_FLAG else "utf-8" if node.info.gp & _UTF8_FLAG else self.encoding
        try:
            return None if node.value is None else node.value.decode(encoding)
        except (UnicodeError, LookupError) as error:
            raise DataError(f"The text {node.value[:40]!r} is not {encoding}. Set the option encoding.") from error


def parse_r_file(content: bytes, encoding: str | None = None) -> RValue:
    """The object of an .rds file, or the pair list of the objects of an .RData file."""
    from rdata import parser

    if not content.startswith((b"RDX", b"RDA", b"RDB", b"X\n", b"A\n", b"A\r", b"B\n")):
        raise DataError("This is not a file that R's saveRDS or save wrote.")
    sequences = {name: _bounded(parser.DEFAULT_ALTREP_MAP[name]) for name in (b"compact_intseq", b"compact_realseq")}
    try:
        with _deep_recursion(), warnings.catch_warnings(action="ignore"):
            parsed = parser.parse_data(content, altrep_constructor_dict={**parser.DEFAULT_ALTREP_MAP, **sequences})
    except Exception as error:  # rdata has no error of its own: a damaged file fails wherever it happens to
        raise DataError(f"The R file is damaged, or holds a kind of object that cannot be read ({error!r}).") from error
    native = parsed.extra.encoding
    return RValue(parsed.object, encoding or (native if native not in (None, "ANSI_X3.4-1968") else "utf-8"))


@contextlib.contextmanager
def _deep_recursion() -> Iterator[None]:
    """rdata goes two calls deeper for each predictor of a formula. Calls in pure Python do not use the C stack."""
    with _RECURSION_LOCK:
        usual = sys.getrecursionlimit()
        sys.setrecursionlimit(max(usual, _MAX_DEPTH))
        try:
            yield
        finally:
            sys.setrecursionlimit(usual)


def _bounded(expand: Any) -> Any:
    """R stores 1:n as three numbers, however large n is."""

    def expand_within_limit(state: Any) -> Any:
        if state.value[0] * 32 > disk.MAX_FILE_BYTES:
            raise MemoryError(f"a sequence of {state.value[0]:,.0f} numbers is over the limit")
        return expand(state)

    return expand_within_limit


def parse_r_table(content: bytes, name: str | None, encoding: str | None) -> pd.DataFrame:
    """The data frame in an R file. If it holds several, in a workspace or a list, `name` picks one."""
    root = parse_r_file(content, encoding)
    try:
        return _data_frame(_choose_table(root, name))
    except DataError:
        raise
    except (ValueError, TypeError, AttributeError, IndexError, KeyError, OverflowError) as error:
        raise DataError(f"The data frame is damaged ({error}).") from error


def _choose_table(root: RValue, name: str | None) -> RValue:
    if "data.frame" in root.classes and name is None:
        return root
    objects = root.pairs() or dict(zip(map(str, root.attribute_strings("names")), root.items(), strict=False))
    tables = {key: value for key, value in objects.items() if "data.frame" in value.classes}
    if name in tables or (name is None and len(tables) == 1):
        return tables[name] if name in tables else next(iter(tables.values()))
    if any("CoreModel" in value.classes for value in (root, *objects.values())) and not tables:
        raise DataError("The file holds a CoreModel, whose trees R does not store in it. Use R's saveRF, then loadRF.")
    if name is not None:
        raise DataError(f"There is no data frame named {name!r} in the file.{suggestion(name, tables)}")
    if tables:
        raise DataError(f"The file holds the data frames {listing(tables)}. Choose one with the option table.")
    raise DataError("The file holds no data frame. In R, convert the object with as.data.frame and save that.")


def _data_frame(table: RValue) -> pd.DataFrame:
    names, index = table.attribute_strings("names"), _index(table.attribute("row.names"))
    columns = [_column(name, value) for name, value in zip(names, table.items(), strict=True)]
    if uneven := [name for name, column in zip(names, columns, strict=True) if len(column) != len(index)]:
        raise DataError(f"The column {uneven[0]!r} is a matrix or a table, not a single column.")
    frame = pd.DataFrame(dict(enumerate(columns)), index=pd.RangeIndex(len(index)))
    return frame.set_axis(names, axis="columns").set_axis(index)


def _index(row_names: RValue | None) -> pd.Index:
    """R's automatic row names, 1 to n, become pandas' automatic index."""
    if row_names is None or row_names.type == "STR":
        return pd.Index(row_names.strings() if row_names else [])
    numbers = row_names.numbers()
    if len(numbers) == 2 and np.isnan(numbers[0]):
        return pd.RangeIndex(int(abs(numbers[1])))
    automatic = np.array_equal(numbers, np.arange(1, len(numbers) + 1))
    return pd.RangeIndex(len(numbers)) if automatic else pd.Index(numbers.astype(np.int64))


def _column(name: str | None, value: RValue) -> Any:
    if value.type == "STR":
        return pd.Series(value.strings())
    if value.type not in ("LGL", "INT", "REAL"):
        raise DataError(f"The column {name!r} is a list or another R type that a model cannot use.")
    classes, numbers = value.classes, value.numbers()
    if "factor" in classes:
        return _factor(numbers, value.attribute_strings("levels"), ordered="ordered" in classes)
    if "Date" in classes or "POSIXct" in classes:
        return pd.Timestamp(0, unit="us") + _durations(numbers * (_SECONDS["days"] if "Date" in classes else 1))
    if "difftime" in classes:
        return _durations(numbers * _SECONDS[str(value.attribute_strings("units")[0])])
    if "integer64" in classes:  # bit64 keeps the bits of its integers in doubles
        integers = np.asarray(value.node.value, dtype=np.float64).view(np.int64)
        return pd.arrays.IntegerArray(integers.copy(), integers == np.iinfo(np.int64).min)
    if value.type == "LGL":
        return pd.array(numbers, dtype="boolean") if np.isnan(numbers).any() else numbers.astype(bool)
    return numbers.astype(np.int64) if value.type == "INT" and not np.isnan(numbers).any() else numbers


def _factor(codes: np.ndarray, levels: list[str | None], ordered: bool) -> pd.Categorical:
    """A level that is itself NA, as addNA makes, stays a level, under the name that R prints."""
    labels = ["<NA>" if level is None else level for level in levels]
    return pd.Categorical.from_codes(np.nan_to_num(codes).astype(np.int64) - 1, labels, ordered=ordered)


def _durations(seconds: np.ndarray) -> pd.Series:
    if (np.abs(seconds) > 1e12).any():
        raise DataError("A date or a duration is infinite or out of range.")
    return pd.Series(np.round(seconds * 1e6).astype("timedelta64[us]"))
