"""The bits that describe numbers, for choosing lines and subtrees by minimum description length."""

import math

from pycorelearn._jit import Floats, inlined, kernel
from pycorelearn.estimators.counts import LN_2, log2

_RISSANEN_CONSTANT = 1.0 + math.log(2.865064) / LN_2


@inlined
def signed_bits(units: float) -> float:
    """A sign, and Rissanen's universal code for the size, which is not rounded to a whole number."""
    if units == 0.0:
        return 2.0
    bits, logarithm = _RISSANEN_CONSTANT, log2(min(abs(units), 1e308))
    while logarithm > 0.0:
        bits += logarithm
        logarithm = log2(logarithm)
    return 1.0 + bits


@kernel
def summed_bits(numbers: Floats, precision: float) -> float:
    bits = 0.0
    for number in numbers:
        bits += signed_bits(number / precision)
    return bits
