"""The base trees. Each starts as a copy of the top, and C4.5 grows it on from the top's leaves, on one sample."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from pycorelearn._jit import Bools, Floats, Ints
from pycorelearn._jobs import run_jobs
from pycorelearn.models.c45.counting import DROP_LOST, count_rows
from pycorelearn.models.c45.fitting import lower_thresholds, prune
from pycorelearn.models.c45.growth.batch import RootRows
from pycorelearn.models.c45.growth.grower import Grower
from pycorelearn.models.c45.prediction import empty_leaves
from pycorelearn.models.c45.sampling.samples import Samples
from pycorelearn.models.c45.settings import C45Settings
from pycorelearn.models.c45.tree import LEAF, SMALL, Counts, Tests, compacted_tests, reachable
from pycorelearn.models.c45.walk import rows_at_leaves, start_walk
from pycorelearn.models.pctb.top import Top


class BaseTree(NamedTuple):
    """Its sample may have no rows in a node of the top, and whether Weka marks such a node as empty shapes predictions.

    An empty node predicts from its parent's weights, even if raising has brought it rows and a subtree since. A leaf
    without rows that is not marked abstains.
    """

    tests: Tests
    counts: Counts
    empty: Bools  # [node]

    def as_it_predicts(self) -> "BaseTree":
        """With a leaf for each empty node."""
        tests, kept = compacted_tests(self.tests._replace(kind=np.where(self.empty, LEAF, self.tests.kind)))
        return BaseTree(tests, Counts._make(weights[kept] for weights in self.counts), self.empty[kept])


def fit_base_trees(grower: Grower, samples: Samples, top: Top, tree: C45Settings, keep_top: bool) -> list[BaseTree]:
    fitter = _BaseTreeFitter(grower.for_many_trees(), samples, top, tree, keep_top)
    return list(run_jobs(fitter.fit, range(len(samples.ends)), threads=tree.threads, unit="trees"))


@dataclass(frozen=True, eq=False)
class _BaseTreeFitter:
    grower: Grower
    samples: Samples
    top: Top
    settings: C45Settings
    keep_top: bool

    def fit(self, number: int) -> BaseTree:
        table, top, sample = self.grower.table, self.top, self.samples.only(number)
        tests, weights, n_top = self._grown(sample, number == 0), sample.summed_weights(table.n_rows), len(top.lost)
        walk = start_walk(tests, table.values, table.target, weights, top.lost)
        counts = count_rows(tests, walk, table.n_classes, DROP_LOST)

        empty, fixed = empty_leaves(tests, counts.totals), np.zeros(len(tests.kind), dtype=np.bool_)
        empty[:n_top] = self._empty_in_top(weights, counts.totals) & ~(
            top.recounted_leaf & (counts.totals[:n_top] >= SMALL)
        )
        fixed[:n_top] = (top.tests.kind != LEAF) & self.keep_top
        was_leaf = tests.kind == LEAF
        recounted = prune(
            tests, counts, table, weights, self.settings, top.lost, fixed, self.grower.is_complete
        ).recounted_leaf
        # What grew from a leaf of the top is counted anew when it is put there: pruned if the top is kept, else whole.
        recounted[:n_top] |= (tests.kind == LEAF if self.keep_top else was_leaf)[:n_top]
        empty &= ~(recounted & (counts.totals >= SMALL))
        empty[0] = False
        return BaseTree(*counts.compacted(tests), empty[reachable(tests)])

    def _empty_in_top(self, weights: Floats, totals: Floats) -> Bools:
        """A test of the top is empty if this sample had no rows there, but a leaf only if no sample had."""
        table, grown, places = self.grower.table, self.top.grown, self.top.places
        if self.top.was_raised:  # raising has sent the rows other ways since
            walk = start_walk(grown.tests, table.values, table.target, weights, grown.lost)
            totals = count_rows(grown.tests, walk, table.n_classes, DROP_LOST).totals[places]
        else:
            totals = totals[: len(places)]
        return np.where(grown.tests.kind[places] == LEAF, grown.empty[places], totals < SMALL)

    def _grown(self, sample: Samples, is_first: bool) -> Tests:
        """Weka lets go of the training table once it has grown the first leaf of the first tree.

        Everywhere else thresholds stay halfway between two values, and all attributes count towards the mean gain.
        """
        table, tests = self.grower.table, self.top.tests
        copies, weights = sample.multiplicity(table.n_rows), sample.summed_weights(table.n_rows)
        walk = start_walk(tests, table.values, table.target, weights, self.top.lost, np.flatnonzero(copies))
        leaves, rows, weights, ends = rows_at_leaves(tests, walk)
        weights /= copies[rows]
        if is_first:
            end = ends[0]
            below = self.grower.grow_on(sample, RootRows(rows[:end], weights[:end], ends[:1]))
            if not self.settings.midpoint_thresholds:
                lower_thresholds(below, table)
            tests = _grafted(tests, leaves[:1], below)
            leaves, rows, weights, ends = leaves[1:], rows[end:], weights[end:], ends[1:] - end
        grower = replace(self.grower, averaged=np.ones_like(self.grower.averaged))
        return _grafted(tests, leaves, grower.grow_on(sample, RootRows(rows, weights, ends)))


def _grafted(tests: Tests, leaves: Ints, below: Tests) -> Tests:
    """A copy in which the first nodes of `below`, which are roots, take the places of these leaves."""
    below = below._replace(first_child=below.first_child + len(tests.kind) - len(leaves))
    grafted = Tests._make(np.append(upper, lower[len(leaves) :]) for upper, lower in zip(tests, below, strict=True))
    for column, lower in zip(grafted, below, strict=True):
        column[leaves] = lower[: len(leaves)]
    return grafted
