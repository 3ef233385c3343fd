"""knn, knnKernel and bayes, with CORElearn's wrong answers beside ours."""

import numpy as np
import pandas as pd
import pytest

import pycorelearn as cl
from parity_tests.checks import assert_same, assert_same_model
from parity_tests.tables import CLASSIFICATION, Dice, random_table
from parity_tests.test_forest import real_run
from parity_tests.test_tree import SAMPLING_BY_COST, SMOOTHINGS, named, without_ties_at_cuts
from pycorelearn.options.corelearn import CLASSIFICATION_ESTIMATORS
from pycorelearn.parity.model_run import ModelRun

pytestmark = pytest.mark.filterwarnings("ignore::pycorelearn.CoreLearnWarning")

RECORDED_SWEEP = 30


@pytest.mark.parametrize("name", CLASSIFICATION)
def test_knn_is_identical(ask_r, name):
    assert_same_model(ask_r, real_run(name, model="knn", predictions=({}, {"kInNN": 1}, {"kInNN": 120})), tolerance=0)


@pytest.mark.parametrize("name", CLASSIFICATION)
def test_kernel_weights(ask_r, name):
    predictions = ({}, {"kInNN": 25, "nnKernelWidth": 8})
    assert_same_model(ask_r, real_run(name, n_new=10, model="knnKernel", predictions=predictions))


def test_neighbours_on_random_tables(ask_r, sweep_seed):
    dice = Dice(sweep_seed)
    n_classes = dice.pick(2, 3, 9)
    table, model = random_table(dice, dice.pick(22, 60, 400), n_classes), dice.pick("knn", "knnKernel")
    options = dice.some(0.3, numAttrProportionEqual=(0, 0.1, 0.5), numAttrProportionDifferent=(0, 0.1, 1))
    predictions = ({}, {"kInNN": dice.pick(1, 2, 5, 1000), "costMatrix": dice.costs(n_classes)})
    assert_same_model(ask_r, ModelRun("y", table[:-3], table[-10:], model, options=options, predictions=predictions))


@pytest.mark.parametrize("binning", [1, 2, 3])
@pytest.mark.parametrize("name", ["glass", "sonar", "votes", "vowel"])
def test_naive_bayes(ask_r, name, binning):
    run = real_run(name, n_new=8, model="bayes", options={"bayesDiscretization": binning}, predictions=SMOOTHINGS)
    assert_same_model(ask_r, run, 1e-9)


def test_unsmoothed_naive_bayes_without_zero_counts(ask_r):
    data = named("pima").dropna(axis=1)
    assert_same_model(ask_r, ModelRun("y", data, data[:50], "bayes"), 1e-9)


def test_naive_bayes_on_random_tables(ask_r, sweep_seed):
    dice = Dice(sweep_seed)
    n_classes = dice.pick(2, 3, 5)
    table = without_ties_at_cuts(random_table(dice, dice.pick(20, 60, 200), n_classes), dice)
    options = {"bayesDiscretization": dice.pick(1, 1, 2, 3)} | dice.some(
        0.4,
        discretizationIntervals=(2, 3, 10),
        selectionEstimator=[name for name in CLASSIFICATION_ESTIMATORS if name not in SAMPLING_BY_COST],
        discretizationLookahead=(0, 1),
        discretizationSample=(1, 10),
        attrEvaluationInstances=(15,),
    )
    run = ModelRun("y", table[:-3], table[-8:], "bayes", dice.below(1000), options, dice.costs(n_classes), SMOOTHINGS)
    assert_same_model(ask_r, run, 1e-9)


def both_probabilities(ask_r, data, newdata, model, options=None, **prediction):
    """Ours, and CORElearn's."""
    data, options = data.astype({"y": "category"}), options or {}
    ours = cl.CoreModel("y", data, model, **options).predict(newdata, type="prob", **prediction).to_numpy()
    arguments = {"data": data, "newdata": newdata, "model": model, "options": options, "prediction": prediction}
    return ours, ask_r("probabilities_as_given", **arguments)


def test_an_empty_cell_gets_a_small_count(ask_r):
    data = pd.DataFrame({"x": pd.Categorical(["a"] * 20 + ["b"] * 80), "y": ["A"] * 10 + ["B"] * 10 + ["C"] * 80})
    ours, theirs = both_probabilities(ask_r, data, data[:1], "bayes")
    assert ours.round(3).tolist() == [[0.488, 0.488, 0.024]]
    assert theirs.round(2).tolist() == [[0.28, 0.28, 0.44]]


def test_rows_that_meet_no_empty_cell_keep_their_numbers(ask_r):
    dice = Dice(4)
    data = pd.DataFrame({name: (dice.units(300) * n).astype(int) for name, n in (("few", 3), ("many", 40), ("y", 3))})
    data = data.astype(str).astype("category")
    ours, theirs = both_probabilities(ask_r, data, data, "bayes")
    full = (data.groupby("many", observed=True)["y"].transform("nunique") == 3).to_numpy()
    assert 200 < full.sum() < 290
    assert_same({"probabilities": ours[full]}, {"probabilities": theirs[full]}, 1e-12)
    assert (abs(ours - theirs)[~full].max(axis=1) > 0.01).all()
    assert ours.min() > 0


@pytest.mark.parametrize("model", ["knn", "knnKernel"])
def test_small_units_with_gaps(ask_r, model):
    data = named("pima")[:150]
    data = data.assign(**(data.drop(columns="y") * 1e-12))
    assert_same_model(ask_r, ModelRun("y", data[30:], data[:30], model))


def test_a_column_mostly_at_its_maximum_is_not_lost(ask_r):
    data = pd.DataFrame({"x": [*range(10), *[100.0] * 90], "y": ["a"] * 9 + ["b"] * 90 + ["a"]})
    ours, theirs = both_probabilities(ask_r, data, pd.DataFrame({"x": [3.0, 100.0]}), "bayes")
    assert ours[:, 0] == pytest.approx([0.9, 1 / 90])
    assert theirs[0, 0] == theirs[1, 0]


def test_an_outlier_flattens_distances_as_in_r_but_draws_a_warning(ask_r):
    data = named("iris")[::2].copy()
    data.iloc[0, 2] = 999999
    with pytest.warns(cl.CoreLearnWarning, match="'Petal.Length' has a far outlier"):
        assert_same_model(ask_r, ModelRun("y", data, data[::5], "knn"), tolerance=0)


def test_missing_numbers_have_a_bin_of_their_own(ask_r):
    x = np.concatenate([np.arange(40.0), np.full(10, np.nan)])
    data = pd.DataFrame({"x": x, "y": ["a"] * 9 + ["b"] + ["a", "b"] * 15 + ["a"] + ["b"] * 9})
    ours, theirs = both_probabilities(ask_r, data, pd.DataFrame({"x": [0, np.nan]}), "bayes")
    assert ours[:, 0] == pytest.approx([0.9, 0.1])
    assert theirs[:, 0] == pytest.approx([0.5, 0.5])


def test_the_last_cut_belongs_to_the_bin_above_like_the_others(ask_r):
    data = pd.DataFrame({"x": np.arange(40.0), "y": ["a", "b"] * 10 + ["a"] * 8 + ["b"] * 2 + ["a"] + ["b"] * 9})
    ours, theirs = both_probabilities(ask_r, data, pd.DataFrame({"x": [19.5, 29.5]}), "bayes")
    assert ours[:, 0] == pytest.approx([0.8, 0.1])
    assert theirs[:, 0] == pytest.approx([0.8, 20 / 42])


def test_a_single_interval_is_heeded(ask_r):
    data, options = named("iris"), {"discretizationIntervals": 1}
    ours, theirs = both_probabilities(ask_r, data, data[:1], "bayes", options, smoothingType=2)
    assert ours[0] == pytest.approx([1 / 3] * 3)
    assert theirs[0, 0] > 0.99


def wide_table(n_columns, shift):
    dice, classes = Dice(6), np.arange(40) % 2
    return pd.DataFrame({f"x{i}": dice.bell(40) + shift * classes for i in range(n_columns)} | {"y": classes})


def test_naive_bayes_stays_finite_on_many_columns(ask_r):
    data = wide_table(1500, shift=3)
    ours, theirs = both_probabilities(ask_r, data, data[:2], "bayes", smoothingType=2)
    assert ours.tolist() == [[1, 0], [0, 1]]
    assert np.isnan(theirs).any()


def test_kernel_weights_stay_finite_on_many_columns(ask_r):
    data = wide_table(200, shift=1)
    ours, theirs = both_probabilities(ask_r, data[2:], data[:2], "knnKernel")
    assert ours.round(6).tolist() == [[1, 0], [0, 1]]
    assert np.isnan(theirs).all()


@pytest.mark.parametrize("model", ["knn", "knnKernel"])
def test_no_limit_on_neighbours_means_all(ask_r, model):
    data = named("iris")[:120]
    ours, theirs = both_probabilities(ask_r, data, data[::30], model, kInNN=0)
    assert np.isnan(theirs).all()
    assert_same({"all": ours}, {"all": both_probabilities(ask_r, data, data[::30], model, kInNN=120)[1]})


def test_a_leafs_stand_in_comes_from_the_first_rows_of_the_table(ask_r):
    side = np.repeat(["low", "high"], 40)
    x = np.concatenate([np.linspace(0, 100, 40), np.linspace(0, 300, 40)])
    data = pd.DataFrame({"side": side, "x": x, "y": np.where(side == "low", "a", np.where(x < 90, "b", "c"))})
    new, options = data[-1:].assign(x=np.nan), {"modelType": 2, "minNodeWeightTree": 30}
    for table, expected in ((data, "b"), (data[::-1], "c")):
        run = ModelRun("y", table, new, "tree", options=options)
        assert run.ours()[0].predict(new, type="class").tolist() == [expected]
        assert_same_model(ask_r, run)
