"""One attribute's values in one node, sorted for the search, and the proposals that the search returns."""

from typing import NamedTuple

import numpy as np

from pycorelearn._jit import Floats, Ints, routine

# An entry with its value. Copying these out first lets the processor overlap the cache misses, as a search could not.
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


class SortedColumn(NamedTuple):
    items: np.ndarray  # the entries whose value is known, by rising value
    draws: Ints
    known_cells: Floats  # their weight by cell
    known: Floats  # and by voter
    total: Floats  # [voter]: with the missing values
    least_gap: float  # between two values that a cut may separate


@routine
def gather_sorted(values: Floats, entries: np.ndarray, order: Ints, items: np.ndarray) -> int:
    """Copy the entries into `items` in this order. Returns the number of known values, which come first."""
    for position in range(len(order)):
        entry, item = entries[order[position]], items[position]
        item["value"], item["weight"] = values[entry["row"]], entry["weight"]
        item["first"], item["end"], item["cell"] = entry["first"], entry["end"], entry["cell"]
    n_known = len(order)
    while n_known and np.isnan(items[n_known - 1]["value"]):
        n_known -= 1
    return n_known


@routine
def weigh_known(cells: Floats, missing: np.ndarray, column: SortedColumn) -> None:
    """Fill in `known_cells` and `known`, by taking the `missing` items off the node's cells."""
    for cell in range(len(cells)):
        column.known_cells[cell] = cells[cell]
    for voter in range(len(column.total)):
        column.known[voter] = column.total[voter]
    for item in missing:
        for draw in range(item["first"], item["end"]):
            column.known_cells[item["cell"] + column.draws[draw]] -= item["weight"]
            column.known[column.draws[draw]] -= item["weight"]
