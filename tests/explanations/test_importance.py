import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

import pycorelearn as cl


def rows(seed, n=400):
    rng = np.random.default_rng(seed)
    data = pd.DataFrame({"noise": rng.normal(size=n), "x": rng.normal(size=n), "kind": rng.choice(list("abc"), n)})
    data["amount"] = 2 * data.x + (data.kind == "a") + rng.normal(size=n) / 2
    return data.assign(y=np.where(data.amount > 3, "rare", "usual"))


TRAIN, TEST = rows(0), rows(1)
FORMULA = "y ~ noise + x + abs(x) + kind"


@pytest.fixture(scope="module")
def forest():
    return cl.CoreModel(FORMULA, TRAIN, rfNoTrees=30, seed=1, smoothingType=2)


@pytest.mark.parametrize(
    ("scoring", "loss"),
    [
        ("logloss", metrics.log_loss),
        ("auc", lambda *pair: -metrics.roc_auc_score(*pair)),
        ("average_precision", lambda *pair: -metrics.average_precision_score(*pair)),
    ],
)
def test_it_equals_shuffling_the_users_column(forest, scoring, loss):
    def loss_of(data):
        return loss(data.y == "rare", forest.predict(data)["probabilities"]["rare"])

    result = cl.importance(forest, TEST, scoring=scoring, repeats=3, seed=5)
    assert (list(result.index), result["mean"].idxmax()) == (["noise", "x", "kind"], "x")
    cl.set_seed(5)
    for name in result.index:
        shuffles = [TEST.assign(**{name: TEST[name].to_numpy()[np.asarray(cl.sample(400)) - 1]}) for _ in range(3)]
        rises = pd.Series([loss_of(each) - loss_of(TEST) for each in shuffles])
        assert result.loc[name].tolist() == pytest.approx([rises.mean(), rises.std()])


def test_without_data_each_row_is_judged_by_the_trees_that_left_it_out(forest):
    absent = np.array([forest.fitted.bags.draws(tree) == 0 for tree in range(30)])

    def loss_of(data):
        by_tree = np.array([forest.tree(tree).predict(data)["probabilities"]["rare"] for tree in range(30)])
        return metrics.log_loss(data.y == "rare", (by_tree * absent).sum(axis=0) / absent.sum(axis=0))

    shuffled = TRAIN.assign(noise=TRAIN.noise.to_numpy()[np.asarray(cl.sample(400, seed=1)) - 1])
    result = cl.importance(forest, repeats=1, seed=1)
    assert result.loc["noise", "mean"] == pytest.approx(loss_of(shuffled) - loss_of(TRAIN))


@pytest.mark.parametrize("kind", ["c45", "knn", "bayes"])
def test_any_model_even_with_probabilities_of_zero(kind):
    model = cl.CoreModel(FORMULA, TRAIN, model=kind)
    result = cl.importance(model, TEST.assign(y=TEST.y.mask(TEST.index < 5)), seed=1)
    assert np.isfinite(result).all(axis=None)
    assert result["mean"].idxmax() == "x"
    with pytest.raises(cl.CoreLearnError, match="importance needs data"):
        cl.importance(model)


@pytest.mark.parametrize(
    ("scoring", "loss"), [(None, metrics.mean_squared_error), ("mae", metrics.mean_absolute_error)]
)
def test_regression_with_weights_and_gaps_in_the_target(scoring, loss):
    model = cl.CoreModel("amount ~ x + kind", TRAIN, model="regTree", seed=1)
    test = TEST.assign(amount=TEST.amount.mask(TEST.index < 5), w=TEST.noise.abs())
    result, known = cl.importance(model, test, scoring=scoring, weights="w", repeats=1, seed=1), test.dropna()
    shuffled = known.assign(x=known.x.to_numpy()[np.asarray(cl.sample(395, seed=1)) - 1])
    before, after = (loss(known.amount, model.predict(each), sample_weight=known.w) for each in (known, shuffled))
    assert result.loc["x", "mean"] == pytest.approx(after - before)


def test_a_seed_leaves_the_shared_stream_alone(forest):
    cl.set_seed(3)
    seeded = cl.importance(forest, seed=3, repeats=2)
    assert seeded.equals(cl.importance(forest, repeats=2))


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (TEST.drop(columns="y"), {}, "'y'"),
        (TEST.head(1), {}, "at least two rows"),
        (TEST[TEST.y == "usual"], {"scoring": "auc"}, "two classes"),
        (TEST[TEST.y == "usual"], {"scoring": "average_precision"}, "rows of the class 'rare'"),
        (TEST, {"scoring": "mse"}, "scoring must be"),
        (TEST, {"repeats": 0}, "repeats must be"),
    ],
)
def test_bad_input(forest, data, options, message):
    with pytest.raises(cl.CoreLearnError, match=message):
        cl.importance(forest, data, **options)


def test_a_loaded_forest_asks_for_data(forest, tmp_path):
    forest.save(tmp_path / "m.pcl")
    with pytest.raises(cl.CoreLearnError, match="or its training rows"):
        cl.importance(cl.load(tmp_path / "m.pcl"))


def test_it_takes_the_spellings_of_tune_and_the_weights_of_the_fit():
    train, test = (each.assign(w=1 + 5 * (each.kind == "a")) for each in (TRAIN, TEST))
    model = cl.CoreModel(FORMULA, train, weights="w", rfNoTrees=10, seed=1)
    expected = cl.importance(model, test.drop(columns="w"), weights=test.w, scoring="average_precision", seed=1)
    assert cl.importance(model, test, scoring="averagePrecision", seed=1).equals(expected)


def test_out_of_bag_rows_of_a_subsample_stand_for_the_whole_class():
    train = rows(0, 4000)
    model = cl.imbalance.tune(FORMULA, train, subsample=2, minNodeWeight=[10], rfNoTrees=40, seed=1).model
    own, held_out = (cl.importance(model, data, repeats=3, seed=1)["mean"]["x"] for data in (None, rows(1, 4000)))
    assert own == pytest.approx(held_out, rel=0.25)
