"""The groups and the weights of a table's rows, checked once and matched to the rows that count."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd

from pycorelearn._jit import Bools, Floats, Ints, read_only
from pycorelearn.data.columns import Kind, kind_of, numbers_of
from pycorelearn.data.encode import ColumnRules, encode_training, has_target, target_of
from pycorelearn.data.expression import Expression
from pycorelearn.data.frames import ROW_WEIGHTS, as_series, require_columns
from pycorelearn.data.table import Schema, Table
from pycorelearn.errors import DataError, errors_prefixed


class RowPlaces(NamedTuple):
    """Where the encoded rows stand in the caller's table."""

    labels: pd.Index  # of the whole table
    positions: Ints  # [encoded row]


@dataclass(frozen=True, eq=False)
class RowRoles:
    """For the rows that count: those with a target, and with a weight above 0."""

    places: RowPlaces
    groups: Ints | None  # [row]: from 0 in the order of appearance, which tells nothing of the labels
    weights: Floats | None  # [row]
    group_column: Hashable = None  # if they were given by name
    weight_column: Hashable = None

    @classmethod
    def of(
        cls,
        frame: pd.DataFrame,
        index: pd.Index | None,
        labelled: Bools,
        groups: Any,
        weights: Any,
        *,
        keep_weightless: bool = False,
    ) -> Self:
        """Each of `groups` and `weights` is None, a column's name, or a value for each row. See `own_index`."""
        if ROW_WEIGHTS in frame.columns:
            if weights is not None and not (isinstance(weights, str) and weights == ROW_WEIGHTS):
                raise DataError(
                    f"The table has its own weights, in the column {ROW_WEIGHTS!r}. Drop it to give others."
                )
            weights = ROW_WEIGHTS
        group_column, labels = _by_row("groups", groups, frame, index)
        weight_column, amounts = _by_row("weights", weights, frame, index)
        positions, sizes = np.flatnonzero(labelled), None
        if amounts is not None and len(positions):
            sizes = checked_weights(amounts.iloc[positions])
            counted = (sizes > 0) | keep_weightless
            positions, sizes = positions[counted], read_only(sizes[counted])
        numbers = None if labels is None else _group_numbers(labels.iloc[positions])
        return cls(RowPlaces(frame.index, positions), numbers, sizes, group_column, weight_column)

    @property
    def columns(self) -> tuple[Hashable, ...]:
        """Those that hold groups or weights, and so are no predictors unless a formula names them."""
        return tuple(label for label in (self.group_column, self.weight_column) if label is not None)

    @property
    def n_groups(self) -> int:
        return 0 if self.groups is None else int(self.groups.max()) + 1

    def require_several_groups(self) -> None:
        if self.n_groups == 1:
            raise DataError("groups puts all rows in one group, which leaves none to hold out.")

    def as_given(self, rows: Ints) -> tuple[Any, Any]:
        """The groups and the weights of some rows, in the form in which the caller gave them for all."""
        groups, weights = (
            name if name is not None or values is None else values[rows]
            for name, values in ((self.group_column, self.groups), (self.weight_column, self.weights))
        )
        return groups, weights

    def take(self, rows: Ints) -> Self:
        return replace(
            self,
            places=self.places._replace(positions=self.places.positions[rows]),
            groups=None if self.groups is None else pd.factorize(self.groups[rows])[0],
            weights=None if self.weights is None else read_only(self.weights[rows]),
        )


def encode_with_roles(
    formula: object,
    frame: pd.DataFrame,
    index: pd.Index | None,
    rules: ColumnRules,
    groups: Any,
    weights: Any,
    *,
    regression: bool,
) -> tuple[Schema, Table, RowRoles]:
    """As `encode_training`. Rows of weight 0 go first, so that they leave no level or class behind."""
    labelled = has_target(target_of(formula, frame))
    roles = RowRoles.of(frame, index, labelled, groups, weights, keep_weightless=rules.keep_weightless)
    if len(roles.places.positions) < np.count_nonzero(labelled):
        frame = frame.iloc[np.union1d(roles.places.positions, np.flatnonzero(~labelled))]
    schema, table = encode_training(formula, frame, rules, regression=regression, aside=roles.columns)
    _refuse_target(schema.target, roles)
    return schema, table, roles


def _refuse_target(target: Expression, roles: RowRoles) -> None:
    for role, label in {"groups": roles.group_column, "weights": roles.weight_column}.items():
        if label is not None and label == target.name:
            raise DataError(f"{role} must be another column than the target {label!r}.")


def _by_row(role: str, given: Any, frame: pd.DataFrame, index: pd.Index | None) -> tuple[Hashable, pd.Series | None]:
    """The column's name, if that was given, and the values. `index` is the caller's own, if the table came with one."""
    if given is None:
        return None, None
    if isinstance(given, str) or (isinstance(given, int | np.integer | tuple) and given in frame.columns.tolist()):
        with errors_prefixed(f"{role} must name a column or give a value for each row"):
            require_columns(frame, [given])
        return given.item() if isinstance(given, np.generic) else given, frame[given].rename(role)
    values = as_series(given, role)
    if len(values) != len(frame):
        raise DataError(f"{role} has {len(values):,} values, but the data have {len(frame):,} rows.")
    if isinstance(given, pd.Series) and index is not None and not given.index.equals(index):
        raise DataError(
            f"{role} is a Series with another index than the data, so its values may belong to other rows. "
            f"Reindex it, or give {role}.to_numpy() to pair the rows by position."
        )
    return None, values


def checked_weights(column: pd.Series) -> Floats:
    _refuse_rows(column.isna().to_numpy(), column, "is missing")
    if (kind := kind_of(column)) not in (Kind.NUMERIC, Kind.LOGICAL):
        raise DataError(f"weights must be numbers, but it holds {kind.value}.")
    weights = numbers_of(column)
    _refuse_rows(np.isnan(weights), column, "is missing")
    _refuse_rows(weights < 0, column, "is negative")
    _refuse_rows(np.isinf(weights), column, "is infinite")
    if not weights.any():
        raise DataError("The weights are all zero, which leaves no row.")
    if not (weights.max() < 1e100 and weights[weights > 0].min() > 1e-100):
        raise DataError(
            "weights has values too large or too small to calculate with. Keep them within 1e-100 to 1e100."
        )
    return weights


def _group_numbers(column: pd.Series) -> Ints:
    try:
        numbers = pd.factorize(column)[0].astype(np.int64)
    except TypeError as error:
        raise DataError(f"groups must hold labels, such as text or numbers: {error}.") from error
    _refuse_rows(numbers < 0, column, "is missing")
    return numbers


def _refuse_rows(faulty: Bools, column: pd.Series, fault: str) -> None:
    if faulty.any():
        first = column.index[faulty].tolist()[0]
        raise DataError(f"{column.name} {fault} in {faulty.sum():,} of {len(column):,} rows, first at index {first!r}.")
