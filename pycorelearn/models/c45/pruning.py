"""Collapsing, error-based pruning with subtree raising, and reduced-error pruning. All change the tree in place."""

import math
from statistics import NormalDist
from typing import NamedTuple, Self

import numpy as np

from pycorelearn._jit import Bools, Floats, kernel, routine
from pycorelearn.models.c45.tree import LEAF, SMALL, TOTAL, Counts, Tests, end_of_children, largest_class, misclassified
from pycorelearn.models.c45.walk import (
    SHARE_BY_COUNTS,
    SHARE_BY_ROWS,
    Walk,
    count_subtree,
    drop_lost,
    enter,
    leave,
    open_node,
)

_COLLAPSE_MARGIN = 1e-3
_PRUNING_MARGIN = 0.1  # in errors; it favours the simpler tree
_ROWS_PER_CALL = 2_000_000
_FINISHED = -1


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
    trial: Counts  # of a subtree that might be raised
    fixed: Bools
    raised: Raised
    additive: bool


@kernel
def collapse(tests: Tests, counts: Counts, fixed: Bools) -> None:
    """Make a leaf of every node that is not `fixed`, if its leaves err as much on the training rows as it does."""
    errors = np.zeros(len(tests.kind))
    for node in range(len(errors) - 1, -1, -1):
        if tests.kind[node] == LEAF:
            errors[node] = misclassified(counts.own[node])
            continue
        errors[node] = _sum_over_children(tests, node, errors)
        if errors[node] >= misclassified(counts.own[node]) - _COLLAPSE_MARGIN and not fixed[node]:
            tests.kind[node] = LEAF


@kernel
def prune_by_held_out(tests: Tests, counts: Counts, held_out: Counts) -> None:
    """Make a leaf of every node that alone errs no more on the held-out rows than its pruned subtree does."""
    errors = np.zeros(len(tests.kind))
    for node in range(len(errors) - 1, -1, -1):
        majority = largest_class(counts.own[node])
        errors[node] = held_out.own[node, TOTAL] - held_out.own[node, majority]
        if tests.kind[node] == LEAF:
            continue
        below = 0.0
        for child in range(tests.first_child[node], end_of_children(tests, node)):
            is_empty = counts.branch[child, TOTAL] < SMALL
            below += held_out.branch[child, TOTAL] - held_out.branch[child, majority] if is_empty else errors[child]
        if errors[node] - below < SMALL:
            tests.kind[node] = LEAF
        else:
            errors[node] = below


def prune_by_estimate(
    tests: Tests, counts: Counts, walk: Walk, confidence: float, raising: bool, fixed: Bools, additive: bool
) -> Raised:
    """From the leaves up, replace a node by a leaf or by its heaviest branch unless that is expected to err more.

    `walk` holds the training rows on which a branch is tried in its parent's place. `fixed` nodes are never replaced.
    It is `additive` if the tree was counted on these same rows, and none lacks a value.
    """
    level = np.float32(confidence)  # Weka keeps it, and subtracts it from 1, in 32 bits
    z = NormalDist().inv_cdf(float(np.float32(1) - level))
    trial = Counts(*map(np.zeros_like, counts))
    raised = Raised.nothing(len(fixed))
    pruning = _Pruning(_Confidence(float(level), z), raising, np.zeros(len(fixed)), trial, fixed, raised, additive)
    node, descending = 0, True
    while node != _FINISHED:  # Python sees Ctrl-C between the calls
        node, descending = _prune_further(tests, counts, walk, pruning, node, descending)
    return raised


@kernel
def _prune_further(
    tests: Tests, counts: Counts, walk: Walk, pruning: _Pruning, node: int, descending: bool
) -> tuple[int, bool]:
    """Continue the depth-first pass for a bounded number of rows. Returns the `node` and `descending` to resume at."""
    n_rows = 0
    while n_rows < _ROWS_PER_CALL:
        span = walk.spans[node]
        n_rows += 1 + span["end"] - span["first"]
        if tests.kind[node] == LEAF:
            pruning.errors[node] = _estimate(counts.own[node], pruning.confidence)
        elif descending:
            if not pruning.raised.moved[node]:
                drop_lost(walk, node)
            open_node(tests, walk, node, SHARE_BY_COUNTS, counts)
            node = tests.first_child[node]
            enter(walk, node)
            continue
        elif not pruning.fixed[node]:
            heaviest, if_raised = heaviest_child(tests, counts, node), np.inf
            if pruning.raising:
                _count_trial(tests, counts, walk, node, heaviest, pruning)
                if_raised = _estimate_trial(tests, walk, heaviest, pruning)
            if _keep_or_prune(tests, counts, node, pruning, if_raised):
                _raise_subtree(tests, counts, walk, node, heaviest, pruning)
                descending = True
                continue
        if node == 0:
            return _FINISHED, False
        node = leave(tests, walk, node)
        descending = node != span["parent"]
        if descending:
            enter(walk, node)
    return node, descending


@routine
def _count_trial(tests: Tests, counts: Counts, walk: Walk, node: int, child: int, pruning: _Pruning) -> None:
    """Count the node's rows in the child's subtree. Where counts add up, its own rows need not go down again."""
    span, own, rows, trial = walk.spans[node], walk.spans[child], walk.rows, pruning.trial
    end = span["end"]
    if pruning.additive:
        n_after = end - own["first_known"] - own["n_known"]
        for i in range(min(own["n_known"], n_after)):
            rows[own["first_known"] + i], rows[end - 1 - i] = rows[end - 1 - i], rows[own["first_known"] + i]
        end -= own["n_known"]
    own["first"], own["end"] = span["first"], end
    count_subtree(tests, walk, child, int(SHARE_BY_ROWS), counts, trial)
    below = child if pruning.additive else _FINISHED
    while below != _FINISHED:
        for label in range(counts.own.shape[1]):
            trial.own[below, label] += counts.own[below, label]
            trial.branch[below, label] = trial.own[below, label]
        below = _next_below(tests, walk, below, child)


@routine
def _keep_or_prune(tests: Tests, counts: Counts, node: int, pruning: _Pruning, if_raised: float) -> bool:
    """Keep the node or make it a leaf, or else return True for it to be replaced by its heaviest branch."""
    as_leaf = _estimate(counts.own[node], pruning.confidence)
    as_it_is = pruning.errors[node] = _sum_over_children(tests, node, pruning.errors)
    if as_leaf - (min(as_it_is, if_raised) + _PRUNING_MARGIN) < SMALL:
        tests.kind[node], pruning.errors[node] = LEAF, as_leaf
        return False
    return if_raised - (as_it_is + _PRUNING_MARGIN) < SMALL


@routine
def _raise_subtree(tests: Tests, counts: Counts, walk: Walk, node: int, child: int, pruning: _Pruning) -> None:
    below, trial, raised = child, pruning.trial, pruning.raised
    raised.recounted_leaf[node] = tests.kind[child] == LEAF
    while below != _FINISHED:
        raised.moved[below], raised.recounted_leaf[below] = True, tests.kind[below] == LEAF
        for label in range(counts.own.shape[1]):
            counts.own[below, label], counts.branch[below, label] = trial.own[below, label], trial.branch[below, label]
        below = _next_below(tests, walk, below, child)
    for label in range(counts.own.shape[1]):
        counts.own[node, label] = trial.own[child, label]
    tests.kind[node], tests.cut[node] = tests.kind[child], tests.cut[child]
    tests.attribute[node] = tests.attribute[child]
    tests.first_child[node], tests.n_children[node] = tests.first_child[child], tests.n_children[child]


@routine
def _estimate_trial(tests: Tests, walk: Walk, top: int, pruning: _Pruning) -> float:
    errors, node = 0.0, top
    while node != _FINISHED:
        if tests.kind[node] == LEAF:
            errors += _estimate(pruning.trial.own[node], pruning.confidence)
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
    return _FINISHED


@routine
def _sum_over_children(tests: Tests, node: int, errors: Floats) -> float:
    total = 0.0
    for child in range(tests.first_child[node], end_of_children(tests, node)):
        total += errors[child]
    return total


@routine
def heaviest_child(tests: Tests, counts: Counts, node: int) -> int:
    """Among equals, the last."""
    heaviest, most = 0, 0.0
    for child in range(tests.first_child[node], end_of_children(tests, node)):
        if most - counts.branch[child, TOTAL] < SMALL:
            heaviest, most = child, counts.branch[child, TOTAL]
    return heaviest


@routine
def _estimate(weights: Floats, confidence: _Confidence) -> float:
    """The upper confidence limit of a leaf's errors. Between 0 errors and 1 it is interpolated."""
    total, errors = weights[TOTAL], misclassified(weights)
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
