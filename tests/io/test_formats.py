"""Parquet, Feather, SPSS and Stata, and what holds for every format."""

import datetime
import gzip
import sys

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet
import pyreadstat
import pytest

import pycorelearn as cl
from pycorelearn.errors import DataError, OptionError
from pycorelearn.io import disk
from pycorelearn.io.tables import labelled

PLAIN = pd.DataFrame({"x": [1.5, np.nan, -999.0], "zip": [2.0, 1067.0, 2.0], "y": ["p", "q", "Zoë"]})
WRITERS = {
    "parquet": pd.DataFrame.to_parquet,
    "feather": pd.DataFrame.to_feather,
    "xlsx": lambda frame, path: frame.to_excel(path, index=False),
    "sav": pyreadstat.write_sav,
    "zsav": lambda frame, path: pyreadstat.write_sav(frame, path, compress=True),
    "dta": pyreadstat.write_dta,
}


@pytest.fixture(params=WRITERS)
def path(request, tmp_path):
    WRITERS[request.param](PLAIN, file := tmp_path / f"table.{request.param}")
    return file


def test_a_file_is_known_packed_or_misnamed(path):
    path.with_name("misnamed.csv.gz").write_bytes(gzip.compress(path.read_bytes()))
    for file in (path, path.with_name("misnamed.csv.gz")):
        pd.testing.assert_frame_equal(cl.read_table(file), PLAIN, check_dtype=False)


def test_an_option_that_makes_no_sense_is_an_error(path):
    with pytest.raises(OptionError, match="sep does not apply"):
        cl.read_table(path, sep=";")


def test_a_damaged_file_is_a_clear_error(path):
    whole = path.read_bytes()
    for damaged in (b"", b"x,y\n1,2\n", whole[:20], whole[: len(whole) // 2]):
        path.write_bytes(damaged)
        with pytest.raises(DataError, match="damaged"):
            cl.read_table(path)


def test_without_the_library_the_error_says_what_to_install(path, monkeypatch):
    for module in ("pyarrow", "python_calamine", "pyreadstat"):
        monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(DataError, match=r"pip install 'pycorelearn\[(parquet|excel|spss|stata)\]'"):
        cl.read_table(path)


@pytest.mark.parametrize("ending", ["parquet", "feather", "zsav"])
def test_the_size_limit_counts_unpacked_data(ending, tmp_path, monkeypatch):
    WRITERS[ending](pd.DataFrame({"x": np.zeros(20_000)}), file := tmp_path / f"zeros.{ending}")
    monkeypatch.setattr(disk, "MAX_FILE_BYTES", 100_000)
    with pytest.raises(DataError, match="would unpack to"):
        cl.read_table(file)


def test_a_text_that_many_rows_share_counts_for_each(tmp_path):
    shared = pa.DictionaryArray.from_arrays(np.zeros(100_000, np.int32), ["x" * 100_000])
    pa.parquet.write_table(pa.table({"a": shared}), tmp_path / "shared.parquet", store_schema=False)
    with pytest.raises(DataError, match="would unpack to 10,000,000,000"):
        cl.read_table(tmp_path / "shared.parquet")


@pytest.mark.parametrize("ending", ["parquet", "feather"])
def test_arrow_files_keep_their_types(ending, tmp_path, mixed_table):
    table = mixed_table.assign(day=pd.date_range("2024-01-01", periods=120), gaps=pd.array([1, None] * 60))
    WRITERS[ending](table.set_index("count"), file := tmp_path / f"table.{ending}")
    pd.testing.assert_frame_equal(cl.read_table(file), table, check_like=True)


@pytest.mark.parametrize("ending", ["sav", "dta"])
def test_value_labels_become_categories(ending, tmp_path):
    refused = 9 if ending == "sav" else "a"
    days = [datetime.date(2024, 1, 31), None, datetime.date(1950, 1, 1), None]
    table = pd.DataFrame({"y": [2, 1, refused, 2], "age": [30, 99, 41, refused], "job": [1, 2, 3, 1], "day": days})
    labels = {
        "y": {1: "yes", 2: "no", 3: "unused", refused: "refused"},
        "age": {99: "99 or more", refused: "refused"},
        "job": {1: "other", 2: "cook", 3: "other"},
    }
    missing = {"missing_ranges" if ending == "sav" else "missing_user_values": {"y": [refused], "age": [refused]}}
    file = tmp_path / f"survey.{ending}"
    WRITERS[ending](table.assign(note=["a", "", "b", "c"]), file, variable_value_labels=labels, **missing)
    with pytest.warns(cl.CoreLearnWarning, match="Only some values have labels in 'age',"):
        read = cl.read_table(file)
    assert read["y"].array.equals(pd.Categorical(["no", "yes", None, "no"], ["yes", "no", "unused"]))
    np.testing.assert_array_equal(read["age"], [30, 99, 41, np.nan])
    assert read["job"].tolist() == ["other (1)", "cook", "other (3)", "other (1)"]
    assert read["day"].dropna().tolist() == [pd.Timestamp("2024-01-31"), pd.Timestamp("1950-01-01")]
    assert read["note"].isna().tolist() == [False, True, False, False]
    assert cl.read_table(file, text="age")["age"].dropna().tolist() == ["30", "99 or more", "41"]


def test_an_ordinal_variable_is_ordered_even_with_labels_at_its_ends_only(tmp_path):
    declared = {"variable_value_labels": {"q": {1: "never", 5: "always"}}, "variable_measure": {"q": "ordinal"}}
    pyreadstat.write_sav(pd.DataFrame({"q": [5, 3, 1]}), tmp_path / "scale.sav", **declared)
    expected = pd.Categorical(["always", "3", "never"], ["never", "3", "always"], ordered=True)
    assert cl.read_table(tmp_path / "scale.sav")["q"].array.equals(expected)


def test_a_crash_of_the_library_is_an_error_like_any_other(tmp_path, monkeypatch):
    # Whether a given damaged file crashes it depends on what lies in memory, so the crash is staged.
    monkeypatch.setattr(labelled, "_READ", "import os, signal; os.kill(os.getpid(), signal.SIGTERM)")
    pyreadstat.write_sav(PLAIN, tmp_path / "table.sav")
    with pytest.raises(DataError, match=r"damaged.*crashed"):
        cl.read_table(tmp_path / "table.sav")


def test_parquet_keeps_long_ids_apart_and_codes_categorical(tmp_path):
    pa.parquet.write_table(pa.table({"id": [2**60 + 1, None, 2**60 + 2]}), file := tmp_path / "table.parquet")
    assert cl.read_table(file)["id"].dropna().tolist() == [2**60 + 1, 2**60 + 2]
    pd.DataFrame({"code": pd.Categorical([1, 2])}).to_parquet(file)
    assert cl.read_table(file)["code"].array.equals(pd.Categorical([1, 2]))
