"""Contributions as pictures: steps from the base to one row's prediction, and a dot for each row of a table."""

from typing import Any

import numpy as np
import pandas as pd

from pycorelearn._jit import Floats
from pycorelearn.plots.canvas import axes_for, literal, shortened

_UP, _DOWN = "tab:red", "tab:blue"
_MOST_DOTS = 2000  # rows; those whose predictions are farthest from the base are half of them


def draw_steps(values: pd.Series, data: pd.Series, base: float, outcome: str, percent: bool, top: int, ax: Any) -> Any:
    """`outcome` names what is predicted."""
    order = np.argsort(-values.abs().to_numpy(), kind="stable")
    shown = order[: min(top, np.count_nonzero(values))]
    labels = [f"{shortened(values.index[each], 32)} = {_value_text(data.iloc[each])}" for each in shown]
    steps = values.to_numpy()[shown]
    if rest := int(np.count_nonzero(values)) - len(shown):
        labels.append(f"{rest:,} other column{'s' * (rest > 1)}")
        steps = np.append(steps, values.sum() - steps.sum())
    # The smallest step leaves the base, at the bottom, and the largest arrives at the prediction.
    ends = base + steps[::-1].cumsum()[::-1]
    prediction, places = base + steps.sum(), np.arange(len(steps))

    def text(number: float, sign: str = "") -> str:
        return f"{100 * number:{sign}.3g}%" if percent else f"{number:{sign},.{4 if abs(number) < 1e4 else 12}g}"

    ax = axes_for(ax, 8.5, min(2.0 + 0.34 * len(steps), 60.0))
    ax.barh(places, steps, left=ends - steps, height=0.65, color=np.where(steps > 0, _UP, _DOWN))
    ax.vlines(ends[1:], places[:-1], places[1:], color="gray", linewidth=0.6)
    for place, step, right in zip(places, steps, np.maximum(ends, ends - steps), strict=True):
        label = text(_rounded(step), "+")
        ax.annotate(label, (right, place), (4, 0), textcoords="offset points", va="center", fontsize=8)
    ax.axvline(base, color="gray", linewidth=0.8, linestyle="--", zorder=0, label=f"base {text(_rounded(base))}")
    ax.plot(prediction, -0.6, "v", color="black", label=f"this row {text(_rounded(prediction))}")
    ax.use_sticky_edges = False
    ax.set_xlim(*_with_room(np.append(ends, base)))
    ax.legend(loc="lower center", bbox_to_anchor=(0.5, 1), ncols=2, frameon=False)
    return _finish(ax, labels, outcome, percent)


def draw_dots(values: pd.DataFrame, data: pd.DataFrame, outcome: str, percent: bool, top: int, ax: Any) -> Any:
    shown = np.argsort(-values.abs().mean().to_numpy(), kind="stable")[:top]
    rows = _rows_to_draw(values.sum(axis=1).abs().to_numpy())
    ax = axes_for(ax, 8.5, min(2.0 + 0.42 * len(shown), 60.0))
    for place, column in enumerate(shown):
        x, given = values.iloc[rows, column].to_numpy(), data.iloc[rows, column]
        y, ranks = place + _spread(x, np.ptp(values.to_numpy())), _ranks_of(given)
        ranked = ~np.isnan(ranks)
        ax.scatter(x[~ranked], y[~ranked], s=9, color="dimgray", linewidths=0)
        dots = ax.scatter(x[ranked], y[ranked], s=9, c=ranks[ranked], cmap="plasma", vmin=0, vmax=1.15, linewidths=0)
    if len(shown):
        bar = ax.figure.colorbar(dots, ax=ax, ticks=[0, 1], boundaries=np.linspace(0, 1, 65), aspect=35)
        bar.set_ticklabels(["low", "high"])
        bar.set_label("value (grey: a category or a gap)")
    ax.axvline(0, color="gray", linewidth=0.8, zorder=0)
    parts = [(len(shown), values.shape[1], "columns"), (len(rows), len(values), "rows")]
    ax.set_title(", ".join(f"{some:,} of {every:,} {what}" for some, every, what in parts if some < every), fontsize=10)
    return _finish(ax, [shortened(values.columns[each]) for each in shown], f"contribution to {outcome}", percent)


def _ranks_of(column: pd.Series) -> Floats:
    """From 0 to 1; NaN for gaps, and for values without an order."""
    if isinstance(column.dtype, pd.CategoricalDtype) and column.cat.ordered:
        column = column.cat.codes.where(column.notna())
    if column.dtype.kind not in "fiubmM":
        return np.full(len(column), np.nan)
    ranks = column.rank().to_numpy(dtype=np.float64, na_value=np.nan)
    lowest, highest = np.fmin.reduce(ranks), np.fmax.reduce(ranks)
    return (ranks - lowest) / (highest - lowest) if highest > lowest else ranks * 0 + 0.5


def _rows_to_draw(distances: Floats) -> Any:
    """A plain sample would leave out most of the few rows that a rare class stands out in."""
    if len(distances) <= _MOST_DOTS:
        return np.arange(len(distances))
    order, half = np.argsort(distances, kind="stable"), _MOST_DOTS // 2
    return np.sort(np.append(order[np.linspace(0, len(order) - half - 1, half).astype(int)], order[-half:]))


def _spread(x: Floats, width: float) -> Floats:
    """Offsets that lay dots with nearly the same `x` side by side."""
    bins = pd.Series(np.round(100 * x / (width or 1)))
    places = bins.groupby(bins).cumcount().to_numpy()
    return 0.38 * np.sqrt((places + 1) // 2 / max(places.max() / 2, 12)) * np.where(places % 2, 1, -1)


def _with_room(positions: Floats) -> tuple[float, float]:
    width = np.ptp(positions) or abs(positions[0]) or 1.0
    return positions.min() - 0.04 * width, positions.max() + 0.16 * width


def _rounded(number: float) -> float:
    return number if abs(number) < 1e4 else round(number)


def _value_text(value: Any) -> str:
    if pd.isna(value):
        return "missing"
    return f"{value:.6g}" if isinstance(value, float) else shortened(value, 20)


def _finish(ax: Any, labels: list[str], axis_label: str, percent: bool) -> Any:
    ax.set_yticks(np.arange(len(labels)), [literal(label) for label in labels])
    ax.set_ylim(len(labels) - 0.4, -0.8)
    ax.set_xlabel(literal(axis_label))
    ax.spines[["top", "right"]].set_visible(False)
    if percent:
        ax.xaxis.set_major_formatter(lambda number, _: f"{round(100 * number, 12):g}%")
    return ax
