"""Counting the rows of a walk in each node that they reach. A count pauses when its pool is full, and goes on later."""

import numpy as np

from pycorelearn._jit import inlined, rolled_kernel, routine
from pycorelearn.models.c45.sparse_counts import BRANCH, OWN, Pool, SparseCounts, add_list, has_room, write_list
from pycorelearn.models.c45.tree import LEAF, SMALL, TOTAL, Tests, end_of_children
from pycorelearn.models.c45.walk import Walk, drop_lost, enter, leave, open_node, share_by_rows

# What becomes of rows that lack a test's attribute: they are left out, or shared between the branches in proportion
# to the other rows of this walk, or to the weights that the tree was counted with. DROP_LOST leaves out the rows that
# `Walk.lost` names, and shares the others by rows.
DROP_MISSING, SHARE_BY_ROWS, SHARE_BY_COUNTS, DROP_LOST = range(4)
FINISHED = -1

COUNT = np.dtype(
    [
        ("top", np.int64),  # the rows in its span are counted, from there down
        ("missing", np.int64),
        ("lists", np.int64),  # 0 or SECOND
        ("additive", np.int64),  # whether each BRANCH list is to hold the node's first OWN list besides these rows
        ("node", np.int64),  # where to go on, or FINISHED
        ("is_open", np.int64),  # whether that node's children are counted
    ]
)


def count_rows(tests: Tests, walk: Walk, n_classes: int, missing: int) -> SparseCounts:
    counts = SparseCounts(len(tests.kind), n_classes)
    count_into(counts, 0, tests, walk, missing)
    return counts


def count_into(counts: SparseCounts, lists: int, tests: Tests, walk: Walk, missing: int) -> None:
    count = np.array([(0, missing, lists, False, 0, False)], dtype=COUNT)
    while not count_further(tests, walk, counts.pool, count):
        counts.make_room()


@rolled_kernel
def count_further(tests: Tests, walk: Walk, pool: Pool, counts: np.ndarray) -> bool:
    """Go on with the one COUNT in `counts`. Returns whether it is finished; if not, the pool needs room."""
    count = counts[0]
    while has_room(pool):
        node = count["node"]
        if not count["is_open"]:
            _open(tests, walk, pool, count, node)
            if tests.kind[node] != LEAF:
                count["node"] = tests.first_child[node]
                continue
        _close(tests, walk, pool, count, node)
        if node == count["top"]:
            count["node"] = FINISHED
            return True
        count["node"] = leave(tests, walk, node)
        count["is_open"] = count["node"] == walk.spans[node]["parent"]
    return False


@routine
def _open(tests: Tests, walk: Walk, pool: Pool, count: np.void, node: int) -> None:
    """The node's BRANCH list gets the rows that its parent sends, but that it neither passes on nor keeps."""
    span, missing, is_below = walk.spans[node], count["missing"], node != count["top"]
    if is_below:
        if 0 < span["share"] <= SMALL:  # too little to go down the branch, but Weka counts it
            n_missing = walk.spans[span["parent"]]["n_missing"]
            _add_rows(walk, span["first_known"] - n_missing, span["first_known"], span["share"], pool)
        enter(walk, node)
    n_lost = drop_lost(walk, node) if missing == DROP_LOST else 0
    if n_lost and is_below:
        _add_rows(walk, span["first"] - n_lost, span["first"], 1.0, pool)
    if tests.kind[node] != LEAF and open_node(tests, walk, node):
        if missing == SHARE_BY_COUNTS:
            share_by_counts(tests, walk, node, pool)
        elif missing != DROP_MISSING:
            share_by_rows(tests, walk, node)
        elif is_below:
            _add_rows(walk, span["first"], span["first"] + span["n_missing"], 1.0, pool)
    branch = pool.lists[count["lists"] + BRANCH, node]
    branch["total"] = 0.0
    if pool.sums[TOTAL]:
        write_list(pool, branch)


@routine
def _close(tests: Tests, walk: Walk, pool: Pool, count: np.void, node: int) -> None:
    branch, own = pool.lists[count["lists"] + BRANCH], pool.lists[count["lists"] + OWN]
    if tests.kind[node] == LEAF:
        _add_rows(walk, walk.spans[node]["first"], walk.spans[node]["end"], 1.0, pool)
    else:
        for child in range(tests.first_child[node], end_of_children(tests, node)):
            add_list(pool, own[child] if count["additive"] else branch[child])
    write_list(pool, own[node])
    others = pool.lists[OWN, node] if count["additive"] else branch[node]
    if not others["total"]:
        branch[node] = own[node]
    elif not own[node]["total"]:
        branch[node] = others
    else:
        add_list(pool, others)
        add_list(pool, own[node])
        write_list(pool, branch[node])


@inlined
def share_by_counts(tests: Tests, walk: Walk, node: int, pool: Pool) -> None:
    for child in range(tests.first_child[node], end_of_children(tests, node)):
        walk.spans[child]["share"] = pool.lists[BRANCH, child]["total"] / pool.lists[OWN, node]["total"]


@routine
def _add_rows(walk: Walk, first: int, end: int, share: float, pool: Pool) -> None:
    total = 0.0
    for row in walk.rows[first:end]:
        pool.sums[walk.target[row]] += share * walk.weights[row]
        total += share * walk.weights[row]
    pool.sums[TOTAL] += total
