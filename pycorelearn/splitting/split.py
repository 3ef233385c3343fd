"""The test at an inner node of a binary tree."""

import math
from typing import NamedTuple

import numpy as np

from pycorelearn._jit import Bools

_NO_LEVELS = np.zeros(0, dtype=np.bool_)


class Split(NamedTuple):
    """A test that sends left the numbers up to `threshold`, or the levels marked in `goes_left`."""

    attribute: int
    threshold: float = math.nan
    goes_left: Bools = _NO_LEVELS  # [level]
