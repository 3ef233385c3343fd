"""rdata's parser, taught to pass over the objects that it does not know, so that they cannot block a workspace."""

import contextlib
import functools
import struct
import sys
import threading
import warnings
from collections.abc import Iterator
from typing import Any

from rdata.parser import RObject, RObjectInfo, RObjectType
from rdata.parser._ascii import ParserASCII
from rdata.parser._binary import ParserBinary
from rdata.parser._parser import Parser, parse_r_object_info
from rdata.parser._xdr import ParserXDR

from pycorelearn.errors import DataError

_MAX_DEPTH = 200_000
_RECURSION_LOCK = threading.Lock()
_HAS_ATTRIBUTES = 1 << 9
_TYPE_AND_ATTRIBUTES = 255 | _HAS_ATTRIBUTES
_unpack_int = struct.Struct(">i").unpack
_info_of = functools.lru_cache(parse_r_object_info)
# R's numbers for the types of object.
_CHARACTERS, _NIL = 9, 254
_BYTE_CODE, _WEAK_REFERENCE, _RAW, _PERSISTENT, _PACKAGE, _BASE_NAMESPACE, _UNBOUND = 21, 23, 24, 247, 248, 250, 252
_UNKNOWN_TO_RDATA = {_BYTE_CODE, _WEAK_REFERENCE, _RAW, _PERSISTENT, _PACKAGE, _BASE_NAMESPACE, _UNBOUND}
_CELLS, _CELLS_WITH_ATTRIBUTES, _SHARED_CELL, _SHARED_CELL_AGAIN = (2, 6), (239, 240), 244, 243


class _Tolerant(Parser):
    _flags_ahead: int | None = None

    def parse_int(self) -> int:
        flags, self._flags_ahead = self._flags_ahead, None
        return self._next_int() if flags is None else flags

    def _next_int(self) -> int:
        return super().parse_int()

    def parse_R_object(self, references: list[Any] | None = None, _shared: Any = None, info_int: Any = None) -> Any:
        references = [] if references is None else references
        flags = self.parse_int()
        # Most objects are strings, as in a column of text, or the ends of lists. rdata is slow to find that one is.
        if flags == _NIL:
            return RObject(_info_of(flags), None, None)
        if flags & _TYPE_AND_ATTRIBUTES == _CHARACTERS:
            return self._characters(flags)
        if (kind := flags & 255) not in _UNKNOWN_TO_RDATA:
            self._flags_ahead = flags
            return super().parse_R_object(references)
        stand_in = RObject(RObjectInfo(RObjectType.ANY, False, False, False, 0, 0), None, None)
        if kind == _RAW:
            self._skip_bytes(self.parse_int())
        elif kind == _BYTE_CODE:
            self.parse_int()
            self._skip_code(references)
        elif kind in (_PACKAGE, _PERSISTENT):
            self.parse_int()
            self._parse_vector_value(references)
        if kind in (_PACKAGE, _PERSISTENT, _WEAK_REFERENCE):
            references.append(stand_in)
        if flags & _HAS_ATTRIBUTES:
            self.parse_R_object(references)
        return stand_in

    def _characters(self, flags: int) -> RObject:
        if (length := self.parse_int()) < -1:
            raise ValueError(f"a string has the length {length}")
        return RObject(_info_of(flags), None if length < 0 else self.parse_string(length), None)

    def _skip_bytes(self, count: int) -> None:
        self.parse_string(count)

    def _skip_code(self, references: list[Any]) -> None:
        """The instructions of a compiled function, and its constants."""
        self.parse_R_object(references)
        for _ in range(self.parse_int()):
            self._skip_constant(references)

    def _skip_constant(self, references: list[Any]) -> None:
        if (kind := self.parse_int()) == _SHARED_CELL:
            _position, kind = self.parse_int(), self.parse_int()
        if kind == _BYTE_CODE:
            self._skip_code(references)
        elif kind == _SHARED_CELL_AGAIN:
            self.parse_int()
        else:
            if kind in _CELLS_WITH_ATTRIBUTES:
                self.parse_R_object(references)
            self.parse_R_object(references)  # a cell's tag, or else the whole constant
            if kind in _CELLS + _CELLS_WITH_ATTRIBUTES:
                self._skip_constant(references)
                self._skip_constant(references)


class _Portable(_Tolerant, ParserXDR):
    def _next_int(self) -> int:
        return _unpack_int(self.file.read(4))[0]  # rdata makes two arrays for each


class _Native(_Tolerant, ParserBinary):
    pass


class _Text(_Tolerant, ParserASCII):
    def _skip_bytes(self, count: int) -> None:
        for _ in range(count):
            self.parse_string(2)  # a line of two hexadecimal digits


_PARSERS = {b"X": _Portable, b"B": _Native, b"A": _Text}


def parse(content: bytes) -> tuple[Any, str | None]:
    """The file's object, with compact (ALTREP) vectors as they are stored, and the encoding that it declares."""
    start = content.find(b"\n") + 1 if content.startswith((b"RDX", b"RDA", b"RDB")) else 0
    if not content.startswith((b"X\n", b"A\n", b"A\r\n", b"B\n"), start):
        raise DataError("This is not a file that R's saveRDS or save wrote.")
    body = memoryview(content)[content.index(b"\n", start) + 1 :]
    try:
        with _deep_recursion(), warnings.catch_warnings(action="ignore"):
            parser = _PARSERS[content[start : start + 1]](body, expand_altrep=False, altrep_constructor_dict={})
            parsed = parser.parse_all()
            parser.check_complete()
    except Exception as error:  # rdata has no error of its own: a damaged file fails wherever it happens to
        raise DataError(
            f"The R file is damaged, or holds a kind of object that cannot be read ({error!r:.120}). "
            f"If R can load it, save the data frame alone with saveRDS."
        ) from error
    return parsed.object, parsed.extra.encoding


@contextlib.contextmanager
def _deep_recursion() -> Iterator[None]:
    """The parser goes deeper for each predictor of a formula. Calls in pure Python do not use the C stack."""
    with _RECURSION_LOCK:
        usual = sys.getrecursionlimit()
        sys.setrecursionlimit(max(usual, _MAX_DEPTH))
        try:
            yield
        finally:
            sys.setrecursionlimit(usual)
