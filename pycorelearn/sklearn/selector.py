"""`attrEval` as a feature selector."""

from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.feature_selection import SelectorMixin
from sklearn.utils.validation import check_is_fitted

from pycorelearn._jit import Bools
from pycorelearn.api.attributes import attrEval
from pycorelearn.api.estimator_call import FOR_TREES_ONLY, ClassificationScoring
from pycorelearn.checks import integer, number
from pycorelearn.estimators.regression import RegressionScoring
from pycorelearn.options.corelearn import REGRESSION_ESTIMATORS
from pycorelearn.sklearn import inputs, parameters
from pycorelearn.sklearn.base import TableEstimator
from pycorelearn.sklearn.parameters import COST_MATRIX, RANDOM_STATE, Parameter

_USUAL_COUNT = 10
_CHOICE = (
    Parameter("estimator", "ReliefFexpRank", "A name from infoCore('attrEval'), or from infoCore('attrEvalReg')."),
    Parameter("k", None, "Keep at most this many columns, or 'all'. None is 10, or with a threshold all."),
    Parameter("threshold", None, "Keep only columns that score at least this."),
)


class AttrEvalSelector(SelectorMixin, TableEstimator):
    """Keep the columns that `attrEval` scores highest. Of equal ones the first is kept.

    Attributes
    ----------
    scores_ : ndarray
        Each column's score, with NaN for one that has no score and so comes last.

    Examples
    --------
    >>> import pycorelearn as cl
    >>> X = cl.example_data()[::8]
    >>> y = X.pop("outcome")
    >>> from pycorelearn.sklearn import AttrEvalSelector
    >>> AttrEvalSelector("UniformInf", k=2).fit(X, y).get_feature_names_out().tolist()
    ['local_histology', 'central_histology']
    """

    estimator: Any
    k: Any
    threshold: Any

    def fit(self, X: Any, y: Any) -> Self:
        """Score the columns.

        Parameters
        ----------
        X : DataFrame, array or sparse matrix
            The predictors, a row for each case. A DataFrame may hold text, categories and missing values.
        y : array-like
            Each row's class, or its number for an estimator of regression.

        Returns
        -------
        self
            With the scores as `scores_`.

        Examples
        --------
        >>> import pycorelearn as cl
        >>> X = cl.example_data()[::8]
        >>> y = X.pop("outcome")
        >>> from pycorelearn.sklearn import AttrEvalSelector
        >>> AttrEvalSelector("UniformInf").fit(X, y).scores_.round(2).tolist()
        [0.05, 0.05, 0.04, 0.0, 0.01]
        """
        self.__dict__.pop("scores_", None)
        self._limits()
        frame, costs = inputs.predictors(self, X, reset=True), self.cost_matrix
        target: Any = inputs.target_values(y, self)
        # attrEval answers fractions given to a classification estimator with the name of the one for regression.
        if self.estimator not in REGRESSION_ESTIMATORS and not (target.dtype.kind == "f" and (target % 1).any()):
            classes, target = inputs.TargetClasses.of(y, self)
            costs = classes.costs(costs)
        name, table = inputs.with_target(frame, target, y)
        with parameters.errors_in_snake_case(self._parameters):
            seed = parameters.seed_from(self.random_state)
            scores = attrEval(name, table, self.estimator, costs, seed=seed, **parameters.options_set_on(self))
        self.scores_ = scores.reindex(frame.columns).to_numpy(copy=True)
        return self

    def transform(self, X: Any) -> Any:
        """Drop the columns that were not chosen.

        Parameters
        ----------
        X : DataFrame, array or sparse matrix
            Rows with the columns of the fit.

        Returns
        -------
        DataFrame, array or sparse matrix
            The chosen columns. A DataFrame stays one, so that its categories reach the next step.

        Examples
        --------
        >>> import pycorelearn as cl
        >>> X = cl.example_data()[::8]
        >>> y = X.pop("outcome")
        >>> from pycorelearn.sklearn import AttrEvalSelector
        >>> AttrEvalSelector("UniformInf", k=2).fit(X, y).transform(X).shape
        (504, 2)
        """
        check_is_fitted(self)
        if not hasattr(X, "columns"):
            return super().transform(X)
        inputs.predictors(self, X, reset=False)
        chosen = self.get_support(indices=True)
        if isinstance(X, pd.DataFrame):
            return X.iloc[:, chosen].set_axis(self.get_feature_names_out(), axis="columns")
        return X[:, chosen.tolist()]

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "scores_")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags

    def _get_support_mask(self) -> Bools:
        check_is_fitted(self)
        count, least = self._limits()
        support = np.zeros(len(self.scores_), dtype=bool)
        support[np.argsort(-self.scores_, kind="stable")[:count]] = True
        return support if least is None else support & (self.scores_ >= least)

    def _limits(self) -> tuple[int | None, float | None]:
        least = number(-1e308).optional("threshold", self.threshold)
        if self.k is None:
            return _USUAL_COUNT if least is None else None, least
        return None if self.k == "all" else integer(0)("k", self.k), least


_OPTIONS = parameters.parameters_for(ClassificationScoring, RegressionScoring, without=FOR_TREES_ONLY)
parameters.declare(AttrEvalSelector, [*_CHOICE, *_OPTIONS, COST_MATRIX, RANDOM_STATE], n_positional=1)
