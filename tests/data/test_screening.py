"""Text columns of ids, and targets that are amounts."""

import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest

import pycorelearn as cl
from pycorelearn.cli import main
from pycorelearn.data.encode import CORELEARN_RULES, encode_training
from pycorelearn.sklearn import CoreForestClassifier

PRICES = Path(__file__).parents[1] / "cases" / "whole_number_target.csv"
ADVICE = r"regression.*factor\(\)"


def schema_of(formula="y", **columns):
    data = pd.DataFrame(columns)
    return encode_training(formula, data.assign(row=range(len(data))), CORELEARN_RULES, regression=False)[0]


@pytest.mark.parametrize(
    "call",
    [
        cl.CoreModel,
        cl.cvCoreModel,
        cl.imbalance.tune,
        lambda *given: cl.CoreModel(*given, "c45"),
        lambda *given: cl.attrEval(*given, "InfGain"),
        lambda *given: cl.discretize(*given, estimator="MDL"),
        lambda target, data: CoreForestClassifier().fit(data[["a", "b"]], data[target]),
    ],
)
@pytest.mark.filterwarnings("ignore:The number of unique classes")
def test_prices_are_no_classes(call):
    with pytest.raises(cl.CoreLearnError, match=ADVICE):
        call("price", cl.read_table(PRICES))


def test_the_command_line_refuses_prices(capsys):
    assert main(["cv", str(PRICES), "--target", "price"]) == 2
    assert "factor()" in capsys.readouterr().err


@pytest.mark.parametrize("y", [[0] * 950 + list(range(1, 51)), np.arange(9000) % 2000], ids=["mostly 0", "repeated"])
def test_other_amounts(y):
    with pytest.raises(cl.CoreLearnError, match=ADVICE):
        schema_of(y=y)
    assert len(schema_of("factor(y) ~ .", y=y).classes) == len(set(y))


@pytest.mark.parametrize(("n_classes", "each"), [(3, 1), (20, 1), (26, 2), (300, 3), (1200, 10)])
def test_small_tables_and_class_codes_pass(n_classes, each):
    assert len(schema_of(y=np.repeat(range(n_classes), each)).classes) == n_classes


@pytest.mark.parametrize("model", ["rf", "bayes", "c45", "ctc"])
def test_ids_are_left_out_and_not_stored(mixed_table, model):
    data = mixed_table.assign(id=[f"patient-{min(i, 110)}" for i in range(120)])
    with pytest.warns(cl.CoreLearnWarning, match="as ids do, are left out: 'id'"):
        fitted = cl.CoreModel("y", data, model, seed=1)
    assert b"patient-" not in pickle.dumps(fitted)
    expected = cl.CoreModel("y", mixed_table, model, seed=1).predict(mixed_table, type="probability")
    pd.testing.assert_frame_equal(fitted.predict(mixed_table, type="probability"), expected)


def test_ids_get_no_rank(mixed_table):
    with pytest.warns(cl.CoreLearnWarning, match="'id'"):
        assert "id" not in cl.attrEval("y", mixed_table.assign(id=[f"p{i}" for i in range(120)]), "InfGain")


def test_categoricals_repeated_text_and_small_tables_stay():
    names, y = [f"p{i}" for i in range(100)], [0, 1] * 50
    assert len(schema_of(a=pd.Categorical(names), b=names[:50] * 2, y=y).attributes) == 3
    assert cl.CoreModel("y", pl.DataFrame({"a": pl.Series(names, dtype=pl.Categorical), "y": y}), "c45").predictors
    assert len(schema_of("y ~ factor(a)", a=names, y=y).attributes) == 1
    assert len(schema_of(a=names[:14], y=y[:14]).attributes) == 2


def test_folds_follow_the_verdict_on_the_whole_table(recwarn):
    """In half of these rows, the names and the classes hardly repeat."""
    data = pd.DataFrame({"name": [f"p{i}" for i in range(30)] * 2, "x": range(60), "y": [*range(30)] * 2})
    assert cl.cvCoreModel("y", data, "bayes", folds=2, seed=1).predictors == ["name", "x"]
    assert not [each for each in recwarn if "as ids do" in str(each.message)]


def test_ids_are_left_out_after_oversampling_too():
    rows = pd.DataFrame({"id": [f"P{i:03}" for i in range(100)], "x": np.arange(100.0), "y": ["yes"] * 5 + ["no"] * 95})
    balanced = pd.concat([rows, *[rows[:5]] * 18])
    with pytest.warns(cl.CoreLearnWarning, match="left out: 'id'"):
        assert b"P050" not in pickle.dumps(cl.CoreModel("y", balanced, rfNoTrees=2, seed=1))
    other_rows = balanced.assign(x=np.arange(190.0))
    assert cl.CoreModel("y", other_rows, rfNoTrees=2, seed=1).predictors == ["id", "x"]
