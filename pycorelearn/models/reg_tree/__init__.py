"""Regression trees, and the two estimators that score an attribute by fitting their leaves."""

from pycorelearn.models.reg_tree import model_error
from pycorelearn.models.reg_tree.model import RegressionTree

__all__ = ["RegressionTree", "model_error"]
