"""Where a picture is drawn."""

import importlib.util
from typing import Any

from pycorelearn.errors import CoreLearnError


def has_matplotlib() -> bool:
    return importlib.util.find_spec("matplotlib") is not None


def require_matplotlib() -> None:
    if not has_matplotlib():
        raise CoreLearnError("Pictures need matplotlib: install pycorelearn with its extra [plot].")


def axes_for(ax: Any, width: float, height: float, layout: str = "constrained") -> Any:
    """The caller's matplotlib axes, or new ones in a figure of this many inches."""
    if ax is not None:
        return ax
    require_matplotlib()
    from matplotlib import pyplot

    return pyplot.subplots(figsize=(width, height), layout=layout)[1]


def literal(label: object) -> str:
    """A user's name or label as text that matplotlib will not read as mathematics."""
    return str(label).replace("$", r"\$")


def shortened(label: object, longest: int = 40) -> str:
    """On one line, without its middle if it is too long: long names often differ only at one end."""
    text = " ".join(str(label).splitlines())
    return text if len(text) <= longest else f"{text[: longest // 2]}…{text[len(text) - (longest - 1) // 2 :]}"
