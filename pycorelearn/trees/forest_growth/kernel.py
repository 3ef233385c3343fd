"""The kernel that grows one tree of a forest: depth first, left before right, with an explicit stack."""

import math
from typing import NamedTuple

from pycorelearn._jit import Ints, inlined, kernel, routine
from pycorelearn.estimators.counts import NO_SPLIT, ScoreContext
from pycorelearn.estimators.scoring import Estimator
from pycorelearn.random.mrg32k5a import next_unit
from pycorelearn.random.r_stream import Stream
from pycorelearn.splitting.compiled.best_split import ABOVE, ATTRIBUTE, BELOW, clear
from pycorelearn.splitting.compiled.entries import ClassTotals, class_of, count_classes, count_of
from pycorelearn.splitting.compiled.nominal import commonest_level, count_levels, divide_levels
from pycorelearn.splitting.compiled.random_cut import offer_random_cut
from pycorelearn.splitting.compiled.ranks import fill_in_value, place_threshold
from pycorelearn.splitting.compiled.search import SplitSearch, Workspace, offer_attribute
from pycorelearn.trees.flat import LEAF, FlatTrees
from pycorelearn.trees.forest_growth import wheel as roulette
from pycorelearn.trees.forest_growth.partition import partition, write_level_bits
from pycorelearn.trees.stopping import StopRules, must_stop

N_NODES, N_LEAVES, N_PENDING, N_LEVEL_BYTES = range(4)


class GrowthRules(NamedTuple):
    """What stays the same for every node of every tree."""

    search: SplitSearch
    stop: StopRules
    n_tried: int  # attributes with a valid split that a node compares
    random_cuts: bool = False  # one for each attribute, in place of its best; only for numbers without gaps


class GrowthState(NamedTuple):
    """A tree that is being grown."""

    tree: FlatTrees
    entries: Ints
    spans: Ints  # [node, 2]: its slice of the entries
    pending: Ints  # a stack of nodes
    sizes: Ints  # [N_NODES, N_LEAVES, N_PENDING, N_LEVEL_BYTES]
    wheel: roulette.Wheel


@kernel
def grow_nodes(
    state: GrowthState,
    rules: GrowthRules,
    estimator: Estimator,
    context: ScoreContext,
    stream: Stream,
    work: Workspace,
    effort: int,
) -> None:
    """Work off pending nodes until none is left, `effort` is spent, or `level_bits` may be too short for a split."""
    tree, sizes = state.tree, state.sizes
    last_free_byte = len(tree.level_bits) - len(work.levels.counts) // 8 - 1
    while sizes[N_PENDING] and effort > 0 and sizes[N_LEVEL_BYTES] <= last_free_byte:
        sizes[N_PENDING] -= 1
        node = state.pending[sizes[N_PENDING]]
        start, end = state.spans[node, 0], state.spans[node, 1]
        n_left = _split_node(state.entries[start:end], state, node, rules, estimator, context, stream, work)
        if n_left:
            tree.link[node] = left = sizes[N_NODES]
            sizes[N_NODES] += 2
            _push(state, left + 1, start + n_left, end)
            _push(state, left, start, start + n_left)
        else:
            tree.attribute[node], tree.link[node], tree.threshold[node] = LEAF, sizes[N_LEAVES], math.nan
            tree.missing_left[node] = False
            sizes[N_LEAVES] += 1
        effort -= (end - start) * rules.n_tried + len(state.wheel.bounds) + len(work.levels.counts)


@kernel
def count_leaf_classes(state: GrowthState, counts: Ints) -> None:
    """Add each leaf's rows to `counts` [leaf, class]."""
    for node in range(state.sizes[N_NODES]):
        if state.tree.attribute[node] == LEAF:
            for entry in state.entries[state.spans[node, 0] : state.spans[node, 1]]:
                counts[state.tree.link[node], class_of(entry)] += count_of(entry)


@inlined
def _push(state: GrowthState, node: int, start: int, end: int) -> None:
    state.spans[node, 0], state.spans[node, 1] = start, end
    state.pending[state.sizes[N_PENDING]] = node
    state.sizes[N_PENDING] += 1


@inlined
def _split_node(
    entries: Ints,
    state: GrowthState,
    node: int,
    rules: GrowthRules,
    estimator: Estimator,
    context: ScoreContext,
    stream: Stream,
    work: Workspace,
) -> int:
    """Record the node's split and divide its entries. Returns how many went left, or 0 if the node is a leaf."""
    n_classes = count_classes(entries, work.totals)
    totals = ClassTotals(work.totals.classes[:n_classes], work.totals.weights[:n_classes], work.totals.slots)
    weight, majority = _weight_and_majority(totals)
    if must_stop(rules.stop, float(weight), float(majority)):
        return 0
    _compare_attributes(entries, totals, state.wheel, rules, estimator, context, work)
    place, columns, levels = work.best_split.place, rules.search.columns, work.levels
    attribute = place[ATTRIBUTE]
    if attribute < 0:
        return 0
    ranks, n_levels = columns.ranks[attribute], columns.n_levels[attribute]
    if n_levels:
        count_levels(entries, ranks, levels.counts[:n_levels])
        divide_levels(levels.counts[:n_levels], rules.search.division, estimator, context, stream, levels)
        threshold, last_left_rank = math.nan, 0
        missing_left = levels.goes_left[commonest_level(levels.counts[:n_levels])]
    else:
        threshold, last_left_rank = place_threshold(columns, attribute, place[BELOW], place[ABOVE])
        missing_left = fill_in_value(columns, attribute, weight) <= threshold
    goes_left = levels.goes_left[:n_levels]
    n_left, left_weight = partition(entries, ranks, last_left_rank, missing_left, goes_left, work.cuts.spare)
    if min(left_weight, weight - left_weight) < max(rules.stop.min_weight, 1.0):
        return 0
    tree, sizes = state.tree, state.sizes
    tree.attribute[node], tree.threshold[node], tree.missing_left[node] = attribute, threshold, missing_left
    tree.level_start[node] = sizes[N_LEVEL_BYTES]
    write_level_bits(goes_left, tree.level_bits[sizes[N_LEVEL_BYTES] :])
    sizes[N_LEVEL_BYTES] += (n_levels + 7) // 8
    return n_left


@routine
def _weight_and_majority(totals: ClassTotals) -> tuple[int, int]:
    weight = majority = 0
    for class_weight in totals.weights:
        weight, majority = weight + class_weight, max(majority, class_weight)
    return weight, majority


@inlined
def _compare_attributes(
    entries: Ints,
    totals: ClassTotals,
    wheel: roulette.Wheel,
    rules: GrowthRules,
    estimator: Estimator,
    context: ScoreContext,
    work: Workspace,
) -> None:
    """Leave the best split in `work.best_split`. An attribute with no valid split does not count as tried."""
    n_attributes = len(rules.search.columns.n_levels)
    at_random = rules.n_tried < n_attributes
    clear(work.best_split)
    roulette.refill(wheel)
    n_drawn = n_tried = 0
    while n_tried < rules.n_tried and n_drawn < n_attributes:
        attribute = roulette.draw_attribute(wheel, n_drawn) if at_random else n_drawn
        n_drawn += 1
        if rules.random_cuts:
            ranks, place = rules.search.columns.ranks[attribute], next_unit(wheel.generator)
            n_tried += offer_random_cut(
                entries, totals, ranks, attribute, place, estimator, context, work.best_split, work.cuts.keys
            )
        else:
            n_tried += offer_attribute(entries, totals, attribute, rules.search, estimator, context, work) != NO_SPLIT
    if at_random:
        roulette.discard_the_rest(wheel, n_drawn)
