import copy
import io
import pickle
import zipfile

import numpy as np
import pandas as pd
import pytest

import pycorelearn as cl
from pycorelearn import imbalance
from pycorelearn.errors import DataError, OptionError
from pycorelearn.sklearn import CoreForestClassifier, TunedForestClassifier
from tests.saved_models.generate import FOLDER, small_table

SMALL = {"rfNoTrees": 8, "maxThreads": 1, "seed": 1}
N_ROWS = 401


@pytest.fixture(scope="module")
def data():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(N_ROWS, 2)), columns=["a", "b"]).assign(c=rng.choice(list("pqr"), N_ROWS))
    frame.loc[::9, "b"] = np.nan
    return frame.assign(y=np.where(frame.a + rng.normal(size=N_ROWS) > 1.8, "ill", "well"))


def oversampled(data):
    return pd.concat([data, *[data[data.y == "ill"]] * 2], ignore_index=True)


FORESTS = {
    "rf": lambda data: (cl.CoreModel("y", data, **SMALL), data),
    "rule": lambda data: (cl.CoreModel("y", data, **SMALL).with_defaults(decision_costs=[[0, 9], [1, 0]]), data),
    "cv": lambda data: (cl.cvCoreModel("y", data, folds=2, **SMALL), data),
    "tuned": lambda data: (imbalance.tune("y", data, minNodeWeight=5, **SMALL).model, data),
    "subsampled": lambda data: (imbalance.tune("y", data, minNodeWeight=5, subsample=2, **SMALL).model, data),
    "copies": lambda data: (imbalance.tune("y", oversampled(data), minNodeWeight=5, **SMALL).model, oversampled(data)),
}


def saved_bytes(model, path, **keywords):
    model.save(path, **keywords)
    with zipfile.ZipFile(path) as file:
        return b"".join(map(file.read, file.namelist()))


def n_values_in(content, data):
    return sum(value.tobytes() in content for value in data.a.to_numpy())


def shapes_in_pickle(thing):
    shapes = set()

    class Watcher(pickle.Pickler):
        def reducer_override(self, value):
            shapes.update(value.shape if isinstance(value, np.ndarray) else ())
            return NotImplemented

    Watcher(io.BytesIO()).dump(thing)
    return shapes


@pytest.mark.parametrize("kind", FORESTS)
def test_a_shared_forest_has_no_rows_and_still_reports(data, tmp_path, kind):
    (model, train), path = FORESTS[kind](data), tmp_path / "m.pcl"
    importances = cl.rfAttrEval(model, seed=1)
    assert n_values_in(saved_bytes(model, path) + pickle.dumps(model), data) == 0
    assert not {len(train), model.n_rows} & shapes_in_pickle(model)
    for shared in (cl.load(path), pickle.loads(pickle.dumps(model))):
        assert shared.predict(data).prob.equals(model.predict(data).prob)
        assert cl.rfOOB(shared) == cl.rfOOB(model)
        assert shared.feature_importances_.equals(model.feature_importances_)
        for function in (cl.rfAttrEval, cl.rfProximity, cl.rfOutliers, cl.rfClustering, cl.rfAttrEvalClustering):
            with pytest.raises(OptionError, match=r"load\(path, data=train\).*training_rows=True"):
                function(shared)
        assert cl.rfAttrEval(shared.with_training_rows(train), seed=1).equals(importances)
    assert cl.rfAttrEval(cl.load(path, data=train), seed=1).equals(importances)
    assert n_values_in(saved_bytes(model, path, training_rows=True), data) >= min(model.n_rows, N_ROWS)
    for whole in (cl.load(path), model, copy.copy(model), copy.deepcopy(model), model.with_defaults()):
        assert cl.rfAttrEval(whole, seed=1).equals(importances)


@pytest.mark.parametrize("kind", [CoreForestClassifier, TunedForestClassifier])
def test_a_pickled_scikit_learn_forest_has_no_rows(data, kind):
    fitted = kind(random_state=1).fit(data[["a", "b"]], data.y)
    assert n_values_in(pickle.dumps(fitted), data) == 0
    assert N_ROWS not in shapes_in_pickle(fitted)
    assert pickle.loads(pickle.dumps(fitted)).feature_importances_.sum() == pytest.approx(1)


@pytest.mark.parametrize("name", ["tree", "bayes", "c45", "ctc", "regTree", "knn", "knnKernel", "rfNear"])
def test_only_models_that_predict_from_neighbours_keep_rows(data, tmp_path, name):
    model = cl.CoreModel("b ~ a" if name == "regTree" else "y", data.fillna(0.5), name, seed=1)
    keeps = name in ("knn", "knnKernel", "rfNear")
    assert (N_ROWS in shapes_in_pickle(model)) == keeps
    assert (n_values_in(saved_bytes(model, tmp_path / "m.pcl"), data) > N_ROWS / 4) == keeps


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda data: data[1:], "401 rows with a class, not 400"),
        (lambda data: data[::-1], "a value or the order differs"),
        (lambda data: data.assign(a=data.a.mask(data.index == 7, 0.25)), "a value or the order differs"),
        (lambda data: data.assign(y="well"), "the target differs"),
        (lambda data: data.drop(columns="a"), "'a'"),
    ],
)
def test_other_rows_are_refused(data, tmp_path, change, message):
    for keep in (False, True):
        cl.CoreModel("y", data, **SMALL).save(tmp_path / "m.pcl", training_rows=keep)
        with pytest.raises(DataError, match=message):
            cl.load(tmp_path / "m.pcl", data=change(data))


def test_the_rows_are_known_after_a_text_file_and_in_other_columns(data, tmp_path):
    (model := cl.CoreModel("y", data, **SMALL)).save(tmp_path / "m.pcl")
    again = pd.read_csv(io.StringIO(data.to_csv(float_format="%.15g")))[["y", "c", "b", "a"]].assign(extra=1)
    assert np.array_equal(cl.rfProximity(cl.load(tmp_path / "m.pcl", data=again)), cl.rfProximity(model))


def test_figures_saved_under_one_rule_are_not_given_for_another(data):
    shared = pickle.loads(pickle.dumps(cl.CoreModel("y", data, **SMALL)))
    with pytest.raises(OptionError, match="another decision rule"):
        cl.rfOOB(shared.with_defaults(decision_costs=[[0, 9], [1, 0]]))


@pytest.mark.parametrize("name", ["rf", "tuned"])
def test_a_format_1_forest_opens_with_its_rows_and_is_saved_again_without(tmp_path, name):
    old, path = cl.load(FOLDER / "version1" / f"{name}.pcl"), tmp_path / "m.pcl"
    assert cl.rfProximity(old).shape == (60, 60)
    old.save(path)
    assert cl.rfOOB(cl.load(path)) == cl.rfOOB(old)
    assert np.array_equal(cl.rfProximity(cl.load(path, data=small_table())), cl.rfProximity(old))
    with pytest.raises(OptionError, match="training_rows=True needs the training rows"):
        cl.load(path).save(path, training_rows=True)
