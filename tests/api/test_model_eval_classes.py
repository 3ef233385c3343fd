"""Which class `modelEval` speaks of, and what it says when the rows do not define a measure."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

import pycorelearn as cl

WORDS = ["no"] * 16 + ["yes"] * 4


def model_of(target):
    return cl.CoreModel("y", pd.DataFrame({"x": range(len(target)), "y": target}), "c45")


@pytest.mark.parametrize(("common", "rare"), [(0, 1), (0.0, 1.0), (False, True), ("no", "yes"), ("ok", "fraud")])
def test_a_rare_class_that_is_never_found(common, rare):
    quality = cl.modelEval(None, [common] * 95 + [rare] * 5, pd.Categorical([common] * 100, [common, rare]))
    assert (quality["positive"], quality.recall, quality.Fmeasure, quality.specificity) == (rare, 0, 0, 1)
    assert np.isnan(quality.precision)
    assert quality["byClass"].loc[common].to_dict() == pytest.approx(
        {"recall": 1, "precision": 0.95, "Fmeasure": 190 / 195, "rows": 95}
    )


def test_rows_of_one_class():
    quality = cl.modelEval(None, [0] * 5, [0] * 5)
    assert (quality.positive, quality.accuracy, quality.specificity) == (1, 1, 1)
    assert np.isnan([quality[name] for name in ("AUC", "recall", "Fmeasure", "kappa", "Gmean", "KS")]).all()


@pytest.mark.parametrize(
    ("trained", "truth", "expected"),
    [
        (WORDS, ["no", "yes", "yes"], "yes"),
        (WORDS, ["no"] * 3, "yes"),
        (WORDS, pd.Categorical(["no"] * 3), "yes"),
        (WORDS, ["no", "yes", "other"], "yes"),
        (WORDS, pd.Categorical(["no", "no", "yes"]), "no"),
        (pd.Categorical(WORDS), ["no", "no", "yes"], "no"),
        (pd.Categorical(WORDS), pd.Categorical(["no"] * 3, ["yes", "no"]), "yes"),
        (pd.Categorical(WORDS, ["unused", "yes", "no"]), ["no"] * 3, "yes"),
        (["fraud"] * 5 + ["ok"] * 5, ["ok", "ok", "fraud"], "fraud"),
        (["ok"] * 5, ["ok", "fraud", "fraud"], "fraud"),
        ([False] * 2 + [True] * 8, ["TRUE", "FALSE", "TRUE"], True),
    ],
)
def test_the_positive_class_of_a_model(trained, truth, expected):
    model = model_of(trained)
    predicted = model.predict(pd.DataFrame({"x": [0, 1, 19]}))
    assert cl.modelEval(model, truth, predicted["class"], predicted["prob"]).positive == expected


@given(st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from("abc")), max_size=12))
def test_each_class_against_the_rest_as_in_scikit_learn(rows):
    truth, predicted = map(list, zip(("b", "a"), *rows, strict=True))
    quality = cl.modelEval(None, truth, predicted, beta=2, positive="b")
    precision, recall, f, sizes = metrics.precision_recall_fscore_support(
        truth, predicted, beta=2, zero_division=np.nan
    )
    np.testing.assert_allclose(quality.byClass, np.c_[recall, precision, f, sizes])
    np.testing.assert_array_equal([quality.recall, quality.precision, quality.Fmeasure], quality.byClass.loc["b"][:3])


def test_gathering_results_for_different_classes_draws_a_warning():
    results = [cl.modelEval(None, truth, truth) for truth in ([1, 1, 2], [1, 2, 2])]
    with pytest.warns(cl.CoreLearnWarning, match="different positive classes"):
        assert cl.gatherFromList(results)["positive"] == [2, 1]
