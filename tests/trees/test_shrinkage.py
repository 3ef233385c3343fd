"""smoothingType="hierarchical", against the formula of its paper."""

import numpy as np
import pytest

import pycorelearn as cl
from pycorelearn import imbalance
from pycorelearn.errors import OptionError
from tests.saved_models.generate import FOLDER, small_table


def hierarchical(value):
    return {"smoothingType": "hierarchical", "smoothingValue": value}


def plainly_shrunk(view, strength):
    values = view.value.copy()
    for tree in range(len(view.splits.roots)):
        for node in view.splits.walk(tree):
            if node.depth:
                step = view.value[node.number] - view.value[node.parent]
                values[node.number] = values[node.parent] + step / (1 + strength / view.weight[node.parent])
    return values


@pytest.mark.parametrize("strength", [0, 0.5, 30, 1e300])
@pytest.mark.parametrize("name", ["version1/rf", "version1/loadRF", "version2/rf", "version2/loadRF"])
def test_saved_forests_are_shrunk_as_the_formula_says(name, strength):
    plain, rows = cl.load(FOLDER / f"{name}.pcl"), small_table()
    model = plain.with_defaults(**hierarchical(strength))
    view = model.fitted.view(model.trained.prediction_settings())
    np.testing.assert_allclose(view.value, plainly_shrunk(plain.fitted.view(), strength), atol=1e-12)
    trees = [model.tree(number).predict(rows, type="prob") for number in range(model.fitted.n_trees)]
    np.testing.assert_allclose(plain.predict(rows, type="prob", **hierarchical(strength)), sum(trees) / len(trees))


@pytest.mark.parametrize("kind", ["rf", "rfNear"])
def test_it_is_a_default_that_is_saved_and_does_nothing_at_zero(kind, mixed_table, tmp_path):
    model = cl.CoreModel("y", mixed_table, kind, rfNoTrees=10, seed=1, **hierarchical(20))
    model.save(tmp_path / "model.pcl")
    shrunk, plain = model.predict(mixed_table).prob, model.predict(mixed_table, smoothingType=0).prob
    assert cl.load(tmp_path / "model.pcl").predict(mixed_table).prob.equals(shrunk)
    assert shrunk["yes"].std() < plain["yes"].std()
    np.testing.assert_allclose(model.predict(mixed_table, smoothingValue=0).prob, plain, atol=1e-12)


def test_out_of_bag_figures_and_tuning_follow_it(mixed_table):
    model = cl.CoreModel("y", mixed_table, rfNoTrees=30, seed=1).with_defaults(decision_costs=1 - np.eye(2))
    flattened = cl.rfOOB(model.with_defaults(**hierarchical(1e9)))["accuracy"]
    assert flattened == (mixed_table.y == "no").mean() < cl.rfOOB(model)["accuracy"]
    tuning = imbalance.tune("y", mixed_table, minNodeWeight=1, rfNoTrees=30, seed=1, **hierarchical([0, 30, 1000]))
    assert tuning.best["smoothingType"] == "hierarchical"
    assert tuning.grid.AUC.nunique() == 3


@pytest.mark.parametrize("kind", ["tree", "bayes"])
def test_other_models_refuse_it(kind, mixed_table):
    with pytest.raises(OptionError, match="for forests"):
        cl.CoreModel("y", mixed_table, kind, **hierarchical(5))
    with pytest.raises(OptionError, match="for forests"):
        cl.CoreModel("y", mixed_table, kind).predict(mixed_table, **hierarchical(5))
