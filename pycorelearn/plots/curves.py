"""Pictures of how good a classifier's scores are: ROC curves, precision-recall curves and reliability."""

from collections.abc import Mapping
from typing import Any

from pycorelearn._jit import Bools, Floats
from pycorelearn.evaluation.calibration import ScoreGroups
from pycorelearn.evaluation.curves import precision_recall_curve, roc_curve
from pycorelearn.plots.canvas import axes_for, literal

_GUIDE = {"linestyle": ":", "linewidth": 1, "zorder": 1}


def draw_roc(classes: Mapping[str, tuple[Bools, Floats]], ax: Any) -> Any:
    ax = _unit_square(ax, "False positive rate", "True positive rate")
    for name, (positive, scores) in classes.items():
        curve = roc_curve(positive, scores)
        ax.plot(curve.x, curve.y, label=_entry(name, f"AUC {curve.area:.3f}"))
    ax.plot([0, 1], [0, 1], color="grey", **_GUIDE)
    ax.legend(loc="lower right")
    return ax


def draw_precision_recall(classes: Mapping[str, tuple[Bools, Floats]], ax: Any) -> Any:
    ax = _unit_square(ax, "Recall", "Precision")
    for name, (positive, scores) in classes.items():
        curve = precision_recall_curve(positive, scores)
        label = _entry(name, f"average precision {curve.area:.3f}")
        (line,) = ax.plot(curve.x, curve.y, drawstyle="steps-pre", label=label)
        ax.axhline(positive.mean(), color=line.get_color(), **_GUIDE)
    ax.legend(loc="lower left")
    return ax


def draw_reliability(boxes: ScoreGroups, label: str | None, title: str, with_sizes: bool, ax: Any) -> Any:
    of_class = "" if label is None else f" of {literal(label)}"
    ax = _unit_square(ax, f"Predicted probability{of_class}", "True probability")
    ax.plot(boxes.scores, boxes.shares, "o", markersize=5)
    ax.plot([0, 1], [0, 1], color="grey", **_GUIDE)
    for score, share, size in zip(*boxes, strict=True) if with_sizes else ():
        ax.annotate(f"{size:,.0f}", (score, share), (0, 5), textcoords="offset points", ha="center", fontsize="small")
    ax.set_title(literal(title))
    return ax


def _unit_square(ax: Any, xlabel: str, ylabel: str) -> Any:
    ax = axes_for(ax, 5, 5)
    ax.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02), xlabel=xlabel, ylabel=ylabel, aspect="equal")
    return ax


def _entry(name: str, figure: str) -> str:
    """matplotlib leaves a label that starts with an underscore out of the legend."""
    return f"{' ' * name.startswith('_')}{literal(name)} ({figure})"
