"""Probabilities from a C4.5 tree. A row with a missing value goes down every branch, by that branch's share."""

from typing import NamedTuple

import numpy as np

from pycorelearn._jit import Bools, Floats, Ints, kernel, read_only, routine
from pycorelearn._jobs import run_jobs
from pycorelearn.models.c45.tree import LEAF, MISSING, SMALL, TOTAL, Counts, Tests, branch_of, end_of_children, parents
from pycorelearn.trees.splits import ALL_BRANCHES, Splits
from pycorelearn.trees.view import TreeView

_ROWS_PER_BLOCK = 20_000
# A base tree's leaf without rows has no say. It keeps this much, which counts only where no tree has a say.
_FAINT = 1e-30


class NodePredictions(NamedTuple):
    probabilities: Floats  # [node, class]
    shares: Floats  # [node]: of a row that lacks the parent's attribute; an empty leaf gets none


def node_predictions(tests: Tests, counts: Counts, laplace: bool, empty: Bools | None = None) -> NodePredictions:
    """An `empty` leaf, by default any without rows, predicts from its parent's weights."""
    parent, empty = parents(tests), empty_leaves(tests, counts.own[:, TOTAL]) if empty is None else empty
    above, n_classes = counts.own[parent], counts.own.shape[1] - 1
    borrowed = np.where(counts.branch[:, [TOTAL]] > SMALL, counts.branch, above)
    weights = np.where(empty[:, None], borrowed, counts.own)
    totals = weights[:, [TOTAL]] + laplace * n_classes
    probabilities = _FAINT * (above[:, :TOTAL] + SMALL) / (above[:, [TOTAL]] + SMALL * n_classes)
    np.divide(weights[:, :TOTAL] + laplace, totals, out=probabilities, where=totals >= SMALL)
    shares = np.zeros(len(empty))
    np.divide(counts.branch[:, TOTAL], above[:, TOTAL], out=shares, where=~empty & (above[:, TOTAL] > 0))
    return NodePredictions(read_only(probabilities), read_only(shares))


def predict_rows(tests: Tests, by_node: NodePredictions, roots: Ints, values: Floats, threads: int) -> Floats:
    """The sum over the trees that start at these roots."""
    tests, values = Tests(*map(read_only, tests)), read_only(values)
    predicted = np.zeros((values.shape[1], by_node.probabilities.shape[1]))

    def predict_block(first: int) -> None:
        block = predicted[first : first + _ROWS_PER_BLOCK]
        stops = np.empty((len(block), 2), dtype=np.int64)
        for root in roots.tolist():
            if n_stops := _add_leaves(tests, by_node.probabilities, root, values, first, block, stops):
                _add_branches(tests, by_node, values, stops[:n_stops], predicted)

    blocks = range(0, len(predicted), _ROWS_PER_BLOCK)
    is_long = len(blocks) * len(roots) > 10
    list(run_jobs(predict_block, blocks, threads=threads if is_long else 1, unit="blocks", local=True))
    return predicted


def tree_view(tests: Tests, counts: Counts, by_node: NodePredictions, roots: Ints) -> TreeView:
    return TreeView(
        # The stored kinds of test have the numbers of SplitKind.
        splits=Splits(**tests._asdict(), missing_branch=np.full(len(tests.kind), ALL_BRANCHES), roots=roots),
        weight=counts.branch[:, TOTAL],
        value=by_node.probabilities,
        class_weights=counts.own[:, :TOTAL],
        missing_share=by_node.shares,
    )


def likeliest_classes(probabilities: Floats) -> Ints:
    """For each row, the first class that no later one clearly exceeds."""
    likeliest = np.zeros(len(probabilities), dtype=np.int64)
    _find_likeliest(read_only(probabilities), likeliest)
    return likeliest


@kernel
def _find_likeliest(probabilities: Floats, likeliest: Ints) -> None:
    for row in range(len(likeliest)):
        most = -1.0
        for label in range(probabilities.shape[1]):
            if probabilities[row, label] - most > SMALL:
                likeliest[row], most = label, probabilities[row, label]


def without_faint(probabilities: Floats) -> Floats:
    """With 0 for a class that only leaves without rows spoke for."""
    return np.where(probabilities < 1e10 * _FAINT, 0.0, probabilities)


def empty_leaves(tests: Tests, totals: Floats) -> Bools:
    return (tests.kind == LEAF) & (totals < SMALL)


@kernel
def _add_leaves(
    tests: Tests, probabilities: Floats, root: int, values: Floats, first_row: int, predicted: Floats, stops: Ints
) -> int:
    """For the rows that reach one leaf. `stops` gets each other row with its node; their number is returned."""
    n_stops = 0
    for i in range(len(predicted)):
        node = _next_stop(tests, root, values, first_row + i)
        if tests.kind[node] != LEAF:
            stops[n_stops, 0], stops[n_stops, 1], n_stops = first_row + i, node, n_stops + 1
            continue
        for label in range(predicted.shape[1]):
            predicted[i, label] += probabilities[node, label]
    return n_stops


@kernel
def _add_branches(tests: Tests, by_node: NodePredictions, values: Floats, stops: Ints, predicted: Floats) -> None:
    """As in Weka, the branches of each test that lacks its value are summed first: the last bit can settle a tie."""
    n_nodes, n_classes = len(tests.kind), predicted.shape[1]
    nodes, weights, levels = np.empty(n_nodes, dtype=np.int64), np.empty(n_nodes), np.empty(n_nodes, dtype=np.int64)
    sums = np.empty((n_nodes, n_classes))  # [level]: one for each such test above
    for i in range(len(stops)):
        row, nodes[0], weights[0], levels[0], n_waiting, level = stops[i, 0], stops[i, 1], 1.0, 0, 1, 0
        for label in range(n_classes):
            sums[0, label] = 0.0
        while n_waiting:
            n_waiting -= 1
            level = _sum_up(sums, level, levels[n_waiting])
            node, weight = _next_stop(tests, nodes[n_waiting], values, row), weights[n_waiting]
            if tests.kind[node] == LEAF:
                for label in range(n_classes):
                    sums[level, label] += weight * by_node.probabilities[node, label]
                continue
            level += 1
            for label in range(n_classes):
                sums[level, label] = 0.0
            for child in range(end_of_children(tests, node) - 1, tests.first_child[node] - 1, -1):
                if by_node.shares[child] > 0:
                    nodes[n_waiting], weights[n_waiting] = child, weight * by_node.shares[child]
                    levels[n_waiting], n_waiting = level, n_waiting + 1
        _sum_up(sums, level, 0)
        for label in range(n_classes):
            predicted[row, label] += sums[0, label]


@routine
def _next_stop(tests: Tests, node: int, values: Floats, row: int) -> int:
    """The row's leaf, or the first test on the way whose value it lacks."""
    at, column = np.uint64(node), np.uint64(row)  # unsigned, which spares each look-up the check for a negative index
    while tests.kind[at] != LEAF:
        branch = branch_of(tests.kind[at], tests.cut[at], values[np.uint64(tests.attribute[at]), column])
        if branch == MISSING:
            break
        at = np.uint64(tests.first_child[at] + branch)
    return int(np.int64(at))


@routine
def _sum_up(sums: Floats, level: int, wanted: int) -> int:
    for finished in range(level, wanted, -1):
        for label in range(sums.shape[1]):
            sums[finished - 1, label] += sums[finished, label]
    return wanted
