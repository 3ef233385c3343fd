"""Attribute scores as bars."""

from typing import Any

import numpy as np
import pandas as pd

from pycorelearn.plots.canvas import axes_for, literal, shortened


def draw_ranking(scores: pd.Series, top: int, ax: Any) -> Any:
    shown = scores.astype(float).sort_values(ascending=False, kind="stable").head(top)
    ax = axes_for(ax, 6.5, min(1.2 + 0.28 * len(shown), 60.0))
    places = np.arange(len(shown))
    bars = ax.barh(places, shown.fillna(0.0), color=np.where(shown < 0, "tab:gray", "tab:blue"))
    ax.bar_label(bars, ["no split" if np.isnan(score) else f"{score:.3g}" for score in shown], padding=3, fontsize=8)
    ax.set_yticks(places, [literal(shortened(name)) for name in shown.index])
    ax.set_ylim(len(shown) - 0.4, -0.6)
    ax.axvline(0, color="black", linewidth=0.8)
    ax.margins(x=0.15)
    ax.spines[["top", "right"]].set_visible(False)
    ax.set_xlabel("score" if scores.name is None else literal(scores.name))
    if len(shown) < len(scores):
        ax.set_title(f"The best {len(shown):,} of {len(scores):,} attributes")
    return ax
