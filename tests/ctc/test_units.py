import numpy as np
import pandas as pd
import pytest

import pycorelearn as cl

pytestmark = pytest.mark.filterwarnings("error")
both_models = pytest.mark.parametrize("model", ["c45", "ctc"])


def table(n_rows=1500):
    random = np.random.default_rng(1)
    x = random.normal(size=(n_rows, 2))
    y = np.where(x[:, 0] + x[:, 1] / 2 + random.normal(0, 0.5, n_rows) > 1.5, "rare", "usual")
    return pd.DataFrame(x, columns=["a", "b"]).mask(random.random(x.shape) < 0.03).assign(y=y)


def changed(data, change):
    return data.assign(a=change(data["a"]), b=change(data["b"]))


def assert_same_tree(model, data, other, **options):
    one, two = (cl.CoreModel("y", each, model, **options) for each in (data, other))
    assert one.n_leaves == two.n_leaves > 1
    np.testing.assert_allclose(two.predict(other, type="prob"), one.predict(data, type="prob"), atol=1e-12)


@both_models
@pytest.mark.parametrize("unit", [1e-3, 1e-4, 1e-9, 1e-300])
@pytest.mark.parametrize("n_rows", [350, 1500])
def test_small_units_give_the_tree_of_larger_ones(model, unit, n_rows):
    data = table(n_rows)
    assert_same_tree(model, data, changed(data, lambda x: x * unit))


@both_models
@pytest.mark.parametrize("decimals", [1, 2])
def test_rounded_values(model, decimals):
    data = table(300).round(decimals)
    assert_same_tree(model, data, changed(data, lambda x: (x * 1e-4).round(decimals + 4)))


@both_models
def test_a_small_spread_on_a_large_offset(model):
    data = table().round(3)
    assert_same_tree(model, changed(data, lambda x: x + 1e7), changed(data, lambda x: (x / 1e4 + 1e3).round(7)))


@both_models
def test_an_outlier_does_not_hide_small_units(model):
    data = table()
    data.loc[7, ["a", "b"]] = 1e12
    assert_same_tree(model, data, changed(data, lambda x: x * 1e-6))


def test_tight_clusters_far_apart():
    data = table().round(2)
    cluster = np.arange(len(data)) % 2
    assert_same_tree("c45", changed(data, lambda x: x + 100 * cluster), changed(data, lambda x: x * 1e-6 + cluster))


def test_rounding_errors_are_no_small_unit():
    data = pd.DataFrame({"x": [0.3, 0.1 + 0.2] * 20, "y": ["a", "b"] * 20})
    assert cl.CoreModel("y", data, "c45").n_leaves == 1


def test_thresholds_keep_their_digits_also_after_saving(tmp_path):
    data = pd.DataFrame({"x": np.arange(100) * 1.25e-9, "y": ["a"] * 90 + ["b"] * 10})
    cl.CoreModel("y", data, "c45").save(tmp_path / "tree.pcl")
    assert "x <= 1.1125E-7: a (90.0)" in cl.display(cl.load(tmp_path / "tree.pcl"))


def test_a_column_that_keeps_wekas_gap_draws_a_warning_whose_remedy_works():
    data = table(300).round(3)
    small = changed(data, lambda x: (x * 1e-4).round(7))
    with pytest.warns(cl.CoreLearnWarning, match="blurs 'a', 'b'. Multiply by 10,000"):
        cl.CoreModel("y", small, "c45")
    assert_same_tree("c45", data, changed(small, lambda x: x * 10_000))


def test_a_value_halfway_between_two_others_goes_left_as_among_whole_numbers():
    for low in range(1, 30):
        data = pd.DataFrame({"x": np.repeat([low, low + 2], 5) * 1e-9, "y": np.repeat(["a", "b"], 5)})
        tree = cl.CoreModel("y", data, "c45", weka="-doNotMakeSplitPointActualValue")
        assert tree.predict({"x": [(low + 1) * 1e-9]}, type="class").item() == "a"
