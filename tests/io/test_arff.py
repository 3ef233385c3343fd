from datetime import datetime
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pycorelearn as cl
from pycorelearn.data import java_dates
from pycorelearn.data.java_dates import DatePattern
from pycorelearn.errors import CoreLearnError, DataError, NotSupportedError
from pycorelearn.io.tables.arff import reader as arff
from pycorelearn.io.tables.arff.reader import parse_arff

CASES = Path(__file__).parents[1] / "cases"
HEADER = "@relation r\n@attribute x numeric\n@attribute c {b,a,unused}\n@data\n"
EVERYTHING = r"""% a comment
@RELATION 'all of it'

@attribute "the size" REAL [0, 10] % a range, which Weka ignores
@attribute colour{z, 'a,b', "it's", '?', '', 'tab\there', größe}
@attribute note string
@attribute when date "dd/MM/yyyy HH:mm"
@data
1.5,z,'50\% off',"02/01/2020 10:30"
? , '?' , ? , ?
-2e3 'tab\there' "\101\\" '31/12/1969 23:59' {1.0}
{1 größe}
"""


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_reads_every_kind_of_value(newline):
    frame = parse_arff("\ufeff" + EVERYTHING.replace("\n", newline))
    assert list(frame.columns) == ["the size", "colour", "note", "when"]
    np.testing.assert_array_equal(frame["the size"], [1.5, np.nan, -2000, 0])
    assert list(frame.colour.cat.categories) == ["z", "a,b", "it's", "?", "", "tab\there", "größe"]
    assert list(frame.colour) == ["z", "?", "tab\there", "größe"]
    assert list(frame.note.fillna("missing")) == ["50% off", "missing", "A\\", ""]
    assert list(frame.when) == list(pd.to_datetime(["2020-01-02 10:30", None, "1969-12-31 23:59", "1970-01-01 00:00"]))


def test_a_sparse_row_leaves_out_zeros_and_first_values():
    frame = parse_arff(HEADER + "{}\n{0 2, 1 a}\n{0 ?} {1}\n")
    np.testing.assert_array_equal(frame.x, [0, 2, np.nan])
    assert list(frame.c) == ["b", "a", "b"]
    assert frame.attrs[arff.SPARSE]


def test_a_file_may_have_no_rows():
    frame = parse_arff(HEADER)
    assert frame.shape == (0, 2)
    assert list(frame.c.cat.categories) == ["b", "a", "unused"]


def test_rows_are_joined_across_blocks(monkeypatch):
    monkeypatch.setattr(arff, "_CELLS_PER_BLOCK", 4)
    assert list(parse_arff(HEADER + "".join(f"{i}d,a\n" for i in range(10))).x) == list(range(10))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "line 1: the file must start with @relation"),
        ("@relation r\n@data\n", "line 2: expected @attribute,"),
        ("@relation r\n@attribute x real\n", "line 2: the file ends before @data"),
        ("@relation r\n@attribute x\n", "line 2: an attribute needs a name and a type"),
        ("@relation r\n@attribute x relational\n", "line 2: the type 'relational'"),
        ("@relation r\n@attribute x {a,b\n", "line 2: the list of values is not closed"),
        ("@relation r\n@attribute x {a,a}\n", "line 2: the value 'a' is declared twice"),
        ("@relation r\n@attribute x real\n\n@attribute x real\n", "line 4: the attribute 'x' is declared twice"),
        ("@relation r\n@attribute x date qq\n", "line 2: the date pattern 'qq'"),
        ("@relation r\n@attribute x date yyyy-MM-dd\n@data\n2021-02-30\n", "line 4: '2021-02-30' in 'x' is not a date"),
        (HEADER + "1,a\n%\n1\n", "line 7: expected 2 values, but found 1"),
        (HEADER + "1,a,a\n", "line 5: expected 2 values, but found 3"),
        (HEADER + "1,a\n1_0,a\n", "line 6: '1_0' in 'x' is not a number"),
        (HEADER + "1,q\n", "line 5: 'q' in 'c' is not one of its declared values"),
        (HEADER + "1,'a\n", "line 5: the quotation"),
        (HEADER + "{1 a, 0 1}\n", "line 5: the indices must rise"),
        (HEADER + "{2 a}\n", "line 5: the indices must rise"),
        (HEADER + "{0 1\n", "line 5: a brace"),
        (HEADER + "1,a,{x}\n", "line 5: the row weight 'x'"),
    ],
)
def test_a_malformed_file_is_refused_with_its_line(text, message):
    with pytest.raises(DataError, match=message):
        parse_arff(text)


@pytest.mark.parametrize(("row", "weight"), [("1,a,{2}", 2), ("{0 1, 1 a}, {0.5}", 0.5), ("1,a {0}", 0)])
def test_row_weights_are_the_first_column(row, weight):
    table = parse_arff(HEADER + "1,a\n" + row)
    assert table.iloc[:, 0].to_dict() == table["(weights)"].to_dict() == {0: 1, 1: weight}
    assert table.iloc[:, 1:].equals(parse_arff(HEADER + "1,a\n1,a,{1}"))


@pytest.mark.parametrize("weight", ["-1", "NaN", "Infinity"])
def test_a_weight_that_no_row_can_have_is_refused(weight):
    with pytest.raises(DataError, match=r"line 5: the row weight .* 0 or more"):
        parse_arff(f"{HEADER}1,a,{{{weight}}}")


def test_a_sparse_file_cannot_stand_for_a_huge_table():
    header = "@relation r\n" + "".join(f"@attribute a{i} real\n" for i in range(10_000))
    with pytest.raises(DataError, match="limit"):
        parse_arff(header + "@data\n" + "{}\n" * 30_000)


@pytest.mark.parametrize(
    ("pattern", "text", "meant"),
    [
        ("yyyy-MM-dd'T'HH:mm:ss", "2001-04-03T12:12:12", "2001-04-03 12:12:12"),
        ("yyyyMMddHHmmssSSS", "20010403121212045", "2001-04-03 12:12:12.045"),
        ("EEE, d MMM ''yy h:mm a", "Tue, 3 Apr '01 12:08 AM", "2001-04-03 00:08"),
        ("MMMM yyyy 'o''clock' Z", "April 1999 o'clock +0000", "1999-04-01"),
        ("yyyy/DDD", "2020/060", "2020-02-29"),
    ],
)
def test_dates_are_read_and_written_as_java_does(pattern, text, meant):
    milliseconds = pd.Timestamp(meant).value // 10**6
    assert DatePattern(pattern).parse(text) == milliseconds
    assert DatePattern(pattern).format(milliseconds) == text


def test_a_zone_is_taken_off():
    assert DatePattern("HH:mmXXX").parse("03:00+02:30") == 30 * 60_000


_PIECES = ["{", "}", ",", " ", "\n", "'", '"', "\\", "%", "?", "0", "9" * 30, "-", "e", "date", "@data", "\0", "y", "²"]


@settings(max_examples=4 * settings().max_examples)
@given(st.lists(st.tuples(st.integers(0, len(EVERYTHING)), st.integers(0, 6), st.sampled_from(_PIECES)), max_size=3))
def test_a_damaged_file_gives_a_table_or_our_own_error(edits):
    text = EVERYTHING
    for start, length, piece in edits:
        text = text[:start] + piece + text[start + length :]
    try:
        outcome = parse_arff(text)
    except CoreLearnError as error:
        outcome = str(error)
    assert isinstance(outcome, pd.DataFrame) or (outcome.startswith("ARFF line") and "\n" not in outcome)


def test_attribute_weights_are_refused_as_in_j48():
    with pytest.raises(NotSupportedError, match=r"line 2: the attribute has the weight 2\.5"):
        cl.read_table(CASES / "attribute_weight.arff")
    for kind in ("{a,b}", "string", "date yyyy"):
        with pytest.raises(NotSupportedError, match="attribute weights"):
            parse_arff(f"@relation r\n@attribute x {kind} {{2}}\n@data\n")
        assert parse_arff(f"@relation r\n@attribute x {kind} {{1.0}}\n@attribute y {{2}}\n@data\n").shape == (0, 2)


def test_a_year_of_two_digits_is_at_most_80_years_back(monkeypatch):
    monkeypatch.setattr(java_dates, "_now", lambda: datetime(2026, 6, 15))
    assert cl.read_table(CASES / "two_digit_year.arff").a.dt.year.tolist() == [1948, 1960] * 3
    dates = parse_arff("@relation r\n@attribute a date dd/MM/yy\n@data\n14/06/46\n16/06/46\n29/02/00\n").a
    assert dates.dt.year.tolist() == [2046, 1946, 2000]


def test_named_zones_give_wekas_instants():
    table = cl.read_table(CASES / "time_zone.arff")
    assert table.a.tolist() == [pd.Timestamp("2024-01-01 09:00Z"), pd.Timestamp("2024-01-02 15:00Z")] * 3
    as_weka_writes = DatePattern(table.attrs[arff.DATE_PATTERNS]["a"]).format(table.a[0].value // 10**6)
    assert as_weka_writes == "Mon Jan 01 04:00:00 EST 2024"


@pytest.mark.parametrize(("zone", "hours"), [("CEST", 2), ("bst", 1), ("Pacific Daylight Time", -7), ("GMT-03:00", -3)])
def test_the_name_of_a_zone_settles_summer_time(zone, hours):
    assert DatePattern("yyyy z").parse(f"2024 {zone}") == DatePattern("yyyy").parse("2024") - hours * 3_600_000
