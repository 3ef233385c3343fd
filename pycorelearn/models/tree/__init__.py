"""The classification tree, and the models that are one of its leaves at the root."""

from pycorelearn.models.tree.model import DecisionTree
from pycorelearn.models.tree.single_leaf import KernelNeighbours, NaiveBayes, NearestNeighbours

__all__ = ["DecisionTree", "KernelNeighbours", "NaiveBayes", "NearestNeighbours"]
