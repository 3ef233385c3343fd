"""Growing the forests that rfAuto mixes."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pycorelearn._jit import Bools, Ints, read_only
from pycorelearn._jobs import Cancellation
from pycorelearn.data.table import Table
from pycorelearn.estimators.scoring import Scoring
from pycorelearn.models.auto.columns import GaplessColumns
from pycorelearn.models.forest.bags import Bags
from pycorelearn.random import mrg32k5a
from pycorelearn.splitting.compiled.nominal import DivisionRules
from pycorelearn.splitting.compiled.quick_scores import QuickScores
from pycorelearn.splitting.compiled.search import SplitSearch
from pycorelearn.trees.flat import FlatTrees, read_only_trees
from pycorelearn.trees.forest_growth.compiled import CompiledGrower
from pycorelearn.trees.forest_growth.kernel import GrowthRules
from pycorelearn.trees.forest_growth.wheel import even_bounds
from pycorelearn.trees.routing import find_leaves
from pycorelearn.trees.shrinkage import node_counts
from pycorelearn.trees.stopping import StopRules

# A tree sees about this many rows of a class at most. Between them the trees still see all.
MAX_CLASS_ROWS = 30_000


class Recipe(NamedTuple):
    """How one of the forests grows."""

    estimator: str
    share_tried: float  # of the attributes, in each node; never fewer than the square root of their number
    random_cuts: bool
    min_leaf: int

    def attributes_per_node(self, n_attributes: int) -> int:
        return int(max(math.sqrt(n_attributes), self.share_tried * n_attributes) + 0.5)


RECIPES = (
    Recipe("UniformInf", 0.0, False, 1),
    Recipe("InfGain", 0.4, False, 1),
    Recipe("InfGain", 0.4, True, 1),
    Recipe("UniformInf", 0.0, True, 1),
)


class JudgedTree(NamedTuple):
    tree: FlatTrees
    leaf_counts: Ints
    left_out: Ints  # places among the rows that are judged
    leaves: Ints  # that those rows reach


@dataclass(frozen=True, eq=False)
class MemberJob:
    """All that a worker needs to grow any tree of one forest."""

    recipe: Recipe
    table: Table
    columns: GaplessColumns
    scoring: Scoring
    quick: QuickScores
    bags: Bags
    seeds: Ints
    judged: Ints  # the rows by which the forest is tuned
    cancellation: Cancellation

    def grow(self, trees: range) -> list[JudgedTree]:
        return [self._grow_one(tree) for tree in trees]

    def _grow_one(self, number: int) -> JudgedTree:
        rng, draws = np.random.default_rng([number, *self.seeds]), self.bags.draws(number)
        left_out = np.flatnonzero(draws[self.judged] == 0).astype(np.int32)
        rows = np.flatnonzero(draws > 0)
        rows = rows[thinned(self.table.target[rows], MAX_CLASS_ROWS, rng)]
        draws, target = draws[rows], read_only(self.table.target[rows])
        seen = self.columns.for_tree(
            rows, draws, target, rows if self.bags.groups is None else self.bags.groups[rows], rng
        )

        generator, n_attributes = np.empty(mrg32k5a.WORDS, dtype=np.int64), self.table.n_attributes
        mrg32k5a.seed_generator(generator, np.array([number, *self.seeds]))
        grower = CompiledGrower(
            self._rules(SplitSearch(seen.ranked, self.quick, self._division, False)),
            self.scoring,
            target,
            self.table.n_classes,
        )
        unused_stream = self.bags.streams[number].copy()
        tree, leaf_counts = grower.grow(draws, even_bounds(n_attributes), generator, unused_stream, self.cancellation)
        node_rows = node_counts(tree, leaf_counts.sum(axis=1, keepdims=True))[:, 0]
        tree = read_only_trees(self.columns.in_own_terms(tree, seen, node_rows))
        leaves = find_leaves(tree, 0, self.table.values, self.judged[left_out])
        return JudgedTree(tree, leaf_counts, left_out, leaves.astype(np.int32))

    @property
    def _division(self) -> DivisionRules:
        return DivisionRules(self.recipe.min_leaf - 0.5, 0, 0)

    def _rules(self, search: SplitSearch) -> GrowthRules:
        stop = StopRules(1.0, 0.0, 1.0, 1.0, 0.0)
        return GrowthRules(
            search, stop, self.recipe.attributes_per_node(self.table.n_attributes), self.recipe.random_cuts
        )


def thinned(target: Ints, most: int, rng: np.random.Generator) -> Bools:
    """A random choice that keeps about `most` rows of a larger class, and all of any other."""
    counts = np.bincount(target)
    if counts.max() <= most:
        return np.ones(len(target), dtype=np.bool_)
    return rng.random(len(target)) * counts[target] < most
