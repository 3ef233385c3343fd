"""Pictures of how good a classifier's scores are: ROC curves, precision-recall curves and reliability."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from pycorelearn.evaluation.calibration import ScoreGroups
from pycorelearn.evaluation.curves import ClassScores, precision_recall_curve, roc_curve
from pycorelearn.plots.canvas import axes_for, literal

_GUIDE = {"linestyle": ":", "linewidth": 1, "zorder": 1}
_RARE = 0.2  # a class's share, below which most of its probabilities would crowd into a corner of the unit square
_WIDE_SPAN = 20  # the ratio of the largest score to the median, from which only a logarithmic axis shows them all


def draw_roc(classes: Mapping[str, ClassScores], ax: Any) -> Any:
    ax = _unit_square(ax, "False positive rate", "True positive rate")
    for name, (positive, scores, threshold) in classes.items():
        curve = roc_curve(positive, scores)
        (line,) = ax.plot(curve.x, curve.y, label=_entry(name, f"AUC {curve.area:.3f}"))
        if threshold is not None:
            flagged = scores > threshold
            _mark(ax, line, threshold, flagged[~positive].mean(), flagged[positive].mean())
    ax.plot([0, 1], [0, 1], color="grey", **_GUIDE)
    ax.legend(loc="lower right")
    return ax


def draw_precision_recall(classes: Mapping[str, ClassScores], ax: Any) -> Any:
    ax = _unit_square(ax, "Recall", "Precision")
    for name, (positive, scores, threshold) in classes.items():
        curve = precision_recall_curve(positive, scores)
        label = _entry(name, f"average precision {curve.area:.3f}")
        (line,) = ax.plot(curve.x, curve.y, drawstyle="steps-pre", label=label)
        ax.axhline(positive.mean(), color=line.get_color(), **_GUIDE)
        if threshold is not None and (flagged := scores > threshold).any():
            _mark(ax, line, threshold, flagged[positive].mean(), positive[flagged].mean())
    ax.legend(loc="upper right" if curve.area < 0.5 else "lower left")  # the corner that the curve leaves free
    return ax


def draw_reliability(boxes: ScoreGroups, label: str | None, title: str, with_sizes: bool, ax: Any) -> Any:
    of_class, shared = "" if label is None else f" of {literal(label)}", ax is not None and ax.has_data()
    reach = ax.get_xlim()[1] if shared else 0.0  # of an earlier plot on the same axes
    ax = _unit_square(ax, f"Predicted probability{of_class}", "True probability")
    ax.plot(boxes.scores, boxes.shares, "o", markersize=5)
    ax.plot([0, 1], [0, 1], color="grey", **_GUIDE)
    if np.average(boxes.shares, weights=boxes.weights) < _RARE:
        _scale_to_rare_events(ax, boxes, reach, shared)
    for score, share, size in zip(*boxes, strict=True) if with_sizes else ():
        ax.annotate(f"{size:,.0f}", (score, share), (0, 5), textcoords="offset points", ha="center", fontsize="small")
    ax.set_title(literal(title))
    return ax


def _scale_to_rare_events(ax: Any, boxes: ScoreGroups, reach: float, shared: bool) -> None:
    """Both axes alike, so that the diagonal stays the mark of a perfect calibration."""
    if not (top := min(max(1.15 * max(boxes.scores.max(), boxes.shares.max()), reach), 1.02)):
        return
    typical = np.median(boxes.scores)
    if not shared and 0 < _WIDE_SPAN * typical < top:
        # Linear near 0, where the boxes without any event lie.
        knee = 10.0 ** np.floor(np.log10(max(typical, top / 1000)))
        for axis, set_scale in ((ax.xaxis, ax.set_xscale), (ax.yaxis, ax.set_yscale)):
            set_scale("symlog", linthresh=knee, subs=range(2, 10))
            axis.set_major_formatter("{x:g}")
        top = min(1.5 * top, 1.2)
    low = -0.03 * (top if ax.get_xscale() == "linear" else 3 * ax.xaxis.get_transform().linthresh)
    ax.set(xlim=(low, top), ylim=(low, top))


def _mark(ax: Any, line: Any, threshold: float, x: float, y: float) -> None:
    style = {"color": line.get_color(), "markeredgecolor": "black", "markersize": 8, "zorder": 3}
    ax.plot([x], [y], "o", label=f"threshold {threshold:.3g}", **style)


def _unit_square(ax: Any, xlabel: str, ylabel: str) -> Any:
    ax = axes_for(ax, 5, 5)
    ax.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02), xlabel=xlabel, ylabel=ylabel, aspect="equal")
    return ax


def _entry(name: str, figure: str) -> str:
    """matplotlib leaves a label that starts with an underscore out of the legend."""
    return f"{' ' * name.startswith('_')}{literal(name)} ({figure})"
