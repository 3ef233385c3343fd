"""Columns of dates, in the spellings that R and spreadsheets write."""

import re
from collections.abc import Sequence

import pandas as pd

from pycorelearn.errors import DataError, OptionError

_CLOCK, _ZONE = r"[T ]\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[AP]M)?", r" ?(?:Z|UTC|[+-]\d\d(?::?\d\d)?)"
_TIME = f"(?:{_CLOCK}(?:{_ZONE})?)?"
_ZONED = re.compile(_CLOCK + _ZONE)
_MONTH = "(?:jan|feb|m[aä]r|apr|ma[iy]|ju[nl]|aug|sep|o[ck]t|nov|de[cz])[a-z]{0,6}"
_YEAR_FIRST = re.compile(rf"\d{{4}}([-/])\d\d?\1\d\d?{_TIME}")
_NAMED_MONTH = re.compile(rf"(?:\d\d?[ -][A-Za-z]{{3,9}}[ -]|[A-Za-z]{{3,9}} \d\d?, )\d{{4}}{_TIME}")
_YEAR_LAST = re.compile(rf"(\d\d?)([-/.])(\d\d?)\2\d{{4}}{_TIME}")
_SHORT_YEAR = re.compile(rf"(?:\d\d?([-/])\d\d?\1|\d\d\.\d\d\.|\d\d?([ -])(?i:{_MONTH})\2)\d\d{_TIME}")
_OTHER_SPELLING = re.compile(
    rf"(?=.*\d\d)(?:.{{0,12}}\b(?i:{_MONTH})\b.{{0,30}}|.{{0,12}}\b\d\d?:\d\d\b.{{0,12}})"
    r"|(?:19|20)\d\d[-/. ] ?[QW]?\d\d?(?:\D.{0,20})?|(?:\d\d?[-/. ] ?){1,2}(?:19|20)\d\d(?:\D.{0,20})?"
    r"|\d\d?[A-Za-z]{3}\d{4}.{0,12}|\d{8}T\d{4}.{0,12}"
)


def looks_like_date(cell: str) -> bool:
    return any(pattern.fullmatch(cell) for pattern in (_YEAR_FIRST, _NAMED_MONTH, _YEAR_LAST, _SHORT_YEAR))


def resembles_date(cell: str) -> bool:
    """In a spelling that is read only with a date_format."""
    return bool(_OTHER_SPELLING.fullmatch(cell))


def by_format(cells: Sequence[str], date_format: str) -> pd.Series:
    try:
        return pd.to_datetime(pd.Series(cells, dtype=object), format=date_format, errors="coerce", utc=True)
    except (ValueError, re.error) as error:
        raise OptionError(f"date_format must be a pattern such as '%d/%m/%Y': {error}") from error


def read_dates(
    cells: Sequence[str], column: str, given: str | None, trained: str | None
) -> tuple[pd.Series, str | None]:
    """Each cell as a time (in UTC if it had a zone) or as NaT, and the format to remember, if any.

    The format of training serves unless the cells plainly have another.
    """
    if given and (times := by_format(cells, given)).notna().any():
        return _zoned_if(times, "%z" in given.lower()), given
    if trained and (times := by_format(cells, trained)).notna().all():
        return _zoned_if(times, "%z" in trained.lower()), trained
    _refuse_short_years(cells, column)
    order = _order(cells, column, trained or "")
    text = pd.Series([cell if looks_like_date(cell) and not _SHORT_YEAR.fullmatch(cell) else None for cell in cells])
    times = pd.to_datetime(text, format="mixed", dayfirst=order.startswith("%d"), errors="coerce", utc=True)
    return _zoned_if(times, all(map(_ZONED.search, text.dropna()))), order or None


def _zoned_if(times: pd.Series, zones_are_stated: bool) -> pd.Series:
    return times if zones_are_stated else times.dt.tz_localize(None)


def _refuse_short_years(cells: Sequence[str], column: str) -> None:
    short = [match for cell in cells[:100] if (match := _SHORT_YEAR.fullmatch(cell))]
    dates = by_format([match[0] for match in short], "mixed")
    if 2 * dates.count() > min(100, len(cells)) and dates.count() >= 0.9 * len(short):  # else codes, as 40-47-84
        mark = short[0][1] or short[0][2] or "."
        example = mark.join(["%d", "%b" if short[0][2] else "%m", "%y"])
        raise DataError(
            f"The column {column!r} has dates with a year of two digits, such as {short[0][0]!r}, which is ambiguous. "
            f"Set the option date_format, for example to {example!r}, or name the column in the option text."
        )


def _order(cells: Sequence[str], column: str, trained: str) -> str:
    """The format of the dates that end in the year, without their time; empty if they do not show one."""
    matches = [match for cell in cells if (match := _YEAR_LAST.fullmatch(cell))]
    day_first = next((match[0] for match in matches if int(match[1]) > 12 or match[2] == "."), None)
    month_first = next((match[0] for match in matches if int(match[3]) > 12), None)
    mark = matches[0][2] if matches else "/"
    by_day, by_month = f"%d{mark}%m{mark}%Y", f"%m{mark}%d{mark}%Y"
    doubtful = next((match[0] for match in matches if int(match[1]) != int(match[3])), None)
    if not (day_first or month_first):
        day_first, month_first = (doubtful if trained.startswith(each[:5]) else None for each in (by_day, by_month))
    if day_first and (other := month_first or next(filter(_YEAR_FIRST.fullmatch, cells), None)):
        raise DataError(f"The column {column!r} writes dates in two ways, as in {day_first!r} and {other!r}.")
    if doubtful and not (day_first or month_first):
        raise DataError(
            f"It is ambiguous whether the day or the month comes first in {doubtful!r}, in the column {column!r}. "
            f"Set the option date_format, for example to {by_day!r}."
        )
    return by_day if day_first else by_month if month_first else ""
