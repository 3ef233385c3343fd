"""Each voter's test on a nominal attribute: a branch for every level, or the best level against the others.

Only the cells that a level's rows touch are visited: a full table of levels by cells may be huge and nearly empty.
"""

from typing import NamedTuple, Self

import numpy as np

from pycorelearn._jit import Floats, Ints, inlined, routine
from pycorelearn.models.c45.growth.column import SearchRules, SortedColumn
from pycorelearn.models.c45.growth.entropy import gain_of, ratio_of, x_ln_x
from pycorelearn.models.c45.tree import SMALL

TALLY = np.dtype(
    [
        ("weight", np.float64),  # of the current level
        ("cells", np.float64),  # its part in the drop in summed entropy
        ("drop", np.float64),  # this and the next two are sums over the levels
        ("branches", np.float64),  # x ln x of the level's weight
        ("n_large", np.int64),  # levels that reach the least weight of a leaf
    ]
)


class LevelScratch(NamedTuple):
    tallies: np.ndarray  # [voter]
    cells: Floats  # the level's weight by cell; all 0 between levels
    touched_cells: Ints
    their_voters: Ints
    touched_voters: Ints

    @classmethod
    def of(cls, n_voters: int, n_cells: int) -> Self:
        lists = (np.empty(size + 1, dtype=np.uint32) for size in (n_cells, n_cells, n_voters))
        return cls(np.empty(n_voters, dtype=TALLY), np.zeros(n_cells), *lists)


@routine
def propose_levels(
    column: SortedColumn,
    rules: SearchRules,
    n_levels: int,
    logs: Floats,
    scratch: LevelScratch,
    proposals: np.ndarray,
) -> None:
    _start(column, rules, logs, scratch.tallies, proposals)
    first = 0
    while first < len(column.items):
        level = column.items[first]["value"]
        first, n_cells = _weigh_level(column, first, scratch)
        for voter in scratch.touched_voters[: _collect_cells(column, rules.binary, logs, n_cells, scratch)]:
            tally = scratch.tallies[voter]
            if rules.binary:
                _try_one_level(level, tally, column.known[voter], column.total[voter], rules, logs, proposals[voter])
            else:
                _add_branch(tally, rules, logs)
            tally["weight"] = tally["cells"] = 0.0
    for voter in range(0 if rules.binary else len(proposals)):
        tally, known, total = scratch.tallies[voter], column.known[voter], column.total[voter]
        if (tally["n_large"] if rules.min_leaf else n_levels) >= 2:
            gain = proposals[voter]["gain"] = gain_of(tally["drop"], known, total)
            proposals[voter]["ratio"] = ratio_of(logs, gain, tally["branches"], known, total)


@routine
def _start(column: SortedColumn, rules: SearchRules, logs: Floats, tallies: np.ndarray, proposals: np.ndarray) -> None:
    for voter in range(len(proposals)):
        tally, proposal = tallies[voter], proposals[voter]
        tally["weight"] = tally["cells"] = tally["branches"] = proposal["ratio"] = proposal["cut"] = 0.0
        tally["drop"], tally["n_large"] = x_ln_x(logs, column.known[voter]), 0
        for cell in range(voter, len(column.known_cells), len(proposals)):
            tally["drop"] -= x_ln_x(logs, column.known_cells[cell])
        # With no least weight for a leaf, even a level without rows makes a valid test, of no gain.
        proposal["gain"] = 0.0 if rules.binary and not rules.min_leaf else np.nan


@routine
def _weigh_level(column: SortedColumn, first: int, scratch: LevelScratch) -> tuple[int, int]:
    """Returns where the next level starts, and the number of cells that this one touches."""
    end, n_cells = first, np.uint64(0)
    while end < len(column.items) and column.items[end]["value"] == column.items[first]["value"]:
        item = column.items[end]
        first_cell, weight = np.uint64(item["cell"]), item["weight"]
        for draw in range(np.uint64(item["first"]), np.uint64(item["end"])):
            voter = column.draws[draw]
            so_far = scratch.cells[first_cell + voter]
            scratch.touched_cells[n_cells], scratch.their_voters[n_cells] = first_cell + voter, voter
            n_cells += np.uint64((so_far == 0) & (weight > 0))
            scratch.cells[first_cell + voter] = so_far + weight
        end += 1
    return end, int(np.int64(n_cells))


@routine
def _collect_cells(column: SortedColumn, binary: bool, logs: Floats, n_cells: int, scratch: LevelScratch) -> int:
    """Move the level's cells into their voters' tallies. Returns the number of those voters."""
    n_voters = 0
    for i in range(n_cells):
        cell, voter = scratch.touched_cells[i], scratch.their_voters[i]
        weight, tally = scratch.cells[cell], scratch.tallies[voter]
        scratch.touched_voters[n_voters], scratch.cells[cell] = voter, 0.0
        n_voters += tally["weight"] == 0
        tally["weight"] += weight
        tally["cells"] += x_ln_x(logs, weight)
        if binary:
            tally["cells"] += x_ln_x(logs, column.known_cells[cell] - weight) - x_ln_x(logs, column.known_cells[cell])
    return n_voters


@inlined
def _add_branch(tally: np.void, rules: SearchRules, logs: Floats) -> None:
    branch = x_ln_x(logs, tally["weight"])
    tally["drop"] += tally["cells"] - branch
    tally["branches"] += branch
    tally["n_large"] += rules.min_leaf - tally["weight"] < SMALL


@inlined
def _try_one_level(
    level: float, tally: np.void, known: float, total: float, rules: SearchRules, logs: Floats, proposal: np.void
) -> None:
    if rules.min_leaf - min(tally["weight"], known - tally["weight"]) >= SMALL:
        return
    branches = x_ln_x(logs, tally["weight"]) + x_ln_x(logs, known - tally["weight"])
    gain = gain_of(x_ln_x(logs, known) + tally["cells"] - branches, known, total)
    ratio = ratio_of(logs, gain, branches, known, total)
    if level == 0 or ratio - proposal["ratio"] > SMALL:
        proposal["gain"], proposal["ratio"], proposal["cut"] = gain, ratio, level
    elif np.isnan(proposal["gain"]):
        proposal["gain"] = 0.0
