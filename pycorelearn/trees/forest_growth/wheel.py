"""The roulette wheel from which a forest's node draws its attributes, one at a time and without replacement."""

from typing import NamedTuple

import numpy as np

from pycorelearn._jit import Floats, Ints, inlined, routine
from pycorelearn.random.mrg32k5a import advance, next_unit


class Wheel(NamedTuple):
    full_bounds: Floats  # [attribute]: the upper end of its slice of [0, 1]
    bounds: Floats  # the same for the attributes not yet drawn
    attributes: Ints
    generator: Ints


def even_bounds(n_attributes: int) -> Floats:
    return np.arange(1, n_attributes + 1) / max(n_attributes, 1)


def new_wheel(full_bounds: Floats, generator: Ints) -> Wheel:
    return Wheel(full_bounds.copy(), np.empty_like(full_bounds), np.empty(len(full_bounds), dtype=np.int64), generator)


@inlined
def next_attribute(wheel: Wheel, n_drawn: int, n_tried: int) -> int:
    """The attribute that a node takes after `n_drawn` others. One that tries them all takes them in order."""
    if n_tried >= len(wheel.bounds):
        return n_drawn
    if n_drawn == 0:
        for i in range(len(wheel.bounds)):
            wheel.bounds[i], wheel.attributes[i] = wheel.full_bounds[i], i
    return _draw(wheel, n_drawn)


@routine
def _draw(wheel: Wheel, n_drawn: int) -> int:
    """The later bounds shrink by subtraction, whose rounding can decide a draw."""
    bounds, n_left = wheel.bounds, len(wheel.bounds) - n_drawn
    point = next_unit(wheel.generator) * bounds[n_left - 1]
    place = 0
    for i in range(n_left - 1):
        place += bounds[i] < point
    attribute = wheel.attributes[place]
    width = bounds[place] - (bounds[place - 1] if place else 0.0)
    later_bounds, later_attributes = bounds[place:n_left], wheel.attributes[place:n_left]
    for i in range(len(later_bounds) - 1):
        later_bounds[i], later_attributes[i] = later_bounds[i + 1] - width, later_attributes[i + 1]
    return attribute


@inlined
def end_node(wheel: Wheel, n_drawn: int, n_tried: int) -> None:
    """CORElearn draws every attribute in every node; those that go unused need only their random numbers."""
    if n_tried < len(wheel.bounds):
        advance(wheel.generator, len(wheel.bounds) - n_drawn)
