"""What the search for one attribute in one node works on, and what it gives."""

from typing import NamedTuple

import numpy as np

from pycorelearn._jit import Floats, Ints, routine

# An entry with its value, copied out in sorted order: scattered reads overlap there, but not inside a search.
ITEM = np.dtype(
    [("value", np.float64), ("weight", np.float64), ("first", np.uint32), ("end", np.uint32), ("cell", np.uint32)],
    align=True,
)
# A voter's best test on one attribute. Its gain is NaN if there is no valid test.
PROPOSAL = np.dtype([("gain", np.float64), ("ratio", np.float64), ("cut", np.float64)])


class SearchRules(NamedTuple):
    min_leaf: float
    n_classes: int  # declared, used or not
    mdl_correction: bool
    binary: bool


class Lineup(NamedTuple):
    items: np.ndarray  # the entries whose value is known, by rising value
    members: Ints
    known_cells: Floats  # their weight by cell
    known: Floats  # and by voter
    total: Floats  # [voter]: with the missing values
    least_gap: float  # between two values that a cut may separate


@routine
def line_up(values: Floats, entries: np.ndarray, order: Ints, items: np.ndarray) -> int:
    """Returns the number of known values."""
    for position in range(len(order)):
        entry, item = entries[order[position]], items[position]
        item["value"], item["weight"] = values[entry["row"]], entry["weight"]
        item["first"], item["end"], item["cell"] = entry["first"], entry["end"], entry["cell"]
    n_known = len(order)
    while n_known and np.isnan(items[n_known - 1]["value"]):
        n_known -= 1
    return n_known


@routine
def weigh_known(cells: Floats, missing: np.ndarray, lineup: Lineup) -> None:
    """Fill in `known_cells` and `known`, by taking the `missing` items off the node's cells."""
    for cell in range(len(cells)):
        lineup.known_cells[cell] = cells[cell]
    for voter in range(len(lineup.total)):
        lineup.known[voter] = lineup.total[voter]
    for item in missing:
        for member in range(item["first"], item["end"]):
            lineup.known_cells[item["cell"] + lineup.members[member]] -= item["weight"]
            lineup.known[lineup.members[member]] -= item["weight"]
