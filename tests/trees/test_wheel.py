import itertools

import numpy as np
import pytest

from pycorelearn.random import mrg32k5a
from pycorelearn.trees.forest_growth import wheel as roulette


def drawn_from_a_list(bounds, units):
    bounds, attributes = list(bounds), list(range(len(bounds)))
    for unit in units:
        place = next(i for i, bound in enumerate(bounds) if unit * bounds[-1] <= bound)
        width = bounds[place] - (bounds[place - 1] if place else 0.0)
        bounds[place:] = [bound - width for bound in bounds[place + 1 :]]
        yield attributes.pop(place)


@pytest.mark.parametrize("is_even", [True, False])
@pytest.mark.parametrize("n_attributes", [3, 10, 49])
def test_draws_are_those_from_a_shrinking_list_even_on_the_edge_of_a_slice(monkeypatch, n_attributes, is_even):
    rng, n_left = np.random.default_rng(0), np.arange(n_attributes, 1, -1)
    weights = rng.random(n_attributes).cumsum()
    bounds = roulette.even_bounds(n_attributes) if is_even else weights / weights[-1]
    wheel = roulette.new_wheel(bounds, np.empty(0))
    for _ in range(50):
        units = np.where(rng.random(len(n_left)) < 0.3, rng.integers(1, n_left) / n_left, rng.random(len(n_left)))
        monkeypatch.setattr(roulette, "next_unit", lambda _, rest=iter(units): next(rest))  # noqa: B008
        drawn = [roulette.next_attribute(wheel, n_drawn, 1) for n_drawn in range(len(units))]
        assert drawn == list(drawn_from_a_list(bounds, units))


def step_by_step(seeds):
    first, second = [12345] * 5, [12345] * 5

    def step():
        first.append((1154721 * first[-2] + 1739991 * first[-4] - 1108499 * first[-5]) % 4294949027)
        second.append((1776413 * second[-1] + 865203 * second[-3] - 1641052 * second[-5]) % 4294934327)
        return ((first[-1] - second[-1]) % 4294949027 or 4294949027) * 2.3283163396834613e-10

    for half in (half for seed in seeds for half in (seed & 0xFFFF, seed >> 16)):
        first[-1], second[-1] = (first[-1] + half + 1) % 4294949027, (second[-1] + half + 1) % 4294934327
        for _ in range(5):
            step()
    return iter(step, None)


@pytest.mark.parametrize("seeds", [[0, 0, 0, 0], [7, 2**31 - 1, 123456789, 65536]])
def test_the_generator_gives_in_blocks_what_it_would_step_by_step(seeds):
    generator, expected = np.empty(mrg32k5a.WORDS, dtype=np.int64), step_by_step(seeds)
    mrg32k5a.seed_generator(generator, np.array(seeds))
    for steps in [0] * 70 + [1, 5, 62, 63, 64, 65, 300] * 3:
        mrg32k5a.advance(generator, steps)
        assert mrg32k5a.next_unit(generator) == next(itertools.islice(expected, steps, None))
