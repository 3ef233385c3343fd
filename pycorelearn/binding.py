"""How a field of a settings dataclass names the option that sets it."""

import typing
from dataclasses import dataclass


@dataclass(frozen=True)
class FromOption:
    """Mark a field of a model's settings as set by one of pycorelearn's options, with its check and its default.

    Parameters
    ----------
    name : str
        The option, such as `"rfNoTrees"`.

    Examples
    --------
    >>> from dataclasses import dataclass
    >>> from typing import Annotated
    >>> from pycorelearn.extending import FromOption
    >>> @dataclass(frozen=True)
    ... class Settings:
    ...     n_trees: Annotated[int, FromOption("rfNoTrees")]
    """

    name: str


def bound_options(settings_type: type) -> dict[str, str]:
    """The name of the option, for each of the class's fields that has one."""
    hints = typing.get_type_hints(settings_type, include_extras=True)
    marks = ((field, mark) for field, hint in hints.items() for mark in getattr(hint, "__metadata__", ()))
    return {field: mark.name for field, mark in marks if isinstance(mark, FromOption)}
