"""Growing the long chains that MDL makes where a few rare rows lie among thousands of one class.

Every cut of such a node loses bits, and the one that loses least peels two or three rows off the end of a column. The
same then happens to the rest, thousands of times. Here a peel takes a time that does not depend on the node's size.
The chain goes back to the general kernel at the first node in which any other split might win.
"""

import numpy as np

from pycorelearn._jit import Ints, inlined, rolled_kernel
from pycorelearn.estimators.counts import NO_SPLIT, ScoreContext, total
from pycorelearn.estimators.mdl import description_gain
from pycorelearn.estimators.scoring import Estimator, Scoring
from pycorelearn.splitting.compiled.entries import class_of, count_of
from pycorelearn.splitting.compiled.nominal import score_branches
from pycorelearn.splitting.compiled.quick_scores import TOLERANCE
from pycorelearn.splitting.compiled.ranks import fill_in_value, place_threshold
from pycorelearn.trees.forest_growth import wheel as roulette
from pycorelearn.trees.forest_growth.column_ends import LOW, Peel, SortedNode, search_ends, sorted_node, take_away
from pycorelearn.trees.forest_growth.state import (
    N_PENDING,
    GrowthRules,
    GrowthState,
    add_children,
    make_leaf,
    push,
    record_test,
)
from pycorelearn.trees.stopping import must_stop

_NEVER = 2**62
_MOST_RARE_ENTRIES = 32
_CELLS_PER_CALL = 200_000_000  # a fraction of a second, after which Python can notice Ctrl-C


def peels_before_sorting(rules: GrowthRules, scoring: Scoring) -> int:
    """After so many lopsided splits in a row, the general kernel has spent about what sorting every column costs."""
    if scoring.function is not description_gain or rules.random_cuts or rules.search.division.min_side <= 0:
        return _NEVER
    return 1 + 2 * len(rules.search.columns.ranks) // max(rules.n_tried, 1)


def peel_next_node(
    state: GrowthState, rules: GrowthRules, estimator: Estimator, context: ScoreContext, node: SortedNode | None
) -> SortedNode | None:
    """Peel the next pending node for as long as that is certain to be right. What remains of it is pending again.

    Takes and returns the node that was sorted last.
    """
    entries = state.entries[slice(*state.spans[state.pending[state.sizes[N_PENDING] - 1]])]
    weights = np.bincount(class_of(entries), count_of(entries)).astype(np.int64)
    common = int(weights.argmax())
    if np.count_nonzero(class_of(entries) != common) <= _MOST_RARE_ENTRIES:
        node = sorted_node(entries, common, rules.search.columns, len(context.totals), node)
        n_rare, most = weights.sum() - weights[common], 1 + _CELLS_PER_CALL // node.counts.size
        _peel(state, node, weights[common], n_rare, rules, estimator, context, state.wheel.generator.copy(), most)
    return node


@rolled_kernel
def _peel(
    state: GrowthState,
    rows: SortedNode,
    n_common: int,
    n_rare: int,
    rules: GrowthRules,
    estimator: Estimator,
    context: ScoreContext,
    generator_before: Ints,
    most_peels: int,
) -> None:
    state.sizes[N_PENDING] -= 1
    node = state.pending[state.sizes[N_PENDING]]
    for _ in range(most_peels):
        if n_common < n_rare or must_stop(rules.stop, float(n_common + n_rare), float(n_common)):
            break
        _copy(state.wheel.generator, generator_before)
        peel = _certain_peel(rows, state.wheel, rules, estimator, context)
        if peel.attribute < 0 or not _record_test(state, node, rows, peel, n_common + n_rare, rules):
            _copy(generator_before, state.wheel.generator)
            break
        node, n_common = _split_off_leaf(state, node, rows, peel), n_common - peel.weight
    push(state, node)
    place = state.spans[node, 0]
    for entry in rows.entries:
        if entry:
            state.entries[place], place = entry, place + 1


@inlined
def _copy(source: Ints, target: Ints) -> None:
    for i in range(len(source)):
        target[i] = source[i]


@inlined
def _certain_peel(
    rows: SortedNode, wheel: roulette.Wheel, rules: GrowthRules, estimator: Estimator, context: ScoreContext
) -> Peel:
    """The best split of the attributes that the node draws. Its attribute is -1 unless it is a peel beyond doubt."""
    best = no_peel = Peel(NO_SPLIT, -1, 0, 0, 0, 0)
    best_rival, n_drawn, n_tried = NO_SPLIT, 0, 0
    while n_tried < rules.n_tried and n_drawn < len(wheel.bounds):
        attribute, n_drawn = roulette.next_attribute(wheel, n_drawn, rules.n_tried), n_drawn + 1
        if rules.search.columns.n_levels[attribute]:
            levels = rows.counts[rows.first_bucket[attribute] + 1 : rows.first_bucket[attribute + 1]]
            rival = score_branches(levels, estimator, context)
            is_valid = rival != NO_SPLIT
        else:
            best, rival, is_valid = search_ends(rows, attribute, rules.search, estimator, context, best)
        best_rival, n_tried = max(best_rival, rival), n_tried + is_valid
    roulette.end_node(wheel, n_drawn, rules.n_tried)
    return best if best.score > best_rival + TOLERANCE else no_peel


@inlined
def _record_test(state: GrowthState, node: int, rows: SortedNode, peel: Peel, weight: int, rules: GrowthRules) -> bool:
    """Unless the test would part the rows otherwise than the peel does, or its small side would not be a leaf."""
    columns, attribute = rules.search.columns, peel.attribute
    threshold, last_left_rank = place_threshold(columns, attribute, peel.below, peel.above)
    missing_left = fill_in_value(columns, attribute, weight) <= threshold
    takes_missing = missing_left == (peel.end == LOW) and total(rows.counts[rows.first_bucket[attribute]]) > 0
    too_light = min(peel.weight, weight - peel.weight) < rules.stop.min_weight
    is_leaf = must_stop(rules.stop, float(peel.weight), float(peel.weight))
    if takes_missing or too_light or not is_leaf or last_left_rank != peel.below:
        return False
    record_test(state, node, attribute, threshold, missing_left)
    return True


@inlined
def _split_off_leaf(state: GrowthState, node: int, rows: SortedNode, peel: Peel) -> int:
    """Returns the other child. A leaf on the right waits its turn, since leaves are numbered from left to right."""
    entries = state.entries[state.spans[node, 0] : state.spans[node, 1]]
    n_taken = take_away(rows, peel, entries)
    left = add_children(state, node, n_taken if peel.end == LOW else len(entries) - n_taken)
    if peel.end == LOW:
        make_leaf(state, left)
        return left + 1
    push(state, left + 1)
    return left
