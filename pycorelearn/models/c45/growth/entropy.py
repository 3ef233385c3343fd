"""Information gain and gain ratio, from sums of x ln x.

Every comparison that C4.5 makes has a tolerance of 1e-6 or more, so the order of additions need not be Weka's.
"""

import math

import numpy as np

from pycorelearn._jit import Floats, inlined
from pycorelearn.models.c45.tree import SMALL

LN_2 = math.log(2)


def count_tables(largest: int) -> tuple[Floats, Floats]:
    """x ln x for each count from 0, and what it gains from each count to the next."""
    counts = np.arange(1.0, largest + 1)
    steps = np.log(counts + 1) + counts * np.log1p(1 / counts)
    return np.append(0.0, counts * np.log(counts)), np.append(0.0, steps)


@inlined
def x_ln_x(logs: Floats, weight: float) -> float:
    """`logs` is the first result of `count_tables`, which saves the logarithm for whole numbers."""
    if weight < SMALL:
        return 0.0
    count = np.uint32(min(weight, len(logs) - 1.0))
    return logs[count] if count == weight else weight * math.log(weight)


@inlined
def gain_of(drop: float, known: float, total: float) -> float:
    """The gain in bits of a test that lowers the known rows' summed entropy by `drop` nats."""
    bits = drop / (total * LN_2)
    return bits if abs(bits * known) >= SMALL else 0.0


@inlined
def ratio_of(logs: Floats, gain: float, branches: float, known: float, total: float) -> float:
    """`branches` is the sum of x ln x over the branches' weights. The missing values count as one more branch."""
    information = (x_ln_x(logs, total) - branches - x_ln_x(logs, total - known)) / LN_2
    return gain / (information / total) if abs(information) >= SMALL and known > SMALL else 0.0
