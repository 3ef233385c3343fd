import heapq

import numpy as np
import pandas as pd
import pytest

from pycorelearn.data.encode import CORELEARN_RULES, encode_training
from pycorelearn.data.table import Table
from pycorelearn.neighbours.differences import ramps_of
from pycorelearn.trees import blending
from pycorelearn.trees.fill_in import fill_in_values
from pycorelearn.trees.flat import check_trees
from pycorelearn.trees.fractional import WeightedRows
from pycorelearn.trees.growing import GrowingTree
from pycorelearn.trees.labels import branch_label
from pycorelearn.trees.nearest import Neighbourhood
from pycorelearn.trees.printing import Sideways
from pycorelearn.trees.single import Split, cut_back
from pycorelearn.trees.splits import Splits

NAN = np.nan


@pytest.fixture
def schema():
    frame = pd.DataFrame({"y": list("aba"), 'say "x"': [1.0, 2, 3], "colour": ["blue", "green\\", "red&lt;"]})
    return encode_training("y", frame, CORELEARN_RULES, regression=False)[0]


@pytest.fixture
def tree():
    table = table_of([[0, 1, 0], [1, 1, 9]], [3, 0])
    growing = GrowingTree(table, 0, 0.0, 0.0)
    for split in (Split(1, 2.5), Split(0, goes_left=np.array([False, True, True]))):
        growing.split(growing.take()[0], split, table.values[split.attribute])
    return growing.finish()


@pytest.fixture
def splits(tree):
    return Splits.of_binary(tree, missing_both_ways=True)


def table_of(values, n_levels, n_classes=2):
    values = np.array(values, dtype=float)
    return Table(values, np.array(n_levels), np.zeros(values.shape[1], np.int32), n_classes, values[:, :0])


def test_a_built_tree_is_intact_and_can_be_cut_back(tree, splits, schema):
    assert check_trees(tree, schema.n_levels) == 3
    assert splits.leaves() == [3, 4, 2]
    stump, former = cut_back(tree, np.arange(5) == 1, schema.n_levels)
    assert check_trees(stump, schema.n_levels) == 2
    assert former.tolist() == [0, 1, 2]


def test_the_text_lays_the_tree_on_its_side(tree, schema):
    assert Sideways(tree, (), schema).text().split("\n") == [
        *("          l0", "     f1", "          l1", " f0", "     l2", ""),
        *('f0: say "x" <= 2.500000', "f1: colour= (green\\ | red&lt;)", ""),
    ]


def test_labels_stay_text_in_dot(tree, schema):
    dot = Sideways(tree, (), schema).dot("name", ['"]; evil [', "two\nlines", "R&D"])
    for label in (r"say \"x\" <= 2.500000", r"colour= (green\\ | red&amp;lt;)", r"\"]; evil [", r"two\nlines", "R&D"):
        assert f'label = "{label}"]\n' in dot


def test_each_branch_answers_its_test(splits, schema):
    labels = [branch_label(splits, schema, node.parent, node.branch) for node in splits.walk() if node.depth]
    assert labels == ["<= 2.5", "in {green\\, red&lt;}", "= blue", "> 2.5"]


@pytest.mark.parametrize(("least", "right_rows"), [(0.05, [2, 4]), (0.25, [4])])
def test_a_missing_value_is_shared_like_the_known_ones(least, right_rows):
    table = table_of([[1, 1, NAN, 1, 5]], [0])
    growing = GrowingTree(table, 0, least, 0.0)
    growing.split(growing.take()[0], Split(0, 2.0), table.values[0])
    (_, left), (_, right) = growing.take(), growing.take()
    assert (left.rows.tolist(), left.weights.tolist(), left.weight) == ([0, 1, 2, 3], [1, 1, 0.75, 1], 3.75)
    assert right.rows.tolist() == right_rows


def predict_slowly(tree, weights, row, own, smoothing, node=0):
    if tree.attribute[node] < 0:
        return own[node]
    left, value = tree.link[node], row[tree.attribute[node]]
    sides = [left, left + 1] if np.isnan(value) else [left + (value > 2.5 if node == 0 else value == 0)]
    below = np.average([predict_slowly(tree, weights, row, own, smoothing, n) for n in sides], weights=weights[sides])
    return (weights[sides].sum() * below + smoothing * own[node]) / (weights[sides].sum() + smoothing)


@pytest.mark.parametrize("smoothing", [0, 3])
@pytest.mark.parametrize("n_rows", [0, 5, 60])
def test_new_rows_with_a_missing_value_go_both_ways(tree, monkeypatch, n_rows, smoothing):
    monkeypatch.setattr(blending, "_MOST_STEPS", 7)
    values = np.tile([[0, 1, NAN, 0, NAN], [1, 1, 1, 9, NAN]], 12)[:, :n_rows]
    weights, own = np.array([10.0, 7, 3, 2, 5]), 10.0 ** np.arange(5)
    by_node = blending.node_by_node(lambda node, rows: own[node] + rows)
    predicted = blending.predict_through(tree, blending.weigh_branches(tree, weights), values, by_node, smoothing)
    expected = [predict_slowly(tree, weights, row, own + i, smoothing) for i, row in enumerate(values.T)]
    assert predicted.tolist() == pytest.approx(expected, rel=1e-14)


@pytest.mark.parametrize(("n_classes", "level"), [(2, 1), (0, 0)])
def test_fill_ins_come_from_the_top_of_the_table(n_classes, level):
    table = table_of([[0, 0, 1, 1], [1, 4, 100, 100], [NAN, NAN, 2, 4]], [2, 0, 0], n_classes)
    node = WeightedRows(np.array([2, 3]), np.array([1.0, 0.5]), 1.5)
    node.rows.flags.writeable = node.weights.flags.writeable = False
    assert fill_in_values(table, node).tolist() == [level, 2, 3]


def nearest_slowly(table, new_row, k):
    """Distances by the definition, and a textbook heap that prefers the left child on ties."""
    ramps, heap = ramps_of(table.values, table.n_levels, 0.04, 0.1), []
    for row, values in enumerate(table.values.T):
        distance = 0.0
        for gap, equal, different in zip(abs(values - new_row), ramps.equal, ramps.different, strict=True):
            distance += 1 if gap >= different else max(gap - equal, 0) * (1 / (different - equal))
        heap.append((distance, row))

    def sink(at):
        while children := [child for child in (2 * at + 1, 2 * at + 2) if child < len(heap)]:
            (child,) = heapq.nsmallest(1, children, key=lambda child: heap[child][0])
            if heap[child][0] >= heap[at][0]:
                return
            heap[at], heap[child], at = heap[child], heap[at], child

    for at in reversed(range(len(heap) // 2)):
        sink(at)
    nearest = []
    for _ in range(k):
        heap[0], heap[-1] = heap[-1], heap[0]
        nearest.append(heap.pop()[1])
        sink(0)
    return nearest


@pytest.mark.parametrize(("n_numbers", "k"), [(1, 1), (2, 7), (25, 3), (25, 0)])
def test_neighbours_match_a_slow_search(n_numbers, k):
    random = np.random.default_rng(n_numbers)
    values = np.vstack([random.integers(3, size=310), random.normal(size=(n_numbers, 310))])
    table, new = table_of(values[:, :299], [3] + [0] * n_numbers), values[:, 299:]
    leaf = Neighbourhood(
        table.values, np.arange(299), np.zeros(len(values)), ramps_of(table.values, table.n_levels, 0.04, 0.1)
    )
    found = leaf.predict(new, k, lambda neighbours: neighbours.rows, threads=1)
    assert found.tolist() == [nearest_slowly(table, row, k or 299) for row in new.T]
