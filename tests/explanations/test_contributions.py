import math
import pickle
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import pycorelearn as cl
from pycorelearn import plugins
from pycorelearn.data.encode import encode_new
from pycorelearn.errors import NotSupportedError, OptionError
from pycorelearn.evaluation.log_linear import Calibration
from pycorelearn.trees.shapley.constants import constant_leaf_values
from pycorelearn.trees.shapley.game import game_of, survey
from pycorelearn.trees.splits import SplitKind, Splits
from pycorelearn.trees.view import TreeView
from tests.explanations import naive

COLUMNS = ["size", "count", "colour", "grade", "flag"]


def close(actual, expected):
    np.testing.assert_allclose(actual, expected, rtol=0, atol=1e-11)


@pytest.fixture
def table(mixed_table):
    """With noise, so that trees are bushy, and a third class."""
    noise = np.random.default_rng(1).random(120)
    y = np.where(noise < 0.2, "maybe", np.where((noise > 0.6) & mixed_table["flag"], "yes", mixed_table["y"]))
    return mixed_table.assign(y=y, flag=mixed_table["flag"].astype("boolean"))


def check_sum(model, rows, positive=None, **options):
    parts, predicted = model.contributions(rows, positive=positive, **options), model.predict(rows, **options)
    expected = predicted if model.fitted.regression else predicted["probabilities"][parts["positive"]]
    close(parts["values"].sum(axis=1) + parts["base"], expected)
    close(parts["prediction"], expected)
    return parts


@pytest.mark.parametrize(
    ("kind", "options"),
    [
        ("tree", {"selectedPruner": 0, "smoothingType": 3, "smoothingValue": 4}),
        ("c45", {}),
        ("c45", {"weka": "-U -A -M 1"}),
        ("c45", {"weka": "-B"}),
        ("ctc", {"weka": "-RM-N 3 -U"}),
    ],
)
def test_single_trees_equal_the_definition(table, kind, options):
    model, rows = cl.CoreModel("y ~ .", table, model=kind, **options), table.head(40)
    parts, (values, base) = check_sum(model, rows, "yes"), naive.by_blanking(model, rows, COLUMNS, "yes")
    assert np.count_nonzero(np.abs(values).max(axis=0) > 1e-3) >= 3
    close(parts["values"], values)
    close(base, parts["base"])
    assert (parts["values"].to_numpy()[rows[COLUMNS].isna()] == 0).all()


@pytest.mark.parametrize("leaves", [1, 3, 5])
@pytest.mark.parametrize("smoothing", [0, 15])
def test_regression_trees_equal_the_definition_with_lines_limits_and_blending(leaves, smoothing):
    rng = np.random.default_rng(2)
    data = pd.DataFrame(rng.normal(size=(150, 4)), columns=list("abcd")).assign(e=rng.choice(list("xyz"), 150))
    data["y"] = 3 * data.a * (data.e == "x") + data.b * np.sign(data.c) + data.d + rng.normal(size=150) / 5
    data.loc[rng.random(150) < 0.1, "b"] = np.nan
    model = cl.CoreModel("y ~ .", data, model="regTree", modelTypeReg=leaves, smoothingValue=smoothing, seed=1)
    rows = data.head(30).assign(a=data.a * 3, d=data.d * 3)  # far enough out for the lines' limits to matter
    parts, (values, base) = check_sum(model, rows), naive.by_blanking(model, rows, list("abcde"))
    assert model.n_leaves > 2
    close(parts["values"], values)
    close(base, parts["base"])


@pytest.mark.parametrize("options", [{}, {"rfPredictClass": True}, {"smoothingType": 4, "smoothingValue": 3}])
def test_forests_equal_the_definition(table, options):
    model, rows = cl.CoreModel("y ~ .", table, rfNoTrees=3, seed=1), table[table.isna().any(axis=1)].head(5)
    values, base = naive.by_training_weights(model.with_defaults(**options), rows, [[name] for name in COLUMNS])
    for place, label in enumerate(model.classes):
        parts = check_sum(model, rows, label, **options)
        close(parts["values"], values[:, :, place])
        close(parts["base"], base[place])


def test_the_self_tuning_forest_equals_the_definition_before_its_calibration(table):
    model, rows = cl.CoreModel("y ~ .", table, model="rfAuto", rfNoTrees=8, seed=1), table.tail(3)
    check_sum(model, table)
    plain = cl.CoreModel.from_trained(replace(model.trained, calibration=None))
    close(
        check_sum(plain, rows, "yes")["values"],
        naive.by_training_weights(plain, rows, [[c] for c in COLUMNS])[0][..., 2],
    )


def test_a_tuned_forest(mixed_table):
    check_sum(cl.imbalance.tune("y ~ .", mixed_table, rfNoTrees=20, seed=1).model, mixed_table)


def test_bagged_trees_that_abstain(table):
    model = cl.CoreModel("y ~ size + count + flag", table, model="pctb", weka="-RM-N 3 -U")
    assert check_sum(model, table)["values"].abs().max(axis=None) < 1
    parts = model.contributions(rows := table.iloc[[0, 1, 13]], positive="yes")
    sums, base = naive.by_training_weights(model, rows, [["size"], ["count"], ["flag"]], divided=False)
    assert np.abs(sums.sum(axis=2)).max() > 0.01  # the total varies
    close(parts["values"], (sums[..., 2] - parts["prediction"].to_numpy()[:, None] * sums.sum(axis=2)) / base.sum())


def test_bagged_trees_that_all_vote_equal_the_definition(table):
    rows, columns = table.fillna({"size": 0}), ["size", "count"]
    model = cl.CoreModel("y ~ size + count", rows, model="pctb", noSamples=3, unpruned=True, topShare=0)
    close(check_sum(model, rows, "yes")["values"], naive.by_blanking(model, rows, columns, "yes")[0])


def test_the_terms_of_a_column_are_one_player_and_a_term_of_two_is_its_own(table):
    model = cl.CoreModel("y ~ abs(size) + colour + size + I(size * count) + factor(count)", table, rfNoTrees=3, seed=1)
    parts, groups = check_sum(model, table.head(4), "no"), [["abs(size)", "size"], ["colour"], [], ["factor(count)"]]
    groups[2] = [product := model.predictors[3]]
    assert list(parts["values"]) == list(parts["data"]) == ["size", "colour", product, "count"]
    close(parts["values"], naive.by_training_weights(model, table.head(4), groups)[0][:, :, 1])
    close(parts["data"][product], (table["size"] * table["count"]).head(4))


def test_numeric_forests_equal_shap():
    shap = pytest.importorskip("shap")
    from benchmarks.contributions import as_shap_trees

    rng = np.random.default_rng(3)
    data = pd.DataFrame(rng.integers(0, 40, size=(600, 12)).astype(float)).add_prefix("x")
    data = data.mask(rng.random(data.shape) < 0.05).assign(y=(data.x0 + data.x1 + rng.normal(0, 20, 600) > 60) * 1)
    model = cl.CoreModel("y ~ .", data, rfNoTrees=10, seed=1)
    explainer, parts = shap.TreeExplainer(as_shap_trees(model, 1)), model.contributions(data.head(60))
    close(parts["values"], explainer.shap_values(encode_new(model.schema, data.head(60))[0].T, check_additivity=False))
    close(parts["base"], explainer.expected_value)


def calibrated(model, *offsets, slope=1.7):
    return cl.CoreModel.from_trained(replace(model.trained, calibration=Calibration(slope, offsets, 0.001)))


def test_calibration_of_two_classes_scales_a_rows_values_by_one_positive_factor(mixed_table):
    model = cl.CoreModel("y ~ .", mixed_table, rfNoTrees=5, seed=1)
    plain, parts = model.contributions(mixed_table), check_sum(calibrated(model, 0.0, -4.0), mixed_table)
    factors = (parts["prediction"] - parts["base"]) / (plain["prediction"] - plain["base"])
    assert (factors > 0).all()
    close(parts["values"], plain["values"].mul(factors, axis=0))


@pytest.mark.parametrize("offsets", [(0.0, -3.0, 1.0), (0.0, -np.inf, 2.0)])
@pytest.mark.parametrize("slope", [0.01, 2.0, 1e3])
def test_calibrated_values_of_three_classes_add_up_and_cancel(table, offsets, slope):
    model = calibrated(cl.CoreModel("y ~ .", table, rfNoTrees=5, seed=1), *offsets, slope=slope)
    close(sum(check_sum(model, table, label)["values"] for label in model.classes), 0)


def test_a_tree_of_one_leaf_has_only_a_base(mixed_table):
    model = calibrated(cl.CoreModel("y ~ .", mixed_table, model="tree", minNodeWeightTree=500), 0.0, 1.0)
    assert not check_sum(model, mixed_table)["values"].to_numpy().any()


def test_a_smoother_whose_values_do_not_add_up_to_one(table, monkeypatch):
    monkeypatch.setattr(plugins.smoothers, "_entries", dict(plugins.smoothers._entries))
    plugins.smoother("counts")(lambda counts, priors, value: counts)
    model = cl.CoreModel("y ~ .", table, rfNoTrees=5, seed=1, smoothingType="counts")
    check_sum(model, table)
    check_sum(calibrated(model, 0.0, 1.0, -1.0), table)


@pytest.mark.parametrize("n_players", [3, 300])
def test_a_chain_thousands_deep(n_players):
    """Only its last leaf is not 0, and a row that passes all tests gets there. The players are alike."""
    depth, share = 3000, 0.999
    inner = np.arange(2 * depth + 1) % 2 == 0
    inner[-1], levels = False, (np.arange(2 * depth + 1) + 1) // 2
    splits = Splits(
        kind=inner * SplitKind.THRESHOLD,
        attribute=levels % n_players,
        cut=np.zeros(len(inner)),
        first_child=2 * levels + 1,
        n_children=2 * inner,
        missing_branch=np.zeros(len(inner), int),
    )
    weight = np.where(np.arange(len(inner)) % 2, (1 - share) / share, 1) * share**levels
    view = TreeView(splits=splits, weight=weight, value=(np.arange(len(inner)) == 2 * depth) * 1.0)
    game, rows = game_of(view, np.arange(n_players)), np.ones((n_players, 2))
    rows[0, 1] = -1
    values = constant_leaf_values(game, survey(game), view.value, rows, n_players, 1)
    close(values[0], (1 - share**depth) / n_players)
    each = share ** (depth / n_players)
    close(values[1, 0], -math.fsum(each**k for k in range(1, n_players + 1)) / n_players)
    close(values[1].sum(), -(share**depth))


def test_rows_threads_and_forms_of_input_do_not_matter(table):
    model = cl.CoreModel("y ~ .", table, rfNoTrees=60, seed=1)
    many = pd.concat([table] * 8)
    parts = model.contributions(many, maxThreads=2)
    assert parts["values"].equals(model.contributions(many, maxThreads=1)["values"])
    assert parts["values"].index.equals(many.index)
    for row in (table.iloc[[7]], table.iloc[7], table.iloc[7].to_dict()):
        one = model.contributions(row)
        assert np.array_equal(one["values"], parts["values"].iloc[[7]])
        assert one["data"].iloc[0].tolist() == table.iloc[7][COLUMNS].tolist()
    assert model.contributions(table.head(0))["values"].shape == (0, 5)
    assert pickle.loads(pickle.dumps(parts)).reasons().equals(parts.reasons())


def test_an_array_without_names():
    rows = np.random.default_rng(0).integers(0, 2, (40, 3)).astype(float)
    parts = check_sum(cl.CoreModel("V3", rows, rfNoTrees=3, seed=1), rows)
    assert np.array_equal(parts["data"], rows[:, :2])
    assert np.array_equal(check_sum(cl.CoreModel(2, pd.DataFrame(rows), rfNoTrees=3), rows)["data"], rows[:, :2])


def test_a_column_that_was_empty_in_training_is_not_needed(table):
    assert list(check_sum(cl.CoreModel("y", table.assign(void=np.nan), model="c45"), table)["values"]) == COLUMNS


def test_an_unseen_level_is_a_gap_and_is_shown_as_given(table):
    with pytest.warns(cl.CoreLearnWarning, match="not seen") as warnings:
        parts = cl.CoreModel("y ~ .", table, model="c45").contributions(table.head(1).assign(colour="pink"))
    assert (len(warnings), parts["values"].colour[0], parts["data"].colour[0]) == (1, 0, "pink")


@pytest.mark.parametrize(
    ("formula", "options", "cause"),
    [
        ("y ~ .", {"model": "tree", "modelType": 2}, "nearest neighbours"),
        ("y ~ .", {"model": "tree", "modelType": 4}, "naive Bayes"),
        ("y ~ .", {"model": "rfNear", "rfNoTrees": 3}, "rfkNearestEqual=0"),
        ("y ~ .", {"model": "knn"}, "nearest neighbours"),
        ("count ~ .", {"model": "regTree", "modelTypeReg": 6}, "nearest neighbours.*modelTypeReg=1"),
    ],
)
def test_what_cannot_be_exact_is_refused(table, formula, options, cause):
    with pytest.raises(NotSupportedError, match=cause):
        cl.CoreModel(formula, table, **options).contributions(table)


def test_the_positive_class(table):
    model = cl.CoreModel("y ~ .", table, model="c45")
    assert model.contributions(table)["positive"] == "maybe"
    with pytest.raises(OptionError, match="one of the classes"):
        model.contributions(table, positive="never")
    with pytest.raises(OptionError, match="predicts numbers"):
        cl.CoreModel("count ~ .", table, model="regTree").contributions(table, positive="yes")


def test_a_tuned_forest_has_the_definitions_values_scaled_to_its_calibration(mixed_table):
    tuning = cl.imbalance.tune("y ~ .", mixed_table, minNodeWeight=[5], smoothingValue=[3], rfNoTrees=8, seed=1)
    model, rows = tuning.model, mixed_table.head(15)
    parts, place = check_sum(model, rows, "yes"), model.classes.index("yes")
    values, base = naive.by_training_weights(model, rows, [[name] for name in COLUMNS])
    scores = values[:, :, place]
    close(parts["base"], model.calibration.apply(base[None])[0, place])
    close(parts["values"], scores * ((parts["prediction"].to_numpy() - parts["base"]) / scores.sum(axis=1))[:, None])
