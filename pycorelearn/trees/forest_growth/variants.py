"""Compiled growth under an estimator of counts, with the options that change how a node scores, or limit the leaves.

It is a kernel of its own, so that a forest without these options neither compiles nor tests for them.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pycorelearn._jit import Floats, Ints, inlined, rolled_kernel, routine
from pycorelearn._jobs import Cancellation
from pycorelearn.estimators.class_costs import fill_shares_of_expected_cost
from pycorelearn.estimators.counts import NO_SPLIT, ScoreContext
from pycorelearn.estimators.sampled_mdl import SAMPLED_MDL
from pycorelearn.estimators.sampling import fill_by_class, fill_evaluation_sample
from pycorelearn.estimators.scoring import Estimator, Scoring
from pycorelearn.random.r_stream import Stream
from pycorelearn.splitting import greedy_counts as greedy
from pycorelearn.splitting.compiled.best_split import ABOVE, ATTRIBUTE, BELOW, NO_CUT, clear, exact_score, offer_exact
from pycorelearn.splitting.compiled.entries import ClassTotals, class_of, count_classes, group_by_class
from pycorelearn.splitting.compiled.nominal import divide_levels, divide_node_levels
from pycorelearn.splitting.compiled.ranks import place_threshold
from pycorelearn.splitting.compiled.sampled_cuts import best_sampled_threshold, new_node_values
from pycorelearn.splitting.compiled.search import SplitSearch, Workspace, offer_attribute
from pycorelearn.splitting.compiled.two_way import (
    TwoWayColumns,
    count_seen_levels,
    new_two_way_columns,
    score_and_overwrite,
)
from pycorelearn.splitting.settings import EstimationSettings
from pycorelearn.trees.forest_growth import state as growth
from pycorelearn.trees.forest_growth import wheel as roulette
from pycorelearn.trees.forest_growth.agenda import (
    NO_NODE,
    Agenda,
    AgendaGrower,
    next_node,
    settle,
    span_of,
    weigh_classes,
)
from pycorelearn.trees.forest_growth.compiled import EFFORT_PER_CALL, GrownTree, finished_tree, with_room_for_levels
from pycorelearn.trees.forest_growth.state import GrowthRules, GrowthState

# A number scores as its best cut, as that on a sample of its own by cost, or as its greedy discretization.
BY_BEST_CUT, BY_COST, BY_BINS = range(3)
_UNLIMITED = 2**62


class Variant(NamedTuple):
    n_sampled: int  # rows on which a node scores its attributes; 0 for all
    n_divisions: int  # that are scored for a nominal attribute; 0 to score it with a branch for each level
    numbers: int  # how they are scored
    trusts_scored_cuts: bool  # or else the winner is split at the best of a sample of its cuts
    bins: greedy.GreedyRules

    @classmethod
    def of(cls, settings: EstimationSettings, scoring: Scoring, trusts_scored_cuts: bool) -> "Variant":
        numbers = BY_COST if settings.estimator == SAMPLED_MDL else BY_BEST_CUT
        numbers = numbers if settings.binary_numeric or settings.binary_evaluation else BY_BINS
        bins = greedy.greedy_rules(scoring, settings.n_sampled_cuts, settings.lookahead)
        return cls(settings.n_evaluation_rows, settings.n_scored_divisions, numbers, trusts_scored_cuts, bins)

    def has_short_nodes(self, n_rows: int, n_tried: int) -> bool:
        """Whether Ctrl-C can wait for the end of a node. A discretization can take the cube of its cuts in steps."""
        return self.numbers != BY_BINS or n_tried * min(self.bins.n_sampled or n_rows, n_rows) ** 3 <= 500**3


class _CostSampling(NamedTuple):
    labels: Ints  # [place in the node's sample]
    class_rows: Ints  # [class]
    priors: Floats  # [class]
    shares: Floats  # [class]
    members: Ints
    places: Ints
    grouped: Ints  # the entries that one attribute is scored on


class _Scratch(NamedTuple):
    sample: Ints  # the entries that the node is scored on, in the order drawn
    grouped: Ints  # the same by class
    two_way: TwoWayColumns
    by_cost: _CostSampling
    bins: greedy.Discretization


@dataclass(frozen=True, eq=False)
class VariantGrower(AgendaGrower):
    variant: Variant
    scoring: Scoring
    classes: Ints  # those that `target` numbers, since MDLsmp leaves out the ones without rows

    def grow(
        self, rows: Ints, wheel_bounds: Floats, generator: Ints, stream: Stream, cancellation: Cancellation
    ) -> GrownTree:
        in_order = self.variant.n_sampled > 0 or self.variant.numbers == BY_COST
        state, agenda, work = self.start(rows, wheel_bounds, generator, len(self.classes), in_order=in_order)
        scratch, scoring, is_done = self._new_scratch(len(state.entries)), self.scoring.for_one_thread(), False
        while not (is_done or cancellation.requested):
            state = with_room_for_levels(state, len(work.levels.counts))
            is_done = _grow_nodes(
                state, self.rules, agenda, self.variant, *scoring, stream, work, scratch, EFFORT_PER_CALL
            )
        tree, counts = finished_tree(state, len(self.classes))
        leaf_counts = np.zeros((len(counts), self.n_classes), dtype=counts.dtype)
        leaf_counts[:, self.classes] = counts
        return GrownTree(tree, leaf_counts)

    def _new_scratch(self, n_entries: int) -> _Scratch:
        n_classes = len(self.classes)
        sample, grouped, labels, members, regrouped = np.empty((5, n_entries), dtype=np.int64)
        class_rows, places = np.empty(n_classes, dtype=np.int64), np.empty(2 * n_entries, dtype=np.int64)
        by_cost = _CostSampling(
            labels, class_rows, np.empty(n_classes), np.empty(n_classes), members, places, regrouped
        )
        two_way = new_two_way_columns(self.variant.n_divisions, self.rules.search.columns.n_levels, n_classes)
        values = new_node_values(0 if self.variant.trusts_scored_cuts else n_entries, n_classes)
        return _Scratch(sample, grouped, two_way, by_cost, greedy.new_discretization(values))


@rolled_kernel
def _grow_nodes(
    state: GrowthState,
    rules: GrowthRules,
    agenda: Agenda,
    variant: Variant,
    estimator: Estimator,
    context: ScoreContext,
    stream: Stream,
    work: Workspace,
    scratch: _Scratch,
    effort: int,
) -> bool:
    """Returns whether the tree is finished. It stops early as the general kernel does."""
    scratch.bins.progress[greedy.EFFORT] = 0
    while effort > scratch.bins.progress[greedy.EFFORT] and growth.has_room_for_levels(state, work):
        node, weight = next_node(state, rules.stop, agenda)
        if node == NO_NODE:
            return True
        size = fill_evaluation_sample(
            stream, state.entries[span_of(state, node)], variant.n_sampled, scratch.grouped, scratch.sample
        )
        group_by_class(scratch.sample[:size], agenda.class_rows, scratch.grouped)
        score = _compare_attributes(size, state.wheel, rules, variant, estimator, context, stream, work, scratch)
        winner, threshold = work.best_split.place[ATTRIBUTE], math.nan
        if winner >= 0:
            threshold = _split_winner(size, rules.search, variant, estimator, context, stream, work, scratch)
        settle(state, node, weight, score, winner, threshold, rules, agenda, work)
        effort -= growth.effort_of(state, node, rules, work)
    return False


@inlined
def _compare_attributes(
    size: int,
    wheel: roulette.Wheel,
    rules: GrowthRules,
    variant: Variant,
    estimator: Estimator,
    context: ScoreContext,
    stream: Stream,
    work: Workspace,
    scratch: _Scratch,
) -> float:
    """Leave the best in `work`, and return its score. Under binary evaluation the winner can have lost that."""
    best, two_way = work.best_split, scratch.two_way
    clear(best)
    for attribute in range(len(two_way.is_overwritten)):
        two_way.is_overwritten[attribute] = False
    if variant.numbers == BY_COST:
        _share_by_cost(scratch.sample[:size], context.costs, scratch.by_cost)
    totals, n_drawn, n_tried = count_classes(scratch.grouped[:size], work.totals), 0, 0
    while n_tried < rules.n_tried and n_drawn < len(wheel.bounds):
        attribute, n_drawn = roulette.next_attribute(wheel, n_drawn, rules.n_tried), n_drawn + 1
        score = _offer(size, totals, attribute, rules.search, variant, estimator, context, stream, work, scratch)
        n_tried += score != NO_SPLIT
    roulette.end_node(wheel, n_drawn, rules.n_tried)
    winner = best.place[ATTRIBUTE]
    return two_way.scores[winner] if 0 <= winner < len(two_way.scores) else exact_score(best, estimator, context)


@inlined
def _offer(
    size: int,
    totals: ClassTotals,
    attribute: int,
    search: SplitSearch,
    variant: Variant,
    estimator: Estimator,
    context: ScoreContext,
    stream: Stream,
    work: Workspace,
    scratch: _Scratch,
) -> float:
    """As `offer_attribute`."""
    entries, n_levels = scratch.grouped[:size], search.columns.n_levels[attribute]
    if n_levels and variant.n_divisions:
        counts = work.levels.counts[:n_levels]
        count_seen_levels(entries, search.columns.ranks[attribute], attribute, scratch.two_way, counts)
        score = score_and_overwrite(counts, attribute, scratch.two_way, estimator, context, work.levels)
    elif not n_levels and variant.numbers == BY_BINS:
        greedy.begin(entries, attribute, variant.bins, search, estimator, context, stream, work, scratch.bins)
        greedy.go_on(attribute, variant.bins, search, estimator, context, scratch.bins, _UNLIMITED)
        score = scratch.bins.scores[greedy.BEST]
    else:
        if not n_levels and variant.numbers == BY_COST:
            _sample_by_cost(scratch.sample[:size], stream, scratch.by_cost)
            entries = scratch.by_cost.grouped[:size]
        if variant.numbers == BY_COST:
            totals = count_classes(entries, work.totals)
        return offer_attribute(entries, totals, attribute, search, estimator, context, work)
    offer_exact(work.best_split, estimator, context, score, attribute, NO_CUT)
    return score


@routine
def _share_by_cost(entries: Ints, costs: Floats, sampling: _CostSampling) -> None:
    weigh_classes(entries, sampling.class_rows)
    for label, rows in enumerate(sampling.class_rows):
        sampling.priors[label] = rows / len(entries)
    fill_shares_of_expected_cost(sampling.priors, costs, sampling.shares)
    for place, entry in enumerate(entries):
        sampling.labels[place] = class_of(entry)


@routine
def _sample_by_cost(entries: Ints, stream: Stream, sampling: _CostSampling) -> None:
    size, places = len(entries), sampling.places
    fill_by_class(stream, sampling.labels[:size], sampling.shares, size, sampling.members, places)
    for i in range(size):
        places[i] = entries[places[i]]
    group_by_class(places[:size], sampling.class_rows, sampling.grouped)


@inlined
def _split_winner(
    size: int,
    search: SplitSearch,
    variant: Variant,
    estimator: Estimator,
    context: ScoreContext,
    stream: Stream,
    work: Workspace,
    scratch: _Scratch,
) -> float:
    """Returns the threshold of a number. The levels that go left are left in `work`."""
    entries, place, division, quick = scratch.grouped[:size], work.best_split.place, search.division, search.quick
    winner = place[ATTRIBUTE]
    ranks, n_levels = search.columns.ranks[winner], search.columns.n_levels[winner]
    if not n_levels:
        if variant.trusts_scored_cuts:
            return place_threshold(search.columns, winner, place[BELOW], place[ABOVE])[0]
        n_cuts, values = variant.bins.n_sampled, scratch.bins.values
        return best_sampled_threshold(entries, winner, n_cuts, search, estimator, context, stream, work, values)
    if variant.n_divisions:
        count_seen_levels(entries, ranks, winner, scratch.two_way, work.levels.counts[:n_levels])
        divide_levels(work.levels.counts[:n_levels], division, quick, estimator, context, stream, work.levels)
    else:
        divide_node_levels(entries, ranks, n_levels, division, quick, estimator, context, stream, work.levels)
    return math.nan
