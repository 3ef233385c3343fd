"""The record that stands in for R's lists."""

from typing import Any

from pycorelearn.errors import listing


class Result(dict[str, Any]):
    """A dict that also reads by attribute, and by any unambiguous start of a key, as R's `$` does.

    `class` is a Python keyword, so as an attribute it is `class_`.
    """

    def __missing__(self, key: str) -> Any:
        matches = [name for name in self if isinstance(key, str) and key and name.startswith(key)]
        if len(matches) != 1:
            raise KeyError(f"{key!r} is not one of {listing(matches or self, most=20)}")
        return self[matches[0]]

    def __getattr__(self, name: str) -> Any:
        try:
            return self["class" if name == "class_" else name]
        except KeyError as error:
            raise AttributeError(*error.args) from None

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self]
