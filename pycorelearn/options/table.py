"""All options, and which of them a model takes."""

import dataclasses
import functools
import re
import typing
from typing import Any

from pycorelearn.binding import bound_options
from pycorelearn.checks import BOOLEAN, R_INTEGER_MAX, TEXT, Check, integer, number
from pycorelearn.errors import PluginError, suggestion
from pycorelearn.options import corelearn, weka
from pycorelearn.options.option import Option

OPTIONS = {option.name: option for option in (*corelearn.OPTIONS, *corelearn.UNSUPPORTED, *weka.OPTIONS)}
SHORTHANDS = {shorthand.name: shorthand for shorthand in (*corelearn.SHORTHANDS, *weka.SHORTHANDS)}

_CHECK_BY_TYPE = {bool: BOOLEAN, int: integer(-R_INTEGER_MAX), float: number(-1e308), str: TEXT}
_ANYTHING = Check("something other than None", lambda value: value)


@functools.cache
def options_of(*settings_types: type) -> dict[str, Option]:
    """The options behind these settings dataclasses, by name, including those of the dataclasses nested in them."""
    found: dict[str, Option] = {}
    for settings_type in settings_types:
        for source in sources_of(settings_type).values():
            found |= {source.name: source} if isinstance(source, Option) else options_of(source)
    return found


@functools.cache
def sources_of(settings_type: type) -> dict[str, Option | type]:
    """For each field, the option that sets it, or the settings dataclass that it holds.

    A field that names no option of the table, as a plugin's need not, is an option of its own, in camelCase. A field's
    own default replaces the table's.
    """
    types, bound = typing.get_type_hints(settings_type), bound_options(settings_type)
    return {
        field.name: _source(field, types[field.name], bound.get(field.name), settings_type.__qualname__)
        for field in dataclasses.fields(settings_type)
    }


def _source(field: dataclasses.Field[Any], field_type: Any, bound: str | None, owner: str) -> Option | type:
    subject, has_default = f"The setting {field.name!r} of {owner}", field.default is not dataclasses.MISSING
    if bound is not None:
        if bound not in OPTIONS:
            raise PluginError(f"{subject} names {bound!r}, which is no option.{suggestion(bound, OPTIONS)}")
        default = field.default if has_default else OPTIONS[bound].default
        return dataclasses.replace(OPTIONS[bound], field=field.name, default=default)
    if isinstance(field_type, type) and dataclasses.is_dataclass(field_type):
        return field_type
    if not has_default:
        raise PluginError(f"{subject} needs a default, or FromOption to take one of pycorelearn's options.")
    name = re.sub("_(.)", lambda match: match[1].upper(), field.name)
    return Option(name, _CHECK_BY_TYPE.get(field_type, _ANYTHING), field.default, "", field=field.name)
