import numpy as np
import pandas as pd
import pytest

import pycorelearn as cl


def one_line(data, leaves):
    return cl.CoreModel("y", data, "regTree", modelTypeReg=leaves, minNodeWeightTree=1e6, seed=1)


@pytest.mark.parametrize(("scale", "offset"), [(1, 0), (1, 2000), (1e6, 0), (1e-7, 0)])
def test_the_shortest_description_goes_through_most_rows_and_ignores_outliers(scale, offset):
    a, b = np.random.default_rng(1).normal(size=(2, 60))
    truth = 3 * a - 2 * b + 1
    data = pd.DataFrame({"a": a * scale + offset, "b": b, "twin": b, "y": truth + 20 * (np.arange(60) % 6 == 0)})
    clean = np.arange(60) % 6 > 0
    assert np.abs(one_line(data, 3).predict(data) - truth)[clean].mean() > 1
    assert np.abs(one_line(data, 4).predict(data) - truth)[clean].max() < 0.01
