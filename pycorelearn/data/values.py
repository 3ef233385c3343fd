"""A column as the floats of one attribute, whichever format its values came through."""

import datetime
from collections.abc import Hashable
from typing import NoReturn

import numpy as np
import pandas as pd

from pycorelearn._jit import Floats, Ints
from pycorelearn.data.columns import (
    Kind,
    has_zone,
    is_empty,
    kind_of_new,
    labels_of,
    labels_seen,
    numbers_of,
    seconds_of,
)
from pycorelearn.data.labels import match_labels, values_of
from pycorelearn.data.table import Attribute
from pycorelearn.errors import DataError, listing, warn

SECONDS_PER_DAY = 86400.0
LABELLED = (Kind.NOMINAL, Kind.ORDERED)

Unseen = dict[Hashable, list[Hashable]]


def encode_column(attribute: Attribute, column: pd.Series, unseen: Unseen) -> Floats:
    """The column's values as floats. Labels that the attribute lacks become NaN, and are noted in `unseen`."""
    kind = kind_of_new(column)
    if attribute.loosely_typed and kind in (Kind.LOGICAL, Kind.ORDERED):
        return numbers_of(column) if kind is Kind.LOGICAL else _level_positions(attribute, column)
    if attribute.kind is Kind.EMPTY or (kind is not attribute.kind and is_empty(column)):
        return np.full(len(column), np.nan)
    if attribute.kind in LABELLED:
        return _label_codes(attribute, column, kind, unseen)
    if attribute.kind in (Kind.DATE, Kind.DURATION):
        return _time_units(attribute, column, kind)
    numbers = _numbers(attribute, column, kind)
    if np.isfinite(numbers).all():
        return numbers
    if np.isinf(numbers).any():
        first = column.index[np.isinf(numbers)].tolist()[0]
        raise DataError(f"The column {attribute.name!r} has infinite values, first in the row {first!r}.")
    # R's NA, as rpy2 and the R package hand it over, is a signalling NaN, which `np.fmin` does not pass over.
    return np.where(np.isnan(numbers), np.nan, numbers)


def _refuse(attribute: Attribute, kind: Kind, example: object) -> NoReturn:
    raise DataError(
        f"The column {attribute.name!r} held {attribute.kind.value} in training"
        f"{f' ({listing(attribute.levels, most=3)})' if attribute.kind in LABELLED else ''}, "
        f"but now holds {kind.value}, such as {example!r:.80}."
    )


def _first_known(column: pd.Series) -> object:
    return column.dropna().iloc[:1].tolist()[0]


def _numbers(attribute: Attribute, column: pd.Series, kind: Kind) -> Floats:
    logical = attribute.kind is Kind.LOGICAL
    if kind is attribute.kind:
        return numbers_of(column)
    if kind not in LABELLED and not (logical and kind is Kind.NUMERIC):
        _refuse(attribute, kind, _first_known(column))
    codes, labels = labels_seen(column)
    values = values_of(labels)
    for label, value in zip(labels, values, strict=True):
        if (value not in (0, 1)) if logical else (value is None or isinstance(value, bool)):
            _refuse(attribute, kind, label)
    return numbers_of(pd.Series([*values, None], dtype=object, name=attribute.name))[codes]


def _time_units(attribute: Attribute, column: pd.Series, kind: Kind) -> Floats:
    if attribute.kind is Kind.DATE and kind in LABELLED:
        codes, labels = labels_seen(column)
        times = np.array([*(_iso_time(attribute, label) for label in labels), None])
        column = pd.Series(times[codes], name=attribute.name)
    elif kind is not attribute.kind:
        _refuse(attribute, kind, _first_known(column))
    if attribute.zoned is not None and has_zone(column) not in (None, attribute.zoned):
        then, now = ("had a", "none") if attribute.zoned else ("had no", "one")
        remedy = "Name their zone with .dt.tz_localize(zone)"
        if not attribute.zoned:
            remedy = "Put them on the training times' clock with .dt.tz_convert(zone).dt.tz_localize(None)"
        raise DataError(f"The times in {attribute.name!r} {then} time zone in training, but now have {now}. {remedy}.")
    seconds, per_day = seconds_of(column), attribute.units_per_day
    return seconds / SECONDS_PER_DAY if per_day == 1 else seconds * (per_day / SECONDS_PER_DAY)


def _iso_time(attribute: Attribute, label: Hashable) -> datetime.datetime:
    """JSON has no dates, so records spell them as ISO 8601 does, which cannot be misread."""
    try:
        return datetime.datetime.fromisoformat(str(label))
    except ValueError:
        _refuse(attribute, Kind.NOMINAL, label)


def _level_positions(attribute: Attribute, column: pd.Series) -> Floats:
    warn(
        f"R did not save the levels of {attribute.name!r}, so they count by position. "
        f"Give loadRF the training data to match them by label."
    )
    codes = labels_of(column)[0]
    return np.where(codes < 0, np.nan, codes + 1.0)


def _label_codes(attribute: Attribute, column: pd.Series, kind: Kind, unseen: Unseen) -> Floats:
    if isinstance(dtype := column.dtype, pd.CategoricalDtype) and tuple(dtype.categories.tolist()) == attribute.levels:
        return level_values(attribute, column.array.codes)
    codes, labels = labels_seen(column)
    _refuse_rounded(attribute, column, labels)
    places = match_labels(labels, attribute.levels, f"The column {attribute.name!r}")
    if unknown := [labels[i] for i in np.flatnonzero(places < 0)]:
        if attribute.levels and _label_types(labels).isdisjoint(_label_types(list(attribute.levels))):
            _refuse(attribute, kind, _first_known(column))
        unseen[attribute.name] = unknown
    return level_values(attribute, np.append(places, -1)).take(codes)


def level_values(attribute: Attribute, places: Ints) -> Floats:
    """The floats that stand for these places among the attribute's levels, of which -1 is a missing value."""
    first = 0.0 if attribute.nominal else 1.0
    by_place = np.arange(first, first + len(attribute.levels) + 1)
    by_place[-1] = np.nan
    return by_place.take(places)


def _refuse_rounded(attribute: Attribute, column: pd.Series, labels: list[Hashable]) -> None:
    """Above 2^53, a float stands for several whole numbers, and so could pass for its neighbour."""
    large: set[float] = {label for label in labels if isinstance(label, int) and abs(label) >= 2**53}
    if large and "float" in pd.api.types.infer_dtype(column):
        levels = [value for value in values_of(attribute.levels) if value is not None]
        if any(abs(level) < 1e308 and float(level) in large and float(level) != level for level in levels):
            raise DataError(
                f"The column {attribute.name!r} holds floats, which have lost the last digits of its long labels. "
                f"Give them as integers or as text."
            )


def _label_types(labels: list[Hashable]) -> set[type]:
    """Whether the labels can be taken as text, as numbers, or as both. If two columns share neither, one is wrong."""
    as_text: set[type] = {str} if any(isinstance(label, str) for label in labels) else set()
    return as_text | {float for value in values_of(labels) if value is not None}
