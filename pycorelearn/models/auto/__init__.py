"""rfAuto: a mix of forests that tunes itself on its out-of-bag rows."""

from pycorelearn.models.auto.model import AutoForest

__all__ = ["AutoForest"]
