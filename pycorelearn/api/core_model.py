"""`CoreModel`, which fits any registered model and speaks for it in the user's names and labels."""

import copy
import os
from collections.abc import Hashable
from typing import Any, Self

import numpy as np
import pandas as pd

from pycorelearn import plugins
from pycorelearn._jit import Floats, Ints
from pycorelearn.api.result import Result
from pycorelearn.checks import SEED, choose
from pycorelearn.data.costs import encode_costs
from pycorelearn.data.encode import encode_new, encode_training
from pycorelearn.data.frames import as_frame
from pycorelearn.data.positive import positive_class
from pycorelearn.data.table import Schema
from pycorelearn.errors import OptionError, PluginError, warn
from pycorelearn.evaluation.log_linear import Calibration
from pycorelearn.models.contract import Model, Training, cheapest_classes
from pycorelearn.options.resolve import build_settings, check_options, warn_idle
from pycorelearn.options.table import options_of


class CoreModel:
    """A fitted model.

    Args:
        formula: A formula such as `"y ~ . - id"`, or the label of the target column.
        data: A pandas or polars DataFrame, or a NumPy array.
        model: The kind of model, such as `"rf"`.
        costMatrix: Costs by true class (rows) and predicted class (columns), for the estimators that weigh costs.
            `predict` takes its own.
        seed: Draw as after `set_seed(seed)`, but leave the shared stream alone.
        **options: The model's options. A prediction option given here becomes the model's default.
    """

    model: str
    options: dict[str, Any]  # those that were given, in their plain form
    schema: Schema
    fitted: Model
    class_counts: Ints  # of the training rows; empty in regression
    n_rows: int
    avgTrainPrediction: float
    decision_costs: Floats | None  # by which `predict` chooses classes when the call gives no costs
    calibration: Calibration | None  # from the fitted model's scores, under its own options, to probabilities

    def __init__(
        self,
        formula: Hashable,
        data: Any,
        model: str = "rf",
        costMatrix: Any = None,
        *,
        seed: int | None = None,
        **options: Any,
    ) -> None:
        self.model, recipe = model_named(model)
        subject = f"a {recipe.title}"
        self.options = check_options(options, recipe.Settings, recipe.PredictionSettings, subject=subject)
        settings: Any = build_settings(recipe.Settings, self.options)
        seed = None if seed is None else SEED("seed", seed)
        frame = as_frame(data)
        self.schema, table = encode_training(formula, frame, recipe.column_rules, regression=recipe.regression)
        costs = encode_costs(None if recipe.regression else costMatrix, self.schema.classes)

        _warn_of_idle(self.options, recipe.Settings, recipe.idle_fields(settings), recipe.title)
        if costMatrix is not None and not recipe.uses_costs(settings):
            advice = "" if recipe.regression else " To choose classes by cost, give it to predict."
            warn(f"costMatrix has no effect on fitting {subject} with these options.{advice}")

        self.fitted = recipe.fit(Training(table, self.schema, costs, seed, tuple(frame.columns), frame.attrs), settings)
        _warn_of_idle(self.options, recipe.PredictionSettings, self.fitted.idle_prediction_fields(), recipe.title)
        self.n_rows, self.decision_costs, self.calibration = table.n_rows, None, None
        self.class_counts = np.zeros(0, dtype=np.int64) if recipe.regression else table.class_counts()
        self.avgTrainPrediction = float(table.target.mean()) if recipe.regression else 0.0

    def predict(self, newdata: Any, *, costMatrix: Any = None, type: str = "both", **options: Any) -> Any:
        """Predict new rows, whose columns are matched by name.

        Returns a Result with `class` (a categorical Series) and `probabilities` (a DataFrame), or just the one that
        `type` names; in regression, a Series. All are indexed like `newdata`. With a `costMatrix`, the class is the
        one with the least expected cost. Options last for this call only.
        """
        wanted = choose("type", "probability" if type == "probabilities" else type, ("both", "class", "probability"))
        settings, costs = self.prediction_settings(options), self._costs_for_deciding(costMatrix)
        values, index = encode_new(self.schema, newdata)
        predicted = self.fitted.predict(values, settings)
        self._check_shape(predicted, len(index))
        if self.fitted.regression:
            return pd.Series(predicted, index=index, name=self.schema.target.name)

        if (calibration := self.calibration_under(self.options | options)) is not None:
            predicted = calibration.apply(predicted)
        probabilities = pd.DataFrame(predicted, index=index, columns=self.classes, copy=False)
        if wanted == "probability":
            return probabilities
        codes = self.choose_classes(predicted, costs)
        classes = pd.Series(pd.Categorical.from_codes(codes, self.classes), index=index, name=self.schema.target.name)
        return classes if wanted == "class" else Result({"class": classes, "probabilities": probabilities})

    def with_defaults(self, *, decision_costs: Any = None, **options: Any) -> Self:
        """A copy that shares the fitted model, and predicts by default with these options and these costs."""
        other = copy.copy(self)
        other.options, other.decision_costs = self._with_options(options), self._costs_for_deciding(decision_costs)
        other.calibration = self.calibration_under(other.options)
        return other

    def with_training_rows(self, data: Any) -> Self:
        """A copy of a loaded or unpickled forest with its rows, once `data` has proved to be those it was fitted on."""
        from pycorelearn.api import kept_rows

        return kept_rows.with_rows(self, data)

    def choose_classes(self, probabilities: Floats, costs: Floats | None) -> Ints:
        """Each row's class, as a position among `classes`."""
        return self.fitted.choose_classes(probabilities) if costs is None else cheapest_classes(probabilities, costs)

    def calibration_under(self, options: dict[str, Any]) -> Calibration | None:
        """The calibration, unless these options give other scores than those that it was fitted to."""
        if self.calibration is None:
            return None
        changed = [
            name
            for name, option in options_of(self.fitted.PredictionSettings).items()
            if name != "maxThreads"
            and len({option.check(name, each.get(name, option.default)) for each in (options, self.options)}) > 1
        ]
        if changed:
            warn(
                f"The model was calibrated with another {' and '.join(changed)}. With this one its probabilities are "
                f"not calibrated, and its decision rule may not suit them."
            )
        return None if changed else self.calibration

    def prediction_settings(self, options: dict[str, Any]) -> Any:
        """The typed settings for a prediction with these options, on top of the model's own."""
        settings_type, chosen = self.fitted.PredictionSettings, self._with_options(options)
        if (
            chosen.get("smoothingValue")
            and "smoothingType" not in chosen
            and "smoothingType" in options_of(settings_type)
        ):
            warn("smoothingValue has no effect without a smoothingType.")
        return build_settings(settings_type, chosen)

    def save(self, path: str | os.PathLike[str], *, training_rows: bool = False) -> None:
        """Write the model to one file, from which `load` gives the same predictions.

        A forest's file holds its training rows only if asked. A model that predicts from neighbours always holds them.
        """
        from pycorelearn.api import saved_models

        saved_models.save(self, path, training_rows)

    def plot(self, *args: Any, **keywords: Any) -> Any:
        """The same as `plot(model, ...)`."""
        from pycorelearn.api import pictures

        return pictures.plot(self, *args, **keywords)

    def rules(self) -> pd.DataFrame:
        """A C4.5 or consolidated tree as one rule per leaf."""
        from pycorelearn.api import weka_trees

        return weka_trees.rules(self)

    def explain(self, row: Any) -> Any:
        """The path through a C4.5 or consolidated tree that leads to a row's prediction."""
        from pycorelearn.api import weka_trees

        return weka_trees.explain(self, row)

    @property
    def feature_importances_(self) -> pd.Series:
        """Each predictor's share of the decrease in Gini impurity over a forest's splits."""
        from pycorelearn.api import forest_inspection

        return forest_inspection.feature_importances(self)

    @property
    def has_rule(self) -> bool:
        """Whether costs or a calibration stand between the fitted model's scores and the classes."""
        return self.decision_costs is not None or self.calibration is not None

    @property
    def classes(self) -> list[Hashable]:
        """The class labels, in the order of the columns of the probabilities: R's `class.lev`."""
        return list(self.schema.classes)

    def positive_position(self, positive: Any = None) -> int:
        """Where among `classes` the label `positive` is, or by default the positive class of the training rows."""
        return positive_class(self.schema.classes, self.class_counts, self.schema.classes_declared, positive)

    @property
    def noClasses(self) -> int:
        return len(self.schema.classes)

    @property
    def priorClassProb(self) -> pd.Series:
        """Each class's share of the training rows."""
        return pd.Series(self.class_counts / self.n_rows, index=self.classes)

    @property
    def predictors(self) -> list[Hashable]:
        """The terms that the model uses, in the formula's order."""
        return [attribute.name for attribute in sorted(self.schema.attributes, key=lambda each: each.position)]

    def __getstate__(self) -> dict[str, Any]:
        """A pickle holds no more rows than a saved file. A copy stays in the process, and keeps them."""
        from pycorelearn.api import kept_rows

        return vars(kept_rows.without_rows(self))

    def __copy__(self) -> Self:
        other = object.__new__(type(self))
        vars(other).update(vars(self))
        return other

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        other = memo[id(self)] = object.__new__(type(self))
        vars(other).update(copy.deepcopy(vars(self), memo))
        return other

    def __getattr__(self, name: str) -> Any:
        if "fitted" in vars(self) and name in self.fitted.exposed:
            return getattr(self.fitted, name)
        raise AttributeError(f"This CoreModel has no attribute {name!r}.")

    def __repr__(self) -> str:
        n_nominal = sum(attribute.nominal for attribute in self.schema.attributes)
        counts = [f"{label} {count:,}" for label, count in zip(self.classes, self.class_counts, strict=True)]
        lines = {
            "target": f"{self.schema.target.name}",
            "rows": f"{self.n_rows:,}" + (f" ({', '.join(counts[:8])}{', ...' * (len(counts) > 8)})" if counts else ""),
            "predictors": f"{len(self.schema.attributes) - n_nominal:,} numeric, {n_nominal:,} nominal",
            "options": ", ".join(f"{name}={value!r}" for name, value in self.options.items()) or "the defaults",
        }
        if self.has_rule:
            parts = {"calibrated probabilities": self.calibration, "classes by least cost": self.decision_costs}
            lines["predicts"] = ", ".join(text for text, part in parts.items() if part is not None)
        heading = ", ".join(filter(None, [f"CoreModel {self.model!r}: {self.fitted.title}", self.fitted.summary()]))
        return "\n".join([heading, *(f"  {label + ':':12}{text}" for label, text in lines.items())])

    def _repr_svg_(self) -> str | None:
        """What a notebook shows of a single tree."""
        from pycorelearn.api import pictures

        return pictures.inline_svg(self)

    def _with_options(self, options: dict[str, Any]) -> dict[str, Any]:
        fitted = self.fitted
        checked = check_options(options, fitted.PredictionSettings, subject=f"predicting with a {fitted.title}")
        _warn_of_idle(checked, fitted.PredictionSettings, fitted.idle_prediction_fields(), fitted.title)
        return self.options | checked

    def _costs_for_deciding(self, given: Any) -> Floats | None:
        if given is None:
            return self.decision_costs
        if self.fitted.regression:
            warn_idle(["costMatrix"], "regression")
            return None
        return encode_costs(given, self.classes)

    def _check_shape(self, predicted: object, n_rows: int) -> None:
        shape = (n_rows,) if self.fitted.regression else (n_rows, self.noClasses)
        if not isinstance(predicted, np.ndarray) or predicted.shape != shape:
            raise PluginError(f"The model {self.model!r} must predict an array of shape {shape}.")


def _warn_of_idle(options: dict[str, Any], settings_type: type, idle_fields: set[str], title: str) -> None:
    known = options_of(settings_type)
    idle = [name for name in options if name in known and known[name].field in idle_fields]
    warn_idle(idle, f"a {title} with these options")


def model_named(name: Any) -> tuple[str, type[Model]]:
    """A registered model's full name and its class."""
    if not (isinstance(name, str) and name in plugins.models):
        name = choose("model", name, plugins.models.names())
    recipe = plugins.models.get(name)
    if not (isinstance(recipe, type) and issubclass(recipe, Model)):
        raise PluginError(f"The model {name!r} must be a subclass of pycorelearn.extending.Model.")
    return name, recipe


def require_model(model: Any, function: str) -> CoreModel:
    if not isinstance(model, CoreModel):
        raise OptionError(f"{function} needs a fitted CoreModel, not a {type(model).__name__}.")
    return model


def predict(object: CoreModel, newdata: Any, *, costMatrix: Any = None, type: str = "both", **options: Any) -> Any:
    """The same as `object.predict(newdata, ...)`."""
    return require_model(object, "predict").predict(newdata, costMatrix=costMatrix, type=type, **options)


def display(x: CoreModel, format: str = "screen") -> str:
    """A tree as text, or with `format="dot"` in Graphviz's language."""
    dot = choose("format", format, ("screen", "dot")) == "dot"
    return require_model(x, "display").fitted.display(x.schema, dot)


def destroyModels(model: CoreModel | None = None) -> None:
    """Does nothing, since Python frees a model that is no longer used. It is here so that ported scripts run."""
    if model is not None:
        require_model(model, "destroyModels")
