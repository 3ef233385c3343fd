"""Class weights while a tree is counted and pruned. A node lists only the classes that it has, which are mostly few.

The lists lie in one pool, and never change once they are written. So nodes can share them.
"""

from typing import NamedTuple

import numpy as np

from pycorelearn._jit import Floats, Ints, inlined, routine
from pycorelearn.models.c45.tree import TOTAL, Counts, Tests, compacted_tests, largest_class

# A node's lists are as in `Counts`. After these two come those of a second count, of held-out rows or for a trial.
BRANCH, OWN, SECOND = range(3)

# The classes are pool[first:end], in order. Class 0 is always among them, since it wins where there are no rows.
_LIST = np.dtype([("first", np.uint32), ("end", np.uint32), ("total", np.float64)])
_LISTS_PER_STEP = 3  # the most that are written between two checks of `has_room`
_FIRST_ROOM = 16  # for each node; memory that is not written costs nothing


class Pool(NamedTuple):
    lists: np.ndarray  # [BRANCH or OWN, with or without SECOND; node]
    labels: Ints
    weights: Floats
    size: Ints  # [1]: of the part of `labels` and `weights` that is in use
    sums: Floats  # [class or TOTAL]: the list that is being added up


class SparseCounts:
    def __init__(self, n_nodes: int, n_classes: int) -> None:
        lists, room = np.zeros((2 * SECOND, n_nodes), dtype=_LIST), _FIRST_ROOM * n_nodes
        self.pool = Pool(lists, *_empty_entries(room, n_classes), np.zeros(1, dtype=np.int64), np.zeros(n_classes + 1))

    @property
    def totals(self) -> Floats:
        """[node]: the weight that it passes on, or keeps as a leaf."""
        return self.pool.lists["total"][OWN]

    def divide(self, divisor: int) -> None:
        self.pool.weights[: self.pool.size[0]] /= divisor
        self.pool.lists["total"] /= divisor

    def make_room(self) -> None:
        """Move the lists that some node still has into a pool of twice their size."""
        lists, labels, weights, size, sums = self.pool
        starts, ends = (np.bincount(lists[edge].ravel(), minlength=len(labels) + 1) for edge in ("first", "end"))
        used = np.flatnonzero(np.cumsum(starts - ends))
        lists["first"], lists["end"] = np.searchsorted(used, lists["first"]), np.searchsorted(used, lists["end"])
        self.pool = pool = Pool(lists, *_empty_entries(2 * len(used), len(sums) - 1), size, sums)
        pool.labels[: len(used)], pool.weights[: len(used)], size[0] = labels[used], weights[used], len(used)

    def compacted(self, tests: Tests) -> tuple[Tests, Counts]:
        """The finished tree, with only the nodes that pruning has left."""
        tests, kept = compacted_tests(tests)
        branch, own = self.pool.lists[:SECOND].take(kept, axis=1)
        branch[0] = own[0]
        return tests, Counts(self._dense(branch), self._dense(own))

    def _dense(self, lists: np.ndarray) -> Floats:
        dense = np.zeros((len(lists), len(self.pool.sums)))
        dense[:, TOTAL], nodes, places = lists["total"], np.arange(len(lists)), lists["first"].astype(np.int64)
        while len(nodes):  # the first class of each node, then the second of those that have one, and so on
            dense[nodes, self.pool.labels[places]] = self.pool.weights[places]
            has_more = places + 1 < lists["end"][nodes]
            nodes, places = nodes[has_more], places[has_more] + 1
        return dense


def _empty_entries(room: int, n_classes: int) -> tuple[Ints, Floats]:
    room += _LISTS_PER_STEP * n_classes
    return np.empty(room, dtype=np.uint32), np.empty(room)


@inlined
def has_room(pool: Pool) -> bool:
    return pool.size[0] + _LISTS_PER_STEP * (len(pool.sums) - 1) <= len(pool.labels)


@routine
def add_list(pool: Pool, listed: np.void) -> None:
    for place in range(listed["first"], listed["end"]):
        pool.sums[pool.labels[place]] += pool.weights[place]
    pool.sums[TOTAL] += listed["total"]


@routine
def write_list(pool: Pool, listed: np.void) -> None:
    """From `pool.sums`, which it clears."""
    sums, end = pool.sums, np.uint64(pool.size[0])
    listed["first"], listed["total"], sums[TOTAL] = end, sums[TOTAL], 0.0
    for label in range(len(sums) - 1):
        pool.labels[end], pool.weights[end] = label, sums[label]
        end += np.uint64((sums[label] != 0) | (label == 0))
        sums[label] = 0.0
    listed["end"] = pool.size[0] = end


@routine
def misclassified(pool: Pool, listed: np.void) -> float:
    weights = pool.weights[listed["first"] : listed["end"]]
    return listed["total"] - weights[largest_class(weights)]


@routine
def majority(pool: Pool, listed: np.void) -> int:
    return pool.labels[listed["first"] + largest_class(pool.weights[listed["first"] : listed["end"]])]


@routine
def weight_without(pool: Pool, listed: np.void, label: int) -> float:
    for place in range(listed["first"], listed["end"]):
        if pool.labels[place] == label:
            return listed["total"] - pool.weights[place]
    return listed["total"]
