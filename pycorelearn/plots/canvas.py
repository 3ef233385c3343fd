"""Where a picture is drawn."""

from typing import Any

from matplotlib import pyplot


def axes_for(ax: Any, width: float, height: float) -> Any:
    """The caller's matplotlib axes, or new ones in a figure of this many inches."""
    if ax is not None:
        return ax
    return pyplot.subplots(figsize=(width, height), layout="constrained")[1]


def literal(label: object) -> str:
    """A user's name or label as text that matplotlib will not read as mathematics."""
    return str(label).replace("$", r"\$")
