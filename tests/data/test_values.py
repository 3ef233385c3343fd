"""New rows that come through another format than the training rows did."""

from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import scipy.sparse
from numpy.testing import assert_array_equal

import pycorelearn as cl
from pycorelearn.data.costs import encode_costs
from pycorelearn.data.encode import CORELEARN_RULES, WEKA_RULES, encode_new, encode_training
from pycorelearn.data.labelled_rows import labelled_rows
from pycorelearn.errors import CoreLearnWarning, DataError
from pycorelearn.sklearn import CoreForestClassifier

CASES = Path(__file__).parents[1] / "cases"
NAN, BIG = np.nan, 2**53
PLAIN = pd.to_datetime(["1970-01-01 09:01", "1970-01-01 09:02"])
ZONED = PLAIN.tz_localize("Asia/Tokyo")


def encoded(trained, new, rules=WEKA_RULES):
    data = pd.DataFrame({"x": trained, "y": np.arange(len(trained)) % 2})
    schema = encode_training("y", data, rules, regression=False)[0]
    values = encode_new(schema, {"x": new})[0][0]
    assert_array_equal(encode_new(schema, [{"x": cell} for cell in new])[0][0], values)
    return values


@pytest.mark.parametrize("case", ["codes", "truth"])
def test_an_arff_model_reads_a_csv_file(case):
    model = cl.CoreModel("y", cl.read_table(CASES / f"{case}_train.arff"), "c45")
    assert model.predict(cl.read_table(CASES / f"{case}_new.csv"), type="class").tolist()[:2] == ["lo", "hi"]


@pytest.mark.parametrize(
    ("trained", "new", "expected"),
    [
        (["1", "2", "other"], [2.0, NAN, 1], [1, NAN, 0]),
        (["1", "1e+05"], ["100000", "1.0", 100000], [1, 0, 1]),
        (["01067", "80331"], [80331, 1067], [1, 0]),
        (["01", "1"], ["1", "01"], [1, 0]),
        (pd.Categorical([2, 10]), ["10", "2.0"], [1, 0]),
        (["0.1", "0.333333333333333"], [1 / 3, float(np.float32(0.1))], [1, 0]),
        (["2020-01-01", "2020-01-02"], pd.to_datetime(["2020-01-02"]), [1]),
        ([False, True], [True, 0.0], [1, 0]),
        (["FALSE", "TRUE"], [True, False], [1, 0]),
        (["FALSE", "TRUE"], ["true", "False"], [1, 0]),
        (["F", "T"], [True, False], [1, 0]),
        ([False, True], pd.Categorical(["TRUE", None, "false"]), [1, NAN, 0]),
        ([False, True], ["1", "0"], [1, 0]),
        ([1.5, 7], pd.Categorical(["10", "2.5"]), [10, 2.5]),
        ([1.5, 7], pd.Categorical([10, 2]), [10, 2]),
        ([str(BIG), str(BIG + 1)], [BIG + 1, None, BIG], [1, NAN, 0]),
        (PLAIN, ["1970-01-01T00:00:01", None], [1000, NAN]),
        (ZONED, ZONED.tz_convert("America/Lima"), [60_000, 120_000]),
        ([NAN, NAN], ["a", "b"], [NAN, NAN]),
        (pd.Categorical([None, None], ["a"]), [1.5, np.inf], [NAN, NAN]),
        (pd.array([None, None], dtype="boolean"), [[1], [2]], [NAN, NAN]),
    ],
)
@pytest.mark.filterwarnings("error")
def test_values_match_across_formats(trained, new, expected):
    assert_array_equal(encoded(trained, new), expected)


@pytest.mark.parametrize(
    ("trained", "new"), [(["1", "2"], "01"), (["1.1", "2"], "1.10"), (["1", "2"], "true"), (["1", "2"], 3)]
)
def test_other_codes_are_unseen(trained, new):
    with pytest.warns(CoreLearnWarning, match="not seen in training"):
        assert np.isnan(encoded(trained, [new])).all()


@pytest.mark.parametrize(
    ("trained", "new", "message"),
    [
        (["01", "1"], [1], "'x' holds 1, which could be any of the labels '01', '1'"),
        (pd.Categorical([BIG, BIG + 1]), [float(BIG + 1)], "'x' holds floats, which have lost"),
        (["F", "M"], [False], "'x' held text"),
        ([False, True], ["yes"], "'x' held true and false"),
        ([1, 2], ["1", "1,5"], "'x' held numbers.*'1,5'"),
        (PLAIN, ["01/02/2020"], "'x' held dates"),
        (ZONED, PLAIN, "'x' had a time zone in training, but now have none"),
        (PLAIN, ZONED, "'x' had no time zone in training, but now have one"),
        ([PLAIN[0], ZONED[1]], PLAIN, "'x' mixes times with and without"),
    ],
)
def test_what_cannot_be_matched(trained, new, message):
    with pytest.raises(DataError, match=message):
        encoded(trained, new)


def test_true_classes_and_costs_match_by_value():
    model = cl.CoreModel("y", {"x": [1, 2], "y": pd.Categorical(["2", "1"], ["2", "1"])}, "c45")
    assert labelled_rows(model.schema, {"x": [1, 2, 3], "y": [1.0, NAN, 2.0]}).classes.tolist() == [1, 0]
    costs = pd.DataFrame([[0, 5], [1, 0]], index=[1, 2], columns=[1, 2])
    assert encode_costs(costs, model.classes).tolist() == [[0, 1], [5, 0]]


@pytest.mark.parametrize("make", [dict, pa.table, pl.DataFrame, lambda columns: pl.DataFrame(columns).to_dicts()])
def test_long_numbers_stay_apart_and_an_unused_list_does_no_harm(make):
    data = make({"x": [BIG + 1, None, BIG], "tags": [[1], [], [2, 3]], "y": [0, 1, 0]})
    schema, table = encode_training("y ~ factor(x)", data, CORELEARN_RULES, regression=False)
    assert schema.attributes[0].levels == (BIG, BIG + 1)
    assert_array_equal(encode_new(schema, data)[0], table.values)
    for formula in ("y ~ .", "y ~ factor(tags)"):
        with pytest.raises(DataError, match="'tags' must hold only"):
            encode_training(formula, data, CORELEARN_RULES, regression=False)


def test_an_ordered_dictionary_keeps_its_order():
    data = pd.DataFrame({"x": pd.Categorical(["high", None, "low"], ["low", "mid", "high"], True), "y": [0, 1, 0]})
    arrow = pa.Table.from_pandas(data).replace_schema_metadata()
    backed = arrow.to_pandas(types_mapper=pd.ArrowDtype)
    for table in (arrow, backed):
        assert_array_equal(encode_training("y", table, CORELEARN_RULES, regression=False)[1].values, [[3, NAN, 1]])
    for column in (arrow["x"], backed["x"], pl.Series(["high", "low"], dtype=pl.Enum(["low", "mid", "high"]))):
        assert list(cl.factor(column).dtype.categories) == ["low", "high"]
    assert isinstance(backed["x"].dtype, pd.ArrowDtype)


@pytest.mark.parametrize("model", ["rf", "c45"])
def test_records_are_predicted_as_rows_are(mixed_table, model):
    fitted = cl.CoreModel("y ~ . + sqrt(count)", mixed_table, model, seed=1)
    expected, records = fitted.predict(mixed_table, type="probability"), mixed_table.to_dict("records")
    assert_array_equal(fitted.predict(records, type="probability"), expected)
    assert_array_equal(fitted.predict(records[5] | {"tags": [1, 2]}, type="probability"), expected[5:6])
    pd.testing.assert_frame_equal(fitted.predict(mixed_table.iloc[5], type="probability"), expected[5:6])
    assert fitted.predict([], type="probability").shape == (0, 2)


def test_bad_records(mixed_table):
    model, record = cl.CoreModel("y ~ size + colour", mixed_table, "c45"), {"size": 1, "colour": "red"}
    with pytest.raises(DataError, match="Did you mean 'Size'"):
        model.predict({"Size": 1, "colour": "red"})
    with pytest.raises(DataError, match="'size' has infinite values, first in the row 1"):
        model.predict([record, record | {"size": np.inf}])
    with pytest.warns(CoreLearnWarning, match="Some records lack 'size'"):
        model.predict([record, {"colour": "red"}])
    pd.testing.assert_frame_equal(model.explain([record]), model.explain(pd.DataFrame([record])))


@pytest.mark.parametrize("sparse", [scipy.sparse.csr_matrix, scipy.sparse.coo_array, scipy.sparse.dok_array])
def test_a_sparse_matrix_is_its_dense_twin(sparse):
    cells = np.random.default_rng(1).integers(0, 2, (60, 4)) * [1.5, 2, 3, 1]
    assert_array_equal(cl.attrEval("V4", sparse(cells), "Gini"), cl.attrEval("V4", cells, "Gini"))
    expected = cl.CoreModel("V4", cells, seed=1).predict(cells, type="probability")
    assert_array_equal(cl.CoreModel("V4", sparse(cells), seed=1).predict(sparse(cells), type="probability"), expected)
    X = sparse(cells[:, :3])
    assert_array_equal(CoreForestClassifier(random_state=1).fit(X, cells[:, 3]).predict_proba(X), expected)
    with pytest.raises(DataError, match="the limit is 100,000,000 cells"):
        cl.CoreModel("V1", sparse((20_000, 20_000)))


@pytest.mark.parametrize("levels", ["cab", "abc", "cabd", "ca"])
@pytest.mark.parametrize(("ordered", "expected"), [(False, [1, NAN, 0]), (True, [2, NAN, 1])])
def test_a_categorical_goes_by_its_labels_whatever_its_levels(levels, ordered, expected):
    trained = pd.Categorical(list("abc"), list("cab"), ordered)
    assert_array_equal(encoded(trained, pd.Categorical(["a", None, "c"], list(levels)), CORELEARN_RULES), expected)
