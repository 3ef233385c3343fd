"""A finished single tree: reading its tests, and cutting it back. Nothing here recurses."""

import math
from collections import deque

import numpy as np

from pycorelearn._jit import Bools, Ints
from pycorelearn.splitting.node import Split
from pycorelearn.trees.flat import LEAF, FlatTrees, empty_trees, read_only_trees

ROOT = 0


def _all_leaves(size: int) -> FlatTrees:
    """Writable arrays for one tree, with its links still to be set."""
    tree = empty_trees(size, 0)
    tree.roots[1], tree.attribute[:], tree.threshold[:] = size, LEAF, math.nan
    return tree


def only_root() -> FlatTrees:
    return read_only_trees(_all_leaves(1))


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
    inner, kept = place[parents], _all_leaves(size)
    kept.attribute[inner], kept.threshold[inner] = tree.attribute[parents], tree.threshold[parents]
    kept.link[inner], kept.link[kept.attribute == LEAF] = np.arange(1, size, 2), np.arange(size - len(inner))
    nominal = parents[np.isnan(tree.threshold[parents])]
    n_bytes = (n_levels[tree.attribute[nominal]] + 7) // 8
    kept.level_start[place[nominal]] = n_bytes.cumsum() - n_bytes
    sets = zip(tree.level_start[nominal].tolist(), n_bytes.tolist(), strict=True)
    bits = np.concatenate([kept.level_bits, *(tree.level_bits[start : start + count] for start, count in sets)])
    return read_only_trees(kept._replace(level_bits=bits)), former


def _inner_nodes(left_children: list[int], depth_first: bool) -> Ints:
    """A leaf's left child is given as 0."""
    inner, pending = [], deque([ROOT])
    while pending:
        if left := left_children[node := pending.pop() if depth_first else pending.popleft()]:
            inner.append(node)
            pending += (left + 1, left) if depth_first else (left, left + 1)
    return np.array(inner, dtype=np.int64)
