import datetime

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_array_equal

from pycorelearn.data.encode import CORELEARN_RULES, encode_new, encode_training
from pycorelearn.errors import CoreLearnWarning, DataError

NAN = np.nan


def encode(data, formula="y ~ .", regression=False):
    return encode_training(formula, data, CORELEARN_RULES, regression=regression)


def encoded_column(column):
    return encode(pd.DataFrame({"x": column, "y": [0, 1, 0]}))[1].values[0]


@pytest.mark.parametrize(
    ("column", "expected"),
    [
        (pd.array([3, None, 1], dtype="Int64"), [3, NAN, 1]),
        (pd.array([3, None, 1], dtype="float32[pyarrow]"), [3, NAN, 1]),
        (pd.Series([3, None, 1.5], dtype=object), [3, NAN, 1.5]),
        (pd.array([True, None, False], dtype="boolean"), [1, NAN, 0]),
        (pd.Series([True, NAN, False], dtype=object), [1, NAN, 0]),
        (pd.Series(["b", None, "B"], dtype=object), [0, NAN, 1]),
        (pd.array(["é", None, "z"], dtype=pd.ArrowDtype(pa.string())), [0, NAN, 1]),
        (pd.Categorical(["a", None, "c"], ["c", "b", "a"]), [2, NAN, 0]),
        (pd.Categorical(["a", None, "c"], ["c", "b", "a"], ordered=True), [3, NAN, 1]),
        (pd.cut([1, NAN, 9], [0, 5, 10]), [1, NAN, 2]),
        (pd.to_datetime(["1970-01-03", None, "1969-12-31"]), [2, NAN, -1]),
        ([datetime.date(1970, 1, 3), None, datetime.date(2500, 1, 1)], [2, NAN, 193_579]),
        (pd.to_datetime(["1970-01-01 01:01:00+01:00", None, "1970-01-01 01:00:00+01:00"]), [60, NAN, 0]),
        (pd.to_timedelta(["1min", None, "2s"]), [60, NAN, 2]),
    ],
    ids=lambda value: str(getattr(value, "dtype", "")),
)
def test_every_kind_of_column(column, expected):
    assert_array_equal(encoded_column(column), expected)


def test_nominal_columns_come_first(mixed_table):
    schema, table = encode(mixed_table)
    assert [attribute.name for attribute in schema.attributes] == ["colour", "size", "count", "grade", "flag"]
    assert table.n_levels.tolist() == [3, 0, 0, 0, 0]


def test_polars_and_arrow_give_the_same_table(mixed_table):
    plain = mixed_table.assign(grade=mixed_table["grade"].cat.as_unordered())
    foreign = pl.from_pandas(plain).with_columns(pl.col("grade").cast(pl.String).cast(pl.Enum(["low", "mid", "high"])))
    assert_array_equal(encode(foreign)[1].values, encode(plain)[1].values)
    assert_array_equal(encode(pa.Table.from_pandas(plain))[1].values, encode(plain)[1].values)


def test_arrays_have_the_names_that_r_gives():
    array = np.array([[0.5, 1, 0], [1.5, 2, 1]])
    schema, table = encode(array, "V3 ~ .")
    assert schema.classes == (0, 1)
    assert_array_equal(encode_new(schema, array[:, :2])[0], table.values)


@pytest.mark.parametrize(
    ("target", "classes"),
    [([2.0, 10.0, 2.0], (2, 10)), ([True, False, True], (False, True)), (["b", "a", "Z"], ("a", "b", "Z"))],
)
def test_classes_keep_their_type(target, classes):
    found = encode(pd.DataFrame({"x": [1, 2, 3], "y": target}))[0].classes
    assert [(label, type(label)) for label in found] == [(label, type(label)) for label in classes]


def test_useless_rows_and_columns_are_left_out_with_one_warning_each():
    data = pd.DataFrame({"x": [1, 2, 3], "same": [5, 5, 6], "also": "a", "none": None, "y": ["a", "b", None]})
    with pytest.warns(CoreLearnWarning) as caught:
        schema, table = encode(data)
    assert [str(warning.message).split(": ")[-1] for warning in caught[1:]] == ["'none'.", "'also', 'same'."]
    assert (len(caught), caught[0].filename) == (3, __file__)
    assert table.values.tolist() == [[1, 2]]
    assert encode_new(schema, pd.DataFrame({"x": [4]}))[0].tolist() == [[4]]


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"x": [1, np.inf], "y": [0, 1]}, "'x' has infinite values, first in the row 1"),
        ({"x": [1, "two"], "y": [0, 1]}, "'x' must hold only numbers, only text"),
        ({"x": [[1], [2]], "y": [0, 1]}, "'x' must hold only"),
        ({"x": [1j, 2], "y": [0, 1]}, "'x' must hold only"),
        ({"x": [10**400, 1], "y": [0, 1]}, "too large"),
        ({"x": [1, 2], "y": [0.5, 1]}, "regTree"),
        ({"x": [1, 2], "y": [np.inf, 1]}, "infinite"),
        ({"x": [1, 2], "y": [None, None]}, "missing in every row"),
        ({"x": [], "y": []}, "no rows"),
    ],
)
def test_bad_training_data(columns, message):
    with pytest.raises(DataError, match=message):
        encode(pd.DataFrame({name: pd.Series(column, dtype=object) for name, column in columns.items()}))


def test_repeated_column_names_and_things_that_are_no_table():
    with pytest.raises(DataError, match="more than one column named 'x'"):
        encode(pd.DataFrame([[1, 2, 0]], columns=["x", "x", "y"]))
    with pytest.raises(DataError, match="read_table"):
        encode("data.csv")


def test_new_rows_match_by_name_and_label(mixed_table):
    schema, table = encode(mixed_table)
    new = mixed_table[mixed_table.columns[::-1]].assign(extra=1, grade=mixed_table["grade"].astype(str))
    new["colour"] = pd.Categorical(new["colour"], ["red", "never used", "green", "blue"])
    assert_array_equal(encode_new(schema, new)[0], table.values)


def test_a_category_of_numbers_matches_plain_numbers():
    schema, _ = encode(pd.DataFrame({"x": pd.Categorical([10, 2]), "y": [0, 1]}))
    assert_array_equal(encode_new(schema, pd.DataFrame({"x": [2.0, NAN, 10.0]}))[0][0], [0, NAN, 1])


@pytest.mark.parametrize("column", ["size", "colour", "grade", "flag"])
@pytest.mark.parametrize("gap", [None, NAN, pd.NA])
def test_a_new_column_of_gaps_has_no_type_to_get_wrong(mixed_table, column, gap):
    schema, _ = encode(mixed_table, f"y ~ {column}")
    assert np.isnan(encode_new(schema, pd.DataFrame({column: [gap]}))[0]).all()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda table: table.rename(columns={"size": "Size"}), "lack the column 'size'. Did you mean 'Size'"),
        (lambda table: table.assign(count=table["count"].astype(str) + " kg"), "'count' held numbers in training"),
        (lambda table: table.assign(count=pd.cut(table["count"], 2)), "'count' held numbers in training"),
        (lambda table: table.assign(colour=1), "'colour' held text"),
        (lambda table: table.assign(flag=2), "'flag' held true and false"),
        (lambda table: table.assign(size=-np.inf), "'size' has infinite"),
    ],
)
def test_bad_new_data(mixed_table, change, message):
    with pytest.raises(DataError, match=message):
        encode_new(encode(mixed_table)[0], change(mixed_table))


def test_the_table_shares_no_memory_with_the_caller():
    data = pd.DataFrame({"x": [1.0, 2.0], "y": [0.5, 1.5]})
    table = encode(data, regression=True)[1]
    assert not any(
        np.shares_memory(array, data[name].to_numpy()) for array in (table.values, table.target) for name in data
    )


@pytest.mark.parametrize(
    ("columns", "target", "widths"),
    [
        (None, "V4", (3, 4)),
        (None, "V1", (4,)),
        (None, "V4 ~ V1 + V2", (2, 3, 4)),
        ([0, 1, 2, 3], 3, (3, 4)),
        ([0, 1, 2, "y"], "y", (3, 4)),
        (["y", 0, 1, 2], "y", (3,)),
    ],
)
def test_an_array_of_another_width_is_refused(columns, target, widths):
    rows = np.arange(24.0).reshape(6, 4)
    schema, _ = encode_training(
        target, pd.DataFrame(rows, columns=columns) if columns else rows, CORELEARN_RULES, regression=True
    )
    for width in range(1, 7):
        if width in widths:
            assert encode_new(schema, np.ones((2, width)))[0].shape == (len(schema.attributes), 2)
        else:
            with pytest.raises(DataError, match=f"The array has {width} columns"):
                encode_new(schema, np.ones((2, width)))


@pytest.mark.parametrize("table", [pd.DataFrame, list])
def test_a_term_takes_new_numbers_as_text_as_a_plain_column_does(table):
    schema, _ = encode_training("y ~ log2(x)", {"x": [1.0, 2.0], "y": ["a", "b"]}, CORELEARN_RULES, regression=False)
    assert_array_equal(encode_new(schema, table([{"x": "8"}, {"x": 4}, {"x": None}]))[0], [[3, 2, NAN]])
    with pytest.raises(DataError, match="needs numbers, but the column 'x' holds 'many'"):
        encode_new(schema, table([{"x": "8"}, {"x": "many"}]))
