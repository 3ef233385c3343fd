"""The fast grower against the obvious one, on tables that reach each of its ways of ordering a column."""

import inspect

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pycorelearn as cl
from pycorelearn.data.costs import uniform_costs
from pycorelearn.estimators.scoring import Scoring
from pycorelearn.models.forest import fitting
from pycorelearn.splitting.compiled import quick_scores
from pycorelearn.splitting.compiled.ranks import rank_columns
from pycorelearn.trees.forest_growth import column_ends, relief, stepwise, variants
from pycorelearn.trees.forest_growth import compiled as grower
from pycorelearn.trees.forest_growth.state import N_NODES
from tests.trees import naive

pytestmark = pytest.mark.filterwarnings("ignore::pycorelearn.CoreLearnWarning")

COUNTING = [name for name in cl.infoCore("attrEval") if inspect.isfunction(cl.plugins.estimators.get(name))]


def awkward_table(seed, n_rows, n_classes):
    rng = np.random.default_rng(seed)
    target = (rng.random(n_rows) ** 3 * n_classes).astype(int)
    signal = rng.normal(size=(5, n_rows)) + target
    columns = {
        "distinct": signal[0],
        "few": np.round(signal[1]),
        "gaps": np.where(rng.random(n_rows) < 0.3, np.nan, np.round(signal[2], 2)),
        "neighbours": 1 + np.round(abs(signal[3]) * 3) * 2.0**-52,
        "huge": np.where(signal[4] > 1, 1e308, 1.7e308),
    }
    return pd.DataFrame(columns | {"y": pd.Categorical(target, range(n_classes))})


@settings(max_examples=30)
@given(
    seed=st.integers(0, 999),
    n_rows=st.sampled_from([5, 40, 130, 300]),
    n_classes=st.sampled_from([2, 4]),
    estimator=st.sampled_from(["InfGain", "UniformInf", "MDL", "Gini"]),
    min_side=st.sampled_from([1, 2, 6.5]),
)
@pytest.mark.filterwarnings("ignore:overflow")
def test_the_same_tree_and_predictions_as_the_obvious_way(seed, n_rows, n_classes, estimator, min_side):
    data = awkward_table(seed, n_rows, n_classes)
    options = {"selectionEstimator": estimator, "minNodeWeightEst": min_side, "rfNoSelAttr": -2, "rfNoTrees": 1}
    model = cl.CoreModel("y", data, seed=seed, **options)
    forest = model.fitted
    function, context = Scoring.prepare(estimator, forest.table, uniform_costs(n_classes), 1).for_one_thread()
    rows = np.repeat(np.arange(n_rows), forest.bags.draws(0))
    expected = naive.grow(forest.table, rows, lambda counts: function(counts, context), min_side, min_weight=2)
    assert naive.nested(forest, 0) == expected
    leaves = np.array([naive.leaf_of(expected, row) for row in forest.table.values.T])
    assert model.predict(data, type="prob").to_numpy() == pytest.approx(leaves / leaves.sum(axis=1, keepdims=True))


def assert_same_forest(one, other):
    for array, expected in zip([*one.trees, one.leaf_counts], [*other.trees, other.leaf_counts], strict=True):
        np.testing.assert_array_equal(array, expected)


@pytest.mark.parametrize(("seed", "n_classes", "min_side"), [(0, 2, 2), (1, 3, 2), (2, 2, 0.5), (3, 4, 3.5)])
def test_peeling_gives_the_trees_of_the_general_kernel(monkeypatch, seed, n_classes, min_side):
    rng = np.random.default_rng(seed)
    data = awkward_table(seed, 4000, 1).assign(level=pd.Categorical(rng.integers(0, 3, 4000)), other=rng.random(4000))
    data["y"] = rng.permutation(np.append(np.zeros(3994, int), np.arange(6) % (n_classes - 1) + 1))
    options = {"rfNoTrees": 6, "minNodeWeightEst": min_side, "minNodeWeightRF": 1, "seed": seed, "maxThreads": 1}
    peel, n_nodes_peeled = grower.peel_next_node, []

    def counting(state, *arguments):
        before = state.sizes[N_NODES]
        node = peel(state, *arguments)
        n_nodes_peeled.append(state.sizes[N_NODES] - before)
        return node

    monkeypatch.setattr(grower, "peel_next_node", counting)
    peeled = cl.CoreModel("y", data, **options).fitted
    assert sum(n_nodes_peeled) > 100
    monkeypatch.setattr(grower, "peel_next_node", lambda *arguments: None)
    assert_same_forest(peeled, cl.CoreModel("y", data, **options).fitted)


@pytest.mark.parametrize("rows", [slice(0, 150, 2), slice(40, 150), slice(100, 200)], ids=str)
def test_a_node_has_the_same_order_whatever_was_sorted_before(rows):
    table = cl.CoreModel("y", awkward_table(0, 200, 2), rfNoTrees=1, seed=1).fitted.table
    columns, entries = rank_columns(table, 1), grower.undrawn_entries(np.arange(200), table.target) + 1
    earlier = column_ends.sorted_node(entries[:150], 0, columns, 2, None)
    kept, anew = (column_ends.sorted_node(entries[rows].copy(), 0, columns, 2, each) for each in (earlier, None))
    np.testing.assert_array_equal(kept.order, anew.order)


@pytest.mark.parametrize("estimator", ["InfGain", "UniformInf", "MDL", "Gini", "EqualInf"])
@pytest.mark.parametrize(("n_classes", "step"), [(2, 1e-6), (2, 0.02), (2, 0.5), (5, 0.5)])
def test_columns_that_are_counted_together_give_the_obvious_tree(estimator, n_classes, step):
    rng = np.random.default_rng(0)
    target = (rng.random(220) ** 2 * n_classes).astype(int)
    data = pd.DataFrame(np.round((rng.normal(size=(220, 5)) + target[:, None]) / step)).add_prefix("x")
    data = data.mask((rng.random(data.shape) < 0.1) & (np.arange(5) == 1)).assign(y=target)
    assert_grown_the_obvious_way(data, estimator, 6, uniform_costs(n_classes))


def assert_grown_the_obvious_way(data, estimator, min_side, costs):
    options = {"selectionEstimator": estimator, "minNodeWeightEst": min_side, "rfNoSelAttr": -2, "rfNoTrees": 1}
    forest = cl.CoreModel("y", data, costMatrix=costs, seed=1, **options).fitted
    function, context = Scoring.prepare(estimator, forest.table, costs, 1).for_one_thread()
    rows = np.repeat(np.arange(len(data)), forest.bags.draws(0))
    expected = naive.grow(forest.table, rows, lambda counts: function(counts, context), min_side, min_weight=2)
    assert naive.nested(forest, 0) == expected


@pytest.mark.parametrize("estimator", ["InfGain", "UniformInf", "MDL", "GainRatio", "Accuracy"])
@pytest.mark.parametrize("n_classes", [2, 3, 9])
def test_columns_of_few_values_that_share_a_table_of_cuts(estimator, n_classes):
    rng = np.random.default_rng(n_classes)
    target = np.arange(200) % n_classes
    values = np.round(rng.normal(size=(200, 9)) + rng.normal(size=(n_classes, 9))[target])
    values[:, 6], values[rng.random(200) < 0.04, 1] = values[:, 5], np.nan  # ties, and gaps that only some nodes have
    data = pd.DataFrame(values).add_prefix("x").assign(y=target)
    assert_grown_the_obvious_way(data, estimator, 2, uniform_costs(n_classes))


@pytest.mark.parametrize("estimator", ["GainRatio", "EqualInf", "Gini", "EqualGini"])
@pytest.mark.parametrize(("n_classes", "min_side"), [(3, 1), (12, 4.5)])
@pytest.mark.filterwarnings("ignore:overflow")
def test_sums_by_side_give_the_obvious_tree(estimator, n_classes, min_side):
    assert_grown_the_obvious_way(awkward_table(0, 300, n_classes), estimator, min_side, uniform_costs(n_classes))


@pytest.mark.parametrize("estimator", ["GainRatioCost", "DKMcost"])
@pytest.mark.parametrize(("n_classes", "lowest"), [(2, 1), (2, -3), (3, 0), (6, 1), (7, 1)])
def test_unequal_costs(estimator, n_classes, lowest):
    rng = np.random.default_rng(n_classes)
    target = np.arange(250) % n_classes
    data = pd.DataFrame(rng.normal(size=(250, 2)) + target[:, None]).add_prefix("x").assign(y=target)
    costs = (lowest + rng.permutation(n_classes**2).reshape(n_classes, -1)) * (1 - np.eye(n_classes))
    assert_grown_the_obvious_way(data, estimator, 4, costs)


@pytest.mark.parametrize("estimator", COUNTING)
def test_passing_over_cuts_between_corners_changes_nothing(monkeypatch, estimator):
    cases = [(awkward_table(seed, 700, 2 + seed // 3), 1 + seed % 4) for seed in range(6)]

    def forests():
        options = {"selectionEstimator": estimator, "rfNoTrees": 2, "seed": 1}
        return [cl.CoreModel("y", data, multiclassEvaluation=way, **options).fitted for data, way in cases]

    screened = forests()
    monkeypatch.setattr(quick_scores, "classes_with_corners", lambda *arguments: 0)
    for one, other in zip(screened, forests(), strict=True):
        assert_same_forest(one, other)


@pytest.mark.parametrize(
    "options",
    [
        {"binaryEvaluation": True},
        {"binaryEvaluation": True, "attrEvaluationInstances": 40, "discretizationSample": 2},
        {"attrEvaluationInstances": 40, "rfNoTerminals": 12},
        {"rfNoTerminals": 25, "selectionEstimator": "Accuracy"},
        {"selectionEstimator": "MDLsmp", "costMatrix": [[0, 1, 2], [5, 0, 1], [9, 9, 0]]},
        {"selectionEstimator": "MDLsmp", "attrEvaluationInstances": 40, "binaryEvaluation": True},
        {"binaryEvaluateNumericAttributes": False},
        {"binaryEvaluateNumericAttributes": False, "discretizationSample": 1, "selectionEstimator": "GainRatio"},
        {"binaryEvaluateNumericAttributes": False, "binaryEvaluation": True, "minNodeWeightEst": 4.5},
        {"selectionEstimator": "ReliefFexpRank"},
        {"selectionEstimator": "ReliefFequalK", "attrEvaluationInstances": 40, "minNodeWeightEst": 0},
        {"selectionEstimator": "ReliefFdistance", "rfNoTerminals": 12, "discretizationSample": 1},
        {"rfMultipleEst": True},
    ],
    ids=str,
)
def test_the_compiled_variants_agree_with_growth_node_by_node(monkeypatch, options):
    rng = np.random.default_rng(0)
    data = awkward_table(0, 200, 3)
    for n_levels in (5, 2, 9, 3, 40):
        codes = (data["y"].cat.codes + rng.geometric(2 / (n_levels + 1), 200)) % n_levels
        data[f"of{n_levels}"] = pd.Categorical(codes.mask(rng.random(200) < 0.1))
    monkeypatch.setattr(variants, "EFFORT_PER_CALL", 1)
    monkeypatch.setattr(relief, "_DIFFERENCES_PER_CALL", 100_000)  # which also leaves the largest nodes to Python
    compiled = cl.CoreModel("y", data, rfNoTrees=4, seed=1, **options)
    monkeypatch.setattr(variants.Variant, "has_short_nodes", lambda *arguments: False)
    monkeypatch.setattr(fitting, "relief_rules", lambda setup: None)
    node_by_node = cl.CoreModel("y", data, rfNoTrees=4, seed=1, **options)
    assert_same_forest(compiled.fitted, node_by_node.fitted)


def test_relief_among_hundreds_of_classes_stays_out_of_the_kernel_whose_tables_grow_with_their_square(monkeypatch):
    monkeypatch.setattr(stepwise, "grow_small_nodes", lambda *arguments: pytest.fail("The kernel was called."))
    rows = np.arange(150)
    data = pd.DataFrame({"x": pd.Categorical(rows % 4), "y": pd.Categorical(rows)})
    model = cl.CoreModel("y", data, rfNoTrees=1, selectionEstimator="ReliefFexpRank", seed=1)
    assert model.tree(0).n_leaves == 4


def test_cells_with_more_rows_than_one_key_can_count():
    n_rows = 300_000
    position = np.arange(n_rows)
    data = pd.DataFrame({"few": position % 3, "many": position, "y": (position % 3 == 0) & (position < 200)})
    model = cl.CoreModel("y", data, rfNoTrees=1, rfSampleProp=1, rfNoSelAttr=-2, selectionEstimator="InfGain")
    assert naive.nested(model.fitted, 0)[:2] == (1, 198.5)
    assert model.predict(data, type="class").astype(bool).equals(data["y"])


def test_pausing_after_every_node_changes_nothing(monkeypatch):
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"id": pd.Categorical(rng.integers(0, 900, 900)), "y": rng.integers(0, 2, 900)})
    whole = cl.CoreModel("y", data, rfNoTrees=1, seed=1).fitted.trees
    assert len(whole.level_bits) > 4096  # so the array has had to grow
    monkeypatch.setattr(grower, "EFFORT_PER_CALL", 1)
    for array, expected in zip(cl.CoreModel("y", data, rfNoTrees=1, seed=1).fitted.trees, whole, strict=True):
        np.testing.assert_array_equal(array, expected)


def test_a_tree_deeper_than_the_recursion_limit():
    data = pd.DataFrame({"x": np.arange(6000), "y": np.arange(6000) // 3 % 2})
    model = cl.CoreModel("y", data, rfNoTrees=1, rfSampleProp=1, selectionEstimator="InfGain")
    assert cl.getRFsizes(model, "sumdepth")[0] / cl.getRFsizes(model)[0] > 900
    assert (model.predict(data, type="class") == data["y"]).all()
