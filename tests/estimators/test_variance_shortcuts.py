"""The quick ways to MSEofMean's best columns and greedy cuts, against scoring every candidate."""

import numpy as np
import pandas as pd
import pytest

import pycorelearn as cl
from pycorelearn.estimators.regression.leaders import score_leaders
from pycorelearn.estimators.regression.variance import search_columns
from pycorelearn.splitting import greedy_variance
from pycorelearn.splitting.node import NodeScorer
from pycorelearn.splitting.regression import RegressionNode

TARGETS = [lambda y: y, np.round, np.sign, np.exp, lambda y: y + 5e3, lambda y: y * 1e-170, lambda y: y * 1e130]


def columns_and_target(n_columns, n_rows):
    rng = np.random.default_rng(n_rows)
    plain = rng.random((n_columns, n_rows))
    shapes = [lambda x: x, lambda x: x**6, lambda x: x.round(1), lambda x: -1 / x, lambda x: (x - 0.5) * 1e308 * 3]
    values = np.array([shapes[c % len(shapes)](column) for c, column in enumerate(plain)])
    values[::3][rng.random(values[::3].shape) < 0.2] = np.nan
    values[-1], values[-2] = values[0], 1.0
    return values, rng.normal(size=n_rows) + 3 * plain[:5].sum(axis=0)


@pytest.mark.parametrize("target_of", TARGETS)
@pytest.mark.parametrize("lightest", [1.0, 0.05, 1e-9])
@pytest.mark.parametrize(("n_rows", "n_best"), [(30, 1), (400, 1), (400, 7)])
def test_the_leaders_keep_their_exact_scores(target_of, lightest, n_rows, n_best):
    values, target = columns_and_target(40, n_rows)
    data = values, np.zeros(40, dtype=np.int64), target_of(target - 7), np.resize([1.0, 1.0, lightest], n_rows)
    data[1].flags.writeable = False
    (exact, found), no_levels = np.full((2, 2, 40), np.nan), np.empty(0, dtype=np.bool_)
    search_columns(*data, False, *exact, no_levels)
    score_leaders(*data, np.full(n_best, -np.inf), *found, no_levels)
    scored = ~np.isnan(found[0])
    np.testing.assert_array_equal(found[:, scored], exact[:, scored])
    assert (exact[0, ~scored] < np.sort(exact[0])[-n_best]).all()
    if target_of is np.round and lightest > 0.01 and (n_rows, n_best) == (400, 1):
        assert scored.sum() < 25


@pytest.mark.filterwarnings("ignore:Columns with fewer than two values")
@pytest.mark.parametrize("target_of", TARGETS)
@pytest.mark.parametrize("options", [{}, {"maxBins": 4}, {"discretizationSample": 9, "discretizationLookahead": 0}])
def test_greedy_cuts_are_those_of_the_plain_search(target_of, options, monkeypatch):
    values, target = columns_and_target(7, 50)
    data = pd.DataFrame(values.T).add_prefix("x").assign(y=target_of(target - 7))
    data["adjacent"] = 1 + np.arange(50) % 9 * np.finfo(float).eps  # their midpoints fall on the values

    def cuts():
        return [list(each) for each in cl.discretize("y", data, estimator="MSEofMean", seed=1, **options).values()]

    compiled = cuts()
    monkeypatch.setattr(greedy_variance, "_MOST_CELLS_IN_ONE_CALL", -1)
    assert cuts() == compiled
    monkeypatch.setattr(RegressionNode, "_greedy_cuts", NodeScorer._greedy_cuts)
    assert cuts() == compiled
