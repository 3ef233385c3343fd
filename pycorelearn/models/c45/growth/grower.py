"""The loop that grows a tree, a batch of nodes at a time, with the attributes spread over threads."""

import itertools
from collections.abc import Callable, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from pycorelearn._jit import Floats, Ints, read_only
from pycorelearn._jobs import thread_count
from pycorelearn.data.table import Table
from pycorelearn.errors import DataError
from pycorelearn.models.c45.growth.batch import NONE, Batch, above_the_root, inherit_order
from pycorelearn.models.c45.growth.children import Division, divide, make_batch, room_for, undivided
from pycorelearn.models.c45.growth.entropy import count_tables
from pycorelearn.models.c45.growth.lineup import PROPOSAL, SearchRules
from pycorelearn.models.c45.growth.search import Search, propose
from pycorelearn.models.c45.growth.votes import averaged_attributes, elect
from pycorelearn.models.c45.sampling.samples import Samples
from pycorelearn.models.c45.settings import TreeSettings
from pycorelearn.models.c45.tree import EACH_LEVEL, LEAF, ONE_LEVEL, THRESHOLD, Tests
from pycorelearn.models.c45.units import least_gap

MAX_TREE_CELLS = 100_000_000  # nodes times classes

_BATCH_BYTES = 2**25
# Work is counted in visits to one row of one sample for one attribute, a few nanoseconds each.
_LEAST_TASK, _MOST_TASK = 50_000, 50_000_000


class _Waiting(NamedTuple):
    """Children that have not been made yet."""

    children: np.ndarray
    parent: Batch
    division: Division


def grow(
    table: Table,
    shifts: Sequence[int],
    samples: Samples,
    settings: TreeSettings,
    *,
    n_rows_given: int,
    share_missing: bool,
) -> Tests:
    """The unpruned tree, with thresholds halfway between two values.

    Rows that lack a test's attribute are shared between its branches, or else left out from there on.
    """
    threads = thread_count(settings.threads)
    # A pool of its own, since a tree needs hundreds of short rounds and joblib takes 10 ms to finish each.
    with ThreadPoolExecutor(threads) as pool:
        return _Grower(table, shifts, samples, settings, n_rows_given, pool, threads).grow(share_missing)


class _Grower:
    def __init__(
        self,
        table: Table,
        shifts: Sequence[int],
        samples: Samples,
        settings: TreeSettings,
        n_rows_given: int,
        pool: Executor,
        threads: int,
    ) -> None:
        self._table, self._samples, self._pool, self._threads = table, samples, pool, threads
        rules = SearchRules(float(settings.min_leaf), table.n_classes, settings.mdl_correction, settings.binary_splits)
        tables = count_tables(int(np.diff(samples.ends, prepend=0).max()) + 1)
        least_gaps = np.array([least_gap(shift) for shift in shifts])
        self._search = Search(table.values, table.n_levels, least_gaps, rules, *map(read_only, tables))
        self._averaged = averaged_attributes(table.n_levels, n_rows_given)
        self._n_nodes = 1

    def grow(self, share_missing: bool) -> Tests:
        decided = []
        waiting = [self._root()] if self._table.n_attributes else []
        while waiting:
            if (searched := self._make_and_search(waiting.pop())) is not None:
                batch, tests = searched
                decided.append((batch.nodes["number"].copy(), tests))
                division, children = divide(self._table.values, batch, tests, share_missing)
                waiting += self._in_portions(_Waiting(children, batch, division))
        tree = Tests._make(
            np.zeros(self._n_nodes, dtype=np.float64 if name == "cut" else np.int64) for name in Tests._fields
        )
        for numbers, tests in decided:
            for whole, part in zip(tree, tests, strict=True):
                whole[numbers] = part
        return tree

    def _root(self) -> _Waiting:
        everything = above_the_root(self._samples, self._table.n_rows, self._table.n_classes)
        division, root = undivided(everything)
        return _Waiting(root, everything, division)

    def _make_and_search(self, waiting: _Waiting) -> tuple[Batch, Tests] | None:
        table, parent = self._table, waiting.parent
        batch, heirs = make_batch(*waiting, table.target, table.n_attributes, self._search.rules.min_leaf)
        if not len(batch.nodes):
            return None
        proposals = np.empty((table.n_attributes, batch.nodes["n_voters"].sum()), dtype=PROPOSAL)
        parent_nodes = np.unique(waiting.children["parent"])
        is_root = batch.nodes[0]["number"] == 0

        def search(attributes: tuple[int, int]) -> None:
            if is_root:
                rows = batch.entries["row"].astype(np.intp)
                for attribute in range(*attributes):
                    batch.order[attribute] = np.argsort(table.values[attribute].take(rows))
            else:
                inherit_order(parent, parent_nodes, heirs, batch, attributes)
            propose(self._search, batch, attributes, proposals)

        self._over_attributes(search, work=int(batch.nodes["n_members"].sum()) * table.n_attributes)
        return batch, self._tests(*elect(batch.nodes, proposals, self._averaged, table.n_levels))

    def _over_attributes(self, task: Callable[[tuple[int, int]], None], work: int) -> None:
        n_threads = max(1, min(self._threads, work // _LEAST_TASK))
        n_tasks = min(self._table.n_attributes, n_threads * (1 + work // (n_threads * _MOST_TASK)))
        ranges = itertools.pairwise(self._table.n_attributes * i // n_tasks for i in range(n_tasks + 1))
        list(self._pool.map(task, ranges) if n_threads > 1 else map(task, ranges))

    def _tests(self, attributes: Ints, cuts: Floats) -> Tests:
        n_levels = self._table.n_levels[attributes]
        kinds = np.where(n_levels == 0, THRESHOLD, ONE_LEVEL if self._search.rules.binary else EACH_LEVEL)
        kinds[attributes == NONE] = LEAF
        n_children = np.where(kinds == EACH_LEVEL, n_levels, 2 * (kinds != LEAF))
        first_child = self._n_nodes + np.cumsum(n_children) - n_children
        self._n_nodes += int(n_children.sum())
        if self._n_nodes * self._table.n_classes > MAX_TREE_CELLS:
            raise DataError(
                f"The tree has grown to {self._n_nodes:,} nodes of {self._table.n_classes:,} classes, past the limit "
                f"of {MAX_TREE_CELLS:,} cells. Raise minNumObj, or set binarySplits=True if a column has many levels."
            )
        return Tests(kinds, np.maximum(attributes, 0), cuts, first_child, n_children)

    def _in_portions(self, waiting: _Waiting) -> list[_Waiting]:
        """Few enough children at a time to bound the memory, however many copies of rows they get between them."""
        if not len(waiting.children):
            return []
        room = room_for(*waiting)
        needs = (4 * room.entries + PROPOSAL.itemsize * room.voters) * self._table.n_attributes + 8 * room.cells
        portions = np.cumsum(needs) // _BATCH_BYTES
        return [
            waiting._replace(children=children)
            for children in np.split(waiting.children, 1 + np.flatnonzero(np.diff(portions)))
        ]
