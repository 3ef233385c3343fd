"""Columns of dates, in the spellings that R and spreadsheets write."""

import re
from collections.abc import Sequence

import pandas as pd

from pycorelearn.errors import DataError, OptionError

_TIME = r"(?:[T ]\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[AP]M)?(?: ?(?:Z|UTC|[+-]\d\d(?::?\d\d)?))?)?"
_YEAR_FIRST = re.compile(rf"\d{{4}}([-/])\d\d?\1\d\d?{_TIME}")
_NAMED_MONTH = re.compile(rf"(?:\d\d?[ -][A-Za-z]{{3,9}}[ -]|[A-Za-z]{{3,9}} \d\d?, )\d{{4}}{_TIME}")
_YEAR_LAST = re.compile(rf"(\d\d?)([-/.])(\d\d?)\2\d{{4}}{_TIME}")


def looks_like_date(cell: str) -> bool:
    return any(pattern.fullmatch(cell) for pattern in (_YEAR_FIRST, _NAMED_MONTH, _YEAR_LAST))


def read_dates(cells: Sequence[str], column: str, date_format: str | None) -> pd.Series:
    """Each cell as a time without a zone (UTC if it had one), or NaT if it is not a date."""
    text = pd.Series(cells, dtype=object)
    try:
        times = pd.to_datetime(text, format=date_format, errors="coerce", utc=True) if date_format else None
    except (ValueError, re.error) as error:
        raise OptionError(f"date_format must be a pattern such as '%d/%m/%Y': {error}") from error
    if times is None or times.isna().all():
        text = text.where([looks_like_date(cell) for cell in cells])
        day_first = _day_comes_first(cells, column)
        times = pd.to_datetime(text, format="mixed", dayfirst=day_first, errors="coerce", utc=True)
    return times.dt.tz_localize(None)


def _day_comes_first(cells: Sequence[str], column: str) -> bool:
    matches = [match for cell in cells if (match := _YEAR_LAST.fullmatch(cell))]
    day_first = next((match[0] for match in matches if int(match[1]) > 12 or match[2] == "."), None)
    month_first = next((match[0] for match in matches if int(match[3]) > 12), None)
    if day_first and (other := month_first or next(filter(_YEAR_FIRST.fullmatch, cells), None)):
        raise DataError(f"The column {column!r} writes dates in two ways, as in {day_first!r} and {other!r}.")
    doubtful = next((match[0] for match in matches if int(match[1]) != int(match[3])), None)
    if doubtful and not (day_first or month_first):
        raise DataError(
            f"It is ambiguous whether the day or the month comes first in {doubtful!r}, in the column {column!r}. "
            f"Set the option date_format, for example to '%d/%m/%Y'."
        )
    return bool(day_first)
