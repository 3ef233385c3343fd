"""Binary trees as the attributes of ONNX's TreeEnsembleRegressor, with a target for each tree that names its leaf."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from pycorelearn._jit import Floats
from pycorelearn.errors import NotSupportedError
from pycorelearn.io.export.backend import BinaryTest, Value, distinct_leaves
from pycorelearn.trees.splits import SplitKind
from pycorelearn.trees.view import TreeView

_NODE_FIELDS = ("treeids", "nodeids", "modes", "featureids", "truenodeids", "falsenodeids", "missing_value_tracks_true")
_MOST_LEAVES = 2**24  # that a single float can number
_MOST_IN_A_PATH = 10_000  # comparisons: onnxruntime loads a tree by recursion, and crashes before 15,000
_MOST_BYTES, _BYTES_OF_A_NODE = 2**31, 40  # protobuf writes no larger file


class OnnxEnsemble(NamedTuple):
    # A value, and whether it is a level's code. A code goes in as -1 - code, since runtimes rewrite tests of small
    # positive numbers in ways of their own.
    features: list[tuple[Value, bool]]
    attributes: dict[str, tuple[Any, ...]]
    cuts: Floats  # [node]
    tables: list[Floats]  # [tree], each as [the tree's result, class]


def ensemble_of(view: TreeView, test_at: Callable[[int], BinaryTest]) -> OnnxEnsemble:
    _check_size(view, test_at)
    features: dict[tuple[Value, bool], int] = {}
    nodes: list[tuple[Any, ...]] = []
    leaves: list[tuple[int, int, float]] = []
    tables = []
    for tree, root in enumerate(view.splits.roots.tolist()):
        walked = list(view.splits.walk(tree))
        (distinct, places), spare = distinct_leaves(view, tree), 1 + max(each.number for each in walked) - root
        if len(distinct) > _MOST_LEAVES:
            raise NotSupportedError(f"A tree of more than {_MOST_LEAVES:,} leaves cannot be exported to ONNX.")
        tables.append(distinct)
        leaves += [(tree, end - root, float(place)) for end, place in places.items()]
        for node in walked:
            own = node.number - root
            if not node.children:
                nodes.append((tree, own, b"LEAF", 0, 0, 0, 0, 0.0))
                continue
            test = test_at(node.number)
            feature = features.setdefault((test.value, test.levels is not None), len(features))
            mode, branch, cuts = _comparisons(test)
            # A set of levels is a chain of tests, all of which lead to the same child.
            chain = [own, *range(spare, spare + len(cuts) - 1), node.children[1 - branch] - root]
            spare += len(cuts) - 1
            child, takes_gaps = node.children[branch] - root, int(node.missing_branch == branch)
            nodes += [
                (tree, chain[i], mode, feature, child, chain[i + 1], takes_gaps, cut) for i, cut in enumerate(cuts)
            ]
    *columns, all_cuts = zip(*nodes, strict=True)
    attributes: dict[str, Any] = {f"nodes_{name}": each for name, each in zip(_NODE_FIELDS, columns, strict=True)}
    trees, numbers, results = zip(*leaves, strict=True)
    attributes |= {"target_treeids": trees, "target_ids": trees, "target_nodeids": numbers, "target_weights": results}
    return OnnxEnsemble(list(features), attributes, np.array(all_cuts), tables)


def _check_size(view: TreeView, test_at: Callable[[int], BinaryTest]) -> None:
    splits = view.splits
    inner, comparisons = np.flatnonzero(splits.n_children), np.ones(len(splits.kind), dtype=np.int64)
    for node in np.flatnonzero(splits.kind == SplitKind.LEVEL_SET).tolist():
        comparisons[node] = len(_comparisons(test_at(node))[2])
    advice = "A test of a category takes a comparison for each level. Merge rare levels, or use rfAuto or SQL."
    if comparisons.sum() * _BYTES_OF_A_NODE + view.value.nbytes // 2 > _MOST_BYTES:
        raise NotSupportedError(f"The graph would pass ONNX's limit of 2 GiB. Use fewer or smaller trees. {advice}")
    nodes, in_path = np.intersect1d(splits.roots, inner), comparisons
    while len(nodes):
        children = splits.first_child[nodes, None] + np.arange(2)
        in_path[children] += in_path[nodes, None]
        nodes = children[splits.n_children[children] > 0]
    if in_path.max() > _MOST_IN_A_PATH:
        raise NotSupportedError(
            f"A tree is {in_path.max():,} comparisons deep, and onnxruntime crashes on much more than "
            f"{_MOST_IN_A_PATH:,}. Use shallower trees. {advice}"
        )


def _comparisons(test: BinaryTest) -> tuple[bytes, int, list[float]]:
    """A kind of comparison, the branch of the rows for which it holds with any of some numbers, and those numbers."""
    if test.levels is None:
        return b"BRANCH_LEQ", 0, [test.cut]
    branch = int(2 * test.levels.sum() > len(test.levels))
    return b"BRANCH_EQ", branch, (-1.0 - np.flatnonzero(test.levels != branch)).tolist() or [0.5]
