"""R's serialised objects (.rds and .RData). The package rdata parses them; only what is asked for is converted."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from pycorelearn.errors import DataError
from pycorelearn.io import disk

_LATIN1_FLAG = 1 << 2
_UTF8_FLAG = 1 << 3
_NA_PAYLOAD = 1954  # the low bits that tell R's NA from other NaNs
_VECTOR_TYPES = {10: "LGL", 13: "INT", 14: "REAL", 16: "STR", 19: "VEC"}


@dataclass(frozen=True)
class RValue:
    """A parsed object, and the encoding of those of its strings that do not name their own."""

    node: Any
    encoding: str

    @property
    def type(self) -> str:
        if self._form is None:
            return str(self.node.info.type.name)
        _form, _package, code = self.child(self.node.value[0])._cells()
        return _VECTOR_TYPES.get(int(code.numbers()[0]), "ANY")

    @property
    def classes(self) -> list[str | None]:
        return self.attribute_strings("class")

    def attribute(self, name: str) -> "RValue | None":
        attributes = self.node.attributes if self._form is None else self.node.value[2]
        return self.child(attributes).pairs().get(name) if attributes else None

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
        return [self.child(node) for node in self.stored()] if self.type == "VEC" else []

    def strings(self) -> list[str | None]:
        if self.type != "STR":
            return []
        if (plain := self._unwrapped())._form != "deferred_string":
            return [self._decode(node) for node in self.stored()]
        source, penalty = map(self.child, plain._state.node.value)
        numbers, scipen = source.numbers().tolist(), int(penalty.numbers()[0])
        if source.type == "INT":
            return [None if math.isnan(number) else str(int(number)) for number in numbers]
        is_na = np.asarray(source.stored(), dtype=np.float64).view(np.uint64) & 0xFFFFFFFF == _NA_PAYLOAD
        return [
            None if na and math.isnan(number) else _as_character(number, scipen)
            for number, na in zip(numbers, is_na, strict=True)
        ]

    def numbers(self) -> np.ndarray:
        """A logical, integer or double vector as floats, with NaN for NA."""
        if self.type not in ("LGL", "INT", "REAL"):
            raise DataError(f"An R object of the type {self.type} stands where numbers should be.")
        values = np.ma.filled(np.ma.asarray(self.stored()).astype(np.float64), np.nan)
        return np.where(np.isnan(values), np.nan, values)  # R's NA is a signalling NaN

    def stored(self) -> Any:
        """A vector's entries as the parser gives them. A compact sequence is expanded only here, on demand."""
        plain = self._unwrapped()
        if plain._form is None:
            return plain.node.value
        if plain._form not in ("compact_intseq", "compact_realseq"):
            raise DataError(f"A vector is stored as {plain._form!r}, which only R can read. Save it with version = 2.")
        length, first, step = plain._state.numbers()
        if length * 32 > disk.MAX_FILE_BYTES:  # R stores 1:n as three numbers, however large n is
            raise DataError(f"A sequence of {length:,.0f} numbers is over the limit.")
        return first + step * np.arange(int(length))

    @property
    def _form(self) -> str | None:
        """The name of the vector's alternative representation (ALTREP), if it has one."""
        if self.node.info.type.name != "ALTREP":
            return None
        return self._decode(self.child(self.node.value[0])._cells()[0].node.value)

    @property
    def _state(self) -> "RValue":
        return self.child(self.node.value[1])

    def _unwrapped(self) -> "RValue":
        """R wraps a vector to note that it is sorted, or to give it attributes without a copy."""
        value = self
        while (value._form or "").startswith("wrap_"):
            value = self.child(value._state.node.value[0])
        return value

    def _cells(self) -> list["RValue"]:
        found, rest = [], self
        while rest.type == "LIST":
            first, rest = map(self.child, rest.node.value)
            found.append(first)
        return found

    def _decode(self, node: Any) -> str | None:
        encoding = "latin-1" if node.info.gp & _LATIN1_FLAG else "utf-8" if node.info.gp & _UTF8_FLAG else self.encoding
        try:
            return None if node.value is None else node.value.decode(encoding)
        except (UnicodeError, LookupError) as error:
            raise DataError(f"The text {node.value[:40]!r} is not {encoding}. Set the option encoding.") from error


def parse_r_file(content: bytes, encoding: str | None = None) -> RValue:
    """The object of an .rds file, or the pair list of the objects of an .RData file."""
    from pycorelearn.io.r.parsing import parse  # rdata is slow to import

    root, native = parse(content)
    return RValue(root, encoding or (native if native and native != "ANSI_X3.4-1968" else "utf-8"))


def _as_character(number: float, scipen: int) -> str:
    """As R writes a double: to 15 digits, in fixed notation unless that is more than `scipen` characters wider."""
    if not math.isfinite(number):
        return "NaN" if math.isnan(number) else "Inf" if number > 0 else "-Inf"
    digits, exponent = f"{number + 0.0:.14e}".split("e")
    digits = digits.rstrip("0").removesuffix(".")
    decimals = max(0, len(digits.partition(".")[2]) - int(exponent))
    fixed, scientific = f"{number + 0.0:.{decimals}f}", f"{digits}e{exponent}"
    return fixed if len(fixed) <= len(scientific) + scipen else scientific
