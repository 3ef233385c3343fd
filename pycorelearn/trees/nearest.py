"""The training rows of a leaf that lie nearest to new rows.

Unlike Relief, a leaf model fills in missing values first, so every distance is a plain sum of ramps.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from pycorelearn._jit import Floats, Ints, inlined, kernel, read_only, routine
from pycorelearn._jobs import run_jobs
from pycorelearn.errors import require_intact
from pycorelearn.neighbours.differences import Ramps
from pycorelearn.neighbours.heap import take_smallest
from pycorelearn.trees.fill_in import filled_in

# This many new rows share each block of training rows while it is in the processor's fastest cache.
_TILE, _BLOCK = 8, 256
# Differences worked out in one job: a few hundredths of a second. It also bounds the memory for neighbours.
_DIFFERENCES_PER_JOB, _NEIGHBOURS_PER_JOB = 50_000_000, 1_000_000
# Otherwise the heap is faster.
_LONGEST_SHORTLIST, _ROWS_PER_SHORTLISTED = 100, 10


def check_ramps(ramps: Ramps, n_attributes: int) -> None:
    used = ramps.scale, ramps.equal, ramps.different
    fits = all(each.shape == (n_attributes,) and each.dtype == np.float64 for each in used)
    require_intact(fits and np.isfinite(used).all(), "its distances")


class NeighbourBlock(NamedTuple):
    """For a block of new rows."""

    new: Floats  # [attribute, new row], filled in
    rows: Ints  # [new row, rank]: rows of the table, nearest first, with ties in CORElearn's order
    distances: Floats  # [new row, rank]


class Neighbourhood(NamedTuple):
    """The rows among which a leaf looks for neighbours."""

    values: Floats  # [attribute, row] of the whole table
    rows: Ints
    fill_in: Floats  # [attribute]
    ramps: Ramps

    def predict(self, new: Floats, k: int, from_neighbours: Callable[[NeighbourBlock], Floats], threads: int) -> Floats:
        """Join what `from_neighbours` makes of the `k` nearest rows, block by block. A `k` of 0 means all."""
        k = min(k or len(self.rows), len(self.rows))
        candidates = self._scaled(filled_in(self.values.take(self.rows, axis=1), self.fill_in))
        equal, different = read_only(self.ramps.equal), read_only(self.ramps.different)
        per_job = max(1, min(_DIFFERENCES_PER_JOB // max(candidates.size, len(self.rows)), _NEIGHBOURS_PER_JOB // k))

        def predict_block(start: int) -> Floats:
            block = read_only(filled_in(new[:, start : start + per_job], self.fill_in))
            places, distances = np.empty((block.shape[1], k), dtype=np.int64), np.empty((block.shape[1], k))
            _find_nearest(candidates, self._scaled(block), equal, different, places, distances)
            return from_neighbours(NeighbourBlock(block, self.rows[places], distances))

        starts = range(0, max(new.shape[1], 1), per_job)
        return np.concatenate(list(run_jobs(predict_block, starts, threads=threads, unit="blocks", local=True)))

    def _scaled(self, values: Floats) -> Floats:
        with np.errstate(over="ignore"):  # a new value that overflows is far from every row, as it should be
            return read_only(values * self.ramps.scale[:, None])


@kernel
def _find_nearest(
    candidates: Floats, new: Floats, equal: Floats, different: Floats, places: Ints, distances: Floats
) -> None:
    n_candidates, n_new = candidates.shape[1], new.shape[1]
    sums, heap_places = np.empty((min(_TILE, n_new), n_candidates)), np.empty(n_candidates, dtype=np.int64)
    for first in range(0, n_new, _TILE):
        tile = sums[: min(_TILE, n_new - first)]
        _measure_tile(candidates, new, first, equal, different, tile)
        for i in range(len(tile)):
            if not _shortlist(tile[i], places[first + i], distances[first + i]):
                smallest = distances[first + i].view(np.int64)
                draw_from_heap(tile[i].view(np.int64), heap_places, places[first + i], smallest)


@routine
def _measure_tile(candidates: Floats, new: Floats, first: int, equal: Floats, different: Floats, sums: Floats) -> None:
    """Put in `sums[i]` the distances from the new row `first + i` to all candidates, added attribute by attribute."""
    for start in range(0, candidates.shape[1], _BLOCK):
        for i in range(len(sums)):
            block = sums[i, start : start + _BLOCK]
            for j in range(len(block)):
                block[j] = 0.0
        for attribute in range(len(candidates)):
            column = candidates[attribute, start : start + _BLOCK]
            for i in range(len(sums)):
                value, block = new[attribute, first + i], sums[i, start : start + _BLOCK]
                _add_ramp(column, value, equal[attribute], different[attribute], block)


@inlined
def _add_ramp(column: Floats, value: float, equal: float, different: float, sums: Floats) -> None:
    slope = 1.0 / (different - equal)
    for j in range(len(sums)):
        gap = abs(value - column[j])
        rise = (gap - equal) * slope if gap > equal else 0.0
        sums[j] += rise if gap < different else 1.0


@routine
def _shortlist(all_distances: Floats, places: Ints, distances: Floats) -> bool:
    """Pick the nearest in one pass. False on a tie among them or at the edge, which only the heap can settle."""
    last = len(places) - 1
    if last >= _LONGEST_SHORTLIST or len(all_distances) < _ROWS_PER_SHORTLISTED * len(places):
        return False
    for rank in range(last + 1):
        distances[rank] = math.inf
    edge, best_left_out = math.inf, math.inf
    for place in range(len(all_distances)):
        distance = all_distances[place]
        if distance <= edge:
            best_left_out, rank = edge, last
            while rank > 0 and distances[rank - 1] > distance:
                distances[rank], places[rank] = distances[rank - 1], places[rank - 1]
                rank -= 1
            distances[rank], places[rank] = distance, place
            edge = distances[last]
    untied = edge < best_left_out
    for rank in range(last):
        untied &= distances[rank] < distances[rank + 1]
    return untied


@routine
def draw_from_heap(keys: Floats, heap_places: Ints, places: Ints, smallest: Floats) -> None:
    """Fill `places` and `smallest` with the smallest keys' places and values, in CORElearn's order. Spoils `keys`."""
    for place in range(len(keys)):
        heap_places[place] = place
    take_smallest(keys, heap_places, len(places))
    for rank in range(len(places)):
        places[rank], smallest[rank] = heap_places[len(keys) - 1 - rank], keys[len(keys) - 1 - rank]
