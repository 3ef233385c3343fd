"""Compiled growth under ReliefF, for the nodes that are so small that Python would take most of their time.

It chooses the splits that `ClassificationNode` does, from the same parts.
"""

import math
from typing import NamedTuple

import numpy as np

from pycorelearn._jit import Floats, Ints, allocating, kernel, routine
from pycorelearn.estimators.counts import NO_SPLIT
from pycorelearn.estimators.relief.recipes import fill_factors_by_shares
from pycorelearn.estimators.relief.terms import NeighbourWeights, Terms, terms_by_class
from pycorelearn.estimators.relief.update import score_columns, score_two_way
from pycorelearn.estimators.sampling import fill_evaluation_sample
from pycorelearn.neighbours.differences import Ramps, new_columns
from pycorelearn.neighbours.index import Among, Neighbours, find_neighbours, layout_of
from pycorelearn.neighbours.rough import rough_columns_of
from pycorelearn.random.r_stream import Stream
from pycorelearn.splitting.classification import UNCUT
from pycorelearn.splitting.compiled.entries import class_of, head_of
from pycorelearn.splitting.compiled.nominal import DivisionRules, count_levels, divide_at_random, weigh_levels
from pycorelearn.splitting.compiled.ranks import MISSING_RANK, RankedColumns
from pycorelearn.splitting.compiled.sampled_cuts import NodeValues, draw_inner_cuts, threshold_of
from pycorelearn.splitting.compiled.search import SplitSearch, Workspace
from pycorelearn.splitting.relief_divisions import divide_by_relief
from pycorelearn.splitting.setup import ClassificationSetup
from pycorelearn.trees.forest_growth import wheel as roulette
from pycorelearn.trees.forest_growth.agenda import NO_NODE, Agenda, next_node, settle, span_of
from pycorelearn.trees.forest_growth.state import GrowthRules, GrowthState, has_room_for_levels

PAUSED = -2
_MOST_ROWS, _MOST_LEVELS = 400, 100  # the search through the divisions of more levels is too long for one call
_MOST_CLASSES = 100  # each node, and each division that it tries, fills a table of classes by classes
_DIFFERENCES_PER_CALL = 200_000_000  # a fraction of a second, after which Python can notice Ctrl-C
_DISTINCT = int(Among.DISTINCT)


class ReliefRules(NamedTuple):
    most_rows: int  # on which a small node is scored
    n_sampled: int  # rows on which any node is scored; 0 for all
    n_sampled_cuts: int
    trusts_scored_cuts: bool
    n_neighbours: int  # of each class; 0 for all
    weights: NeighbourWeights
    ramps: Ramps


def relief_rules(setup: ClassificationSetup) -> ReliefRules | None:
    """None unless the settings are among those that are compiled."""
    settings, n_levels = setup.settings, setup.table.n_levels
    recipe, relief = settings.recipe, settings.relief
    if not (recipe and recipe.is_plain) or relief.relief_iterations or settings.binary_evaluation:
        return None
    has_long_searches = ((n_levels > _MOST_LEVELS) & (n_levels <= settings.max_greedy_levels)).any()
    if has_long_searches or setup.table.n_classes > _MOST_CLASSES:
        return None
    return ReliefRules(
        min(_MOST_ROWS, math.isqrt(_DIFFERENCES_PER_CALL // max(len(n_levels), 1))),
        settings.n_evaluation_rows,
        settings.n_sampled_cuts,
        setup.trusts_scored_cuts,
        recipe.n_neighbours(relief),
        NeighbourWeights.of(recipe.weighing, relief.rank_width),
        setup.ramps._replace(n_levels=n_levels.astype(np.int64)),
    )


@kernel
def grow_small_nodes(
    state: GrowthState,
    rules: GrowthRules,
    agenda: Agenda,
    relief: ReliefRules,
    stream: Stream,
    work: Workspace,
    values: NodeValues,
) -> tuple[int, int]:
    """As `next_node`, but it settles the small nodes itself. After a while it returns PAUSED in place of a node."""
    effort, columns, n_classes = _DIFFERENCES_PER_CALL, rules.search.columns, len(agenda.class_rows)
    while effort > 0 and has_room_for_levels(state, work):
        node, weight = next_node(state, rules.stop, agenda)
        size = min(weight, relief.n_sampled or weight)
        if node == NO_NODE or size > relief.most_rows:
            return node, weight
        entries, labels = np.empty(weight, np.int64), np.empty(size, np.int64)
        fill_evaluation_sample(stream, state.entries[span_of(state, node)], relief.n_sampled, work.cuts.spare, entries)
        entries = entries[:size]
        for i in range(size):
            labels[i] = class_of(entries[i])
        terms = _terms_of(entries, labels, n_classes, columns, relief)
        score, winner = _best_attribute(entries, labels, terms, state.wheel, rules.n_tried, columns, relief)
        threshold = math.nan
        if winner >= 0 and columns.n_levels[winner]:
            _divide(entries, labels, terms, winner, rules.search, stream, work)
            effort -= _effort_of_dividing(columns.n_levels[winner], n_classes, rules.search.division)
        elif winner >= 0 and relief.trusts_scored_cuts:
            threshold = UNCUT
        elif winner >= 0:
            threshold = _threshold(
                entries, labels, terms, winner, relief.n_sampled_cuts, rules.search, stream, work, values
            )
        settle(state, node, weight, score, winner, threshold, rules, agenda, work)
        effort -= size * size * (len(columns.ranks) + 100) + 10 * (weight + len(work.levels.sizes))
    return PAUSED, 0


@routine
def _effort_of_dividing(n_levels: int, n_classes: int, rules: DivisionRules) -> int:
    """Each division that is tried fills a table of levels and classes, however few the rows."""
    if n_levels > rules.max_greedy:
        return 0
    return (n_levels + n_classes) ** 2 * (2**n_levels if n_levels <= rules.max_exhaustive else n_levels**2)


@routine
def _gather(column: Floats, entries: Ints, own: Floats) -> None:
    for i, entry in enumerate(entries):
        own[i] = column[head_of(entry)]


@allocating
def _terms_of(entries: Ints, labels: Ints, n_classes: int, table: RankedColumns, relief: ReliefRules) -> Terms:
    size, values = len(entries), np.empty((len(table.values), len(entries)))
    for attribute in range(len(values)):
        _gather(table.values[attribute], entries, values[attribute])
    columns, rows = new_columns(values, relief.ramps, labels, n_classes), np.arange(size)
    layout, first_slot, priors = (
        layout_of(rows, labels, n_classes),
        np.zeros(n_classes + 1, np.int64),
        np.empty(n_classes),
    )
    for label in range(n_classes):
        n_rows = layout.first_place[label + 1] - layout.first_place[label]
        first_slot[label + 1], priors[label] = (
            first_slot[label] + min(n_rows, relief.n_neighbours or size),
            n_rows / size,
        )
    shape, counts = (size, first_slot[-1]), np.empty((size, n_classes), np.int64)
    found = Neighbours(rows, np.zeros(shape, np.int64), np.zeros(shape), counts, first_slot)
    find_neighbours(columns, rough_columns_of(columns, layout.row_at, first_slot[-1]), layout, _DISTINCT, found)
    factors = np.empty((n_classes, n_classes))
    fill_factors_by_shares(priors, factors)
    return terms_by_class(found, labels, factors, False, relief.weights)


@allocating
def _best_attribute(
    entries: Ints,
    labels: Ints,
    terms: Terms,
    wheel: roulette.Wheel,
    n_tried: int,
    table: RankedColumns,
    relief: ReliefRules,
) -> tuple[float, int]:
    """Its score, and the attribute or -1. Relief gives every attribute a score, so none is drawn in another's place."""
    drawn, values = np.empty(n_tried, np.int64), np.empty((n_tried, len(entries)))
    for i in range(n_tried):
        drawn[i] = roulette.next_attribute(wheel, i, n_tried)
        _gather(table.values[drawn[i]], entries, values[i])
    roulette.end_node(wheel, n_tried, n_tried)
    n_levels, scale, low, span, equal, different = relief.ramps
    ramps = Ramps(n_levels[drawn], scale[drawn], low[drawn], span[drawn], equal[drawn], different[drawn])
    return _first_best(score_columns(new_columns(values, ramps, labels, terms.counts.shape[1]), terms), drawn)


@routine
def _first_best(scores: Floats, items: Ints) -> tuple[float, int]:
    best, winner = NO_SPLIT, -1
    for i, score in enumerate(scores):
        if score > best:
            best, winner = score, items[i]
    return best, winner


@allocating
def _divide(
    entries: Ints, labels: Ints, terms: Terms, attribute: int, search: SplitSearch, stream: Stream, work: Workspace
) -> None:
    ranks, n_levels, levels = search.columns.ranks[attribute], search.columns.n_levels[attribute], work.levels
    weigh_levels(entries, ranks, levels.sizes[:n_levels])
    if n_levels == 2:
        levels.goes_left[0], levels.goes_left[1] = True, False
    elif n_levels > search.division.max_greedy:
        divide_at_random(levels.sizes[:n_levels], search.division.min_side, 0.0, stream, levels.order, levels.goes_left)
    else:
        kinds = np.empty(len(entries), np.int64)
        for i, entry in enumerate(entries):
            kinds[i] = n_levels + labels[i] if ranks[head_of(entry)] == MISSING_RANK else ranks[head_of(entry)] - 1
        count_levels(entries, ranks, levels.counts[:n_levels])
        divide_by_relief(kinds, terms, levels.counts[:n_levels], search.division, levels)


@allocating
def _threshold(
    entries: Ints,
    labels: Ints,
    terms: Terms,
    attribute: int,
    n_sampled: int,
    search: SplitSearch,
    stream: Stream,
    work: Workspace,
    values: NodeValues,
) -> float:
    cuts = values.cuts[: draw_inner_cuts(entries, attribute, n_sampled, search, stream, work, values)[0]]
    best = cuts[0] if len(cuts) else -1
    if len(cuts) and n_sampled != 1:
        branches = np.empty((len(cuts), len(entries)))
        for row, entry in enumerate(entries):
            rank = search.columns.ranks[attribute, head_of(entry)]
            for i, cut in enumerate(cuts):
                branches[i, row] = math.nan if rank == MISSING_RANK else 1.0 * (rank >= values.ranks[cut])
        best = _first_best(score_two_way(branches, labels, terms.counts.shape[1], terms), cuts)[1]
    return threshold_of(best, search.columns, attribute, values) if best >= 0 else NO_SPLIT
