"""`CoreModel`, the face of a trained model, which takes and gives the user's tables, names and labels."""

import copy
import os
from collections.abc import Hashable
from typing import Any, Self

import pandas as pd

from pycorelearn._jit import Floats, Ints
from pycorelearn.api.explanations import Contributions, contributions_of
from pycorelearn.checks import choose
from pycorelearn.data.encode import encode_new
from pycorelearn.data.table import Schema
from pycorelearn.errors import OptionError
from pycorelearn.evaluation.log_linear import Calibration
from pycorelearn.io.model_file.saving import save_model
from pycorelearn.models.contract import Model
from pycorelearn.plots.models import inline_svg, plot_model
from pycorelearn.plots.tree import MAX_DEPTH, MAX_LEAVES
from pycorelearn.result import Result
from pycorelearn.trained.fitting import fit_model
from pycorelearn.trained.forest_inspection import impurity_importances
from pycorelearn.trained.forests import single_tree_of
from pycorelearn.trained.kept_rows import with_rows, without_rows
from pycorelearn.trained.model import TrainedModel
from pycorelearn.trained.summary import summary_html, summary_text
from pycorelearn.trees.rules import path_table, rule_table


class CoreModel:
    """A fitted model.

    Args:
        formula: A formula such as `"y ~ . - id"`, or the label of the target column.
        data: A pandas or polars DataFrame, or a NumPy array.
        model: The kind of model, such as `"rf"`.
        costMatrix: Costs by true class (rows) and predicted class (columns), for the estimators that weigh costs.
            `predict` takes its own.
        groups: A column's name, or a label for each row. A forest holds out the rows of a group together.
        weights: A column's name, or a number from 0 for each row: how much it counts. A row of weight 0 is left out.
            A column that is named here or in `groups` is a predictor only if the formula names it too.
        seed: Draw as after `set_seed(seed)`, but leave the shared stream alone.
        **options: The model's options. A prediction option given here becomes the model's default.
    """

    trained: TrainedModel  # all of its state

    def __init__(
        self,
        formula: Hashable,
        data: Any,
        model: str = "rf",
        costMatrix: Any = None,
        *,
        groups: Any = None,
        weights: Any = None,
        seed: int | None = None,
        **options: Any,
    ) -> None:
        self.trained = fit_model(formula, data, model, costMatrix, seed, options, groups, weights)

    @classmethod
    def from_trained(cls, trained: TrainedModel) -> Self:
        """The model of a record that was loaded or put together from parts. Nothing is fitted."""
        model = object.__new__(cls)
        model.trained = trained
        return model

    def predict(self, newdata: Any, *, costMatrix: Any = None, type: str = "both", **options: Any) -> Any:
        """Predict new rows, whose columns are matched by name.

        Returns a Result with `class` (a categorical Series) and `probabilities` (a DataFrame), or just the one that
        `type` names; in regression, a Series. All are indexed like `newdata`. With a `costMatrix`, the class is the
        one with the least expected cost. Options last for this call only.
        """
        wanted = choose("type", "probability" if type == "probabilities" else type, ("both", "class", "probability"))
        trained = self.trained.with_options(options).with_costs(costMatrix)
        values, index = encode_new(self.schema, newdata)
        predicted = trained.predict(values)
        if self.fitted.regression:
            return pd.Series(predicted, index=index, name=self.schema.target.name)

        probabilities = pd.DataFrame(predicted, index=index, columns=self.classes, copy=False)
        if wanted == "probability":
            return probabilities
        codes = trained.choose_classes(predicted)
        classes = pd.Series(pd.Categorical.from_codes(codes, self.classes), index=index, name=self.schema.target.name)
        return classes if wanted == "class" else Result({"class": classes, "probabilities": probabilities})

    def with_defaults(self, *, decision_costs: Any = None, **options: Any) -> Self:
        """A copy that shares the fitted model, and predicts by default with these options and these costs."""
        return self._holding(self.trained.with_options(options).with_costs(decision_costs))

    def with_training_rows(self, data: Any, *, groups: Any = None, weights: Any = None) -> Self:
        """A copy of a loaded or unpickled forest with its rows, once `data` has proved to be those it was fitted on.

        `groups` and `weights` are needed only if the fit was given them as values, and not as columns of `data`.
        """
        return self._holding(with_rows(self.trained, data, groups, weights))

    def save(self, path: str | os.PathLike[str], *, training_rows: bool = False) -> None:
        """Write the model to one file, from which `load` gives the same predictions.

        A forest's file holds its training rows only if asked. A model that predicts from neighbours always holds them.
        """
        save_model(self.trained, path, training_rows)

    def plot(
        self,
        trainSet: Any = None,
        rfGraphType: str = "attrEval",
        clustering: Any = None,
        *,
        ax: Any = None,
        max_depth: int = MAX_DEPTH,
        max_leaves: int = MAX_LEAVES,
    ) -> Any:
        """The same as `plot(model, ...)`."""
        return plot_model(self.trained, trainSet, rfGraphType, clustering, ax, max_depth, max_leaves)

    def rules(self) -> pd.DataFrame:
        """A single tree as a table with a row for each leaf, in the order of `display`.

        The columns are `rule`, `depth`, the predicted `class`, the `weight` and the `errors` of the training rows that
        the leaf predicts from, and a probability `P(label)` for each class; in regression, `prediction` and `weight`.
        Where leaves hold models, `model` names each, and the figures are those of the leaf's training rows.
        """
        view = self.fitted.single_tree(self.trained.prediction_settings())
        return rule_table(view, self.schema, self.fitted.choose_classes)

    def explain(self, row: Any) -> pd.DataFrame:
        """A table of the branches of a single tree that one row takes, from the root down.

        `row` is a mapping, a Series, or a table of one row. Where a value is missing it may take every branch, each
        with its `share`. `rule` is a leaf's number in `rules`, and the prediction is the leaves' weighed by share.
        """
        view = self.fitted.single_tree(self.trained.prediction_settings())
        return path_table(view, self.schema, self.fitted.choose_classes, encode_new(self.schema, row)[0])

    def contributions(self, newdata: Any, *, positive: Any = None, **options: Any) -> Contributions:
        """How much each column adds to each row's prediction, as exact Shapley values of the model's trees.

        Parameters
        ----------
        newdata : table, mapping or Series
            The rows, as for `predict`.
        positive : label, optional
            The class whose probability is explained. By default it is the model's positive class.
        **options
            Prediction options, for this call only.

        Returns
        -------
        Contributions
            A dict in which `base` plus a row of `values` is that row's `prediction`, after smoothing and calibration.
            It has the methods `reasons`, `plot` and `to_shap`.

        Examples
        --------
        >>> import pycorelearn as cl
        >>> rows = cl.classDataGen(200, seed=1)
        >>> parts = cl.CoreModel("class ~ .", rows, seed=1).contributions(rows.head(3))
        >>> bool((parts["base"] + parts["values"].sum(axis=1) - parts["prediction"]).abs().max() < 1e-12)
        True
        """
        return contributions_of(self.trained.with_options(options) if options else self.trained, newdata, positive)

    def tree(self, number: int) -> "CoreModel":
        """One of a forest's trees, counting from 0, as a model without the forest's calibration and decision rule."""
        return CoreModel.from_trained(single_tree_of(self.trained, number))

    @property
    def feature_importances_(self) -> pd.Series:
        """Each predictor's share of the decrease in Gini impurity over a forest's splits."""
        return impurity_importances(self.trained)

    @property
    def model(self) -> str:
        """The kind of model, such as `"rf"`."""
        return self.trained.model

    @property
    def options(self) -> dict[str, Any]:
        """The options that were given, in their plain form."""
        return self.trained.options

    @property
    def schema(self) -> Schema:
        return self.trained.schema

    @property
    def fitted(self) -> Model:
        return self.trained.fitted

    @property
    def class_counts(self) -> Ints:
        """The training rows of each class; empty in regression."""
        return self.trained.counts

    @property
    def n_rows(self) -> int:
        return self.trained.n_rows

    @property
    def avgTrainPrediction(self) -> float:
        return self.trained.mean_target

    @property
    def decision_costs(self) -> Floats | None:
        """The costs by which `predict` chooses classes when the call gives none."""
        return self.trained.costs

    @property
    def calibration(self) -> Calibration | None:
        return self.trained.calibration

    @property
    def classes(self) -> list[Hashable]:
        """The class labels, in the order of the columns of the probabilities: R's `class.lev`."""
        return self.trained.classes

    @property
    def noClasses(self) -> int:
        return len(self.schema.classes)

    @property
    def priorClassProb(self) -> pd.Series:
        """Each class's share of the training rows, by weight if they had weights."""
        totals = self.trained.totals if self.trained.weighted else self.class_counts
        return pd.Series(totals / totals.sum(), index=self.classes)

    @property
    def predictors(self) -> list[Hashable]:
        """The terms that the model uses, in the formula's order."""
        return self.trained.predictors

    def _holding(self, trained: TrainedModel) -> Self:
        """A copy with another record, and with whatever else was set on this one."""
        other = self.from_trained(trained)
        vars(other).update(vars(self), trained=trained)
        return other

    def __getstate__(self) -> dict[str, Any]:
        """A pickle holds no more rows than a saved file. A copy stays in the process, and keeps them."""
        return vars(self._holding(without_rows(self.trained)))

    def __copy__(self) -> Self:
        return self._holding(self.trained)

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        other = memo[id(self)] = self.from_trained(self.trained)
        vars(other).update(copy.deepcopy(vars(self), memo))
        return other

    def __getattr__(self, name: str) -> Any:
        if "trained" in vars(self) and name in self.fitted.exposed:
            return getattr(self.fitted, name)
        raise AttributeError(f"This CoreModel has no attribute {name!r}.")

    def __repr__(self) -> str:
        return summary_text(self.trained)

    def _repr_html_(self) -> str | None:
        """What a notebook shows of a model that has out-of-bag figures."""
        return summary_html(self.trained)

    def _repr_svg_(self) -> str | None:
        """What a notebook shows of a single tree."""
        return inline_svg(self.trained)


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


def rules(model: CoreModel) -> pd.DataFrame:
    """The same as `model.rules()`."""
    return require_model(model, "rules").rules()


def explain(model: CoreModel, row: Any) -> pd.DataFrame:
    """The same as `model.explain(row)`."""
    return require_model(model, "explain").explain(row)


def destroyModels(model: CoreModel | None = None) -> None:
    """Does nothing, since Python frees a model that is no longer used. It is here so that ported scripts run."""
    if model is not None:
        require_model(model, "destroyModels")
