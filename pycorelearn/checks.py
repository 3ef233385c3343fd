"""The types and ranges of options and arguments. A check returns the value in its plain form, or raises."""

import math
import numbers
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NoReturn

import numpy as np

from pycorelearn.errors import OptionError, listing, suggestion
from pycorelearn.plugins import Registry

R_INTEGER_MAX = 2**31 - 1


@dataclass(frozen=True)
class Check:
    """`describe` finishes the sentence "It must be ..."; `convert` returns None for a value that does not fit."""

    describe: str
    convert: Callable[[Any], Any]

    def __call__(self, name: str, value: Any) -> Any:
        converted = self.convert(value)
        return refuse(name, value, self.describe) if converted is None else converted

    def optional(self, name: str, value: Any) -> Any:
        return None if value is None else self(name, value)


def refuse(name: str, value: Any, wanted: str, hint: str = "") -> NoReturn:
    shown = repr(value) if isinstance(value, str | int | float | None) else f"a {type(value).__name__}"
    raise OptionError(f"{name} must be {wanted}, but it is {shown[:60]}.{hint}")


def is_number(value: Any) -> bool:
    return isinstance(value, numbers.Real) and not isinstance(value, bool)


def integer(low: int, high: int = R_INTEGER_MAX) -> Check:
    def convert(value: Any) -> int | None:
        return int(value) if is_number(value) and low <= value <= high and value == int(value) else None

    return Check(
        f"a whole number from {low:,}" + (f" to {high:,}" if high < R_INTEGER_MAX or low < -2 else ""), convert
    )


def number(low: float, high: float = math.inf, *, infinite: bool = False) -> Check:
    def convert(value: Any) -> float | None:
        fits = is_number(value) and low <= value <= high and (abs(value) < 1e308 or (infinite and value == math.inf))
        return float(value) if fits else None

    return Check(f"a number from {low:g}" + (f" to {high:g}" if high < math.inf else ""), convert)


def _as_boolean(value: Any) -> bool | None:
    if isinstance(value, str):
        return {"Y": True, "N": False}.get(value.upper())
    return bool(value) if isinstance(value, bool | np.bool_) else None


BOOLEAN = Check("True or False", _as_boolean)
TEXT = Check("text", lambda value: value if isinstance(value, str) else None)
SEED = integer(-R_INTEGER_MAX)


def exactly(*choices: str, describe: str) -> Check:
    return Check(describe, lambda value: value if isinstance(value, str) and value in choices else None)


def registered(registry: Registry, numbered: Sequence[str], first_number: int) -> Check:
    """The name of a plugin, or the number that R gives to a built-in one."""
    position = integer(first_number, first_number + len(numbered) - 1)

    def convert(value: Any) -> str | None:
        if isinstance(value, str):
            registry.get(value)
            return value
        found = position.convert(value)
        return None if found is None else numbered[found - first_number]

    return Check(f"the name of a registered {registry.kind}, or {position.describe}", convert)


def choose(name: str, value: Any, choices: Sequence[str]) -> str:
    """One of `choices`, which may be cut short as in R's `match.arg`."""
    if isinstance(value, str) and value:
        matches = [value] if value in choices else [choice for choice in choices if choice.startswith(value)]
        if len(matches) == 1:
            return matches[0]
    refuse(name, value, f"one of {listing(choices, most=20)}", suggestion(value, choices))
