"""The kernel that grows one tree of a forest: depth first, left before right, with an explicit stack."""

import math
from typing import NamedTuple

from pycorelearn._jit import Ints, inlined, kernel, routine
from pycorelearn.estimators.counts import NO_SPLIT, ScoreContext
from pycorelearn.estimators.scoring import Estimator
from pycorelearn.random.r_stream import Stream
from pycorelearn.trees import wheel as roulette
from pycorelearn.trees.entries import Tally, class_of, count_of, take_tally
from pycorelearn.trees.flat import LEAF, FlatTrees
from pycorelearn.trees.ranks import RankedColumns, fill_in_value
from pycorelearn.trees.search.leader import ABOVE, ATTRIBUTE, BELOW, NO_CUT, Leader, challenge_with_exact, clear
from pycorelearn.trees.search.nominal import (
    DivisionRules,
    LevelSpace,
    commonest_level,
    count_levels,
    divide_levels,
    score_branches,
)
from pycorelearn.trees.search.numeric import CutSpace, search_numeric
from pycorelearn.trees.search.screen import Screen
from pycorelearn.trees.splitting import partition, place_threshold, write_level_bits
from pycorelearn.trees.stopping import StopRules, must_stop

N_NODES, N_LEAVES, N_PENDING, N_LEVEL_BYTES = range(4)


class Search(NamedTuple):
    """What stays the same for every node of every tree."""

    columns: RankedColumns
    screen: Screen
    stop: StopRules
    division: DivisionRules
    n_tried: int  # attributes with a valid split that a node compares


class Space(NamedTuple):
    """One tree's scratch arrays."""

    tally: Tally
    leader: Leader
    cuts: CutSpace
    levels: LevelSpace
    wheel: roulette.Wheel


class Sapling(NamedTuple):
    """A tree in the making."""

    tree: FlatTrees
    entries: Ints
    spans: Ints  # [node, 2]: its slice of the entries
    pending: Ints  # a stack of nodes
    sizes: Ints  # [N_NODES, N_LEAVES, N_PENDING, N_LEVEL_BYTES]


@kernel
def grow_for_a_while(
    sapling: Sapling,
    search: Search,
    estimator: Estimator,
    context: ScoreContext,
    stream: Stream,
    space: Space,
    effort: int,
) -> None:
    """Settle pending nodes until none is left, `effort` is spent, or the next split might not fit in `level_bits`."""
    tree, sizes = sapling.tree, sapling.sizes
    last_free_byte = len(tree.level_bits) - len(space.levels.counts) // 8 - 1
    while sizes[N_PENDING] and effort > 0 and sizes[N_LEVEL_BYTES] <= last_free_byte:
        sizes[N_PENDING] -= 1
        node = sapling.pending[sizes[N_PENDING]]
        start, end = sapling.spans[node, 0], sapling.spans[node, 1]
        n_left = _split_node(sapling.entries[start:end], tree, node, sizes, search, estimator, context, stream, space)
        if n_left:
            tree.link[node] = left = sizes[N_NODES]
            sizes[N_NODES] += 2
            _push(sapling, left + 1, start + n_left, end)
            _push(sapling, left, start, start + n_left)
        else:
            tree.attribute[node], tree.link[node], tree.threshold[node] = LEAF, sizes[N_LEAVES], math.nan
            tree.missing_left[node] = False
            sizes[N_LEAVES] += 1
        effort -= (end - start) * search.n_tried + len(space.wheel.bounds) + len(space.levels.counts)


@kernel
def count_leaf_classes(sapling: Sapling, counts: Ints) -> None:
    """Add each leaf's rows to `counts` [leaf, class]."""
    for node in range(sapling.sizes[N_NODES]):
        if sapling.tree.attribute[node] == LEAF:
            for entry in sapling.entries[sapling.spans[node, 0] : sapling.spans[node, 1]]:
                counts[sapling.tree.link[node], class_of(entry)] += count_of(entry)


@inlined
def _push(sapling: Sapling, node: int, start: int, end: int) -> None:
    sapling.spans[node, 0], sapling.spans[node, 1] = start, end
    sapling.pending[sapling.sizes[N_PENDING]] = node
    sapling.sizes[N_PENDING] += 1


@inlined
def _split_node(
    entries: Ints,
    tree: FlatTrees,
    node: int,
    sizes: Ints,
    search: Search,
    estimator: Estimator,
    context: ScoreContext,
    stream: Stream,
    space: Space,
) -> int:
    """Record the node's split and divide its entries. Returns how many went left, or 0 if the node is a leaf."""
    n_classes = take_tally(entries, space.tally)
    tally = Tally(space.tally.classes[:n_classes], space.tally.weights[:n_classes], space.tally.slots)
    weight, majority = _weight_and_majority(tally)
    if must_stop(search.stop, float(weight), float(majority)):
        return 0
    _compare_attributes(entries, tally, search, estimator, context, space)
    place, columns, levels = space.leader.place, search.columns, space.levels
    attribute = place[ATTRIBUTE]
    if attribute < 0:
        return 0
    ranks, n_levels = columns.ranks[attribute], columns.n_levels[attribute]
    if n_levels:
        count_levels(entries, ranks, levels.counts[:n_levels])
        divide_levels(levels.counts[:n_levels], search.division, estimator, context, stream, levels)
        threshold, last_left_rank = math.nan, 0
        missing_left = levels.goes_left[commonest_level(levels.counts[:n_levels])]
    else:
        threshold, last_left_rank = place_threshold(columns, attribute, place[BELOW], place[ABOVE])
        missing_left = fill_in_value(columns, attribute, weight) <= threshold
    goes_left = levels.goes_left[:n_levels]
    n_left, left_weight = partition(entries, ranks, last_left_rank, missing_left, goes_left, space.cuts.spare)
    if min(left_weight, weight - left_weight) < max(search.stop.min_weight, 1.0):
        return 0
    tree.attribute[node], tree.threshold[node], tree.missing_left[node] = attribute, threshold, missing_left
    tree.level_start[node] = sizes[N_LEVEL_BYTES]
    write_level_bits(goes_left, tree.level_bits[sizes[N_LEVEL_BYTES] :])
    sizes[N_LEVEL_BYTES] += (n_levels + 7) // 8
    return n_left


@routine
def _weight_and_majority(tally: Tally) -> tuple[int, int]:
    weight = majority = 0
    for class_weight in tally.weights:
        weight, majority = weight + class_weight, max(majority, class_weight)
    return weight, majority


@inlined
def _compare_attributes(
    entries: Ints, tally: Tally, search: Search, estimator: Estimator, context: ScoreContext, space: Space
) -> None:
    """Leave the best split in `space.leader`. An attribute with no valid split does not count as tried."""
    columns, leader, n_attributes = search.columns, space.leader, len(search.columns.n_levels)
    at_random = search.n_tried < n_attributes
    clear(leader)
    roulette.refill(space.wheel)
    n_drawn = n_tried = 0
    while n_tried < search.n_tried and n_drawn < n_attributes:
        attribute = roulette.draw_attribute(space.wheel, n_drawn) if at_random else n_drawn
        ranks, top_rank, min_side = columns.ranks[attribute], columns.top_rank[attribute], search.division.min_side
        n_drawn += 1
        if columns.n_levels[attribute]:
            count_levels(entries, ranks, space.levels.counts[:top_rank])
            score = score_branches(space.levels.counts[:top_rank], estimator, context)
            challenge_with_exact(leader, estimator, context, score, attribute, NO_CUT)
            n_tried += score != NO_SPLIT
        else:
            n_tried += search_numeric(
                entries,
                tally,
                ranks,
                top_rank,
                attribute,
                min_side,
                search.screen,
                estimator,
                context,
                leader,
                space.cuts,
            )
    if at_random:
        roulette.discard_the_rest(space.wheel, n_drawn)
