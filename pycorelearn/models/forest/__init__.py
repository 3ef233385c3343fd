"""The random forest."""

from pycorelearn.models.forest.model import Forest
from pycorelearn.models.forest.near import NearForest

__all__ = ["Forest", "NearForest"]
