"""Attribute measures, which CORElearn calls estimators. Importing this package registers the built-in ones."""

from pycorelearn.estimators import cost_sensitive, distance, impurity, mdl, regression, uniform

__all__ = ["cost_sensitive", "distance", "impurity", "mdl", "regression", "uniform"]
