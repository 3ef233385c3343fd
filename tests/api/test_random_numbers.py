"""The forms that `sample` takes and gives. Its draws are checked against R in the parity tests."""

import pandas as pd
import pytest

import pycorelearn as cl


def test_a_number_counts_from_one_and_a_range_from_zero():
    assert (cl.sample(10, seed=1) - 1).tolist() == cl.sample(range(10), seed=1).tolist()


def test_containers_keep_their_values():
    positions = cl.sample(range(3), seed=4)
    assert cl.sample(pd.Series([5, 6, 7], list("abc")), seed=4).index.tolist() == ["abc"[i] for i in positions]
    assert cl.sample([1, "b", 2.5], seed=4).tolist() == [[1, "b", 2.5][i] for i in positions]


@pytest.mark.parametrize(
    "call",
    [
        lambda: cl.sample(5, 6),
        lambda: cl.sample([], 1, replace=True),
        lambda: cl.sample("abc"),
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
