import pickle
import warnings

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

import pycorelearn as cl
from pycorelearn.data.encode import encode_new
from pycorelearn.errors import DataError, NotSupportedError, OptionError


def fit(data, **options):
    return cl.CoreModel("y ~ .", data, **{"rfNoTrees": 10, "seed": 1} | options)


def probabilities(data, **options):
    return fit(data, **options).predict(data, type="prob")


def test_results_are_indexed_like_the_new_rows_and_read_as_in_r(mixed_table):
    new = mixed_table.iloc[[5, 3, 3]].drop(columns="y")
    predicted = cl.predict(fit(mixed_table), new)
    assert predicted["class"].index.tolist() == predicted["probabilities"].index.tolist() == [5, 3, 3]
    assert predicted["class"].cat.categories.tolist() == predicted.probabilities.columns.tolist() == ["no", "yes"]
    assert predicted["prob"] is predicted.prob is predicted["probabilities"]
    assert predicted.class_ is predicted["class"]
    with pytest.raises(KeyError, match="probabilities"):
        predicted["labels"]


def test_no_new_rows(mixed_table):
    assert fit(mixed_table).predict(mixed_table[:0])["probabilities"].shape == (0, 2)


def test_nothing_warns_and_the_data_stay_as_they_were(mixed_table):
    before = mixed_table.copy(deep=True)
    with warnings.catch_warnings(action="error"):
        cl.rfOOB(model := fit(mixed_table))
        model.predict(mixed_table)
    assert_frame_equal(mixed_table, before)


def test_a_seed_equals_set_seed_but_leaves_the_stream_alone(mixed_table):
    cl.set_seed(1)
    shared = probabilities(mixed_table, seed=None)
    cl.set_seed(5)
    assert_frame_equal(probabilities(mixed_table, seed=1), shared)
    assert cl.runif(1) == cl.runif(1, seed=5)


def test_a_prediction_option_given_at_fitting_is_the_default(mixed_table):
    smoothing = {"smoothingType": 4, "smoothingValue": 2}
    plain, smoothed = fit(mixed_table), fit(mixed_table, **smoothing)
    assert_frame_equal(smoothed.predict(mixed_table).prob, plain.predict(mixed_table, **smoothing).prob)
    assert_frame_equal(smoothed.predict(mixed_table, smoothingType=0).prob, plain.predict(mixed_table).prob)
    assert not smoothed.predict(mixed_table).prob.equals(plain.predict(mixed_table).prob)


def test_costs_choose_classes_only_where_they_are_given(mixed_table):
    costs = pd.DataFrame({"yes": {"yes": 0, "no": 1}, "no": {"yes": 1000, "no": 0}})
    with pytest.warns(cl.CoreLearnWarning, match="give it to predict"):
        model = fit(mixed_table, costMatrix=costs)
    plain = model.predict(mixed_table)
    cautious = model.predict(mixed_table, costMatrix=costs, type="class")
    assert (plain["class"] == "yes").equals(plain.prob["yes"].rename("y") > 0.5)
    assert (cautious == "yes").equals(plain.prob["yes"].rename("y") > 0.001)
    assert model.with_defaults(decision_costs=[[0, 1], [1000, 0]]).predict(mixed_table, type="class").equals(cautious)
    assert model.decision_costs is None


def test_min_node_weight_means_the_forests(mixed_table):
    assert_frame_equal(probabilities(mixed_table, minNodeWeight=9), probabilities(mixed_table, minNodeWeightRF=9))
    assert fit(mixed_table, minNodeWeight=9).fitted.leaf_counts.sum(axis=1).min() >= 9


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"rfNoTree": 5}, OptionError, "Did you mean 'rfNoTrees'"),
        ({"rfNoTrees": -1}, OptionError, "rfNoTrees must be a whole number from 1 to 1,000,000, but it is -1"),
        ({"rfNoTrees": 2.5}, OptionError, "whole number"),
        ({"rfNoTrees": True}, OptionError, "whole number"),
        ({"minNodeWeight": np.nan}, OptionError, "minNodeWeight must be a number from 0"),
        ({"minNodeWeight": 5, "minNodeWeightRF": 5}, OptionError, "only one"),
        ({"selectionEstimator": "infgain"}, OptionError, "Did you mean 'InfGain'"),
        ({"smoothingType": 5}, OptionError, "from 0 to 4"),
        ({"rfPredictClass": "maybe"}, OptionError, "True or False"),
        ({"rfSampleProp": 0.001}, OptionError, "none of the 120 rows"),
        ({"model": "forest"}, OptionError, "model must be one of"),
        ({"seed": 2**40}, OptionError, "seed must be"),
        ({"rfRegType": 1}, NotSupportedError, "not supported"),
        ({"costMatrix": np.ones((3, 3))}, DataError, "each of the 2 classes"),
        ({"costMatrix": [[0, np.nan], [1, 0]]}, DataError, "missing or infinite"),
        ({"costMatrix": pd.DataFrame(np.eye(2), ["a", "b"], ["a", "b"])}, DataError, "must be the classes"),
    ],
)
def test_bad_options_are_refused_before_the_stream_moves(mixed_table, options, error, message):
    cl.set_seed(3)
    with pytest.raises(error, match=message):
        fit(mixed_table, **{"seed": None} | options)
    assert cl.runif(1) == cl.runif(1, seed=3)


def test_an_endless_search_is_refused():
    data = pd.DataFrame({"id": pd.Categorical(np.arange(60) % 30), "y": np.arange(60) % 2})
    with pytest.raises(OptionError, match=r"2\^29 divisions of the 30 levels of 'id'"):
        fit(data, maxValues4Exhaustive=30)


def test_real_options_without_effect_warn(mixed_table):
    with pytest.warns(cl.CoreLearnWarning, match="kInNN has no effect on a random forest"):
        model = fit(mixed_table, kInNN=3)
    with pytest.warns(cl.CoreLearnWarning, match="rfNoTrees has no effect on predicting"):
        model.predict(mixed_table, rfNoTrees=3)
    with pytest.warns(cl.CoreLearnWarning, match="without a smoothingType"):
        model.predict(mixed_table, smoothingValue=3)


def test_the_repr_says_what_was_fitted(mixed_table):
    text = repr(fit(mixed_table, selectionEstimator=5))
    counts = mixed_table["y"].value_counts()
    for part in (
        "random forest, 10 trees",
        f"120 ({counts['no']} in class 'no', {counts['yes']} in class 'yes')",
        "4 numeric, 1 nominal",
        "'InfGain'",
    ):
        assert part in text


def test_a_model_outlives_pickling_and_destroy_models(mixed_table):
    model = fit(mixed_table)
    expected = model.predict(mixed_table).prob
    cl.destroyModels(model)
    cl.destroyModels()
    assert_frame_equal(pickle.loads(pickle.dumps(model)).predict(mixed_table).prob, expected)


def test_info_core_lists_what_r_lists():
    assert cl.infoCore()[4:7] == ["InfGain", "GainRatio", "MDL"]
    assert len(cl.infoCore("attrEvalReg")) == 9


def test_a_model_can_be_built_from_parts(mixed_table):
    model = fit(mixed_table)
    trained = model.trained.without_fitted().with_fitted(model.fitted)
    expected = model.predict(mixed_table)
    assert cl.CoreModel.from_trained(trained).predict(mixed_table)["class"].equals(expected["class"])
    assert np.array_equal(trained.predict(encode_new(trained.schema, mixed_table)[0]), expected["probabilities"])
    with pytest.raises(AttributeError):
        model.calibration = None
