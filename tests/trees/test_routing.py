import numpy as np
import pytest

from pycorelearn._jit import read_only
from pycorelearn.trees.flat import LEAF, empty_trees, join_trees
from pycorelearn.trees.routing import BLOCK, add_leaf_values, find_leaves

N_NUMBERS, N_LEVELS = 3, 8  # the one category comes after the numbers


def random_rows(rng, n_rows):
    values = np.vstack([rng.integers(0, 50, (N_NUMBERS, n_rows)), rng.integers(0, N_LEVELS, n_rows)]).astype(float)
    values[rng.random(values.shape) < 0.02] = np.nan
    return read_only(values)


def random_tree(rng, n_splits, chain):
    """In a chain, each split sheds a few rows or none, to either side, as MDL's do."""
    tree, leaves, last = empty_trees(2 * n_splits + 1, n_splits), [0], 0
    for split in range(n_splits):
        node, left = last if chain else rng.choice(leaves), 2 * split + 1
        leaves = [*(each for each in leaves if each != node), left, left + 1]
        nominal, stays_right = rng.random() < (0.002 if chain else 0.2), rng.integers(2)
        tree.attribute[node] = N_NUMBERS if nominal else rng.integers(N_NUMBERS)
        at_an_end = rng.integers(-1, 1) if stays_right else rng.integers(48, 50)
        tree.threshold[node] = np.nan if nominal else at_an_end if chain else rng.integers(50)
        tree.missing_left[node] = not stays_right if chain else rng.integers(2)
        tree.link[node], tree.level_start[node], tree.level_bits[split] = left, split, rng.integers(256)
        last = left + stays_right
    tree.attribute[leaves], tree.link[leaves] = LEAF, np.arange(len(leaves))
    tree.roots[1] = len(tree.link)
    return tree


def walk(trees, tree, values):
    leaves, waiting = np.empty(values.shape[1], dtype=int), [(trees.roots[tree], np.arange(values.shape[1]))]
    for node, rows in waiting:
        if trees.attribute[node] == LEAF:
            leaves[rows] = trees.link[node]
            continue
        value, threshold = values[trees.attribute[node], rows], trees.threshold[node]
        left_levels = np.flatnonzero(np.unpackbits(trees.level_bits[trees.level_start[node]], bitorder="little"))
        left = np.isin(value, left_levels) if np.isnan(threshold) else value <= threshold
        left = np.where(np.isnan(value), trees.missing_left[node], left)
        waiting += [(trees.link[node], rows[left]), (trees.link[node] + 1, rows[~left])]
    return leaves


@pytest.fixture(scope="module")
def trees():
    rng = np.random.default_rng(0)
    shapes = [(0, False), (1, False), *[(150, False)] * 6, *[(400, True)] * 3]
    return join_trees([random_tree(rng, *shape) for shape in shapes])


@pytest.mark.parametrize("n_rows", [0, 1, 4, 63, 64, 1000, BLOCK + 70])
@pytest.mark.parametrize("share", [1, 0.37, 0.21, 0.1])
def test_any_rows_reach_the_leaves_of_a_plain_walk(trees, n_rows, share):
    rng = np.random.default_rng(n_rows)
    values = random_rows(rng, round(n_rows / share))
    rows = np.sort(rng.choice(values.shape[1], n_rows, replace=False))
    for tree in range(len(trees.roots) - 1):
        np.testing.assert_array_equal(find_leaves(trees, tree, values, rows), walk(trees, tree, values[:, rows]))


@pytest.mark.parametrize("n_classes", [1, 2, 5])
def test_leaf_values_are_added_tree_by_tree(trees, n_classes):
    rng = np.random.default_rng(n_classes)
    values, rows = random_rows(rng, BLOCK + 200), np.arange(100, BLOCK + 200)
    leaf_values = read_only(rng.random((np.count_nonzero(trees.attribute == LEAF), n_classes)))
    sums = np.zeros((len(rows), n_classes))
    add_leaf_values(trees, leaf_values, values, rows, sums)
    expected = sum(leaf_values[walk(trees, tree, values[:, rows])] for tree in range(len(trees.roots) - 1))
    np.testing.assert_array_equal(sums, expected)
