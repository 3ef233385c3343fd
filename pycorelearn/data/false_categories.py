"""Columns that only look like categories: text that names each row, and a target that is an amount."""

from collections.abc import Hashable, Iterable

import numpy as np
import pandas as pd

from pycorelearn.data.columns import Kind, kind_of, numbers_of
from pycorelearn.errors import DataError

# A column with no more distinct values than this always counts as categories.
_FEW_VALUES = 20
_DISTINCT_SHARE_OF_IDS = 0.8
_SINGLE_SHARE_OF_IDS = 0.4  # oversampling to equal classes leaves half of the rows without a copy
_MANY_CLASSES, _ROWS_PER_CLASS = 1000, 10

# A key of `DataFrame.attrs`, on the folds of a table: the columns of ids that were found in the whole table.
KNOWN_IDS = "known_ids"


def holds_ids(column: pd.Series, table: pd.DataFrame | None = None) -> bool:
    """Whether the column is plain text that hardly ever repeats, but in copies of its `table`'s rows."""
    if isinstance(column.dtype, pd.CategoricalDtype) or kind_of(column) is not Kind.NOMINAL:
        return False
    n_distinct, n_cells = column.nunique(), column.count()
    if n_distinct <= _FEW_VALUES or n_distinct > _DISTINCT_SHARE_OF_IDS * n_cells:
        return bool(n_distinct > _FEW_VALUES)
    # With fewer columns than three, equal rows are no sign of copying.
    if table is None or table.shape[1] < 3 or n_distinct < _SINGLE_SHARE_OF_IDS * n_cells:
        return False
    repeats = (column.duplicated(keep=False) & column.notna()).to_numpy()
    mostly_single = n_cells - repeats.sum() >= _SINGLE_SHARE_OF_IDS * n_cells
    return bool(mostly_single and len(table[repeats].astype(str).drop_duplicates()) == column[repeats].nunique())


def refuse_amounts(target: pd.Series) -> None:
    """Raise DataError if a target of whole numbers has too many values to be class codes."""
    if kind_of(target) is not Kind.NUMERIC or ((numbers := numbers_of(target)) > np.floor(numbers)).any():
        return  # fractions have an error of their own
    counts = target.value_counts().to_numpy(dtype=np.int64)
    # The commonest value is set aside, since amounts such as claims are 0 in most rows.
    n_others, other_rows = len(counts) - 1, counts[1:].sum()
    mostly_distinct = len(counts) > _FEW_VALUES and 2 * n_others > other_rows
    if mostly_distinct or (len(counts) > _MANY_CLASSES and _ROWS_PER_CLASS * n_others > other_rows):
        raise DataError(
            f"The target {target.name!r} has {len(counts):,} different numbers in {counts.sum():,} rows, so it is an "
            f"amount and not a class. For regression use model='regTree' or a regression estimator, such as "
            f"RReliefFexpRank; if the numbers are class codes, put the target in factor(), as in 'factor(y) ~ .'."
        )


def with_known_ids(frame: pd.DataFrame, ids: Iterable[Hashable]) -> pd.DataFrame:
    """The table, marked so that a fit on any of its folds leaves out just these columns of ids."""
    marked = frame.copy(deep=False)
    marked.attrs = {**frame.attrs, KNOWN_IDS: tuple(ids)}
    return marked
