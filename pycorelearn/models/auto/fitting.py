"""Growing rfAuto's forests one after another, and tuning each on the rows that its trees left out."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import reduce
from typing import NamedTuple, Self

import numpy as np

from pycorelearn._jit import Floats, Ints, read_only
from pycorelearn._jobs import Cancellation
from pycorelearn.data.table import Table
from pycorelearn.estimators.scoring import Scoring
from pycorelearn.models.auto import mixing
from pycorelearn.models.auto.columns import GaplessColumns
from pycorelearn.models.auto.members import MAX_CLASS_ROWS, RECIPES, JudgedTree, MemberJob, Recipe, thinned
from pycorelearn.models.auto.pruning import pruned
from pycorelearn.models.auto.values import balanced_counts
from pycorelearn.models.forest.bags import Bags
from pycorelearn.models.forest.fitting import draw_seeds, in_batches
from pycorelearn.models.forest.out_of_bag import add_leaves
from pycorelearn.models.training import Training
from pycorelearn.random.r_stream import Stream, stream_for
from pycorelearn.splitting.compiled.quick_scores import quick_scores_for
from pycorelearn.trees.flat import FlatTrees, join_trees
from pycorelearn.trees.shrinkage import leaf_nodes, node_counts, shrunk_shares

_LEAST_ROWS = 1 / 8  # of the strength: a smaller node's split would keep less than a ninth of its effect


class Member(NamedTuple):
    """One of the forests, tuned."""

    trees: FlatTrees
    leaf_counts: Ints
    strength: float
    bags: Bags
    likelihoods: Floats  # [judged row]: of its class, out of bag
    totals: Floats  # [judged row, class]: of the values of the trees that left it out


@dataclass(frozen=True, eq=False)
class Mixer:
    """What the forests of one fit have in common."""

    training: Training
    priors: Floats
    columns: GaplessColumns
    stream: Stream
    judged: Ints  # the rows by which forests are tuned: all, but of a large class only some
    threads: int

    @classmethod
    def prepare(cls, training: Training, priors: Floats, threads: int) -> Self:
        table, stream = training.table, stream_for(training.seed)
        judged = np.flatnonzero(thinned(table.target, MAX_CLASS_ROWS, np.random.default_rng(draw_seeds(stream))))
        return cls(training, priors, GaplessColumns.of(table), stream, judged, threads)

    @property
    def table(self) -> Table:
        return self.training.table

    @property
    def row_weights(self) -> Floats:
        """[judged row]: how many rows it stands for."""
        target, given = self.table.target[self.judged], self.training.weights
        own = np.ones(len(target)) if given is None else given[self.judged]
        return own / np.bincount(target, own)[target] * self.training.class_totals()[target]

    def members(self, n_trees: int) -> list[Member]:
        return [self._member(recipe, len(trees)) for recipe, trees in zip(RECIPES, member_trees(n_trees), strict=False)]

    def weights(self, members: list[Member]) -> Floats:
        """[member]: what each of its trees counts for. The mean over all trees is 1."""
        sizes = np.array([len(each.bags.streams) for each in members])
        shares = mixing.mixing_weights(np.array([each.likelihoods for each in members]), self.row_weights)
        return shares * sizes.sum() / sizes

    def out_of_bag_scores(self, members: list[Member], weights: Floats) -> Floats | None:
        """[row, class]: a by-product of the tuning, if that judged all rows."""
        if len(self.judged) < self.table.n_rows:
            return None
        return mixed_scores((each.totals for each in members), weights, self.priors)

    def _member(self, recipe: Recipe, n_trees: int) -> Member:
        table, seeds = self.table, draw_seeds(self.stream)
        scoring = Scoring.prepare(recipe.estimator, table, self.training.costs, multiclass=1)
        quick = quick_scores_for(scoring, table.n_rows)
        bags = Bags.draw(self.stream, n_trees, table.n_rows, 0.0, self.training.groups, self.training.weights)
        job = MemberJob(recipe, table, self.columns, scoring, quick, bags, seeds, self.judged, Cancellation())
        return self._tuned(in_batches(job.grow, n_trees, table.n_rows, self.threads, job.cancellation), bags)

    def _tuned(self, grown: list[JudgedTree], bags: Bags) -> Member:
        trees, leaf_counts = join_trees([each.tree for each in grown]), np.vstack([each.leaf_counts for each in grown])
        firsts = np.cumsum([0, *(len(each.leaf_counts) for each in grown[:-1])], dtype=np.int32)
        rows = np.concatenate([each.left_out for each in grown], dtype=np.int64)
        leaves = np.concatenate([each.leaves + first for each, first in zip(grown, firsts, strict=True)])
        grown.clear()
        nodes, weights = leaf_nodes(trees)[leaves], self.row_weights
        judge = self._judge(trees, leaf_counts, rows, nodes)
        strength = mixing.best_strength(lambda strength: -(weights * np.log(judge(strength)[0])).sum())
        del judge  # its tables are as large as the trees
        trees, leaf_counts, node_of = pruned(trees, node_counts(trees, leaf_counts), _LEAST_ROWS * strength)
        judge = self._judge(trees, leaf_counts, rows, node_of[nodes])
        return Member(trees, leaf_counts, strength, bags, *judge(strength))

    def _judge(
        self, trees: FlatTrees, leaf_counts: Ints, rows: Ints, nodes: Ints
    ) -> Callable[[float], tuple[Floats, Floats]]:
        """From a strength to a member's `likelihoods` and `totals`. Each of the left-out `rows` reaches that node."""
        counts, target = balanced_counts(trees, leaf_counts, self.priors), self.table.target[self.judged]

        def judge(strength: float) -> tuple[Floats, Floats]:
            totals = np.zeros((len(target), len(self.priors)))
            add_leaves(read_only(shrunk_shares(trees, counts, strength)), nodes, rows, totals)
            return mixing.likelihoods(_shares(totals, self.priors), target, self.priors), totals

        return judge


def member_trees(n_trees: int) -> list[Ints]:
    """The numbers of each member's trees."""
    return [trees for trees in np.array_split(np.arange(n_trees), len(RECIPES)) if len(trees)]


def mixed_scores(totals: Iterable[Floats], weights: Floats, priors: Floats) -> Floats:
    """[row, class], from each member's `totals`: the mix of the trees that left a row out, or else the priors."""
    return _shares(reduce(np.add, (weight * own for own, weight in zip(totals, weights, strict=True))), priors)


def _shares(totals: Floats, priors: Floats) -> Floats:
    sums = np.einsum("rc->r", totals)[:, None]
    return np.divide(totals, sums, out=np.tile(priors, (len(totals), 1)), where=sums > 0)
