"""`PRBF`, which learns a table and then draws as many rows like it as are wanted."""

from collections.abc import Hashable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pycorelearn._jit import Floats
from pycorelearn.checks import integer, is_number, refuse
from pycorelearn.data.columns import Kind
from pycorelearn.data.encode import CORELEARN_RULES, encode_training
from pycorelearn.data.table import Attribute, Schema, Table
from pycorelearn.data.values import SECONDS_PER_DAY
from pycorelearn.errors import OptionError, listing, suggestion
from pycorelearn.imbalance.generator import LARGEST_ADEQUATE_ERROR, MIN_CLASS_ROWS, RowGenerator
from pycorelearn.imbalance.rows import require_classes
from pycorelearn.random.r_stream import checked_stream, uniforms
from pycorelearn.result import Result

DIRECTIONS = ("real to generated", "generated to real")

_KEEP_CONSTANTS = replace(CORELEARN_RULES, drop_constant=False)


class PRBF:
    """A generator of rows: Gaussian components shared between the classes, fitted by EM.

    Args:
        formula: A formula, or the label of the target column.
        data: The real rows, as for `CoreModel`. At most 5,000 of each class are used.
        components: How many components. By default their number doubles until the adequacy check passes.
        seed: Draw as after `set_seed(seed)`, but leave the shared stream alone.
        maxThreads: For the forests of the adequacy check; 0 means all cores.
    """

    def __init__(
        self,
        formula: Hashable,
        data: Any,
        *,
        components: int | None = None,
        seed: int | None = None,
        maxThreads: int = 0,
    ) -> None:
        self._threads = integer(0)("maxThreads", maxThreads)
        components = integer(1).optional("components", components)
        schema, table = encode_whole(formula, data)
        require_classes(table.class_counts(), schema.classes, MIN_CLASS_ROWS, "the generator")
        self._generator = RowGenerator.fit(schema, table, components, _drawn_seed(seed), self._threads)

    @property
    def components(self) -> int:
        return self._generator.n_components

    @property
    def weights(self) -> pd.DataFrame:
        """The mixing weights, with a row for each class and a column for each component."""
        weights = pd.DataFrame(self._generator.mixture.weights, index=list(self._generator.schema.classes), copy=True)
        return weights.iloc[np.flatnonzero(self._generator.real.class_counts())]

    def sample(self, rows: int | Mapping[Hashable, int], *, seed: int | None = None) -> pd.DataFrame:
        """New rows in random order: `rows` of every class, or as many as a mapping from class to number says."""
        counts = self._counts(rows)
        return decode(self._generator.schema, self._generator.draw(counts, np.random.default_rng(_drawn_seed(seed))))

    def adequacy(self, *, seed: int | None = None) -> Result:
        """Train a forest on the real rows and test it on as many generated ones, and the reverse.

        Returns the `errors`, by direction and class, and whether the model is `adequate`: none is above 0.15.
        """
        errors = self._generator.errors(np.random.default_rng(_drawn_seed(seed)), self._threads)
        frame = pd.DataFrame(errors, index=DIRECTIONS, columns=list(self._generator.schema.classes)).dropna(axis=1)
        return Result(errors=frame, adequate=bool(np.nanmax(errors) <= LARGEST_ADEQUATE_ERROR))

    def __repr__(self) -> str:
        real = self._generator.real
        return f"PRBF with {self.components} components, fitted on {real.n_rows:,} rows of {real.n_attributes} columns"

    def _counts(self, rows: Any) -> list[int]:
        known = self.weights.index.tolist()
        if is_number(rows):
            rows = dict.fromkeys(known, rows)
        if not isinstance(rows, Mapping | pd.Series):
            refuse("rows", rows, "a number, or a mapping from class to number")
        wanted = dict(rows.items())
        if unknown := [label for label in wanted if label not in known]:
            hint = suggestion(unknown[0], known) or f" The classes are {listing(known)}."
            raise OptionError(f"The generator has seen no row of the class {unknown[0]!r}.{hint}")
        return [integer(0)("rows", wanted.get(label, 0)) for label in self._generator.schema.classes]


def encode_whole(formula: Hashable, data: Any) -> tuple[Schema, Table]:
    """As for a forest, but with the constant columns, which generated rows should have too."""
    schema, table = encode_training(formula, data, _KEEP_CONSTANTS, regression=False)
    if not table.n_attributes:
        raise OptionError("No column has any value to learn from.")
    return schema, replace(table, unlabelled=table.unlabelled[:, :0])


def decode(schema: Schema, table: Table) -> pd.DataFrame:
    """An encoded table in the user's names and labels, with the target last."""
    pairs = sorted(zip(schema.attributes, table.values, strict=True), key=lambda pair: pair[0].position)
    columns = {attribute.name: _decode_column(attribute, values) for attribute, values in pairs}
    return pd.DataFrame(columns | {schema.target.name: pd.Categorical.from_codes(table.target, list(schema.classes))})


def _decode_column(attribute: Attribute, values: Floats) -> Any:
    if attribute.kind in (Kind.NOMINAL, Kind.ORDERED):
        codes = np.nan_to_num(values - (not attribute.nominal), nan=-1).astype(np.int64)
        return pd.Categorical.from_codes(codes, list(attribute.levels), ordered=attribute.kind is Kind.ORDERED)
    if attribute.kind is Kind.LOGICAL:
        return pd.array(values, dtype="boolean")
    if attribute.kind in (Kind.DATE, Kind.DURATION):
        convert = pd.to_datetime if attribute.kind is Kind.DATE else pd.to_timedelta
        return convert(values * (SECONDS_PER_DAY / attribute.units_per_day), unit="s")
    return values


def _drawn_seed(seed: int | None) -> int:
    """A seed for NumPy's generator from R's stream, so that `set_seed` rules these draws too."""
    return int(uniforms(checked_stream(seed), 1)[0] * 2**32)
