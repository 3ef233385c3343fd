"""The random forest."""

from pycorelearn.models.forest.model import Forest

__all__ = ["Forest"]
