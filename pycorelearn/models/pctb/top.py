"""The consolidated top: how large it may be, and its growing and pruning."""

import heapq
import itertools
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from pycorelearn._jit import Bools, Floats, Ints
from pycorelearn.models.c45.counting import DROP_LOST
from pycorelearn.models.c45.fitting import lower_thresholds, mean_counts, prune, with_made_rows
from pycorelearn.models.c45.growth.batch import root_parent
from pycorelearn.models.c45.growth.grower import Grower
from pycorelearn.models.c45.prediction import empty_leaves
from pycorelearn.models.c45.pruning import Raised
from pycorelearn.models.c45.sampling.samples import Samples
from pycorelearn.models.c45.settings import C45Settings
from pycorelearn.models.c45.sparse_counts import SparseCounts
from pycorelearn.models.c45.tree import LEAF, Counts, Tests, depths, end_of_children, reachable
from pycorelearn.models.c45.walk import NOTHING_LOST, start_walk
from pycorelearn.models.pctb.settings import LEVELS, ORIGINAL, TopSettings
from pycorelearn.models.pctb.top_growth import TopGrower


class GrownTop(NamedTuple):
    """As it was before pruning."""

    tests: Tests
    lost: Ints  # see `Walk`
    empty: Bools  # [node]: a leaf that no sample reaches


class Top(NamedTuple):
    tests: Tests
    counts: Counts  # the mean over the samples
    lost: Ints
    turns: Ints | None  # [node]: when it was taken up; None under the original criterion
    limit: int  # of its tests, or of its levels
    grown: GrownTop
    places: Ints  # [node]: its number in `grown`
    recounted_leaf: Bools  # see `Raised`
    was_raised: bool  # whether any branch has replaced its parent


class _PrunedTop(NamedTuple):
    """With the nodes' numbers in `grown`."""

    grown: GrownTop
    tests: Tests
    counts: SparseCounts
    raised: Raised


def fit_top(grower: Grower, samples: Samples, weights: Floats, tree: C45Settings, top: TopSettings) -> Top:
    table, n_samples, drawn = grower.table, len(samples.ends), samples.summed_weights(grower.table.n_rows)
    pruning = replace(tree, unpruned=not top.pruned, collapse=bool(top.collapsed))

    def pruned(tests: Tests, lost: Ints) -> _PrunedTop:
        walk = start_walk(tests, table.values, table.target, drawn, lost)
        counts = mean_counts(tests, walk, table, n_samples, DROP_LOST)
        grown = GrownTop(Tests._make(map(np.copy, tests)), lost, empty_leaves(tests, counts.totals))
        raised = prune(tests, counts, table, with_made_rows(weights, drawn / n_samples), pruning)
        return _PrunedTop(grown, tests, counts, raised)

    limit, voted_before, turns = top.size or 0, NOTHING_LOST, None
    if top.share is not None:
        whole = grower.grow(root_parent(samples, table.n_rows, table.n_classes), None, share_missing=False)
        tested = np.where(whole.kind == LEAF, NOTHING_LOST, whole.attribute)
        chosen = pruned(whole, np.column_stack([tested, np.full_like(tested, NOTHING_LOST)]))
        limit, voted_before = _share_of(chosen.tests, top), int(tested[0])
    if top.criterion == ORIGINAL:
        _keep_heaviest(chosen.tests, chosen.counts.totals, limit)
    else:
        tests, lost, turns = TopGrower(grower, samples, weights, top).grow(limit, voted_before)
        chosen = pruned(tests, lost)

    places, (tests, counts) = reachable(chosen.tests), chosen.counts.compacted(chosen.tests)
    if not tree.midpoint_thresholds:
        lower_thresholds(tests, table)
    lost = np.where(chosen.raised.moved[:, None], NOTHING_LOST, chosen.grown.lost)[places]
    turns = None if turns is None else turns[places]
    moved, recounted_leaf = chosen.raised
    return Top(tests, counts, lost, turns, limit, chosen.grown, places, recounted_leaf[places], bool(moved.any()))


def _share_of(whole: Tests, top: TopSettings) -> int:
    """The number of levels, or of tests, that make up the share of the whole consolidated tree."""
    size = depths(whole).max() if top.criterion == LEVELS else np.count_nonzero(whole.kind[reachable(whole)] != LEAF)
    return int(float(np.float32(size) * top.percent / np.float32(100)) + 0.5)


def _keep_heaviest(tests: Tests, totals: Floats, n_tests: int) -> None:
    """From the root down, keep the heaviest test that hangs on those kept so far. The others become leaves."""
    waiting, arrivals = [(0.0, 0, 0)], itertools.count(1)
    for _ in range(n_tests):
        node = heapq.heappop(waiting)[-1]
        for child in range(tests.first_child[node], end_of_children(tests, node)):
            if tests.kind[child] != LEAF:
                heapq.heappush(waiting, (-totals[child], next(arrivals), child))
    tests.kind[[node for *_, node in waiting]] = LEAF
