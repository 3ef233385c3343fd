"""scikit-learn's X and y as the one table that `CoreModel` takes. A DataFrame keeps its types."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.utils import check_array, check_consistent_length, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import validate_data

from pycorelearn._jit import Floats, Ints
from pycorelearn.data.columns import sort_labels
from pycorelearn.data.costs import finite_floats
from pycorelearn.data.false_categories import refuse_amounts
from pycorelearn.data.frames import as_frame, as_series, dense, is_sparse
from pycorelearn.errors import DataError, listing


def predictors(estimator: Any, X: Any, *, reset: bool) -> pd.DataFrame:
    """X, checked against what the estimator was fitted on, with its columns named as `column_names` says."""
    is_table = hasattr(X, "columns")
    checked = X if is_table else _as_array(dense(X) if is_sparse(X) else X, estimator)
    validate_data(estimator, checked, reset=reset, skip_check_array=True)
    frame = as_frame(X) if is_table else pd.DataFrame(checked, copy=False)
    if not frame.shape[1]:
        raise DataError("X has no columns.")
    return frame.set_axis(column_names(estimator), axis="columns")


def column_names(estimator: Any) -> list[str]:
    names = getattr(estimator, "feature_names_in_", None)
    return [f"x{i}" for i in range(estimator.n_features_in_)] if names is None else list(names)


def _as_array(X: Any, estimator: Any) -> NDArray[Any]:
    """Floats, unless there is text. NumPy would turn the numbers of a list into text too."""
    cells = np.array(X, dtype=object) if isinstance(X, list | tuple) else X
    kind = cells.dtype.kind if isinstance(cells, np.ndarray) else ""
    if kind == "U" or (kind == "O" and any(isinstance(cell, str) for cell in cells.flat)):
        return check_array(cells, dtype=None, ensure_all_finite=False, estimator=estimator)
    return check_array(X, dtype=np.float64, ensure_all_finite="allow-nan", estimator=estimator)


def with_target(frame: pd.DataFrame, target: Any, y: Any) -> tuple[Hashable, pd.DataFrame]:
    """The label of the target, which is y's name if that is free, and the table with the target last."""
    check_consistent_length(frame, target)
    name = y.name if isinstance(getattr(y, "name", None), str) and y.name else "y"
    while name in frame.columns:
        name += "_"
    table = pd.concat([frame, pd.Series(target, index=frame.index, name=name)], axis="columns")
    table.attrs = frame.attrs
    return name, table


def row_roles(sample_weight: Any, groups: Any) -> dict[str, Any]:
    """As keywords of `CoreModel`. scikit-learn pairs rows by position, whatever their index."""
    given = {"weights": sample_weight, "groups": groups}
    return {name: values if values is None else np.asarray(values) for name, values in given.items()}


def target_values(y: Any, estimator: Any) -> NDArray[Any]:
    if y is None:
        raise DataError(f"{type(estimator).__name__} requires y to be passed, but the target y is None.")
    values = column_or_1d(y, warn=True)
    if n_missing := np.count_nonzero(pd.isna(values)):
        raise DataError(f"y contains NaN: it is missing in {n_missing:,} of its {len(values):,} rows.")
    return check_array(values, dtype=None, ensure_2d=False, input_name="y", estimator=estimator)


@dataclass(frozen=True, eq=False)
class TargetClasses:
    """scikit-learn wants the classes that occur, as NumPy sorts them. A model has a categorical's own, or R's order."""

    occurring: NDArray[Any]
    declared: list[Hashable]
    positions: Ints  # of the occurring ones among the declared

    @classmethod
    def of(cls, y: Any, estimator: Any) -> tuple[Self, pd.Categorical]:
        """The classes, and the target as the model gets it."""
        values = target_values(y, estimator)
        check_classification_targets(values)
        occurring, codes = np.unique(values, return_inverse=True)
        declared, labels = _declared_categories(y), occurring.tolist()
        if declared is None:
            refuse_amounts(pd.Series(values, name="y"))
            declared = sort_labels(labels)
        position_of = {label: position for position, label in enumerate(declared)}
        positions = np.array([position_of[label] for label in labels])
        return cls(occurring, declared, positions), pd.Categorical.from_codes(positions[codes], declared)

    def costs(self, given: Any) -> Floats | None:
        """The cost matrix in the model's order. A class that does not occur is never worth predicting."""
        if given is None:
            return None
        own = self._among_occurring(given)
        costs = np.full((len(self.declared),) * 2, 2 * np.abs(own).max() + 1)
        costs[:, self.positions] = 0
        costs[np.ix_(self.positions, self.positions)] = own
        return costs

    def _among_occurring(self, given: Any) -> Floats:
        labels = self.occurring.tolist()
        if isinstance(given, pd.DataFrame):
            if all(axis.is_unique and set(labels) <= set(axis) for axis in given.axes):
                return finite_floats(given.reindex(index=labels, columns=labels), "cost_matrix")
            if not all(isinstance(axis, pd.RangeIndex) for axis in given.axes):
                raise DataError(f"The rows and the columns of cost_matrix must name each of {listing(labels)} once.")
        matrix = finite_floats(given, "cost_matrix")
        if matrix.shape != (len(labels), len(labels)):
            raise DataError(
                f"cost_matrix needs a row and a column for each of the classes {listing(labels)}, but its shape is "
                f"{matrix.shape}. A DataFrame that is labelled by class may have more."
            )
        return matrix


def _declared_categories(y: Any) -> list[Hashable] | None:
    if hasattr(y, "columns"):
        y = as_frame(y).iloc[:, 0]
    elif hasattr(y, "to_frame"):
        y = as_series(y, "y")
    dtype = getattr(y, "dtype", None)
    return dtype.categories.to_numpy().tolist() if isinstance(dtype, pd.CategoricalDtype) else None
