import itertools
import sys
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib import pyplot

import pycorelearn as cl
from pycorelearn.plots.excerpt import excerpt
from pycorelearn.plots.tree import TreePicture
from pycorelearn.trees.outline import OutlineNode

pyplot.switch_backend("Agg")


@pytest.fixture(autouse=True)
def _close_figures():
    yield
    pyplot.close("all")


def random_outline(seed, n_splits, widest):
    rng, nodes, leaves = np.random.default_rng(seed), [OutlineNode(-1, "", "a", 1000.0, (0.5, 0.5))], [0]
    for _ in range(n_splits):
        parent = leaves.pop(rng.integers(len(leaves)))
        for share in rng.dirichlet(np.ones(rng.integers(2, widest + 1))):
            leaves.append(len(nodes))
            words = ("Word " * rng.integers(1, 9) for _ in range(2))
            nodes.append(OutlineNode(parent, *words, nodes[parent].weight * share, (share, 1 - share)))
    return nodes, len(leaves)


@given(st.integers(0, 99), st.integers(0, 40), st.sampled_from([2, 3, 30]), st.integers(1, 9), st.integers(2, 50))
def test_an_excerpt_fits_and_accounts_for_every_leaf_and_row(seed, n_splits, widest, max_depth, max_leaves):
    nodes, n_leaves = random_outline(seed, n_splits, widest)
    parts = excerpt(nodes, max_depth, max_leaves)
    ends = [part for part in parts if not part.children]
    assert len(ends) <= max_leaves
    assert max(part.depth for part in parts) <= max_depth
    assert sum(part.hidden_leaves or 1 for part in ends) == n_leaves
    assert sum(part.node.weight for part in ends) == pytest.approx(1000)
    if n_leaves <= max_leaves and n_splits <= max_depth:
        assert len(parts) == len(nodes)


@pytest.mark.parametrize(("n_splits", "widest"), [(0, 2), (3, 3), (12, 2), (30, 25)])
def test_no_text_overlaps_another_or_leaves_the_picture(n_splits, widest):
    ax = TreePicture(excerpt(random_outline(1, n_splits, widest)[0], 8, 20), ["a", "b"]).draw()
    boxes = [text.get_window_extent() for text in ax.texts]
    assert all(ax.figure.bbox.contains(*corner) for box in boxes for corner in box.corners())
    assert not any(one.padded(-1.5).overlaps(other) for one, other in itertools.combinations(boxes, 2))


def test_a_very_deep_tree_needs_no_recursion():
    nodes = [OutlineNode(-1, "", "x", 5000.0)]
    for level in range(5000):
        nodes += [OutlineNode(2 * level, "<= 1", "1.5", 1.0), OutlineNode(2 * level, "> 1", "x", 4999.0 - level)]
    assert "4,993 leaves" in TreePicture(excerpt(nodes, 8, 40), []).svg()


@pytest.mark.parametrize("model", ["tree", "c45", "ctc", "regTree"])
def test_every_single_tree_is_drawn_also_in_a_notebook(mixed_table, model):
    data = mixed_table.rename(columns={"size": "<b>$x^$ & --></b>"})
    fit = cl.CoreModel("y", data.assign(y=(data.y == "yes") * 1.5) if model == "regTree" else data, model, seed=1)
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
