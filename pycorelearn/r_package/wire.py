"""The messages between R and Python: plain vectors and lists, in R's binary serialisation of version 2.

reticulate carries only these bytes, since its own conversions lose NAs and depend on the versions of NumPy and pandas.
Both ends are in one process, so the reader trusts its input. Files are read by `io.r`, which does not.
"""

import struct
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from pycorelearn.data.false_categories import holds_ids

_SYMBOL, _PAIR, _CHARACTERS, _LOGICALS, _INTEGERS, _DOUBLES, _STRINGS, _LIST, _RAW = 1, 2, 9, 10, 13, 14, 16, 19, 24
_NIL, _REFERENCE = 254, 255
_HAS_CLASS, _HAS_ATTRIBUTES, _HAS_TAG, _UTF8, _ASCII = 1 << 8, 1 << 9, 1 << 10, 1 << 15, 1 << 18
_HEADER = b"B\n" + struct.pack("3i", 2, 0x040000, 0x020300)
_read_integer = struct.Struct("i").unpack_from
_NA = -(2**31)
_DTYPES = {_LOGICALS: np.int32, _INTEGERS: np.int32, _DOUBLES: np.float64, _RAW: np.uint8}


def decode(message: bytes | bytearray) -> Any:
    """A vector of the class "column" or "factor" becomes an array. Any other becomes a list, or its one value."""
    return _Reader(message).item()


def encode(value: Any) -> bytearray:
    """A Series becomes a named vector, a DataFrame a matrix, a Categorical a factor, and a mapping a named list."""
    return bytearray(_HEADER + _item(value))


class _Reader:
    def __init__(self, message: bytes | bytearray) -> None:
        self._message, self._at = message, len(_HEADER)
        self._symbols: list[str] = []

    def item(self) -> Any:
        flags = self._integer()
        kind = flags & 0xFF
        if kind == _NIL:
            return None
        if kind == _REFERENCE:
            return self._symbols[(flags >> 8) - 1]
        if kind == _SYMBOL:
            self._symbols.append(self.item())
            return self._symbols[-1]
        if kind == _PAIR:
            name, value = self.item(), self.item()
            return {name: value if isinstance(value, list) else [value]} | (self.item() or {})
        values = self._values(kind, self._integer())
        attributes = self.item() if flags & _HAS_ATTRIBUTES else {}
        return values if kind in (_CHARACTERS, _RAW) else _as_python(kind, values, attributes)

    def _values(self, kind: int, length: int) -> Any:
        if kind in (_STRINGS, _LIST):
            return [self.item() for _ in range(length)]
        start = self._at
        if kind == _CHARACTERS:
            self._at += max(length, 0)
            return None if length < 0 else self._message[start : self._at].decode(errors="backslashreplace")
        values: Any = np.frombuffer(self._message, _DTYPES[kind], length, start).copy()
        self._at += values.nbytes
        return values

    def _integer(self) -> int:
        self._at += 4
        return int(_read_integer(self._message, self._at - 4)[0])


def _as_python(kind: int, values: Any, attributes: dict[str, list[Any]]) -> Any:
    classes, names = attributes.get("class", ()), attributes.get("names")
    if kind == _LIST:
        if "table" in classes:
            return _table(values, names or [])
        return values if names is None else dict(zip(names, values, strict=True))
    if "factor" in classes:
        return _categorical(values, attributes["levels"], classes)
    if "column" in classes:
        return _column(kind, values)
    if "dim" in attributes:
        return values.reshape(attributes["dim"], order="F")
    plain = values if kind == _STRINGS else [_scalar(kind, value) for value in values.tolist()]
    return plain[0] if len(plain) == 1 else plain


def _table(columns: list[Any], names: list[str]) -> pd.DataFrame:
    index = pd.RangeIndex(1, len(columns[0]) + 1 if columns else 1)  # messages count rows as R does
    if len(by_name := dict(zip(names, columns, strict=True))) == len(columns):
        return pd.DataFrame(by_name, index, copy=False)
    return pd.DataFrame(dict(enumerate(columns)), index, copy=False).set_axis(names, axis=1)


def _categorical(codes: Any, levels: list[str], classes: Sequence[str]) -> Any:
    column = pd.Categorical.from_codes(np.maximum(codes, 0) - 1, levels, ordered="ordered" in classes)
    if "text" in classes and holds_ids(text := pd.Series(column).astype(object)):
        return text.to_numpy()
    return column


def _column(kind: int, values: Any) -> Any:
    if kind == _STRINGS:
        return np.array(values, dtype=object)
    if kind == _LOGICALS:
        missing = values == _NA
        return pd.arrays.BooleanArray(values != 0, missing) if missing.any() else values != 0
    return values


def _scalar(kind: int, value: float) -> Any:
    if kind != _DOUBLES and value == _NA:
        return float("nan")
    return (
        bool(value) if kind == _LOGICALS else int(value) if float(value).is_integer() and abs(value) < 1e15 else value
    )


def _item(value: Any) -> bytes:
    if value is None:
        return struct.pack("i", _NIL)
    if isinstance(value, bytes):
        return _vector(_RAW, len(value), value, {})
    if isinstance(value, Mapping):
        return _vector(_LIST, len(value), b"".join(map(_item, value.values())), {"names": _labels(value)})
    if isinstance(value, list | tuple) and not all(map(np.isscalar, value)):
        return _vector(_LIST, len(value), b"".join(map(_item, value)), {})
    if isinstance(value, pd.DataFrame):
        return _array(value.to_numpy(), {"dimnames": [_labels(value.index), _labels(value.columns)]})
    if isinstance(value, pd.Series):
        return _array(value.to_numpy(), {"names": _labels(value.index.tolist())})
    if isinstance(value, pd.Categorical):
        codes = np.where(value.codes < 0, _NA, value.codes.astype(np.int32) + 1)
        return _array(codes, {"levels": _labels(value.categories), "class": "factor"})
    return _array(np.asarray(value, dtype=object if isinstance(value, str) else None), {})


def _labels(labels: Any) -> Any:
    return np.array([str(label) for label in labels], dtype=object)


def _array(values: Any, attributes: dict[str, Any]) -> bytes:
    flat, attributes = values.ravel(order="F"), ({"dim": values.shape} if values.ndim > 1 else {}) | attributes
    kind = {"b": _LOGICALS, "i": _INTEGERS, "u": _INTEGERS, "f": _DOUBLES}.get(values.dtype.kind, _STRINGS)
    content = b"".join(map(_characters, flat)) if kind == _STRINGS else flat.astype(_DTYPES[kind], copy=False).tobytes()
    return _vector(kind, len(flat), content, attributes)


def _characters(text: object) -> bytes:
    encoded = str(text).replace("\0", "\ufffd").encode(errors="replace")
    return struct.pack("2i", _CHARACTERS | (_ASCII if encoded.isascii() else _UTF8), len(encoded)) + encoded


def _vector(kind: int, length: int, content: bytes, attributes: dict[str, Any]) -> bytes:
    if not attributes:
        return struct.pack("2i", kind, length) + content
    flags, pair = kind | _HAS_ATTRIBUTES | _HAS_CLASS * ("class" in attributes), _PAIR | _HAS_TAG
    pairs = (struct.pack("2i", pair, _SYMBOL) + _characters(name) + _item(each) for name, each in attributes.items())
    return b"".join([struct.pack("2i", flags, length), content, *pairs, _item(None)])
