"""Large and deep models stay within each engine's limits, or are refused with the cause."""

import functools

import duckdb
import numpy as np
import onnx
import pandas as pd
import pytest

import pycorelearn as cl
from pycorelearn.errors import NotSupportedError
from pycorelearn.io.export import onnx_ensemble
from pycorelearn.io.export.sql_dialects import DuckDbDialect
from pycorelearn.io.export.sql_forests import ForestsAsLists
from tests.export.engines import Database, OnnxRuntime, assert_agrees
from tests.export.tables import hard_rows, random_table

pytestmark = pytest.mark.filterwarnings("ignore::pycorelearn.CoreLearnWarning")

CHAIN = pd.DataFrame({"x": np.arange(2200.0), "y": np.arange(2200) // 2 % 2})


@functools.cache
def chain(name):
    """Each split takes two rows off the end."""
    own = {"rfNoTrees": 2, "rfSampleProp": 1, "minNodeWeightRF": 1}
    if name == "tree":
        own = {"minNodeWeightTree": 1, "selectedPruner": 0, "minNonMajorityWeight": 0}
    return cl.CoreModel("y", CHAIN, name, seed=1, selectionEstimator="MDL", minNodeWeightEst=1, **own)


@functools.cache
def forest(n_rows, **options):
    table = random_table(0, n_rows, 2)
    model = cl.CoreModel("y", table, seed=1, **options)
    return model, hard_rows(model, table)


@pytest.mark.parametrize("name", ["rf", "tree"])
def test_trees_over_a_thousand_levels_deep(engine, name):
    assert max(node.depth for node in chain(name).fitted.view().splits.walk()) > 1000
    assert_agrees(engine, chain(name), CHAIN.reindex(range(2201))[::25])


@functools.cache
def postcodes(name):
    rng = np.random.default_rng(0)
    codes, x = rng.integers(600, size=4000), rng.normal(size=4000)
    table = pd.DataFrame({"zip": pd.Categorical(codes), "x": x, "y": x + codes % 5 > 3.5})
    table["zip"] = table.zip.mask(rng.random(4000) < 0.05)
    options = {"minNodeWeightTree": 200, "selectionEstimator": "Gini"} if name == "tree" else {"rfNoTrees": 4}
    return cl.CoreModel("y", table, name, seed=1, **options), table[:100].assign(zip=[*table.zip[:99], 777])


@pytest.mark.parametrize("name", ["rfAuto", "tree"])
def test_hundreds_of_levels(engine, name):
    assert_agrees(engine, *postcodes(name))


def test_rfauto_lists_the_levels_once_for_each_tree(tmp_path):
    model = postcodes("rfAuto")[0]
    model.to_onnx(tmp_path / "m.onnx")
    [trees] = [node for node in onnx.load(tmp_path / "m.onnx").graph.node if node.op_type == "TreeEnsembleRegressor"]
    [nodes] = [each.ints for each in trees.attribute if each.name == "nodes_nodeids"]
    assert len(nodes) == len(model.fitted.view().splits.kind)


@pytest.mark.parametrize(("limit", "message"), [("_MOST_IN_A_PATH", "names [0-9]+ levels"), ("_MOST_BYTES", "2 GiB")])
def test_a_graph_that_could_not_be_loaded_is_refused(monkeypatch, tmp_path, limit, message):
    monkeypatch.setattr(onnx_ensemble, limit, 100)
    with pytest.raises(NotSupportedError, match=message):
        postcodes("rf")[0].to_onnx(tmp_path / "m.onnx")
    assert not any(tmp_path.iterdir())


def test_a_tree_too_deep_for_onnxruntime_goes_in_parts(tmp_path):
    table = pd.DataFrame({"x": np.arange(32_000.0), "y": np.arange(32_000) // 2 % 2})
    model = cl.CoreModel("y", table, rfNoTrees=1, rfSampleProp=1, minNodeWeightRF=1, minNodeWeightEst=1, seed=1)
    assert max(node.depth for node in model.fitted.view().splits.walk()) > 15_000
    assert_agrees(OnnxRuntime(tmp_path / "m.onnx"), model, table[::99])


def test_bushy_trees_in_many_parts(monkeypatch, tmp_path):
    monkeypatch.setattr(onnx_ensemble, "_MOST_IN_A_PATH", 6)
    assert_agrees(OnnxRuntime(tmp_path / "m.onnx"), *forest(300, rfNoTrees=5))


def test_a_default_forest(engine):
    model, rows = forest(2000)
    assert_agrees(engine, model, rows)
    if engine.name == "postgresql":  # which would compile a query that seems costly to machine code, for minutes
        engine.connection.execute("INSERT INTO new SELECT new.* FROM new, generate_series(1, 300); ANALYZE new")
        [plan] = engine.run(f"EXPLAIN (FORMAT JSON) {model.to_sql('new', engine.name)}").iloc[0, 0]
        assert plan["Plan"]["Total Cost"] < float(engine.run("SHOW jit_above_cost").iloc[0, 0])


def test_more_trees_than_a_select_has_columns(engine):
    assert_agrees(engine, *forest(90, rfNoTrees=2100, minNodeWeightRF=40))


@pytest.mark.parametrize("formula", ["y ~ source", "y ~ v1", "y ~ ."])
def test_trees_as_lists(formula, monkeypatch):
    monkeypatch.setattr(ForestsAsLists, "most_nodes_as_cases", 0)
    table = random_table(0)
    model = cl.CoreModel(formula, table, "rfAuto", seed=1, rfNoTrees=8)
    assert_agrees(Database("duckdb", duckdb.connect()), model, hard_rows(model, table))


@pytest.mark.parametrize("name", ["rf", "c45"])
def test_many_classes(engine, name):
    table = pd.DataFrame({"x": np.arange(180.0), "y": np.arange(180) // 3})
    options = {"rfNoTrees": 3} if name == "rf" else {}
    assert_agrees(engine, cl.CoreModel("y", table, name, seed=1, **options), table.reindex(range(181)))


def test_what_is_beyond_a_limit_is_refused(monkeypatch):
    wide = pd.DataFrame(np.random.default_rng(0).normal(size=(20, 1700))).assign(y=[0, 1] * 10)
    with pytest.raises(NotSupportedError, match="1,700 columns at once, and PostgreSQL allows"):
        cl.CoreModel("y", wide, "bayes").to_sql("new", "postgresql")
    monkeypatch.setattr(DuckDbDialect, "most_steps", 20)
    with pytest.raises(NotSupportedError, match="too deep for DuckDB"):
        chain("tree").to_sql("new")
