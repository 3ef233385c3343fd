"""Numbers and labels as Java and Weka write them."""

import math
from decimal import ROUND_HALF_UP, Context, Decimal

import numpy as np

_WIDE = Context(prec=400, rounding=ROUND_HALF_UP)
_ESCAPES = str.maketrans(
    {"\\": "\\\\", "'": "\\'", '"': '\\"', "%": "\\%", "\t": "\\t", "\n": "\\n", "\r": "\\r", "\x1e": "\\u001E"}
)


def java_number(value: float | np.float32) -> str:
    """`Double.toString`, or `Float.toString` for 32 bits: 8.0, 0.25, 1.0E-4."""
    if value == 0 or 1e-3 <= abs(float(value)) < 1e7:
        return np.format_float_positional(value, trim="0")
    digits, exponent = np.format_float_scientific(value, trim="0").split("e")
    return f"{digits}E{int(exponent)}"


def decimal_text(value: float, decimals: int) -> str:
    """Weka's `doubleToString`: no exponent, and at most so many decimals, without trailing zeros."""
    if not math.isfinite(value):
        return "NaN" if math.isnan(value) else "Infinity" if value > 0 else "-Infinity"
    number = Decimal(repr(float(value)))
    if -int(number.as_tuple().exponent) > decimals:
        # Java goes by the exact binary value, except where the first dropped digit is also the first and only digit.
        is_lone_digit = len(number.as_tuple().digits) == 1
        number = _WIDE.quantize(number if is_lone_digit else Decimal(value), Decimal(10) ** -decimals)
    text = f"{number:f}"
    return text.rstrip("0").rstrip(".") if "." in text else text


def weight_text(weight: float) -> str:
    return java_number(math.floor(weight * 100 + 0.5) / 100)


def quoted_label(label: str) -> str:
    """As it stands in an ARFF row."""
    escaped = label.translate(_ESCAPES)
    needs_quotes = escaped != label or label in ("", "?") or any(mark in label for mark in " ,{}")
    return f"'{escaped}'" if needs_quotes else label
