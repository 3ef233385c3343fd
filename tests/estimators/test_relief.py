"""ReliefF against its slow and obvious twin."""

import math

import numpy as np
import pandas as pd
import pytest

import pycorelearn as cl
from tests.estimators import naive_relief

pytestmark = pytest.mark.filterwarnings("ignore::pycorelearn.CoreLearnWarning")

KINDS = ("continuous", "tied", "constant", "missing", "tied and missing", "rare class")
WEIGHTS = {
    "ReliefFexpRank": lambda distance, rank: math.exp(-((rank / 20) ** 2)),
    "ReliefFdistance": lambda distance, rank: 1 / distance,
    "ReliefFsqrDistance": lambda distance, rank: 1 / distance**2,
}


def table_of(kind, n_rows):
    rng = np.random.default_rng(n_rows)
    numbers = rng.integers(0, 5, (n_rows, 3)).astype(float) if "tied" in kind else rng.normal(size=(n_rows, 3))
    numbers[:2] = [[0.0], [4.0]]  # a range of 4 keeps tied distances exactly equal
    data = pd.DataFrame(numbers, columns=["a", "b", "c"])
    data.insert(0, "level", pd.Categorical.from_codes(rng.permutation(n_rows) % 3, ["p", "q", "r"]))
    classes = np.where(data["a"] > data["a"].median(), "high", rng.choice(["low", "other"], n_rows))
    if kind == "rare class":
        classes[-1] = "lone"
    if kind == "constant":
        data["b"] = 7.0
    if "missing" in kind:
        data = data.mask((rng.random(data.shape) < 0.15) & (np.arange(n_rows) > 5)[:, None])
    return data, classes.tolist()


def scores_and_neighbourhoods(data, classes, estimator, ramp, **options):
    options |= {"numAttrProportionEqual": ramp[0], "numAttrProportionDifferent": ramp[1]}
    scores = cl.attrEval("y", data.assign(y=classes), estimator, **options)
    return scores.to_numpy(), naive_relief.neighbourhoods(data, classes, *ramp)


@pytest.mark.parametrize("ramp", [(0.0, 1.0), (0.04, 0.1)])
@pytest.mark.parametrize(("n_rows", "k"), [(12, 1), (12, 50), (70, 3)])  # 70 rows are enough for rough distances
@pytest.mark.parametrize("kind", KINDS)
def test_equal_weights(kind, n_rows, k, ramp):
    scores, found = scores_and_neighbourhoods(*table_of(kind, n_rows), "ReliefFequalK", ramp, kNearestEqual=k)
    lowest, highest = naive_relief.range_with_equal_weights(found, k)
    assert (lowest - 1e-12 <= scores).all()
    assert (scores <= highest + 1e-12).all()
    if k > n_rows or (ramp == (0.0, 1.0) and kind in ("continuous", "constant", "rare class")):
        np.testing.assert_allclose(lowest, highest, atol=1e-12)  # no tie leaves any latitude


@pytest.mark.parametrize("estimator", WEIGHTS)
@pytest.mark.parametrize("kind", KINDS)
def test_weights_by_rank_and_by_distance(kind, estimator):
    scores, found = scores_and_neighbourhoods(*table_of(kind, 30), estimator, (0.0, 1.0), kNearestExpRank=30)
    np.testing.assert_allclose(scores, naive_relief.scores_with_all_neighbours(found, WEIGHTS[estimator]), atol=1e-12)


def test_identical_rows_have_no_neighbours_and_score_zero():
    data = pd.DataFrame({"a": [1.0] * 8, "b": [2.0] * 8, "y": list("uv") * 4})
    assert cl.attrEval("y", data, "ReliefFequalK").tolist() == [0.0, 0.0]
