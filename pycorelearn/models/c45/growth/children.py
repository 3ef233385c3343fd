"""From a batch and its tests to the batches of its children."""

from typing import NamedTuple

import numpy as np

from pycorelearn._jit import Floats, Ints, kernel, rolled_kernel, routine
from pycorelearn.models.c45.growth.batch import ENTRY, NODE, NONE, NodeBatch, RootRows
from pycorelearn.models.c45.tree import LEAF, MISSING, SMALL, Tests, branch_of

# A bucket holds the entries that take one branch. After a node's branches comes a bucket for its missing values.
BUCKET = np.dtype([("first", np.int64), ("end", np.int64), ("n_draws", np.int64), ("weight", np.float64)])
CHILD = np.dtype(
    [
        ("number", np.int64),  # in the tree
        ("parent", np.int64),  # in the parent's batch
        ("bucket", np.int64),
        ("missing", np.int64),  # the bucket of its parent's missing values
        ("share", np.float64),  # of their weight
    ]
)


class Division(NamedTuple):
    buckets: np.ndarray
    entries: Ints  # of the parent's batch, bucket by bucket


def divide(values: Floats, batch: NodeBatch, tests: Tests, share_missing: bool) -> tuple[Division, np.ndarray]:
    """The buckets of a batch whose nodes have these tests, and the children that get any rows."""
    n_buckets = tests.n_children + 1
    first_bucket = np.cumsum(n_buckets) - n_buckets
    buckets = np.zeros(n_buckets.sum(), dtype=BUCKET)
    division = Division(buckets, np.empty(len(batch.entries), dtype=np.uint32))
    _fill_buckets(values, batch, tests, first_bucket, division, np.empty_like(division.entries))

    parent, missing = np.repeat(np.arange(len(n_buckets)), n_buckets), first_bucket + tests.n_children
    known = buckets["weight"].copy()
    known[missing] = 0
    filled = np.flatnonzero(known)
    children, parent = np.zeros(len(filled), dtype=CHILD), parent[filled]
    children["number"] = tests.first_child[parent] + filled - first_bucket[parent]
    children["parent"], children["bucket"], children["missing"] = parent, filled, missing[parent]
    if share_missing:
        shares = known[filled] / np.add.reduceat(known, first_bucket)[parent]
        children["share"] = np.where(shares > SMALL, shares, 0.0)
    return division, children


def divide_among_roots(everything: NodeBatch, roots: RootRows | None) -> tuple[np.ndarray, NodeBatch, Division]:
    """Roots with these rows, or one root with all, as the children of a `root_parent`. They are numbered from 0."""
    entries, ends = everything.entries, np.array([len(everything.entries)])
    if roots is not None:
        entries, ends = entries.take(roots.rows), roots.ends
        entries["weight"] = roots.weights
    buckets, children = np.zeros(len(ends) + 1, dtype=BUCKET), np.zeros(len(ends), dtype=CHILD)
    buckets["first"][1:-1], buckets["end"][:-1] = ends[:-1], ends
    draws_before = np.append(0, np.cumsum(entries["end"] - entries["first"], dtype=np.int64))
    buckets["n_draws"] = draws_before[buckets["end"]] - draws_before[buckets["first"]]
    children["number"] = children["bucket"] = np.arange(len(ends))
    children["missing"] = len(ends)
    return children, everything._replace(entries=entries), Division(buckets, np.arange(len(entries), dtype=np.uint32))


class Capacity(NamedTuple):
    """The most that each child can need."""

    entries: Ints
    draws: Ints
    voters: Ints
    cells: Ints


def capacity_for(children: np.ndarray, parent: NodeBatch, division: Division) -> Capacity:
    own, missing = division.buckets[children["bucket"]], division.buckets[children["missing"]]
    shares, above = children["share"] > 0, parent.nodes[children["parent"]]
    entries = own["end"] - own["first"] + shares * (missing["end"] - missing["first"])
    draws = own["n_draws"] + shares * missing["n_draws"]
    voters = np.minimum(above["n_voters"], draws // 2)
    return Capacity(entries, draws, voters, np.minimum(above["n_classes"], entries) * above["n_voters"])


def make_batch(
    children: np.ndarray, parent: NodeBatch, division: Division, target: Ints, n_attributes: int, min_leaf: float
) -> tuple[NodeBatch, Ints]:
    """The children that have a voter, and the `first_copy` with which `inherit_order` fills in their order."""
    capacity = capacity_for(children, parent, division)
    nodes, entries = np.empty(len(children), dtype=NODE), np.empty(capacity.entries.sum(), dtype=ENTRY)
    draws, cells = np.empty(capacity.draws.sum(), dtype=np.uint16), np.empty(capacity.cells.sum())
    batch = NodeBatch(nodes, entries, draws, cells, parent.order)
    first_copy = np.full(len(parent.entries), NONE, dtype=np.int32)
    scratch = _ChildScratch(
        np.empty(capacity.entries.max(), dtype=np.uint32),
        np.empty(capacity.entries.max(), dtype=np.uint32),
        np.empty(capacity.entries.max()),
        np.full(int(target.max()) + 1, NONE, dtype=np.int64),
        np.empty(capacity.cells.max()),
        np.empty(parent.nodes["n_voters"].max(), dtype=np.int64),
    )
    n_nodes, n_entries = _fill_batch(children, parent, division, target, min_leaf, scratch, batch, first_copy)
    order = np.empty((n_attributes, n_entries), dtype=np.uint32)
    return batch._replace(nodes=nodes[:n_nodes], entries=entries[:n_entries], order=order), first_copy


class _ChildScratch(NamedTuple):
    sources: Ints  # the parent's entries that reach the child
    classes: Ints  # the number of each one's class within the child
    weights: Floats  # and its weight there
    class_numbers: Ints  # [class of the table]
    cells: Floats  # by the child's classes and the parent's voters
    voter_numbers: Ints  # [parent's voter]: its number in the child, or NONE


@kernel
def _fill_buckets(
    values: Floats, batch: NodeBatch, tests: Tests, first_bucket: Ints, division: Division, bucket_of: Ints
) -> None:
    buckets, bucketed = division
    for i in range(len(batch.nodes)):
        if tests.kind[i] == LEAF:
            continue
        first, end = batch.nodes[i]["first"], batch.nodes[i]["end"]
        for position in range(first, end):
            entry = batch.entries[position]
            branch = branch_of(tests.kind[i], tests.cut[i], values[tests.attribute[i], entry["row"]])
            bucket_of[position] = first_bucket[i] + (tests.n_children[i] if branch == MISSING else branch)
            bucket = buckets[bucket_of[position]]
            bucket["end"] += 1
            bucket["n_draws"] += entry["end"] - entry["first"]
            bucket["weight"] += entry["weight"] * (entry["end"] - entry["first"])
        place = first
        for number in range(first_bucket[i], first_bucket[i] + tests.n_children[i] + 1):
            size = buckets[number]["end"]
            buckets[number]["first"] = buckets[number]["end"] = place
            place += size
        for position in range(first, end):
            bucketed[buckets[bucket_of[position]]["end"]] = position
            buckets[bucket_of[position]]["end"] += 1


@rolled_kernel
def _fill_batch(
    children: np.ndarray,
    parent: NodeBatch,
    division: Division,
    target: Ints,
    min_leaf: float,
    scratch: _ChildScratch,
    batch: NodeBatch,
    first_copy: Ints,
) -> tuple[int, int]:
    n_nodes = n_entries = n_draws = n_voters = n_cells = 0
    for child in children:
        node, n_candidates = batch.nodes[n_nodes], parent.nodes[child["parent"]]["n_voters"]
        n_sources = _list_sources(child, division, parent.entries, scratch)
        node["n_classes"] = _number_classes(parent.entries, target, n_sources, scratch)
        _weigh_cells(parent, n_sources, node["n_classes"], n_candidates, scratch)
        node["n_voters"] = _select_voters(node["n_classes"], n_candidates, min_leaf, scratch, batch.cells[n_cells:])
        if node["n_voters"] == 0:
            continue
        node["number"], node["first_voter"], node["first_cell"] = child["number"], n_voters, n_cells
        node["first"] = node["end"] = n_entries
        node["n_draws"] = _copy_entries(parent, n_sources, scratch, batch, n_nodes, n_draws, first_copy)
        n_nodes, n_entries, n_draws = n_nodes + 1, node["end"], n_draws + node["n_draws"]
        n_voters, n_cells = n_voters + node["n_voters"], n_cells + node["n_voters"] * node["n_classes"]
    return n_nodes, n_entries


@routine
def _list_sources(child: np.void, division: Division, entries: np.ndarray, scratch: _ChildScratch) -> int:
    """List the entries that take the child's branch, then those that it has a share of. Returns their number."""
    own, missing = division.buckets[child["bucket"]], division.buckets[child["missing"]]
    n_own, n_shared = own["end"] - own["first"], (missing["end"] - missing["first"]) * (child["share"] > 0)
    for i in range(n_own + n_shared):
        source = division.entries[own["first"] + i if i < n_own else missing["first"] + i - n_own]
        scratch.sources[i] = source
        scratch.weights[i] = entries[source]["weight"] * (1.0 if i < n_own else child["share"])
    return n_own + n_shared


@routine
def _number_classes(entries: np.ndarray, target: Ints, n_sources: int, scratch: _ChildScratch) -> int:
    n_classes, numbers = 0, scratch.class_numbers
    for label in range(len(numbers)):
        numbers[label] = NONE
    for i in range(n_sources):
        label = target[entries[scratch.sources[i]]["row"]]
        if numbers[label] == NONE:
            numbers[label], n_classes = n_classes, n_classes + 1
        scratch.classes[i] = numbers[label]
    return n_classes


@routine
def _weigh_cells(parent: NodeBatch, n_sources: int, n_classes: int, n_candidates: int, scratch: _ChildScratch) -> None:
    for cell in range(n_classes * n_candidates):
        scratch.cells[cell] = 0.0
    for i in range(n_sources):
        entry, cells = parent.entries[scratch.sources[i]], scratch.cells[scratch.classes[i] * n_candidates :]
        weight = scratch.weights[i]
        for draw in range(entry["first"], entry["end"]):
            cells[parent.draws[draw]] += weight


@routine
def _select_voters(n_classes: int, n_candidates: int, min_leaf: float, scratch: _ChildScratch, cells: Floats) -> int:
    """Number the samples that can fill two leaves and hold more than one class, and copy their cells."""
    n_voters = 0
    for candidate in range(n_candidates):
        total = largest = 0.0
        for label in range(n_classes):
            weight = scratch.cells[label * n_candidates + candidate]
            total, largest = total + weight, max(largest, weight)
        votes = 2 * min_leaf - total <= SMALL and total - largest >= SMALL
        scratch.voter_numbers[candidate] = n_voters if votes else NONE
        n_voters += votes
    for label in range(n_classes):
        for candidate in range(n_candidates):
            voter = scratch.voter_numbers[candidate]
            if voter != NONE:
                cells[label * n_voters + voter] = scratch.cells[label * n_candidates + candidate]
    return n_voters


@routine
def _copy_entries(
    parent: NodeBatch,
    n_sources: int,
    scratch: _ChildScratch,
    batch: NodeBatch,
    node_number: int,
    first_draw: int,
    first_copy: Ints,
) -> int:
    """Append the entries that any voter holds to the node. Returns their number of draws."""
    node, end = batch.nodes[node_number], first_draw
    node["unit_weights"] = 1
    for i in range(n_sources):
        source, first = parent.entries[scratch.sources[i]], end
        for draw in range(source["first"], source["end"]):
            voter = scratch.voter_numbers[parent.draws[draw]]
            batch.draws[end] = voter
            end += voter != NONE
        if end > first:
            entry = batch.entries[node["end"]]
            entry["row"], entry["weight"] = source["row"], scratch.weights[i]
            entry["first"], entry["end"], entry["cell"] = first, end, scratch.classes[i] * node["n_voters"]
            entry["node"], entry["next_copy"] = node_number, first_copy[scratch.sources[i]]
            first_copy[scratch.sources[i]] = node["end"]
            node["end"] += 1
            node["unit_weights"] &= entry["weight"] == 1.0
    return end - first_draw
