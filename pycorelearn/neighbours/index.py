"""Finding the nearest rows of each group, in blocks of queries. Memory is linear in the rows."""

import enum
import itertools
import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from pycorelearn._jit import Floats, Ints, inlined, kernel, read_only, routine
from pycorelearn._jobs import run_jobs
from pycorelearn.neighbours.differences import Columns, differences, ordinal_distance
from pycorelearn.neighbours.heap import take_smallest, take_smallest_of_few
from pycorelearn.neighbours.rough import RoughColumns, exact_distances, list_passing, rough_columns_of, rough_distances

# One job takes a few hundredths of a second. An exact difference costs about as much as 25 rough ones.
_DIFFERENCES_PER_JOB, _EXACT_EFFORT = 200_000_000, 25
# Threads may run far ahead of whoever uses their blocks, so only a search whose whole result is small gets them.
_NEIGHBOURS_IN_MEMORY = 20_000_000
# A heap is built from its few near rows alone if it has this many times more.
_SPARSE = 8
_MOST_TO_COUNT = 200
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


class RowLayout(NamedTuple):
    """Places are rows in the order of their groups."""

    row_at: Ints  # [place]
    place_of: Ints  # [row]
    first_place: Ints  # [group], and then the number of rows


class _SearchWorkspace(NamedTuple):
    """By place, but for the last."""

    sums: Ints
    rough: Ints
    minima: Ints
    passing: Ints
    near_rows: Ints
    queue: Ints
    items: Ints
    keys: Floats
    near_distances: Floats
    distances: Floats
    differences: Floats  # [column]


class NeighbourIndex:
    def __init__(self, columns: Columns, pool: Ints | None = None) -> None:
        """A `pool` of rows is searched as one group, whatever theirs are. It must hold the queries."""
        self.columns, groups = columns, columns.groups
        if pool is None:
            self._layout = layout_of(np.arange(len(groups)), groups, len(columns.unknown))
        else:
            self._layout = layout_of(np.array(pool, dtype=np.int64), np.zeros_like(groups), 1)
        self._sizes = [end - start for start, end in itertools.pairwise(self._layout.first_place.tolist())]

    def fits_in_memory(self, n_queries: int, k: int) -> bool:
        """Whether all the blocks of such a search may be kept at once."""
        return n_queries * sum(min(size, k) for size in self._sizes) <= _NEIGHBOURS_IN_MEMORY

    def search(self, queries: Ints, k: int, among: Among, threads: int) -> Iterator[Neighbours]:
        """The `k` nearest rows of each group, for one block of the queries after another."""
        n_rows, n_columns = len(self._layout.row_at), self.columns.values.shape[1]
        first_slot = np.array([0, *itertools.accumulate(min(size, k) for size in self._sizes)])
        n_slots = int(first_slot[-1])
        rounded = rough_columns_of(self.columns, self._layout.row_at, n_slots)
        effort = (n_columns + 20) * (n_rows + _EXACT_EFFORT * (n_slots if rounded.unit else n_rows))
        per_job = max(1, _DIFFERENCES_PER_JOB // effort)

        def search_block(start: int) -> Neighbours:
            block = read_only(queries[start : start + per_job])
            rows, distances = np.zeros((len(block), n_slots), dtype=np.int64), np.zeros((len(block), n_slots))
            found = Neighbours(block, rows, distances, np.empty((len(block), len(self._sizes)), np.int64), first_slot)
            find_neighbours(self.columns, rounded, self._layout, int(among), found)
            return found

        threads = threads if len(queries) > per_job and self.fits_in_memory(len(queries), k) else 1
        return run_jobs(search_block, range(0, len(queries), per_job), threads=threads, unit="blocks", local=True)


@kernel
def layout_of(rows: Ints, groups: Ints, n_groups: int) -> RowLayout:
    """Within a group, `rows` keep their order."""
    layout = RowLayout(np.empty(len(rows), np.int64), np.empty(len(groups), np.int64), np.empty(n_groups + 1, np.int64))
    ends = layout.first_place
    for group in range(n_groups + 1):
        ends[group] = 0
    for row in rows:
        ends[groups[row]] += 1
    for group in range(n_groups):
        ends[group + 1] += ends[group]
    for i in range(len(rows) - 1, -1, -1):
        ends[groups[rows[i]]] = layout.place_of[rows[i]] = place = ends[groups[rows[i]]] - 1
        layout.row_at[place] = rows[i]
    return layout


@kernel
def find_neighbours(columns: Columns, rounded: RoughColumns, layout: RowLayout, among: int, found: Neighbours) -> None:
    size = len(layout.row_at)
    rough, places, exact = np.empty((2, size), np.int32), np.empty((4, size), np.int64), np.empty((3, size))
    sums, by_column = np.empty(size, np.int16), np.empty(len(columns.slope))
    work = _SearchWorkspace(
        sums, rough[0], rough[1], places[0], places[1], places[2], places[3], exact[0], exact[1], exact[2], by_column
    )
    for i in range(len(found.queries)):
        _search_for(columns, rounded, layout, among, found, i, work)


@routine
def _search_for(
    columns: Columns,
    rounded: RoughColumns,
    layout: RowLayout,
    among: int,
    found: Neighbours,
    i: int,
    work: _SearchWorkspace,
) -> None:
    query = found.queries[i]
    if rounded.unit:
        rough_distances(rounded, columns, layout.row_at, layout.place_of[query], work.sums, work.rough)
        # With missing values the query is some way from itself, yet it must pass, to be dropped from the heap.
        work.rough[layout.place_of[query]] = 0
    elif len(rounded.values):
        exact_distances(rounded, columns, layout.row_at, layout.place_of[query], work.distances)
    for group in range(len(layout.first_place) - 1):
        start, end = layout.first_place[group], layout.first_place[group + 1]
        slot, k = found.first_slot[group], found.first_slot[group + 1] - found.first_slot[group]
        n_passing = list_passing(rounded, work.rough[start:end], k, work.minima, work.passing)
        rows, passing = layout.row_at[start:end], work.passing[:n_passing]
        known = work.distances[start : end if len(rounded.values) else start]
        n_dropped = _measure(columns, query, rows, known, passing, among, work)
        size, passing = len(rows) - n_dropped, passing[: n_passing - n_dropped]
        found.counts[i, group] = count = min(k, size)
        nearest, distances = found.rows[i, slot : slot + count], found.distances[i, slot : slot + count]
        if among == _FIRST_OTHER:
            _take_first_nearest(len(passing), work, nearest, distances)
        elif not _take_untied(len(passing), work, nearest, distances):
            _take_from_heap(size, passing, work, nearest, distances)


@routine
def _measure(
    columns: Columns, query: int, rows: Ints, known: Floats, passing: Ints, among: int, work: _SearchWorkspace
) -> int:
    """List the passing rows that can be neighbours, and count the others. `passing` closes up over those.

    The distances of `rows` are `known`, unless that is empty.
    """
    n_dropped = 0
    for i, place in enumerate(passing):
        distance = known[place] if len(known) else _distance(columns, query, rows[place], work.differences)
        if among != _ALL and (rows[place] == query or (among == _DISTINCT and distance == 0)):
            n_dropped += 1
        else:
            passing[i - n_dropped] = place - n_dropped
            work.near_rows[i - n_dropped], work.near_distances[i - n_dropped] = rows[place], distance
    return n_dropped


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
def _take_first_nearest(n_near: int, work: _SearchWorkspace, nearest: Ints, distances: Floats) -> None:
    for i in range(n_near):
        if i == 0 or work.near_distances[i] < distances[0]:
            nearest[0], distances[0] = work.near_rows[i], work.near_distances[i]


@routine
def _take_untied(n_near: int, work: _SearchWorkspace, nearest: Ints, distances: Floats) -> bool:
    """A row's rank is the number of nearer ones. False if they are too many to count, or if two share a rank."""
    if n_near > _MOST_TO_COUNT:
        return False
    for rank in range(len(nearest)):
        nearest[rank] = -1
    for i in range(n_near):
        rank, distance = 0, work.near_distances[i]
        for other in range(n_near):
            rank += work.near_distances[other] < distance
        if rank < len(nearest):
            if nearest[rank] >= 0:
                return False
            nearest[rank], distances[rank] = work.near_rows[i], distance
    return True


@routine
def _take_from_heap(size: int, passing: Ints, work: _SearchWorkspace, nearest: Ints, distances: Floats) -> None:
    """Rows ruled out by rough distance are in it too, infinitely far, since ties are settled by places in the heap."""
    keys, items = work.keys[:size], work.items
    for place in range(size):
        keys[place] = math.inf
    for i, place in enumerate(passing):
        keys[place], items[place] = work.near_distances[i], work.near_rows[i]
    if _SPARSE * len(passing) < size:
        take_smallest_of_few(keys.view(np.int64), items, len(nearest), passing, work.queue)
    else:
        take_smallest(keys.view(np.int64), items, len(nearest))
    for rank in range(len(nearest)):
        nearest[rank], distances[rank] = items[size - 1 - rank], keys[size - 1 - rank]
