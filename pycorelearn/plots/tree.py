"""A picture of any single tree, from its view."""

import io
import re
import textwrap
from dataclasses import dataclass
from typing import Any

from pycorelearn.data.table import Schema
from pycorelearn.plots.canvas import axes_for, literal, require_matplotlib
from pycorelearn.plots.excerpt import Part, excerpt
from pycorelearn.plots.tree_layout import BoxSizes, Point, Position, lay_out
from pycorelearn.trees.labels import model_label, tested_name
from pycorelearn.trees.rules import ClassChooser, percent
from pycorelearn.trees.view import TreeView

MAX_DEPTH, MAX_LEAVES = 8, 40

# Lengths are in points.
_FONT, _LINE, _PADDING, _BAR, _MARGIN = 9.0, 11.0, 4.0, 4.0, 8.0
_POINTS_PER_INCH = 72
_LEAF, _EDGE, _NOTE = "#eef1f4", "#7a828a", "#4d555c"
_MOST_IN_LEGEND, _LEGEND_COLUMNS = 20, 4


@dataclass(frozen=True)
class _Card:
    """The texts of one node, line by line."""

    answer: list[str]
    heading: list[str]
    notes: list[str]
    has_bar: bool

    def sizes(self) -> BoxSizes:
        width = max(_width(self.heading, "bold"), _width(self.notes)) + 2 * _PADDING
        height = (len(self.heading) + len(self.notes)) * _LINE + _PADDING + _BAR * self.has_bar
        return BoxSizes((width, height), (_width(self.answer), len(self.answer) * _LINE))


class TreePicture:
    """A tree that is laid out, and can be drawn on any axes."""

    def __init__(
        self,
        view: TreeView,
        schema: Schema,
        choose: ClassChooser,
        max_depth: int = MAX_DEPTH,
        max_leaves: int = MAX_LEAVES,
    ) -> None:
        require_matplotlib()
        self.classes = classes = [str(label) for label in schema.classes]
        self.cards = {part: _card(part, view, schema, choose) for part in excerpt(view, schema, max_depth, max_leaves)}
        self.sizes = {part: card.sizes() for part, card in self.cards.items()}
        self.layout = lay_out(self.sizes)
        self.legend = [_lines(label, 24, 1) for label in self.classes] if len(classes) <= _MOST_IN_LEGEND else []
        self.legend_column = max((_width(lines) for lines in self.legend), default=0.0) + 2.5 * _FONT
        legend_width = self.legend_column * min(len(self.legend), _LEGEND_COLUMNS)
        self.legend_height = -(-len(self.legend) // _LEGEND_COLUMNS) * _LINE + _MARGIN * bool(self.legend)
        self.caption = _caption(view)
        self.width = max(self.layout.size[0], legend_width, _width(self.caption or [""])) + 2 * _MARGIN
        self.height = self.layout.size[1] + self.legend_height + 2 * _MARGIN
        self.height += len(self.caption) * _LINE + _MARGIN * bool(self.caption)

    def draw(self, ax: Any = None) -> Any:
        """Draw at full size on new axes, or shrunk to fit the given ones."""
        if ax is None:
            # A figure that ever had a layout engine is drawn twice when it is saved.
            ax = axes_for(None, self.width / _POINTS_PER_INCH, self.height / _POINTS_PER_INCH, layout="none")
            ax.set_position((0, 0, 1, 1))
        room = ax.bbox.size * _POINTS_PER_INCH / ax.figure.dpi
        scale = min(room[0] / self.width, room[1] / self.height, 1.0)
        left, top = -_MARGIN - (room[0] / scale - self.width) / 2, -_MARGIN - self.legend_height
        ax.set(xlim=(left, left + room[0] / scale), ylim=(top + room[1] / scale, top))
        ax.set_axis_off()
        pen = _Pen(ax, scale, _colours(len(self.classes)))
        for part, place in self.layout.places.items():
            pen.node(part, self.cards[part], self.sizes[part].box, place)
        for position, lines in enumerate(self.legend):
            row, column = divmod(position, _LEGEND_COLUMNS)
            pen.legend_entry(position, lines, (column * self.legend_column, row * _LINE - self.legend_height))
        if self.caption:
            pen.caption(self.caption, self.layout.size[1] + _MARGIN)
        return ax

    def svg(self) -> str:
        """The picture as text, made without pyplot, so that a notebook does not show it twice."""
        from matplotlib import rc_context
        from matplotlib.figure import Figure

        figure, text = Figure((self.width / _POINTS_PER_INCH, self.height / _POINTS_PER_INCH)), io.StringIO()
        self.draw(figure.add_axes((0, 0, 1, 1)))
        with rc_context({"svg.fonttype": "none"}):  # the browser's fonts have every script
            figure.savefig(text, format="svg", facecolor="white", metadata={"Date": None})
        return text.getvalue()


@dataclass(frozen=True)
class _Pen:
    ax: Any
    scale: float
    colours: list[Any]

    def node(self, part: Part, card: _Card, size: Point, place: Position) -> None:
        (width, height), (x, y) = size, place.box
        left, top = x - width / 2, y - height / 2
        if place.link:
            self.ax.plot(*zip(*place.link, strict=True), color=_EDGE, linewidth=0.8 * self.scale, zorder=1)
            self._text(card.answer, place.answer, bbox={"facecolor": "white", "edgecolor": "none", "pad": self.scale})
        fill = "white" if part.children or part.hidden_leaves else _LEAF
        border = {"edgecolor": _EDGE, "linewidth": 0.8 * self.scale, "linestyle": "--" if part.hidden_leaves else "-"}
        self._rectangle((left, top), size, facecolor=fill, **border)
        below_heading = top + _PADDING / 2 + len(card.heading) * _LINE
        weight = "normal" if part.hidden_leaves else "bold"
        self._text(card.heading, (x, below_heading - len(card.heading) * _LINE / 2), fontweight=weight)
        self._text(card.notes, (x, below_heading + len(card.notes) * _LINE / 2), color=_NOTE)
        for colour, share in zip(self.colours, part.class_shares, strict=False):
            if share > 0:
                self._rectangle((left, top + height - _BAR), (share * width, _BAR), facecolor=colour)
                left += share * width

    def legend_entry(self, position: int, lines: list[str], corner: Point) -> None:
        self._rectangle(corner, (_FONT, _FONT), facecolor=self.colours[position])
        self._text(lines, (corner[0] + 1.4 * _FONT, corner[1] + _FONT / 2), ha="left")

    def caption(self, lines: list[str], top: float) -> None:
        self._text(lines, (0.0, top + len(lines) * _LINE / 2), ha="left", color=_NOTE)

    def _rectangle(self, corner: Point, size: Point, **style: Any) -> None:
        from matplotlib.patches import Rectangle

        self.ax.add_artist(Rectangle(corner, *size, zorder=2, **style))

    def _text(self, lines: list[str], centre: Point, **style: Any) -> None:
        style = {"ha": "center", "va": "center", "color": "black", "fontsize": _FONT * self.scale, **style}
        self.ax.text(*centre, literal("\n".join(lines)), **style)


def _card(part: Part, view: TreeView, schema: Schema, choose: ClassChooser) -> _Card:
    rows = f"{part.weight:,.0f}" if part.weight >= 100 else f"{part.weight:.3g}"
    note = f"n = {rows}"
    if part.hidden_leaves:
        heading = f"{part.hidden_leaves:,} leaves"
    elif part.children:
        heading = tested_name(view.splits, schema, part.node, rounded=True)
    elif not (heading := model_label(view, schema, part.node)):
        chosen = choose(part.class_shares[None])[0]
        heading, note = (
            str(schema.classes[chosen]),
            f"{percent(part.class_shares[chosen])} of {rows}" if part.weight else note,
        )
    return _Card(
        _lines(part.branch, 24, 3), _heading_lines(heading), [note, *_top_notes(part, view)], bool(schema.classes)
    )


def _top_notes(part: Part, view: TreeView) -> list[str]:
    """Such as `[0] in 96% of trees`: the node's turn, and the share of an ensemble's trees that have its test."""
    turns, agreement = view.notes or (None, None)
    if turns is None or part.hidden_leaves:
        return []
    kept = f" in {agreement[part.node]:.0%} of trees" if agreement is not None and part.children else ""
    return [f"[{turns[part.node]}]{kept}"]


def _caption(view: TreeView) -> list[str]:
    """For the top of an ensemble, the mean length of its explanations."""
    if view.notes is None:
        return []
    plain, weighted = view.explanation_lengths()
    order = [] if view.notes.turns is None else ["[n]: the order of growth"]
    return ["The top of an ensemble", f"{plain:.2f} tests to a leaf, {weighted:.2f} by weight", *order]


def _heading_lines(heading: str) -> list[str]:
    """Each condition of a conjunction starts a line."""
    return [line for piece in re.split(r"(?<=\) &) (?=\()", heading) for line in _lines(piece, 30, 4)]


def _lines(text: str, width: int, most: int) -> list[str]:
    """Wrapped, and cut short if it is longer than that."""
    lines = textwrap.wrap("".join(letter if letter.isprintable() else " " for letter in text), width) or [""]
    return lines if len(lines) <= most else [*lines[: most - 1], lines[most - 1] + "…"]


def _width(lines: list[str], weight: str = "normal") -> float:
    from matplotlib.font_manager import FontProperties
    from matplotlib.textpath import text_to_path

    font = FontProperties(size=_FONT, weight=weight)
    return max(text_to_path.get_text_width_height_descent(line, font, ismath=False)[0] for line in lines)


def _colours(n_classes: int) -> list[Any]:
    from matplotlib import colormaps

    paired = colormaps["tab20"].colors
    palette = paired[::2] + paired[1::2]
    return [palette[position % len(palette)] for position in range(n_classes)]
