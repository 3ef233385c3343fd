"""Finding the nearest rows of each group, in blocks of queries. Memory is linear in the rows."""

import enum
import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pycorelearn._jit import Floats, Ints, inlined, kernel, read_only, routine
from pycorelearn._jobs import run_jobs
from pycorelearn.neighbours.differences import Columns, differences, ordinal_distance
from pycorelearn.neighbours.heap import take_smallest
from pycorelearn.neighbours.rough import (
    RoughColumns,
    no_rough_columns,
    passing_limit,
    rough_columns_of,
    rough_distances,
)

# One job takes a few hundredths of a second. An exact difference costs about as much as 25 rough ones.
_DIFFERENCES_PER_JOB, _EXACT_EFFORT = 200_000_000, 25
# Threads may run far ahead of whoever uses their blocks, so only a search whose whole result is small gets them.
_NEIGHBOURS_IN_MEMORY = 20_000_000
_FEWEST_ROWS_TO_ROUND = 40
_ALL, _DISTINCT, _FIRST_OTHER = range(3)


class Among(enum.IntEnum):
    """Which rows can be neighbours."""

    ALL = _ALL  # the query too
    DISTINCT = _DISTINCT  # neither the query nor any row at distance 0
    FIRST_OTHER = _FIRST_OTHER  # for k = 1: any row but the query, and on a tie the first


class Neighbours(NamedTuple):
    """Each group has a run of slots, which holds its neighbours, nearest first."""

    queries: Ints
    rows: Ints  # [query, slot]
    distances: Floats  # [query, slot]
    counts: Ints  # [query, group]: the slots in use
    first_slot: Ints  # [group], and then the number of slots


class _Layout(NamedTuple):
    """Places are rows in the order of their groups."""

    row_at: Ints  # [place]
    place_of: Ints  # [row]
    first_place: Ints  # [group], and then the number of rows


class _SearchWorkspace(NamedTuple):
    sums: Ints  # [place]
    rough: Ints  # [place]
    keys: Floats  # [place]
    items: Ints  # [place]
    differences: Floats  # [column]


class NeighbourIndex:
    def __init__(self, columns: Columns, pool: Ints | None = None) -> None:
        """A `pool` of rows is searched as one group, whatever theirs are. It must hold the queries."""
        self.columns = columns
        sizes = np.bincount(columns.groups, minlength=len(columns.unknown))
        self._sizes = sizes if pool is None else np.array([len(pool)])
        row_at = np.argsort(columns.groups, kind="stable") if pool is None else np.array(pool)
        place_of = np.zeros(len(columns.groups), dtype=np.int64)
        place_of[row_at] = np.arange(len(row_at))
        self._layout = _Layout(row_at, place_of, np.append(0, np.cumsum(self._sizes)))

    def fits_in_memory(self, n_queries: int, k: int) -> bool:
        """Whether all the blocks of such a search may be kept at once."""
        return n_queries * int(np.minimum(self._sizes, k).sum()) <= _NEIGHBOURS_IN_MEMORY

    def search(self, queries: Ints, k: int, among: Among, threads: int) -> Iterator[Neighbours]:
        """The `k` nearest rows of each group, for one block of the queries after another."""
        n_rows, n_columns = len(self._layout.row_at), self.columns.values.shape[1]
        first_slot = np.append(0, np.cumsum(np.minimum(self._sizes, k)))
        n_slots = int(first_slot[-1])
        worth_rounding = n_columns and n_rows >= max(1.5 * n_slots, _FEWEST_ROWS_TO_ROUND)
        rounded = rough_columns_of(self.columns, self._layout.row_at) if worth_rounding else no_rough_columns()
        effort = (n_columns + 20) * (n_rows + _EXACT_EFFORT * (n_slots if rounded.unit else n_rows))
        per_job = max(1, _DIFFERENCES_PER_JOB // effort)

        def search_block(start: int) -> Neighbours:
            block = read_only(queries[start : start + per_job])
            rows, distances = np.zeros((len(block), n_slots), dtype=np.int64), np.zeros((len(block), n_slots))
            found = Neighbours(block, rows, distances, np.empty((len(block), len(self._sizes)), np.int64), first_slot)
            _search(self.columns, rounded, self._layout, int(among), found, _new_workspace(n_rows, n_columns))
            return found

        threads = threads if self.fits_in_memory(len(queries), k) and len(queries) > per_job else 1
        return run_jobs(search_block, range(0, len(queries), per_job), threads=threads, unit="blocks", local=True)


def _new_workspace(n_rows: int, n_columns: int) -> _SearchWorkspace:
    by_place = (np.zeros(n_rows, dtype) for dtype in (np.int16, np.int32, np.float64, np.int64))
    return _SearchWorkspace._make([*by_place, np.empty(n_columns)])


@kernel
def _search(
    columns: Columns, rounded: RoughColumns, layout: _Layout, among: int, found: Neighbours, work: _SearchWorkspace
) -> None:
    for i, query in enumerate(found.queries):
        if rounded.unit:
            rough_distances(rounded, columns, layout.row_at, layout.place_of[query], work.sums, work.rough)
            # With missing values the query is some way from itself, yet it must pass, to be dropped from the heap.
            work.rough[layout.place_of[query]] = 0
        for group in range(len(layout.first_place) - 1):
            start, end = layout.first_place[group], layout.first_place[group + 1]
            slot, k = found.first_slot[group], found.first_slot[group + 1] - found.first_slot[group]
            rough = work.rough[start:end]
            limit = passing_limit(rounded, rough, k) if rounded.unit else 0
            size = _measure(columns, query, layout.row_at[start:end], rough, limit, among, work)
            found.counts[i, group] = count = min(k, size)
            _order(work.keys[:size], work.items[:size], count, among)
            for rank in range(count):
                found.rows[i, slot + rank] = work.items[size - 1 - rank]
                found.distances[i, slot + rank] = work.keys[size - 1 - rank]


@routine
def _measure(
    columns: Columns, query: int, rows: Ints, rough: Ints, limit: int, among: int, work: _SearchWorkspace
) -> int:
    """List the rows that can be neighbours, and return their number.

    Rows ruled out by rough distance stay listed, infinitely far, since ties are settled by places in the heap.
    """
    keys, size, n_dropped = work.keys, len(rows), 0
    for i in range(size):
        keys[i] = math.inf
    for i in range(size):
        if rough[i] <= limit:
            distance = _distance(columns, query, rows[i], work.differences)
            if among != _ALL and (rows[i] == query or (among == _DISTINCT and distance == 0)):
                n_dropped += 1
            else:
                keys[i - n_dropped], work.items[i - n_dropped] = distance, rows[i]
    return size - n_dropped


@inlined
def _distance(columns: Columns, query: int, other: int, by_column: Floats) -> float:
    if len(columns.weights):
        return ordinal_distance(columns, query, other)
    differences(columns, query, other, by_column)
    distance = 0.0
    for column in range(len(by_column)):
        distance += by_column[column]
    return distance


@routine
def _order(keys: Floats, items: Ints, k: int, among: int) -> None:
    """Bring the `k` nearest to the end, the nearest last."""
    if among != _FIRST_OTHER:
        take_smallest(keys, items, k)
    elif k:
        nearest = 0
        for i in range(len(keys)):
            if keys[i] < keys[nearest]:
                nearest = i
        keys[-1], items[-1] = keys[nearest], items[nearest]
