import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import RandomForestClassifier

import pycorelearn as cl
from pycorelearn import imbalance
from tests.saved_models.generate import FOLDER


@pytest.fixture(scope="module")
def rare():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(3000, 3)), columns=["noise", "signal", "more noise"])
    return frame.assign(y=np.where(frame.signal + 1.5 * rng.normal(size=3000) > 3.5, "rare", "usual"))


def test_rows_that_no_tree_left_out_do_not_count():
    x = np.repeat([0.0, 1.0], [20, 380])
    figures = cl.rfOOB(cl.CoreModel("y", pd.DataFrame({"x": x, "y": x > 0}), rfNoTrees=5, seed=1))
    assert (figures.accuracy, figures.margin) == (1, 1)


def test_out_of_bag_accuracy_is_that_of_the_decision_rule(rare):
    tuning = imbalance.tune("y", rare, seed=1, rfNoTrees=30, minNodeWeight=100, maxThreads=1)
    expected = (tuning.rule.recall * tuning.model.priorClassProb).sum()
    assert cl.rfOOB(tuning.model).accuracy == pytest.approx(expected)
    assert expected < 0.9


def test_importances_see_a_signal_that_changes_no_majority_vote(rare):
    model = cl.CoreModel("y", rare, seed=1, rfNoTrees=20, minNodeWeight=200, selectionEstimator="UniformInf")
    with pytest.warns(cl.CoreLearnWarning, match="No shuffle changed a vote"):
        assert not cl.rfAttrEval(model, seed=1).any()
    ruled = cl.rfAttrEval(model.with_defaults(decision_costs=[[0, 35], [1, 0]]), seed=1)
    assert ruled["signal"] > 0.2 > ruled.drop("signal").abs().max() * 4
    assert model.feature_importances_["signal"] > 0.8


def test_feature_importances_are_those_of_scikit_learn_for_the_same_tree():
    counts = {(0, 0): (30, 2, 1), (0, 1): (9, 20, 3), (1, 0): (2, 5, 40), (1, 1): (1, 12, 20)}
    rows = [(*cell, "abc"[label]) for cell, each in counts.items() for label, n in enumerate(each) for _ in range(n)]
    data = pd.DataFrame(rows, columns=["u", "v", "y"])
    ours = cl.CoreModel("y", data, rfNoTrees=2, rfSampleProp=1, rfNoSelAttr=-2, selectionEstimator="Gini", seed=1)
    theirs = RandomForestClassifier(2, bootstrap=False, max_features=None).fit(data[["u", "v"]], data.y)
    np.testing.assert_allclose(ours.feature_importances_, theirs.feature_importances_)


def test_feature_importances_need_no_rows():
    from_r, whole = (cl.load(FOLDER / "version1" / f"{name}.pcl").feature_importances_ for name in ("loadRF", "rf"))
    assert from_r.equals(whole)
    assert whole.sum() == pytest.approx(1)
