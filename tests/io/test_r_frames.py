"""parity_tests/test_r_tables.py holds the comparisons with R itself."""

from pathlib import Path

import pytest

import pycorelearn as cl
from pycorelearn.errors import DataError

CASES = Path(__file__).parents[1] / "cases"


def test_numbers_that_r_has_yet_to_write_as_text():
    assert cl.read_table(CASES / "as_character_na.rds")["code"].fillna("missing").tolist() == ["7", "missing", "100000"]


def test_a_descending_sequence():
    assert cl.read_table(CASES / "descending.rds")["rank"].tolist() == list(range(10, 0, -1))


@pytest.mark.parametrize("name", ["workspace_with_glm.RData", "workspace_with_raw.RData"])
def test_other_objects_in_a_workspace_are_passed_over(name):
    table = cl.read_table(CASES / name)
    assert list(table) == ["x", "y"]
    assert table.equals(cl.read_table(CASES / name, table="d"))


@pytest.mark.parametrize(("name", "column"), [("infinite_date.rds", "until"), ("list_column.rds", "tags")])
def test_a_column_is_refused_only_by_a_model_that_uses_it(name, column):
    table = cl.read_table(CASES / name)
    assert len(cl.CoreModel(f"y ~ . - {column}", table, "c45").predict(table, type="class")) == len(table)
    with pytest.raises(DataError, match=f"'{column}'"):
        cl.CoreModel("y ~ .", table, "c45")
