"""What one column holds, whatever its dtype, and its values as numbers or as labels."""

import enum
from collections.abc import Collection, Hashable
from typing import Any

import numpy as np
import pandas as pd

from pycorelearn._jit import Floats, Ints
from pycorelearn.data.collation import sort_text
from pycorelearn.errors import DataError, listing


class Kind(enum.Enum):
    """The values are how error messages describe a column."""

    NUMERIC = "numbers"
    LOGICAL = "true and false"
    DATE = "dates"
    DURATION = "durations"
    NOMINAL = "text or categories"
    ORDERED = "ordered categories"
    EMPTY = "only missing values"


_BY_DTYPE_KIND = {"f": Kind.NUMERIC, "i": Kind.NUMERIC, "u": Kind.NUMERIC, "b": Kind.LOGICAL}
_BY_DTYPE_KIND |= {"M": Kind.DATE, "m": Kind.DURATION}
_BY_CONTENT = {
    **dict.fromkeys(["floating", "integer", "mixed-integer-float", "integer-na", "decimal"], Kind.NUMERIC),
    **dict.fromkeys(["date", "datetime", "datetime64"], Kind.DATE),
    **dict.fromkeys(["timedelta", "timedelta64"], Kind.DURATION),
    "boolean": Kind.LOGICAL,
    "string": Kind.NOMINAL,
    "empty": Kind.EMPTY,
}


def kind_of(column: pd.Series) -> Kind:
    if isinstance(dtype := column.dtype, pd.CategoricalDtype):
        return Kind.ORDERED if dtype.ordered else Kind.NOMINAL
    if dtype.kind in _BY_DTYPE_KIND:
        return _BY_DTYPE_KIND[dtype.kind]
    if isinstance(dtype, pd.StringDtype):
        return Kind.NOMINAL
    known = column.dropna().to_numpy(dtype=object)
    content = pd.api.types.infer_dtype(known)
    if content not in _BY_CONTENT:
        examples = {type(value): value for value in known[::-1]}
        raise DataError(
            f"The column {column.name!r} must hold only numbers, only text, only dates or only true and false, "
            f"but it holds {listing(examples.values(), most=3):.200}. Convert it, or leave it out of the formula."
        )
    return _BY_CONTENT[content]


def kind_of_new(column: pd.Series) -> Kind:
    """Records and workbooks mix text and numbers. Training refuses that, but a model knows which it wants."""
    content = pd.api.types.infer_dtype(column) if isinstance(column.dtype, np.dtypes.ObjectDType) else None
    if content in ("mixed", "mixed-integer", "interval", "period"):
        types = set(map(type, column.dropna()))
        if types <= {pd.Interval, pd.Period}:  # a categorical's labels, as from pd.cut, which a record holds bare
            return Kind.NOMINAL
        if len(types) > 1 and all(issubclass(each, str | int | float | np.number | np.bool_) for each in types):
            return Kind.NOMINAL
    return kind_of(column)


def is_empty(column: pd.Series) -> bool:
    """Whether every value is missing."""
    return bool(np.asarray(column.array.isna()).all())


def is_plain_number(dtype: Any) -> bool:
    """Whether a column of this dtype is just a NumPy array of numbers or booleans."""
    return isinstance(dtype, np.dtype) and dtype.kind in "fiub"


def numbers_of(column: pd.Series) -> Floats:
    """A numeric or logical column as floats, with NaN for missing values."""
    if is_plain_number(column.dtype):
        return column.to_numpy(dtype=np.float64)
    try:
        return column.to_numpy(dtype=np.float64, na_value=np.nan)
    except OverflowError as error:
        raise DataError(f"The column {column.name!r} holds a number too large for a float.") from error


def seconds_of(column: pd.Series) -> Floats:
    """Durations, or dates counted from 1970 in UTC, in seconds, with NaN for missing values."""
    if kind_of(column) is Kind.DURATION:
        spans = pd.to_timedelta(column.astype(object))
    else:
        spans = pd.to_datetime(column, utc=True).astype("datetime64[us, UTC]") - pd.Timestamp(0, unit="us", tz="UTC")
    return numbers_of(spans / pd.Timedelta(seconds=1))


def has_zone(column: pd.Series) -> bool | None:
    """Whether a column of dates has a time zone; None if it has no value."""
    known = column.dropna()
    times = known if column.dtype == object else known.iloc[:1]
    answers = {getattr(time, "tzinfo", None) is not None for time in times}
    if len(answers) > 1:
        raise DataError(f"The column {column.name!r} mixes times with and without a time zone.")
    return answers.pop() if answers else None


def labels_of(column: pd.Series) -> tuple[Ints, list[Hashable]]:
    """Each row's position among the column's labels (-1 if missing), and those labels as plain Python values.

    A categorical keeps its order and its unused levels. Other columns are sorted, text as R sorts it.
    """
    if isinstance(column.dtype, pd.CategoricalDtype):
        return levels_of(column.array, column.name)
    codes, found = _factorize(column)
    ordered = sort_labels(found)
    place_of = {label: place for place, label in enumerate(ordered)}
    places = np.array([*(place_of[label] for label in found), -1], dtype=np.int64)
    return places[codes], distinct_labels(ordered, column.name)


def levels_of(values: pd.Categorical, name: Hashable) -> tuple[Ints, list[Hashable]]:
    """`labels_of` for a categorical outside a Series. Errors call it `name`."""
    return values.codes.astype(np.int64), distinct_labels(values.dtype.categories.tolist(), name)


def labels_seen(column: pd.Series) -> tuple[Ints, list[Hashable]]:
    """As `labels_of`, but just the labels that occur, as they come. Matching needs no order, which takes time."""
    codes, found = _factorize(column)
    return codes, distinct_labels(found, column.name)


def sort_labels(labels: Collection[Any]) -> list[Any]:
    """Numbers by size, and then text in R's order."""
    texts = [label for label in labels if isinstance(label, str)]
    return [*sorted(label for label in labels if not isinstance(label, str)), *sort_text(texts)]


def plain_labels(labels: list[Hashable]) -> list[Hashable]:
    """Whole floats become integers, since one missing value turns a column of integers into floats.

    Labels that are not text, numbers or booleans, such as the intervals of `pd.cut`, go by their text.
    """
    if set(map(type, labels)) <= {str}:
        return list(labels)
    values = [label.item() if isinstance(label, np.generic) else label for label in labels]
    plain: list[Hashable] = [value if isinstance(value, str | int | float) else str(value) for value in values]
    return [int(label) if isinstance(label, float) and label.is_integer() else label for label in plain]


def _factorize(column: pd.Series) -> tuple[Ints, list[Hashable]]:
    if isinstance(column.dtype, pd.CategoricalDtype):  # pandas would spend most of the time on a new categorical
        codes, categories = column.array.codes, column.dtype.categories.tolist()
        seen, places = pd.unique(codes[codes >= 0]), np.full(len(categories) + 1, -1)
        places[seen] = np.arange(len(seen))
        return places[codes], [categories[code] for code in seen.tolist()]
    codes, distinct = pd.factorize(numbers_of(column) if column.dtype.kind == "f" else column.array)
    return codes.astype(np.int64, copy=False), distinct.tolist()


def distinct_labels(labels: list[Hashable], name: Hashable) -> list[Hashable]:
    plain = plain_labels(labels)
    if len(set(plain)) < len(plain):
        raise DataError(f"The column {name!r} has different categories that are written alike.")
    return plain
