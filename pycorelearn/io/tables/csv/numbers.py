"""Numbers as people write them: with a decimal point or comma, grouped thousands, or a currency or percent sign."""

import re
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple

from pycorelearn.errors import DataError
from pycorelearn.io.tables.hints import Hints

_CODES = "USD|EUR|GBP|JPY|CHF|CAD|AUD|NZD|CNY|HKD|SGD|INR|SEK|NOK|DKK|PLN|CZK|HUF|BRL|MXN|ZAR|KRW|TRY|RUB"
_SIGN = rf"(?:R?\$|[£¥\u20a0-\u20bf]|{_CODES})"
_SIGN_OF_CODE = {"USD": "$", "EUR": "€", "GBP": "£", "JPY": "¥"}


def _pattern(decimal: str, grouping: str) -> re.Pattern[str]:
    mark = re.escape(decimal)
    whole = rf"[1-9]\d{{0,2}}(?:[{grouping}'\u2019 \xa0\u202f]\d{{3}})+|\d+"
    digits = rf"(?:(?:{whole})(?:{mark}\d*)?|{mark}\d+)(?:[eE][+-]?\d{{1,4}})?"
    before = rf"(?P<before>{_SIGN}|)(?<![A-Z](?=\S))"  # a code needs a space: EUR1 is more likely a name
    return re.compile(rf"(?P<minus>[-\u2212]|\+?){before}\s?(?P<digits>-?{digits})\s?(?P<after>{_SIGN}|%|)")


_NUMBER = {".": _pattern(".", ","), ",": _pattern(",", ".")}
_INFINITY = re.compile(r"[+-]?inf(?:inity)?", re.IGNORECASE)
# Numbers with additions whose meaning is uncertain: (12), 12-, 12 kg, <0.5, kr 12.
_NUMBER_WITH_ADDITIONS = re.compile(
    rf"[(<>~≤≥-]?(?:{_SIGN}|[A-Z]{{3}} |[A-Z]{{1,2}}\$|(?:kr|Rs|Fr)\.?)?\s?\d[\d.,]*\s?"
    r"(?:[)-]|[^\W\d][\w/%°²³]{0,7}|°[CF])?"
)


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
    unit = match["before"] + match["after"]
    return Number(value if match["minus"] in ("", "+") else -value, _SIGN_OF_CODE.get(unit, unit))


def with_point(word: str, decimal: str) -> str:
    """For a strict reader that knows only the point. Where the mark is a comma, a point spoils the number."""
    return word if decimal == "." else word.replace(".", "x").replace(",", ".")


def spells_number(cell: str) -> bool:
    """With either decimal mark."""
    return any(pattern.fullmatch(cell) for pattern in _NUMBER.values())


def resembles_number(cell: str) -> bool:
    return bool(_NUMBER_WITH_ADDITIONS.fullmatch(cell))


def decimal_mark(columns: Mapping[str, Sequence[str]], separator: str | None, hints: Hints) -> str | None:
    """The mark that a sample of each column's cells shows, or else the model's; None if no cell has a mark."""
    proofs, doubtful = _evidence({name: cells for name, cells in columns.items() if hints.needs(name)})
    if len(proofs) == 2:
        raise DataError(
            f"The numbers have both decimal points ({proofs['.']}) and decimal commas ({proofs[',']}). "
            f"Correct them, or name the column that holds labels with the option text."
        )
    if proofs:
        return next(iter(proofs))
    # Columns that a model does not read may hold anything, such as the version 1.2. They never overrule training.
    shown = set(_evidence({name: cells for name, cells in columns.items() if not hints.needs(name)})[0])
    trained = hints.trained.decimal
    if trained is None and len(shown) == 1:
        return shown.pop()
    if trained and separator != hints.trained.sep and separator in (",", ";"):
        shown = shown or {usual_mark(separator)}
    if trained and (trained in shown or not shown):
        return trained
    if not doubtful:
        return shown.pop() if len(shown) == 1 else None
    if list(doubtful) == [usual_mark(separator)] and trained in (None, *doubtful):
        return usual_mark(separator)
    cell, name = doubtful.get("," if usual_mark(separator) == "." else ".") or next(iter(doubtful.values()))
    raise DataError(
        f"It is ambiguous whether {cell!r} has a decimal mark or groups thousands, in the column {name!r}. "
        f"Set the option decimal to '.' or ','."
    )


def usual_mark(separator: str | None) -> str:
    """That of R's write.csv2 between semicolons, and of write.csv otherwise."""
    return "," if separator == ";" else "."


def _evidence(columns: Mapping[str, Sequence[str]]) -> tuple[dict[str, str], dict[str, tuple[str, str]]]:
    """By mark: a cell that proves it, and a cell (with its column) in which it might group thousands instead."""
    proofs: dict[str, str] = {}
    amounts: dict[str, str] = {}
    doubtful: dict[str, tuple[str, str]] = {}
    for name, cells in columns.items():
        readings = {cell: {mark: read_number(cell, mark) for mark in ".,"} for cell in dict.fromkeys(cells)}
        numbers = {cell: by_mark for cell, by_mark in readings.items() if any(by_mark.values())}
        if 2 * len(numbers) < len(readings):
            continue
        for cell, by_mark in numbers.items():
            if not all(by_mark.values()):
                proofs.setdefault("." if by_mark["."] else ",", f"{cell!r} in {name!r}")
            elif "," in cell and cell.lstrip("-").startswith(("$", "£", "¥", "USD", "GBP")):
                amounts["."] = cell  # where these are written in front, a comma groups thousands
            elif by_mark["."] != by_mark[","]:
                doubtful.setdefault("." if "." in cell else ",", (cell, name))
    return proofs or amounts, doubtful
