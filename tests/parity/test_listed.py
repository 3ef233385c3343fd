"""Which listed differences are named for a call."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import pycorelearn as cl
from pycorelearn.parity.differences import as_written, listed_for_model, listed_for_ranking
from pycorelearn.parity.listed import LISTED
from pycorelearn.parity.report import Quantity, Report, cautions_about

pytestmark = pytest.mark.filterwarnings("ignore::pycorelearn.CoreLearnWarning")

DATA = pd.DataFrame({"x": np.arange(1.0, 61), "z": np.arange(60.0) % 7, "c": list("abc") * 20, "y": list("ppq") * 20})


def test_the_table_has_the_rows_of_the_docs():
    """A new row under "Fixed in CORElearn" needs an entry in parity/listed.py."""
    page = (Path(__file__).parents[2] / "docs" / "differences.md").read_text("utf-8")
    fixed = page.partition("## Fixed in CORElearn")[2].partition("\n## ")[0]
    rows = [cell.replace(" †", "") for cell in re.findall(r"^\| (.+?) \|", fixed, re.M) if cell != "Where"]
    assert [difference.where for difference in LISTED] == rows
    assert len({difference.text for difference in LISTED}) == len(LISTED)


def named(formula="y", data=DATA, new=None, model="rf", **options):
    options = ({"maxThreads": 1} if model == "rf" else {}) | options
    fitted = cl.CoreModel(formula, data, model, seed=1, **options)
    return listed_for_model(fitted, data if new is None else new, as_written("CoreModel", formula, data, options))


@pytest.mark.parametrize(
    ("keywords", "words"),
    [
        ({"formula": "y ~ . - x"}, "the formula is followed"),
        ({"formula": "y ~ log(x) + z"}, "the formula is followed"),
        ({"new": DATA.assign(c=pd.Categorical(DATA["c"], list("cba")))}, "by position"),
        ({"new": DATA[DATA["c"] != "a"]}, "by position"),
        ({"new": DATA.replace({"c": {"c": "d"}})}, "an unseen level"),
        ({"data": DATA.assign(y=DATA["y"].mask(DATA["x"] < 3))}, "rows without a target"),
        ({"data": DATA.assign(id=[f"n{i}" for i in range(60)])}, "column of ids"),
        ({"data": DATA.replace({"c": {"b": "B"}})}, "locale"),
        ({"maxThreads": 0}, "one thread"),
        ({"rfNoTrees": 2}, "no tree left out"),
        ({"minNodeWeight": 3}, "minNodeWeight sets"),
        ({"model": "rfNear", "maxThreads": 1}, "rfNear"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_just_the_difference_that_applies_is_named(keywords, words):
    assert [words in text for text in named(**keywords)] == [True]


@pytest.mark.parametrize(
    "keywords", [{}, {"formula": "y ~ x + c"}, {"new": DATA[DATA["c"] != "c"]}, {"model": "tree"}, {"model": "knn"}]
)
def test_none_is_named_for_a_sound_call(keywords):
    assert named(**keywords) == []


@pytest.mark.parametrize(("leaves", "count"), [(5, 1), (1, 0)])
def test_the_lines_behind_a_score_are_named(leaves, count):
    written = as_written("attrEval", "x ~ z", DATA, {"estimator": "MAEofModel", "modelTypeReg": leaves})
    assert ["units" in text for text in listed_for_ranking(written, np.zeros(1))] == [True] * count


@pytest.mark.parametrize("reason", ["listed_differences", "cautions"])
def test_agreement_is_qualified(reason):
    agreeing = [Quantity("classes", 0, 0)]
    assert str(Report(agreeing)).endswith("The results are the same.")
    text = str(Report(agreeing, **{reason: ["a reason"]}))
    assert "a reason" in text
    assert "The results are the same" not in text


def test_another_build_gets_a_caution():
    assert cautions_about({"CORElearn": "1.57.3.1", "arithmetic": "plain"}) == []
    version, arithmetic = cautions_about({"CORElearn": "1.56.0", "arithmetic": "fused"})
    assert "1.56.0" in version
    assert "-ffp-contract=off" in arithmetic
