import numpy as np
import pandas as pd
import pytest

import pycorelearn as cl
from pycorelearn.data.collation import sort_text
from pycorelearn.sklearn import CoreForestClassifier


def test_text_is_sorted_as_in_r():
    in_order = ["", " a", "_x", "-1", "(a)", "10", "9", "a", "A", "á", "a b", "ab", "fraud", "Legit", "z" * 999 + "é"]
    assert sort_text(in_order[::-1]) == in_order


@pytest.mark.parametrize(
    ("values", "arguments", "levels", "codes"),
    [
        (["Legit", None, "fraud"], {}, ["fraud", "Legit"], [1, -1, 0]),
        ([10.0, 9.0, np.nan], {}, [9, 10], [1, 0, -1]),
        ([2**53 + 1, None, 2**53], {}, [2**53, 2**53 + 1], [1, -1, 0]),
        (pd.Categorical(["a", "c"], ["c", "b", "a"]), {}, ["c", "a"], [1, 0]),
        ([0, 1], {"levels": ["1", "0", "2"]}, ["1", "0", "2"], [1, 0]),
        ([0, 1], {"levels": [1, 0], "labels": ["yes", "no"]}, ["yes", "no"], [1, 0]),
        (["a", "b", "c"], {"labels": ["low", "low", "high"]}, ["low", "high"], [0, 0, 1]),
        ([5, 3], {"labels": "L"}, ["L1", "L2"], [1, 0]),
        ([], {}, [], []),
    ],
)
def test_levels_and_labels(values, arguments, levels, codes):
    result = cl.factor(values, **arguments)
    assert (result.categories.tolist(), result.codes.tolist(), result.ordered) == (levels, codes, False)


def test_a_series_keeps_its_index_its_name_and_its_rank():
    result = cl.factor(pd.Series(["b", "a"], index=[7, 3], name="x"), ordered=True)
    assert (result.to_dict(), result.name, cl.factor(result).cat.ordered) == ({7: "b", 3: "a"}, "x", True)


def test_values_outside_the_levels_and_bad_arguments():
    with pytest.warns(cl.CoreLearnWarning, match="become missing: 'c'"):
        assert cl.factor(["a", "c"], ["a", "b"]).codes.tolist() == [0, -1]
    with pytest.raises(cl.CoreLearnError, match="must all differ"):
        cl.factor(["a"], ["a", "a"])
    with pytest.raises(cl.CoreLearnError, match="each of the 3 levels"):
        cl.factor([1, 2, 3], labels=["a", "b"])
    with pytest.raises(cl.CoreLearnError, match="only numbers, only text"):
        cl.factor([1, "a"])


def test_scikit_learn_keeps_its_own_order_over_the_same_forest(mixed_table):
    X, y = mixed_table.drop(columns="y"), np.where(mixed_table["y"] == "yes", "fraud", "Legit")
    fitted = CoreForestClassifier(random_state=1, cost_matrix=[[0, 1], [1e6, 0]]).fit(X, y)
    model = cl.CoreModel("y", X.assign(y=y), seed=1)
    assert (fitted.classes_.tolist(), model.classes) == (["Legit", "fraud"], ["fraud", "Legit"])
    expected = model.predict(X, costMatrix=[[0, 1e6], [1, 0]])
    np.testing.assert_array_equal(fitted.predict_proba(X), expected["probabilities"][["Legit", "fraud"]])
    assert fitted.predict(X).tolist() == expected["class"].tolist()
