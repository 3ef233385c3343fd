"""From the keywords of a call to checked options, and from those to typed settings."""

from collections.abc import Mapping
from typing import Any, TypeVar

from pycorelearn.errors import NotSupportedError, OptionError, suggestion, warn
from pycorelearn.options.option import Option
from pycorelearn.options.table import OPTIONS, SHORTHANDS, options_of, sources_of

Settings = TypeVar("Settings")


def check_options(given: Mapping[str, Any], *settings_types: type, subject: str) -> dict[str, Any]:
    """The given options that these settings take, in their plain form and under their full names.

    Anything unknown, out of range or unsupported is an error. A real option with no effect on `subject` is a warning.
    """
    applicable = options_of(*settings_types)
    checked, idle = {}, []
    for name, (value, keyword) in _expand(given, applicable).items():
        option = applicable.get(name) or OPTIONS.get(name)
        if option is None:
            raise OptionError(f"There is no option {name!r}.{suggestion(name, [*applicable, *SHORTHANDS, 'seed'])}")
        value = _check(option, value)
        if name in applicable:
            checked[name] = value
        elif option.supported is None:
            idle.append(keyword)
    warn_idle(idle, subject)
    return checked


def warn_idle(names: list[str], subject: str) -> None:
    if names:
        warn(f"{', '.join(dict.fromkeys(names))} {'have' if len(names) > 1 else 'has'} no effect on {subject}.")


def warn_idle_arguments(subject: str, **arguments: Any) -> None:
    """Warn of those that are not None."""
    warn_idle([name for name, value in arguments.items() if value is not None], subject)


def warn_idle_fields(options: Mapping[str, Any], settings_type: type, idle_fields: set[str], title: str) -> None:
    """Warn of the options that set these fields of a model's settings."""
    known = options_of(settings_type)
    idle = [name for name in options if name in known and known[name].field in idle_fields]
    warn_idle(idle, f"a {title} with these options")


def build_settings(settings_type: type[Settings], options: Mapping[str, Any]) -> Settings:
    """Settings from checked options, with defaults for the rest."""
    own_type: type = settings_type
    values = {
        field: options.get(source.name, source.default)
        if isinstance(source, Option)
        else build_settings(source, options)
        for field, source in sources_of(own_type).items()
    }
    return settings_type(**values)


def _expand(given: Mapping[str, Any], applicable: Mapping[str, Option]) -> dict[str, tuple[Any, str]]:
    """Each option's value, and the keyword that set it."""
    expanded: dict[str, tuple[Any, str]] = {}
    for keyword, value in given.items():
        is_shorthand = keyword in SHORTHANDS and keyword not in applicable  # a plugin's own option comes first
        meant = SHORTHANDS[keyword].expand(value, applicable) if is_shorthand else {keyword: value}
        for name, own_value in meant.items():
            if name in expanded:
                raise OptionError(f"{expanded[name][1]} and {keyword} both set {name}; give only one of them.")
            expanded[name] = (own_value, keyword)
    return expanded


def _check(option: Option, value: Any) -> Any:
    if value is None and option.default is None:
        return None
    checked = option.check(option.name, value)
    if option.supported is not None and checked not in option.supported:
        raise NotSupportedError(f"{option.name}={value!r} is not supported. ({option.summary})")
    return checked
