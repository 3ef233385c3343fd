"""What a forest can be told, when it is fitted and when it predicts."""

import math
from dataclasses import dataclass

from pycorelearn.estimators.counts import LN_2
from pycorelearn.trees.search.nominal import DivisionRules
from pycorelearn.trees.smoothing import Smoothing
from pycorelearn.trees.stopping import StopRules

SQUARE_ROOT, LOGARITHM, ALL = 0, -1, -2


@dataclass(frozen=True)
class ForestSettings:
    n_trees: int
    n_tried: int  # a number of attributes, or SQUARE_ROOT, LOGARITHM or ALL
    sample_share: float  # 0 for the bootstrap
    estimator: str
    multiclass: int
    min_forest_node: float
    min_share_of_root: float
    majority_share: float
    min_minority_weight: float
    min_side: float
    max_exhaustive_levels: int
    max_greedy_levels: int
    threads: int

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

    def division_rules(self, n_rows: int) -> DivisionRules:
        # No cut is valid beyond the number of rows, and the kernels turn this limit into an integer.
        return DivisionRules(min(self.min_side, n_rows + 1.0), self.max_exhaustive_levels, self.max_greedy_levels)


@dataclass(frozen=True)
class ForestPrediction:
    smoothing: Smoothing
    vote_by_class: bool
    threads: int
