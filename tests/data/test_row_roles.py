"""`groups=` and `weights=` on their way into a model."""

import numpy as np
import pandas as pd
import pytest

import pycorelearn as cl
from pycorelearn.errors import DataError, NotSupportedError


@pytest.fixture
def rows():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"a": rng.normal(size=200), "b": rng.normal(size=200)}, index=np.arange(200)[::-1] + 1000)
    frame["y"] = np.where(frame.a + rng.normal(size=200) > 1.3, "rare", "usual")
    return frame.assign(w=rng.integers(1, 5, 200), g=[f"customer{i % 40}" for i in range(200)])


def fit(formula, data, **keywords):
    return cl.CoreModel(formula, data, rfNoTrees=10, seed=1, **keywords)


def scores(model, data):
    return model.predict(data, type="probability").to_numpy()


@pytest.mark.parametrize("formula", ["y", "y ~ ."])
def test_a_named_column_is_no_predictor_and_equals_its_values(rows, formula):
    plain = rows[["a", "b", "y"]]
    by_name, by_value = (
        fit(formula, rows, groups="g", weights="w"),
        fit("y", plain, groups=list(rows.g), weights=rows.w),
    )
    assert by_name.predictors == ["a", "b"]
    np.testing.assert_array_equal(scores(by_name, plain), scores(by_value, plain))


def test_a_formula_may_name_the_weights(rows):
    assert fit("y ~ . + w", rows, groups="g", weights="w").predictors == ["a", "b", "w"]


def test_a_row_without_weight_or_target_is_not_there(rows):
    junk = rows.head(6).assign(y=["third"] * 3 + [None] * 3, w=[0, 0, 0, np.nan, -1, 2], g=None)
    with pytest.warns(cl.CoreLearnWarning, match="missing in 3 of"):
        model = fit("y", pd.concat([junk, rows]), groups="g", weights="w")
    assert (model.classes, model.n_rows) == (["rare", "usual"], 200)
    np.testing.assert_array_equal(scores(model, rows), scores(fit("y", rows, groups="g", weights="w"), rows))


@pytest.mark.parametrize(
    ("role", "given", "message"),
    [
        ("weights", [np.nan] + [1] * 199, "weights is missing in 1 of 200"),
        ("weights", [1] * 199 + [-1], "negative"),
        ("weights", [np.inf] * 200, "infinite"),
        ("weights", [0] * 200, "all zero"),
        ("weights", [1e300] * 200, "too large"),
        ("weights", [1, 2], "2 values, but the data have 200"),
        ("weights", "g", "must be numbers"),
        ("weights", "W", "Did you mean 'w'"),
        ("weights", 2.0, "sequence of values"),
        ("weights", pd.Series(np.ones(200)), "another index"),
        ("groups", ["x"] * 199 + [None], "groups is missing in 1"),
        ("groups", [7] * 200, "one group"),
        ("groups", "y", "another column than the target"),
    ],
)
def test_bad_values_are_named(rows, role, given, message):
    with pytest.raises(DataError, match=message):
        fit("y ~ a + b", rows, **{role: given})


def test_a_model_refuses_what_it_would_ignore(rows):
    with pytest.raises(NotSupportedError, match=r"cannot take row weights. These can: .*'rf'"):
        cl.CoreModel("y ~ a", rows, "tree", weights="w")
    with pytest.raises(NotSupportedError, match="no use for groups"):
        cl.CoreModel("y ~ a", rows, "ctc", groups="g")
    with pytest.raises(NotSupportedError, match=r"\(weights\)"):
        cl.CoreModel("y ~ a", rows.rename(columns={"w": "(weights)"}), "tree")


def test_a_table_brings_its_own_weights(rows):
    own = fit("y", rows.drop(columns="g").rename(columns={"w": "(weights)"}))
    np.testing.assert_array_equal(scores(own, rows), scores(fit("y ~ a + b", rows, weights="w"), rows))


def test_a_saved_forest_has_neither_and_takes_them_back(rows, tmp_path):
    model = fit("y ~ a + b", rows, groups="g", weights=rows.w)
    model.save(tmp_path / "m.pcl")
    loaded = cl.load(tmp_path / "m.pcl")
    assert loaded.fitted.bags.groups is None
    assert loaded.fitted.bags.weights is None
    assert cl.rfOOB(loaded) == cl.rfOOB(model)
    with pytest.raises(ValueError, match=r"with_training_rows\(data, weights="):
        loaded.with_training_rows(rows)
    with pytest.raises(DataError, match="the groups or the weights differ"):
        loaded.with_training_rows(rows, weights=rows.w + 1)
    whole = loaded.with_training_rows(rows, weights=rows.w)
    pd.testing.assert_series_equal(cl.rfAttrEval(whole, seed=1), cl.rfAttrEval(model, seed=1))
