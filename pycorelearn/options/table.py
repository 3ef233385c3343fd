"""All options, and which of them a model takes."""

import dataclasses
import functools
import re
import typing
from collections.abc import Iterator
from typing import Any

from pycorelearn.checks import BOOLEAN, R_INTEGER_MAX, TEXT, Check, integer, number
from pycorelearn.errors import PluginError
from pycorelearn.options import corelearn, weka
from pycorelearn.options.option import Option

OPTIONS = {option.name: option for option in (*corelearn.OPTIONS, *corelearn.UNSUPPORTED, *weka.OPTIONS)}
SHORTHANDS = {shorthand.name: shorthand for shorthand in (*corelearn.SHORTHANDS, *weka.SHORTHANDS)}
BY_FIELD = {option.field: option for option in OPTIONS.values() if option.field}

_CHECK_BY_TYPE = {bool: BOOLEAN, int: integer(-R_INTEGER_MAX), float: number(-1e308), str: TEXT}
_ANYTHING = Check("something other than None", lambda value: value)


@functools.cache
def options_of(settings_type: type) -> dict[str, Option]:
    """The options behind a settings dataclass, by name.

    A field with a default of its own that the table does not know, as a plugin's may be, is an option under its name
    in camelCase. For a known field, a default of its own replaces the table's.
    """
    return {option.name: option for option in _options_of(settings_type)}


@functools.cache
def field_types(settings_type: type) -> dict[str, Any]:
    hints = typing.get_type_hints(settings_type)
    return {field.name: hints[field.name] for field in dataclasses.fields(settings_type)}


def is_nested(field_type: Any) -> bool:
    return isinstance(field_type, type) and dataclasses.is_dataclass(field_type)


def _options_of(settings_type: type) -> Iterator[Option]:
    for field in dataclasses.fields(settings_type):
        field_type, has_default = field_types(settings_type)[field.name], field.default is not dataclasses.MISSING
        if field.name in BY_FIELD:
            known = BY_FIELD[field.name]
            yield dataclasses.replace(known, default=field.default) if has_default else known
        elif is_nested(field_type):
            yield from _options_of(field_type)
        elif has_default:
            name = re.sub("_(.)", lambda match: match[1].upper(), field.name)
            yield Option(name, field.name, _CHECK_BY_TYPE.get(field_type, _ANYTHING), field.default, "")
        else:
            raise PluginError(f"The setting {field.name!r} of {settings_type.__qualname__} needs a default.")
