"""Every voter's proposal for every attribute, in all nodes of a batch."""

from typing import NamedTuple

import numpy as np

from pycorelearn._jit import Floats, Ints, rolled_kernel
from pycorelearn.models.c45.growth.batch import NodeBatch
from pycorelearn.models.c45.growth.column import ITEM, SearchRules, SortedColumn, gather_sorted, weigh_known
from pycorelearn.models.c45.growth.nominal import LevelScratch, propose_levels
from pycorelearn.models.c45.growth.numeric import SWEEP, WEIGHED_SIDES, propose_thresholds, sweep_counts, sweep_weights


class SearchInput(NamedTuple):
    """What stays the same for a whole tree."""

    values: Floats  # [attribute, row]
    n_levels: Ints
    least_gaps: Floats  # [attribute]
    rules: SearchRules
    x_ln_x: Floats  # [count]
    steps: Floats  # [count]


class _SearchScratch(NamedTuple):
    items: np.ndarray
    by_cell: Floats  # [known or left, cell]
    by_voter: Floats  # [known or total, voter]
    sweeps: np.ndarray
    sides: Ints  # for each cell, the rows left and right of the cut
    weighed_sides: np.ndarray
    levels: LevelScratch


def propose(search: SearchInput, batch: NodeBatch, attributes: tuple[int, int], proposals: np.ndarray) -> None:
    """Fill in `proposals[attribute, voter]` for this range of attributes."""
    nodes = batch.nodes
    n_voters, n_cells = nodes["n_voters"].max(), (nodes["n_voters"] * nodes["n_classes"]).max()
    scratch = _SearchScratch(
        np.empty((nodes["end"] - nodes["first"]).max(), dtype=ITEM),
        np.empty((2, n_cells)),
        np.empty((2, n_voters)),
        np.empty(n_voters, dtype=SWEEP),
        np.empty(2 * n_cells, dtype=np.uint32),
        np.empty(n_voters, dtype=WEIGHED_SIDES),
        LevelScratch.of(n_voters, n_cells),
    )
    _propose(search, batch, attributes, scratch, proposals)


@rolled_kernel
def _propose(
    search: SearchInput, batch: NodeBatch, attributes: tuple[int, int], scratch: _SearchScratch, proposals: np.ndarray
) -> None:
    for node in batch.nodes:
        n_voters, n_cells = node["n_voters"], node["n_voters"] * node["n_classes"]
        cells, sweeps = batch.cells[node["first_cell"] : node["first_cell"] + n_cells], scratch.sweeps[:n_voters]
        known, total = scratch.by_voter[0][:n_voters], scratch.by_voter[1][:n_voters]
        for voter in range(n_voters):
            total[voter] = 0.0
            for cell in range(voter, n_cells, n_voters):
                total[voter] += cells[cell]
        for attribute in range(attributes[0], attributes[1]):
            order = batch.order[attribute][node["first"] : node["end"]]
            n_known = gather_sorted(search.values[attribute], batch.entries, order, scratch.items)
            items, least_gap = scratch.items[:n_known], search.least_gaps[attribute]
            column = SortedColumn(items, batch.draws, scratch.by_cell[0][:n_cells], known, total, least_gap)
            weigh_known(cells, scratch.items[n_known : len(order)], column)
            own = proposals[attribute][node["first_voter"] : node["first_voter"] + n_voters]
            if search.n_levels[attribute]:
                propose_levels(column, search.rules, search.n_levels[attribute], search.x_ln_x, scratch.levels, own)
                continue
            if node["unit_weights"]:
                sweep_counts(column, search.rules, search.steps, sweeps, scratch.sides)
            else:
                sweep_weights(column, search.rules, search.x_ln_x, sweeps, scratch.weighed_sides, scratch.by_cell[1])
            propose_thresholds(column, search.rules, search.x_ln_x, sweeps, own)
