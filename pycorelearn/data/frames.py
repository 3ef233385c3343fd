"""Any supported table as a pandas DataFrame, without copying or changing the caller's data."""

import math
import sys
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from pycorelearn.data.collation import sort_text
from pycorelearn.errors import DataError, NotSupportedError, listing, suggestion

MAX_SPARSE_CELLS = 100_000_000

# Keys of `DataFrame.attrs`. Weka seeds its samples from the text of a row, which depends on both.
SPARSE, DATE_PATTERNS = "arff_sparse", "arff_date_patterns"
# The column in which a table brings the weights that its file gave the rows.
ROW_WEIGHTS = "(weights)"
WEIGHTED = "arff_weighted"  # a key of `attrs`, which outlasts a selection of columns that leaves ROW_WEIGHTS behind


def as_frame(data: Any) -> pd.DataFrame:
    """Accept pandas, polars and Arrow tables, a mapping of columns, a list of records, or a dense or sparse array.

    The columns of an array are named V1, V2, ..., as R names those of a matrix.
    """
    if isinstance(data, pd.DataFrame):
        return _with_categoricals(data)
    if isinstance(data, np.ndarray) or is_sparse(data):
        return _from_array(dense(data) if is_sparse(data) else data)
    if is_list_of_records(data):
        labels = dict.fromkeys(label for record in data for label in record)
        data = {label: [record.get(label) for record in data] for label in labels}
    if isinstance(data, Mapping):
        return _from_mapping(data)
    import narwhals

    table = narwhals.from_native(data, eager_only=True, pass_through=True)
    if not isinstance(table, narwhals.DataFrame):
        hint = " Read a file with read_table." if isinstance(data, str) else ""
        raise DataError(f"The data must be a DataFrame or a two-dimensional array, not a {type(data).__name__}.{hint}")
    if table.implementation.is_pyarrow():
        return _from_arrow(data)
    return pd.DataFrame({name: _from_foreign_column(table[name]) for name in table.columns})


def own_index(data: Any) -> pd.Index | None:
    """The index of a table that came with one. `as_frame` gives the others one that means nothing."""
    return data.index if isinstance(data, pd.DataFrame) else None


def as_series(values: Any, name: Hashable) -> pd.Series:
    """A column given on its own, as any kind of sequence."""
    if isinstance(values, pd.Series | pd.Index | pd.api.extensions.ExtensionArray):
        column = pd.Series(values, name=name)
        return _as_categorical(column) if _is_dictionary(column.dtype) else column
    if isinstance(values, np.ndarray | list | tuple | range):
        if getattr(values, "ndim", 1) != 1:
            raise DataError(f"{name} must be one-dimensional, but its shape is {np.shape(values)}.")
        column = pd.Series(values, name=name)
        return pd.Series(values, name=name, dtype=object) if _was_rounded(column, values) else column
    import narwhals

    column = narwhals.from_native(values, series_only=True, pass_through=True)
    if not isinstance(column, narwhals.Series):
        raise DataError(f"{name} must be a sequence of values, not a {type(values).__name__}.")
    return _from_foreign_column(column).rename(name)


def is_list_of_records(data: Any) -> bool:
    return isinstance(data, list | tuple) and all(isinstance(record, Mapping) for record in data)


def is_sparse(data: Any) -> bool:
    """Avoids the slow import of scipy.sparse: if that is not loaded, the data cannot be a sparse matrix."""
    return "scipy.sparse" in sys.modules and sys.modules["scipy.sparse"].issparse(data)


def dense(matrix: Any) -> np.ndarray:
    """A SciPy sparse matrix in full. A cell that it does not store is 0, not missing."""
    if math.prod(matrix.shape) > MAX_SPARSE_CELLS:
        raise DataError(
            f"The sparse matrix has {' by '.join(f'{size:,}' for size in matrix.shape)} cells, which models hold in "
            f"full; the limit is {MAX_SPARSE_CELLS:,} cells. Select columns first, or predict fewer rows at a time."
        )
    return matrix.toarray()


def refuse_row_weights(frame: pd.DataFrame, subject: str) -> None:
    if ROW_WEIGHTS in frame.columns:
        raise NotSupportedError(
            f"{subject} cannot weigh rows, and the table has weights in its column {ROW_WEIGHTS!r}. Drop it to go on."
        )


def require_columns(frame: pd.DataFrame, labels: Iterable[Hashable]) -> None:
    require_labels(frame.columns, labels)


def require_labels(columns: Any, labels: Iterable[Hashable]) -> None:
    """Check that each label names exactly one of the columns."""
    wanted, counts = list(dict.fromkeys(labels)), Counter(columns.tolist() if hasattr(columns, "tolist") else columns)
    if missing := [label for label in wanted if label not in counts]:
        hint = suggestion(missing[0], counts.keys() - wanted)
        raise DataError(f"The data lack the column{'s' * (len(missing) > 1)} {listing(missing)}.{hint}")
    if ambiguous := [label for label in wanted if counts[label] > 1]:
        raise DataError(f"The data have more than one column named {listing(ambiguous)}.")


def _is_dictionary(dtype: Any) -> bool:
    return isinstance(dtype, pd.ArrowDtype) and hasattr(dtype.pyarrow_dtype, "index_type")


def _as_categorical(column: pd.Series) -> pd.Series:
    return pd.Series(column.array.__arrow_array__().to_pandas().array, index=column.index, name=column.name)


def _with_categoricals(frame: pd.DataFrame) -> pd.DataFrame:
    """An Arrow dictionary is a categorical, but pandas shows only its values."""
    positions = [position for position, dtype in enumerate(frame.dtypes.tolist()) if _is_dictionary(dtype)]
    frame = frame.copy(deep=False) if positions else frame
    for position in positions:
        frame.isetitem(position, _as_categorical(frame.iloc[:, position]).array)
    return frame


def _was_rounded(column: pd.Series, source: Any) -> bool:
    """Whether pandas, to mark a gap among whole numbers, made floats of some that a float cannot tell apart."""
    from_integers = isinstance(source, list | tuple) or str(getattr(source, "type", "")) in ("int64", "uint64")
    return from_integers and column.dtype.kind == "f" and bool((column.abs() >= 2.0**53).any())


def _from_mapping(columns: Mapping[Hashable, Any]) -> pd.DataFrame:
    try:
        frame = pd.DataFrame(dict(columns))
    except (TypeError, ValueError) as error:
        raise DataError(f"The mapping is not a table of equally long columns: {error}") from error
    for position, values in enumerate(columns.values()):
        if _was_rounded(frame.iloc[:, position], values):
            frame.isetitem(position, np.array(values, dtype=object))
    return _with_categoricals(frame)


def _from_arrow(table: Any) -> pd.DataFrame:
    frame = table.to_pandas()
    for name, values in zip(table.column_names, table.columns, strict=True):
        if isinstance(column := frame.get(name), pd.Series) and _was_rounded(column, values):
            frame[name] = np.array(values.to_pylist(), dtype=object)
    return frame


def _from_array(array: np.ndarray) -> pd.DataFrame:
    if array.dtype.names and array.ndim == 1:
        return pd.DataFrame(array)
    if array.ndim != 2:
        raise DataError(f"An array of data needs rows and columns, but its shape is {array.shape}.")
    return pd.DataFrame(array, columns=[f"V{i + 1}" for i in range(array.shape[1])], copy=False)


def _from_foreign_column(column: Any) -> pd.Series:
    # One column at a time, because converting a whole polars frame needs pyarrow.
    import narwhals

    if column.implementation.is_pyarrow() and hasattr(column.to_native().type, "index_type"):
        return column.to_native().to_pandas()
    if isinstance(column.dtype, narwhals.Enum):
        return pd.Series(pd.Categorical(column.to_list(), categories=column.dtype.categories))
    if isinstance(column.dtype, narwhals.Categorical):  # which has no order of its own
        return pd.Series(pd.Categorical(column.to_list(), sort_text(column.drop_nulls().unique(maintain_order=True))))
    if column.dtype.is_float() or (column.dtype.is_integer() and not column.null_count()):
        return pd.Series(column.to_numpy())
    return pd.Series(column.to_list(), dtype=object)
