"""Pictures of what a forest says about its attributes and rows."""

from collections.abc import Hashable, Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from pycorelearn._jit import Bools, Floats, Ints
from pycorelearn.plots.canvas import axes_for, literal

_MOST_NAMES = 40
_MOST_LEGEND_ROWS = 20
_MARKERS = "osD^v"
_OUTLIER_LINE = 10


def importances(scores: pd.Series, measure: str, ax: Any) -> Any:
    """Bars, the most important on top."""
    shown = scores.sort_values(ascending=False, kind="stable").iloc[:_MOST_NAMES]
    ax = axes_for(ax, 7, 1.5 + 0.25 * len(shown))
    ax.barh(range(len(shown)), shown.to_numpy())
    ax.set_yticks(range(len(shown)), [literal(name) for name in shown.index])
    ax.yaxis.set_inverted(True)
    title = "Importance" + (f": the top {len(shown)} of {len(scores):,}" if len(shown) < len(scores) else "")
    ax.set(title=title, xlabel=measure)
    return ax


def importances_by_cluster(scores: pd.DataFrame, ax: Any) -> Any:
    """A line for each row of `scores`."""
    ax = _axes_across(scores.columns, ax)
    lines = [ax.plot(row, markersize=4, **_style(place))[0] for place, row in enumerate(scores.to_numpy())]
    ax.set(title="Importance by cluster", ylabel="Importance (compare along a line)")
    return _with_legend(ax, lines, scores.index)


def outliers(scores: Floats, classes: Ints, labels: Sequence[Hashable], ax: Any) -> Any:
    ax = axes_for(ax, 8, 4.5)
    ax.axhline(_OUTLIER_LINE, color="grey", linestyle="--", linewidth=1)
    ax.set(title="Outliers", xlabel="Training row", ylabel="Outlier score")
    return _scatter_by_class(ax, np.arange(len(scores), dtype=np.float64), scores, classes, labels)


def scaling(points: Floats, classes: Ints, labels: Sequence[Hashable], ax: Any) -> Any:
    ax = axes_for(ax, 7, 5.5)
    ax.set(title="Training rows by the forest's distances", xlabel="First axis", ylabel="Second axis")
    return _scatter_by_class(ax, points[:, 0], points[:, 1], classes, labels)


def prototypes(values: pd.DataFrame, classes: Ints, labels: Sequence[Hashable], ax: Any) -> Any:
    """A line for each prototype, across predictors that are each scaled from their lowest to their highest value."""
    spans = values.max() - values.min()
    scaled = ((values - values.min()) / spans.where(spans > 0, 1.0)).to_numpy()
    ax, lines, names = _axes_across(values.columns, ax), [], []
    for place, members in _present(classes):
        lines += ax.plot(scaled[members].T, markersize=4, alpha=0.6, linewidth=1, **_style(place))[:1]
        names.append(labels[place])
    ax.set(title="The most typical rows of each class", ylabel="Value, from lowest (0) to highest (1)")
    return _with_legend(ax, lines, names)


def _present(classes: Ints) -> Iterator[tuple[int, Bools]]:
    return ((place, classes == place) for place in np.unique(classes).tolist())


def _style(place: int) -> dict[str, str]:
    return {"color": f"C{place % 10}", "marker": _MARKERS[place // 10 % len(_MARKERS)]}


def _scatter_by_class(ax: Any, x: Floats, y: Floats, classes: Ints, labels: Sequence[Hashable]) -> Any:
    marks, names = [], []
    for place, members in _present(classes):
        # A rare class lies on top of a common one, or it would not be seen.
        marks.append(ax.scatter(x[members], y[members], s=16, alpha=0.7, zorder=3 - members.mean(), **_style(place)))
        names.append(labels[place])
    return _with_legend(ax, marks, names)


def _axes_across(predictors: pd.Index, ax: Any) -> Any:
    """Axes with the predictors along the bottom. Of very many, only some are named."""
    ax = axes_for(ax, max(8, 3 + 0.22 * min(len(predictors), _MOST_NAMES)), 5)
    named = range(0, len(predictors), 1 + (len(predictors) - 1) // _MOST_NAMES or 1)
    ax.set_xticks(named, [literal(predictors[i]) for i in named], rotation=45, ha="right", rotation_mode="anchor")
    return ax


def _with_legend(ax: Any, marks: list[Any], names: Any) -> Any:
    if marks:
        shown = [literal(name) for name in names][: 2 * _MOST_LEGEND_ROWS]
        columns = 1 + (len(shown) > _MOST_LEGEND_ROWS)
        ax.legend(marks[: len(shown)], shown, loc="upper left", bbox_to_anchor=(1, 1), ncols=columns, frameon=False)
    return ax
