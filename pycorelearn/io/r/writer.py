"""The few kinds of R object that the companion of a saveRF file needs, in R's serialisation format 2 (XDR).

rdata's writer cannot build a formula.
"""

import gzip
import re
import struct
from collections.abc import Mapping, Sequence

import numpy as np

from pycorelearn.data.expression import COLUMN, NEGATION, NUMBER, Expression

_SYMBOL, _PAIR, _CALL, _CHARACTERS, _INTEGERS, _DOUBLES, _STRINGS, _LIST = 1, 2, 6, 9, 13, 14, 16, 19
_GLOBAL_ENVIRONMENT, _NIL = struct.pack(">i", 253), struct.pack(">i", 254)
_HAS_CLASS, _HAS_ATTRIBUTES, _HAS_TAG, _UTF8, _ASCII = 1 << 8, 1 << 9, 1 << 10, 1 << 15, 1 << 18
_WRITTEN_BY, _READABLE_FROM = 0x040000, 0x020300  # versions of R

_PLAIN_NAME = re.compile(r"[A-Za-z][A-Za-z0-9._]*")
RESERVED_WORD = re.compile(
    "if|else|repeat|while|function|for|in|next|break|TRUE|FALSE|NULL|Inf|NaN|NA|NA_(?:integer|real|character|complex)_"
)


def workspace(objects: Mapping[str, bytes]) -> bytes:
    """An .RData file."""
    return gzip.compress(b"RDX2\nX\n" + _ints(2, _WRITTEN_BY, _READABLE_FROM) + _tagged(objects), mtime=0)


def integers(values: Sequence[int]) -> bytes:
    return _ints(_INTEGERS, len(values), *values)


def doubles(values: Sequence[float], names: Sequence[str] | None = None) -> bytes:
    flags, attributes = (0, b"") if names is None else (_HAS_ATTRIBUTES, _tagged({"names": strings(names)}))
    return _ints(_DOUBLES | flags, len(values)) + np.array(values, dtype=">f8").tobytes() + attributes


def strings(values: Sequence[str]) -> bytes:
    return _ints(_STRINGS, len(values)) + b"".join(map(_characters, values))


def plain_list(items: Sequence[bytes]) -> bytes:
    return _ints(_LIST, len(items)) + b"".join(items)


def classed_list(r_class: str, fields: Mapping[str, bytes]) -> bytes:
    attributes = _tagged({"names": strings(list(fields)), "class": strings([r_class])})
    return _ints(_LIST | _HAS_CLASS | _HAS_ATTRIBUTES, len(fields)) + b"".join(fields.values()) + attributes


def formula(target: str, predictors: Sequence[str]) -> bytes:
    """`target ~ a + b + ...`, of symbols with these names."""
    first, *others = [_symbol(name) for name in predictors] or [doubles([1.0])]
    argument = _ints(_PAIR)
    additions = (_ints(_CALL) + _symbol("+") + argument) * len(others)
    total = additions + first + b"".join(argument + other + _NIL for other in others)
    attributes = _tagged({"class": strings(["formula"]), ".Environment": _GLOBAL_ENVIRONMENT})
    head = _ints(_CALL | _HAS_CLASS | _HAS_ATTRIBUTES) + attributes + _symbol("~")
    return head + argument + _symbol(target) + argument + total + _NIL


def source_of(term: Expression) -> str:
    """The term as R code, in which a column's name can only be a name."""
    if term.operation == COLUMN:
        name = str(term.value)
        plain = _PLAIN_NAME.fullmatch(name) and not RESERVED_WORD.fullmatch(name)
        return name if plain else "`" + re.sub(r"([`\\])", r"\\\1", name) + "`"
    if term.operation == NUMBER:
        return repr(term.value).replace("inf", "Inf")
    parts = [source_of(argument) for argument in term.arguments]
    if term.operation == NEGATION:
        return f"(-{parts[0]})"
    return f"({parts[0]} {term.operation} {parts[1]})" if len(parts) == 2 else f"{term.operation}({parts[0]})"


def _ints(*values: int) -> bytes:
    return struct.pack(f">{len(values)}i", *values)


def _characters(text: str) -> bytes:
    encoded = text.replace("\0", "\ufffd").encode(errors="replace")  # R's strings cannot hold NUL
    return _ints(_CHARACTERS | (_ASCII if encoded.isascii() else _UTF8), len(encoded)) + encoded


def _symbol(name: str) -> bytes:
    return _ints(_SYMBOL) + _characters(name)


def _tagged(entries: Mapping[str, bytes]) -> bytes:
    return b"".join(_ints(_PAIR | _HAS_TAG) + _symbol(name) + value for name, value in entries.items()) + _NIL
