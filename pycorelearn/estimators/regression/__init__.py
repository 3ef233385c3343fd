"""Attribute measures for a numeric target. Importing this package registers them.

MSEofModel and MAEofModel fit the leaves of a regression tree, so they live with those, in `models.reg_tree`.
"""

from pycorelearn.estimators.regression import relief, variance
from pycorelearn.estimators.regression.lookup import idle_fields
from pycorelearn.estimators.regression.settings import RegressionScoring

__all__ = ["RegressionScoring", "idle_fields", "relief", "variance"]
