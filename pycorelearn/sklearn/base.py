"""What makes any registered model a scikit-learn estimator."""

import copy
import functools
import inspect
from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils.validation import check_is_fitted

from pycorelearn._jit import Floats
from pycorelearn.api.core_model import CoreModel
from pycorelearn.api.explanations import Contributions
from pycorelearn.data.columns import sort_labels
from pycorelearn.data.costs import errors_cost_alike
from pycorelearn.errors import PluginError
from pycorelearn.sklearn import inputs, parameters
from pycorelearn.sklearn.parameters import COST_MATRIX, RANDOM_STATE, Parameter
from pycorelearn.trained.fitting import fit_weighs_costs, model_named


class TableEstimator(BaseEstimator):
    """An estimator whose parameters come from the table of options, and whose X may hold text and gaps."""

    _parameters: ClassVar[tuple[Parameter, ...]] = ()
    random_state: Any
    cost_matrix: Any

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = tags.target_tags.required = True
        return tags


class ModelEstimator(TableEstimator):
    _model: ClassVar[str]
    _regression: ClassVar[bool]
    model_: CoreModel

    def __init_subclass__(cls, model: str | None = None, extra: Sequence[Parameter] = (), **keywords: Any) -> None:
        if model is not None:
            cls._declare(model, extra)
        super().__init_subclass__(**keywords)  # last, since it reads the signature of `fit` for metadata routing

    @classmethod
    def _declare(cls, model: str, extra: Sequence[Parameter]) -> None:
        cls._model, model_class = model_named(model)
        if model_class.regression != cls._regression:
            raise PluginError(
                f"The model {model!r} needs Core{'Regressor' if model_class.regression else 'Classifier'}."
            )
        shared = [RANDOM_STATE] if model_class.regression else [COST_MATRIX, RANDOM_STATE]
        parameters.declare(
            cls, [*parameters.parameters_for(model_class.Settings, model_class.PredictionSettings), *extra, *shared]
        )
        if "fit" not in vars(cls):
            declare_fit(cls, sample_weight=model_class.takes_weights, groups=model_class.takes_groups)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "model_")

    @property
    def feature_importances_(self) -> Floats:
        """How much a forest's splits owe to each column.

        Returns
        -------
        ndarray
            Each column's share of the decrease in impurity; 0 for one that the forest left out.

        Examples
        --------
        >>> import pycorelearn as cl
        >>> X = cl.example_data()[::8]
        >>> y = X.pop("outcome")
        >>> from pycorelearn.sklearn import CoreForestClassifier
        >>> CoreForestClassifier(rf_no_trees=10, random_state=1).fit(X, y).feature_importances_.shape
        (5,)
        """
        check_is_fitted(self)
        return self.model_.feature_importances_.reindex(inputs.column_names(self), fill_value=0.0).to_numpy()

    def contributions(self, X: Any, *, positive: Any = None) -> Contributions:
        """How much each column adds to each row's prediction, as by `CoreModel.contributions`.

        Parameters
        ----------
        X : DataFrame, array or sparse matrix
            New rows, with the columns of the fit.
        positive : label, optional
            The class whose probability is explained. By default it is the model's positive class.

        Returns
        -------
        Contributions
            Its `base` plus a row of its `values` is that row's `prediction`.

        Examples
        --------
        >>> from sklearn.datasets import make_classification
        >>> from pycorelearn.sklearn import C45Classifier
        >>> X, y = make_classification(100, random_state=0)
        >>> C45Classifier().fit(X, y).contributions(X[:3])["values"].shape
        (3, 20)
        """
        rows = self._new_rows(X)
        return self.model_.contributions(rows, positive=positive)

    def _start_fit(self, X: Any) -> pd.DataFrame:
        if not self._parameters:
            raise PluginError(
                f"{type(self).__name__} is a base class, with no model of its own. Use one such as "
                f"AutoForestClassifier, or name a model: class Mine({type(self).__name__}, model=...)."
            )
        self.__dict__.pop("model_", None)  # a fit that fails must not leave the old model with the new columns
        return inputs.predictors(self, X, reset=True)

    def _new_rows(self, X: Any) -> pd.DataFrame:
        check_is_fitted(self)
        return inputs.predictors(self, X, reset=False)


def declare_fit(cls: Any, **taken: bool) -> None:
    """Show scikit-learn only those keywords of `fit` that the model takes. The others still reach it, to be refused."""
    inherited = inspect.unwrap(cls.fit)

    @functools.wraps(inherited)
    def fit(self: Any, *values: Any, **keywords: Any) -> Any:
        return inherited(self, *values, **keywords)

    signature = inspect.signature(inherited)
    shown = [each for name, each in signature.parameters.items() if taken.get(name, True)]
    vars(fit)["__signature__"], cls.fit = signature.replace(parameters=shown), fit
    if taken["groups"]:  # groups that are routed to a splitter must not be an error for want of a request here
        setattr(cls, f"_{cls.__name__}__metadata_request__fit", {"groups": False})


class CoreClassifier(ClassifierMixin, ModelEstimator):
    """The base of a classifier. One line makes any registered model a scikit-learn estimator.

    Attributes
    ----------
    model_ : CoreModel
        The fitted model, for all the other functions of the package.
    classes_ : ndarray
        The labels that occur in `y`, sorted.

    Examples
    --------
    >>> import pycorelearn as cl
    >>> X = cl.example_data()[::8]
    >>> y = X.pop("outcome")
    >>> from pycorelearn.sklearn import CoreClassifier
    >>> class Mine(CoreClassifier, model="c45"):
    ...     pass
    >>> Mine(min_num_obj=20).fit(X, y).model_.n_leaves
    3
    """

    _regression = False

    def fit(self, X: Any, y: Any, sample_weight: Any = None, *, groups: Any = None) -> Self:
        """Fit the model.

        Parameters
        ----------
        X : DataFrame, array or sparse matrix
            The predictors, a row for each case. A DataFrame may hold text, categories and missing values.
        y : array-like
            Each row's class.
        sample_weight, groups : array-like, optional
            A value for each row, as `weights` and `groups` of `CoreModel`. Only a model that can use them takes them.

        Returns
        -------
        self
            With the fitted `CoreModel` as `model_`.

        Examples
        --------
        >>> import pycorelearn as cl
        >>> X = cl.example_data()[::8]
        >>> y = X.pop("outcome")
        >>> from pycorelearn.sklearn import C45Classifier
        >>> C45Classifier().fit(X, y).classes_.tolist()
        ['relapse', 'remission']
        """
        frame, roles = self._start_fit(X), inputs.row_roles(sample_weight, groups)
        classes, target = inputs.TargetClasses.of(y, self)
        with parameters.errors_in_snake_case(self._parameters):
            self.model_ = self._fit_model(*inputs.with_target(frame, target, y), classes.costs(self.cost_matrix), roles)
        # The model is always given a categorical, but only y's own order is a choice of the positive class.
        categorical = isinstance(getattr(y, "dtype", None), pd.CategoricalDtype)
        ordered_by_user = categorical or classes.declared != sort_labels(classes.declared)
        schema = replace(self.model_.schema, categorical_target=ordered_by_user)
        self.model_.trained = replace(self.model_.trained, schema=schema)
        self.classes_, self._positions = classes.occurring, classes.positions
        return self

    def _fit_model(
        self, target: Hashable, table: pd.DataFrame, costs: Floats | None, roles: dict[str, Any]
    ) -> CoreModel:
        options, seed = parameters.options_set_on(self), parameters.seed_from(self.random_state)
        for_fitting = costs if costs is not None and fit_weighs_costs(self._model, options) else None
        model = CoreModel(target, table, self._model, for_fitting, seed=seed, **roles, **options)
        return model.with_defaults(decision_costs=costs)

    def predict_proba(self, X: Any) -> Floats:
        """Predict each class's probability.

        Parameters
        ----------
        X : DataFrame, array or sparse matrix
            New rows, with the columns of the fit.

        Returns
        -------
        ndarray
            A row for each of `X`, and a column for each of `classes_`.

        Examples
        --------
        >>> import pycorelearn as cl
        >>> X = cl.example_data()[::8]
        >>> y = X.pop("outcome")
        >>> from pycorelearn.sklearn import C45Classifier
        >>> C45Classifier().fit(X, y).predict_proba(X[:1]).round(2).tolist()
        [[0.2, 0.8]]
        """
        rows = self._new_rows(X)
        return self._of_occurring_classes(self.model_.predict(rows, type="probability").to_numpy())

    def predict(self, X: Any) -> NDArray[Any]:
        """Predict each row's class.

        Parameters
        ----------
        X : DataFrame, array or sparse matrix
            New rows, with the columns of the fit.

        Returns
        -------
        ndarray
            The first of the most probable classes, unless costs or a rule decide.

        Examples
        --------
        >>> import pycorelearn as cl
        >>> X = cl.example_data()[::8]
        >>> y = X.pop("outcome")
        >>> from pycorelearn.sklearn import C45Classifier
        >>> C45Classifier().fit(X, y).predict(X[:2]).tolist()
        ['remission', 'remission']
        """
        rows = self._new_rows(X)
        predicted, costs = self.model_.predict(rows), self.model_.decision_costs
        likeliest = self._of_occurring_classes(predicted["probabilities"].to_numpy()).argmax(axis=1)
        if costs is None or errors_cost_alike(costs[np.ix_(self._positions, self._positions)]):
            return self.classes_[likeliest]
        chosen = pd.Index(self._positions).get_indexer(predicted["class"].cat.codes)
        # Heavy smoothing can favour a declared class that has no rows, and so is not in `classes_`.
        return self.classes_[np.where(chosen < 0, likeliest, chosen)]

    def with_rule(self, X: Any = None, y: Any = None, sample_weight: Any = None, **target: Any) -> Self:
        """A fitted copy whose `predict` works at the operating point that you ask for. Fitting again drops the rule.

        Parameters
        ----------
        X, y, sample_weight : optional
            Rows that the classifier was not fitted on. By default a forest uses its out-of-bag scores.
        **target
            As for `CoreModel.with_rule`, with `cost_matrix` in the order of `classes_`.

        Returns
        -------
        CoreClassifier
            It shares the fitted model.

        Examples
        --------
        >>> from sklearn.datasets import make_classification
        >>> from pycorelearn.sklearn import CoreForestClassifier
        >>> X, y = make_classification(300, weights=[0.9], random_state=0)
        >>> forest = CoreForestClassifier(random_state=0).fit(X, y).with_rule(recall=0.8)
        >>> forest.model_.operating_point["recall"] >= 0.8
        True
        """
        rows, weights = self._held_out(X, y, sample_weight)
        classes = inputs.TargetClasses(self.classes_, self.model_.classes, self._positions)
        costs = classes.costs(target.pop("cost_matrix", target.pop("costMatrix", None)))
        return self._holding(self.model_.with_rule(rows, weights=weights, costMatrix=costs, **target))

    def with_calibration(self, X: Any = None, y: Any = None, sample_weight: Any = None) -> Self:
        """A fitted copy whose `predict_proba` is calibrated, as by `CoreModel.with_calibration`.

        Parameters
        ----------
        X, y, sample_weight : optional
            Rows that the classifier was not fitted on. By default a forest uses its out-of-bag scores.

        Returns
        -------
        CoreClassifier
            It shares the fitted model.

        Examples
        --------
        >>> from sklearn.datasets import make_classification
        >>> from pycorelearn.sklearn import C45Classifier
        >>> X, y = make_classification(400, random_state=0)
        >>> C45Classifier().fit(X[:200], y[:200]).with_calibration(X[200:], y[200:]).predict_proba(X).shape
        (400, 2)
        """
        rows, weights = self._held_out(X, y, sample_weight)
        return self._holding(self.model_.with_calibration(rows, weights=weights))

    def _held_out(self, X: Any, y: Any, sample_weight: Any) -> tuple[pd.DataFrame | None, Any]:
        check_is_fitted(self)
        weights = inputs.row_roles(sample_weight, None)["weights"]
        if X is None and y is None:
            return None, weights
        name, table = inputs.with_target(self._new_rows(X), inputs.target_values(y, self), y)
        return table.rename(columns={name: self.model_.schema.target.name}), weights

    def _holding(self, model: CoreModel) -> Self:
        other = copy.copy(self)
        other.model_ = model
        return other

    def _of_occurring_classes(self, probabilities: Floats) -> Floats:
        own = probabilities[:, self._positions]
        return own if own.shape == probabilities.shape else own / own.sum(axis=1, keepdims=True)


class CoreRegressor(RegressorMixin, ModelEstimator):
    """The base of a regressor. One line makes any registered regression model a scikit-learn estimator.

    Attributes
    ----------
    model_ : CoreModel
        The fitted model, for all the other functions of the package.

    Examples
    --------
    >>> from pycorelearn.sklearn import CoreRegressor
    >>> class Mine(CoreRegressor, model="regTree"):
    ...     pass
    >>> Mine(min_node_weight=20)
    Mine(min_node_weight=20)
    """

    _regression = True

    def fit(self, X: Any, y: Any, sample_weight: Any = None, *, groups: Any = None) -> Self:
        """Fit the model.

        Parameters
        ----------
        X : DataFrame, array or sparse matrix
            The predictors, a row for each case. A DataFrame may hold text, categories and missing values.
        y : array-like
            Each row's number.
        sample_weight, groups : array-like, optional
            A value for each row, as `weights` and `groups` of `CoreModel`. Only a model that can use them takes them.

        Returns
        -------
        self
            With the fitted `CoreModel` as `model_`.

        Examples
        --------
        >>> from pycorelearn.sklearn import CoreTreeRegressor
        >>> CoreTreeRegressor().fit([[1], [2], [3]], [2.0, 4.0, 6.0]).model_.n_rows
        3
        """
        roles = inputs.row_roles(sample_weight, groups)
        target, table = inputs.with_target(self._start_fit(X), inputs.target_values(y, self), y)
        with parameters.errors_in_snake_case(self._parameters):
            seed = parameters.seed_from(self.random_state)
            self.model_ = CoreModel(target, table, self._model, seed=seed, **roles, **parameters.options_set_on(self))
        return self

    def predict(self, X: Any) -> Floats:
        """Predict each row's number.

        Parameters
        ----------
        X : DataFrame, array or sparse matrix
            New rows, with the columns of the fit.

        Returns
        -------
        ndarray
            A number for each row.

        Examples
        --------
        >>> from pycorelearn.sklearn import CoreTreeRegressor
        >>> CoreTreeRegressor().fit([[1], [2], [3]], [2.0, 4.0, 6.0]).predict([[2]]).round(2).tolist()
        [4.0]
        """
        rows = self._new_rows(X)
        return self.model_.predict(rows).to_numpy(copy=True)
