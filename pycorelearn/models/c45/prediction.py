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
# A branch that a row has yet to go down. Its level is the number of tests above it whose value the row lacks.
_WAITING = np.dtype([("node", np.int64), ("weight", np.float64), ("level", np.int64)])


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
        waiting, sums = np.empty(len(tests.kind), dtype=_WAITING), np.empty(by_node.probabilities.shape)
        for root in roots.tolist():
            _predict(tests, by_node, root, values, first, waiting, sums, predicted[first : first + _ROWS_PER_BLOCK])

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
    likeliest, most = np.zeros(len(probabilities), dtype=np.int64), np.full(len(probabilities), -1.0)
    for label, column in enumerate(probabilities.T):
        ahead = column - most > SMALL
        likeliest, most = np.maximum(likeliest, label * ahead), np.where(ahead, column, most)
    return likeliest


def without_faint(probabilities: Floats) -> Floats:
    """With 0 for a class that only leaves without rows spoke for."""
    return np.where(probabilities < 1e10 * _FAINT, 0.0, probabilities)


def empty_leaves(tests: Tests, totals: Floats) -> Bools:
    return (tests.kind == LEAF) & (totals < SMALL)


@kernel
def _predict(
    tests: Tests,
    by_node: NodePredictions,
    root: int,
    values: Floats,
    first_row: int,
    waiting: np.ndarray,
    sums: Floats,
    predicted: Floats,
) -> None:
    for i in range(len(predicted)):
        node = _next_stop(tests, root, values, first_row + i)
        found = by_node.probabilities[node]
        if tests.kind[node] != LEAF:
            _sum_over_branches(tests, by_node, node, values, first_row + i, waiting, sums)
            found = sums[0]
        for label in range(len(found)):
            predicted[i, label] += found[label]


@routine
def _sum_over_branches(
    tests: Tests, by_node: NodePredictions, top: int, values: Floats, row: int, waiting: np.ndarray, sums: Floats
) -> None:
    """Into `sums[0]`. As in Weka, each level has a sum of its own, since the last bit can settle a tie."""
    waiting[0]["node"], waiting[0]["weight"], waiting[0]["level"], n_waiting, level = top, 1.0, 0, 1, 0
    for label in range(sums.shape[1]):
        sums[0, label] = 0.0
    while n_waiting:
        n_waiting -= 1
        level = _sum_up(sums, level, waiting[n_waiting]["level"])
        node, weight = _next_stop(tests, waiting[n_waiting]["node"], values, row), waiting[n_waiting]["weight"]
        if tests.kind[node] == LEAF:
            for label in range(sums.shape[1]):
                sums[level, label] += weight * by_node.probabilities[node, label]
            continue
        level += 1
        for label in range(sums.shape[1]):
            sums[level, label] = 0.0
        for child in range(end_of_children(tests, node) - 1, tests.first_child[node] - 1, -1):
            if by_node.shares[child] > 0:
                branch, n_waiting = waiting[n_waiting], n_waiting + 1
                branch["node"], branch["weight"], branch["level"] = child, weight * by_node.shares[child], level
    _sum_up(sums, level, int(np.int64(0)))


@routine
def _next_stop(tests: Tests, node: int, values: Floats, row: int) -> int:
    """The row's leaf, or the first test on the way whose value it lacks."""
    while tests.kind[node] != LEAF:
        branch = branch_of(tests.kind[node], tests.cut[node], values[tests.attribute[node], row])
        if branch == MISSING:
            break
        node = tests.first_child[node] + branch
    return node


@routine
def _sum_up(sums: Floats, level: int, wanted: int) -> int:
    for finished in range(level, wanted, -1):
        for label in range(sums.shape[1]):
            sums[finished - 1, label] += sums[finished, label]
    return wanted
