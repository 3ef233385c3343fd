"""The sparse class weights that counting and pruning work on."""

import tracemalloc

import numpy as np
import pandas as pd
import pytest

import pycorelearn as cl
from pycorelearn.models.c45 import sparse_counts
from pycorelearn.models.c45.tree import LEAF, TOTAL, branch_of


def table(n_rows, n_classes, gaps=0.0):
    rng = np.random.default_rng(1)
    labels = rng.integers(n_classes, size=n_rows)
    columns = pd.DataFrame(rng.normal(size=(n_classes, 4))[labels] + rng.normal(size=(n_rows, 4))).add_prefix("x")
    return columns.mask(rng.random(columns.shape) < gaps).assign(y=pd.Categorical(labels))


def test_each_node_has_the_weights_of_the_rows_that_reach_it():
    data, weights = table(600, 30), np.random.default_rng(1).uniform(0.5, 2, 600)
    fitted = cl.CoreModel("y", data, "c45", weights=weights).fitted
    tests, expected = fitted.tests, np.zeros_like(fitted.counts.own)
    for (*values, label), weight in zip(data.itertuples(index=False), weights, strict=True):
        node = 0
        expected[node, [label, TOTAL]] += weight
        while tests.kind[node] != LEAF:
            node = tests.first_child[node] + branch_of(tests.kind[node], tests.cut[node], values[tests.attribute[node]])
            expected[node, [label, TOTAL]] += weight
    for found in fitted.counts:
        np.testing.assert_allclose(found, expected, rtol=1e-12)


@pytest.mark.parametrize("gaps", [0, 0.2])
@pytest.mark.parametrize(
    ("model", "options"),
    [("c45", {}), ("c45", {"reducedErrorPruning": True}), ("ctc", {"noSamples": 3}), ("pctb", {"noSamples": 3})],
)
def test_a_pool_that_fills_up_again_and_again_changes_nothing(monkeypatch, model, options, gaps):
    data = table(400, 8, gaps)
    roomy = cl.CoreModel("y", data, model, **options)
    make_room = sparse_counts._empty_entries
    monkeypatch.setattr(sparse_counts, "_FIRST_ROOM", 0)
    monkeypatch.setattr(sparse_counts, "_empty_entries", lambda room, n_classes: make_room(room // 2, n_classes))
    cramped = cl.CoreModel("y", data, model, **options)
    assert cl.display(cramped) == cl.display(roomy)
    np.testing.assert_array_equal(cramped.fitted.view().class_weights, roomy.fitted.view().class_weights)


def test_only_the_finished_tree_has_a_weight_for_every_class_in_every_node():
    cl.CoreModel("y", table(50, 2), "c45")
    data = table(4000, 400)
    tracemalloc.start()
    try:
        counts = cl.CoreModel("y", data, "c45").fitted.counts
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 1.3 * (counts.own.nbytes + counts.branch.nbytes)
