"""Finding every public callable, reading its NumPy-style docstring, and writing the reference from those."""

import enum
import functools
import importlib
import inspect
import re
import textwrap
from dataclasses import dataclass
from typing import Any

MODULES = [f"pycorelearn{name}" for name in ("", ".imbalance", ".ctc", ".sklearn", ".parity", ".extending", ".plugins")]
_HEADING = re.compile(r"^(\w[\w ]*)\n-{3,}\n", re.MULTILINE)
_ENTRY = re.compile(r"^(\S.*)\n((?:(?:    .*)?\n)*)", re.MULTILINE)

_INTRODUCTION = """# API reference

<!-- Made from the docstrings by `python -m docs.generate`. -->
<!-- fmt:off -->

`help()` shows the same text, and every example runs as a test. [Options](options.md) lists what `**options` takes.

## Editors and type checkers

An editor completes the options, and mypy rejects a misspelt one or a value of the wrong type. Results are typed by key
and by attribute; their classes are in `pycorelearn.result`. Install `pandas-stubs`, or mypy sees every table as `Any`.

- A plugin's own options are unknown to a checker. Pass them as `**own`, after `own: dict[str, Any] = {"sharpness": 2}`.
- A checker cannot tell a regression model from a classifier. With `type="class"`, it sees `predict`'s Series.
- A key that a result does not declare, such as a shortened one, is `Any`, and is checked when the program runs.
"""


@dataclass(frozen=True)
class PublicCallable:
    """A function, a class, or a class's method or the getter of its property."""

    module: str
    name: str
    subject: Any
    doc: str
    is_property: bool = False

    @property
    def sections(self) -> dict[str, str]:
        """The docstring by heading. What comes before the first has the heading ""."""
        opening, *rest = _HEADING.split(self.doc + "\n")
        return {"": opening} | dict(zip(rest[::2], rest[1::2], strict=True))

    @property
    def parameters(self) -> list[inspect.Parameter]:
        if inspect.isclass(self.subject) and issubclass(self.subject, enum.Enum | Exception):
            return []
        return [each for each in inspect.signature(self.subject).parameters.values() if each.name != "self"]


def entries(section: str) -> list[tuple[str, str]]:
    """The heading and the text of each parameter, attribute or result."""
    return [(heading, textwrap.dedent(text).strip()) for heading, text in _ENTRY.findall(section)]


def _members(module: str, owner: type) -> list[PublicCallable]:
    """Those that the package defines. An override without a docstring is covered by the one that it inherits."""
    found: dict[str, PublicCallable] = {}
    for parent in (each for each in owner.__mro__ if each.__module__.startswith("pycorelearn.")):
        for name, member in vars(parent).items():
            is_property = isinstance(member, property | functools.cached_property)
            is_method = inspect.isfunction(member) or isinstance(member, classmethod | staticmethod)
            if (is_property or is_method) and not name.startswith("_") and not (name in found and found[name].doc):
                subject = getattr(member, "fget", None) or getattr(member, "func", None) or getattr(parent, name)
                doc = inspect.cleandoc(subject.__doc__ or "")
                found[name] = PublicCallable(module, f"{owner.__name__}.{name}", subject, doc, is_property)
    # scikit-learn attaches its set_fit_request and the like to our classes.
    return [each for each in found.values() if each.subject.__module__.startswith("pycorelearn.")]


def public_callables() -> list[PublicCallable]:
    """Each once. A method that several classes share is listed under the one that is nearest to their base."""
    tops = [
        PublicCallable(module, name, subject, inspect.cleandoc(subject.__doc__ or ""))
        for module in MODULES
        for name in importlib.import_module(module).__all__
        if callable(subject := getattr(importlib.import_module(module), name))
    ]
    members: dict[Any, PublicCallable] = {}
    for top in sorted((each for each in tops if inspect.isclass(each.subject)), key=lambda c: len(c.subject.__mro__)):
        for member in _members(top.module, top.subject):
            members.setdefault(inspect.unwrap(getattr(member.subject, "__func__", member.subject)), member)
    return [
        each
        for top in tops
        for each in (top, *(member for member in members.values() if member.name.startswith(f"{top.name}.")))
    ]


def _call(item: PublicCallable) -> str:
    plain = [each.replace(annotation=each.empty) for each in item.parameters]
    return item.name if item.is_property else f"{item.name}{inspect.Signature(plain)}"


def _described(item: PublicCallable) -> list[str]:
    parts = [f"{'####' if '.' in item.name else '###'} {item.name}"]
    if item.parameters or not inspect.isclass(item.subject):
        parts.append(f"`{_call(item)}`")
    for heading, text in item.sections.items():
        if not heading:
            parts.append(text.strip())
        elif heading == "Examples":
            parts.append(f"```pycon\n{text.strip()}\n```")
        elif heading in ("Parameters", "Attributes", "Returns", "Yields", "Raises"):
            parts += [f"**{heading}**", "\n".join(_bullet(*entry) for entry in entries(text))]
        else:
            parts += [f"**{heading}**", text.strip()]
    return parts


def _bullet(heading: str, text: str) -> str:
    name, _, kind = heading.partition(" : ")
    return f"- `{name}`{f' ({kind})' * bool(kind)}: {textwrap.indent(text, '  ').lstrip()}"


def api_page() -> str:
    items = public_callables()
    parts = [_INTRODUCTION.rstrip()]
    for module in MODULES:
        own = [each for each in items if each.module == module]
        names = ", ".join(f"[{each.name}](#{each.name.lower()})" for each in own if "." not in each.name)
        parts += [f"## {module}", textwrap.fill(names, 120), *(part for each in own for part in _described(each))]
    return "\n\n".join(parts) + "\n"
