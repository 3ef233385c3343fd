"""The generated data sets, and the place in R's random stream that they leave."""

import numpy as np
import pandas as pd
import pytest

import pycorelearn as cl

CASES = [
    ("classDataGen", {"noInst": 60}),
    ("classDataGen", {"noInst": 1}),
    ("classDataGen", {"noInst": 60, "t1": 0.4, "t2": 0.6, "t3": 0.8, "t4": 0.05, "p1": 0.2, "classNoise": 0.3}),
    ("classDataGen", {"noInst": 10, "p1": 1, "t4": 0}),
    ("regDataGen", {"noInst": 60}),
    ("regDataGen", {"noInst": 1}),
    ("regDataGen", {"noInst": 40, "t1": 0.3, "t2": 4, "noise": 2}),
    *(("ordDataGen", {"noInst": n}) for n in (1, 2, 3, 4, 5, 7, 15, 100, 333)),
    ("ordDataGen", {"noInst": 200, "classNoise": 0.3}),
]


@pytest.mark.parametrize(("function", "arguments"), CASES)
def test_same_table(ask_r, function, arguments):
    theirs = ask_r("after_seed", seed=11, f=function, arguments=arguments)
    cl.set_seed(11)
    ours = getattr(cl, function)(**arguments)
    assert cl.runif(1) == theirs["next_draw"]
    assert list(ours) == list(theirs["value"])
    for name, column in theirs["value"].items():
        if isinstance(ours[name].dtype, pd.CategoricalDtype):
            assert ours[name].tolist() == column.tolist()
        else:
            np.testing.assert_allclose(ours[name], column, rtol=0, atol=1e-12)


@pytest.mark.parametrize("once", [True, False])
@pytest.mark.parametrize("tolerance", [0, 1e-5, 0.75, 2.25])
def test_equal_rows(ask_r, tolerance, once):
    first, second = (cl.classDataGen(150, seed=seed)[["a1", "a3", "x1"]] for seed in (1, 2))
    for table in (first, second):
        table["x1"] = (table.x1 * 2).round().where(table.x1 < 1.2) / 2
        # CORElearn fills gaps with a little more than the largest value, which a wide tolerance would reach.
        table["largest"] = 100.0
    theirs = ask_r("equal_rows", data1=first, data2=second, tolerance=tolerance, countOnce=once)
    assert cl.noEqualRows(first, second, tolerance, once) == theirs > 0


def test_equal_rows_compare_labels_and_not_their_positions(ask_r):
    first, second = (pd.DataFrame({"x": pd.Categorical(labels)}) for labels in (["a", "b"], ["c", "d"]))
    assert ask_r("equal_rows", data1=first, data2=second) == 2
    assert cl.noEqualRows(first, second) == 0
