"""Dates in the patterns of Java's SimpleDateFormat, as in ARFF. Times without a zone are UTC; names are English."""

import re
from datetime import UTC, datetime, timedelta

from pycorelearn.data.java_zones import ZONE_BY_NAME, Zone

ISO_PATTERN = "yyyy-MM-dd'T'HH:mm:ss"

_EPOCH = datetime(1970, 1, 1)
_MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)
_MONTH_NUMBERS = {spelling.upper(): i for i, name in enumerate(_MONTHS, start=1) for spelling in (name, name[:3])}
_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_PART = re.compile(r"(([A-Za-z])\2*+)|''|'((?:[^']|'')*+)'|([^'])|'")
_ZONE = "|".join([r"(?:GMT|UTC)?[+-]\d\d?(?::?\d\d)?", *sorted([*ZONE_BY_NAME, "GMT", "Z"], key=len, reverse=True)])
_NUMBERS, _WORDS, _ZONES = "yMdDHhkKmsS", "Ea", "zZX"
_LONGEST_PATTERN = 100
_YEARS_BACK = 80  # a year of two digits lies in the century that began so long ago


class DatePattern:
    """Raises ValueError for a pattern or a date that it cannot read.

    Like Java's, it writes dates in the last named zone that it has read, and Weka seeds its samples from that text.
    """

    def __init__(self, description: str) -> None:
        pattern, _, zone_name = description.partition("\0")
        self._pattern, self._zone = pattern, ZONE_BY_NAME.get(zone_name.upper(), ZONE_BY_NAME["UTC"])
        now = _now()
        self._century_start = (now.year - _YEARS_BACK, *now.timetuple()[1:6])
        if len(pattern) > _LONGEST_PATTERN:
            raise ValueError("it is too long")
        self._parts: list[tuple[str, str]] = []  # a field's letter and its run of letters, or no letter and plain text
        for found in _PART.finditer(pattern):
            run, letter, quoted, plain = found.groups()
            if found[0] == "'" or (letter and letter not in _NUMBERS + _WORDS + _ZONES):
                raise ValueError(f"{found[0]!r} is not understood")
            self._parts.append((letter, run) if letter else ("", plain or (quoted or "''").replace("''", "'")))
        self._regex = re.compile("".join(map(self._regex_of, range(len(self._parts)))), re.IGNORECASE | re.ASCII)

    @property
    def has_zone(self) -> bool:
        return any(letter and letter in _ZONES for letter, _ in self._parts)

    @property
    def description(self) -> str:
        """The pattern, and after a NUL its zone unless that is UTC. It makes an equal DatePattern."""
        return self._pattern if self._zone.place == "UTC" else f"{self._pattern}\0{self._zone.standard_in_full}"

    def parse(self, text: str) -> float:
        """Milliseconds since 1970."""
        if not (found := self._regex.fullmatch(text)):
            raise ValueError(text)
        runs = [run for letter, run in self._parts if letter]
        texts = {run[0]: value.upper() for run, value in zip(runs, found.groups(), strict=True)}
        fields = {letter: int(value) for letter, value in texts.items() if value.isdigit()}
        month = fields["M"] if "M" in fields else _MONTH_NUMBERS.get(texts.get("M", "JAN"), 0)
        if fields.get("S", 0) > 999 or not 1 <= fields.get("D", 1) <= 366:
            raise ValueError(text)
        year = fields.get("y", 1970)
        rest = (month, fields.get("d", 1), _hour(fields, texts), fields.get("m", 0), fields.get("s", 0))
        if len(texts.get("y", "")) == 2 and not any(run.startswith("yyy") for run in runs):
            year += self._century_start[0] // 100 * 100
            year += 100 * ((year, *rest) < self._century_start)
        try:
            moment = datetime(year, *rest, 1000 * fields.get("S", 0)) + timedelta(days=fields.get("D", 1) - 1)
        except OverflowError as error:
            raise ValueError(text) from error
        ahead = sum((self._ahead(texts[letter], moment) for letter in _ZONES if letter in texts), timedelta())
        return (moment - _EPOCH - ahead) / timedelta(milliseconds=1)

    def format(self, milliseconds: float) -> str:
        moment = (_EPOCH.replace(tzinfo=UTC) + timedelta(milliseconds=round(milliseconds))).astimezone(self._zone.rules)
        return "".join(
            _field_text(moment, self._zone, letter, len(text)) if letter else text for letter, text in self._parts
        )

    def _ahead(self, zone: str, moment: datetime) -> timedelta:
        if zone not in ZONE_BY_NAME:
            return timedelta(minutes=_minutes_ahead(zone))
        self._zone = ZONE_BY_NAME[zone]
        return self._zone.ahead(zone, moment)

    def _regex_of(self, position: int) -> str:
        letter, text = self._parts[position]
        if not letter:
            return re.escape(text)
        if letter in _ZONES:
            return f"((?>{_ZONE}))"
        if not self._is_number(position):
            return "([AP]M)" if letter == "a" else "([A-Z]{3,9}+)"
        # Only a number that runs into the next one has a fixed width.
        return rf"(\d{{{len(text)}}})" if self._is_number(position + 1) else r"(\d{1,6}+)"

    def _is_number(self, position: int) -> bool:
        letter, text = self._parts[position] if position < len(self._parts) else ("", "")
        return bool(letter) and letter in _NUMBERS and not text.startswith("MMM")


def _now() -> datetime:
    return datetime.now(UTC)


def _hour(fields: dict[str, int], texts: dict[str, str]) -> int:
    if "H" in fields or "k" in fields:
        return fields["H"] if "H" in fields else 0 if fields["k"] == 24 else fields["k"]
    if (hour := fields.get("h", fields.get("K", 0))) > 12:
        raise ValueError(hour)
    return hour % 12 + 12 * (texts.get("a") == "PM")


def _minutes_ahead(zone: str) -> int:
    found = re.search(r"([+-])(\d\d?):?(\d\d)?$", zone)
    return int(f"{found[1]}1") * (60 * int(found[2]) + int(found[3] or 0)) if found else 0


def _field_text(moment: datetime, zone: Zone, letter: str, width: int) -> str:
    if letter == "E" or (letter == "M" and width > 2):
        name = _WEEKDAYS[moment.weekday()] if letter == "E" else _MONTHS[moment.month - 1]
        return name if width > 3 else name[:3]
    offset = f"{moment:%z}"[:5]
    iso_offset = "Z" if offset == "+0000" else {1: offset[:3], 2: offset}.get(width, f"{offset[:3]}:{offset[3:]}")
    words = {"a": "AM" if moment.hour < 12 else "PM", "z": zone.name(moment, width > 3), "Z": offset, "X": iso_offset}
    numbers = {
        "y": moment.year % 100 if width == 2 else moment.year,
        "M": moment.month,
        "d": moment.day,
        "H": moment.hour,
        "h": moment.hour % 12 or 12,
        "k": moment.hour or 24,
        "K": moment.hour % 12,
        "D": moment.timetuple().tm_yday,
        "m": moment.minute,
        "s": moment.second,
        "S": moment.microsecond // 1000,
    }
    return words.get(letter) or str(numbers[letter]).zfill(width)
