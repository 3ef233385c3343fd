"""Collapsing, error-based pruning with subtree raising, and reduced-error pruning. All change the tree in place."""

import math
from statistics import NormalDist
from typing import NamedTuple, Self

import numpy as np

from pycorelearn._jit import Bools, Floats, Ints, kernel, rolled_kernel, routine
from pycorelearn.models.c45.counting import COUNT, FINISHED, SHARE_BY_ROWS, count_further, share_by_counts
from pycorelearn.models.c45.sparse_counts import (
    BRANCH,
    OWN,
    SECOND,
    Pool,
    SparseCounts,
    has_room,
    majority,
    misclassified,
    weight_without,
)
from pycorelearn.models.c45.tree import LEAF, SMALL, Tests, end_of_children
from pycorelearn.models.c45.walk import Walk, drop_lost, enter, leave, open_node

_COLLAPSE_MARGIN = 1e-3
_PRUNING_MARGIN = 0.1  # in errors; it favours the simpler tree
_ROWS_PER_CALL = 2_000_000


class _Confidence(NamedTuple):
    level: float
    z: float


class Raised(NamedTuple):
    """What subtree raising has touched. Both are [node]."""

    moved: Bools  # it lies below a node that was replaced by its heaviest branch
    recounted_leaf: Bools  # it was a leaf when its rows were counted anew

    @classmethod
    def nothing(cls, n_nodes: int) -> Self:
        return cls(np.zeros(n_nodes, dtype=np.bool_), np.zeros(n_nodes, dtype=np.bool_))


class _Pruning(NamedTuple):
    confidence: _Confidence
    raising: bool
    errors: Floats  # [node]: the estimate for its pruned subtree
    trial: np.ndarray  # [1]: the COUNT of a subtree that might be raised
    n_kept: Ints  # [1]: the size of the pool without that trial's lists
    fixed: Bools
    raised: Raised


def collapse(tests: Tests, counts: SparseCounts, fixed: Bools) -> None:
    """Make a leaf of every node that is not `fixed`, if its leaves err as much on the training rows as it does."""
    _collapse(tests, counts.pool, fixed, np.empty(len(fixed)))


@kernel
def _collapse(tests: Tests, pool: Pool, fixed: Bools, errors: Floats) -> None:
    for node in range(len(errors) - 1, -1, -1):
        as_leaf = misclassified(pool, pool.lists[OWN, node])
        errors[node] = as_leaf if tests.kind[node] == LEAF else _sum_over_children(tests, node, errors)
        if errors[node] >= as_leaf - _COLLAPSE_MARGIN and not fixed[node]:
            tests.kind[node] = LEAF


@kernel
def prune_by_held_out(tests: Tests, pool: Pool) -> None:
    """Make a leaf of every node that alone errs no more on the rows of the SECOND count than its pruned subtree."""
    errors, held_out = np.zeros(len(tests.kind)), pool.lists[SECOND:]
    for node in range(len(errors) - 1, -1, -1):
        label = majority(pool, pool.lists[OWN, node])
        errors[node] = weight_without(pool, held_out[OWN, node], label)
        if tests.kind[node] == LEAF:
            continue
        below = 0.0
        for child in range(tests.first_child[node], end_of_children(tests, node)):
            is_empty = pool.lists[BRANCH, child]["total"] < SMALL
            below += weight_without(pool, held_out[BRANCH, child], label) if is_empty else errors[child]
        if errors[node] - below < SMALL:
            tests.kind[node] = LEAF
        else:
            errors[node] = below


def prune_by_estimate(
    tests: Tests, counts: SparseCounts, walk: Walk, confidence: float, raising: bool, fixed: Bools, additive: bool
) -> Raised:
    """From the leaves up, replace a node by a leaf or by its heaviest branch unless that is expected to err more.

    `walk` holds the training rows on which a branch is tried in its parent's place. `fixed` nodes are never replaced.
    It is `additive` if the tree was counted on these same rows, and none lacks a value.
    """
    level = np.float32(confidence)  # Weka keeps it, and subtracts it from 1, in 32 bits
    limit = _Confidence(float(level), NormalDist().inv_cdf(float(np.float32(1) - level)))
    trial = np.array([(0, SHARE_BY_ROWS, SECOND, additive, FINISHED, False)], dtype=COUNT)
    raised = Raised.nothing(len(fixed))
    pruning = _Pruning(limit, raising, np.zeros(len(fixed)), trial, counts.pool.size.copy(), fixed, raised)
    node, descending = 0, True
    while node != FINISHED:  # Python sees Ctrl-C between the calls
        if not has_room(counts.pool):
            counts.make_room()
            pruning.n_kept[:] = counts.pool.size
        node, descending = _prune_further(tests, counts.pool, walk, pruning, node, descending)
    return raised


@rolled_kernel
def _prune_further(
    tests: Tests, pool: Pool, walk: Walk, pruning: _Pruning, node: int, descending: bool
) -> tuple[int, bool]:
    """Continue the depth-first pass for a bounded number of rows, or until the pool is full.

    Returns the `node` and `descending` to resume at.
    """
    n_rows = 0
    while n_rows < _ROWS_PER_CALL:
        span = walk.spans[node]
        n_rows += 1 + span["end"] - span["first"]
        if tests.kind[node] == LEAF:
            pruning.errors[node] = _estimate(pool, pool.lists[OWN, node], pruning.confidence)
        elif descending:
            node = _descend(tests, pool, walk, node, pruning)
            continue
        elif not pruning.fixed[node]:
            if pruning.raising and not _count_trial(tests, pool, walk, node, pruning):
                break
            if_raised = _estimate_trial(tests, pool, walk, pruning) if pruning.raising else np.inf
            if _keep_or_prune(tests, pool, node, pruning, if_raised):
                _raise_subtree(tests, pool, walk, node, pruning)
                descending = True
                continue
        if node == 0:
            return FINISHED, False
        node = leave(tests, walk, node)
        descending = node != span["parent"]
        if descending:
            enter(walk, node)
    return node, descending


@routine
def _descend(tests: Tests, pool: Pool, walk: Walk, node: int, pruning: _Pruning) -> int:
    """Enter the node's first child, and return it."""
    if not pruning.raised.moved[node]:
        drop_lost(walk, node)
    if open_node(tests, walk, node):
        share_by_counts(tests, walk, node, pool)
    enter(walk, tests.first_child[node])
    return tests.first_child[node]


@routine
def _count_trial(tests: Tests, pool: Pool, walk: Walk, node: int, pruning: _Pruning) -> bool:
    """Count the node's rows in its heaviest child's subtree, or go on with that. Returns whether it is finished."""
    trial = pruning.trial[0]
    if trial["node"] == FINISHED:
        child = heaviest_child(tests, pool.lists[BRANCH]["total"], node)
        span, own, rows = walk.spans[node], walk.spans[child], walk.rows
        end = span["end"]
        if trial["additive"]:  # the child's own rows need not go down again
            n_after = end - own["first_known"] - own["n_known"]
            for i in range(min(own["n_known"], n_after)):
                rows[own["first_known"] + i], rows[end - 1 - i] = rows[end - 1 - i], rows[own["first_known"] + i]
            end -= own["n_known"]
        own["first"], own["end"] = span["first"], end
        trial["top"], trial["node"], trial["is_open"], pool.size[0] = child, child, False, pruning.n_kept[0]
    return count_further(tests, walk, pool, pruning.trial)


@routine
def _own_in_trial(pruning: _Pruning) -> int:
    """The lists that have all the rows that each node would keep or pass on."""
    return SECOND + (BRANCH if pruning.trial[0]["additive"] else OWN)


@routine
def _keep_or_prune(tests: Tests, pool: Pool, node: int, pruning: _Pruning, if_raised: float) -> bool:
    """Keep the node or make it a leaf, or else return True for it to be replaced by its heaviest branch."""
    as_leaf = _estimate(pool, pool.lists[OWN, node], pruning.confidence)
    as_it_is = pruning.errors[node] = _sum_over_children(tests, node, pruning.errors)
    if as_leaf - (min(as_it_is, if_raised) + _PRUNING_MARGIN) < SMALL:
        tests.kind[node], pruning.errors[node] = LEAF, as_leaf
        return False
    return if_raised - (as_it_is + _PRUNING_MARGIN) < SMALL


@routine
def _raise_subtree(tests: Tests, pool: Pool, walk: Walk, node: int, pruning: _Pruning) -> None:
    lists, raised, own = pool.lists, pruning.raised, _own_in_trial(pruning)
    below = child = pruning.trial[0]["top"]
    raised.recounted_leaf[node] = tests.kind[child] == LEAF
    while below != FINISHED:
        raised.moved[below], raised.recounted_leaf[below] = True, tests.kind[below] == LEAF
        lists[OWN, below], lists[BRANCH, below] = lists[own, below], lists[SECOND + BRANCH, below]
        below = _next_below(tests, walk, below, child)
    lists[OWN, node], pruning.n_kept[0] = lists[own, child], pool.size[0]
    tests.kind[node], tests.cut[node] = tests.kind[child], tests.cut[child]
    tests.attribute[node] = tests.attribute[child]
    tests.first_child[node], tests.n_children[node] = tests.first_child[child], tests.n_children[child]


@routine
def _estimate_trial(tests: Tests, pool: Pool, walk: Walk, pruning: _Pruning) -> float:
    errors, own = 0.0, pool.lists[_own_in_trial(pruning)]
    node = top = pruning.trial[0]["top"]
    while node != FINISHED:
        if tests.kind[node] == LEAF:
            errors += _estimate(pool, own[node], pruning.confidence)
        node = _next_below(tests, walk, node, top)
    return errors


@routine
def _next_below(tests: Tests, walk: Walk, node: int, top: int) -> int:
    """The next node in the preorder of the subtree of `top`."""
    if tests.kind[node] != LEAF:
        return tests.first_child[node]
    while node != top:
        parent = walk.spans[node]["parent"]
        if node + 1 < end_of_children(tests, parent):
            return node + 1
        node = parent
    return FINISHED


@routine
def _sum_over_children(tests: Tests, node: int, errors: Floats) -> float:
    total = 0.0
    for child in range(tests.first_child[node], end_of_children(tests, node)):
        total += errors[child]
    return total


@routine
def heaviest_child(tests: Tests, branch_totals: Floats, node: int) -> int:
    """Among equals, the last."""
    heaviest, most = 0, 0.0
    for child in range(tests.first_child[node], end_of_children(tests, node)):
        if most - branch_totals[child] < SMALL:
            heaviest, most = child, branch_totals[child]
    return heaviest


@routine
def _estimate(pool: Pool, listed: np.void, confidence: _Confidence) -> float:
    """The upper confidence limit of a leaf's errors. Between 0 errors and 1 it is interpolated."""
    total, errors = listed["total"], misclassified(pool, listed)
    if total < SMALL:
        return 0.0
    if confidence.level > 0.5:
        return errors
    if errors >= 1:
        return errors + _extra_errors(total, errors, confidence.z)
    with_none = total * (1 - confidence.level ** (1 / total))
    return errors + with_none + (errors * (_extra_errors(total, 1.0, confidence.z) - with_none) if errors else 0.0)


@routine
def _extra_errors(total: float, errors: float, z: float) -> float:
    if errors + 0.5 >= total:
        return max(total - errors, 0.0)
    rate = (errors + 0.5) / total
    spread = math.sqrt(rate / total - rate * rate / total + z * z / (4 * total * total))
    return total * (rate + z * z / (2 * total) + z * spread) / (1 + z * z / total) - errors
