"""The kernel that grows one tree of a forest: depth first, left before right, with an explicit stack."""

import math

from pycorelearn._jit import Ints, inlined, kernel, rolled_kernel, routine
from pycorelearn.estimators.counts import ScoreContext
from pycorelearn.estimators.scoring import Estimator
from pycorelearn.random.mrg32k5a import next_unit
from pycorelearn.random.r_stream import Stream, pass_over
from pycorelearn.splitting.compiled.best_split import ABOVE, ATTRIBUTE, BELOW, clear
from pycorelearn.splitting.compiled.cut_table import AT_ONCE, valid_sizes
from pycorelearn.splitting.compiled.entries import ClassTotals, class_of, count_classes, count_of, wide
from pycorelearn.splitting.compiled.nominal import commonest_level, divide_node_levels, is_divided_at_random
from pycorelearn.splitting.compiled.random_cut import offer_random_cut
from pycorelearn.splitting.compiled.ranks import MISSING_RANK, RankedColumns, fill_in_value, place_threshold
from pycorelearn.splitting.compiled.search import Workspace, offer_attributes
from pycorelearn.trees.flat import LEAF, FlatTrees, write_level_bits
from pycorelearn.trees.forest_growth import wheel as roulette
from pycorelearn.trees.forest_growth.partition import by_level, by_rank, partition, rank_test, weighs_less
from pycorelearn.trees.forest_growth.state import (
    N_CUTS,
    N_LEVEL_BYTES,
    N_NODES,
    N_PEELS,
    N_PENDING,
    GrowthRules,
    GrowthState,
    add_children,
    effort_of,
    has_room_for_levels,
    make_leaf,
    push,
    record_test,
)
from pycorelearn.trees.stopping import must_stop

_LOPSIDED = 64  # entries of a node for each on its small side
_FEWEST_TO_PEEL = 512


@rolled_kernel
def grow_nodes(
    state: GrowthState,
    rules: GrowthRules,
    estimator: Estimator,
    context: ScoreContext,
    stream: Stream,
    work: Workspace,
    effort: int,
    most_peels: int,
) -> bool:
    """Work off pending nodes until none is left, `effort` is spent, or `level_bits` may be too short for a split.

    It also stops, and returns True, before a large node that follows `most_peels` lopsided splits.
    """
    sizes = state.sizes
    while sizes[N_PENDING] and effort > 0 and has_room_for_levels(state, work):
        node = state.pending[sizes[N_PENDING] - 1]
        entries = state.entries[state.spans[node, 0] : state.spans[node, 1]]
        if sizes[N_PEELS] >= most_peels and len(entries) >= _FEWEST_TO_PEEL:
            sizes[N_PEELS] = 0
            return True
        sizes[N_PENDING] -= 1
        n_left = _split_node(entries, state, node, rules, estimator, context, stream, work)
        if n_left:
            left = add_children(state, node, n_left)
            push(state, left + 1)
            push(state, left)
            sizes[N_PEELS] = (sizes[N_PEELS] + 1) * (min(n_left, len(entries) - n_left) * _LOPSIDED < len(entries))
        else:
            make_leaf(state, node)
        effort -= effort_of(state, node, rules, work)
    return False


@rolled_kernel
def place_thresholds(tree: FlatTrees, cuts: Ints, columns: RankedColumns) -> None:
    """Those that growth has put off. Their values lie all over the table, and here many are fetched at once."""
    for i in range(len(cuts)):
        node, attribute = cuts[i, 0], wide(tree.attribute[cuts[i, 0]])
        tree.threshold[node] = place_threshold(columns, attribute, cuts[i, 2], cuts[i, 3])[0]
    for i in range(len(cuts)):
        node, attribute = cuts[i, 0], wide(tree.attribute[cuts[i, 0]])
        tree.missing_left[node] = fill_in_value(columns, attribute, cuts[i, 1]) <= tree.threshold[node]


@kernel
def count_leaf_classes(state: GrowthState, counts: Ints) -> None:
    """Add each leaf's rows to `counts` [leaf, class]."""
    for node in range(state.sizes[N_NODES]):
        if state.tree.attribute[node] == LEAF:
            for entry in state.entries[state.spans[node, 0] : state.spans[node, 1]]:
                counts[state.tree.link[node], class_of(entry)] += count_of(entry)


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
    if class_of(entries[0]) == class_of(entries[-1]):  # most leaves are pure, and need no counting
        return 0
    totals = count_classes(entries, work.totals)
    weight, majority = weight_and_majority(totals.weights)
    if must_stop(rules.stop, float(weight), float(majority)):
        return 0
    if _would_search_in_vain(weight, len(work.levels.counts), rules):
        roulette.end_node(state.wheel, 0, rules.n_tried)
        return 0
    _compare_attributes(entries, totals, state.wheel, rules, estimator, context, work)
    attribute, columns = work.best_split.place[ATTRIBUTE], rules.search.columns
    if attribute < 0:
        return 0
    ranks, n_levels, search = columns.ranks[attribute], columns.n_levels[attribute], rules.search
    if is_divided_at_random(n_levels, search.division) and _is_too_light(weight, rules):
        pass_over(stream, n_levels)
        return 0
    if n_levels:
        divide_node_levels(
            entries, ranks, n_levels, search.division, search.quick, estimator, context, stream, work.levels
        )
    below, above = work.best_split.place[BELOW], work.best_split.place[ABOVE]
    threshold, last_left_rank, puts_off = math.nan, below, columns.ranks_suffice[attribute] and below != MISSING_RANK
    if not (n_levels or puts_off):
        threshold, last_left_rank = place_threshold(columns, attribute, below, above)
    n_left = carry_out_split(entries, weight, state, node, attribute, threshold, last_left_rank, rules, work)
    if n_left and puts_off:
        cut, state.sizes[N_CUTS] = state.cuts[state.sizes[N_CUTS]], state.sizes[N_CUTS] + 1
        cut[0], cut[1], cut[2], cut[3] = node, weight, below, above
    return n_left


@inlined
def _is_too_light(weight: int, rules: GrowthRules) -> bool:
    """Whether any split would leave a side too light."""
    return weight < 2 * max(rules.stop.min_weight, 1.0)


@inlined
def _would_search_in_vain(weight: int, most_levels: int, rules: GrowthRules) -> bool:
    """Whether the node will stay a leaf, and its search would draw nothing but attributes."""
    if rules.random_cuts or is_divided_at_random(most_levels, rules.search.division):
        return False
    fewest, too_many = valid_sizes(weight, rules.search.division.min_side)
    return _is_too_light(weight, rules) or (fewest >= too_many and not most_levels)


@inlined
def carry_out_split(
    entries: Ints,
    weight: int,
    state: GrowthState,
    node: int,
    attribute: int,
    threshold: float,
    last_left_rank: int,
    rules: GrowthRules,
    work: Workspace,
) -> int:
    """Returns how many entries went left, or 0 if a side is too light. `work` has the division of the levels."""
    columns, levels = rules.search.columns, work.levels
    ranks, n_levels = columns.ranks[attribute], columns.n_levels[attribute]
    goes_left = levels.goes_left[:n_levels]
    if n_levels:
        missing_left = goes_left[commonest_level(levels.sizes[:n_levels])]
        n_left = partition(entries, by_level, (ranks, goes_left, missing_left), work.cuts.spare)
    else:
        missing_left = not math.isnan(threshold) and fill_in_value(columns, attribute, weight) <= threshold
        test = rank_test(columns, attribute, last_left_rank, missing_left)
        n_left = partition(entries, by_rank, test, work.cuts.spare)
    lightest = max(rules.stop.min_weight, 1.0)
    if weighs_less(entries[:n_left], lightest) or weighs_less(entries[n_left:], lightest):
        return 0
    record_test(state, node, attribute, threshold, missing_left)
    state.sizes[N_LEVEL_BYTES] += write_level_bits(goes_left, state.tree.level_bits[state.sizes[N_LEVEL_BYTES] :])
    return n_left


@routine
def weight_and_majority(class_weights: Ints) -> tuple[int, int]:
    weight = majority = 0
    for class_weight in class_weights:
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
    clear(work.best_split)
    n_drawn = n_tried = 0
    while n_tried < rules.n_tried and n_drawn < len(wheel.bounds):
        count = 1 if rules.random_cuts else min(AT_ONCE, rules.n_tried - n_tried, len(wheel.bounds) - n_drawn)
        for plane in range(count):
            work.attributes[plane], n_drawn = roulette.next_attribute(wheel, n_drawn, rules.n_tried), n_drawn + 1
        if rules.random_cuts:
            attribute, place = work.attributes[0], next_unit(wheel.generator)
            ranks = rules.search.columns.ranks[attribute]
            n_tried += offer_random_cut(
                entries, totals, ranks, attribute, place, estimator, context, work.best_split, work.cuts.keys
            )
        else:
            n_tried += offer_attributes(entries, totals, count, rules.search, estimator, context, work)[0]
    roulette.end_node(wheel, n_drawn, rules.n_tried)
