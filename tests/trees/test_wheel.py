import numpy as np
import pytest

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
