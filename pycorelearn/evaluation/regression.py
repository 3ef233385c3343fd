"""How far numeric predictions are from the truth."""

import math
from typing import NamedTuple

import numpy as np

from pycorelearn._jit import Floats
from pycorelearn.data.average import average


class RegressionErrors(NamedTuple):
    """The relative errors compare with always predicting one number, and are NaN if that number is always right."""

    root_mean_square: float
    relative_square: float
    mean_absolute: float
    relative_absolute: float


def regression_errors(
    true: Floats, predicted: Floats, baseline: float, weights: Floats | None = None
) -> RegressionErrors:
    absolute, root_square = _means(predicted - true, weights)
    baseline_absolute, baseline_root_square = _means(true - baseline, weights)
    if not baseline_absolute:
        return RegressionErrors(root_square, math.nan, absolute, math.nan)
    ratio = root_square / baseline_root_square
    return RegressionErrors(root_square, ratio * ratio, absolute, absolute / baseline_absolute)


def _means(errors: Floats, weights: Floats | None) -> tuple[float, float]:
    """The mean size of the errors, and the root of their mean square. Scaled, so that no square overflows."""
    sizes = np.abs(errors)
    unit = math.ldexp(0.5, math.frexp(sizes.max())[1])
    sizes /= unit
    return average(sizes, weights) * unit, math.sqrt(average(sizes**2, weights)) * unit
