"""Forests for imbalanced data: tuning in one call, a generator of realistic rows, and the study behind them."""

from pycorelearn.imbalance.grid import SMOOTHING_VALUES, WEIGHTS
from pycorelearn.imbalance.tuning import Tuning, tune

__all__ = ["SMOOTHING_VALUES", "WEIGHTS", "Tuning", "tune"]
