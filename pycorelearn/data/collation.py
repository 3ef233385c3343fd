"""The order in which R sorts text in an English locale, the same on every machine.

R asks ICU, which implements the Unicode Collation Algorithm. pyuca has that algorithm in pure Python with a fixed
table, so the order does not move with the system's libraries, as ICU's does from one release to the next.
"""

import functools
import re
import unicodedata
from collections.abc import Iterable
from typing import Any

_IN_CODE_POINT_ORDER = re.compile("[ 0-9a-z]*")
_PIECE = 256  # pyuca's time grows with the square of a text's length
_LEVELS = range(3)  # letter, accent, case


def sort_text(texts: Iterable[str]) -> list[str]:
    """Blanks, punctuation, digits, then letters. Accents only break ties, and after them case, with "a" before "A"."""
    texts = list(texts)
    if len(texts) < 2 or _IN_CODE_POINT_ORDER.fullmatch("".join(texts)):
        return sorted(texts)  # which saves loading the table
    return sorted(texts, key=_sort_key)


def _sort_key(text: str) -> str:
    """The weights of one level after another, each as a character."""
    if text.isascii():
        return "\0".join([text.translate(weights) for weights in _ascii_weights()])
    return "\0".join(_weights(text))


def _weights(text: str) -> list[str]:
    text, look_up = unicodedata.normalize("NFD", text), _collator().collation_elements
    elements = [each for start in range(0, len(text), _PIECE) for each in look_up(text[start : start + _PIECE])]
    return ["".join([chr(each[level]) for each in elements if each[level]]) for level in _LEVELS]


@functools.cache
def _ascii_weights() -> list[list[str]]:
    """[level][code]. No two ASCII characters combine, so each can be looked up alone."""
    by_code = [_weights(chr(code)) for code in range(128)]
    return [[weights[level] for weights in by_code] for level in _LEVELS]


@functools.cache
def _collator() -> Any:
    from pyuca.collator import Collator_10_0_0

    return Collator_10_0_0()
