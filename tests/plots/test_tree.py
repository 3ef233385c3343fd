import itertools
import sys
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib import pyplot

import pycorelearn as cl
from pycorelearn.data.encode import WEKA_RULES, encode_training
from pycorelearn.plots.excerpt import excerpt
from pycorelearn.plots.tree import TreePicture
from pycorelearn.trees.splits import ALL_BRANCHES, SplitKind, Splits
from pycorelearn.trees.view import TreeView

pyplot.switch_backend("Agg")


@pytest.fixture(autouse=True)
def _close_figures():
    yield
    pyplot.close("all")


def wordy_schema():
    levels = [f"{'Word ' * (number % 8)}{number}" for number in range(30)]
    frame = pd.DataFrame({"Word " * length: pd.Categorical(levels) for length in range(1, 9)})
    return encode_training("y", frame.assign(y=["a", "b"] * 15), WEKA_RULES, regression=False)[0]


SCHEMA = wordy_schema()


def view_of(weights, children):
    """`children` has the first child and the number of children of each inner node."""
    numbers, rng = np.arange(len(weights)), np.random.default_rng(0)
    first, sizes = np.array([children.get(node, (0, 0)) for node in numbers]).T
    tests = {"kind": (sizes > 0) * SplitKind.EACH_LEVEL, "attribute": numbers % 8, "cut": numbers * 0.0}
    splits = Splits(**tests, first_child=first, n_children=sizes, missing_branch=np.full(len(sizes), ALL_BRANCHES))
    return TreeView(splits=splits, weight=np.array(weights), value=rng.dirichlet([1, 1], len(weights)))


def random_view(seed, n_splits, widest):
    rng, weights, children, leaves = np.random.default_rng(seed), [1000.0], {}, [0]
    for _ in range(n_splits):
        parent, shares = leaves.pop(rng.integers(len(leaves))), rng.dirichlet(np.ones(rng.integers(2, widest + 1)))
        children[parent] = len(weights), len(shares)
        leaves += range(len(weights), len(weights) + len(shares))
        weights += list(weights[parent] * shares)
    return view_of(weights, children), len(leaves)


def likeliest(probabilities):
    return probabilities.argmax(axis=1)


@given(st.integers(0, 99), st.integers(0, 40), st.sampled_from([2, 3, 30]), st.integers(1, 9), st.integers(2, 50))
def test_an_excerpt_fits_and_accounts_for_every_leaf_and_row(seed, n_splits, widest, max_depth, max_leaves):
    view, n_leaves = random_view(seed, n_splits, widest)
    parts = excerpt(view, SCHEMA, max_depth, max_leaves)
    ends = [part for part in parts if not part.children]
    assert len(ends) <= max_leaves
    assert max(part.depth for part in parts) <= max_depth
    assert sum(part.hidden_leaves or 1 for part in ends) == n_leaves
    assert sum(part.weight for part in ends) == pytest.approx(1000)
    if n_leaves <= max_leaves and n_splits <= max_depth:
        assert len(parts) == len(view.weight)


@pytest.mark.parametrize(("n_splits", "widest"), [(0, 2), (3, 3), (12, 2), (30, 25)])
def test_no_text_overlaps_another_or_leaves_the_picture(n_splits, widest):
    ax = TreePicture(random_view(1, n_splits, widest)[0], SCHEMA, likeliest, 8, 20).draw()
    boxes = [text.get_window_extent() for text in ax.texts]
    assert all(ax.figure.bbox.contains(*corner) for box in boxes for corner in box.corners())
    assert not any(one.padded(-1.5).overlaps(other) for one, other in itertools.combinations(boxes, 2))


def test_a_very_deep_tree_needs_no_recursion():
    weights = [5000.0, *(weight for level in range(5000) for weight in (1.0, 4999.0 - level))]
    view = view_of(weights, {2 * level: (2 * level + 1, 2) for level in range(5000)})
    assert "4,993 leaves" in TreePicture(view, SCHEMA, likeliest).svg()


@pytest.mark.parametrize("model", ["tree", "c45", "ctc", "regTree", "rf"])
def test_every_single_tree_is_drawn_also_in_a_notebook(mixed_table, model):
    data = mixed_table.rename(columns={"size": "<b>$x^$ & --></b>"})
    fit = cl.CoreModel("y", data.assign(y=(data.y == "yes") * 1.5) if model == "regTree" else data, model, seed=1)
    fit = fit.tree(0) if model == "rf" else fit
    assert len(fit.plot(data).texts) > 5
    pyplot.close("all")
    texts = [element.text for element in ElementTree.fromstring(fit._repr_svg_()).iter() if element.tag[-4:] == "text"]
    assert "<b>$x^$ & --></b>" in texts
    assert not pyplot.get_fignums()


def test_a_tree_shrinks_to_fit_given_axes(mixed_table):
    ax = pyplot.subplots(figsize=(2, 2))[1]
    assert cl.plot(cl.CoreModel("y", mixed_table, "tree"), ax=ax) is ax
    assert all(ax.bbox.contains(*corner) for text in ax.texts for corner in text.get_window_extent().corners())


def test_models_that_are_no_single_tree(mixed_table):
    forest, knn = cl.CoreModel("y", mixed_table, rfNoTrees=5), cl.CoreModel("y", mixed_table, "knn")
    assert forest._repr_svg_() is knn._repr_svg_() is None
    with pytest.warns(cl.CoreLearnWarning, match="max_depth has no effect"):
        assert cl.plot(forest, mixed_table, "outliers", max_depth=2).has_data()
    with pytest.raises(cl.CoreLearnError, match="cannot be drawn"):
        knn.plot()


def test_without_matplotlib(mixed_table, monkeypatch):
    tree = cl.CoreModel("y", mixed_table, "tree")
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    assert tree._repr_svg_() is None
    with pytest.raises(cl.CoreLearnError, match=r"extra \[plot\]"):
        tree.plot()
