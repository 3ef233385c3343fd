"""Every kind of model gives predict's answers in every engine."""

import functools
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import pycorelearn as cl
from pycorelearn import plugins
from pycorelearn.errors import NotSupportedError
from pycorelearn.evaluation.log_linear import Calibration
from tests.export.engines import assert_agrees
from tests.export.tables import hard_rows, random_table

pytestmark = pytest.mark.filterwarnings("ignore::pycorelearn.CoreLearnWarning")

CASES = [
    ("rf", 2, {"rfNoTrees": 6}),
    ("rf", 3, {"rfNoTrees": 6, "rfPredictClass": True}),
    ("rf", 3, {"rfNoTrees": 4, "smoothingType": 4, "smoothingValue": 3}),
    ("rf", 2, {"rfNoTrees": 4, "smoothingType": "hierarchical", "smoothingValue": 10}),
    ("rfAuto", 2, {"rfNoTrees": 12}),
    ("rfAuto", 3, {"rfNoTrees": 12}),
    ("tree", 2, {}),
    ("tree", 3, {"smoothingType": 2, "smoothingValue": 3}),
    ("tree", 3, {"modelType": 4, "minNodeWeightTree": 40}),
    ("bayes", 2, {}),
    *(("regTree", 0, {"modelTypeReg": kind, "smoothingValue": m}) for kind, m in [(1, 0), (2, 9), (3, 0), (5, 15)]),
    ("c45", 3, {}),
    ("c45", 2, {"unpruned": True, "useLaplace": True}),
    ("c45", 3, {"binarySplits": True}),
    ("ctc", 2, {"noSamples": 5}),
    ("ctc", 3, {"noSamples": 5, "unpruned": True}),
    ("pctb", 2, {"noSamples": 4}),
    ("pctb", 3, {"noSamples": 3, "unpruned": True}),
]
REFUSED = [
    ("knn", 2, {}),
    ("knnKernel", 2, {}),
    ("rfNear", 2, {"rfNoTrees": 3}),
    *(("tree", 2, {"modelType": kind}) for kind in (2, 3)),
    *(("regTree", 0, {"modelTypeReg": kind}) for kind in (6, 7, 8)),
]


@functools.cache
def fitted(case):
    name, n_classes, options = CASES[case]
    table = random_table(case, n_classes=n_classes)
    model = cl.CoreModel("y", table, name, seed=1, **options)
    return model, hard_rows(model, table)


def test_every_built_in_model_has_cases():
    built_in = {name for name in plugins.models.names() if plugins.is_built_in(plugins.models.get(name))}
    assert built_in == {name for name, _, _ in CASES + REFUSED}


@pytest.mark.parametrize("case", range(len(CASES)), ids=[name for name, _, _ in CASES])
def test_models(engine, case):
    assert_agrees(engine, *fitted(case))


@pytest.mark.parametrize(("name", "n_classes", "options"), REFUSED)
def test_neighbours_are_refused(name, n_classes, options, tmp_path):
    model = cl.CoreModel("y", random_table(0, 60, n_classes), name, seed=1, **options)
    for export in (model.to_sql, model.to_onnx):
        with pytest.raises(NotSupportedError, match=f"'{name}'.*nearest neighbours cannot be exported"):
            export(str(tmp_path / "new"))
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("mode", [2, 4, 8])
@pytest.mark.parametrize(("name", "n_classes"), [("tree", 3), ("regTree", 0)])
def test_constructs(engine, name, n_classes, mode):
    table = random_table(mode, n_classes=n_classes)
    options = {} if n_classes else {"selectionEstimatorReg": "MSEofMean", "constructionEstimatorReg": "MSEofMean"}
    options |= {} if n_classes else {"selectedPrunerReg": 0, "minNodeWeightTree": 15}  # or a single line is left
    model = cl.CoreModel("y", table, name, seed=1, constructionDepth=3, constructionMode=mode, **options)
    assert {construct.operator for construct in model.fitted.constructs} == {mode}
    assert_agrees(engine, model, hard_rows(model, table))


@pytest.mark.parametrize("formula", ["y ~ a + b", "y ~ log(a) + sqrt(b)"])
def test_rows_on_the_bounds_of_a_conjunction(engine, formula):
    table = pd.DataFrame(np.random.default_rng(1).choice([1.0, 9, 25, 49], (200, 2)), columns=["a", "b"])
    model = cl.CoreModel(formula, table.assign(y=(table.a > 9) & (table.b < 25)), "tree", seed=1, constructionDepth=1)
    assert [len(construct.terms) for construct in model.fitted.constructs] == [2]
    bounds = np.array([15.0, 16, 17])
    near = np.concatenate([bounds, np.nextafter(bounds, 0), np.nextafter(bounds, 99), [1, 49, np.nan]])
    assert_agrees(engine, model, pd.DataFrame([(a, b) for a in near for b in near], columns=["a", "b"]))


def test_ties_fall_as_in_predict(engine):
    model, rows = fitted(1)
    votes = np.sort(model.predict(rows, type="probability"))
    assert (votes[:, -1] == votes[:, -2]).any()
    assert_agrees(engine, model.with_defaults(decision_costs=[[0, 0.1, 0.3], [0.2, 0, 0.1], [0.1, 0.2, 0]]), rows)


@pytest.mark.parametrize("name", ["tree", "c45"])
def test_a_row_of_gaps_ties_on_balanced_classes(engine, name):
    for seed in range(4):
        table = random_table(seed, 90, 2)
        assert_agrees(engine, cl.CoreModel("y", table, name), table[:0].reindex([0]))


def test_a_steep_calibration_with_a_class_that_had_no_rows(engine):
    model, rows = fitted(2)
    trained = replace(model.trained, calibration=Calibration(900.0, (0.5, -np.inf, -2.0), 0.001))
    assert_agrees(engine, cl.CoreModel.from_trained(trained), rows)


def test_a_tuned_forest(engine):
    table = random_table(1, n_classes=2)
    assert_agrees(engine, tuned(), hard_rows(tuned(), table))


@functools.cache
def tuned():
    return cl.imbalance.tune("y", random_table(1, n_classes=2), seed=1, rfNoTrees=5).model


def test_a_forest_from_r(engine, mixed_table, tmp_path):
    cl.saveRF(cl.CoreModel("y", mixed_table, rfNoTrees=5, seed=1), tmp_path / "forest.txt")
    assert_agrees(engine, cl.loadRF(tmp_path / "forest.txt"), mixed_table)


@pytest.mark.parametrize("name", ["rf", "tree", "c45"])
def test_a_single_leaf_and_no_rows(engine, name):
    table = pd.DataFrame({"x": [1.0, 2, 1, 2], "y": [0, 0, 1, 1]})
    model = cl.CoreModel("y", table, name, seed=1)
    assert_agrees(engine, model, table)
    assert engine.predict(model, table)[0][0] in (0, 1)
    assert engine.predict(fitted(0)[0], fitted(0)[1][:0])[0] == []


def test_naive_bayes_whose_products_leave_the_range_of_floats(engine):
    rng = np.random.default_rng(0)
    labels = rng.random(60) < 0.1
    table = pd.DataFrame(rng.normal(size=(60, 250)) + 9 * labels[:, None]).assign(y=labels)
    assert_agrees(engine, cl.CoreModel("y", table, "bayes"), table[:20])
