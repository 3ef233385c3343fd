"""Folds, and whole cross-validations."""

import numpy as np
import pandas as pd
import pytest

import pycorelearn as cl
from parity_tests.checks import assert_same, branches_counting_equally
from parity_tests.measures import ONE_CLASS_MEASURES, with_placeholders
from parity_tests.tables import Dice, real_table

pytestmark = pytest.mark.filterwarnings("ignore::pycorelearn.CoreLearnWarning")

RECORDED_SWEEP = 30
COSTS = np.array([[0.0, 1], [20, 0]])


def table(name):
    data, target = real_table(name)
    return data.rename(columns={target: "y"})


def by_fold(result, n_classes=2):
    return with_placeholders(result["evalList"], n_classes)


def without_matrix(answer):
    return {name: values for name, values in answer.items() if name != "predictionMatrix"}


def test_plain_folds(ask_r, sweep_seed):
    dice = Dice(sweep_seed)
    n, k = dice.pick(1, 2, 3, 10, 11, 150), dice.pick(1, 2, 3, 10, 200)
    cl.set_seed(sweep_seed)
    ours = {"folds": cl.cvGen(n, k), "next_draw": cl.runif(1)}
    assert_same(ours, ask_r("dealt_folds", seed=sweep_seed, k=k, n=n), tolerance=0)


def test_stratified_folds(ask_r, sweep_seed):
    """Classes of one row and unused levels are common here."""
    dice = Dice(sweep_seed)
    n_classes, k = dice.pick(1, 2, 3, 12, 40), dice.pick(2, 3, 10, 70)
    codes = (dice.units(dice.pick(1, 5, 30, 150)) ** dice.pick(1, 4) * n_classes).astype(int)
    levels = [f"c{i}" for i in np.argsort(dice.units(n_classes))]
    factor = pd.Categorical.from_codes(codes, levels)
    classes = dice.pick(factor, np.asarray(factor, dtype=object), codes * 2.5 - 7, codes > 0)
    cl.set_seed(sweep_seed)
    ours = {"folds": cl.cvGenStratified(classes, k), "next_draw": cl.runif(1)}
    assert_same(ours, ask_r("dealt_folds", seed=sweep_seed, k=k, classes=classes), tolerance=0)


@pytest.mark.parametrize(
    ("name", "model", "stratified", "options"),
    [
        ("pima", "rf", True, {"rfNoTrees": 5}),
        ("pima", "rf", False, {"rfNoTrees": 5, "smoothingType": 4, "smoothingValue": 1}),
        ("glass", "rf", True, {"rfNoTrees": 5, "selectionEstimator": "Gini"}),
        ("votes", "tree", True, {}),
        ("iris", "tree", True, {"selectionEstimator": "ReliefFequalK"}),
        ("glass", "knn", True, {"kInNN": 3}),
        ("iris", "knnKernel", False, {}),
    ],
)
@branches_counting_equally()
def test_cross_validation(ask_r, name, model, stratified, options):
    data = table(name)
    theirs = ask_r("cross_validated", data=data, model=model, seed=3, folds=4, stratified=stratified, options=options)
    scalars = np.array([name != "predictionMatrix" for name in list(theirs)[: len(theirs["avgs"])]])
    theirs = without_matrix(theirs) | {"avgs": theirs["avgs"][scalars], "stds": theirs["stds"][scalars]}
    for threads in (1, 2):
        cl.set_seed(3)
        fit = cl.cvCoreModel("y ~ .", data, model, folds=4, stratified=stratified, maxThreads=threads, **options)
        in_r = ~fit.avgs.index.isin(ONE_CLASS_MEASURES) | (fit.noClasses == 2)
        ours = by_fold(fit, fit.noClasses) | {name: fit[name].to_numpy() * in_r for name in ("avgs", "stds")}
        ours["next_draw"] = cl.runif(1)
        assert_same(ours | {"probabilities": fit.predict(data[:5], type="prob").to_numpy()}, theirs)


def test_costs_choose_and_score_the_classes(ask_r):
    data, options = table("pima"), {"rfNoTrees": 5, "selectionEstimator": "DKMcost"}
    question = {"data": data, "model": "rf", "seed": 3, "folds": 3, "options": options, "costs": COSTS}
    theirs = ask_r("cross_validated", stratified=True, **question)
    assert theirs["averageCost"] == pytest.approx(1 - theirs["accuracy"])
    assert theirs["predictionMatrix"].tolist() == [0, 0, 0]

    ours = cl.cvCoreModel("y", data, "rf", COSTS, folds=3, returnModel=False, seed=3, **options)
    assert_same(by_fold(ours), without_matrix(ask_r("cross_validated_by_hand", **question)))
    assert (sum(ours.evalList.predictionMatrix).to_numpy() * COSTS).sum() / len(data) == pytest.approx(
        ours.avgs.averageCost, rel=0.01
    )


def test_regression_works(ask_r):
    data = cl.regDataGen(150, seed=1).rename(columns={"response": "y"})
    assert "$ operator is invalid" in ask_r("cross_validation_error", data=data, model="regTree")[0]
    theirs = ask_r("cross_validated_by_hand", data=data, model="regTree", seed=3, folds=3, options={"modelTypeReg": 1})
    ours = cl.cvCoreModel("y", data, "regTree", folds=3, returnModel=False, seed=3, modelTypeReg=1)
    assert_same(by_fold(ours), theirs)


def test_folds_without_the_rare_class_are_left_out(ask_r):
    data = pd.DataFrame({"x": [*range(36), *[100] * 4], "y": pd.Categorical(["b"] * 36 + ["a"] * 4)})
    theirs = ask_r("cross_validated", data=data, model="knn", seed=1, folds=10, stratified=True, options={"kInNN": 1})
    ours = cl.cvCoreModel("y", data, "knn", returnModel=False, seed=1, kInNN=1)
    assert (theirs["accuracy"].mean(), theirs["AUC"].mean()) == pytest.approx((1, 0.4))
    assert (ours.avgs.accuracy, ours.avgs.AUC) == (1, 1)
