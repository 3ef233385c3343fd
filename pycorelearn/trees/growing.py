"""A single tree while it grows: flat arrays that Python and compiled code can both take nodes from and add nodes to.

A node is pending from its birth until it is taken. It then stays a leaf, unless it is split. The pending nodes are a
stack with left above right, so taking from the top is depth first, the order of CORElearn's random draws.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pycorelearn._jit import Bools, Floats, Ints, inlined, kernel, read_only, routine
from pycorelearn.data.table import Table
from pycorelearn.splitting.node import Split
from pycorelearn.trees.flat import LEAF, FlatTrees, read_only_trees, write_level_bits
from pycorelearn.trees.fractional import WeightedRows, divide_rows
from pycorelearn.trees.single import ROOT

N_NODES, N_LEVEL_BYTES, N_PENDING = range(3)


class TreeArrays(NamedTuple):
    """Each has room to spare. The first eight are by node."""

    attribute: Ints  # these four are as in `FlatTrees`, but leaves have no numbers yet
    link: Ints
    threshold: Floats
    level_start: Ints
    depth: Ints
    weight: Floats
    notes: Floats  # [node, figure]: whatever the kind of tree wants to remember
    starts: Ints  # where its rows start, and the previous node's end. Only pending nodes are sure to have theirs
    pending: Ints
    level_bits: Ints
    rows: Ints  # a node's are in the order of the table
    row_weights: Floats
    used: Ints  # [N_NODES, N_LEVEL_BYTES, N_PENDING]
    min_row_weight: float
    min_node_weight: float


class Allowance(NamedTuple):
    """What one call of a kernel may take: so many nodes, with so many rows in all, and none nearer to the root."""

    n_nodes: int
    n_rows: int
    least_depth: int


@inlined
def size_of(tree: TreeArrays, node: int) -> int:
    return tree.starts[node + 1] - tree.starts[node]


@inlined
def allows(allowance: Allowance, tree: TreeArrays, node: int, n_nodes: int, n_rows: int) -> bool:
    """Whether the node may be taken too, after so many nodes and rows."""
    fits = n_nodes < allowance.n_nodes and n_rows + size_of(tree, node) <= allowance.n_rows
    return fits and tree.depth[node] >= allowance.least_depth


@routine
def split_node(tree: TreeArrays, node: int, attribute: int, column: Floats, threshold: float, goes_left: Bools) -> bool:
    """Give a node two pending children, unless one would be too small. `column` is over all the rows of the table."""
    left, own = tree.used[N_NODES], slice(tree.starts[node], tree.starts[node + 1])
    rows, weights = tree.rows[tree.starts[left] :], tree.row_weights[tree.starts[left] :]
    n_left, n_right, left_weight, right_weight = divide_rows(
        column, threshold, goes_left, tree.rows[own], tree.row_weights[own], tree.min_row_weight, rows, weights
    )
    if not (n_left and n_right and min(left_weight, right_weight) >= tree.min_node_weight):
        return False
    tree.attribute[node], tree.link[node], tree.threshold[node] = attribute, left, threshold
    if len(goes_left):
        tree.level_start[node] = start = tree.used[N_LEVEL_BYTES]
        tree.used[N_LEVEL_BYTES] += write_level_bits(goes_left, tree.level_bits[start:])
    _add_leaf(tree, tree.depth[node] + 1, n_left, left_weight)
    _add_leaf(tree, tree.depth[node] + 1, n_right, right_weight)
    top = tree.used[N_PENDING]
    tree.pending[top], tree.pending[top + 1], tree.used[N_PENDING] = left + 1, left, top + 2
    return True


_split_node = kernel(split_node)


@routine
def _add_leaf(tree: TreeArrays, depth: int, n_rows: int, weight: float) -> None:
    node = tree.used[N_NODES]
    tree.attribute[node], tree.threshold[node], tree.level_start[node] = LEAF, math.nan, 0
    tree.depth[node], tree.weight[node], tree.starts[node + 1] = depth, weight, tree.starts[node] + n_rows
    tree.used[N_NODES] += 1


class GrowingTree:
    """Python's side of the `arrays`, which it replaces by larger ones as they fill. It starts with a pending root."""

    def __init__(self, table: Table, n_notes: int, min_row_weight: float, min_node_weight: float) -> None:
        self._bytes_per_split = (int(table.n_levels.max(initial=0)) + 7) // 8
        integers, numbers = np.zeros((5, 2), dtype=np.int64), np.empty((2, 2))
        self.arrays = TreeArrays(
            *(integers[0], integers[1], numbers[0], integers[2], integers[3], numbers[1]),
            notes=np.empty((2, n_notes)),
            starts=integers[4],
            pending=np.array([ROOT]),
            level_bits=np.empty(0, dtype=np.uint8),
            rows=np.arange(table.n_rows),
            row_weights=np.ones(table.n_rows),
            used=np.array([0, 0, 1]),
            min_row_weight=float(min_row_weight),
            min_node_weight=float(min_node_weight),
        )
        _add_leaf(self.arrays, 0, table.n_rows, table.n_rows)

    @property
    def n_nodes(self) -> int:
        return int(self.arrays.used[N_NODES])

    @property
    def pending(self) -> Ints:
        return self.arrays.pending[: self.arrays.used[N_PENDING]]

    def take(self) -> tuple[int, WeightedRows]:
        """The pending node at the top."""
        tree = self.arrays
        tree.used[N_PENDING] -= 1
        node = int(tree.pending[tree.used[N_PENDING]])
        own = slice(tree.starts[node], tree.starts[node + 1])
        rows = WeightedRows(read_only(tree.rows[own]), read_only(tree.row_weights[own]), float(tree.weight[node]))
        return node, rows

    def split(self, node: int, split: Split, column: Floats) -> None:
        """As `split_node`, for the node that was taken last."""
        self.make_room(1, size_of(self.arrays, node), also_for=node)
        _split_node(self.arrays, node, split.attribute, column, split.threshold, read_only(split.goes_left))

    def make_room(self, n_nodes: int, n_rows: int, also_for: int = -1) -> None:
        """For splitting so many nodes with so many rows. The pending nodes keep their rows, and so can one more."""
        tree = self.arrays
        so_far, n_bytes, _ = tree.used.tolist()
        if (wanted := so_far + 2 * n_nodes + 1) > len(tree.link):
            larger: dict[str, Any] = {name: _enlarged(getattr(tree, name), wanted) for name in tree._fields[:9]}
            self.arrays = self.arrays._replace(**larger)
        if (wanted := n_bytes + n_nodes * self._bytes_per_split) > len(tree.level_bits):
            self.arrays = self.arrays._replace(level_bits=_enlarged(tree.level_bits, wanted))
        # A row with a missing value can go both ways.
        if tree.starts[so_far] + 2 * n_rows > len(tree.rows):
            self._keep_rows(sorted({*self.pending.tolist(), also_for} - {-1}), 2 * n_rows)

    def finish(self) -> FlatTrees:
        size, n_bytes, _ = self.arrays.used.tolist()
        attribute, link, threshold, level_start = (field[:size].copy() for field in self.arrays[:4])
        link[attribute == LEAF] = np.arange(size // 2 + 1)
        bits, missing_left = self.arrays.level_bits[:n_bytes].copy(), np.zeros(size, dtype=np.bool_)
        flat = FlatTrees(np.array([0, size]), attribute, link, threshold, missing_left, level_start, bits)
        return read_only_trees(flat)

    def _keep_rows(self, nodes: list[int], n_spare: int) -> None:
        """Move these nodes' rows to new arrays. A deep tree has too many to keep those of every node."""
        tree, sizes = self.arrays, np.zeros(self.n_nodes, dtype=np.int64)
        parts = [slice(tree.starts[node], tree.starts[node + 1]) for node in nodes]
        sizes[nodes] = [part.stop - part.start for part in parts]
        n_kept = sizes.cumsum(out=tree.starts[1 : len(sizes) + 1])[-1]
        rows, weights = np.empty(room := (n_kept + n_spare) * 3 // 2, dtype=np.int64), np.empty(room)
        np.concatenate([tree.rows[part] for part in parts], out=rows[:n_kept])
        np.concatenate([tree.row_weights[part] for part in parts], out=weights[:n_kept])
        self.arrays = tree._replace(rows=rows, row_weights=weights)


def _enlarged(array: NDArray[Any], wanted: int) -> NDArray[Any]:
    larger = np.empty((2 * wanted, *array.shape[1:]), dtype=array.dtype)
    larger[: len(array)] = array
    return larger
