"""The forms that `sample` takes and gives. Its draws are checked against R in the parity tests."""

import os
import subprocess
import sys

import pandas as pd
import pytest

import pycorelearn as cl


def test_a_number_counts_from_one_and_a_range_from_zero():
    assert (cl.sample(10, seed=1) - 1).tolist() == cl.sample(range(10), seed=1).tolist()


def test_containers_keep_their_values():
    positions = cl.sample(range(3), seed=4)
    assert cl.sample(pd.Series([5, 6, 7], list("abc")), seed=4).tolist() == [[5, 6, 7][i] for i in positions]
    assert cl.sample([1, "b", 2.5], seed=4).tolist() == [[1, "b", 2.5][i] for i in positions]


@pytest.mark.parametrize(
    "call",
    [
        lambda: cl.sample(5, 6),
        lambda: cl.sample([], 1, replace=True),
        lambda: cl.sample("abc"),
        lambda: cl.sample(pd.DataFrame({"x": [1, 2]})),
        lambda: cl.sample(3, 2, prob=[1, 0, 0]),
        lambda: cl.sample(3, prob=[1, -1, 1]),
        lambda: cl.runif(-1),
        lambda: cl.runif(1, 2, 1),
        lambda: cl.rnorm(1, sd=-1),
        lambda: cl.set_seed(None),
    ],
)
def test_impossible_draws(call):
    with pytest.raises(cl.CoreLearnError):
        call()


@pytest.mark.parametrize("dtype", ["int64", "Int64", "category", "str", "datetime64[ns, UTC]"])
def test_assigning_a_sample_shuffles_the_column(dtype):
    data = pd.DataFrame({"y": range(10)}, index=range(30, 10, -2)).astype(dtype)
    expected = data.iloc[cl.sample(range(10), seed=1)].set_axis(data.index)
    data["y"] = cl.sample(data["y"], seed=1)
    pd.testing.assert_frame_equal(data, expected)


FORKING = """
import os
import pycorelearn as cl

def two_workers():
    for _ in range(2):
        if not os.fork():
            print(cl.runif(1)[0], flush=True)
            os._exit(0)
        os.wait()

cl.runif(1)
two_workers()
cl.set_seed(1)
two_workers()
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_forked_workers_draw_their_own_numbers_unless_a_seed_was_set():
    printed = subprocess.run([sys.executable, "-c", FORKING], capture_output=True, check=True).stdout
    first, second, *seeded = map(float, printed.split())
    assert first != second
    assert seeded == [cl.runif(1, seed=1)[0]] * 2
