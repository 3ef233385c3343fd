"""The members of the family. Each says how its neighbours are weighed, and how much each pair of classes counts."""

import enum
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, NamedTuple

import numpy as np

from pycorelearn import plugins
from pycorelearn._jit import Floats, kernel
from pycorelearn.binding import FromOption
from pycorelearn.estimators.class_costs import average_costs, expected_costs, ordered_sum


@dataclass(frozen=True)
class ReliefSettings:
    relief_iterations: Annotated[int, FromOption("ReliefIterations")]
    n_equal_neighbours: Annotated[int, FromOption("kNearestEqual")]  # 0 for all
    n_ranked_neighbours: Annotated[int, FromOption("kNearestExpRank")]  # 0 for all
    rank_width: Annotated[float, FromOption("quotientExpRankDistance")]
    equal_share: Annotated[float, FromOption("numAttrProportionEqual")]
    different_share: Annotated[float, FromOption("numAttrProportionDifferent")]


class Weighing(enum.Enum):
    NEAREST = enum.auto()  # the one nearest hit, and the one nearest miss of whatever class
    EQUAL = enum.auto()
    EVERY_K = enum.auto()  # equal, with the number of neighbours that suits each attribute best
    RANK = enum.auto()
    DISTANCE = enum.auto()
    SQUARED_DISTANCE = enum.auto()


class ClassPriors(NamedTuple):
    priors: Floats  # among the rows that are scored
    table_priors: Floats  # Laplace's estimate, in the whole table
    costs: Floats  # [true class, predicted class]


def _with_hits(misses: Floats, hits: Floats | float) -> Floats:
    return np.where(np.eye(len(misses), dtype=np.bool_), hits, misses)


def _by_shares(shares: Floats) -> Floats:
    fill_factors_by_shares(shares, factors := np.empty((len(shares), len(shares))))
    return factors


@kernel
def fill_factors_by_shares(shares: Floats, factors: Floats) -> None:
    for own in range(len(shares)):
        for other in range(len(shares)):
            factors[own, other] = 1.0 if other == own else shares[other] / (1.0 - shares[own])


def _by_priors(classes: ClassPriors) -> Floats:
    return _by_shares(classes.priors)


def _evenly(classes: ClassPriors) -> Floats:
    return np.ones_like(classes.costs)


def _by_expected_cost(classes: ClassPriors) -> Floats:
    priors, _, costs = classes
    return _with_hits(priors * costs / (1.0 - priors[:, None]), expected_costs(priors, costs))


def _by_average_cost(classes: ClassPriors) -> Floats:
    return _with_hits(classes.costs / (len(classes.costs) - 1.0), average_costs(classes.costs))


def _by_share_of_expected_cost(classes: ClassPriors) -> Floats:
    parts = classes.priors * expected_costs(classes.priors, classes.costs)
    return _by_shares(parts / ordered_sum(parts))


def _by_share_of_average_cost(classes: ClassPriors) -> Floats:
    parts = average_costs(classes.costs)
    return _by_shares(parts / ordered_sum(parts))


def _by_cost_of_own_class(classes: ClassPriors) -> Floats:
    costs = expected_costs(classes.table_priors, classes.costs)
    return (costs / ordered_sum(classes.table_priors * costs))[:, None] * _evenly(classes)


@dataclass(frozen=True)
class ReliefRecipe:
    weighing: Weighing
    factors: Callable[[ClassPriors], Floats] = _by_priors
    one_sum: bool = False  # hits are subtracted as they come, not at the end; only the rounding differs
    merit: bool = False  # a difference counts as its share of the two rows' differences in all the scored columns
    sampled_by_cost: bool = False
    without_unused_classes: bool = False  # a class without rows would spoil the factors or the sample

    def __call__(self, classes: ClassPriors) -> Floats:
        """[class of a row, class of its neighbours]: how much their differences count."""
        with np.errstate(all="ignore"):
            return self.factors(classes)

    @property
    def uses_costs(self) -> bool:
        return self.sampled_by_cost or self.factors not in (_by_priors, _evenly)

    @property
    def is_plain(self) -> bool:
        """Whether it is ReliefF with a fixed number of neighbours, however they are weighed."""
        return self == ReliefRecipe(self.weighing) and self.weighing not in (Weighing.NEAREST, Weighing.EVERY_K)

    def n_neighbours(self, settings: ReliefSettings) -> int:
        """Of each class; 0 for all."""
        by_weighing = {Weighing.NEAREST: 1, Weighing.EQUAL: settings.n_equal_neighbours, Weighing.EVERY_K: 0}
        return by_weighing.get(self.weighing, settings.n_ranked_neighbours)

    def idle_fields(self) -> set[str]:
        used = {
            Weighing.EQUAL: {"n_equal_neighbours"},
            Weighing.RANK: {"n_ranked_neighbours", "rank_width"},
            Weighing.DISTANCE: {"n_ranked_neighbours"},
            Weighing.SQUARED_DISTANCE: {"n_ranked_neighbours"},
        }
        return {"n_equal_neighbours", "n_ranked_neighbours", "rank_width"} - used.get(self.weighing, set())


RECIPES = {
    "ReliefFequalK": ReliefRecipe(Weighing.EQUAL),
    "ReliefFexpRank": ReliefRecipe(Weighing.RANK),
    "ReliefFbestK": ReliefRecipe(Weighing.EVERY_K),
    "Relief": ReliefRecipe(Weighing.NEAREST, _evenly),
    "ReliefFmerit": ReliefRecipe(Weighing.RANK, merit=True),
    "ReliefFdistance": ReliefRecipe(Weighing.DISTANCE),
    "ReliefFsqrDistance": ReliefRecipe(Weighing.SQUARED_DISTANCE),
    "ReliefFexpC": ReliefRecipe(Weighing.RANK, _by_expected_cost, one_sum=True),
    "ReliefFavgC": ReliefRecipe(Weighing.RANK, _by_average_cost, without_unused_classes=True),
    "ReliefFpe": ReliefRecipe(Weighing.RANK, _by_share_of_expected_cost, one_sum=True),
    "ReliefFpa": ReliefRecipe(Weighing.RANK, _by_share_of_average_cost, without_unused_classes=True),
    "ReliefFsmp": ReliefRecipe(Weighing.RANK, sampled_by_cost=True, without_unused_classes=True),
    "ReliefKukar": ReliefRecipe(Weighing.NEAREST, _by_cost_of_own_class, one_sum=True),
}

for _name, _recipe in RECIPES.items():
    plugins.estimator(_name)(_recipe)
