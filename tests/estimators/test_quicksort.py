import numpy as np
import pytest

from pycorelearn.estimators.quicksort import quicksorted, select


@pytest.mark.parametrize("n_distinct", [1, 3, 10**6])
@pytest.mark.parametrize("size", [0, 1, 7, 8, 9, 100, 5000])
def test_gives_a_permutation_that_sorts(size, n_distinct):
    keys = np.random.default_rng(size).integers(n_distinct, size=size).astype(float)
    order = quicksorted(keys)
    assert np.array_equal(keys[order], np.sort(keys))
    assert np.array_equal(np.sort(order), np.arange(size))


def test_only_short_runs_of_equal_keys_keep_their_order():
    assert quicksorted(np.zeros(7)).tolist() == list(range(7))
    assert quicksorted(np.zeros(8)).tolist() == [5, 3, 6, 0, 4, 1, 2, 7]


@pytest.mark.parametrize("n_values", [1, 3, 1000])
def test_selection_agrees_with_sorting(n_values):
    for size in (1, 2, 8, 9, 50):
        keys, scratch = np.random.default_rng(size).integers(n_values, size=size) / 2, np.zeros((3, size + 1), np.int64)
        assert [select(keys.copy(), rank, scratch) for rank in range(size)] == sorted(keys)
