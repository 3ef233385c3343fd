"""The mean over rows, which may have weights."""

import numpy as np

from pycorelearn._jit import Bools, Floats


def average(values: Floats | Bools, weights: Floats | None) -> float:
    """What `np.average` gives, without the checks that cost it more than adding up a thousand rows."""
    if weights is None:
        return float(np.add.reduce(values) / len(values))
    return float(np.add.reduce(values * weights) / np.add.reduce(weights))
