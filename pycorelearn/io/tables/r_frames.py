"""R's data frames, from .rds and .RData files."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pycorelearn.errors import DataError, listing, suggestion
from pycorelearn.io.disk import damage_reported
from pycorelearn.io.r.objects import RValue, parse_r_file
from pycorelearn.io.tables.guards import require_cells

_ATOMIC = ("LGL", "INT", "REAL", "STR")
_SECONDS = {"secs": 1, "mins": 60, "hours": 3600, "days": 86400, "weeks": 604800}
_MOST_SECONDS = 1e12
_NO_ZONE = {"", "UTC", "GMT"}  # what R's readers give to times that state none


@dataclass(frozen=True, repr=False)
class Unusable:
    """Stands in a cell for a value that pandas has no type for."""

    description: str

    def __repr__(self) -> str:
        return f"<{self.description}>"


def parse_r_table(content: bytes, name: str | None, encoding: str | None) -> pd.DataFrame:
    """The data frame in an R file. If it holds several, in a workspace or a list, `name` picks one."""
    root = parse_r_file(content, encoding)
    with damage_reported("The data frame is damaged"):
        return _data_frame(_choose_table(root, name))


def _choose_table(root: RValue, name: str | None) -> RValue:
    if "data.frame" in root.classes and name is None:
        return root
    objects = root.pairs() or dict(zip(map(str, root.attribute_strings("names")), root.items(), strict=False))
    tables = {key: value for key, value in objects.items() if "data.frame" in value.classes}
    if name in tables or (name is None and len(tables) == 1):
        return tables[name] if name in tables else next(iter(tables.values()))
    if any("CoreModel" in value.classes for value in (root, *objects.values())) and not tables:
        raise DataError("The file holds a CoreModel, whose trees R does not store in it. Use R's saveRF, then loadRF.")
    if name is not None:
        raise DataError(f"There is no data frame named {name!r} in the file.{suggestion(name, tables)}")
    if tables:
        raise DataError(f"The file holds the data frames {listing(tables)}. Choose one with the option table.")
    raise DataError("The file holds no data frame. In R, convert the object with as.data.frame and save that.")


def _data_frame(table: RValue) -> pd.DataFrame:
    names, index = table.attribute_strings("names"), _index(table.attribute("row.names"))
    require_cells(len(index) * len(names))
    columns = [_column(value, len(index)) for value in table.items()]
    frame = pd.DataFrame(dict(enumerate(columns)), index=pd.RangeIndex(len(index)))
    return frame.set_axis(names, axis="columns").set_axis(index)


def _index(row_names: RValue | None) -> pd.Index:
    """R's automatic row names, 1 to n, become pandas' automatic index."""
    if row_names is None or row_names.type == "STR":
        return pd.Index(row_names.strings() if row_names else [])
    numbers = row_names.numbers()
    if len(numbers) == 2 and np.isnan(numbers[0]):
        return pd.RangeIndex(int(abs(numbers[1])))
    automatic = np.array_equal(numbers, np.arange(1, len(numbers) + 1))
    return pd.RangeIndex(len(numbers)) if automatic else pd.Index(numbers.astype(np.int64))


def _column(value: RValue, n_rows: int) -> Any:
    """What no model can use becomes a column of objects, which is refused by name only if a formula includes it."""
    shape = value.attribute("dim")
    if shape is not None and shape.numbers()[1:].prod() != 1:
        return [Unusable("a row of a matrix")] * n_rows
    if value.type == "VEC" and not {"data.frame", "POSIXlt", "vctrs_rcrd"}.intersection(value.classes):
        return pd.Series([_entry(item) for item in value.items()], dtype=object).array
    if value.type not in _ATOMIC:
        return [Unusable(f"an R object of the class {(value.classes or ['raw or complex'])[0]}")] * n_rows
    return pd.Series(_vector(value)).array


def _entry(item: RValue) -> Any:
    return pd.Series(_vector(item)).tolist() if item.type in _ATOMIC else Unusable("an entry of a list")


def _vector(value: RValue) -> Any:
    if value.type == "STR":
        return value.strings()
    classes, numbers = value.classes, value.numbers()
    if "factor" in classes:
        return _factor(numbers, value.attribute_strings("levels"), ordered="ordered" in classes)
    if "Date" in classes or "POSIXct" in classes:
        times = _times(numbers, _SECONDS["days"] if "Date" in classes else 1, "datetime64[us]")
        zoned = "POSIXct" in classes and set(value.attribute_strings("tzone")[:1]) - _NO_ZONE
        return times.dt.tz_localize("UTC") if zoned and times.dtype.kind == "M" else times
    if "difftime" in classes:
        return _times(numbers, _SECONDS[str(value.attribute_strings("units")[0])], "timedelta64[us]")
    if "integer64" in classes:  # bit64 keeps the bits of its integers in doubles
        integers = np.asarray(value.stored(), dtype=np.float64).view(np.int64)
        return pd.arrays.IntegerArray(integers.copy(), integers == np.iinfo(np.int64).min)
    if value.type == "LGL":
        return pd.array(numbers, dtype="boolean") if np.isnan(numbers).any() else numbers.astype(bool)
    return numbers.astype(np.int64) if value.type == "INT" and not np.isnan(numbers).any() else numbers


def _factor(codes: np.ndarray, levels: list[str | None], ordered: bool) -> pd.Categorical:
    """A level that is itself NA, as addNA makes, stays a level, under the name that R prints."""
    labels = ["<NA>" if level is None else level for level in levels]
    return pd.Categorical.from_codes(np.nan_to_num(codes).astype(np.int64) - 1, labels, ordered=ordered)


def _times(counts: np.ndarray, unit_seconds: int, dtype: str) -> pd.Series:
    beyond = np.abs(counts) > _MOST_SECONDS / unit_seconds
    times = pd.Series(np.round(np.where(beyond, 0, counts) * unit_seconds * 1e6).astype("timedelta64[us]").view(dtype))
    return times.astype(object).mask(beyond, Unusable("an infinite or far-off time")) if beyond.any() else times
