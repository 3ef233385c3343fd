"""How a field of a settings dataclass names the option that sets it."""

import typing
from dataclasses import dataclass


@dataclass(frozen=True)
class FromOption:
    """As in `n_trees: Annotated[int, FromOption("rfNoTrees")]`. The option's check and default come with it."""

    name: str


def bound_options(settings_type: type) -> dict[str, str]:
    """The name of the option, for each of the class's fields that has one."""
    hints = typing.get_type_hints(settings_type, include_extras=True)
    marks = ((field, mark) for field, hint in hints.items() for mark in getattr(hint, "__metadata__", ()))
    return {field: mark.name for field, mark in marks if isinstance(mark, FromOption)}
