"""Weka's ways to test a tree: on a table, on the rest of a split, and by cross-validation."""

import math
import warnings
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from pycorelearn._jit import Floats, Ints
from pycorelearn._jobs import progress
from pycorelearn.api.core_model import CoreModel
from pycorelearn.data.columns import labels_of
from pycorelearn.data.encode import encode_new
from pycorelearn.data.frames import ROW_WEIGHTS
from pycorelearn.data.labelled_rows import labelled_rows
from pycorelearn.errors import CoreLearnWarning, DataError, OptionError, errors_prefixed
from pycorelearn.evaluation.weka.rows import PredictedRows
from pycorelearn.models.c45.folds import cross_validation
from pycorelearn.random.java import JavaRandom
from pycorelearn.trees.smoothing import smoothing_priors


def predicted_rows(model: CoreModel, table: pd.DataFrame, training: pd.DataFrame | None) -> PredictedRows:
    trained, positions = model.trained, np.arange(len(table))
    true = _classes(model, table)
    probabilities = trained.predict(encode_new(model.schema, table)[0])
    # Weka's evaluation takes the first of the largest probabilities, without the tolerance of its trees.
    predicted = trained.choose_classes(probabilities) if trained.has_decision_rule else probabilities.argmax(axis=1)
    baseline = np.broadcast_to(np.nan if training is None else _priors(model, training), probabilities.shape)
    return PredictedRows(positions, positions + 1, _weights(table), true, predicted, probabilities, baseline)


def split_rows(n_rows: int, percentage: float, seed: int | None) -> tuple[Ints, Ints]:
    """The training rows and the test rows. Without a seed they keep their order."""
    n_training = math.floor(n_rows * percentage / 100 + 0.5)
    if not 0 < n_training < n_rows:
        lacking = "test" if n_training else "train"
        raise OptionError(f"-split-percentage {percentage:g} leaves none of the {n_rows:,} rows to {lacking} on.")
    rows = np.arange(n_rows) if seed is None else JavaRandom(seed).shuffled(np.arange(n_rows))
    return rows[:n_training], rows[n_training:]


@dataclass(frozen=True, eq=False)
class Learner:
    """A classifier with its flags, and the training table."""

    kind: str
    options: str
    data: pd.DataFrame
    target: Hashable

    def fit(self, rows: pd.DataFrame) -> CoreModel:
        return CoreModel(self.target, rows, model=self.kind, weka=self.options)

    def split(self, train: Ints, test: Ints) -> PredictedRows:
        return self._held_out([("On the training part of the split", train, test)])

    def cross_validated(self, n_folds: int, seed: int) -> PredictedRows:
        folds = cross_validation(labels_of(self.data[self.target])[0], n_folds, seed)
        return self._held_out(
            (f"In fold {number} of the cross-validation", *fold)
            for number, fold in enumerate(progress(folds, total=n_folds, unit="folds"), start=1)
        )

    def _held_out(self, parts: Iterable[tuple[str, Ints, Ints]]) -> PredictedRows:
        data, results = self.data.copy(deep=False), []
        data[self.target] = pd.Categorical.from_codes(*labels_of(data[self.target]))  # every part has all classes
        # The fit on all rows has given every warning already.
        with warnings.catch_warnings(action="ignore", category=CoreLearnWarning):
            for where, train, test in parts:
                with errors_prefixed(where):
                    training = data.iloc[train]
                    results.append(
                        predicted_rows(self.fit(training), data.iloc[test], training)._replace(positions=test)
                    )
        return PredictedRows.joined(results)


def _classes(model: CoreModel, table: pd.DataFrame) -> Ints:
    """-1 for a row without a class."""
    labelled, classes = labelled_rows(replace(model.schema, attributes=()), table), np.full(len(table), -1)
    classes[labelled.positions] = labelled.classes
    return classes


def _priors(model: CoreModel, training: pd.DataFrame) -> Floats:
    classes = _classes(model, training)
    return smoothing_priors(np.bincount(classes + 1, _weights(training), len(model.classes) + 1)[1:])


def _weights(table: pd.DataFrame) -> Floats:
    if ROW_WEIGHTS not in table.columns:
        return np.ones(len(table))
    weights = pd.to_numeric(table[ROW_WEIGHTS], errors="coerce").to_numpy(np.float64, na_value=np.nan)
    if len(faulty := np.flatnonzero(~np.isfinite(weights) | (weights < 0))):
        raise DataError(f"The weight of row {faulty[0] + 1:,} is not a number from 0.")
    return weights
