"""`save` and `load`, for any registered model. docs/saved-models.md describes the format."""

import dataclasses
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from pycorelearn import plugins
from pycorelearn.api.core_model import CoreModel, model_named, require_model
from pycorelearn.api.forests import require_forest
from pycorelearn.api.kept_rows import without_rows
from pycorelearn.checks import BOOLEAN
from pycorelearn.data.costs import encode_costs
from pycorelearn.data.table import Schema, Table
from pycorelearn.errors import CoreLearnError, DataError, PluginError, require_intact, warn
from pycorelearn.evaluation.log_linear import Calibration
from pycorelearn.io.disk import FilePath, reading, replacing
from pycorelearn.io.model_file.archive import read_archive, write_archive
from pycorelearn.io.model_file.records import Decoder, Encoder
from pycorelearn.io.model_file.schema_checks import check_schema
from pycorelearn.models.contract import Model
from pycorelearn.models.forest import Forest
from pycorelearn.models.forest.ensemble import Ensemble
from pycorelearn.models.forest.r_format import ForestFromR
from pycorelearn.options.resolve import check_options
from pycorelearn.options.table import options_of


@dataclass(frozen=True)
class Description:
    """All that a CoreModel holds besides its fitted part. It has no arrays, so that JSON alone can hold it."""

    model: str
    options: dict[str, Any]
    schema: Schema
    class_counts: tuple[int, ...]
    n_rows: int
    mean_target: float = 0.0
    decision_costs: tuple[tuple[float, ...], ...] | None = None
    calibration: Calibration | None = None

    @classmethod
    def of(cls, model: CoreModel) -> Self:
        costs = None if model.decision_costs is None else tuple(map(tuple, model.decision_costs.tolist()))
        counts = tuple(model.class_counts.tolist())
        options = {name: _plain_option(value) for name, value in model.options.items()}
        mean = model.avgTrainPrediction
        return cls(model.model, options, model.schema, counts, model.n_rows, mean, costs, model.calibration)

    def with_fitted(self, fitted: Model) -> CoreModel:
        """The CoreModel, once it is certain that the parts fit each other."""
        self._check(fitted)
        model = CoreModel.__new__(CoreModel)
        model.model, model.schema, model.fitted = self.model, self.schema, fitted
        model.options = self.options | self._prediction_options(fitted)
        model.class_counts, model.n_rows = np.array(self.class_counts, dtype=np.int64), self.n_rows
        model.avgTrainPrediction, model.calibration = self.mean_target, self.calibration
        model.decision_costs = None if self.decision_costs is None else encode_costs(self.decision_costs, model.classes)
        return model

    def _check(self, fitted: Model) -> None:
        check_schema(self.schema)
        n_classes = len(self.schema.classes)
        require_intact(fitted.regression == (n_classes == 0) and len(self.class_counts) == n_classes, "its classes")
        require_intact(self.n_rows > 0 and min(self.class_counts, default=0) >= 0, "its counts of rows")
        if self.calibration is not None:
            self.calibration.check(n_classes)
        try:
            with warnings.catch_warnings(action="ignore"):
                fitted.check(self.schema)
        except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
            if isinstance(error, CoreLearnError):
                raise
            # An array of the wrong rank or type can trip a check before it comes to a verdict.
            raise DataError(f"The model is damaged: its arrays do not fit each other ({error}).") from error

    def _prediction_options(self, fitted: Model) -> dict[str, Any]:
        """Only these are acted on again. The others are a record, and may name a plugin that is no longer there."""
        known = options_of(fitted.PredictionSettings)
        given = {name: value for name, value in self.options.items() if name in known}
        return check_options(given, fitted.PredictionSettings, subject=f"a {fitted.title}")


def _plain_option(value: Any) -> Any:
    """A function or an object, such as a sampler, did its work in the fit. Only its name is noted."""
    if value is None or isinstance(value, str | int | float | tuple | list | dict | np.generic):
        return value
    return f"<{getattr(value, '__name__', type(value).__name__)}>"


class _ModelEncoder(Encoder):
    def encode(self, value: Any) -> Any:
        if isinstance(value, Table):  # the rows without a target matter only while fitting, so they stay private
            value = dataclasses.replace(value, unlabelled=value.unlabelled[:, :0])
        return super().encode(value)


def save(model: CoreModel, path: FilePath, training_rows: bool = False) -> None:
    """Write a model to one file. An existing file is replaced only once the new one is complete."""
    if not BOOLEAN("training_rows", training_rows):
        model = without_rows(require_model(model, "save"))
    elif isinstance(require_model(model, "save").fitted, Ensemble):
        require_forest(model, "training_rows=True")
    else:
        warn(f"training_rows has no effect on a {model.fitted.title}, which keeps only what it predicts from.")
    encoder = _ModelEncoder()
    try:
        description = Description.of(model)
        content = {"description": encoder.encode(description), "fitted": encoder.encode(model.fitted)}
        _restore(content, encoder.arrays)  # never write a file that cannot be loaded
    except DataError as error:
        raise DataError(f"This {model.model!r} model cannot be saved: {error}") from error
    with replacing(path) as file:
        write_archive(file, content, encoder.arrays)


def load(path: FilePath, *, data: Any = None) -> CoreModel:
    """The model that `model.save` wrote. Nothing in the file is run, and it is checked before it is used.

    Args:
        data: A forest's training table, to give it back the rows that `rfAttrEval` and the proximities need.
    """
    with reading(path) as file:
        model = _restore(*read_archive(file))
    if data is not None and not isinstance(model.fitted, Ensemble):
        warn(f"data has no effect on a {model.fitted.title}, whose file holds all that it needs.")
        return model
    return model if data is None else model.with_training_rows(data)


def _restore(content: dict[str, Any], arrays: Sequence[NDArray[Any]]) -> CoreModel:
    decoder = Decoder(arrays)
    try:
        description = decoder.decode(content.get("description"), Description, "its description")
        fitted = decoder.decode(content.get("fitted"), _fitted_type(description.model), "its fitted part")
    except RecursionError as error:
        raise DataError("The model is damaged: its parts are nested too deeply.") from error
    return description.with_fitted(fitted)


def _fitted_type(name: str) -> Any:
    if name not in plugins.models:
        raise PluginError(
            f"The saved model is of the kind {name[:60]!r}, which is not registered. "
            f"Install or import the plugin that defines it, or upgrade pycorelearn."
        )
    recipe = model_named(name)[1]
    return recipe | ForestFromR if recipe is Forest else recipe
