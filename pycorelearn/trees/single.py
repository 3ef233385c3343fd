"""Shaping a single tree: building it node by node, listing its nodes, and cutting it back. Nothing here recurses."""

import math
from collections import deque

import numpy as np

from pycorelearn._jit import Bools, Ints
from pycorelearn.splitting.node import Split
from pycorelearn.trees.flat import LEAF, FlatTrees, empty_trees, read_only_trees
from pycorelearn.trees.members import ranges

ROOT = 0


class TreeBuilder:
    """Starts as a lone leaf, the root. Nodes are numbered as they arise, so children come after their parent."""

    def __init__(self) -> None:
        self._splits: dict[int, tuple[Split, int]] = {}

    @property
    def n_nodes(self) -> int:
        return 1 + 2 * len(self._splits)

    def split(self, node: int, split: Split) -> int:
        """Give a leaf two children. Returns the left one; the right one is the next number."""
        left = self.n_nodes
        self._splits[node] = (split, left)
        return left

    def finish(self) -> FlatTrees:
        size = self.n_nodes
        attribute, threshold = np.full(size, LEAF), np.full(size, math.nan)
        link, level_start, level_bits = np.zeros(size, dtype=np.int64), np.zeros(size, dtype=np.int64), bytearray()
        for node, (split, left) in self._splits.items():
            attribute[node], threshold[node], link[node] = split.attribute, split.threshold, left
            if len(split.goes_left):
                level_start[node] = len(level_bits)
                level_bits += np.packbits(split.goes_left, bitorder="little").tobytes()
        link[attribute == LEAF] = np.arange(size - len(self._splits))
        bits = np.array(level_bits, dtype=np.uint8)
        return read_only_trees(
            FlatTrees(np.array([0, size]), attribute, link, threshold, np.zeros(size, np.bool_), level_start, bits)
        )


def split_at(tree: FlatTrees, node: int, n_levels: Ints) -> Split:
    """An inner node's test. `n_levels` is by attribute."""
    attribute = int(tree.attribute[node])
    if not math.isnan(threshold := float(tree.threshold[node])):
        return Split(attribute, threshold)
    bits = np.unpackbits(tree.level_bits[tree.level_start[node] :], count=n_levels[attribute], bitorder="little")
    return Split(attribute, math.nan, bits.astype(np.bool_))


def cut_back(
    tree: FlatTrees, becomes_leaf: Bools, n_levels: Ints, *, depth_first: bool = False
) -> tuple[FlatTrees, Ints]:
    """The tree without what lies below the marked nodes, and for each of its nodes the number that it had before.

    Pairs of children are numbered level by level, or as they would arise `depth_first`.
    """
    parents = _inner_nodes(np.where((tree.attribute == LEAF) | becomes_leaf, 0, tree.link).tolist(), depth_first)
    former = np.append(ROOT, tree.link[parents, None] + np.arange(2))
    size, place = len(former), np.empty(len(tree.link), dtype=np.int64)
    place[former] = np.arange(size)
    inner, kept = place[parents], empty_trees(size, 0)
    kept.roots[1], kept.attribute[:], kept.threshold[:] = size, LEAF, math.nan
    kept.attribute[inner], kept.threshold[inner] = tree.attribute[parents], tree.threshold[parents]
    kept.link[inner], kept.link[kept.attribute == LEAF] = np.arange(1, size, 2), np.arange(size - len(inner))
    nominal = parents[np.isnan(tree.threshold[parents])]
    n_bytes = (n_levels[tree.attribute[nominal]] + 7) // 8
    kept.level_start[place[nominal]] = n_bytes.cumsum() - n_bytes
    bits = tree.level_bits[ranges(tree.level_start[nominal], n_bytes)]
    return read_only_trees(kept._replace(level_bits=bits)), former


def _inner_nodes(left_children: list[int], depth_first: bool) -> Ints:
    """A leaf's left child is given as 0."""
    inner, pending = [], deque([ROOT])
    while pending:
        if left := left_children[node := pending.pop() if depth_first else pending.popleft()]:
            inner.append(node)
            pending += (left + 1, left) if depth_first else (left, left + 1)
    return np.array(inner, dtype=np.int64)
