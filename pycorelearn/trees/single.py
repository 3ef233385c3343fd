"""Shaping a single tree: building it node by node, listing its nodes, and cutting it back. Nothing here recurses."""

import math

import numpy as np

from pycorelearn._jit import Bools, Ints
from pycorelearn.splitting.node import Split
from pycorelearn.trees.flat import LEAF, FlatTrees, read_only_trees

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


def cut_back(tree: FlatTrees, becomes_leaf: Bools, n_levels: Ints) -> tuple[FlatTrees, Ints]:
    """The tree without what lies below the marked nodes, and for each of its nodes the number that it had before."""
    builder, former = TreeBuilder(), [ROOT]
    for node, old in enumerate(former):  # the list grows as it is read
        if tree.attribute[old] != LEAF and not becomes_leaf[old]:
            builder.split(node, split_at(tree, old, n_levels))
            former += [int(tree.link[old]), int(tree.link[old]) + 1]
    return builder.finish(), np.array(former)
