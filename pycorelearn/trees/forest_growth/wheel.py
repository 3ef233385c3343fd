"""The roulette wheel from which a forest's node draws its attributes, one at a time and without replacement."""

from typing import NamedTuple

import numpy as np

from pycorelearn._jit import Floats, Ints, inlined, routine
from pycorelearn.random.mrg32k5a import advance, next_unit


class Wheel(NamedTuple):
    full_bounds: Floats  # [attribute]: the upper end of its slice of [0, 1]
    is_even: bool
    places: Ints  # [draw]: among the attributes that were left
    bounds: Floats  # as `full_bounds`, less the slices of the node's first few draws
    n_removed: Ints  # [0]: how many those are, or -1 while `bounds` are an earlier node's
    generator: Ints


def even_bounds(n_attributes: int) -> Floats:
    return np.arange(1, n_attributes + 1) / max(n_attributes, 1)


def new_wheel(full_bounds: Floats, generator: Ints) -> Wheel:
    is_even = bool((full_bounds == even_bounds(len(full_bounds))).all())
    places, n_removed = np.empty(len(full_bounds), dtype=np.int64), np.empty(1, dtype=np.int64)
    return Wheel(full_bounds.copy(), is_even, places, np.empty_like(full_bounds), n_removed, generator)


@inlined
def next_attribute(wheel: Wheel, n_drawn: int, n_tried: int) -> int:
    """The attribute that a node takes after `n_drawn` others. One that tries them all takes them in order."""
    if n_tried >= len(wheel.bounds):
        return n_drawn
    if n_drawn == 0:
        wheel.n_removed[0] = -1
    unit = next_unit(wheel.generator)
    point, rounding = unit * (len(wheel.bounds) - n_drawn), 1e-15 * len(wheel.bounds) * (n_drawn + 2) * (n_drawn + 2)
    place = int(point)
    if not (wheel.is_even and rounding < point - place < 1 - rounding):
        place = _exact_place(wheel, n_drawn, unit)
    wheel.places[n_drawn] = place
    for draw in range(n_drawn - 1, -1, -1):
        place += place >= wheel.places[draw]
    return place


@routine
def _exact_place(wheel: Wheel, n_drawn: int, unit: float) -> int:
    """A slice is removed by subtracting its width from the later bounds, and that rounding can decide a draw."""
    bounds, n_left = wheel.bounds, len(wheel.bounds) - n_drawn
    for i in range(len(bounds) if wheel.n_removed[0] < 0 else 0):
        bounds[i] = wheel.full_bounds[i]
    for draw in range(max(wheel.n_removed[0], 0), n_drawn):
        place = wheel.places[draw]
        width, later = bounds[place] - (bounds[place - 1] if place else 0.0), bounds[place : len(bounds) - draw]
        for i in range(len(later) - 1):
            later[i] = later[i + 1] - width
    wheel.n_removed[0], point, place = n_drawn, unit * bounds[n_left - 1], 0
    for i in range(n_left - 1):
        place += bounds[i] < point
    return place


@inlined
def end_node(wheel: Wheel, n_drawn: int, n_tried: int) -> None:
    """CORElearn draws every attribute in every node; those that go unused need only their random numbers."""
    if n_tried < len(wheel.bounds):
        advance(wheel.generator, len(wheel.bounds) - n_drawn)
