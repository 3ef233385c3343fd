"""A sample of a numeric column's cuts in a node, as `discretizationSample` asks for, and the best among them."""

from typing import NamedTuple

import numpy as np

from pycorelearn._jit import Floats, Ints, inlined, routine
from pycorelearn.estimators.binning import midpoint
from pycorelearn.estimators.counts import NO_SPLIT, ScoreContext, total
from pycorelearn.estimators.sampling import fill_evaluation_sample
from pycorelearn.estimators.scoring import Estimator
from pycorelearn.random.r_stream import Stream, next_between
from pycorelearn.splitting.compiled.many_levels import count_by_rank
from pycorelearn.splitting.compiled.nominal import score_if_promising
from pycorelearn.splitting.compiled.ranks import RankedColumns, value_of_rank
from pycorelearn.splitting.compiled.search import SplitSearch, Workspace


class NodeValues(NamedTuple):
    """A column's distinct values in a node, ascending. A cut goes by the number of values below it."""

    ranks: Ints  # [value]
    below: Floats  # [cut, class]
    cuts: Ints  # the sample
    spare: Ints


def new_node_values(n_entries: int, n_classes: int) -> NodeValues:
    ranks, cuts, spare = np.empty((3, n_entries), dtype=np.int64)
    return NodeValues(ranks, np.empty((n_entries + 2, n_classes)), cuts, spare)


@routine
def list_values(entries: Ints, columns: RankedColumns, attribute: int, work: Workspace, values: NodeValues) -> int:
    """Returns their number."""
    ranks, top_rank, below = columns.ranks[attribute], columns.top_rank[attribute], values.below
    n_values = count_by_rank(entries, ranks, top_rank, work.cuts, values.ranks, below[1:])
    for label in range(below.shape[1]):
        below[0, label] = rows = 0.0
        for cut in range(1, n_values + 1):
            below[cut, label] = rows = rows + below[cut, label]
    return n_values


@routine
def sample_cuts(first: int, end: int, n_sampled: int, stream: Stream, values: NodeValues) -> int:
    """Of the cuts from `first` up to `end`, with the draws of `sample_or_all`. Returns their number."""
    n_cuts = max(end - first, 0)
    for i in range(n_cuts):
        values.cuts[i] = first + i
    return fill_evaluation_sample(stream, values.cuts[:n_cuts], n_sampled, values.spare, values.cuts)


@routine
def threshold_of(cut: int, columns: RankedColumns, attribute: int, values: NodeValues) -> float:
    low = value_of_rank(columns, attribute, values.ranks[cut - 1])
    return midpoint(low, value_of_rank(columns, attribute, values.ranks[cut]))


@inlined
def count_between(below: Floats, start: int, end: int, counts: Floats) -> None:
    for label in range(len(counts)):
        counts[label] = below[end, label] - below[start, label]


@routine
def draw_inner_cuts(
    entries: Ints,
    attribute: int,
    n_sampled: int,
    search: SplitSearch,
    stream: Stream,
    work: Workspace,
    values: NodeValues,
) -> tuple[int, int]:
    """The sample of `NodeScorer.best_cut`, of the cuts with enough rows a side. Counts the cuts, and the values."""
    n_values = list_values(entries, search.columns, attribute, work, values)
    below, min_side = values.below, search.division.min_side
    first, end, too_few, too_many = 1, n_values, int(min_side + 0.5), int(total(below[n_values]) - min_side)
    while first < end and total(below[first]) <= too_few:
        first += 1
    while first < end and total(below[end - 1]) >= too_many:
        end -= 1
    if n_sampled == 1 and first < end:  # this one is drawn even if there is no other
        values.cuts[0] = next_between(stream, first, end)
        return 1, n_values
    return sample_cuts(first, end, n_sampled, stream, values), n_values


@inlined
def best_sampled_threshold(
    entries: Ints,
    attribute: int,
    n_sampled: int,
    search: SplitSearch,
    estimator: Estimator,
    context: ScoreContext,
    stream: Stream,
    work: Workspace,
    values: NodeValues,
) -> float:
    """NO_SPLIT if there is none. A sample of one cut needs no score."""
    n_cuts, n_values = draw_inner_cuts(entries, attribute, n_sampled, search, stream, work, values)
    best, best_cut, sides = NO_SPLIT, 0, work.levels.sides
    for cut in values.cuts[:n_cuts]:
        count_between(values.below, 0, cut, sides[0])
        count_between(values.below, cut, n_values, sides[1])
        score = score_if_promising(sides, best, (search.quick, estimator, context))
        if score > best or n_sampled == 1:
            best, best_cut = score, cut
    return threshold_of(best_cut, search.columns, attribute, values) if best_cut else NO_SPLIT
