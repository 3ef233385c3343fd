"""`sample`, `runif` and `rnorm` against R's."""

import numpy as np
import pytest

import pycorelearn as cl
from parity_tests.checks import assert_same
from parity_tests.tables import Dice

CALLS = {
    "uniforms": ("runif", {"n": 700}),
    "uniform limits": ("runif", {"n": 9, "min": np.array([-2.0, 3, 1]), "max": 3}),
    "normals": ("rnorm", {"n": 400}),
    "normal means": ("rnorm", {"n": 9, "mean": np.array([1.0, -5]), "sd": np.array([2.0, 0, 0.5])}),
    "permutation": ("sample", {"x": 50}),
    "one": ("sample", {"x": 1}),
    "part": ("sample", {"x": 1000, "size": 70}),
    "fractional size": ("sample", {"x": 153, "size": 0.7 * 153}),
    "power of two": ("sample", {"x": 65536, "size": 20}),
    "above 16 bits": ("sample", {"x": 70_000, "size": 20}),
    "huge population": ("sample", {"x": 20_000_000, "size": 20}),
    "replacement": ("sample", {"x": 7, "size": 60, "replace": True}),
    "elements": ("sample", {"x": np.array([2.5, 9, -1, 4]), "size": 3}),
    "weights": ("sample", {"x": 3, "size": 60, "replace": True, "prob": np.array([0.15, 0.7, 0.15])}),
    "equal weights": ("sample", {"x": 9, "size": 60, "replace": True, "prob": np.ones(9)}),
    "weights, no replacement": ("sample", {"x": 12, "size": 8, "prob": np.arange(12.0) % 4}),
    "many weights": ("sample", {"x": 500, "size": 80, "replace": True, "prob": Dice(1).units(500)}),
}


@pytest.mark.parametrize("seed", [1, -20, 2**31 - 1])
@pytest.mark.parametrize("call", CALLS)
def test_draws_and_the_place_in_the_stream(ask_r, call, seed):
    name, arguments = CALLS[call]
    cl.set_seed(seed)
    ours = {"values": getattr(cl, name)(**arguments), "next_draw": cl.runif(1)}
    assert_same(ours, ask_r("seeded_draws", seed=seed, name=name, arguments=arguments), tolerance=1e-15)
