"""Where CORElearn's forest gives a wrong answer: that answer beside ours."""

import numpy as np
import pandas as pd
import pytest

import pycorelearn as cl
from parity_tests.checks import both_answers
from parity_tests.tables import real_table
from pycorelearn.parity.model_run import ModelRun

LETTERS = pd.DataFrame({"x": pd.Categorical(list("abc") * 20), "y": pd.Categorical(list("ABC") * 20)})
NUMBERS = pd.DataFrame({"x": np.arange(1.0, 61) * 10, "y": pd.Categorical(np.repeat(list("ABC"), 20))})


def forest(formula, data, **options):
    return cl.CoreModel(formula, data, rfNoTrees=10, seed=1, **options)


def classes(formula, data, newdata):
    return "".join(forest(formula, data).predict(newdata, type="class"))


@pytest.mark.parametrize(
    ("new", "right", "in_r"),
    [(pd.Categorical(list("abc"), list("cba")), "ABC", "CBA"), (np.array(["c"], dtype=object), "C", "A")],
    ids=["reordered levels", "text"],
)
def test_categories_match_by_label(ask_r, new, right, in_r):
    newdata = pd.DataFrame({"x": new})
    assert classes("y ~ .", LETTERS, newdata) == right
    assert "".join(ask_r("forest_classes", data=LETTERS, newdata=newdata)) == in_r


def test_an_unseen_category_is_missing(ask_r):
    data = pd.DataFrame({"x": pd.Categorical(list("aac") * 20), "y": pd.Categorical(list("AAC") * 20)})
    newdata = pd.DataFrame({"x": pd.Categorical(list("abc"))})
    with pytest.warns(cl.CoreLearnWarning, match="'b' in 'x'"):
        assert classes("y ~ .", data, newdata) == "AAC"
    assert "".join(ask_r("forest_classes", data=data, newdata=newdata))[:2] == "AC"


def test_a_changed_type_is_an_error(ask_r):
    data = NUMBERS.assign(z=pd.Categorical(list("uv") * 30))
    newdata = pd.DataFrame({"x": data["x"].astype(str).astype(object), "z": np.arange(60.0) % 2})
    with pytest.raises(ValueError, match="'z' held text or categories in training"):
        classes("y ~ .", data, newdata)
    assert np.mean(ask_r("forest_classes", data=data, newdata=newdata) == data["y"]) < 0.5


def test_a_removed_column_is_not_used(ask_r):
    data = NUMBERS.assign(noise=np.arange(60.0) % 2)
    assert forest("y ~ . - x", data).predictors == ["noise"]
    assert np.mean(np.array(list(classes("y ~ . - x", data, data))) == data["y"]) < 0.4
    assert np.mean(ask_r("classes_without_x", data=data) == data["y"]) > 0.9


def test_a_function_applies_at_prediction_too(ask_r):
    assert classes("y ~ log(x)", NUMBERS, NUMBERS[5::20]) == "ABC"
    assert "".join(ask_r("classes_from_log_x", data=NUMBERS)[5::20]) == "CCC"


def test_a_prediction_option_lasts_for_one_call(ask_r):
    model = forest("y ~ .", NUMBERS)
    model.predict(NUMBERS, smoothingType=1, smoothingValue=5)
    assert model.predict(NUMBERS[:1], type="prob").iloc[0, 0] == 1
    assert ask_r("plain_prediction_after_smoothing", data=NUMBERS)[0, 0] < 0.8


def test_rows_without_a_target_do_not_count_in_the_priors(ask_r):
    data = NUMBERS.assign(y=NUMBERS["y"].mask(np.arange(60) % 5 == 0))
    with pytest.warns(cl.CoreLearnWarning, match="missing in 12 of 60 rows"):
        assert forest("y ~ .", data).priorClassProb.sum() == pytest.approx(1)
    assert ask_r("forest_priors", data=data).sum() == pytest.approx(0.8)


@pytest.mark.parametrize("estimator", ["DistHellinger", "DistAUC", "DistAngle", "DistEuclid"])
def test_an_unused_class_does_not_stop_all_splitting(ask_r, estimator):
    plain = real_table("pima")[0].rename(columns={"diabetes": "y"})
    padded = plain.assign(y=plain["y"].cat.add_categories("never"))
    options = {"selectionEstimator": estimator}
    without_the_level = ask_r("forest_sizes", data=plain, options=options)
    assert cl.getRFsizes(forest("y", padded, **options)).tolist() == without_the_level.tolist()
    assert ask_r("forest_sizes", data=padded, options=options).max() == 1


def test_options_pass_through_fifteen_digits_as_in_r(ask_r):
    options = {"rfSampleProp": 1 / 3}
    model = forest("y", NUMBERS, **options)
    assert model.fitted.bags.size == 19
    assert cl.getRFsizes(model).tolist() == ask_r("forest_sizes", data=NUMBERS, options=options).tolist()


def test_rows_that_no_tree_left_out_do_not_lower_the_out_of_bag_accuracy(ask_r):
    data = pd.DataFrame({"x": np.repeat([0.0, 1.0], [20, 180]), "y": pd.Categorical(np.repeat(["A", "B"], [20, 180]))})
    run = ModelRun("y", data, data[:1], options={"rfNoTrees": 5})
    in_r = both_answers(ask_r, run)[1]["out_of_bag"]
    ours = cl.rfOOB(run.ours()[0])
    assert (ours.accuracy, ours.margin) == (1, 1)
    assert max(in_r[:2]) < 0.95
