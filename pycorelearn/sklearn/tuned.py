"""`imbalance.tune` as a classifier."""

from collections.abc import Hashable
from typing import Any

import pandas as pd

from pycorelearn._jit import Floats
from pycorelearn.api.core_model import CoreModel
from pycorelearn.imbalance.grid import SMOOTHING_VALUES, WEIGHTS
from pycorelearn.imbalance.tuning import tune
from pycorelearn.models.forest.settings import ForestPrediction, ForestSettings
from pycorelearn.sklearn import parameters
from pycorelearn.sklearn.base import CoreClassifier, declare_fit
from pycorelearn.sklearn.parameters import COST_MATRIX, RANDOM_STATE, Parameter

_SEARCH = (
    Parameter("min_node_weight", WEIGHTS, "The minimum node weights to search.", "minNodeWeight"),
    Parameter("smoothing_value", SMOOTHING_VALUES, "The smoothing values to search.", "smoothingValue"),
    Parameter("selection_estimator", "UniformInf", "One split estimator, or several to compare.", "selectionEstimator"),
    Parameter("smoothing_type", "zadrozny-elkan", "The smoother that takes those values.", "smoothingType"),
    Parameter("scoring", "AUC", "The measure that chooses: 'AUC', 'logloss' or 'averagePrecision'.", "scoring"),
    Parameter(
        "cv", None, "Score by this many stratified folds, or by a splitter's, and not by the out-of-bag rows.", "cv"
    ),
    Parameter("subsample", None, "Keep at most this many rows of a class for each of the rarest.", "subsample"),
    Parameter("min_class_rows", 1, "A class with fewer rows is an error."),
)
_SEARCHED_FIELDS = ("min_forest_node", "smoothing_value", "estimator", "smoother")


class TunedForestClassifier(CoreClassifier):
    """The forest whose minimum node weight and smoothing give the best score, as `imbalance.tune` finds it.

    `predict_proba` is calibrated. `predict` follows the tuned decision rule, so it need not give the most probable
    class.

    Attributes
    ----------
    best_params_ : dict
        The chosen options.
    best_score_ : float
        Their score, which is optimistic.
    tuning_ : Tuning
        The whole result of the search.

    Examples
    --------
    >>> import pycorelearn as cl
    >>> X = cl.example_data()[::8]
    >>> y = X.pop("outcome")
    >>> from pycorelearn.sklearn import TunedForestClassifier
    >>> tuned = TunedForestClassifier(min_node_weight=[5, 50], rf_no_trees=20, random_state=1).fit(X, y)
    >>> sorted(tuned.best_params_)
    ['min_node_weight', 'selection_estimator', 'smoothing_type', 'smoothing_value']
    """

    min_class_rows: Any

    def _fit_model(
        self, target: Hashable, table: pd.DataFrame, costs: Floats | None, roles: dict[str, Any]
    ) -> CoreModel:
        seed, options = parameters.seed_from(self.random_state), parameters.options_set_on(self) | roles
        self.tuning_ = tune(target, table, seed=seed, costMatrix=costs, min_class_rows=self.min_class_rows, **options)
        self.best_params_ = {parameters.snake_case(name): value for name, value in self.tuning_.best.items()}
        self.best_score_ = self.tuning_.score
        return self.tuning_.model


declare_fit(TunedForestClassifier, sample_weight=True, groups=True)
_FOREST = parameters.parameters_for(ForestSettings, ForestPrediction, without=_SEARCHED_FIELDS)
parameters.declare(TunedForestClassifier, [*_SEARCH, *_FOREST, COST_MATRIX, RANDOM_STATE])
