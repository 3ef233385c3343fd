"""One row of the table of options."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any

from pycorelearn.checks import Check


@dataclass(frozen=True)
class Option:
    """An option applies to every model whose settings have a field that names it with `FromOption`."""

    name: str
    check: Check
    default: Any
    summary: str
    # If only some of the reference's values are built: those values.
    supported: tuple[Any, ...] | None = None
    field: str = ""  # that it sets, in the settings that `options_of` was asked about


@dataclass(frozen=True)
class Shorthand:
    """A keyword that stands for other options. `expand` gets its value and the names of the model's options."""

    name: str
    expand: Callable[[Any, Collection[str]], dict[str, Any]]
    summary: str
