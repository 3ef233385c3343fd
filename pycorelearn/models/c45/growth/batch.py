"""A batch of nodes that wait for their tests.

A sample that is no voter in a node is none in its descendants either, so its rows are no longer carried along.
"""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from pycorelearn._jit import Floats, Ints, kernel, read_only
from pycorelearn.models.c45.sampling.samples import Samples

NONE = -1

# Classes and voters are numbered within each node.
ENTRY = np.dtype(
    [
        ("weight", np.float64),
        ("row", np.uint32),
        ("first", np.uint32),  # its voters are draws[first:end]
        ("end", np.uint32),
        ("cell", np.uint32),  # of its class and voter 0
        ("node", np.uint32),
        ("next_copy", np.int32),  # the entry of the same row in a sibling, if a missing value sent it to several
    ]
)
NODE = np.dtype(
    [
        ("number", np.int64),  # in the tree
        ("first", np.int64),  # its entries are entries[first:end]
        ("end", np.int64),
        ("n_draws", np.int64),
        ("first_voter", np.int64),  # among the voters of the whole batch
        ("n_voters", np.int64),
        ("first_cell", np.int64),
        ("n_classes", np.int64),
        ("unit_weights", np.int64),  # whether every weight is 1
    ]
)


class NodeBatch(NamedTuple):
    nodes: np.ndarray
    entries: np.ndarray
    draws: Ints  # the voter of each draw, entry by entry
    cells: Floats  # the weight of each cell of each node
    order: Ints  # [attribute, position]: each node's entries by rising value, with the missing values last


class RootRows(NamedTuple):
    """The rows of several nodes, one node after the other. A row with a missing value may be in several."""

    rows: Ints
    weights: Floats  # of each occurrence in a sample
    ends: Ints  # [node]

    @classmethod
    def joined(cls, rows: Sequence[Ints], weights: Sequence[Floats]) -> Self:
        return cls(np.concatenate(rows), np.concatenate(weights), np.cumsum([len(each) for each in rows]))


def root_parent(samples: Samples, n_rows: int, n_classes: int) -> NodeBatch:
    """A node of all rows, in which every sample votes. Roots are made from it as any child is from its parent."""
    ends = np.cumsum(samples.multiplicity(n_rows))
    entries = np.zeros(n_rows, dtype=ENTRY)
    entries["row"], entries["end"], entries["first"][1:] = np.arange(n_rows), ends, ends[:-1]
    entries["weight"] = 1.0 if samples.weights is None else samples.weights
    draws = np.empty(len(samples.rows), dtype=np.uint16)
    _list_by_row(read_only(samples.rows), read_only(samples.ends), entries["first"].astype(np.int64), draws)
    nodes = np.array([(NONE, 0, n_rows, len(draws), 0, len(samples.ends), 0, n_classes, 1)], dtype=NODE)
    return NodeBatch(nodes, entries, draws, np.zeros(0), np.zeros((0, n_rows), dtype=np.uint32))


@kernel
def _list_by_row(rows: Ints, ends: Ints, next_place: Ints, draws: Ints) -> None:
    first = 0
    for sample, end in enumerate(ends):
        for row in rows[first:end]:
            draws[next_place[row]] = sample
            next_place[row] += 1
        first = end


@kernel
def link_by_row(entries: np.ndarray, n_rows: int) -> Ints:
    """The `first_copy` that leads from each row of the table to its entries."""
    first_copy = np.full(n_rows, NONE, dtype=np.int32)
    for position in range(len(entries)):
        entry = entries[position]
        entry["next_copy"], first_copy[entry["row"]] = first_copy[entry["row"]], position
    return first_copy


def inherit_order(
    parent: NodeBatch, parent_nodes: Ints, first_copy: Ints, batch: NodeBatch, attributes: tuple[int, int]
) -> None:
    """Fill in `batch.order` without sorting. `first_copy` leads from each of the parent's entries into `batch`."""
    _inherit_order(parent, parent_nodes, first_copy, batch, attributes, np.empty(len(batch.nodes), dtype=np.uint32))


@kernel
def _inherit_order(
    parent: NodeBatch,
    parent_nodes: Ints,
    first_copy: Ints,
    batch: NodeBatch,
    attributes: tuple[int, int],
    next_place: Ints,
) -> None:
    for attribute in range(attributes[0], attributes[1]):
        order = batch.order[attribute]
        for node in range(len(batch.nodes)):
            next_place[node] = batch.nodes[node]["first"]
        for node in parent_nodes:
            for inherited in parent.order[attribute, parent.nodes[node]["first"] : parent.nodes[node]["end"]]:
                copy = first_copy[inherited]
                while copy >= 0:
                    entry = batch.entries[copy]
                    order[next_place[entry["node"]]] = copy
                    next_place[entry["node"]] += 1
                    copy = entry["next_copy"]
