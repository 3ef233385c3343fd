import pickle
from dataclasses import dataclass
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
import pytest

import pycorelearn as cl
from pycorelearn import plugins
from pycorelearn.models.contract import Model
from pycorelearn.trained.fitting import model_named

pytestmark = pytest.mark.filterwarnings("ignore::pycorelearn.CoreLearnWarning")


def by_hand(data, model, k, costs=None, **options):
    folds, results = cl.cvGenStratified(data.y, k), []
    for fold in range(1, k + 1):
        fit, test = cl.CoreModel("y", data[folds != fold], model, **options), data[folds == fold]
        predicted = fit.predict(test, costMatrix=costs)
        results.append(cl.modelEval(fit, test.y, predicted["class"], predicted["prob"], costs))
    return cl.gatherFromList(results)


def assert_same_folds(ours, expected):
    assert list(ours) == list(expected)
    for measure in expected:
        np.testing.assert_array_equal(ours[measure], expected[measure])


@pytest.mark.parametrize("model", [name for name in plugins.models.names() if not model_named(name)[1].regression])
def test_every_classifier_gives_what_a_loop_gives(mixed_table, model):
    costs = [[0, 1], [5, 0]]
    cl.set_seed(4)
    expected, next_draw = by_hand(mixed_table, model, 3, costs), cl.runif(1)
    cl.set_seed(4)
    result = cl.cvCoreModel("y", mixed_table, model, costs, folds=3, returnModel=False, maxThreads=2)
    assert cl.runif(1) == next_draw
    assert_same_folds(result.evalList, expected)
    assert pytest.approx(expected.AUC.mean()) == result.avgs.AUC
    assert result["stds"]["AUC"] == pytest.approx(expected.AUC.std(ddof=1))


@dataclass(frozen=True, eq=False)
class SometimesRandom(Model):
    """Draws only if the row with the largest count is among its training rows, or only if it is not."""

    title = "guess"
    share: float

    @classmethod
    def fit(cls, training, settings):
        return cls(0.5 if training.table.values.max() == 1000 else float(cl.runif(1)[0]))

    def predict(self, values, settings):
        return np.tile([self.share, 1 - self.share], (values.shape[1], 1))


@pytest.mark.parametrize("seed", range(6))
def test_a_late_fold_that_draws_still_gets_its_place_in_the_stream(monkeypatch, seed):
    monkeypatch.setitem(plugins.models._entries, "guess", SometimesRandom)
    data = pd.DataFrame({"x": [1000, *range(19)], "y": ["a", "b"] * 10})
    cl.set_seed(seed)
    expected, next_draw = by_hand(data, "guess", 5), cl.runif(1)
    cl.set_seed(seed)
    assert_same_folds(cl.cvCoreModel("y", data, "guess", folds=5, returnModel=False, maxThreads=2).evalList, expected)
    assert cl.runif(1) == next_draw


def test_a_seed_is_set_seed_without_touching_the_shared_stream(mixed_table):
    cl.set_seed(9)
    shared = cl.cvCoreModel("y", mixed_table, folds=3, rfNoTrees=3)
    cl.set_seed(1)
    private = cl.cvCoreModel("y", mixed_table, folds=3, rfNoTrees=3, seed=9)
    assert cl.runif(1) == cl.runif(1, seed=1)
    assert private["avgs"].equals(shared.avgs)
    restored = pickle.loads(pickle.dumps(private))
    assert restored.predict(mixed_table, type="prob").equals(shared.predict(mixed_table, type="prob"))
    assert restored.stds.equals(shared.stds)


def test_other_backends_give_the_same_figures(mixed_table):
    from distributed import Client

    call = {"formula": "y", "data": mixed_table, "model": "bayes", "folds": 4, "returnModel": False, "seed": 1}
    cluster = {"processes": False, "n_workers": 1, "threads_per_worker": 2, "dashboard_address": "127.0.0.1:0"}
    with Client(**cluster, protocol="tcp://", host="127.0.0.1") as client, joblib.parallel_config("dask"):
        remote = cl.cvCoreModel(**call)
        assert client.run_on_scheduler(lambda dask_scheduler: dask_scheduler.n_tasks) > 0
    assert remote.avgs.equals(cl.cvCoreModel(**call, maxThreads=1).avgs)


def test_a_class_that_a_training_fold_lacks_keeps_its_costs(mixed_table):
    mixed_table.loc[0, "y"] = "maybe"
    costs = [[0, 1000, 1000], [1, 0, 1], [1, 1, 0]]
    options = {"rfNoTrees": 3, "selectionEstimator": "DKMcost"}
    result = cl.cvCoreModel("y", mixed_table, "rf", costs, 3, returnModel=False, seed=1, **options)
    assert sum(result.evalList.predictionMatrix).sum(axis=1).to_dict() == mixed_table.y.value_counts().to_dict()
    assert result.evalList.averageCost.max() > 1000 / 41


def test_each_warning_comes_once_and_the_data_stay_as_they_are(mixed_table):
    data = mixed_table.assign(same=1, y=mixed_table.y.mask(mixed_table.index < 4))
    before = data.copy()
    with pytest.warns(cl.CoreLearnWarning) as caught:
        result = cl.cvCoreModel("y", data, folds=3, rfNoTrees=2, selectedPruner=0, seed=1)
    assert len([each for each in caught if "undefined" not in str(each.message)]) == 3
    assert {each.filename for each in caught} == {__file__}
    assert sum(result.evalList.predictionMatrix).to_numpy().sum() == result.n_rows == 116
    pd.testing.assert_frame_equal(data, before)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"folds": 1}, "folds must be"),
        ({"folds": 121}, "only 120 rows"),
        ({"costMatrix": np.ones((3, 3))}, "costMatrix needs"),
        ({"rfNoTree": 3}, "Did you mean 'rfNoTrees'"),
        ({"model": "forest"}, "model must be"),
        ({"stratified": "maybe"}, "stratified must be"),
    ],
)
def test_bad_input_draws_nothing(mixed_table, arguments, message):
    cl.set_seed(1)
    with pytest.raises(cl.CoreLearnError, match=message):
        cl.cvCoreModel("y", mixed_table, **arguments)
    assert cl.runif(1) == cl.runif(1, seed=1)


@pytest.fixture
def rare():
    return pd.read_csv(Path(__file__).parents[1] / "cases/rare_class_cv.csv")


def test_averages_leave_out_the_folds_that_lack_the_class(rare):
    with pytest.warns(cl.CoreLearnWarning, match="4 of the 10 folds: AUC"):
        result = cl.cvCoreModel("y", rare, seed=1)
    assert result.avgs[["AUC", "recall", "precision", "Fmeasure", "kappa"]].tolist() == [1] * 5
    assert (result["positive"], result.folds_used["AUC"], result.folds_used["accuracy"]) == ("rare", 4, 10)
    assert result.byClass["rows"].to_dict() == {"ok": 96, "rare": 4}


def test_leave_one_out_pools_the_predictions(rare):
    rare.loc[:2, "y"] = "rare"
    data = rare.assign(y=(rare.y == "rare").astype(int))
    with pytest.warns(cl.CoreLearnWarning, match="pooled predictions: AUC, kappa, Fmeasure"):
        result = cl.cvCoreModel("y", data, "c45", folds=100, stratified=False, returnModel=False, seed=1)
    held_out = [cl.CoreModel("y", data.drop(row), "c45").predict(data.loc[[row]], type="prob") for row in data.index]
    expected = cl.modelEval(None, data.y, None, pd.concat(held_out))
    for name in ("AUC", "kappa", "Fmeasure", "Gmean", "KS", "recall", "precision"):
        assert result.avgs[name] == pytest.approx(expected[name])
    assert result.avgs.recall < result.avgs.Fmeasure < 1
    assert (result.positive, "positive" in result.avgs, np.isnan(result.stds.AUC)) == (1, False, True)


def test_leave_one_out_in_regression():
    data = cl.regDataGen(20, seed=1)
    result = cl.cvCoreModel("response", data, "regTree", folds=20, returnModel=False, seed=1, modelTypeReg=1)
    baseline_errors = (data.response - data.response.mean()) * 20 / 19
    assert pytest.approx(np.sqrt(np.mean(result.evalList.MAE**2))) == result.avgs.MSE
    assert pytest.approx(result.avgs.MAE / baseline_errors.abs().mean()) == result.avgs.RMAE


def test_the_returned_model_predicts_by_the_costs_that_were_measured(mixed_table, tmp_path):
    costs = [[0, 1], [20, 0]]
    model = cl.cvCoreModel("y", mixed_table, "bayes", costs, 3, seed=1)
    plain = cl.CoreModel("y", mixed_table, "bayes")
    expected = plain.predict(mixed_table, costMatrix=costs, type="class")
    assert not expected.equals(plain.predict(mixed_table, type="class"))
    model.save(tmp_path / "m.pcl")
    for each in (model, cl.load(tmp_path / "m.pcl")):
        assert each.predict(mixed_table, type="class").equals(expected)
    quality = cl.modelEval(model, mixed_table.y, predictedProb=model.predict(mixed_table, type="prob"))
    assert quality.accuracy == (expected == mixed_table.y).mean()
