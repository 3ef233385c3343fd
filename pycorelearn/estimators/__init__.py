"""Attribute measures, which CORElearn calls estimators. Importing this package registers the built-in ones."""

from pycorelearn.estimators import cost_sensitive, distance, impurity, mdl, regression, sampled_mdl, uniform
from pycorelearn.estimators.relief import recipes

__all__ = ["cost_sensitive", "distance", "impurity", "mdl", "recipes", "regression", "sampled_mdl", "uniform"]
