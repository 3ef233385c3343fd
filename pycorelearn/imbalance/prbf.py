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
from pycorelearn.data.frames import as_frame, refuse_row_weights
from pycorelearn.data.table import Attribute, Schema, Table
from pycorelearn.data.values import SECONDS_PER_DAY
from pycorelearn.errors import OptionError, listing, suggestion
from pycorelearn.imbalance.generator import LARGEST_ADEQUATE_ERROR, MIN_CLASS_ROWS, RowGenerator
from pycorelearn.imbalance.rows import require_classes
from pycorelearn.random.r_stream import checked_stream, uniforms
from pycorelearn.result import Adequacy

DIRECTIONS = ("real to generated", "generated to real")

_KEEP_CONSTANTS = replace(CORELEARN_RULES, drop_constant=False)


class PRBF:
    """Learn a table, to generate any number of rows like it.

    The model is a mixture of Gaussian components that the classes share, fitted by EM.

    Parameters
    ----------
    formula : str or column label
        What to predict from what: `"y ~ ."` predicts the column `y` from all others, and `"y ~ . - id"` leaves `id`
        out. The label of the target column alone will do too.
    data : DataFrame or array
        The real rows, as for `CoreModel`. At most 5,000 of each class are used.
    components : int, optional
        How many components. By default their number doubles until the check of `adequacy` passes.
    seed : int, optional
        Makes the result repeatable: it draws as after `set_seed(seed)`, but leaves the shared stream alone.
    maxThreads : int
        For the forests of the adequacy check; 0 means all cores.

    Examples
    --------
    >>> import pycorelearn as cl
    >>> generator = cl.imbalance.PRBF("outcome ~ .", cl.example_data(), components=2, seed=1)
    >>> generator
    PRBF with 2 components, fitted on 4,028 rows of 5 columns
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
        """The size of the mixture.

        Returns
        -------
        int
            The number of components.

        Examples
        --------
        >>> import pycorelearn as cl
        >>> generator = cl.imbalance.PRBF("outcome ~ .", cl.example_data(), components=2, seed=1)
        >>> generator.components
        2
        """
        return self._generator.n_components

    @property
    def weights(self) -> pd.DataFrame:
        """How much each class draws on each component.

        Returns
        -------
        DataFrame
            The mixing weights, with a row for each class and a column for each component.

        Examples
        --------
        >>> import pycorelearn as cl
        >>> generator = cl.imbalance.PRBF("outcome ~ .", cl.example_data(), components=2, seed=1)
        >>> generator.weights.shape
        (2, 2)
        """
        weights = pd.DataFrame(self._generator.mixture.weights, index=list(self._generator.schema.classes), copy=True)
        return weights.iloc[np.flatnonzero(self._generator.real.class_counts())]

    def sample(self, rows: int | Mapping[Hashable, int], *, seed: int | None = None) -> pd.DataFrame:
        """Generate new rows.

        Parameters
        ----------
        rows : int or mapping
            How many of every class, or a number for each class.
        seed : int, optional
            Makes the result repeatable: it draws as after `set_seed(seed)`, but leaves the shared stream alone.

        Returns
        -------
        DataFrame
            The rows in random order, with the target last.

        Examples
        --------
        >>> import pycorelearn as cl
        >>> generator = cl.imbalance.PRBF("outcome ~ .", cl.example_data(), components=2, seed=1)
        >>> generator.sample({"relapse": 10, "remission": 990}, seed=1)["outcome"].value_counts().to_dict()
        {'remission': 990, 'relapse': 10}
        """
        counts = self._counts(rows)
        return decode(self._generator.schema, self._generator.draw(counts, np.random.default_rng(_drawn_seed(seed))))

    def adequacy(self, *, seed: int | None = None) -> Adequacy:
        """Check the generated rows against the real ones.

        A forest is trained on the real rows and tested on as many generated ones, and the reverse.

        Parameters
        ----------
        seed : int, optional
            Makes the result repeatable: it draws as after `set_seed(seed)`, but leaves the shared stream alone.

        Returns
        -------
        Adequacy
            The `errors`, by direction and class, and whether the model is `adequate`: none is above 0.15.

        Examples
        --------
        >>> import pycorelearn as cl
        >>> generator = cl.imbalance.PRBF("outcome ~ .", cl.example_data(), components=2, seed=1)
        >>> generator.adequacy(seed=1).errors.index.tolist()
        ['real to generated', 'generated to real']
        """
        errors = self._generator.errors(np.random.default_rng(_drawn_seed(seed)), self._threads)
        frame = pd.DataFrame(errors, index=DIRECTIONS, columns=list(self._generator.schema.classes)).dropna(axis=1)
        return Adequacy(errors=frame, adequate=bool(np.nanmax(errors) <= LARGEST_ADEQUATE_ERROR))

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
    refuse_row_weights(frame := as_frame(data), "The generator")
    schema, table = encode_training(formula, frame, _KEEP_CONSTANTS, regression=False)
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
