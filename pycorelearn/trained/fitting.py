"""From a model's name, its options and a caller's table to a trained model."""

from collections.abc import Hashable, Mapping
from typing import Any

from pycorelearn import plugins
from pycorelearn.checks import SEED, choose
from pycorelearn.data.costs import encode_costs
from pycorelearn.data.encode import encode_training
from pycorelearn.data.frames import as_frame
from pycorelearn.errors import PluginError, warn
from pycorelearn.models.contract import Model, Training
from pycorelearn.options.resolve import build_settings, check_options, warn_idle_fields
from pycorelearn.trained.model import Description, TrainedModel


def model_named(name: Any) -> tuple[str, type[Model]]:
    """A registered model's full name and its class."""
    if not (isinstance(name, str) and name in plugins.models):
        name = choose("model", name, plugins.models.names())
    recipe = plugins.models.get(name)
    if not (isinstance(recipe, type) and issubclass(recipe, Model)):
        raise PluginError(f"The model {name!r} must be a subclass of pycorelearn.extending.Model.")
    return name, recipe


def fit_model(
    formula: Hashable, data: Any, model: str, cost_matrix: Any, seed: int | None, given: Mapping[str, Any]
) -> TrainedModel:
    """The arguments are those of `CoreModel`. All are checked before anything is drawn."""
    name, recipe = model_named(model)
    subject = f"a {recipe.title}"
    options = check_options(given, recipe.Settings, recipe.PredictionSettings, subject=subject)
    settings: Any = build_settings(recipe.Settings, options)
    seed = None if seed is None else SEED("seed", seed)
    frame = as_frame(data)
    schema, table = encode_training(formula, frame, recipe.column_rules, regression=recipe.regression)
    costs = encode_costs(None if recipe.regression else cost_matrix, schema.classes)

    warn_idle_fields(options, recipe.Settings, recipe.idle_fields(settings), recipe.title)
    if cost_matrix is not None and not recipe.uses_costs(settings):
        advice = "" if recipe.regression else " To choose classes by cost, give it to predict."
        warn(f"costMatrix has no effect on fitting {subject} with these options.{advice}")

    fitted = recipe.fit(Training(table, schema, costs, seed, tuple(frame.columns), frame.attrs), settings)
    warn_idle_fields(options, recipe.PredictionSettings, fitted.idle_prediction_fields(), recipe.title)
    return Description.of_table(name, options, schema, table).with_fitted(fitted)
