"""The loop that grows a tree, a batch of nodes at a time, with the attributes spread over threads."""

import itertools
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from pycorelearn._jit import Bools, Floats, Ints, read_only
from pycorelearn._jobs import thread_count
from pycorelearn.data.table import Table
from pycorelearn.models.c45.growth import whole_rows
from pycorelearn.models.c45.growth.batch import NONE, NodeBatch, RootRows, inherit_order, link_by_row, root_parent
from pycorelearn.models.c45.growth.children import Division, capacity_for, divide, divide_among_roots, make_batch
from pycorelearn.models.c45.growth.column import PROPOSAL, SearchRules
from pycorelearn.models.c45.growth.entropy import count_tables
from pycorelearn.models.c45.growth.search import SearchInput, propose
from pycorelearn.models.c45.growth.votes import averaged_attributes, count_votes
from pycorelearn.models.c45.sampling.samples import Samples
from pycorelearn.models.c45.settings import C45Settings
from pycorelearn.models.c45.tree import EACH_LEVEL, LEAF, ONE_LEVEL, THRESHOLD, Tests, leaves_only, require_room
from pycorelearn.models.c45.units import least_gap

_BATCH_BYTES = 2**23
# The most for the lists of `whole_rows`. One larger tree gains from the batches' threads, which many trees do not need.
_LISTS_OF_ONE_TREE, _LISTS_OF_MANY_TREES = 2**25, 2**28
# Work is counted in visits to one row of one sample for one attribute, a few nanoseconds each.
_LEAST_TASK, _MOST_TASK = 50_000, 50_000_000


class _PendingChildren(NamedTuple):
    """Children that have not been made yet."""

    children: np.ndarray
    parent: NodeBatch
    division: Division


def grow(
    table: Table, shifts: Sequence[int], samples: Samples, settings: C45Settings, *, n_real: int, share_missing: bool
) -> Tests:
    """The unpruned tree, with thresholds halfway between two values.

    Rows that lack a test's attribute are shared between its branches, or else left out from there on. The first
    `n_real` rows of the table are the user's; a sampler made the others.
    """
    grower = Grower.of(table, shifts, samples, settings, n_real)
    if len(samples.ends) == 1:
        rows = np.flatnonzero(copies := samples.multiplicity(table.n_rows))
        root = RootRows.joined([rows], [np.ones(len(rows)) if samples.weights is None else samples.weights[rows]])
        if (
            whole_rows.suits(table, grower.search, root, copies, _LISTS_OF_ONE_TREE)
            and not np.isnan(table.values).any()
        ):
            return whole_rows.grow_whole_rows(table, grower.search, grower.averaged, _sorted_rows(table), root, copies)
    return grower.grow(root_parent(samples, table.n_rows, table.n_classes), None, share_missing)


@dataclass(frozen=True, eq=False)
class Grower:
    """What stays the same for all trees on one table. `everything`, below, is the `root_parent` of their samples."""

    table: Table
    search: SearchInput
    averaged: Bools  # [attribute]: whether its gain counts towards the mean gain
    threads: int
    sorted_rows: Ints | None = None  # [attribute, position]
    is_complete: bool = False  # whether the table is known to have no missing values

    @classmethod
    def of(cls, table: Table, shifts: Sequence[int], samples: Samples, settings: C45Settings, n_real: int) -> Self:
        """For trees on these samples, or on the table's first `n_real` rows."""
        rules = SearchRules(float(settings.min_leaf), table.n_classes, settings.mdl_correction, settings.binary_splits)
        lookups = count_tables(max(int(np.diff(samples.ends, prepend=0).max()), n_real) + 1)
        least_gaps = np.array([least_gap(shift) for shift in shifts])
        search = SearchInput(table.values, table.n_levels, least_gaps, rules, *map(read_only, lookups))
        averaged = averaged_attributes(table.n_levels, n_real + table.unlabelled.shape[1])
        return cls(table, search, averaged, thread_count(settings.threads))

    def for_many_trees(self) -> Self:
        """One that sorts the table once for all, and leaves the threads to its caller."""
        is_complete = not np.isnan(self.table.values).any()
        return replace(self, threads=1, sorted_rows=_sorted_rows(self.table), is_complete=is_complete)

    def grow(self, everything: NodeBatch, roots: RootRows | None, share_missing: bool) -> Tests:
        """A tree from each root, or one from all rows. The roots are the first nodes."""
        # A pool of its own, since a tree needs hundreds of short rounds and joblib takes 10 ms to finish each.
        with ThreadPoolExecutor(self.threads) as pool:
            return _BatchGrower(self, pool).grow(everything, roots, share_missing)

    def grow_on(self, sample: Samples, roots: RootRows) -> Tests:
        """Plain C4.5 from each root, on one sample."""
        table, copies = self.table, sample.multiplicity(self.table.n_rows)
        is_suited = self.is_complete and whole_rows.suits(table, self.search, roots, copies, _LISTS_OF_MANY_TREES)
        if self.sorted_rows is not None and is_suited:
            return whole_rows.grow_whole_rows(table, self.search, self.averaged, self.sorted_rows, roots, copies)
        return self.grow(root_parent(sample, table.n_rows, table.n_classes), roots, share_missing=True)

    def choose_tests(self, everything: NodeBatch, roots: RootRows) -> tuple[Tests, Floats]:
        """Each root's test alone, and the gain that its first voter sees in it."""
        with ThreadPoolExecutor(self.threads) as pool:
            return _BatchGrower(self, pool).choose_tests(everything, roots)


class _Searched(NamedTuple):
    batch: NodeBatch
    tests: Tests
    gains: Floats  # [node]: what its first voter sees in its test


class _BatchGrower:
    def __init__(self, grower: Grower, pool: Executor) -> None:
        self.table, self.search, self.averaged = grower.table, grower.search, grower.averaged
        self.threads, self.sorted_rows, self.pool = grower.threads, grower.sorted_rows, pool
        self.n_nodes = 0

    def grow(self, everything: NodeBatch, roots: RootRows | None, share_missing: bool) -> Tests:
        decided, waiting = [], self._roots(everything, roots)
        while waiting:
            if (searched := self._make_and_search(waiting.pop())) is not None:
                batch, tests, _ = searched
                decided.append((batch.nodes["number"].copy(), tests))
                division, children = divide(self.table.values, batch, tests, share_missing)
                waiting += self._in_portions(_PendingChildren(children, batch, division))
        return _gathered(decided, self.n_nodes)

    def choose_tests(self, everything: NodeBatch, roots: RootRows) -> tuple[Tests, Floats]:
        decided, gains = [], np.zeros(len(roots.ends))
        for batch, tests, first_gains in filter(None, map(self._make_and_search, self._roots(everything, roots))):
            decided.append((batch.nodes["number"].copy(), tests))
            gains[batch.nodes["number"]] = first_gains
        return _gathered(decided, len(gains)), gains

    def _roots(self, everything: NodeBatch, roots: RootRows | None) -> list[_PendingChildren]:
        waiting = _PendingChildren(*divide_among_roots(everything, roots))
        self.n_nodes = len(waiting.children)
        return self._in_portions(waiting) if self.table.n_attributes else []

    def _make_and_search(self, waiting: _PendingChildren) -> _Searched | None:
        table, parent = self.table, waiting.parent
        batch, first_copy = make_batch(*waiting, table.target, table.n_attributes, self.search.rules.min_leaf)
        if not len(batch.nodes):
            return None
        proposals = np.empty((table.n_attributes, batch.nodes["n_voters"].sum()), dtype=PROPOSAL)
        parent_nodes = np.unique(waiting.children["parent"])
        if not len(parent.order) and self.sorted_rows is not None:
            parent, first_copy = parent._replace(order=self.sorted_rows), link_by_row(batch.entries, table.n_rows)

        def search(attributes: tuple[int, int]) -> None:
            if len(parent.order):
                inherit_order(parent, parent_nodes, first_copy, batch, attributes)
            else:
                _sort_roots(table.values, batch, attributes)
            propose(self.search, batch, attributes, proposals)

        self._over_attributes(search, work=int(batch.nodes["n_draws"].sum()) * table.n_attributes)
        tests = self._tests(*count_votes(batch.nodes, proposals, self.averaged, table.n_levels))
        return _Searched(batch, tests, proposals["gain"][tests.attribute, batch.nodes["first_voter"]])

    def _over_attributes(self, task: Callable[[tuple[int, int]], None], work: int) -> None:
        n_threads = max(1, min(self.threads, work // _LEAST_TASK))
        n_tasks = min(self.table.n_attributes, n_threads * (1 + work // (n_threads * _MOST_TASK)))
        ranges = itertools.pairwise(self.table.n_attributes * i // n_tasks for i in range(n_tasks + 1))
        list(self.pool.map(task, ranges) if n_threads > 1 else map(task, ranges))

    def _tests(self, attributes: Ints, cuts: Floats) -> Tests:
        n_levels = self.table.n_levels[attributes]
        kinds = np.where(n_levels == 0, THRESHOLD, ONE_LEVEL if self.search.rules.binary else EACH_LEVEL)
        kinds[attributes == NONE] = LEAF
        n_children = np.where(kinds == EACH_LEVEL, n_levels, 2 * (kinds != LEAF))
        first_child = self.n_nodes + np.cumsum(n_children) - n_children
        self.n_nodes += int(n_children.sum())
        require_room(self.n_nodes, self.table.n_classes)
        return Tests(kinds, np.maximum(attributes, 0), cuts, first_child, n_children)

    def _in_portions(self, waiting: _PendingChildren) -> list[_PendingChildren]:
        """Split the children into batches of bounded memory. Missing values can multiply the rows between them."""
        if not len(waiting.children):
            return []
        capacity = capacity_for(*waiting)
        by_attribute = 4 * capacity.entries + PROPOSAL.itemsize * capacity.voters
        n_bytes = by_attribute * self.table.n_attributes + 8 * capacity.cells
        portions = np.cumsum(n_bytes) // _BATCH_BYTES
        return [
            waiting._replace(children=children)
            for children in np.split(waiting.children, 1 + np.flatnonzero(np.diff(portions)))
        ]


def _sorted_rows(table: Table) -> Ints:
    sorted_rows = np.empty(table.values.shape, dtype=np.uint32)
    for order, column in zip(sorted_rows, table.values, strict=True):
        order[:] = np.argsort(column)
    return sorted_rows


def _sort_roots(values: Floats, batch: NodeBatch, attributes: tuple[int, int]) -> None:
    for first, end in batch.nodes[["first", "end"]].tolist():
        rows = batch.entries["row"][first:end].astype(np.intp)
        for attribute in range(*attributes):
            batch.order[attribute, first:end] = first + np.argsort(values[attribute].take(rows))


def _gathered(decided: list[tuple[Ints, Tests]], n_nodes: int) -> Tests:
    """The tests of these nodes in their places, with leaves everywhere else."""
    tree = leaves_only(n_nodes)
    for numbers, tests in decided:
        for whole, part in zip(tree, tests, strict=True):
            whole[numbers] = part
    return tree
