"""Growing on one sample of whole rows: no value is missing, and every row weighs 1.

Each row is then in one node, and there is one voter. So the tree can grow depth first in compiled code, on sorted lists
that hold all that a sweep reads. The proposals and the choice among them are those of the batches.
"""

from typing import NamedTuple

import numpy as np

from pycorelearn._jit import Bools, Floats, Ints, kernel, routine
from pycorelearn.data.table import Table
from pycorelearn.models.c45.growth.batch import NONE, RootRows
from pycorelearn.models.c45.growth.column import ITEM, PROPOSAL, SortedColumn
from pycorelearn.models.c45.growth.nominal import LevelScratch, propose_levels
from pycorelearn.models.c45.growth.numeric import SWEEP, propose_thresholds, sweep_copies
from pycorelearn.models.c45.growth.search import SearchInput
from pycorelearn.models.c45.growth.votes import choose_attribute
from pycorelearn.models.c45.tree import EACH_LEVEL, THRESHOLD, Tests, branch_of, leaves_only, require_room

_LISTED = np.dtype([("value", np.float64), ("row", np.uint32), ("label", np.uint16), ("copies", np.uint16)], align=True)
_WAITING = np.dtype([("node", np.int64), ("first", np.int64), ("end", np.int64), ("side", np.int64)])
_VISITS_PER_CALL = 50_000_000


class _Lists(NamedTuple):
    listed: np.ndarray  # [side, attribute, position]: each node's rows by rising value. Children take the other side.
    waiting: np.ndarray  # a stack of nodes, each with its span of the lists
    branches: Ints  # [row of the table]
    next_place: Ints  # [branch]


class _OneVoter(NamedTuple):
    """Scratch for the search."""

    items: np.ndarray
    draws: Ints  # the one voter
    cells: Floats  # [class]
    total: Floats  # [1]
    counts: Ints  # [left or right, class]
    sweeps: np.ndarray  # [1]
    levels: LevelScratch
    proposals: np.ndarray  # [attribute, 1]


def suits(table: Table, search: SearchInput, roots: RootRows, copies: Ints, most_bytes: int) -> bool:
    """For a table without missing values. The lists take eight times the memory of a batch's order."""
    fits = max(table.n_classes, copies.max()) < 2**16
    is_small = 0 < 2 * _LISTED.itemsize * table.n_attributes * len(roots.rows) <= most_bytes
    return bool(fits and is_small and not search.rules.binary and (roots.weights == 1).all())


def grow_whole_rows(
    table: Table, search: SearchInput, averaged: Bools, sorted_rows: Ints, roots: RootRows, copies: Ints
) -> Tests:
    """A tree from each root. `copies` says how often the sample has each row of the table."""
    n_rows, n_roots, width = len(roots.rows), len(roots.ends), max(2, int(table.n_levels.max()))
    lists = _Lists(
        np.empty((2, table.n_attributes, n_rows), dtype=_LISTED),
        np.zeros(n_rows + n_roots, dtype=_WAITING),
        np.full(table.n_rows, NONE, dtype=np.int32),
        np.empty(max(width, n_roots), dtype=np.uint32),
    )
    waiting = lists.waiting[:n_roots]
    waiting["node"], waiting["first"][1:], waiting["end"] = np.arange(n_roots), roots.ends[:-1], roots.ends
    lists.branches[roots.rows] = np.repeat(waiting["node"], waiting["end"] - waiting["first"])
    _list_roots(table.values, table.target, copies, sorted_rows, n_roots, lists)
    scratch = _OneVoter(
        np.empty(n_rows, dtype=ITEM),
        np.zeros(1, dtype=np.uint16),
        np.empty(table.n_classes),
        np.empty(1),
        np.empty((2, table.n_classes), dtype=np.uint32),
        np.empty(1, dtype=SWEEP),
        LevelScratch.of(1, table.n_classes),
        np.empty((table.n_attributes, 1), dtype=PROPOSAL),
    )
    tests, n_nodes, n_waiting = leaves_only(n_roots + n_rows // 2 + width), n_roots, n_roots
    while n_waiting:  # Python sees Ctrl-C between the calls
        if n_nodes + width > len(tests.kind):
            tests = Tests._make(np.append(column, np.zeros_like(column)) for column in tests)
        n_nodes, n_waiting = _grow_further(search, averaged, lists, scratch, tests, n_nodes, n_waiting)
        require_room(n_nodes, table.n_classes)
    return Tests._make(column[:n_nodes] for column in tests)


@kernel
def _list_roots(values: Floats, target: Ints, copies: Ints, sorted_rows: Ints, n_roots: int, lists: _Lists) -> None:
    for attribute in range(len(values)):
        listed, column = lists.listed[0, attribute], values[attribute]
        for root in range(n_roots):
            lists.next_place[root] = lists.waiting[root]["first"]
        kept, n_kept = np.empty(len(column) + 1, dtype=np.uint32), np.uint64(0)
        for row in sorted_rows[attribute]:  # apart, since whether a row is in the sample cannot be predicted
            kept[n_kept] = row
            n_kept += np.uint64(lists.branches[row] != NONE)
        for row in kept[:n_kept]:
            branch = np.uint32(lists.branches[row])
            item = listed[lists.next_place[branch]]
            item["value"], item["row"], item["label"], item["copies"] = column[row], row, target[row], copies[row]
            lists.next_place[branch] += 1


@kernel
def _grow_further(
    search: SearchInput, averaged: Bools, lists: _Lists, scratch: _OneVoter, tests: Tests, n_nodes: int, n_waiting: int
) -> tuple[int, int]:
    """Go on while there is room for any test. Returns the `n_nodes` and `n_waiting` to resume at."""
    n_visits, width = 0, max(2, search.n_levels.max())
    while n_waiting and n_visits < _VISITS_PER_CALL and n_nodes + width <= len(tests.kind):
        n_waiting -= 1
        span = lists.waiting[n_waiting]
        node, first, end, side = span["node"], span["first"], span["end"], span["side"]
        if not _can_split(lists.listed[side, 0][first:end], search.rules.min_leaf, scratch):
            continue
        for attribute in range(len(averaged)):
            _propose(search, attribute, lists.listed[side, attribute][first:end], scratch)
        n_visits, best = n_visits + (end - first) * len(averaged), choose_attribute(scratch.proposals, 0, averaged)
        if best == NONE:
            continue
        tests.kind[node], tests.attribute[node] = EACH_LEVEL if search.n_levels[best] else THRESHOLD, best
        tests.cut[node], tests.first_child[node] = scratch.proposals[best, 0]["cut"], n_nodes
        tests.n_children[node] = search.n_levels[best] if search.n_levels[best] else 2
        n_nodes += tests.n_children[node]
        n_waiting = _divide(tests, lists, n_waiting)
    return n_nodes, n_waiting


@routine
def _can_split(rows: np.ndarray, min_leaf: float, scratch: _OneVoter) -> bool:
    """Count the classes, and tell whether there are several, with rows enough for two leaves."""
    for label in range(len(scratch.cells)):
        scratch.cells[label] = 0.0
    total = 0.0
    for item in rows:
        scratch.cells[item["label"]] += item["copies"]
        total += item["copies"]
    scratch.total[0] = total
    return len(rows) > 0 and total >= 2 * min_leaf and scratch.cells[rows[0]["label"]] < total


@routine
def _propose(search: SearchInput, attribute: int, rows: np.ndarray, scratch: _OneVoter) -> None:
    items, total, own = scratch.items[: len(rows)], scratch.total, scratch.proposals[attribute]
    column = SortedColumn(items, scratch.draws, scratch.cells, total, total, search.least_gaps[attribute])
    if not search.n_levels[attribute]:
        sweep_copies(rows, column, search.rules, search.x_ln_x, scratch.sweeps[0], scratch.counts)
        propose_thresholds(column, search.rules, search.x_ln_x, scratch.sweeps, own)
        return
    for position in range(len(rows)):
        item, row = items[position], rows[position]
        item["value"], item["weight"], item["cell"] = row["value"], row["copies"], row["label"]
        item["first"], item["end"] = 0, 1
    propose_levels(column, search.rules, search.n_levels[attribute], search.x_ln_x, scratch.levels, own)


@routine
def _divide(tests: Tests, lists: _Lists, place: int) -> int:
    """Replace the node at this place of the stack by its children that have rows. Returns the stack's height."""
    span = lists.waiting[place]
    node, first, end, side, height = span["node"], span["first"], span["end"], span["side"], place
    tested, last_branch = lists.listed[side, tests.attribute[node]], NONE
    for position in range(first, end):  # the list of the tested attribute is in the order of the branches
        branch = branch_of(tests.kind[node], tests.cut[node], tested[position]["value"])
        if branch != last_branch:
            child, height, last_branch = lists.waiting[height], height + 1, branch
            child["node"], child["first"], child["side"] = tests.first_child[node] + branch, position, 1 - side
        lists.waiting[height - 1]["end"] = position + 1
        lists.branches[tested[position]["row"]] = height - 1 - place
    for attribute in range(lists.listed.shape[1]):
        rows, target = lists.listed[side, attribute][first:end], lists.listed[1 - side, attribute]
        if height - place == 2:
            _deal_in_two(rows, lists.branches, target, np.uint64(first), np.uint64(lists.waiting[place]["end"]))
            continue
        for number in range(height - place):
            lists.next_place[number] = lists.waiting[place + number]["first"]
        for item in rows:
            target[lists.next_place[lists.branches[item["row"]]]] = item
            lists.next_place[lists.branches[item["row"]]] += 1
    return height


@routine
def _deal_in_two(rows: np.ndarray, branches: Ints, target: np.ndarray, left: np.uint64, right: np.uint64) -> None:
    """Without a jump, which could not be predicted."""
    for item in rows:
        goes_right = np.uint64(branches[item["row"]])
        target[left + (right - left) * goes_right] = item
        left, right = left + np.uint64(1) - goes_right, right + goes_right
