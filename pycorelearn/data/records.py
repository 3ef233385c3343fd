"""Records, as a service receives them, encoded without the cost of building a DataFrame."""

import functools
import math
from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from pycorelearn.data.columns import Kind
from pycorelearn.data.frames import is_list_of_records, is_sparse, require_labels
from pycorelearn.data.table import Attribute
from pycorelearn.errors import listing, warn

_NUMBERS = {int, float, np.int64, np.int32, np.float64, np.float32}
_LARGEST = float(np.finfo(np.float32).max)  # beyond which a value is left to the full checks


def record_cells(data: Any, wanted: Sequence[Hashable]) -> tuple[dict[Hashable, list[Any]], pd.Index] | None:
    """The cells of each wanted column and an index, if the data are one record or a list of them."""
    records: Sequence[Mapping[Hashable, Any]]
    if isinstance(data, pd.Series):
        require_labels(data.index, wanted)
        records, name = [dict(zip(data.index.tolist(), data.tolist(), strict=True))], data.name
        index = pd.RangeIndex(1) if name is None else pd.Index([name])
    elif _is_record(data, wanted) or is_list_of_records(data):
        records = [data] if isinstance(data, Mapping) else data
        index = pd.RangeIndex(len(records))
    else:
        return None
    if absent := {label for record in records for label in wanted if label not in record}:
        require_labels(list(dict.fromkeys(key for record in records for key in record)), wanted)
        lacking = [label for label in dict.fromkeys(wanted) if label in absent]
        warn(f"Some records lack {listing(lacking)}, which count as missing there.")
    return {label: [record.get(label) for record in records] for label in wanted}, index


@functools.lru_cache(maxsize=32, typed=True)
def class_labels(*classes: Hashable) -> tuple[pd.Index, pd.CategoricalDtype]:
    """The columns and the dtype of a prediction. Making them anew would take longer than predicting a record."""
    return pd.Index(list(classes)), pd.CategoricalDtype(list(classes))


def _is_record(data: Any, wanted: Sequence[Hashable]) -> bool:
    """A mapping of sequences is a table. Fields that the model does not use may hold anything."""
    if not isinstance(data, Mapping) or is_sparse(data):
        return False
    fields = [data[label] for label in wanted if label in data] or data.values()
    return not any(map(pd.api.types.is_list_like, fields))


def encode_plain_cells(attribute: Attribute, cells: list[Any]) -> list[float] | None:
    """The floats of cells that are just as in training; None if any needs converting, a warning or an error."""
    floats = []
    for cell in cells:
        kind = type(cell)
        if cell is None or (kind is float and math.isnan(cell)):
            floats.append(math.nan)
        elif attribute.kind is Kind.NUMERIC and kind in _NUMBERS and abs(cell) < _LARGEST:
            floats.append(float(cell))
        elif kind in (str, int, bool) and (place := attribute.place_of.get(cell)) is not None:
            floats.append(place + (attribute.kind is not Kind.LOGICAL and not attribute.nominal))
        else:
            return None
    return floats
