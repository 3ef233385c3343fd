import re

import numpy as np
import pandas as pd
import pytest

import pycorelearn as cl

pytestmark = pytest.mark.filterwarnings("error")


def table(*outliers):
    random = np.random.default_rng(2)
    data = pd.DataFrame({"income": random.normal(50, 10, 200), "noise": random.random(200)})
    data = data.assign(amount=data["income"] + random.normal(size=200), y=data["income"] > 60)
    data.loc[: len(outliers) - 1, "income"] = outliers
    return data


def fit(data, model, **options):
    return cl.CoreModel(f"{'amount' if model == 'regTree' else 'y'} ~ income + noise", data, model, seed=1, **options)


@pytest.mark.parametrize(
    ("model", "options"),
    [
        ("knn", {}),
        ("knnKernel", {}),
        ("tree", {"modelType": 2}),
        ("tree", {"selectionEstimator": "ReliefFequalK"}),
        ("bayes", {"bayesDiscretization": 1, "selectionEstimator": "Relief"}),
        ("rf", {"selectionEstimator": "ReliefFexpRank", "rfNoTrees": 2}),
        ("regTree", {}),
        ("regTree", {"selectionEstimatorReg": "MSEofMean", "modelTypeReg": 6}),
    ],
    ids=str,
)
def test_models_that_measure_distances_warn_once(model, options):
    with pytest.warns(cl.CoreLearnWarning, match="'income' has a far outlier") as caught:
        fit(table(999999), model, **options)
    assert len(caught) == 1
    fit(table(), model, **options)


def test_other_models_and_estimators_are_quiet():
    for model in ("tree", "bayes", "rf", "c45"):
        fit(table(999999), model)
    fit(table(999999), "regTree", selectionEstimatorReg="MSEofMean")
    cl.discretize("y ~ income", table(999999), "equalFrequency")
    for formula, estimator in (("y ~ income", "MyopicReliefF"), ("amount ~ income", "MSEofMean")):
        cl.attrEval(formula, table(999999), estimator)


@pytest.mark.parametrize(
    "estimator", [name for name in (*cl.infoCore("attrEval"), *cl.infoCore("attrEvalReg")) if re.match("R+elief", name)]
)
def test_every_relief_estimator_warns(estimator):
    with pytest.warns(cl.CoreLearnWarning, match="'income' has a far outlier"):
        cl.attrEval(f"{'amount' if estimator.startswith('RR') else 'y'} ~ income", table(999999), estimator)


def test_greedy_cuts_and_a_numeric_target():
    with pytest.warns(cl.CoreLearnWarning, match="'income' has a far outlier"):
        cl.discretize("y ~ income", table(999999), maxBins=2)
    with pytest.warns(cl.CoreLearnWarning, match="'income' has a far outlier"):
        cl.attrEval("income ~ amount", table(999999), "RReliefFequalK")


@pytest.mark.parametrize("outliers", [[999999], [-9999], [-9999, 9999], [9999] * 12, [9999, 1e9], [1e308, -1e308]])
def test_both_remedies_work(outliers):
    data = table(*outliers)
    with pytest.warns(cl.CoreLearnWarning) as caught:
        flat = cl.attrEval("y ~ income + noise", data, "ReliefFequalK")["income"]
    low, high = map(float, re.search(r"outside (\S+) to (\S+)\. ", str(caught[0].message)).groups())
    for mended in (data["income"].clip(low, high), data["income"].where(data["income"].between(low, high))):
        assert cl.attrEval("y ~ income + noise", data.assign(income=mended), "ReliefFequalK")["income"] > flat + 0.3


def test_long_tails_and_sparse_columns_are_quiet():
    data = table().assign(income=np.random.default_rng(1).lognormal(0, 2, 200), noise=[0] * 197 + [1, 2, 90])
    fit(data, "knn")
