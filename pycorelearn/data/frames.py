"""Any supported table as a pandas DataFrame, without copying or changing the caller's data."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from pycorelearn.errors import DataError, listing, suggestion

# Keys of `DataFrame.attrs`. Weka seeds its samples from the text of a row, which depends on both.
SPARSE, DATE_PATTERNS = "arff_sparse", "arff_date_patterns"


def as_frame(data: Any) -> pd.DataFrame:
    """Accept pandas, polars and Arrow tables, a mapping of columns, or a NumPy array.

    The columns of a plain array are named V1, V2, ..., as R names those of a matrix.
    """
    if isinstance(data, pd.DataFrame):
        return data
    if isinstance(data, np.ndarray):
        return _from_array(data)
    if isinstance(data, Mapping):
        try:
            return pd.DataFrame(dict(data))
        except (TypeError, ValueError) as error:
            raise DataError(f"The mapping is not a table of equally long columns: {error}") from error
    import narwhals

    table = narwhals.from_native(data, eager_only=True, pass_through=True)
    if not isinstance(table, narwhals.DataFrame):
        hint = " Read a file with read_table." if isinstance(data, str) else ""
        raise DataError(f"The data must be a DataFrame or a two-dimensional array, not a {type(data).__name__}.{hint}")
    if table.implementation.is_pyarrow():
        return data.to_pandas()
    return pd.DataFrame({name: _from_foreign_column(table[name]) for name in table.columns})


def as_series(values: Any, name: Hashable) -> pd.Series:
    """A column given on its own, as any kind of sequence."""
    if isinstance(values, pd.Series | pd.Categorical | pd.Index):
        return pd.Series(values, name=name)
    if isinstance(values, np.ndarray | list | tuple | range):
        if getattr(values, "ndim", 1) != 1:
            raise DataError(f"{name} must be one-dimensional, but its shape is {np.shape(values)}.")
        return pd.Series(values, name=name)
    import narwhals

    column = narwhals.from_native(values, series_only=True, pass_through=True)
    if not isinstance(column, narwhals.Series):
        raise DataError(f"{name} must be a sequence of values, not a {type(values).__name__}.")
    return _from_foreign_column(column).rename(name)


def require_columns(frame: pd.DataFrame, labels: Iterable[Hashable]) -> None:
    """Check that each label names exactly one column."""
    wanted, present = list(dict.fromkeys(labels)), set(frame.columns)
    if missing := [label for label in wanted if label not in present]:
        hint = suggestion(missing[0], present.difference(wanted))
        raise DataError(f"The data lack the column{'s' * (len(missing) > 1)} {listing(missing)}.{hint}")
    if not frame.columns.is_unique:
        repeated = set(frame.columns[frame.columns.duplicated()])
        if ambiguous := [label for label in wanted if label in repeated]:
            raise DataError(f"The data have more than one column named {listing(ambiguous)}.")


def _from_array(array: np.ndarray) -> pd.DataFrame:
    if array.dtype.names and array.ndim == 1:
        return pd.DataFrame(array)
    if array.ndim != 2:
        raise DataError(f"An array of data needs rows and columns, but its shape is {array.shape}.")
    return pd.DataFrame(array, columns=[f"V{i + 1}" for i in range(array.shape[1])], copy=False)


def _from_foreign_column(column: Any) -> pd.Series:
    # One column at a time, because converting a whole polars frame needs pyarrow.
    import narwhals

    if isinstance(column.dtype, narwhals.Enum):
        return pd.Series(pd.Categorical(column.to_list(), categories=column.dtype.categories))
    if column.dtype.is_float() or (column.dtype.is_integer() and not column.null_count()):
        return pd.Series(column.to_numpy())
    return pd.Series(column.to_list(), dtype=object)
