"""The grower against its slow twin, on constant, tied and missing values."""

from types import SimpleNamespace

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from pycorelearn.data.table import Table
from pycorelearn.models.c45 import tree
from pycorelearn.models.c45.growth.grower import grow
from pycorelearn.models.c45.sampling.samples import Samples
from tests.ctc.naive import NaiveGrower

COLUMNS = st.tuples(st.booleans(), st.sampled_from([1, 2, 3, 5, 14, 40]), st.sampled_from([0, 0, 0.1, 0.5, 1]))
CASES = {
    "seed": st.integers(0, 2**32),
    "columns": st.lists(COLUMNS, min_size=2, max_size=5),
    "min_leaf": st.sampled_from([1, 2, 2, 4, 0]),
    "binary": st.booleans(),
    "mdl_correction": st.booleans(),
}


def random_table(rng, columns):
    """Each column is given as whether it is nominal, its number of values, and its share of gaps."""
    n_rows, n_classes = rng.choice([3, 12, 30, 60, 150]), rng.integers(2, 5)
    values = np.array([rng.integers(n_values, size=n_rows) for _, n_values, _ in columns], dtype=float)
    target = np.where(rng.random(n_rows) < 0.7, values[:2].sum(axis=0) // 2, rng.integers(9, size=n_rows)) % n_classes
    values[rng.random(values.shape) < [[gaps] for *_, gaps in columns]] = np.nan
    n_levels = np.array([nominal * n_values for nominal, n_values, _ in columns])
    return Table(values, n_levels, target.astype(np.int32), int(n_classes), values[:, :0])


def nested(tests, node=0):
    if tests.kind[node] == tree.LEAF:
        return None
    children = range(tests.first_child[node], tests.first_child[node] + tests.n_children[node])
    cut = None if tests.kind[node] == tree.EACH_LEVEL else tests.cut[node]
    return tests.attribute[node], cut, [nested(tests, child) for child in children]


def assert_same_tree(table, samples, share_missing, min_leaf, binary, mdl_correction):
    options = SimpleNamespace(min_leaf=min_leaf, binary_splits=binary, mdl_correction=mdl_correction, threads=1)
    shifts = [0] * table.n_attributes
    fast = grow(table, shifts, Samples.of(samples), options, n_real=table.n_rows, share_missing=share_missing)
    weighted = [[(row, 1.0) for row in sample] for sample in samples]
    assert nested(fast) == NaiveGrower(table, min_leaf, binary, mdl_correction).grow(weighted, share_missing)


@settings(max_examples=200)
@given(**CASES)
def test_c45_grows_the_obvious_tree(seed, columns, **options):
    table = random_table(np.random.default_rng(seed), columns)
    assert_same_tree(table, [np.arange(table.n_rows)], share_missing=True, **options)


@settings(max_examples=200)
@given(n_samples=st.integers(2, 6), replace=st.booleans(), **CASES)
def test_samples_vote_as_if_each_searched_alone(n_samples, replace, seed, columns, **options):
    rng = np.random.default_rng(seed)
    table = random_table(rng, columns)
    samples = [rng.choice(table.n_rows, table.n_rows * 3 // 4, replace=replace) for _ in range(n_samples)]
    assert_same_tree(table, samples, share_missing=False, **options)
