"""A formula's terms as operations of a back end, and thresholds that do not depend on its logarithm."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from pycorelearn._jit import Floats
from pycorelearn.data.expression import COLUMN, COMPARISONS, NEGATION, Expression
from pycorelearn.io.export.backend import Backend, ColumnForm, Value

_LOGARITHMS = {"log": 1.0, "log2": math.log(2), "log10": math.log(10)}
_RISING: dict[str, Any] = {
    "exp": np.exp,
    "log": np.log,
    "log2": np.log2,
    "log10": np.log10,
    "log1p": np.log1p,
    "sqrt": np.sqrt,
}
_BY_A_CONSTANT: dict[str, Any] = {"+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide}
_UNCHANGED = ("I", "factor", "as.factor", "as.numeric")
_EXP_RANGE = -708.0, 709.78  # beyond it, PostgreSQL raises an error
_ROUNDING = 2.0**-48


def bare(term: Expression) -> Expression:
    """Without the outer functions that change no value."""
    while term.operation in _UNCHANGED:
        term = term.arguments[0]
    return term


def calculated(out: Backend, term: Expression) -> Value:
    """A term's numbers, with true as 1. As in NumPy, what is undefined is missing, and a limit is infinite."""
    term = bare(term)
    if (constant := _constant(term)) is not None:
        return constant
    if term.operation == COLUMN:
        return out.read(term.value, ColumnForm.NUMBER_OR_TRUTH)
    operation, operands = term.operation, [calculated(out, argument) for argument in term.arguments]
    result = _of_one(out, operation, *operands) if len(operands) == 1 else _of_two(out, operation, *operands)
    return out.shared(out.apply("defined", result))


def _constant(term: Expression) -> float | None:
    return None if list(term.sources()) else float(term.evaluate(pd.DataFrame(index=[0])).astype(float).iloc[0])


def _of_one(out: Backend, operation: str, x: Value) -> Value:
    if operation == NEGATION:
        return out.apply("*", x, -1.0)
    if operation == "exp":
        return exponential(out, x)
    if operation == "sqrt":
        return out.cases([(out.apply(">=", x, 0.0), out.apply("sqrt", x))], math.nan)
    if operation == "log1p":
        # The quotient makes up for what is rounded away in 1 + x.
        whole = out.shared(out.apply("+", x, 1.0))
        corrected = out.apply("*", _of_one(out, "log", whole), out.apply("/", x, out.apply("-", whole, 1.0)))
        return out.cases([(out.apply("==", whole, 1.0), x)], corrected)
    if operation in _LOGARITHMS:
        logarithm = out.apply("/", out.apply("ln", x), _LOGARITHMS[operation])
        return out.cases([(out.apply(">", x, 0.0), logarithm), (out.apply("==", x, 0.0), -math.inf)], math.nan)
    return out.apply(operation, x)


def exponential(out: Backend, x: Value) -> Value:
    limits = [(out.apply("<", x, _EXP_RANGE[0]), 0.0), (out.apply(">", x, _EXP_RANGE[1]), math.inf)]
    return out.cases(limits, out.apply("exp", x))


def _of_two(out: Backend, operation: str, x: Value, y: Value) -> Value:
    if operation in COMPARISONS:
        gaps = [(out.apply("missing", each), math.nan) for each in (x, y)]
        holds = out.apply("==" if operation == "!=" else operation, x, y)
        return out.cases([*gaps, (holds, float(operation != "!="))], float(operation == "!="))
    if operation == "/":
        return out.cases([(out.apply("==", y, 0.0), out.apply("*", x, math.inf))], out.apply("/", x, y))
    if operation != "^":
        return out.apply(operation, x, y)
    if isinstance(y, float) and y == 2:
        return out.apply("*", x, x)
    power = out.apply("power", x, y)
    special = [
        (out.apply("==", y, 0.0), 1.0),
        (out.apply("==", x, 1.0), 1.0),
        (out.apply("==", x, 0.0), out.cases([(out.apply("<", y, 0.0), math.inf), (out.apply(">", y, 0.0), 0.0)], y)),
        (out.apply("<", x, 0.0), out.cases([(out.apply("==", out.apply("floor", y), y), power)], math.nan)),
    ]
    return out.cases(special, power)


def portable_cuts(term: Expression, cuts: Floats) -> tuple[Expression, Floats]:
    """A part of the term, and cuts on that part which divide the rows as these cuts on the term do.

    Libraries differ in the last digit of a logarithm, and C4.5 puts its cuts on training values. So `log(x) <= cut`
    becomes a test of x. Where no such step is left, a cut is raised by that last digit, to keep a value on it below it.
    """
    while _is_rounded_variously(term := bare(term)):
        if (step := _rising_step(term)) is None:
            return term, cuts + np.abs(cuts) * _ROUNDING
        term, cuts = step[0], _last_arguments_up_to(replace(term, arguments=step[1]), cuts)
    return term, cuts


def _is_rounded_variously(term: Expression) -> bool:
    if term.operation in COMPARISONS or _constant(term) is not None:
        return False
    is_power = term.operation == "^" and _constant(term.arguments[1]) != 2
    own = is_power or (term.operation in _RISING and term.operation != "sqrt")
    return own or any(map(_is_rounded_variously, term.arguments))


def _rising_step(term: Expression) -> tuple[Expression, tuple[Expression, ...]] | None:
    """If the term rises with one argument and any other is a constant: that argument, and all of them in order."""
    if term.operation in _RISING:
        return term.arguments[0], term.arguments
    if term.operation not in _BY_A_CONSTANT:
        return None
    left, right = term.arguments
    if term.operation in "+*" and _constant(left) is not None:
        left, right = right, left
    constant = _constant(right)
    return (left, (left, right)) if constant is not None and (term.operation in "+-" or constant > 0) else None


def _last_arguments_up_to(step: Expression, cuts: Floats) -> Floats:
    """The greatest first argument for which the step is not above each cut, by bisection among all floats."""
    function, constants = (_RISING | _BY_A_CONSTANT)[step.operation], [_constant(each) for each in step.arguments[1:]]

    def as_float(ranks: np.ndarray) -> Floats:
        return np.copysign(np.abs(ranks).view(np.float64), ranks)

    high = np.full(len(cuts), np.inf).view(np.int64)
    low = -high
    for _ in range(64):
        middle = (low >> 1) + (high >> 1) + (low & high & 1)
        with np.errstate(all="ignore"):
            above = function(as_float(middle), *constants) > cuts
        low, high = np.where(above, low, middle), np.where(above, middle, high)
    return as_float(low)
