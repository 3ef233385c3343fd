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
from pycorelearn.trees.forest_growth.compiled import CompiledGrower, GrownTree
from pycorelearn.trees.forest_growth.state import GrowthRules
from pycorelearn.trees.forest_growth.wheel import even_bounds
from pycorelearn.trees.routing import find_leaves
from pycorelearn.trees.shrinkage import node_counts
from pycorelearn.trees.stopping import StopRules

# A tree sees only so many rows of a class, since more would cost time and tell it little. Each tree sees others.
MAX_CLASS_ROWS = 30_000
_AMPLE_ROWS, _AMPLE_RATIO = 5_000, 100  # of the largest class, and of that to the next
_MOST_TRIED = 64  # attributes in a node, unless the square root of their number is more
_MOST_CELLS = 250_000  # about as many leaves times classes in a tree, or many classes would fill the memory
_ANY_CUT = DivisionRules(0.5, 0, 0)


class Recipe(NamedTuple):
    """How one of the forests grows."""

    estimator: str
    share_tried: float  # of the attributes, in each node; never fewer than the square root of their number
    random_cuts: bool

    def attributes_per_node(self, n_attributes: int) -> int:
        return int(max(math.sqrt(n_attributes), min(self.share_tried * n_attributes, _MOST_TRIED)) + 0.5)


# Best cuts find sharp edges, and random ones give smooth slopes. UniformInf looks where the rare rows are, and InfGain
# where they are densest. Trying few attributes suits many weak ones, and trying many suits a few strong ones.
RECIPES = (
    Recipe("UniformInf", 0.0, random_cuts=False),
    Recipe("InfGain", 1.0, random_cuts=True),
    Recipe("InfGain", 0.4, random_cuts=False),
    Recipe("UniformInf", 0.0, random_cuts=True),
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
        return [self._judged_tree(tree) for tree in trees]

    def _judged_tree(self, number: int) -> JudgedTree:
        even, rng = self.bags.even_draws(number), np.random.default_rng([number, *self.seeds])
        draws = self.bags.by_weight(even, number)
        rows = np.flatnonzero(draws > 0)
        target = self.table.target[rows]
        kept = thinned(target, _most_rows(target), rng)
        tree, leaf_counts = self._tree(number, rows[kept], draws[rows[kept]], rng)
        left_out = np.flatnonzero(even[self.judged] == 0).astype(np.int32)
        leaves = find_leaves(tree, 0, self.table.values, self.judged[left_out])
        return JudgedTree(tree, leaf_counts, left_out, leaves.astype(np.int32))

    def _tree(self, number: int, rows: Ints, draws: Ints, rng: np.random.Generator) -> GrownTree:
        target, groups, n_attributes = read_only(self.table.target[rows]), self.bags.groups, self.table.n_attributes
        seen = self.columns.for_tree(rows, draws, target, rows if groups is None else groups[rows], rng)
        search = SplitSearch(seen.ranked, self.quick, _ANY_CUT, skip_empty_levels=False)
        n_tried = self.recipe.attributes_per_node(n_attributes)
        rules = GrowthRules(
            search, _stop_rules(int(draws.sum()), self.table.n_classes), n_tried, self.recipe.random_cuts
        )
        generator, unused_stream = np.empty(mrg32k5a.WORDS, dtype=np.int64), self.bags.streams[number].copy()
        mrg32k5a.seed_generator(generator, np.array([number, *self.seeds]))
        grower = CompiledGrower(rules, self.scoring, target, self.table.n_classes)
        tree, leaf_counts = grower.grow(draws, even_bounds(n_attributes), generator, unused_stream, self.cancellation)
        node_rows = node_counts(tree, np.einsum("lc->l", leaf_counts)[:, None])[:, 0]
        return GrownTree(read_only_trees(self.columns.in_own_terms(tree, seen, node_rows)), leaf_counts)


def _stop_rules(n_rows: int, n_classes: int) -> StopRules:
    """A node is split until it is pure, unless it is below the share of the rows that keeps the leaves few enough."""
    return StopRules(1.0, 2 * n_classes / _MOST_CELLS, float(n_rows), 1.0, 0.0)


def _most_rows(target: Ints) -> int:
    second_largest = np.sort(np.bincount(target, minlength=2))[-2]
    return min(MAX_CLASS_ROWS, max(_AMPLE_ROWS, _AMPLE_RATIO * second_largest))


def thinned(target: Ints, most: int, rng: np.random.Generator) -> Bools:
    """A random choice that keeps about `most` rows of a larger class, and all of any other."""
    counts = np.bincount(target)
    if counts.max() <= most:
        return np.ones(len(target), dtype=np.bool_)
    return rng.random(len(target)) * counts[target] < most
