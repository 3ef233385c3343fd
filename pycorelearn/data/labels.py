"""When two labels mean the same, though one format gives 2 or True and another "2.0" or "TRUE"."""

import math
import re
from collections.abc import Hashable, Sequence

import numpy as np

from pycorelearn._jit import Ints
from pycorelearn.errors import DataError, listing

TRUTH_WORDS = {"true": True, "false": False}
_INITIALS = {"T": True, "F": False}
_WHOLE = re.compile(r"([+-]?[0-9]{1,300})(?:\.0*)?")
_NUMBER = re.compile(r"[+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")
_DAY = re.compile(r"([0-9]{4}-[0-9]{2}-[0-9]{2})(?:[ T]00:00:00)?")
# As programs write a whole number. Other spellings, such as 01 and 1.10, are codes when both sides are text.
_WRITTEN_WHOLE = re.compile(r"-?(?:0|[1-9][0-9]*)(?:\.0+)?|-?[1-9](?:\.[0-9]+)?e\+[0-9]{2}")


def match_labels(given: Sequence[Hashable], known: Sequence[Hashable], subject: str) -> Ints:
    """Where each given label stands among the known ones, or -1.

    An equal label wins, and otherwise one of the same value. Known labels are never merged: a number that could be
    either of "01" and "1" is an error, which starts with `subject`.
    """
    place_of = {label: place for place, label in enumerate(known)}
    found = [place_of.get(label, -1) for label in given]
    places, unmatched = np.array(found, dtype=np.int64), [i for i, place in enumerate(found) if place < 0]
    values = _keys(given) if unmatched else []
    if all(values[i] is None for i in unmatched):
        return places
    known_values, by_value = _keys(known), dict[Hashable, list[int]]()
    for place, value in enumerate(known_values):
        by_value.setdefault(value, []).append(place)
    binary = by_value.keys() <= {0, 1}  # only then do 1 and true mean the same
    for i in unmatched:
        label, value = given[i], values[i]
        fitting = [
            place
            for place in (() if value is None else by_value.get(value, ()))
            if (binary or isinstance(value, bool) == isinstance(known_values[place], bool))
            and not _are_different_codes(label, known[place])
        ]
        if len(fitting) > 1 and not isinstance(label, str):
            raise DataError(
                f"{subject} holds {label!r}, which could be any of the labels {listing(known[j] for j in fitting)}. "
                f"Give it as text."
            )
        places[i] = fitting[0] if len(fitting) == 1 else -1
    return places


def values_of(labels: Sequence[Hashable]) -> list[float | None]:
    """The number or the truth value that each label is or spells; None if it is just text."""
    # Beside other labels, F is a sex or a grade.
    initials = _INITIALS if all(label in _INITIALS for label in labels) else {}
    return [initials.get(label, _spelt(label)) if isinstance(label, str) else _own(label) for label in labels]


def _keys(labels: Sequence[Hashable]) -> list[Hashable]:
    """What labels of the same meaning have in common; None for plain text."""
    keys: list[Hashable] = []
    for label, value in zip(labels, values_of(labels), strict=True):
        if isinstance(value, float) and math.isfinite(value) and not value.is_integer():
            # Some formats hold single floats, and R writes a level with 15 digits.
            single = np.float32(value)
            keys.append(float(str(single) if float(single) == value else f"{value:.15g}"))
        else:
            keys.append(day[1] if isinstance(label, str) and (day := _DAY.fullmatch(label)) else value)
    return keys


def _own(label: Hashable) -> float | None:
    value = label.item() if isinstance(label, np.generic) else label
    return value if isinstance(value, int | float) else None


def _spelt(text: str) -> float | None:
    if whole := _WHOLE.fullmatch(text):
        return int(whole[1])  # exact, where a float would merge long ids
    if _NUMBER.fullmatch(text):
        return number if math.isfinite(number := float(text)) else None
    return TRUTH_WORDS.get(text.lower())


def _are_different_codes(one: Hashable, other: Hashable) -> bool:
    if not (isinstance(one, str) and isinstance(other, str)):
        return False
    return any(_NUMBER.fullmatch(text) and not _WRITTEN_WHOLE.fullmatch(text) for text in (one, other))
