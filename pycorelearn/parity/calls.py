"""A call of CORElearn, reduced to the facts that decide which listed differences apply to it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from pycorelearn.data.columns import Kind, kind_of, labels_of, numbers_of, seconds_of
from pycorelearn.data.false_categories import holds_ids

FITS = ("CoreModel", "cvCoreModel")


@dataclass(frozen=True)
class Column:
    """script/describe.R gives the same of an R vector."""

    name: str
    kind: str  # "number", "logical", "text", "factor" or "ordered"
    rows: int = 0
    missing: int = 0
    distinct: int = 0
    levels: tuple[str, ...] = ()  # in the order in which R numbers them
    unused: tuple[str, ...] = ()
    ids: bool = False
    quantiles: tuple[float, ...] = (math.nan,) * 5  # of numbers: the least, the three quartiles and the largest

    @property
    def has_labels(self) -> bool:
        return self.kind in ("text", "factor", "ordered")

    @property
    def used(self) -> set[str]:
        return set(self.levels) - set(self.unused)

    @property
    def span(self) -> float:
        return self.quantiles[-1] - self.quantiles[0]

    @property
    def size(self) -> float:
        return max(-self.quantiles[0], self.quantiles[-1])


def column_of(name: object, values: pd.Series) -> Column:
    kind, counts = kind_of(values), (len(values), int(values.isna().sum()), values.nunique())
    if kind in (Kind.NOMINAL, Kind.ORDERED):
        codes, labels = labels_of(values)
        levels, used = tuple(map(str, labels)), set(np.unique(codes).tolist())
        unused = tuple(level for code, level in enumerate(levels) if code not in used)
        in_r = "ordered" if kind is Kind.ORDERED else "factor" if values.dtype == "category" else "text"
        return Column(str(name), in_r, *counts, levels, unused, holds_ids(values))
    if not (known := values.dropna()).size:
        return Column(str(name), "logical", *counts)
    numbers = seconds_of(known) if kind in (Kind.DATE, Kind.DURATION) else numbers_of(known)
    quantiles = tuple(np.quantile(numbers, np.linspace(0, 1, 5), method="inverted_cdf").tolist())
    return Column(str(name), "logical" if kind is Kind.LOGICAL else "number", *counts, quantiles=quantiles)


@dataclass(frozen=True)
class Call:
    function: str  # a method goes by its generic, such as "predict"
    arguments: Mapping[str, Any] = field(default_factory=dict)  # those that are single values, options included
    # The other arguments, by name. "frame" is what a formula makes of the data, with the target first.
    tables: Mapping[str, tuple[Column, ...]] = field(default_factory=dict)
    # What only the formula, the fitted model or the results can tell. A fact that is absent is unknown.
    facts: Mapping[str, bool] = field(default_factory=dict)
    fit: "Call | None" = None  # the call that made the model which this one is given

    def option(self, name: str, default: Any = None) -> Any:
        return self.arguments.get(name, self.fit.option(name, default) if self.fit else default)

    def given(self, name: str) -> bool:
        return name in self.arguments or name in self.tables

    def columns(self, *names: str) -> tuple[Column, ...]:
        return tuple(column for name in names for column in self.tables.get(name, ()))

    @property
    def model(self) -> str:
        if self.fit:
            return self.fit.model
        return str(self.option("model", "rf")) if self.function in FITS else ""

    @property
    def estimator(self) -> str:
        """The one that scores columns in this call, if any does."""
        if self.model == "regTree":
            return str(self.option("selectionEstimatorReg", "RReliefFexpRank"))
        if self.model in ("rf", "rfNear", "tree"):
            return str(self.option("selectionEstimator", "MDL"))
        return str(self.option("estimator", ""))

    @property
    def target(self) -> Column:
        return next(iter(self.columns("correctClass", "trueProb", "frame")), Column("", ""))

    @property
    def predictors(self) -> tuple[Column, ...]:
        return self.fit.predictors if self.fit else self.columns("frame")[1:]

    @property
    def trained_and_new(self) -> list[tuple[Column, Column]]:
        """Each predictor beside its column in the rows to predict, if that has any value."""
        new = {column.name: column for column in self.columns("newdata", "dataset") if column.distinct}
        return [(column, new[column.name]) for column in self.predictors if column.name in new]
