import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import pycorelearn as cl


@given(st.lists(st.integers(2, 30), min_size=1, max_size=5), st.integers(2, 12), st.integers(0, 99))
def test_every_class_and_the_whole_are_spread_evenly(sizes, k, seed):
    classes = np.random.default_rng(seed).permutation(np.repeat(np.arange(len(sizes)), sizes))
    folds = cl.cvGenStratified(classes, k, seed=seed)
    for rows in (folds, cl.cvGen(len(classes), k, seed=seed), *(folds[classes == c] for c in range(len(sizes)))):
        counts = np.bincount(rows, minlength=k + 1)
        assert counts[0] == 0
        assert np.ptp(counts[1:]) <= 1


def test_any_kind_of_column_gives_the_same_folds():
    labels = list("abcabcaab")
    expected = cl.cvGenStratified(labels, 3, seed=1)
    for column in (np.array(labels), pd.Series(labels, range(9, 0, -1)), pd.Categorical(labels), pl.Series(labels)):
        assert cl.cvGenStratified(column, 3, seed=1).tolist() == expected.tolist()


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: cl.cvGen(0, 3), "n must be"),
        (lambda: cl.cvGen(10, 2.5), "k must be"),
        (lambda: cl.cvGenStratified([], 2), "empty"),
        (lambda: cl.cvGenStratified(["a", None], 2), "missing in 1 of"),
        (lambda: cl.cvGenStratified(["a", 1], 2), "only numbers, only text"),
        (lambda: cl.gatherFromList([]), "one or more results"),
        (lambda: cl.gatherFromList([{"a": 1}, {"b": 1}]), "Only some"),
        (lambda: cl.classDataGen(0), "noInst"),
        (lambda: cl.classDataGen(5, t3=2), "t3 must be"),
        (lambda: cl.regDataGen(5, noise=np.nan), "noise must be"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(cl.CoreLearnError, match=message):
        call()


def test_gathering_matches_fields_by_name_and_keeps_matrices():
    results = [{"a": 1, "m": np.eye(2)}, {"m": np.ones((2, 2)), "a": 3.0}]
    gathered = cl.gatherFromList(results)
    assert gathered.a.tolist() == [1, 3]
    assert sum(gathered["m"]).tolist() == [[2, 1], [1, 2]]
    assert cl.gatherFromList(dict(zip("xy", results, strict=True))).a.to_dict() == {"x": 1, "y": 3}
