import numpy as np
import pandas as pd
import pytest

import pycorelearn as cl
from pycorelearn import imbalance
from pycorelearn.errors import DataError

SMALL = {"rfNoTrees": 30, "maxThreads": 1, "minNodeWeight": [1, 10], "seed": 1}
OVERSAMPLERS = {
    "minority three times": lambda data, rare: pd.concat([data, rare, rare]),
    "minority at random": lambda data, rare: pd.concat([data, rare.sample(400, replace=True, random_state=0)]),
    "every row twice": lambda data, rare: pd.concat([data, data]),
}


def random_labels(coarse):
    rng = np.random.default_rng(0)
    values = rng.integers(2, size=(1000, 10)) if coarse else rng.normal(size=(1000, 4)).round(3)
    return pd.DataFrame(values).add_prefix("x").assign(y=["rare"] * 60 + ["usual"] * 940)


@pytest.mark.parametrize("cv", [None, 3])
@pytest.mark.parametrize("coarse", [False, True])
@pytest.mark.parametrize("oversampler", OVERSAMPLERS)
def test_copies_do_not_make_random_labels_look_predictable(oversampler, coarse, cv):
    data = random_labels(coarse)
    tuning = imbalance.tune("y", OVERSAMPLERS[oversampler](data, data[:60]), cv=cv, **SMALL)
    assert tuning.auc < 0.63
    assert "held out with them" in repr(tuning)


def test_no_tree_sees_a_copy_of_a_row_that_it_leaves_out_or_more_rows_than_the_table_has():
    data = random_labels(coarse=False).mask(lambda frame: frame == frame.iloc[0, 0])
    data = pd.concat([data, *[data[:10]] * 50])
    bags = imbalance.tune("y", data, **SMALL).model.fitted.bags
    for tree in range(30):
        assert pd.Series(bags.draws(tree)).groupby(data.index.to_numpy()).nunique().max() == 1
        assert len(bags.rows(tree)) == bags.draws(tree).sum() <= len(data)


@pytest.mark.parametrize("n_columns", [2, 6, 10])
def test_rows_that_coincide_by_chance_give_the_ordinary_forest(n_columns):
    rng = np.random.default_rng(0)
    data = pd.DataFrame(rng.random((2000, n_columns)) < 0.25).add_prefix("x")
    data["y"] = rng.random(2000) < np.where(data.x0 ^ data.x1, 0.2, 0.01)
    tuning = imbalance.tune("y", data, **SMALL)
    ordinary = cl.CoreModel("y", data, seed=1, rfNoTrees=30, **tuning.best)
    assert tuning.copies == 0
    assert np.array_equal(tuning.model.fitted.leaf_counts, ordinary.fitted.leaf_counts)


def test_copies_do_not_make_up_for_too_few_cases():
    data = random_labels(coarse=False)[57:]
    with pytest.raises(DataError, match=r"'rare' has 3, .* counts copies of a row once"):
        imbalance.tune("y", pd.concat([data, *[data[:3]] * 20]), **SMALL)
