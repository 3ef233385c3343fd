"""Where each node of a tree goes, in points from the top left, so that no two texts overlap."""

from collections.abc import Mapping
from typing import NamedTuple

from pycorelearn.plots.excerpt import Part

Point = tuple[float, float]

# A tree that would be wider than a page is turned on its side, where each leaf needs only one row.
_WIDEST_UPRIGHT = 800.0
_BETWEEN_SIBLINGS, _STEM, _AROUND_ANSWER = 6.0, 10.0, 5.0


class BoxSizes(NamedTuple):
    """The width and height of a node's box, and of the answer on the branch that leads to it."""

    box: Point
    answer: Point


class Position(NamedTuple):
    box: Point  # its centre
    answer: Point  # its centre
    link: list[Point]  # the corners of the line from the parent


class Layout(NamedTuple):
    places: dict[Part, Position]
    size: Point


def lay_out(sizes: Mapping[Part, BoxSizes]) -> Layout:
    """`sizes` has the parts parents first."""
    upright = _top_down(sizes)
    if upright.size[0] <= _WIDEST_UPRIGHT:
        return upright
    mirrored = _top_down({part: BoxSizes(*map(_swapped, own)) for part, own in sizes.items()})
    places = {
        part: Position(_swapped(place.box), _swapped(place.answer), list(map(_swapped, place.link)))
        for part, place in mirrored.places.items()
    }
    return Layout(places, _swapped(mirrored.size))


def _swapped(point: Point) -> Point:
    return point[1], point[0]


def _top_down(sizes: Mapping[Part, BoxSizes]) -> Layout:
    """Every subtree has a strip of its own, and siblings start at the same height."""
    strips = _strips(sizes)
    root = next(iter(sizes))
    centre = (strips[root].left, sizes[root].box[1] / 2)
    places = {root: Position(centre, centre, [])}
    for part in sizes:
        (x, y), offsets = places[part].box, strips[part].offsets
        fork = y + sizes[part].box[1] / 2 + _STEM
        gap = max((sizes[child].answer[1] for child in part.children), default=0.0) + 2 * _AROUND_ANSWER
        for child, offset in zip(part.children, offsets, strict=True):
            centre = (x + offset, fork + gap + sizes[child].box[1] / 2)
            link = [(x, y), (x, fork), (x + offset, fork), centre]
            places[child] = Position(centre, (x + offset, fork + gap / 2), link)
    height = max(place.box[1] + sizes[part].box[1] / 2 for part, place in places.items())
    return Layout(places, (strips[root].left + strips[root].right, height))


class _Strip(NamedTuple):
    """How far a subtree reaches from its root's centre, and where its children's centres are."""

    left: float
    right: float
    offsets: list[float]


def _strips(sizes: Mapping[Part, BoxSizes]) -> dict[Part, _Strip]:
    strips: dict[Part, _Strip] = {}
    for part in reversed(list(sizes)):
        centres, end = [], 0.0
        for child in part.children:
            centres.append(end + strips[child].left)
            end = centres[-1] + strips[child].right
        middle = (centres[0] + centres[-1]) / 2 if centres else 0.0
        own = (max(sizes[part].box[0], sizes[part].answer[0]) + _BETWEEN_SIBLINGS) / 2
        strips[part] = _Strip(max(own, middle), max(own, end - middle), [centre - middle for centre in centres])
    return strips
