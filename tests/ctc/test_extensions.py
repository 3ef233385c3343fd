"""What Weka refuses has no reference, so it is held to properties."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from imblearn.over_sampling import SMOTE, SMOTENC
from imblearn.under_sampling import RandomUnderSampler

import pycorelearn as cl
from pycorelearn import ctc
from pycorelearn.errors import PluginError


def table(seed, sizes=(30, 120), nominal=True):
    rng = np.random.default_rng(seed)
    y = rng.permutation(np.repeat(np.arange(len(sizes)), sizes))
    columns = {"a": (y + rng.normal(size=len(y))).round(1), "b": rng.integers(0, 6, len(y)) + y}
    if nominal:
        columns["c"] = np.array(list("pqrs"))[(y + rng.integers(0, 3, len(y))) % 4]
    return pd.DataFrame(columns | {"y": pd.Categorical.from_codes(y, list("ABCD")[: len(sizes)])})


def body(model):
    return cl.display(model).split("--\n")[1]


def every_row(X, y, rng):
    return rng.permutation(len(y))


@given(st.integers(0, 999), st.booleans(), st.integers(1, 5), st.sampled_from([(30, 120), (20, 40, 60)]))
def test_identical_samples_give_the_tree_of_c45(seed, binary, n_samples, sizes):
    data, options = table(seed, sizes), {"binarySplits": binary, "unpruned": seed % 2 == 0}
    consolidated = cl.CoreModel("y", data, "ctc", sampler=every_row, noSamples=n_samples, **options)
    assert body(consolidated) == body(cl.CoreModel("y", data, "c45", **options))


@given(st.integers(0, 999))
def test_identical_samples_are_pruned_on_the_rows_that_c45_holds_out(seed):
    data, options = table(seed), {"reducedErrorPruning": True, "seed": seed}
    consolidated = cl.CoreModel("y", data, "ctc", sampler=every_row, noSamples=3, **options)
    assert body(consolidated) == body(cl.CoreModel("y", data, "c45", **options))


def test_binary_splits_have_two_branches():
    tree = cl.CoreModel("y ~ c", table(1, (200, 400, 300)), "ctc", binarySplits=True)
    assert tree.n_nodes == 2 * tree.n_leaves - 1 > 1
    assert "c != " in cl.display(tree)


def test_reduced_error_pruning_keeps_the_minority():
    data = table(2, (60, 1500))
    pruned, full = (cl.CoreModel("y", data, "ctc", **{name: True}) for name in ("reducedErrorPruning", "unpruned"))
    assert 1 < pruned.n_leaves < full.n_leaves
    assert (pruned.predict(data[data.y == "A"], type="class") == "A").mean() > 0.6


@pytest.mark.parametrize(
    "shares", [[0.5, 0.3, 0.2], {"C": 0.2, "A": 0.5, "B": 0.3}, pd.Series({"A": 0.5, "B": 0.3, "C": 0.2})]
)
def test_a_share_for_each_class(shares):
    data = table(3, (50, 100, 200))
    assert ctc.plan(data.y.value_counts(sort=False), classDistribution=shares).quotas == (50, 30, 20)
    stump = cl.CoreModel("y ~ a", data.assign(a=0), "ctc", classDistribution=shares)
    assert stump.predict(data[:1], type="prob").to_numpy().tolist() == [[0.5, 0.3, 0.2]]
    assert stump.weka_options is None


def test_replacement_lets_a_quota_exceed_its_class():
    data, options = table(4, (10, 190)), {"sampleSize": 0.5, "noSamples": 4}
    with pytest.raises(cl.CoreLearnError, match=r"50 rows of the class 'A', which has 10.*sampleSize='max'"):
        cl.CoreModel("y", data, "ctc", **options)
    assert cl.rules(cl.CoreModel("y", data, "ctc", replacement=True, unpruned=True, **options)).weight.sum() == 100


@pytest.mark.parametrize("sampler", ["undersample", "oversample", RandomUnderSampler(), SMOTE(), SMOTE], ids=str)
def test_samplers_balance_the_classes_and_follow_the_seed(sampler):
    data = table(5, nominal=False)
    one, again, other = (cl.CoreModel("y", data, "ctc", sampler=sampler, unpruned=True, seed=s) for s in (1, 1, 2))
    assert cl.display(one) == cl.display(again) != cl.display(other)
    leaves = one.rules()
    assert np.average(leaves["P(A)"], weights=leaves.weight) == pytest.approx(0.5)


def test_smote_must_know_the_categories():
    with pytest.raises(PluginError, match=r"SMOTENC\(categorical_features=\[2\]\)"):
        cl.CoreModel("y", table(6), "ctc", sampler=SMOTE())
    assert cl.CoreModel("y", table(6), "ctc", sampler=SMOTENC([2])).n_leaves > 1


def test_a_sampler_may_not_lose_a_class():
    with pytest.raises(PluginError, match="left the class 'A' with no rows"):
        cl.CoreModel("y", table(7), "ctc", sampler=lambda X, y, rng: np.flatnonzero(y))
