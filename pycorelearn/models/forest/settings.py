"""What a forest can be told, when it is fitted and when it predicts."""

import math
from dataclasses import dataclass, replace
from typing import Annotated

from pycorelearn.binding import FromOption
from pycorelearn.estimators.counts import LN_2
from pycorelearn.splitting.settings import EstimationSettings
from pycorelearn.trees.smoothing import Smoothing
from pycorelearn.trees.stopping import StopRules

SQUARE_ROOT, LOGARITHM, ALL = 0, -1, -2
ROTATING_ESTIMATORS = ("ReliefFexpRank", "GainRatio", "MDL", "Gini", "MyopicReliefF")
WEIGHING_ESTIMATOR = "ReliefFexpRank"


@dataclass(frozen=True)
class ForestSettings:
    n_trees: Annotated[int, FromOption("rfNoTrees")]
    n_tried: Annotated[int, FromOption("rfNoSelAttr")]  # a number of attributes, or SQUARE_ROOT, LOGARITHM or ALL
    sample_share: Annotated[float, FromOption("rfSampleProp")]  # 0 for the bootstrap
    estimation: EstimationSettings
    rotate_estimators: Annotated[bool, FromOption("rfMultipleEst")]
    weighted_tree_share: Annotated[float, FromOption("rfPropWeightedTrees")]
    max_leaves: Annotated[int, FromOption("rfNoTerminals")]  # 0 for no limit
    min_forest_node: Annotated[float, FromOption("minNodeWeightRF")]
    # CORElearn applies it below the root of a tree with `max_leaves`.
    min_tree_node: Annotated[float, FromOption("minNodeWeightTree")]
    min_share_of_root: Annotated[float, FromOption("relMinNodeWeight")]
    majority_share: Annotated[float, FromOption("majorClassProportion")]
    min_minority_weight: Annotated[float, FromOption("minNonMajorityWeight")]
    threads: Annotated[int, FromOption("maxThreads")]

    def estimations(self) -> list[EstimationSettings]:
        """The trees take these in turn."""
        names = ROTATING_ESTIMATORS if self.rotate_estimators else (self.estimation.estimator,)
        return [replace(self.estimation, estimator=name) for name in names[: self.n_trees]]

    def weighing_estimation(self) -> EstimationSettings:
        """How attributes are scored for the trees that draw the better ones more often."""
        return replace(self.estimation, estimator=WEIGHING_ESTIMATOR)

    def idle_fields(self) -> set[str]:
        in_use = self.estimations() + [self.weighing_estimation()] * (self.weighted_tree_share > 0)
        idle = set.intersection(*(each.idle_fields() for each in in_use))
        return idle if self.max_leaves else idle | {"min_tree_node"}

    def attributes_per_node(self, n_attributes: int) -> int:
        if self.n_tried == SQUARE_ROOT:
            return int(math.sqrt(n_attributes) + 0.5)
        if self.n_tried == LOGARITHM:
            return 1 + int(math.log(max(n_attributes, 1)) / LN_2)
        return n_attributes if self.n_tried == ALL else min(self.n_tried, n_attributes)

    def stop_rules(self, n_rows: int) -> StopRules:
        return StopRules(
            self.min_forest_node, self.min_share_of_root, float(n_rows), self.majority_share, self.min_minority_weight
        )


@dataclass(frozen=True)
class ForestPrediction:
    smoothing: Smoothing
    vote_by_class: Annotated[bool, FromOption("rfPredictClass")]
    threads: Annotated[int, FromOption("maxThreads")]
