"""Forests for imbalanced data: tuning in one call, a generator of realistic rows, and the study behind them."""

from pycorelearn.imbalance.design import SIZES
from pycorelearn.imbalance.findings import Study
from pycorelearn.imbalance.grid import SMOOTHING_VALUES, WEIGHTS
from pycorelearn.imbalance.prbf import PRBF
from pycorelearn.imbalance.studying import study
from pycorelearn.imbalance.tuning import Tuning, tune

__all__ = ["PRBF", "SIZES", "SMOOTHING_VALUES", "WEIGHTS", "Study", "Tuning", "study", "tune"]
