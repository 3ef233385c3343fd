"""The three pictures of ordEval."""

import math
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np

from pycorelearn._jit import Floats
from pycorelearn.checks import refuse
from pycorelearn.errors import OptionError
from pycorelearn.estimators.ordinal.chance import HIGH, LOW, MEDIAN, Q1, Q3
from pycorelearn.estimators.ordinal.profiles import ValueProfile
from pycorelearn.estimators.ordinal.tallies import HIGHER, LOWER
from pycorelearn.plots.canvas import axes_for, literal, require_matplotlib, shortened

GRAPH_TYPES = ("avBar", "attrBar", "avSlope")
COLOURS = ("#d95f02", "#f7c9a5", "#1f6fb4", "#b3d1ea")
_GREYS = ("0.4", "0.85", "0.1", "0.7")
_MOST_VALUES, _MOST_PANELS, _MOST_BARS = 50, 60, 300
_CHANCE = "what shuffled values give"


@dataclass(frozen=True)
class Look:
    target: str
    ends: str  # of the range of chance: R's ciType
    boxes: bool
    ring: Any
    by_step: bool
    title: str | None
    x_label: str | None
    left_label: str | None
    right_label: str | None
    colours: Sequence[Any]

    @property
    def shows_chance(self) -> bool:
        return self.ends != "none"

    def range_of(self, chance: Floats) -> tuple[Floats, Floats]:
        """An end that is not asked for is open."""
        low, high = chance[..., LOW], chance[..., HIGH]
        return low * (self.ends != "upper"), np.ones_like(high) if self.ends == "lower" else high


def checked_colours(colours: Any, ring: Any) -> tuple[Sequence[Any], Any]:
    require_matplotlib()
    from matplotlib.colors import is_color_like

    colours = _GREYS if colours is None else colours
    if not (isinstance(colours, list | tuple | np.ndarray) and len(colours) == 4 and all(map(is_color_like, colours))):
        refuse("colors", colours, "four colours, or None for greys")
    if ring is not None and not is_color_like(ring):
        refuse("ciDecorate", ring, "a colour")
    return list(colours), ring


def draw_profiles(profiles: list[ValueProfile], graph_type: str, look: Look, ax: Any) -> Any:
    look = replace(look, target=literal(shortened(look.target, 30)))
    if not any(each.has_normalizers for each in profiles):
        look = replace(look, ends="none")
    own_figure = ax is None
    if graph_type == "attrBar":
        panels, title = [_draw_attributes(profiles, look, ax)], f"What each attribute does to {look.target}"
    else:
        panels, title = _panels(profiles, graph_type, ax), f"What a change of value does to {look.target}"
        for panel, profile in zip(panels, profiles, strict=True):
            (_draw_values if graph_type == "avBar" else _draw_slopes)(panel, profile, look)
            panel.set_title(_wrapped(profile.name, 44), fontsize=10, fontweight="bold")
    handles = _slope_legend(look) if graph_type == "avSlope" else _bar_legend(look)
    if own_figure:
        panels[0].figure.suptitle(title if look.title is None else literal(look.title))
        panels[0].figure.legend(handles=handles, loc="outside lower center", frameon=False, fontsize=9)
    else:
        ax.legend(handles=handles, loc="upper center", bbox_to_anchor=(0.5, -0.2), frameon=False, fontsize=8)
        if look.title is not None:
            ax.set_title(literal(look.title))
    return panels[0]


def _panels(profiles: list[ValueProfile], graph_type: str, ax: Any) -> list[Any]:
    longest = max(profiles, key=lambda each: len(each.values))
    if len(longest.values) > _MOST_VALUES:
        raise OptionError(
            f"{longest.name!r} has {len(longest.values):,} values, and {graph_type} draws up to {_MOST_VALUES}. "
            f"Cut it into intervals, choose another with attrIdx, or use graphType='attrBar'."
        )
    if len(profiles) > (room := _MOST_PANELS if ax is None else 1):
        raise OptionError(
            f"{graph_type} needs a panel for each of {len(profiles):,} attributes, but there is room for {room}. "
            f"Choose one with attrIdx, or use graphType='attrBar'."
        )
    if ax is not None:
        return [ax]
    from matplotlib import pyplot

    n_columns = 1 if len(profiles) == 1 else 2 if len(profiles) <= 8 else 3
    n_rows = math.ceil(len(profiles) / n_columns)
    height = 1.2 + 0.36 * len(longest.values) if graph_type == "avBar" else 3.0
    size = (max(5.6 * n_columns, 7.0), n_rows * height + 1.3)
    layout = {"squeeze": False, "figsize": size, "layout": "constrained"}
    panels = list(pyplot.subplots(n_rows, n_columns, **layout)[1].flat)
    for spare in panels[len(profiles) :]:
        spare.remove()
    if graph_type == "avSlope":
        for panel in panels[1 : len(profiles)]:
            panel.sharey(panels[0])
    return panels[: len(profiles)]


def _wrapped(label: object, width: int) -> str:
    return literal(textwrap.fill(shortened(label, max(2 * width + 10, 30)), width))


def _draw_attributes(profiles: list[ValueProfile], look: Look, ax: Any) -> Any:
    if len(profiles) > _MOST_BARS:
        raise OptionError(f"attrBar draws up to {_MOST_BARS} attributes, not {len(profiles):,}.")
    ax, shown = axes_for(ax, 9.0, 2.4 + 0.42 * len(profiles)), profiles[::-1]
    scores, chance = np.array([each.scores[0] for each in shown]), np.array([each.chance[0] for each in shown])
    for side in (HIGHER, LOWER):
        _draw_bars(ax, side, scores[:, side], chance[:, side], look)
    _label_bars(ax, [_wrapped(each.name, 40) for each in shown], [f"{each.counts[0]:,}" for each in shown], look)
    return ax


def _draw_values(ax: Any, profile: ValueProfile, look: Look) -> None:
    labels, counts = [_wrapped(value, 20) for value in profile.values], [f"{n:,}" for n in profile.counts[1:]]
    # A step is taken downwards from its upper value, and upwards from its lower one.
    lines = {HIGHER: slice(1 + look.by_step, None), LOWER: slice(1, len(profile.counts) - look.by_step)}
    for side, own in lines.items():
        _draw_bars(ax, side, profile.scores[own, side], profile.chance[own, side], look)
    if look.by_step:
        labels = [f"{low} ↔ {high}" for low, high in pairwise(labels)]
        counts = [f"{low} ↔ {high}" for low, high in pairwise(counts)]
    _label_bars(ax, labels, counts, look)


def _draw_bars(ax: Any, side: int, scores: Floats, chance: Floats, look: Look) -> None:
    """A row that is HIGHER than its neighbour shows what going down does, which is drawn to the left."""
    from matplotlib.patches import Ellipse

    sign, (strong, pale) = (-1, look.colours[:2]) if side == HIGHER else (1, look.colours[2:])
    places: Any = np.arange(len(scores))
    high = chance[:, HIGH]
    if not look.shows_chance:
        ax.barh(places, sign * scores, 0.6, color=strong)
        return
    beyond = scores > high
    if look.boxes:
        places = places - 0.14
        ax.barh(places, sign * scores, 0.42, color=[strong if each else pale for each in beyond])
        _draw_boxes(ax, sign, places[high > 0] + 0.38, chance[high > 0], look)
    else:
        ax.barh(places, sign * scores, 0.6, color=strong)
        ax.barh(places, sign * np.minimum(scores, high), 0.6, color=pale)
    for i in np.flatnonzero(beyond) if look.ring is not None else ():
        centre, width = (sign * (scores[i] + high[i]) / 2, places[i]), scores[i] - high[i] + 0.08
        ax.add_patch(Ellipse(centre, width, 0.7, fill=False, edgecolor=look.ring, linewidth=1.5, zorder=4))


def _draw_boxes(ax: Any, sign: int, places: Floats, chance: Floats, look: Look) -> None:
    low, high = look.range_of(chance)
    line = {"color": "0.25", "linewidth": 0.8}
    ax.hlines(places, sign * low, sign * high, zorder=1, **line)
    widths, starts = sign * (chance[:, Q3] - chance[:, Q1]), sign * chance[:, Q1]
    ax.barh(places, widths, 0.2, starts, color="0.92", edgecolor="0.25", linewidth=0.8, zorder=2)
    for statistic in {"upper": [MEDIAN, HIGH], "lower": [MEDIAN, LOW]}.get(look.ends, [MEDIAN, LOW, HIGH]):
        ax.vlines(sign * chance[:, statistic], places - 0.1, places + 0.1, zorder=3, **line)


def _label_bars(ax: Any, labels: list[str], counts: list[str], look: Look) -> None:
    places, ticks = np.arange(len(labels)), np.linspace(-1, 1, 9)
    ax.set(xlim=(-1.02, 1.02), ylim=(-0.6, len(labels) - 0.4), ylabel=literal(look.left_label or ""))
    ax.set_xticks(ticks, [f"{abs(tick):.0%}" for tick in ticks], fontsize=8)
    ax.set_yticks(places, labels, fontsize=9)
    ax.set_xlabel("← going down lowers it      going up raises it →" if look.x_label is None else literal(look.x_label))
    ax.axvline(0, color="black", linewidth=0.8)
    ax.spines["top"].set_visible(False)
    right = ax.secondary_yaxis("right")
    right.set_yticks(places, counts, fontsize=8, color="0.35")
    right.set_ylabel(literal(look.right_label or ""), fontsize=8, color="0.35")


def _bar_legend(look: Look) -> list[Any]:
    from matplotlib.lines import Line2D
    from matplotlib.patches import Patch

    handles: list[Any] = [
        Patch(color=colour, label=f"share of similar rows with a {word} value where {look.target} is {word} too")
        for colour, word in ((look.colours[0], "lower"), (look.colours[2], "higher"))
    ]
    if look.shows_chance:
        handles.append(Patch(facecolor=look.colours[3], label="pale: no more than chance"))
    if look.shows_chance and look.boxes:
        box = {"marker": "s", "markerfacecolor": "0.92", "linewidth": 0.8}
        handles.append(Line2D([], [], color="0.25", label=f"chance: {_CHANCE} (quartiles and range)", **box))
    return handles


def _draw_slopes(ax: Any, profile: ValueProfile, look: Look) -> None:
    """Here, as in R, a score belongs to the value at which its arrow arrives."""
    places = np.arange(len(profile.values))
    for side, sign, (colour, pale) in ((HIGHER, 1, look.colours[2:]), (LOWER, -1, look.colours[:2])):
        path = places[::sign]
        scores, chance = profile.scores[1 + path[1:], side], profile.chance[1 + path[1:], side]
        heights = sign * np.append(0.0, np.cumsum(scores))
        ax.plot(path, heights, "o", color=colour, markersize=3)
        for i, start in enumerate(zip(path[:-1], heights[:-1], strict=True)):
            shade = pale if look.shows_chance and scores[i] <= chance[i, HIGH] else colour
            arrow = {"arrowstyle": "-|>", "color": shade, "linewidth": 1.8, "shrinkA": 0, "shrinkB": 0}
            ax.annotate("", (path[i + 1], heights[i + 1]), start, arrowprops=arrow)
            if look.shows_chance:
                ends = [(path[i + 1], heights[i] + sign * end) for end in look.range_of(chance[i])]
                ax.fill(*zip(start, *ends, strict=True), color="0.75", linewidth=0)
    labels = [_wrapped(value, max(60 // len(places), 9)) for value in profile.values]
    ax.set_xlim(-0.4, len(places) - 0.6)
    ax.set_xticks(places, labels, fontsize=8, rotation=90 if len(places) > 12 else 0)
    ax.set_xlabel(literal(look.x_label or ""))
    ax.set_ylabel("shares, added up" if look.left_label is None else literal(look.left_label))
    ax.axhline(0, color="black", linewidth=0.8)
    ax.spines[["top", "right"]].set_visible(False)


def _slope_legend(look: Look) -> list[Any]:
    from matplotlib.lines import Line2D
    from matplotlib.patches import Patch

    ways = ((look.colours[2], ">", "up", "raises"), (look.colours[0], "<", "down", "lowers"))
    handles: list[Any] = [
        Line2D([], [], color=colour, marker=tip, label=f"slope: how often going {way} to a value {does} {look.target}")
        for colour, tip, way, does in ways
    ]
    return handles + [Patch(color="0.75", label=f"chance: {_CHANCE}; a pale arrow is no steeper")] * look.shows_chance
