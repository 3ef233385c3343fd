"""The class counts of a forest's inner nodes, and hierarchical shrinkage (Agarwal, Tan, Ronen, Singh and Yu, 2022)."""

import numpy as np

from pycorelearn._jit import Floats, Ints, kernel, read_only
from pycorelearn.trees.flat import LEAF, FlatTrees


def node_counts(trees: FlatTrees, leaf_counts: Ints) -> Floats:
    """[node, class]: the sums of the leaves' counts."""
    is_leaf, counts = trees.attribute == LEAF, np.empty((len(trees.link), leaf_counts.shape[1]))
    counts[is_leaf] = leaf_counts[trees.link[is_leaf]]
    _add_up_children(read_only(trees.attribute), read_only(trees.link), counts)
    return counts


def leaf_nodes(trees: FlatTrees) -> Ints:
    """[leaf]: its node."""
    nodes = np.flatnonzero(trees.attribute == LEAF)
    in_order = np.empty_like(nodes)
    in_order[trees.link[nodes]] = nodes
    return in_order


def shrunk_shares(trees: FlatTrees, counts: Floats, strength: float) -> Floats:
    """[node, class]: the parent's value, plus the node's difference from it in shares over 1 + strength / its rows."""
    rows = np.einsum("nc->n", counts)
    values = counts / rows[:, None]
    _shrink(read_only(trees.attribute), read_only(trees.link), counts, rows, float(strength), values)
    return values


@kernel
def _add_up_children(attribute: Ints, left: Ints, counts: Floats) -> None:
    for node in range(len(left) - 1, -1, -1):
        if attribute[node] != LEAF:
            for label in range(counts.shape[1]):
                counts[node, label] = counts[left[node], label] + counts[left[node] + 1, label]


@kernel
def _shrink(attribute: Ints, left: Ints, counts: Floats, rows: Floats, strength: float, values: Floats) -> None:
    """`values` start as the shares."""
    for node in range(len(left)):
        if attribute[node] != LEAF:
            trust, child = rows[node] / (rows[node] + strength), left[node]
            for label in range(counts.shape[1]):
                # Trust falls on the way down, so this is a sum of ancestors' shares, and below 0 only by rounding.
                inherited = max(values[node, label] - trust * (counts[node, label] / rows[node]), 0.0)
                values[child, label] = inherited + trust * values[child, label]
                values[child + 1, label] = inherited + trust * values[child + 1, label]
