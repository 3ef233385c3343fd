"""Regression trees: their text, their predictions and the place in R's random stream."""

import dataclasses
import re

import numpy as np
import pandas as pd
import pytest

import pycorelearn as cl
from parity_tests.checks import assert_same, assert_same_model, both_answers
from parity_tests.regression_tables import bits_of_line, named_for_r, random_scoring_options, regression_table
from parity_tests.tables import REGRESSION, Dice, real_table
from pycorelearn.parity.differences import listed_for_model
from pycorelearn.parity.model_run import ModelRun
from pycorelearn.parity.report import compare_answers

pytestmark = pytest.mark.filterwarnings("ignore::pycorelearn.CoreLearnWarning")

ESTIMATORS = cl.infoCore("attrEvalReg")
RECORDED_SWEEP = 90
TOLERANCE = 1e-7
ONE_LEAF = {"minNodeWeightTree": 1e6}


def real_run(name, **options):
    data, target = real_table(name)
    return ModelRun(target, data, data[:: len(data) // 12], "regTree", 3, options, None, ({}, {"smoothingValue": 15}))


def fit(data, **options):
    return cl.CoreModel("y ~ .", data, "regTree", seed=1, **options)


@pytest.mark.parametrize("leaves", [1, 2, 3, 5, 6, 7, 8])
@pytest.mark.parametrize("estimator", ["RReliefFexpRank", "MSEofMean"])
@pytest.mark.parametrize("name", REGRESSION)
def test_real_data(ask_r, name, estimator, leaves):
    assert_same_model(ask_r, real_run(name, selectionEstimatorReg=estimator, modelTypeReg=leaves), TOLERANCE)


@pytest.mark.parametrize("pruner", [0, 1])
@pytest.mark.parametrize("name", REGRESSION)
def test_deep_trees_on_tied_data(ask_r, name, pruner):
    """Small nodes have many equally good splits, among which the order of summation decides."""
    options = {"selectionEstimatorReg": "MSEofMean", "modelTypeReg": 1, "minNodeWeightTree": 1}
    assert_same_model(ask_r, real_run(name, selectedPrunerReg=pruner, **options), TOLERANCE)


def test_lines_fitted_by_description_length(ask_r):
    """Another search finds other lines, and the report says so. The random stream and the tests stay R's."""
    run = real_run("airquality", modelTypeReg=4)
    ours, theirs = both_answers(ask_r, run)
    assert_same(ours, {"next_draw": theirs["next_draw"]})
    our_tests, their_tests = (re.findall(r"^f\d+ ?: .*", "\n".join(each["trees"][0]), re.M) for each in (ours, theirs))
    assert our_tests == their_tests != []
    assert np.abs(ours["predictions 1"] - theirs["predictions 1"]).max() > 1
    assert any("modelTypeReg=4" in note for note in listed_for_model(run.ours()[0], run.newdata))


def test_lines_take_fewer_bits_than_in_r(ask_r):
    options = {"modelTypeReg": 4} | ONE_LEAF
    real = [named_for_r(name).dropna(subset="y")[::step] for name in ("airquality", "boston") for step in (1, 2, 5)]
    generated = [regression_table(Dice(seed), 20 + 10 * seed, tied=seed % 2, n_columns=5) for seed in range(12)]
    ratios = []
    for data in real + generated:
        theirs = bits_of_line(
            lambda new, data=data: ask_r("regression_tree_predictions", data=data, newdata=new, options=options), data
        )
        ours = bits_of_line(fit(data, **options).predict, data)
        assert ours < bits_of_line(fit(data, **options | {"modelTypeReg": 3}).predict, data)
        ratios.append(ours / theirs)
    assert max(ratios[: len(real)]) < 1
    assert np.mean(ratios[len(real) :]) < 1


def random_tree_run(seed):
    dice = Dice(seed)
    estimator = dice.pick(*ESTIMATORS, "RReliefFexpRank", "MSEofMean")
    # When CORElearn tries out leaves 7 and 8, it reads rows that it never wrote.
    leaves = dice.pick(1, 2, 3, 5, 5, 6, *(() if "Model" in estimator else (7, 8)))
    options = {
        "selectionEstimatorReg": estimator,
        "modelTypeReg": leaves,
        "selectedPrunerReg": dice.pick(0, 0, 1, 2, 2),
    }
    options |= {"maxThreads": dice.pick(1, 2)} | random_scoring_options(dice, 0.15)
    options |= dice.some(
        0.15,
        nnKernelWidth=(0.5, 5),
        minNodeWeightTree=(0, 1, 2.5, 12),
        relMinNodeWeight=(0.2,),
        rootStdDevProportion=(0.1, 0.5),
        minInstanceWeight=(0, 0.4),
        minReliefEstimate=(-1, 0.05),
        mEstPruning=(0, 0.1, 20),
        mdlModelPrecision=(0.001, 2),
        mdlErrorPrecision=(0.5,),
        maxValues4Greedy=(2, 5),
    )
    n_rows = dice.pick(20, 45) if "Model" in estimator else dice.pick(20, 45, 90, 150)
    # With ties, a line's rounding errors show: in the sign of a zero coefficient, or in the choice between twin terms.
    table = regression_table(dice, n_rows + 5, tied=leaves in (1, 2, 6, 7) and dice.chance(0.6))
    predictions = ({}, {"smoothingValue": dice.pick(0.5, 15)})
    return ModelRun("y ~ .", table[:n_rows], table[-10:], "regTree", seed, options, None, predictions)


def test_random_tables_and_options(ask_r, sweep_seed):
    assert_same_model(ask_r, random_tree_run(sweep_seed), TOLERANCE)


def test_the_comparison_notices_another_seed(ask_r):
    run = real_run("boston", modelTypeReg=1)
    _, theirs = both_answers(ask_r, run)
    altered = dataclasses.replace(run, seed=4).ours()[1]
    assert not any(quantity.same for quantity in compare_answers(altered, theirs, TOLERANCE))


@pytest.mark.parametrize("options", [{}, {"modelTypeReg": 1}, {"modelTypeReg": 8, "mEstPruning": 0}, ONE_LEAF], ids=str)
def test_dot(ask_r, options):
    data = named_for_r("airquality")
    assert (
        cl.display(fit(data, **options), "dot") == ask_r("regression_tree_dot", data=data, options=options)["text"][0]
    )


def test_model_eval(ask_r):
    data = named_for_r("airquality").dropna(subset="y")
    train, test = data[:80], data[80:]
    model = fit(train)
    theirs = ask_r("regression_tree_errors", data=train, newdata=test, options={})
    assert_same(cl.modelEval(model, test["y"], model.predict(test)), theirs, TOLERANCE)

    # CORElearn accepts another baseline beside a model, and ignores it.
    assert_same(ask_r("regression_tree_errors", data=train, newdata=test, options={}, baseline=0.0), theirs)
    ours = cl.modelEval(model, test["y"], model.predict(test), avgTrainPrediction=0)
    assert ours["RMAE"] == pytest.approx(theirs["MAE"][0] / test["y"].mean())


def linear_table(n_rows=100):
    dice = Dice(9)
    data = pd.DataFrame({f"x{i}": 2 * dice.bell(n_rows) for i in (1, 2, 3)})
    return pd.concat([(data["x1"] - 0.5 * data["x2"] + 0.25 * data["x3"] + 1).rename("y"), data], axis=1)


def their_predictions(ask_r, data, options, **keywords):
    return ask_r("regression_tree_predictions", data=data, newdata=data, options=options, **keywords)


@pytest.mark.parametrize("leaves", [3, 5])
@pytest.mark.parametrize(("scale", "offset"), [(1, 2000), (1e6, 0), (1e-7, 0)])
def test_lines_stay_right_on_badly_scaled_columns(ask_r, leaves, scale, offset):
    data, options = linear_table(40), {"modelTypeReg": leaves} | ONE_LEAF
    data["x1"] = data["x1"] * scale + offset
    assert np.abs(their_predictions(ask_r, data, options) - data["y"]).max() > 0.3
    np.testing.assert_allclose(fit(data, **options).predict(data), data["y"], atol=1e-9)


def test_kernel_leaves_on_many_columns(ask_r):
    dice = Dice(10)
    data = pd.DataFrame({"y": dice.bell(24)} | {f"x{i}": dice.bell(24) for i in range(1, 201)})
    train, new, options = data[:20], data[20:], {"modelTypeReg": 7} | ONE_LEAF
    assert np.isnan(ask_r("regression_tree_predictions", data=train, newdata=new, options=options)).all()
    # At such distances the kernel leaves little weight for any row but the nearest few.
    nearest_few = fit(train, **options, kInNN=3).predict(new)
    np.testing.assert_allclose(fit(train, **options).predict(new), nearest_few, atol=1e-6)


def test_the_number_of_neighbours_can_change_for_one_prediction(ask_r):
    data, options = linear_table(30), {"modelTypeReg": 6} | ONE_LEAF
    model = fit(data, **options)
    np.testing.assert_allclose(model.predict(data, kInNN=1), their_predictions(ask_r, data, options | {"kInNN": 1}))
    theirs = their_predictions(ask_r, data, options, prediction_options={"kInNN": 1})
    np.testing.assert_allclose(model.predict(data), theirs)


def test_a_category_with_many_levels(ask_r):
    levels = np.arange(1000) % 200
    data = pd.DataFrame({"y": 10.0 * (levels % 2), "x1": pd.Categorical([f"v{level:03}" for level in levels])})
    options = {"modelTypeReg": 1, "selectionEstimatorReg": "MSEofMean"}
    assert not ask_r("regression_tree_fits_within", data=data, options=options, tolerance=0.1)[0]
    assert np.array_equal(fit(data, **options).predict(data), data["y"])


def test_a_categorical_target_is_refused(ask_r):
    data = linear_table(30).assign(y=pd.Categorical(["a", "b", "c"] * 10))
    assert their_predictions(ask_r, data, {"modelTypeReg": 1} | ONE_LEAF) == pytest.approx(data["x1"].mean())
    with pytest.raises(cl.CoreLearnError, match="numeric target"):
        fit(data)


@pytest.mark.parametrize("pruner", [3, 4])
def test_the_last_two_pruners_exist(ask_r, pruner):
    data, options = named_for_r("airquality"), {"modelTypeReg": 1, "selectionEstimatorReg": "MSEofMean"}
    by_m_estimate = fit(data, **options).predict(data)
    np.testing.assert_allclose(their_predictions(ask_r, data, options | {"selectedPrunerReg": pruner}), by_m_estimate)
    assert fit(data, selectedPrunerReg=pruner, **options).predict(data).nunique() > by_m_estimate.nunique()


def test_infinite_values_are_refused(ask_r):
    data = linear_table(30)
    data.loc[3, "x1"] = np.inf
    assert not ask_r("regression_tree_fits_within", data=data, options={}, tolerance=1e300)[0]
    with pytest.raises(cl.CoreLearnError, match="'x1' has infinite values"):
        fit(data)


def test_rows_without_a_target_do_not_spoil_the_relative_errors(ask_r):
    complete, options = linear_table(60), {"modelTypeReg": 1}
    gappy = complete.assign(y=complete["y"].mask(np.arange(60) % 5 == 0))
    theirs = ask_r("regression_tree_errors", data=gappy, newdata=complete, options=options)
    assert theirs["RMSE"][0] == theirs["RMAE"][0] == 0
    model = fit(gappy, **options)
    right = ask_r("regression_tree_errors", data=gappy.dropna(), newdata=complete, options=options)
    assert_same(cl.modelEval(model, complete["y"], model.predict(complete)), right, TOLERANCE)
