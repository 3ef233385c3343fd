"""Attribute measures for a numeric target. Importing this package registers them.

MSEofModel and MAEofModel fit the leaves of a regression tree, so they live with those, in `models.reg_tree`.
"""

from pycorelearn.estimators.regression import relief, variance
from pycorelearn.estimators.regression.scoring import (
    greedy_cuts,
    idle_fields,
    is_regression_estimator,
    score_attributes,
)
from pycorelearn.estimators.regression.settings import RegressionScoring

__all__ = [
    "RegressionScoring",
    "greedy_cuts",
    "idle_fields",
    "is_regression_estimator",
    "relief",
    "score_attributes",
    "variance",
]
