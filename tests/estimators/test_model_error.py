"""MSEofModel and MAEofModel against a slow, obvious search."""

import itertools

import numpy as np
import pandas as pd
import pytest

import pycorelearn as cl
from pycorelearn.models.reg_tree import model_error


def table(seed):
    rng = np.random.default_rng(seed)
    columns = {"untied": rng.random(40), "tied": rng.integers(5, size=40) / 2}
    columns |= {f"of{n}": pd.Categorical(rng.integers(n, size=40), range(n + 1)) for n in (2, 5, 9)}
    data = pd.DataFrame(columns).mask(rng.random((40, 5)) < 0.1)
    return data.assign(y=rng.normal(size=40) + columns["tied"])


def best_score(column, target, centre, power):
    target, column = target[column.notna()].to_numpy(), column.dropna()
    values = sorted(set(column))
    if column.dtype == "category":
        sides = [column.isin(some) for n in range(1, len(values)) for some in itertools.combinations(values, n)]
    else:
        sides = [column <= value for value in values[:-1]]
    parts = [(target[left.to_numpy()], target[~left.to_numpy()]) for left in sides]
    return -min(sum((np.abs(each - centre(each)) ** power).sum() for each in pair) for pair in parts) / len(target)


@pytest.mark.parametrize(("estimator", "power"), [("MSEofModel", 2), ("MAEofModel", 1)])
@pytest.mark.parametrize(("leaves", "centre"), [(1, np.mean), (2, lambda values: np.sort(values)[len(values) // 2])])
def test_the_score_is_that_of_the_best_split(estimator, power, leaves, centre):
    data, options = table(leaves), {"discretizationSample": 0, "minNodeWeightEst": 0, "maxValues4Exhaustive": 10}
    expected = [best_score(data[name], data["y"], centre, power) for name in data.columns.drop("y")]
    np.testing.assert_allclose(cl.attrEval("y", data, estimator, modelTypeReg=leaves, **options), expected, rtol=1e-12)


@pytest.mark.parametrize("leaves", range(1, 6))
def test_the_search_in_python_equals_the_compiled_one(leaves, monkeypatch):
    def scores():
        return cl.attrEval("y", table(0), "MSEofModel", modelTypeReg=leaves, discretizationSample=9, seed=1).tolist()

    compiled = scores()
    monkeypatch.setattr(model_error, "_EFFORT_PER_CALL", 0)
    assert scores() == compiled
