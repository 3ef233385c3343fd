"""What a regression tree can be told, when it is fitted and when it predicts."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Annotated

from pycorelearn.binding import FromOption
from pycorelearn.estimators.regression import RegressionScoring, idle_fields
from pycorelearn.estimators.regression.lookup import estimator_named
from pycorelearn.estimators.regression.variance import MeanSquaredError
from pycorelearn.trees.growth import SingleTreeSettings


class Pruner(IntEnum):
    """CORElearn's selectedPrunerReg."""

    NONE = 0
    MDL = 1
    M_ESTIMATE = 2
    M5 = 3
    ERROR_COMPLEXITY = 4


_FIELDS_OF_PRUNERS = {
    Pruner.MDL: {"mdl_model_precision", "mdl_error_precision", "construction_mode"},
    Pruner.M_ESTIMATE: {"pruning_m"},
    Pruner.ERROR_COMPLEXITY: {"complexity_cost"},
}
_FIELDS_OF_SPLITTING = {"n_sampled_cuts", "max_exhaustive_levels", "max_greedy_levels", "min_side"}


@dataclass(frozen=True)
class RegTreeSettings(SingleTreeSettings):
    regression_estimator: Annotated[str, FromOption("selectionEstimatorReg")]
    scoring: RegressionScoring
    max_greedy_levels: Annotated[int, FromOption("maxValues4Greedy")]
    min_share_of_spread: Annotated[float, FromOption("rootStdDevProportion")]
    regression_pruner: Annotated[int, FromOption("selectedPrunerReg")]
    complexity_cost: Annotated[float, FromOption("alphaErrorComplexity")]
    construction_estimator: Annotated[str, FromOption("constructionEstimatorReg")]

    def estimators(self) -> list[str]:
        """Those that are in use."""
        return [self.regression_estimator, *[self.construction_estimator] * self.construction.is_on]

    def idle_fields(self) -> set[str]:
        estimator = estimator_named(self.regression_estimator)
        idle = set.intersection(*(idle_fields(name, self.scoring) for name in self.estimators()))
        idle = idle.union(*_FIELDS_OF_PRUNERS.values(), self.construction.idle_fields(), {"lookahead"})
        idle |= {"binary_numeric"} if estimator.is_relief else {"binary_numeric", "min_relief_estimate"}
        idle = idle | {"max_greedy_levels"} if estimator is MeanSquaredError else idle - _FIELDS_OF_SPLITTING
        idle -= self.construction.used_fields()
        return idle - self.scoring.leaves.used_fields() - _FIELDS_OF_PRUNERS.get(Pruner(self.regression_pruner), set())


@dataclass(frozen=True)
class RegTreePrediction:
    smoothing_value: Annotated[float, FromOption("smoothingValue")]
    n_neighbours: Annotated[int, FromOption("kInNN")]
    kernel_width: Annotated[float, FromOption("nnKernelWidth")]
    threads: Annotated[int, FromOption("maxThreads")]
