"""Binary trees as flat arrays. One set of arrays holds a single tree or a whole forest."""

from collections.abc import Mapping, Sequence
from itertools import compress
from typing import NamedTuple, TypeVar

import numpy as np

from pycorelearn._jit import Bools, Floats, Ints, inlined, read_only, routine
from pycorelearn.errors import require_intact

LEAF = -1

Label = TypeVar("Label")


class FlatTrees(NamedTuple):
    """Each tree's nodes are consecutive, root first, and children come after their parent."""

    roots: Ints  # [tree], and then the number of nodes
    attribute: Ints  # [node]: LEAF for a leaf
    link: Ints  # [node]: the left child, with the right one just after it; for a leaf, its number among all leaves
    threshold: Floats  # [node]: values up to it go left; NaN unless the split is numeric
    missing_left: Bools  # [node]
    level_start: Ints  # [node]: for a nominal split, the byte of `level_bits` at which its levels start
    level_bits: Ints  # one bit per level, lowest first, set if the level goes left


_DTYPES = (np.int64, np.int32, np.int32, np.float64, np.bool_, np.int64, np.uint8)


def empty_trees(n_nodes: int, n_level_bytes: int) -> FlatTrees:
    sizes = (2, *[n_nodes] * 5, n_level_bytes)
    return FlatTrees(*(np.zeros(size, dtype=dtype) for size, dtype in zip(sizes, _DTYPES, strict=True)))


def read_only_trees(trees: FlatTrees) -> FlatTrees:
    """The same trees in the read-only types that routing is compiled for."""
    return FlatTrees(*(read_only(np.asarray(array, dtype)) for array, dtype in zip(trees, _DTYPES, strict=True)))


def join_trees(parts: Sequence[FlatTrees]) -> FlatTrees:
    roots, links, level_starts = [], [], []
    n_nodes = n_leaves = n_bytes = 0
    for part in parts:
        is_leaf = part.attribute == LEAF
        roots.append(part.roots[:-1] + n_nodes)
        links.append(part.link + np.where(is_leaf, n_leaves, n_nodes).astype(np.int32))
        level_starts.append(part.level_start + n_bytes)
        n_nodes, n_leaves, n_bytes = n_nodes + len(is_leaf), n_leaves + is_leaf.sum(), n_bytes + len(part.level_bits)
    _, attribute, _, threshold, missing_left, _, level_bits = zip(*parts, strict=True)
    fields = [*roots, np.array([n_nodes])], attribute, links, threshold, missing_left, level_starts, level_bits
    return read_only_trees(FlatTrees(*(np.concatenate(field) for field in fields)))


def check_trees(trees: FlatTrees, n_levels: Ints) -> int:
    """Raise DataError unless every walk down the trees stays inside the arrays and ends. Returns the leaf count."""
    roots, n_nodes = trees.roots, trees.attribute.size
    types_fit = all(array.ndim == 1 and array.dtype == dtype for array, dtype in zip(trees, _DTYPES, strict=True))
    require_intact(types_fit and all(len(array) == n_nodes for array in trees[1:-1]), "the sizes of its trees")
    require_intact(len(roots) > 1 and roots[0] == 0 and roots[-1] == n_nodes, "its roots")
    require_intact(((roots >= 0) & (roots <= n_nodes)).all() and (np.diff(roots) > 0).all(), "its roots")
    require_intact(((trees.attribute >= LEAF) & (trees.attribute < len(n_levels))).all(), "its attributes")

    inner = np.flatnonzero(trees.attribute != LEAF)
    left, n_leaves = trees.link[inner].astype(np.int64), n_nodes - len(inner)
    require_intact(((left > inner) & (left + 1 < roots[np.searchsorted(roots, inner, "right")])).all(), "its links")
    require_intact(
        np.array_equal(np.sort(np.concatenate([roots[:-1], left, left + 1])), np.arange(n_nodes)), "its links"
    )
    require_intact(np.array_equal(np.sort(trees.link[trees.attribute == LEAF]), np.arange(n_leaves)), "its leaves")

    levels, starts = n_levels[trees.attribute[inner]], trees.level_start[inner]
    require_intact(np.array_equal(np.isnan(trees.threshold[inner]), levels > 0), "its thresholds")
    require_intact(((starts >= 0) & (starts <= len(trees.level_bits) - (levels + 7) // 8)).all(), "its sets of levels")
    return n_leaves


def left_levels(trees: FlatTrees, part: slice, labels: Mapping[int, Sequence[Label]]) -> dict[int, list[Label]]:
    """For each nominal split, by its place in `part` of the nodes: those of its attribute's `labels` that go left."""
    attributes = trees.attribute[part]
    if not len(nodes := (np.isnan(trees.threshold[part]) & (attributes != LEAF)).nonzero()[0]):
        return {}
    starts = trees.level_start[part][nodes]
    first, end = starts.min(), starts.max() + max(map(len, labels.values())) // 8 + 1
    flags = np.unpackbits(trees.level_bits[first:end], bitorder="little").tobytes()
    sets = zip(nodes.tolist(), attributes[nodes].tolist(), (8 * (starts - first)).tolist(), strict=True)
    return {node: [*compress(labels[each], flags[start : start + len(labels[each])])] for node, each, start in sets}


@routine
def write_level_bits(goes_left: Bools, bits: Ints) -> int:
    """Returns the number of bytes."""
    n_whole, n_left_over = divmod(len(goes_left), 8)
    for byte in range(n_whole):
        bits[byte] = _as_byte(goes_left, 8 * byte, 8)
    if n_left_over:
        bits[n_whole] = _as_byte(goes_left, 8 * n_whole, n_left_over)
    return n_whole + (n_left_over > 0)


@inlined
def _as_byte(flags: Bools, start: int, count: int) -> int:
    byte = 0
    for bit in range(count):
        byte |= int(flags[np.uint64(start + bit)]) << bit
    return byte


@inlined
def level_goes_left(trees: FlatTrees, node: int, level: int) -> bool:
    return bool((trees.level_bits[trees.level_start[node] + (level >> 3)] >> (level & 7)) & 1)
