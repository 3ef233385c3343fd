"""Compiled growth with a sample of rows in each node, with binary evaluation, or with a limit on the leaves.

It is a kernel of its own, so that a forest without these options neither compiles nor tests for them. Where nodes
sample, an entry is one draw, and entries keep the order in which they were drawn, since the sample depends on that.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pycorelearn._jit import Floats, Ints, inlined, kernel, read_only, routine
from pycorelearn._jobs import Cancellation
from pycorelearn.estimators.counts import NO_SPLIT, ScoreContext
from pycorelearn.estimators.scoring import Estimator, Scoring
from pycorelearn.random.r_stream import Stream, next_between
from pycorelearn.splitting.compiled.best_split import ATTRIBUTE, NO_CUT, clear, exact_score, offer_exact
from pycorelearn.splitting.compiled.entries import ClassTotals, class_of, count_classes, count_of, group_by_class, pack
from pycorelearn.splitting.compiled.nominal import divide_levels, divide_node_levels, weigh_levels
from pycorelearn.splitting.compiled.search import Workspace, new_workspace, offer_attribute
from pycorelearn.splitting.compiled.two_way import (
    TwoWayColumns,
    count_seen_levels,
    new_two_way_columns,
    score_and_overwrite,
)
from pycorelearn.trees.forest_growth import state as growth
from pycorelearn.trees.forest_growth import wheel as roulette
from pycorelearn.trees.forest_growth.compiled import (
    EFFORT_PER_CALL,
    GrownTree,
    finished_tree,
    initial_state,
    pack_draws,
    with_room_for_levels,
)
from pycorelearn.trees.forest_growth.heap import sift_in_last, sift_out_best
from pycorelearn.trees.forest_growth.kernel import carry_out_split, weight_and_majority
from pycorelearn.trees.forest_growth.state import N_EXAMINED, N_NODES, N_PENDING, GrowthRules, GrowthState
from pycorelearn.trees.stopping import StopRules, must_stop


class Variant(NamedTuple):
    n_sampled: int  # rows on which a node scores its attributes; 0 for all
    n_divisions: int  # that are scored for a nominal attribute; 0 to score it with a branch for each level
    max_leaves: int  # 0 for no limit
    lower_stop: StopRules  # below the root


class _Scratch(NamedTuple):
    two_way: TwoWayColumns
    sample: Ints
    class_rows: Ints  # [class]
    scores: Floats  # [node]: of its split, or NO_SPLIT
    n_left: Ints  # [node]: the entries that its split sends left, or 0 if it has none that can be carried out


@dataclass(frozen=True, eq=False)
class VariantGrower:
    """Grows any number of trees on one table, from any thread or process."""

    rules: GrowthRules
    variant: Variant
    scoring: Scoring
    target: Ints
    n_classes: int

    def grow(
        self, rows: Ints, wheel_bounds: Floats, generator: Ints, stream: Stream, cancellation: Cancellation
    ) -> GrownTree:
        if self.variant.n_sampled:
            entries = pack(rows.astype(np.int64), self.target[rows].astype(np.int64), 1)
        else:
            entries = pack_draws(
                np.bincount(rows, minlength=len(self.target)).astype(np.int32),
                read_only(np.arange(len(self.target))),
                self.target,
            )
        work = new_workspace(self.rules.search, len(entries), self.n_classes)
        state = initial_state(entries, roulette.new_wheel(wheel_bounds, generator))
        two_way = new_two_way_columns(self.variant.n_divisions, self.rules.search.columns.n_levels, self.n_classes)
        by_node = np.empty(len(state.spans)), np.empty(len(state.spans), dtype=np.int64)
        scratch = _Scratch(two_way, np.empty_like(entries), np.empty(self.n_classes, dtype=np.int64), *by_node)
        estimator, context = self.scoring.for_one_thread()
        state.sizes[N_PENDING] = not self.variant.max_leaves  # a heap takes a node only once it has a score
        is_done = False
        while not (is_done or cancellation.requested):
            state = with_room_for_levels(state, len(work.levels.counts))
            is_done = _grow_nodes(
                state, self.rules, self.variant, estimator, context, stream, work, scratch, EFFORT_PER_CALL
            )
        return finished_tree(state, self.n_classes)


@kernel
def _grow_nodes(
    state: GrowthState,
    rules: GrowthRules,
    variant: Variant,
    estimator: Estimator,
    context: ScoreContext,
    stream: Stream,
    work: Workspace,
    scratch: _Scratch,
    effort: int,
) -> bool:
    """Returns whether the tree is finished. It stops early as the general kernel does."""
    while effort > 0 and growth.has_room_for_levels(state, work):
        node = _next_by_score(state, variant.max_leaves, scratch) if variant.max_leaves else _next_by_depth(state)
        if node < 0:
            return True
        entries = state.entries[state.spans[node, 0] : state.spans[node, 1]]
        scratch.scores[node], scratch.n_left[node] = NO_SPLIT, 0
        weight, majority = _weigh(entries, scratch.class_rows)
        if not must_stop(variant.lower_stop if node else rules.stop, float(weight), float(majority)):
            sample = scratch.sample[: _draw_sample(entries, variant.n_sampled, stream, work.cuts.spare, scratch)]
            scratch.scores[node] = _choose_split(
                sample, state.wheel, rules, estimator, context, stream, work, scratch.two_way
            )
        if scratch.scores[node] != NO_SPLIT:
            attribute, columns = work.best_split.place[ATTRIBUTE], rules.search.columns
            if columns.n_levels[attribute]:
                weigh_levels(entries, columns.ranks[attribute], work.levels.sizes[: columns.n_levels[attribute]])
            scratch.n_left[node] = carry_out_split(entries, weight, state, node, rules, work, variant.n_sampled > 0)
        _file_node(state, node, variant.max_leaves > 0, scratch)
        effort -= growth.effort_of(state, node, rules, work)
    return False


@inlined
def _next_by_depth(state: GrowthState) -> int:
    if not state.sizes[N_PENDING]:
        return -1
    state.sizes[N_PENDING] -= 1
    return state.pending[state.sizes[N_PENDING]]


@inlined
def _next_by_score(state: GrowthState, max_leaves: int, scratch: _Scratch) -> int:
    """The next new node, for which the best leaf is split if need be. CORElearn stops one leaf short of the limit."""
    sizes = state.sizes
    while sizes[N_EXAMINED] == sizes[N_NODES]:
        if not sizes[N_PENDING]:
            return -1
        sift_out_best(state.pending[: sizes[N_PENDING]], scratch.scores)
        best = _next_by_depth(state)
        if scratch.n_left[best] and (sizes[N_NODES] + 1) // 2 < max_leaves - 1:
            growth.add_children(state, best, scratch.n_left[best])
        else:
            growth.make_leaf(state, best)
    sizes[N_EXAMINED] += 1
    return sizes[N_EXAMINED] - 1


@inlined
def _file_node(state: GrowthState, node: int, best_first: bool, scratch: _Scratch) -> None:
    """A split with too light a side still waits in the heap, where it can decide the order of equal scores."""
    if best_first and scratch.scores[node] != NO_SPLIT:
        growth.push(state, node)
        sift_in_last(state.pending[: state.sizes[N_PENDING]], scratch.scores)
    elif scratch.n_left[node]:
        left = growth.add_children(state, node, scratch.n_left[node])
        growth.push(state, left + 1)
        growth.push(state, left)
    else:
        growth.make_leaf(state, node)


@routine
def _weigh(entries: Ints, class_rows: Ints) -> tuple[int, int]:
    """The rows in all, and those of the commonest class."""
    for label in range(len(class_rows)):
        class_rows[label] = 0
    for entry in entries:
        class_rows[class_of(entry)] += count_of(entry)
    return weight_and_majority(class_rows)


@routine
def _draw_sample(entries: Ints, size: int, stream: Stream, spare: Ints, scratch: _Scratch) -> int:
    """Fill `scratch.sample`, grouped by class, and return its length. The draws are those of `draw_distinct`."""
    n_left = 0
    for i in range(len(entries)):
        spare[i] = entries[i]
    if 0 < size < len(entries):
        n_left = len(entries) - size
        for last in range(len(entries) - 1, n_left - 1, -1):
            place = next_between(stream, 0, last + 1)
            spare[last], spare[place] = spare[place], spare[last]
    group_by_class(spare[n_left : len(entries)], scratch.class_rows, scratch.sample)
    return len(entries) - n_left


@inlined
def _choose_split(
    sample: Ints,
    wheel: roulette.Wheel,
    rules: GrowthRules,
    estimator: Estimator,
    context: ScoreContext,
    stream: Stream,
    work: Workspace,
    two_way: TwoWayColumns,
) -> float:
    """Leave the best split in `work`, and return its score. Under binary evaluation the winner can have lost that."""
    n_classes, columns, best = count_classes(sample, work.totals), rules.search.columns, work.best_split
    totals = ClassTotals(work.totals.classes[:n_classes], work.totals.weights[:n_classes], work.totals.slots)
    clear(best)
    for attribute in range(len(two_way.is_overwritten)):
        two_way.is_overwritten[attribute] = False
    n_drawn = n_tried = 0
    while n_tried < rules.n_tried and n_drawn < len(wheel.bounds):
        attribute, n_drawn = roulette.next_attribute(wheel, n_drawn, rules.n_tried), n_drawn + 1
        if attribute < len(two_way.scores):
            counts = work.levels.counts[: columns.n_levels[attribute]]
            count_seen_levels(sample, columns.ranks[attribute], attribute, two_way, counts)
            score = score_and_overwrite(counts, attribute, two_way, estimator, context, work.levels)
            offer_exact(best, estimator, context, score, attribute, NO_CUT)
        else:
            score = offer_attribute(sample, totals, attribute, rules.search, estimator, context, work)
        n_tried += score != NO_SPLIT
    roulette.end_node(wheel, n_drawn, rules.n_tried)
    winner, division, quick = best.place[ATTRIBUTE], rules.search.division, rules.search.quick
    if winner >= 0 and columns.n_levels[winner]:
        ranks, n_levels = columns.ranks[winner], columns.n_levels[winner]
        if two_way.n_divisions:
            count_seen_levels(sample, ranks, winner, two_way, work.levels.counts[:n_levels])
            divide_levels(work.levels.counts[:n_levels], division, quick, estimator, context, stream, work.levels)
        else:
            divide_node_levels(sample, ranks, n_levels, division, quick, estimator, context, stream, work.levels)
    return two_way.scores[winner] if 0 <= winner < len(two_way.scores) else exact_score(best, estimator, context)
