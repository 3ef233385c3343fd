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
from pycorelearn.io.tables import spss_stata as labelled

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


def test_missing_codes_and_text_columns(path):
    table = cl.read_table(path, na="-999", text="zip")
    assert (table["x"].isna().tolist(), table["zip"].tolist()) == ([False, True, True], ["2", "1067", "2"])


@pytest.mark.parametrize("option", [{"sep": ";"}, {"like": "R"}])
def test_an_option_of_another_format_is_passed_over(path, option):
    with pytest.warns(cl.CoreLearnWarning, match="(sep|like=R) has no effect"):
        assert cl.read_table(path, **option).equals(cl.read_table(path))


@pytest.mark.parametrize("option", [{"date_format": "%d/%m/%Y"}, {"decimal": ","}])
def test_an_option_is_not_passed_over_if_its_column_would_stay_text(tmp_path, option):
    pd.DataFrame({"date_format": ["31/01/2024", None], "decimal": ["1,5", "2"]}).to_parquet(path := tmp_path / "t.pq")
    (name,) = option
    with pytest.raises(OptionError, match=f"the column '{name}' would stay text"):
        cl.read_table(path, **option)
    with pytest.warns(cl.CoreLearnWarning, match="no effect"):
        assert cl.read_table(path, text=name, **option).shape == (2, 2)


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
    without = cl.read_table(file, na=["99", "2"])
    assert (without["age"].count(), without["job"].cat.categories.tolist()) == (2, ["other (1)", "other (3)"])


@pytest.mark.parametrize("seen", [[1, 2], ["cook", "clerk"]])
def test_a_model_gets_the_codes_or_the_labels_that_it_was_trained_on(seen, tmp_path):
    model = cl.CoreModel("y", pd.DataFrame({"job": seen * 10, "y": seen * 10}), "c45")
    labels = {name: {1: "cook", 2: "clerk"} for name in ("job", "y")}
    pyreadstat.write_sav(pd.DataFrame({"job": [1, 2], "y": [1, 2]}), tmp_path / "new.sav", variable_value_labels=labels)
    assert cl.read_table(tmp_path / "new.sav", like=model).to_dict("list") == {"job": seen, "y": seen}


def test_text_for_a_models_dates_may_need_their_format(tmp_path):
    model = cl.CoreModel("y", pd.DataFrame({"day": pd.date_range("2024-01-01", periods=4), "y": list("ppqq")}), "c45")
    pd.DataFrame({"day": ["01/02/2024"]}).to_parquet(file := tmp_path / "new.parquet")
    with pytest.raises(DataError, match="date_format"):
        cl.read_table(file, like=model)
    assert cl.read_table(file, like=model, date_format="%d/%m/%Y")["day"][0] == pd.Timestamp("2024-02-01")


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
