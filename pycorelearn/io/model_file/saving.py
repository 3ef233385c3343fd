"""Saving and loading any registered model. docs/saved-models.md describes the format."""

import io
import warnings
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pycorelearn import plugins
from pycorelearn.checks import BOOLEAN
from pycorelearn.data.table import Table
from pycorelearn.errors import DataError, OptionError, PluginError, errors_prefixed, listing, require_intact, warn
from pycorelearn.io.disk import FilePath, damage_reported, opened, replacing
from pycorelearn.io.model_file.archive import read_archive, write_archive
from pycorelearn.io.model_file.encoding import Decoder, Encoder
from pycorelearn.io.model_file.schema_checks import check_schema
from pycorelearn.models.auto import AutoForest
from pycorelearn.models.contract import Model
from pycorelearn.models.forest import Forest
from pycorelearn.models.forest.bagged import HOW_TO_GET_ROWS
from pycorelearn.models.forest.ensemble import Ensemble, ForestTree
from pycorelearn.models.forest.r_format import ForestFromR
from pycorelearn.options.resolve import check_options
from pycorelearn.options.table import OPTIONS, options_of
from pycorelearn.trained.fitting import model_named
from pycorelearn.trained.forests import require_forest
from pycorelearn.trained.kept_rows import without_rows
from pycorelearn.trained.model import Description, TrainedModel


def stored_description(model: TrainedModel) -> Description:
    options = {name: _plain_option(value) for name, value in model.options.items()}
    return replace(model.without_fitted(), options=options)


def assembled(description: Description, fitted: Model) -> TrainedModel:
    """The model of parts from a file, once it is certain that they fit each other."""
    _check_parts(description, fitted)
    # Only prediction options are acted on again. The others are a record, and may name a plugin that is gone.
    options, known = description.options, options_of(fitted.PredictionSettings)
    _refuse_lost_options(description, fitted)
    given = {name: value for name, value in options.items() if name in known}
    checked = check_options(given, fitted.PredictionSettings, subject=f"a {fitted.title}")
    model = replace(description, options=options | checked).with_fitted(fitted)
    return model.with_costs(description.decision_costs)


def _refuse_lost_options(description: Description, fitted: Model) -> None:
    """A saved option that a plugin no longer takes may be one of its prediction settings under an earlier name."""
    lost = description.options.keys() - options_of(fitted.Settings, fitted.PredictionSettings).keys()
    unset = options_of(fitted.PredictionSettings).keys() - description.options.keys() - OPTIONS.keys()
    if lost and unset:
        raise PluginError(
            f"The model was saved with {listing(sorted(lost))}, which the plugin {description.model!r} no longer "
            f"takes, and would predict with the default of {listing(sorted(unset))}. Give the plugin's setting its "
            f"saved name again; extending.FromOption does so for one of pycorelearn's options."
        )


def _check_parts(description: Description, fitted: Model) -> None:
    check_schema(description.schema)
    n_classes, counts = len(description.classes), description.class_counts
    require_intact(fitted.regression == (n_classes == 0) and len(counts) == n_classes, "its classes")
    require_intact(description.n_rows > 0 and min(counts, default=0) >= 0, "its counts of rows")
    totals = description.totals
    require_intact(len(totals) == n_classes and (np.isfinite(totals) & (totals >= 0)).all(), "its classes' weights")
    require_intact(n_classes or description.decision_costs is None, "its decision costs")
    if description.calibration is not None:
        description.calibration.check(n_classes)
    if description.assessment is not None:
        description.assessment.check(n_classes)
    # An array of the wrong rank or type can make the check itself fail.
    with (
        damage_reported("The model is damaged: its arrays do not fit each other"),
        warnings.catch_warnings(action="ignore"),
    ):
        fitted.check(description.schema)


def _plain_option(value: Any) -> Any:
    """A function or an object, such as a sampler, did its work in the fit. Only its name is noted."""
    if value is None or isinstance(value, str | int | float | tuple | list | dict | np.generic):
        return value
    return f"<{getattr(value, '__name__', type(value).__name__)}>"


class _ModelEncoder(Encoder):
    def encode(self, value: Any) -> Any:
        if isinstance(value, Table):  # the rows without a target matter only while fitting, so they stay private
            value = replace(value, unlabelled=value.unlabelled[:, :0])
        return super().encode(value)


def save_model(model: TrainedModel, path: FilePath, training_rows: bool = False) -> None:
    """Write a model to one file. An existing file is replaced only once the new one is complete."""
    if not BOOLEAN("training_rows", training_rows):
        model = without_rows(model)
    elif isinstance(model.fitted, AutoForest):
        if model.fitted.rows is None:
            raise OptionError(f"training_rows=True needs the training rows. {HOW_TO_GET_ROWS}")
    elif isinstance(model.fitted, Ensemble):
        require_forest(model, "training_rows=True")
    else:
        warn(f"training_rows has no effect on a {model.fitted.title}, which keeps only what it predicts from.")
    with errors_prefixed(f"This {model.model!r} model cannot be saved", DataError):
        parts = _encoded(model)
        _restore(*parts)  # never write a file that cannot be loaded
    with replacing(path) as file:
        write_archive(file, *parts)


def _encoded(model: TrainedModel) -> tuple[dict[str, Any], Sequence[NDArray[Any]]]:
    encoder = _ModelEncoder()
    content = {"description": encoder.encode(stored_description(model)), "fitted": encoder.encode(model.fitted)}
    return content, encoder.arrays


def model_bytes(model: TrainedModel) -> bytes:
    """A file's content without training rows, made as cheaply as may be: the R package does so after every fit."""
    write_archive(file := io.BytesIO(), *_encoded(without_rows(model, assessed=False)))
    return file.getvalue()


def model_from_bytes(content: bytes) -> TrainedModel:
    return _restore(*read_archive(io.BytesIO(content)))


def load_model(path: FilePath) -> TrainedModel:
    with opened(path) as file:
        return _restore(*read_archive(file))


def _restore(content: dict[str, Any], arrays: Sequence[NDArray[Any]]) -> TrainedModel:
    decoder = Decoder(arrays)
    try:
        description = decoder.decode(content.get("description"), Description, "its description")
        fitted = decoder.decode(content.get("fitted"), _fitted_type(description.model), "its fitted part")
    except RecursionError as error:
        raise DataError("The model is damaged: its parts are nested too deeply.") from error
    return assembled(description, fitted)


def _fitted_type(name: str) -> Any:
    if name not in plugins.models:
        raise PluginError(
            f"The saved model is of the kind {name[:60]!r}, which is not registered. "
            f"Install or import the plugin that defines it, or upgrade pycorelearn."
        )
    model_class = model_named(name)[1]
    return model_class | ForestFromR | ForestTree if model_class is Forest else model_class
