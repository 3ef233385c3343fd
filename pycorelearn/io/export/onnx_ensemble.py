"""Binary trees as the attributes of ONNX's TreeEnsembleRegressor, with a target for each tree that names its leaf."""

import itertools
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from pycorelearn._jit import Floats
from pycorelearn.errors import NotSupportedError
from pycorelearn.io.export.backend import BinaryTest, Value, distinct_leaves
from pycorelearn.trees.splits import Node, SplitKind
from pycorelearn.trees.view import TreeView

_NODE_FIELDS = ("treeids", "nodeids", "modes", "featureids", "truenodeids", "falsenodeids", "missing_value_tracks_true")
_MOST_LEAVES = 2**24  # that a single float can number
_MOST_IN_A_PATH = 5000  # comparisons: onnxruntime loads a tree by recursion, and crashes before 15,000
_MOST_BYTES, _BYTES_OF_A_NODE = 2**31, 40  # protobuf writes no larger file


class OnnxEnsemble(NamedTuple):
    """A deep tree is cut into parts, each a tree to ONNX. Where one leads to part n, its result is -n."""

    # A value, and whether it is a level's code. A code goes in as -1 - code, since runtimes rewrite tests of small
    # positive numbers in ways of their own.
    features: list[tuple[Value, bool]]
    attributes: dict[str, tuple[Any, ...]]
    cuts: Floats  # [node]
    tables: dict[int, Floats]  # by a tree's first part, as [the tree's result, class]
    above: dict[int, int]  # for each other part, the earlier one that leads to it


class _Comparisons(NamedTuple):
    mode: bytes
    branch: int  # of the rows for which it holds with any of the cuts
    cuts: list[float]


def ensemble_of(view: TreeView, test_at: Callable[[int], BinaryTest]) -> OnnxEnsemble:
    lengths, features = _chain_lengths(view, test_at), dict[tuple[Value, bool], int]()
    parts: list[list[tuple[Any, ...]]] = []
    leaves: list[tuple[int, int, float]] = []
    tables, above = {}, {}
    for tree, root in enumerate(view.splits.roots.tolist()):
        walked = list(view.splits.walk(tree))
        (distinct, places), spare = distinct_leaves(view, tree), 1 + max(each.number for each in walked) - root
        if len(distinct) > _MOST_LEAVES:
            raise NotSupportedError(f"A tree of more than {_MOST_LEAVES:,} leaves cannot be exported to ONNX.")
        tables[len(parts)], tops, part_of = distinct, _tops_of_parts(walked, lengths), {-1: len(parts)}
        parts.append([])
        for node in walked:
            own, part = node.number - root, part_of[node.parent]
            if node.number in tops or not node.children:
                parts[part].append((part, own, b"LEAF", 0, 0, 0, 0, 0.0))
                leaves.append((part, own, float(places.get(node.number, -len(parts)))))
            if node.number in tops:
                above[len(parts)], part = part, len(parts)
                parts.append([])
            if not node.children:
                continue
            test, part_of[node.number] = test_at(node.number), part
            feature = features.setdefault((test.value, test.levels is not None), len(features))
            mode, branch, cuts = _comparisons(test)
            # A set of levels is a chain of tests, all of which lead to the same child.
            chain = [own, *range(spare, spare + len(cuts) - 1), node.children[1 - branch] - root]
            spare += len(cuts) - 1
            child, takes_gaps = node.children[branch] - root, int(node.missing_branch == branch)
            parts[part] += [
                (part, chain[i], mode, feature, child, chain[i + 1], takes_gaps, cut) for i, cut in enumerate(cuts)
            ]
    *columns, all_cuts = zip(*itertools.chain(*parts), strict=True)
    attributes: dict[str, Any] = {f"nodes_{name}": each for name, each in zip(_NODE_FIELDS, columns, strict=True)}
    trees, numbers, results = zip(*sorted(leaves), strict=True)
    attributes |= {"target_treeids": trees, "target_ids": trees, "target_nodeids": numbers, "target_weights": results}
    return OnnxEnsemble(list(features), attributes, np.array(all_cuts), tables, above)


def _chain_lengths(view: TreeView, test_at: Callable[[int], BinaryTest]) -> list[int]:
    """How many nodes of ONNX each node takes. A graph that could not be written or loaded is refused."""
    lengths = [1] * len(view.splits.kind)
    for node in np.flatnonzero(view.splits.kind == SplitKind.LEVEL_SET).tolist():
        lengths[node] = len(_comparisons(test_at(node)).cuts)
    if max(lengths) > _MOST_IN_A_PATH:
        raise NotSupportedError(
            f"A test names {max(lengths):,} levels, and the limit in ONNX is {_MOST_IN_A_PATH:,}. "
            f"Merge rare levels, or use rfAuto."
        )
    if sum(lengths) * _BYTES_OF_A_NODE + view.value.nbytes // 2 > _MOST_BYTES:
        raise NotSupportedError("The graph would pass ONNX's limit of 2 GiB. Use fewer trees, or merge rare levels.")
    return lengths


def _tops_of_parts(walked: list[Node], lengths: list[int]) -> set[int]:
    """The inner nodes at which a tree is cut, as seldom as may be, so that no part is too deep."""
    heights: dict[int, int] = {}
    tops = set[int]()
    for node in reversed(walked):
        if node.children:
            below = {child: lengths[node.number] + heights.pop(child, 0) for child in node.children}
            tops.update(child for child, height in below.items() if height > _MOST_IN_A_PATH)
            heights[node.number] = max(lengths[node.number] if each in tops else below[each] for each in below)
    return tops


def _comparisons(test: BinaryTest) -> _Comparisons:
    if test.levels is None:
        return _Comparisons(b"BRANCH_LEQ", 0, [test.cut])
    branch = int(2 * test.levels.sum() > len(test.levels))
    return _Comparisons(b"BRANCH_EQ", branch, (-1.0 - np.flatnonzero(test.levels != branch)).tolist() or [0.5])
