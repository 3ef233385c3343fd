"""From a model's name, its options and a caller's table to a trained model."""

from collections.abc import Hashable, Mapping
from dataclasses import replace
from typing import Any

import pandas as pd

from pycorelearn import plugins
from pycorelearn.checks import SEED, choose
from pycorelearn.data.costs import encode_costs
from pycorelearn.data.frames import ROW_WEIGHTS, WEIGHTED, as_frame, own_index
from pycorelearn.data.row_roles import encode_with_roles
from pycorelearn.errors import NotSupportedError, OptionError, PluginError, listing, warn
from pycorelearn.models.contract import Model
from pycorelearn.models.training import Training
from pycorelearn.options.resolve import build_settings, check_options, warn_idle_fields
from pycorelearn.options.table import options_of
from pycorelearn.trained.decision_rules import self_calibrated
from pycorelearn.trained.model import Description, TrainedModel
from pycorelearn.trees.smoothing import HIERARCHICAL


def model_named(name: Any) -> tuple[str, type[Model]]:
    """A registered model's full name and its class."""
    if not (isinstance(name, str) and name in plugins.models):
        name = choose("model", name, plugins.models.names())
    model_class = plugins.models.get(name)
    if not (isinstance(model_class, type) and issubclass(model_class, Model)):
        raise PluginError(f"The model {name!r} must be a subclass of pycorelearn.extending.Model.")
    return name, model_class


def model_options(model_class: type[Model], given: Mapping[str, Any]) -> dict[str, Any]:
    """The options for fitting and predicting, checked."""
    subject = f"a {model_class.title}"
    options = check_options(given, model_class.Settings, model_class.PredictionSettings, subject=subject)
    if options.get("smoothingType") == HIERARCHICAL and not model_class.is_forest:
        raise OptionError(f"smoothingType={HIERARCHICAL!r} is for forests, not for {subject}.")
    return options


def fit_weighs_costs(model: str, options: Mapping[str, Any]) -> bool:
    """Whether a cost matrix changes a fit with these options. Any that are not for fitting are passed over."""
    model_class = model_named(model)[1]
    known = options_of(model_class.Settings)
    checked = {name: known[name].check.optional(name, value) for name, value in options.items() if name in known}
    return model_class.uses_costs(build_settings(model_class.Settings, checked))


def require_roles(model_class: type[Model], frame: pd.DataFrame, groups: Any, weights: Any) -> None:
    """Refuse groups and weights that the model would ignore."""
    if groups is not None and not model_class.takes_groups:
        raise NotSupportedError(
            f"A {model_class.title} holds out no rows, and so has no use for groups. Give them to cvCoreModel, "
            f"or fit one of {_models_that('takes_groups')}."
        )
    if (weights is not None or ROW_WEIGHTS in frame.columns) and not model_class.takes_weights:
        source = "" if weights is not None else f", which the table has in its column {ROW_WEIGHTS!r}"
        raise NotSupportedError(
            f"A {model_class.title} cannot take row weights{source}. These can: {_models_that('takes_weights')}."
        )


def _models_that(ability: str) -> str:
    return listing((name for name in plugins.models.names() if getattr(plugins.models.get(name), ability, False)), 20)


def fit_model(
    formula: Hashable,
    data: Any,
    model: str,
    cost_matrix: Any,
    seed: int | None,
    given: Mapping[str, Any],
    groups: Any = None,
    weights: Any = None,
    *,
    groups_for_folds: bool = False,
) -> TrainedModel:
    """The arguments are those of `CoreModel`. All are checked before anything is drawn.

    Groups that serve a cross-validation are no error for a model that has no use for them, nor if there is only one.
    """
    name, model_class = model_named(model)
    options = model_options(model_class, given)
    settings: Any = build_settings(model_class.Settings, options)
    seed = SEED.optional("seed", seed)
    frame = as_frame(data)
    require_roles(model_class, frame, None if groups_for_folds else groups, weights)
    if frame.attrs.get(WEIGHTED) and weights is None and ROW_WEIGHTS not in frame.columns:
        warn(f"The table's file had row weights, but their column {ROW_WEIGHTS!r} is gone, so all rows count the same.")
    rules, regression = model_class.column_rules, model_class.regression
    schema, table, roles = encode_with_roles(
        formula, frame, own_index(data), rules, groups, weights, regression=regression
    )
    if groups_for_folds and not (model_class.takes_groups and roles.n_groups > 1):
        roles = replace(roles, groups=None, group_column=None)
    roles.require_several_groups()
    costs = encode_costs(None if model_class.regression else cost_matrix, schema.classes)

    warn_idle_fields(options, model_class.Settings, model_class.idle_fields(settings), model_class.title)
    if cost_matrix is not None and not model_class.uses_costs(settings):
        advice = "" if model_class.regression else " To choose classes by cost, give it to predict."
        warn(f"costMatrix has no effect on fitting a {model_class.title} with these options.{advice}")

    training = Training(table, schema, costs, seed, tuple(frame.columns), frame.attrs, roles.groups, roles.weights)
    fitted = model_class.fit(training, settings)
    warn_idle_fields(options, model_class.PredictionSettings, fitted.idle_prediction_fields(), model_class.title)
    trained = Description.of_table(name, options, schema, table, roles).with_fitted(fitted, roles.places)
    if fitted.out_of_bag_scores() is None:
        return trained
    return self_calibrated(trained, None if cost_matrix is None else costs)
