"""Whatever the table or the option, there is a proper result or our own error. Run with NUMBA_BOUNDSCHECK=1 too."""

import contextlib
import sqlite3

import numpy as np
import pandas as pd
import pytest

import pycorelearn as cl
from pycorelearn import imbalance, plugins
from pycorelearn.options.table import options_of
from tests.export.engines import Database, assert_agrees

pytestmark = [
    pytest.mark.filterwarnings("error::RuntimeWarning"),
    pytest.mark.filterwarnings("ignore::pycorelearn.CoreLearnWarning"),
]

ROW = np.arange(60)
PLAIN = pd.DataFrame(
    {"a": ROW * 37 % 61 / 8, "b": ROW % 7, "c": np.array(list("pqr"))[ROW % 3], "y": ROW * 37 % 61 // 21}
)
TABLES = {
    "one row": PLAIN[:1],
    "two rows": PLAIN[:2],
    "one class": PLAIN.assign(y=1),
    "a class for each row": PLAIN.assign(y=pd.Categorical(ROW)),
    "all missing": PLAIN.assign(a=np.nan, b=np.nan, c=None),
    "one known value": PLAIN.assign(a=PLAIN.a.where(ROW == 3), c=PLAIN.c.where(ROW == 4)),
    "two known values": PLAIN.assign(a=PLAIN.a.where(ROW < 2), b=PLAIN.b.where(ROW > 57), c=PLAIN.c.where(ROW < 2)),
    "no levels": PLAIN.assign(c=pd.Categorical([None] * len(ROW))),
    "constant": PLAIN.assign(a=1.5, b=0, c="p"),
    "equal rows of different classes": PLAIN.assign(a=ROW // 30, b=ROW // 30, c="p"),
    "a level for each row": PLAIN.assign(c=ROW.astype(str)),
    "1e308": PLAIN.assign(a=(PLAIN.a - 3.8) * 4.6e307, b=1e308 + PLAIN.b * 1e307),
    "subnormal": PLAIN.assign(a=PLAIN.a * 8 * 5e-324, b=PLAIN.b * 1e-310),
    "1e-200": PLAIN.assign(a=PLAIN.a * 1e-200, b=PLAIN.b * 1e-160, y=PLAIN.y // 2),
    "one positive": PLAIN.assign(y=(ROW == 7) * 1),
    "copies": pd.concat([PLAIN[:3]] * 20),
    "unused levels": PLAIN.assign(c=pd.Categorical(PLAIN.c, list("zpxqr")), y=pd.Categorical(PLAIN.y, [5, 2, 0, 7, 1])),
    "neighbouring doubles": PLAIN.assign(a=1 + PLAIN.y * 2.0**-52, b=2.0**60 + (PLAIN.y + ROW % 2) * 256),
}
TARGETS = {"a huge target": PLAIN.assign(y=(PLAIN.a - 3.8) * 4e307), "a tiny target": PLAIN.assign(y=PLAIN.a * 1e-320)}
CALLS = [
    *((name, {}) for name in plugins.models.names() if not name.startswith("rf")),
    *((name, {"rfNoTrees": 5}) for name in ("rf", "rfNear", "rfAuto")),
    *((name, {"constructionDepth": 2}) for name in ("tree", "regTree")),
    ("rf", {"rfNoTrees": 5, "rfMultipleEst": True, "rfPropWeightedTrees": 0.5, "rfNoTerminals": 5}),
    *(("tree", {"modelType": leaves, "selectionEstimator": "ReliefFexpRank"}) for leaves in (2, 3, 4)),
    *(("bayes", {"bayesDiscretization": binning}) for binning in (1, 3)),
    *(("regTree", {"modelTypeReg": leaves, "selectedPrunerReg": leaves % 5}) for leaves in range(1, 9)),
    ("regTree", {"selectionEstimatorReg": "MSEofMean"}),
    *((name, {"binarySplits": True, "reducedErrorPruning": True}) for name in ("c45", "ctc")),
]
EXTREMES = (0, 5e-324, 1e-300, 1, 2**31 - 1, 1e154, 9e307, np.inf, np.nan, -1, 10**400)


def assert_proper_or_refused(data, kind, options):
    try:
        model = cl.CoreModel("y", data, kind, seed=1, **options)
        predicted = model.predict(pd.concat([data, PLAIN[:5], PLAIN[:1].reindex([-1])]), type="prob").to_numpy()
    except cl.CoreLearnError as error:
        assert "\n" not in str(error)  # noqa: PT017
        return
    assert np.isfinite(predicted).all()
    if not model.fitted.regression:
        assert predicted.min() >= 0
        np.testing.assert_allclose(predicted.sum(axis=1), 1)
    with contextlib.suppress(cl.CoreLearnError):
        assert cl.display(model)
    model.fitted.check(model.schema)


@pytest.mark.parametrize("name", TABLES | TARGETS)
@pytest.mark.parametrize(("kind", "options"), CALLS, ids=str)
def test_models(name, kind, options):
    assert_proper_or_refused((TABLES | TARGETS)[name], kind, options)


@pytest.mark.parametrize("name", TABLES | TARGETS)
def test_estimators_and_discretization(name):
    data = (TABLES | TARGETS)[name]
    for estimator in cl.infoCore("attrEval") + cl.infoCore("attrEvalReg"):
        with contextlib.suppress(cl.CoreLearnError):
            assert not np.isinf(cl.attrEval("y", data, estimator, seed=1)).any(), estimator
    for method in ("greedy", "equalFrequency", "equalWidth"):
        with contextlib.suppress(cl.CoreLearnError):
            binned = cl.applyDiscretization(data, cl.discretize("y", data, method, seed=1))
            assert binned.isna().equals(data.isna()), method


@pytest.mark.parametrize("name", TABLES)
def test_what_is_built_on_a_forest(name):
    data = TABLES[name]
    with contextlib.suppress(cl.CoreLearnError):
        assert imbalance.tune("y", data, rfNoTrees=20, seed=1).grid["AUC"].between(0, 1).all()
    with contextlib.suppress(cl.CoreLearnError):
        result = cl.cvCoreModel("y", data, folds=2, rfNoTrees=3, seed=1)
        undefined = ["precision"] * int(sum(result.evalList.predictionMatrix)[result.positive].sum() == 0)
        undefined += ["AUC", "specificity", "kappa", "Gmean", "KS", "TPR", "FPR"] * (data.y.nunique() == 1)
        assert set(result.avgs.index[~np.isfinite(result.avgs)]) == set(undefined)
    forest = cl.CoreModel("y", data, rfNoTrees=5, seed=1)
    for report in (cl.rfAttrEval, cl.rfProximity, cl.rfOutliers):
        assert np.isfinite(report(forest)).all(), report


@pytest.mark.parametrize("kind", plugins.models.names())
def test_repeated_column_names(kind):
    with pytest.raises(cl.CoreLearnError, match="more than one column named 'a'"):
        cl.CoreModel("y", PLAIN.set_axis(["a", "a", "c", "y"], axis=1), kind)


@pytest.mark.parametrize(("kind", "options"), CALLS, ids=str)
def test_extreme_option_values(kind, options):
    recipe, data = plugins.models.get(kind), PLAIN[:24].assign(b=PLAIN.b.where(ROW % 5 > 0))
    for name in options_of(recipe.Settings) | options_of(recipe.PredictionSettings):
        for value in EXTREMES:
            smoothing = {"smoothingType": 4} if name == "smoothingValue" and not recipe.regression else {}
            try:
                assert_proper_or_refused(data, kind, options | smoothing | {name: value})
            except Exception as error:
                error.add_note(f"with {name}={value}")
                raise


ODD = {
    "names": PLAIN.set_axis(["probabilities.1", "a b`'\"\n", ("t", 1), "y"], axis=1),
    "labels": PLAIN.assign(c=np.array(["NA", " ", "é'\n%s"])[ROW % 3], y=np.array(["", "nan", "a'\"$^$"])[PLAIN.y]),
    "intervals": PLAIN.assign(c=pd.cut(PLAIN.b.where(ROW > 0), [-1, 2, 9])),
    "periods": PLAIN.assign(
        c=pd.Categorical(pd.period_range("2020", periods=3, freq="M")[ROW % 3]).take(ROW - 1, allow_fill=True)
    ),
}
ROLES = {
    "one row of any weight": {"weights": (ROW == 3) * 1.0},
    "a class of no weight": {"weights": (PLAIN.y > 0).to_numpy() * 1.0},
    "one heavy row": {"weights": np.where(ROW == 3, 9e99, 2e-100)},
    "a light class": {"weights": np.where(PLAIN.y == 2, 1e-20, 1)},
    "a group for each class": {"groups": PLAIN.y.to_numpy()},
    "one giant group": {"groups": np.maximum(ROW, 57), "weights": 10.0 ** (3 * ROW - 90)},
}
EXPLAINED = {
    "rfAuto": {"rfNoTrees": 4},
    "rf": {"rfNoTrees": 3, "smoothingType": "hierarchical"},
    "pctb": {"noSamples": 2},
}


@pytest.mark.parametrize("name", TABLES | ODD | ROLES)
@pytest.mark.parametrize("kind", EXPLAINED)
def test_what_is_built_on_a_classifier(name, kind, tmp_path):
    data, roles = (TABLES | ODD).get(name, PLAIN), ROLES.get(name, {})
    if kind == "pctb":  # which takes no groups, and counts a weight as so many rows
        roles = {"weights": np.minimum(roles["weights"], 1e6)} if "weights" in roles else {}
    model = cl.CoreModel("y", data, kind, seed=1, maxThreads=1, **EXPLAINED[kind], **roles)
    with contextlib.suppress(cl.CoreLearnError):
        model = model.with_calibration(data)
        model = model.with_rule(data, recall=0.5)
    model.save(tmp_path / "model.pcl")
    model, expected = cl.load(tmp_path / "model.pcl"), model.predict(data, type="prob")
    np.testing.assert_allclose(expected.sum(axis=1), 1)
    np.testing.assert_array_equal(model.predict(data.to_dict("records"), type="prob"), expected)
    parts = model.contributions(data)
    np.testing.assert_allclose(parts["base"] + parts["values"].sum(axis=1), expected[parts["positive"]], atol=1e-9)
    assert model.predict(data[:0], type="prob").empty
    assert model.contributions(data[:0])["values"].empty
    with contextlib.suppress(cl.CoreLearnError):
        assert np.isfinite(cl.importance(model, data, repeats=2, seed=1).to_numpy()).all()
    if name in TABLES:
        with contextlib.closing(sqlite3.connect(":memory:")) as connection:
            assert_agrees(Database("sqlite", connection), model, data)


@pytest.mark.parametrize("name", TABLES)
def test_ord_eval(name, tmp_path):
    with contextlib.suppress(cl.CoreLearnError):
        result = cl.ordEval("y", TABLES[name], tmp_path / "scores", ordEvalNoRandomNormalizers=2, seed=1)
        assert np.isfinite(result["reinfPosAttr"].to_numpy()).all()
