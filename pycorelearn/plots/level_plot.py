"""The level plot: AUC over the minimum node weight and the smoothing value."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from pycorelearn.plots.canvas import axes_for, literal

# The colours span no more than this below the best AUC, or this part above the least loss,
# or one hopeless corner would flatten all the rest.
_WIDEST_SPAN = 0.15
_PANELS_PER_ROW = 4

Cell = tuple[int, int]  # a row and a column


def level_plot(
    levels: pd.DataFrame, best: Cell, measure: str, title: str, ax: Any, labels: bool = True, *, is_loss: bool = False
) -> Any:
    """Draw a measure by smoothing value (rows) and node weight (columns), with a frame around the best."""
    areas = levels.to_numpy()
    low, high, beyond = np.nanmin(areas), np.nanmax(areas), "neither"
    if is_loss and high > low * (1 + _WIDEST_SPAN):
        high, beyond = low * (1 + _WIDEST_SPAN), "max"
    elif not is_loss and low < high - _WIDEST_SPAN:
        low, beyond = high - _WIDEST_SPAN, "min"
    low = min(low, high - 1e-4 * (high if is_loss else 1))

    ax = axes_for(ax, max(4.5, 2.2 + 0.52 * areas.shape[1]), max(2.5, 1.3 + 0.38 * areas.shape[0]))
    image = ax.imshow(areas, origin="lower", aspect="auto", cmap="viridis" + "_r" * is_loss, vmin=low, vmax=high)
    ax.figure.colorbar(image, ax=ax, label=measure, extend=beyond)
    ax.set_xticks(range(areas.shape[1]), [f"{weight:g}" for weight in levels.columns], rotation=0 if labels else 90)
    ax.set_yticks(range(areas.shape[0]), [f"{value:.3g}" for value in levels.index])
    ax.set(xlabel="minimum node weight W", ylabel="smoothing S", title=literal(title))
    if labels:
        for (row, column), area in np.ndenumerate(areas):
            colour = "black" if (area > (low + high) / 2) != is_loss else "white"
            ax.text(column, row, f"{area:.{3 + (high < 0.1)}f}", ha="center", va="center", fontsize=7, color=colour)

    y, x = best
    ax.bar(x, 1, width=1, bottom=y - 0.5, fill=False, edgecolor="red", linewidth=2, clip_on=False)
    ax.set(xlim=(-0.5, areas.shape[1] - 0.5), ylim=(-0.5, areas.shape[0] - 0.5))
    return ax


def level_panels(panels: Mapping[str, tuple[pd.DataFrame, Cell]], measure: str) -> Any:
    """A figure of small level plots, by title. pyplot does not keep it, so writing many uses no more memory."""
    n_columns = min(len(panels), _PANELS_PER_ROW)
    n_rows = math.ceil(len(panels) / n_columns)
    first = axes_for(None, 4.0 * n_columns, 2.9 * n_rows)
    figure = first.figure
    first.remove()
    for number, (title, (levels, best)) in enumerate(panels.items(), start=1):
        level_plot(levels, best, measure, title, figure.add_subplot(n_rows, n_columns, number), labels=False)
    from matplotlib import pyplot

    pyplot.close(figure)
    return figure
