"""Classification trees: the displayed text, the probabilities, the classes and the place in R's random stream."""

import numpy as np
import pandas as pd
import pytest

import pycorelearn as cl
from parity_tests.checks import assert_same_model, both_answers
from parity_tests.tables import CLASSIFICATION, Dice, random_table, real_table
from parity_tests.test_forest import real_run
from parity_tests.test_forest_estimators import BY_NEAREST, EVERY_ROW_HAS_A_HIT
from pycorelearn.options.corelearn import CLASSIFICATION_ESTIMATORS
from pycorelearn.parity.model_run import ModelRun

pytestmark = pytest.mark.filterwarnings("ignore::pycorelearn.CoreLearnWarning")

RECORDED_SWEEP = 80
UNPRUNED = {"selectedPruner": 0}
# CORElearn crashes if these meet rows among which a class is absent.
SAMPLING_BY_COST = ("ReliefFsmp", "MDLsmp")
# Unsmoothed, CORElearn's naive Bayes skips zero counts.
SMOOTHINGS = tuple({"smoothingType": kind, "smoothingValue": 0.7} for kind in (1, 2, 3, 4))


def tree_run(name, **keywords):
    return real_run(name, n_new=15, model="tree", **keywords)


@pytest.mark.parametrize("options", [{}, UNPRUNED | {"minNodeWeightTree": 2}], ids=["default", "full"])
@pytest.mark.parametrize("name", CLASSIFICATION)
def test_real_data(ask_r, name, options):
    assert_same_model(ask_r, tree_run(name, options=options))


@pytest.mark.parametrize("estimator", CLASSIFICATION_ESTIMATORS)
def test_every_estimator_on_mixed_columns_with_gaps(ask_r, estimator):
    dice = Dice(11)
    data = real_table("breast_cancer")[0].iloc[::6, [0, 5, 6]].reset_index(drop=True)
    data["number"] = pd.Series(dice.bell(len(data))).mask(dice.units(len(data)) < 0.2)
    n_classes = 2 if estimator in SAMPLING_BY_COST else 3
    data["y"] = (data.iloc[:, 0].cat.codes // 4 + (data["number"] > 0) + (dice.units(len(data)) < 0.1)) % n_classes
    options = UNPRUNED | {"selectionEstimator": estimator}
    assert_same_model(ask_r, ModelRun("y", data, data[:10], "tree", options=options, costs=dice.costs(n_classes)))


@pytest.mark.parametrize(
    "options",
    [
        {"minNodeWeight": 30},
        {"minNodeWeightTree": 0},
        {"minNodeWeightEst": 0},
        {"relMinNodeWeight": 0.1},
        {"majorClassProportion": 0.9},
        {"minNonMajorityWeight": 4},
        {"minInstanceWeight": 0.001},
        {"minInstanceWeight": 0.5},
        {"minInstanceWeight": 1},
        {"mEstPruning": 0},
        {"mEstPruning": 50},
        {"maxValues4Exhaustive": 2},
        {"maxValues4Greedy": 3},
        {"attrEvaluationInstances": 100},
        {"binaryEvaluation": True},
    ],
    ids=str,
)
def test_options(ask_r, options):
    assert_same_model(ask_r, tree_run("soybean", options=options))


@pytest.mark.parametrize(
    "options",
    [
        {"binaryEvaluateNumericAttributes": False},
        {"selectionEstimator": "ReliefFequalK", "minReliefEstimate": 0.1},
        {"selectionEstimator": "ReliefFexpRank", "discretizationSample": 5, "ReliefIterations": -2},
    ],
    ids=str,
)
def test_options_that_sample_cuts(ask_r, options):
    assert_same_model(ask_r, tree_run("glass", options=options, seed=5))


def test_a_least_side_weight(ask_r):
    """On a table without gaps: CORElearn reads past its arrays if a node has fewer known values than this."""
    assert_same_model(ask_r, tree_run("glass", options={"minNodeWeightEst": 4.5, "minNodeWeightTree": 6}))


def test_smoothing_and_costs(ask_r):
    predictions = (*SMOOTHINGS, {"costMatrix": Dice(2).costs(2)}, {})
    assert_same_model(ask_r, tree_run("votes", predictions=predictions))


@pytest.mark.parametrize("leaf_model", [2, 3])
@pytest.mark.parametrize("name", ["breast_cancer", "pima", "votes"])
def test_neighbours_in_leaves(ask_r, name, leaf_model):
    predictions = ({}, {"kInNN": 3, "nnKernelWidth": 0.5}, {"kInNN": 500})
    assert_same_model(ask_r, tree_run(name, options={"modelType": leaf_model}, predictions=predictions))


@pytest.mark.parametrize("binning", [1, 2, 3])
@pytest.mark.parametrize("name", ["sonar", "votes"])
def test_naive_bayes_in_leaves(ask_r, name, binning):
    options = {"modelType": 4, "bayesDiscretization": binning, "minNodeWeightTree": 30, "discretizationSample": 8}
    data = without_ties_at_cuts(named(name), Dice(1))
    assert_same_model(ask_r, ModelRun("y", data[10:], data[::20], "tree", 1, options, None, SMOOTHINGS), 1e-9)


def without_ties_at_cuts(table, dice):
    """Numbers that neither are missing nor can equal a cut: CORElearn's naive Bayes misplaces both."""
    table = table.copy()
    for name, column in table.items():
        if column.dtype != "category" or column.cat.ordered:
            numbers = column.cat.codes if column.dtype == "category" else column.astype(float)
            table[name] = numbers.fillna(0) + dice.units(len(table)) * 1e-3
    return table


def random_tree_run(seed):
    dice = Dice(seed)
    n_classes, n_rows = dice.pick(2, 2, 2, 3, 5), dice.pick(12, 30, 60, 150)
    table = random_table(dice, n_rows + 8, n_classes)
    options = dice.some(0.7, selectionEstimator=CLASSIFICATION_ESTIMATORS, modelType=(1, 1, 2, 3, 4))
    options |= dice.some(0.5, selectedPruner=(0,), minNodeWeightTree=(1, 2, 2.5, 10))
    options |= dice.some(
        0.15,
        minNodeWeightEst=(0.5, 1, 1.5),
        relMinNodeWeight=(0.02, 0.3),
        majorClassProportion=(0.5, 0.8, 0.95),
        minNonMajorityWeight=(1.5, 3),
        minInstanceWeight=(0.001, 0.3, 0.5),
        mEstPruning=(0, 0.5, 10),
        minReliefEstimate=(-1, 0.05),
        maxValues4Exhaustive=(2, 4, 8),
        maxValues4Greedy=(2, 5, 35),
        numAttrProportionEqual=(0, 0.08),
        numAttrProportionDifferent=(0.08, 1),
        attrEvaluationInstances=(20,),
        discretizationSample=(0, 1, 5),
        binaryEvaluation=(True,),
        binaryEvaluateNumericAttributes=(False,),
    )
    class_may_be_absent = n_classes > 2 or options.get("modelType") == 4 or "attrEvaluationInstances" in options
    if options.get("selectionEstimator") in SAMPLING_BY_COST and class_may_be_absent:
        del options["selectionEstimator"]
    if options.get("selectionEstimator") in BY_NEAREST:
        options |= EVERY_ROW_HAS_A_HIT
        if class_may_be_absent or table.isna().any(axis=None):  # a class may then have one row in a node
            options["selectionEstimator"] = "ReliefFequalK"
    if options.get("modelType") == 4:
        table = without_ties_at_cuts(table, dice)
        options |= dice.some(0.7, bayesDiscretization=(1, 3), discretizationIntervals=(2, 3, 7))
    prediction = dice.pick(*SMOOTHINGS) | dice.some(0.5, kInNN=(1, 4, 1000), nnKernelWidth=(0.7, 9))
    predictions = (prediction, prediction | {"costMatrix": dice.costs(n_classes)})
    predictions += ({},) * (options.get("modelType") != 4)
    return ModelRun("y ~ .", table, table[-8:], "tree", dice.below(10**6), options, dice.costs(n_classes), predictions)


def test_random_tables_and_options(ask_r, sweep_seed):
    assert_same_model(ask_r, random_tree_run(sweep_seed))


def named(name):
    data, target = real_table(name)
    return data.rename(columns={target: "y"})


@pytest.mark.parametrize(
    ("name", "model", "options"),
    [
        ("iris", "tree", {}),
        ("soybean", "tree", {}),
        ("zoo", "tree", {"modelType": 2}),
        ("votes", "tree", {"modelType": 4}),
        ("iris", "knn", {}),
        ("iris", "knnKernel", {}),
        ("glass", "bayes", {}),
    ],
    ids=str,
)
def test_text_and_dot_in_the_users_names(ask_r, name, model, options):
    fitted = cl.CoreModel("y", named(name), model, **options)
    theirs = ask_r("displayed", data=named(name), model=model, options=options)
    assert [cl.display(fitted), cl.display(fitted, "dot")] == theirs.tolist()


def test_awkward_labels_are_laid_out_alike_but_escaped_in_dot(ask_r):
    data = pd.DataFrame({"x": pd.Categorical(['say "a"', "b"] * 10), "y": pd.Categorical(["žába", "N"] * 10)})
    data["x"] = data["x"].cat.reorder_categories(['say "a"', "b"])
    fitted = cl.CoreModel("y", data, "tree")
    text, dot = ask_r("displayed", data=data, model="tree", options={})
    assert cl.display(fitted) == text
    assert 'label = "x= (say "a")"' in dot
    assert cl.display(fitted, "dot") == dot.replace('"a"', r"\"a\"")


@pytest.mark.parametrize(("model", "prediction"), [("tree", {"smoothingType": 2}), ("knn", {"kInNN": 100})], ids=str)
def test_a_prediction_option_lasts_for_one_call(ask_r, model, prediction):
    data = named("iris")[::2]
    fitted = cl.CoreModel("y", data, model)
    changed = fitted.predict(data, type="prob", **prediction).to_numpy()
    assert fitted.predict(data, type="prob").iloc[0, 0] == 1 > changed[0, 0]
    assert ask_r("plain_prediction_after", data=data, model=model, prediction=prediction) == pytest.approx(changed)


@pytest.mark.parametrize("estimator", ["GainRatio", "MyopicReliefF"])
def test_an_unused_level_shapes_the_tree_as_in_r(ask_r, estimator):
    dice = Dice(5)
    perfect = pd.Categorical(list("ab") * 20, ["a", "b", "unused"])
    data = pd.DataFrame({"perfect": perfect, "noise": dice.bell(40), "y": list("AB") * 20})
    run = ModelRun("y", data, data[:4], "tree", options=UNPRUNED | {"selectionEstimator": estimator})
    assert "perfect" not in cl.display(run.ours()[0])
    assert_same_model(ask_r, run)


def test_a_missing_value_weighs_the_branches_by_their_rows(ask_r):
    data = pd.DataFrame({"x": np.arange(100.0), "y": ["a"] * 90 + ["b"] * 10})
    run = ModelRun("y", data, pd.DataFrame({"x": [np.nan]}), "tree")
    ours, theirs = both_answers(ask_r, run)
    assert ours["probabilities"].tolist() == [[0.9, 0.1]]
    assert theirs["probabilities"].tolist() == [[0.5, 0.5]]


def test_a_threshold_in_small_units_keeps_its_digits(ask_r):
    data = pd.DataFrame({"x": np.arange(100.0) * 1e-9, "y": pd.Categorical(["a"] * 90 + ["b"] * 10)})
    theirs = ask_r("displayed", data=data, model="tree", options={})[0]
    assert "x <= 0.000000" in theirs
    assert cl.display(cl.CoreModel("y", data, "tree")) == theirs.replace("<= 0.000000", "<= 8.95e-08")


def test_a_least_row_weight_of_zero_is_heeded(ask_r):
    data = named("votes")
    ours = [cl.display(cl.CoreModel("y", data, "tree", minInstanceWeight=each)) for each in (0, 1e-300, 0.05)]
    assert ours[0] == ours[1] != ours[2]
    assert ask_r("displayed", data=data, model="tree", options={"minInstanceWeight": 0})[0] == ours[2]


@pytest.mark.parametrize("estimator", SAMPLING_BY_COST)
def test_sampling_by_cost_goes_on_where_a_class_is_absent(estimator):
    """CORElearn crashes below the root."""
    data = named("iris")
    fitted = cl.CoreModel("y", data, "tree", selectionEstimator=estimator, seed=1)
    assert (fitted.predict(data, type="class") == data["y"]).mean() > 0.9


@pytest.mark.parametrize("estimator", ["MDL", "ReliefFexpRank"])
def test_an_unreachable_side_weight_leaves_one_leaf(estimator):
    """CORElearn reads far outside its arrays here."""
    fitted = cl.CoreModel("y", named("iris"), "tree", minNodeWeightEst=1000, selectionEstimator=estimator)
    assert fitted.predict(named("iris")[:1], type="prob").to_numpy().tolist() == [[1 / 3] * 3]
