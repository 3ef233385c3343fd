import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pycorelearn as cl

ROWS = st.lists(st.tuples(*[st.sampled_from([-2.0, -1.0, -0.5, 0.0, np.nan])] * 2), min_size=1, max_size=12)


def slow_distance(row, other):
    return sum(0 if a != a and b != b else abs(a - b) for a, b in zip(row, other, strict=True))


@given(ROWS, ROWS, st.sampled_from([0, 0.5, 1.5, 100]), st.booleans())
def test_against_all_pairs(first, second, tolerance, once):
    equal = np.array([[slow_distance(row, other) <= tolerance for other in second] for row in first])
    expected = equal.any(axis=1).sum() if once else equal.sum()
    assert cl.noEqualRows(np.array(first), np.array(second), tolerance, once) == expected


def test_columns_match_by_name(mixed_table):
    table = mixed_table.assign(day=pd.date_range("2020-01-01", periods=120))
    assert cl.noEqualRows(table, table[table.columns[::-1]][:30]) == 30
    assert cl.noEqualRows(table, table.add_prefix("other ")[:30]) == 30
    assert cl.noEqualRows(table, table[:0]) == 0


@pytest.mark.parametrize(
    ("other", "message"),
    [
        ({"a": [1]}, "2 columns"),
        ({"a": ["1"], "b": [2]}, "holds numbers in data1"),
        ({"b": [1], "c": [2]}, "different places"),
        ({"a": [np.inf], "b": [2]}, "infinite"),
    ],
)
def test_tables_that_cannot_be_compared(other, message):
    with pytest.raises(cl.CoreLearnError, match=message):
        cl.noEqualRows({"a": [1], "b": [2]}, other)


def test_labels_match_by_value_and_times_need_the_same_kind_of_clock():
    assert cl.noEqualRows({"x": ["1", "2"]}, {"x": pd.Categorical([2, 3])}) == 1
    times = pd.to_datetime(["2020-01-01 09:00"])
    with pytest.raises(cl.CoreLearnError, match="time zone in only one"):
        cl.noEqualRows({"x": times}, {"x": times.tz_localize("Asia/Tokyo")})
