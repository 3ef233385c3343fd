"""The shortcuts for nominal columns, each against the obvious way."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pycorelearn as cl
from pycorelearn.estimators.mdl import add_repeatedly
from pycorelearn.random.r_stream import seeded_stream, uniforms
from pycorelearn.splitting import setup
from pycorelearn.splitting.candidates import Feature
from pycorelearn.splitting.classification import ClassificationNode
from pycorelearn.splitting.node import NodeScorer
from pycorelearn.splitting.searches import random_division
from tests.estimators.test_greedy_counts import COUNTING
from tests.trees.test_growth import assert_same_forest

pytestmark = pytest.mark.filterwarnings("ignore::pycorelearn.CoreLearnWarning")


def nominal_table(n_rows, n_classes, *n_levels):
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"y": pd.Categorical(rng.integers(n_classes, size=n_rows))})
    for i, size in enumerate(n_levels):
        codes = pd.Series(pd.Categorical(rng.integers(size, size=n_rows), range(size)))
        data[f"x{i}"] = codes.mask(rng.random(n_rows) < 0.1)
    return data


@settings(max_examples=300)
@given(
    start=st.sampled_from([0.0, 1.0, 1 + 2**-45, 2 - 2**-44, 3.3, 4.0, 9.7, -1e-13, 1e-13]),
    step=st.sampled_from([0.0, -6.4e-16, -1.44e-15, 1.44e-15, 3 * 2.0**-53, -3 * 2.0**-53, 2.0**-52, -0.1]),
    times=st.integers(0, 3000),
)
def test_adding_repeatedly_rounds_as_each_addition_would(start, step, times):
    assert add_repeatedly(start, step, times) == np.cumsum([start, *[step] * times])[-1]


@pytest.mark.parametrize("estimator", COUNTING)
def test_leaving_out_empty_levels_changes_nothing(monkeypatch, estimator):
    def forests():
        tables = (nominal_table(90, n_classes, 60, 200, 200, 3) for n_classes in (2, 3))
        options = {"selectionEstimator": estimator, "rfNoTrees": 2, "rfNoSelAttr": -2, "seed": 1}
        return [cl.CoreModel("y", data, **options).fitted for data in tables]

    sparse, search = forests(), setup.SplitSearch
    monkeypatch.setattr(setup, "SplitSearch", lambda *fields: search(*fields)._replace(is_built_in=False))
    for one, other in zip(sparse, forests(), strict=True):
        assert_same_forest(one, other)


@pytest.mark.parametrize("estimator", ["MDL", "InfGain", "UniformInf", "GainRatio", "DKMcost", "DistHellinger"])
def test_passing_over_divisions_changes_nothing(monkeypatch, estimator):
    data = nominal_table(150, 3, 3, 4, 6, 7, 12)
    # With a limit on the leaves, binary evaluation grows node by node, until a column of two levels is split.
    options = {
        "selectionEstimator": estimator,
        "binaryEvaluation": True,
        "rfNoTerminals": 99,
        "rfNoTrees": 3,
        "seed": 1,
    }
    compiled = cl.CoreModel("y", data, **options).fitted
    monkeypatch.setattr(ClassificationNode, "best_division", NodeScorer.best_division)
    assert_same_forest(compiled, cl.CoreModel("y", data, **options).fitted)


@pytest.mark.parametrize("seed", range(40))
def test_a_random_division_draws_as_a_whole_shuffle_does(seed):
    n_levels = (3, 5, 40, 700)[seed % 4]
    codes = np.random.default_rng(seed).integers(n_levels, size=1 + seed // 3)
    stream, draws = seeded_stream(seed), uniforms(seeded_stream(seed), n_levels + 1)
    order, wanted = np.arange(n_levels), 2 + draws[0] * (len(codes) / 2 - 2)
    for place in range(n_levels - 1):
        other = place + int(draws[place + 1] * (n_levels - 1 - place))
        order[[place, other]] = order[[other, place]]
    taken = np.bincount(codes, minlength=n_levels)[order].cumsum()
    goes_left = (taken < len(codes)) & np.append(True, taken[:-1] < wanted)
    _, found = random_division(Feature(codes.astype(float), n_levels), 2.0, stream)
    assert found[order].tolist() == goes_left.tolist()
    assert uniforms(stream, 1)[0] == draws[-1]
