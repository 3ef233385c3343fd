"""Numbers as people write them: with a decimal point or comma, grouped thousands, or a currency or percent sign."""

import re
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple

from pycorelearn.errors import DataError

_SIGN = "[$€£¥]"


def _pattern(decimal: str, grouping: str) -> re.Pattern[str]:
    mark = re.escape(decimal)
    whole = rf"[1-9]\d{{0,2}}(?:[{grouping}'\u2019 \xa0\u202f]\d{{3}})+|\d+"
    digits = rf"(?:(?:{whole})(?:{mark}\d*)?|{mark}\d+)(?:[eE][+-]?\d{{1,4}})?"
    return re.compile(rf"(?P<minus>[-\u2212]|\+?)(?P<before>{_SIGN}?)\s?(?P<digits>-?{digits})\s?(?P<after>{_SIGN}|%|)")


_NUMBER = {".": _pattern(".", ","), ",": _pattern(",", ".")}
_INFINITY = re.compile(r"[+-]?inf(?:inity)?", re.IGNORECASE)
# The forms that nobody can be sure to read rightly: (12), 12-, 12 kg, <0.5.
_DRESSED_NUMBER = re.compile(r"[(<>~≤≥-]?\s?\d[\d.,]*\s?(?:[)-]|[^\W\d][\w/%°²³]{0,7}|°[CF])?")


class Number(NamedTuple):
    value: float
    unit: str  # a currency or percent sign, or nothing


def read_number(cell: str, decimal: str) -> Number | None:
    if (match := _NUMBER[decimal].fullmatch(cell)) is None:
        return Number(float(cell), "") if _INFINITY.fullmatch(cell) else None
    if match["minus"] and match["digits"].startswith("-"):
        return None
    plain = re.sub(rf"[^\deE+{decimal}-]", "", match["digits"]).replace(",", ".")
    value = float(Decimal(plain).scaleb(-2)) if match["after"] == "%" else float(plain)
    return Number(value if match["minus"] in ("", "+") else -value, match["before"] + match["after"])


def is_number(cell: str) -> bool:
    """With either decimal mark."""
    return any(pattern.fullmatch(cell) for pattern in _NUMBER.values())


def is_dressed_number(cell: str) -> bool:
    return bool(_DRESSED_NUMBER.fullmatch(cell))


def decimal_mark(columns: Mapping[int, Sequence[str]], separator: str) -> str | None:
    """The mark that a sample of each column's cells shows the file to use; None if no cell has a mark."""
    proofs: dict[str, str] = {}
    doubtful: dict[str, str] = {}
    for cells in columns.values():
        readings = {cell: {mark: read_number(cell, mark) for mark in ".,"} for cell in dict.fromkeys(cells)}
        numbers = {cell: by_mark for cell, by_mark in readings.items() if any(by_mark.values())}
        if 2 * len(numbers) < len(readings):
            continue
        for cell, by_mark in numbers.items():
            if not all(by_mark.values()):
                proofs.setdefault("." if by_mark["."] else ",", cell)
            elif by_mark["."] != by_mark[","]:
                doubtful.setdefault("." if "." in cell else ",", cell)
    return _decide(proofs, doubtful, separator)


def usual_mark(separator: str) -> str:
    """That of R's write.csv2 between semicolons, and of write.csv otherwise."""
    return "," if separator == ";" else "."


def _decide(proofs: dict[str, str], doubtful: dict[str, str], separator: str) -> str | None:
    if len(proofs) == 2:
        raise DataError(
            f"The numbers have both decimal points ({proofs['.']!r}) and decimal commas ({proofs[',']!r}). "
            f"Correct them, or name the column that holds labels with the option text."
        )
    if proofs or not doubtful:
        return next(iter(proofs), None)
    if list(doubtful) == [usual_mark(separator)]:
        return usual_mark(separator)
    cell = next(cell for mark, cell in doubtful.items() if mark != usual_mark(separator))
    raise DataError(
        f"It is ambiguous whether {cell!r} has a decimal mark or groups thousands. "
        f"Set the option decimal to '.' or ','."
    )
