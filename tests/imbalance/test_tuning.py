import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import balanced_accuracy_score, roc_auc_score

import pycorelearn as cl
from pycorelearn import imbalance
from pycorelearn.errors import DataError, OptionError
from pycorelearn.imbalance import search
from pycorelearn.imbalance.grid import best_position
from pycorelearn.models.forest import Forest

SMALL = {"rfNoTrees": 20, "maxThreads": 1, "minNodeWeight": [1, 10, 50]}


@pytest.fixture(scope="module")
def train(blobs):
    return blobs({"rare": 40, "usual": 3000})


@pytest.fixture(scope="module")
def test(blobs):
    return blobs({"rare": 1500, "usual": 1500}, seed=1)


@pytest.fixture(scope="module")
def tuned(train):
    return imbalance.tune("y ~ .", train, seed=1, rfNoTrees=40, maxThreads=1)


def held_out_auc(model, test):
    return roc_auc_score(test.y == "rare", model.predict(test, type="prob")["rare"])


def test_the_grid_is_the_papers_without_weights_that_allow_no_split(tuned):
    assert tuned.grid.columns.tolist() == ["selectionEstimator", "minNodeWeight", "smoothingValue", "AUC"]
    assert tuned.grid.minNodeWeight.unique().tolist() == [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000]
    assert tuned.grid.smoothingValue.unique().tolist() == [0, 0.1, 0.31623, 1, 3.1623, 10, 31.623, 100]
    chosen = tuned.grid.set_index(["minNodeWeight", "smoothingValue"]).AUC
    assert chosen[tuned.best.minNodeWeight, tuned.best.smoothingValue] == tuned.auc == tuned.grid.AUC.max()


def test_tuning_beats_the_default_forest_on_new_rows(tuned, train, test):
    default = cl.CoreModel("y", train, seed=1, rfNoTrees=40)
    assert held_out_auc(tuned.model, test) > held_out_auc(default, test) + 0.04


def test_the_model_is_the_one_that_the_best_options_give(tuned, train, test):
    same = cl.CoreModel("y", train, seed=1, rfNoTrees=40, **tuned.best)
    scores, probabilities = same.predict(test).prob, tuned.model.predict(test).prob
    assert np.array_equal(probabilities, tuned.model.calibration.apply(scores.to_numpy()))
    assert probabilities["rare"].rank().equals(scores["rare"].rank())
    assert cl.getRFsizes(tuned.model).tolist() == cl.getRFsizes(same).tolist()


def test_the_rule_predicts_the_minority_where_the_smoothed_forest_never_would(train, test):
    tuning = imbalance.tune("y", train, seed=1, rfNoTrees=60, minNodeWeight=20, smoothingValue=10, maxThreads=1)
    predicted = tuning.model.predict(test)
    assert cl.CoreModel("y", train, seed=1, rfNoTrees=60, **tuning.best).predict(test).prob["rare"].max() < 0.5
    assert balanced_accuracy_score(test.y, predicted["class"]) > 0.7
    assert ((predicted["class"] == "rare") == (predicted.prob["rare"] > tuning.rule.threshold)).all()
    likeliest = tuning.model.predict(test, costMatrix=[[0, 1], [1, 0]], type="class")
    assert ((likeliest == "rare") == (predicted.prob["rare"] > 0.5)).all()


def test_smoothing_and_rule_survive_saving_and_pickling(tuned, test, tmp_path):
    tuned.model.save(tmp_path / "tuned.pcl")
    expected = tuned.model.predict(test)
    for model in (cl.load(tmp_path / "tuned.pcl"), pickle.loads(pickle.dumps(tuned)).model):
        assert model.predict(test)["class"].equals(expected["class"])
        assert model.predict(test).prob.equals(expected.prob)


def test_out_of_bag_figures_equal_a_slow_count(blobs):
    data = blobs({"rare": 12, "usual": 70})
    tuning = imbalance.tune("y", data, seed=3, rfNoTrees=4, minNodeWeight=3, smoothingValue=[0, 1])
    forest = tuning.model.fitted
    trees, priors = forest.trees, np.array([13, 71]) / 84
    for value, found in zip((0, 1), tuning.grid.AUC, strict=True):
        scores = {}
        for tree in range(4):
            for row in np.flatnonzero(forest.bags.draws(tree) == 0):
                node = trees.roots[tree]
                while trees.attribute[node] >= 0:
                    node = trees.link[node] + (data.iloc[row, trees.attribute[node]] > trees.threshold[node])
                counts, m = forest.leaf_counts[trees.link[node]], value / priors[0]
                scores.setdefault(row, []).append((counts[0] + m * priors[0]) / (counts.sum() + m))
        assert len(scores) < len(data)  # some rows are in every bag, and do not count
        means = np.round([np.mean(each) for each in scores.values()], 12)
        assert found == pytest.approx(roc_auc_score(data.y[list(scores)] == "rare", means), abs=1e-12)


def test_one_forest_is_grown_for_each_weight_and_estimator(train, monkeypatch):
    grown, fit = [], Forest.fit
    monkeypatch.setattr(search.Forest, "fit", lambda *given: grown.append(given[1]) or fit(*given))
    tuning = imbalance.tune("y", train, seed=1, selectionEstimator=["UniformInf", "InfGain"], **SMALL)
    points = [(each.estimation.estimator, each.min_forest_node) for each in grown if each.n_trees > 1]
    assert points == [(name, weight) for name in ("UniformInf", "InfGain") for weight in (1, 10, 50)]
    assert len(tuning.grid) == 6 * 8


def test_cross_validation_equals_separate_fits(blobs):
    data = blobs({"rare": 31, "usual": 300})
    tuning = imbalance.tune("y", data, seed=2, cv=3, rfNoTrees=10, minNodeWeight=[2, 10], smoothingValue=[0, 3])
    folds = cl.cvGenStratified(data.y, 3, seed=2) - 1
    assert sorted(pd.crosstab(folds, data.y).to_numpy().tolist()) == [[10, 100], [10, 100], [11, 100]]
    for point in tuning.grid.to_dict("records"):
        found = point.pop("AUC")
        models = [cl.CoreModel("y", data[folds != k], seed=2, rfNoTrees=10, smoothingType=4, **point) for k in range(3)]
        areas = [
            cl.modelEval(model, data.y[folds == k], *model.predict(data[folds == k]).values())["AUC"]
            for k, model in enumerate(models)
        ]
        assert found == pytest.approx(np.mean(areas), abs=1e-12)
    assert tuning.model.n_rows == len(data)


def test_seeds_follow_the_rule_of_the_shared_stream(train):
    options = {"subsample": 10, **SMALL}
    cl.set_seed(5)
    first, second = imbalance.tune("y", train, **options), imbalance.tune("y", train, **options)
    cl.set_seed(9)
    seeded = imbalance.tune("y", train, seed=5, **options | {"maxThreads": 2})
    assert cl.runif(1) == cl.runif(1, seed=9)
    assert seeded.grid.equals(first.grid)
    assert not second.grid.equals(first.grid)


def test_three_classes_are_all_predicted_and_an_unused_one_never(blobs):
    data, new = blobs({"a": 30, "b": 2000, "c": 60}, gap=1.5), blobs({"a": 300, "b": 300, "c": 300}, gap=1.5, seed=1)
    data["y"] = pd.Categorical(data.y, ["unused", "a", "b", "c"])
    tuning = imbalance.tune("y", data, seed=1, **SMALL)
    predicted = tuning.model.predict(new, type="class")
    assert tuning.rule.threshold is None
    assert set(predicted) == {"a", "b", "c"}
    assert balanced_accuracy_score(new.y, predicted) > 0.7


def test_subsampling_keeps_the_minority_and_costs_keep_the_real_odds(blobs):
    data, new = blobs({"rare": 300, "usual": 15000}), blobs({"rare": 400, "usual": 20000}, seed=1)
    costs = pd.DataFrame([[0, 1], [5, 0]], index=["usual", "rare"], columns=["usual", "rare"])
    tuning = imbalance.tune("y", data, seed=1, subsample=3, costMatrix=costs, **SMALL | {"rfNoTrees": 60})
    assert tuning.model.class_counts.tolist() == [300, 900]

    def mean_cost(classes):
        return np.where(new.y == "rare", 5 * (classes == "usual"), classes == "rare").mean()

    paid = mean_cost(tuning.model.predict(new, type="class"))
    assert max(paid, mean_cost(tuning.model.predict(new, costMatrix=costs, type="class"))) < 5 * 400 / 20400
    assert tuning.model.predict(new, type="prob")["rare"].mean() == pytest.approx(400 / 20400, abs=0.004)
    assert tuning.rule.mean_cost == pytest.approx(paid, abs=0.02)


def test_random_labels_give_a_held_out_auc_of_one_half(blobs):
    new = blobs({"rare": 2000, "usual": 2000}, gap=0, seed=99)
    for seed in range(3):
        tuning = imbalance.tune("y", blobs({"rare": 20, "usual": 600}, gap=0, seed=seed), seed=seed, **SMALL)
        assert held_out_auc(tuning.model, new) == pytest.approx(0.5, abs=0.03)
        assert "optimistic" in repr(tuning)


def test_every_kind_of_column_works_and_is_left_as_it_was(mixed_table):
    before = mixed_table.copy()
    tuning = imbalance.tune("y ~ . - count", mixed_table, seed=1, **SMALL)
    assert tuning.auc > 0.85
    assert "count" not in tuning.model.predictors
    pd.testing.assert_frame_equal(mixed_table, before)


def test_a_plateau_is_taken_at_its_middle():
    points = pd.DataFrame([(w, s) for w in (1, 10, 100, 5000) for s in (0, 1, 100)])
    points = points.set_axis(["minNodeWeight", "smoothingValue"], axis=1).assign(AUC=[1.0] * 9 + [0.9] * 3)
    assert points.iloc[best_position(points, "AUC")].tolist() == [10, 1, 1]


def test_the_level_plot_shows_the_grid(tuned):
    ax = tuned.plot()
    assert ax.images[0].get_array().T.ravel().tolist() == tuned.grid.AUC.tolist()
    assert [label.get_text() for label in ax.get_xticklabels()][:3] == ["1", "2", "5"]
    with pytest.raises(OptionError, match="no selectionEstimator 'Gini'"):
        tuned.plot("Gini")


@pytest.mark.parametrize(
    ("counts", "options", "error", "message"),
    [
        ({"usual": 50}, {}, DataError, "only one class, 'usual'"),
        ({"rare": 4, "usual": 50}, {}, DataError, "Too few minority rows: the class 'rare' has 4, .* at least 5"),
        ({"rare": 6, "usual": 50}, {"cv": 10}, DataError, "cv=10 needs at least 10"),
        (None, {"cv": 1}, OptionError, "cv must be a whole number from 2"),
        (None, {"subsample": 0.5}, OptionError, "subsample must be a number from 1"),
        (None, {"minNodeWeight": [500]}, OptionError, "too large for 60 rows"),
        (None, {"minNodeWeight": []}, OptionError, "at least one value"),
        (None, {"smoothingValue": [1, -1]}, OptionError, "smoothingValue must be"),
        (None, {"minNodeWeightRF": 3}, OptionError, "as minNodeWeight"),
        (None, {"rfSampleProp": 1}, OptionError, "no row is ever out of bag"),
        (None, {"rfPredictClass": True}, OptionError, "no smoothing value to search"),
        (None, {"rfNoTrees": 1, "rfSampleProp": 0.99}, OptionError, "Grow more trees"),
        (None, {"rfNoTree": 5}, OptionError, "Did you mean 'rfNoTrees'"),
        (None, {"selectionEstimator": "UniformInfo"}, cl.CoreLearnError, "UniformInf"),
        (None, {"costMatrix": [[0, 1]]}, DataError, "costMatrix needs a row and a column"),
    ],
)
def test_bad_input_is_named(blobs, counts, options, error, message):
    with pytest.raises(error, match=message):
        imbalance.tune("y", blobs(counts or {"rare": 10, "usual": 50}), seed=1, **options)
