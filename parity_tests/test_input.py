"""Columns that CORElearn takes for what they are not."""

import pandas as pd
import pytest

import pycorelearn as cl
from pycorelearn.parity.frames import frames_for_r


def test_ids_and_prices(ask_r):
    code = pd.Categorical(["2", "1"] * 20, ["2", "1"])
    data = pd.DataFrame(
        {"id": [f"p{i}" for i in range(40)], "price": range(40), "code": code, "y": ["two", "one"] * 20}
    )
    theirs = ask_r("misread_columns", data=data)

    assert theirs["id_score"] == pytest.approx([1])
    with pytest.warns(cl.CoreLearnWarning, match="left out: 'id'"):
        assert cl.attrEval("y ~ id + code", data, "InfGain").index.tolist() == ["code"]

    assert theirs["n_classes"].tolist() == [40]
    with pytest.raises(cl.CoreLearnError, match="amount"):
        cl.CoreModel("price ~ code", data, "bayes")


def test_a_parity_run_gives_r_our_order_of_text_and_no_ids():
    data = pd.DataFrame({"id": [f"p{i}" for i in range(40)], "y": ["Legit", "fraud"] * 20})
    for_r = frames_for_r("y", data, data, regression=False)[0]
    assert for_r["x1"].isna().all()
    assert for_r["y"].cat.codes[:2].tolist() == [1, 0]
