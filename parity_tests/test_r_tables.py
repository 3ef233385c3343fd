"""Data frames in R's less usual forms of storage."""

import pandas as pd
import pytest

import pycorelearn as cl
from pycorelearn.errors import DataError


@pytest.fixture
def read(tmp_path):
    def read(answer):
        (tmp_path / "table.rda").write_bytes(bytes.fromhex(answer[0]))
        return cl.read_table(tmp_path / "table.rda")

    return read


@pytest.mark.parametrize("scipen", [0, 4, -2])
def test_deferred_strings_are_written_as_r_writes_them(ask_r, read, scipen):
    theirs = ask_r("deferred_strings", scipen=scipen)
    for name, column in read(theirs["file"]).items():
        assert column.astype(object).fillna("missing").tolist() == list(theirs[name]), name


def test_compact_and_wrapped_vectors(ask_r, read):
    assert read(ask_r("compact_vectors")["file"]).to_dict("list") == {
        "down": [3, 2, 1],
        "through_zero": [1, 0, -1],
        "large": [2**31 + 2, 2**31 + 1, 2**31],
        "sorted": [1, 2.5, 9],
        "text": ["3", "2", "1"],
        "days": list(pd.date_range("1970-01-01", periods=3)[::-1]),
    }


def test_nothing_else_in_a_workspace_blocks_its_data_frame(ask_r, read):
    for file in ask_r("crowded_workspace").values():
        assert read(file).to_dict("list") == {"x": [1.5, 2], "y": ["p", "q"]}


def test_an_odd_column_is_refused_only_by_a_model_that_uses_it(ask_r, read):
    table = read(ask_r("odd_columns")["file"])
    assert cl.CoreModel("y ~ x + scaled", table, "c45").predict(table, type="class").tolist() == list("ppqq")
    for name in ("matrix", "nested", "list", "bytes", "complex", "parts", "never"):
        with pytest.raises(DataError, match=f"'{name}'"):
            cl.CoreModel(f"y ~ x + {name}", table, "c45")
