"""What a classification tree and its leaves can be told, when they are fitted and when they predict."""

import enum
from dataclasses import dataclass, replace
from typing import Annotated

from pycorelearn.binding import FromOption
from pycorelearn.splitting.settings import EstimationSettings
from pycorelearn.trees.growth import SingleTreeSettings
from pycorelearn.trees.smoothing import Smoothing
from pycorelearn.trees.stopping import StopRules


class LeafModel(enum.IntEnum):
    """By CORElearn's modelType."""

    MAJORITY = 1
    NEIGHBOURS = 2
    KERNEL = 3
    BAYES = 4


class Binning(enum.IntEnum):
    """By CORElearn's bayesDiscretization."""

    GREEDY = 1
    EQUAL_FREQUENCY = 2
    EQUAL_WIDTH = 3


@dataclass(frozen=True)
class BayesSettings:
    bayes_discretization: Annotated[int, FromOption("bayesDiscretization")]
    n_bins: Annotated[int, FromOption("discretizationIntervals")]
    estimation: EstimationSettings
    threads: Annotated[int, FromOption("maxThreads")]

    def may_draw(self) -> bool:
        """Whether a naive Bayes can rest on a sample, of cuts or of rows."""
        return self.bayes_discretization == Binning.GREEDY or self.estimation.n_evaluation_rows > 0


@dataclass(frozen=True)
class TreeSettings(SingleTreeSettings, BayesSettings):
    leaf_model: Annotated[int, FromOption("modelType")]
    majority_share: Annotated[float, FromOption("majorClassProportion")]
    min_minority_weight: Annotated[float, FromOption("minNonMajorityWeight")]
    pruner: Annotated[int, FromOption("selectedPruner")]
    construction_estimator: Annotated[str, FromOption("constructionEstimator")]

    @property
    def construct_estimation(self) -> EstimationSettings:
        return replace(self.estimation, estimator=self.construction_estimator)

    def estimations(self) -> list[EstimationSettings]:
        """Those that are in use."""
        return [self.estimation, self.construct_estimation] if self.construction.is_on else [self.estimation]

    def stop_rules(self, n_rows: int) -> StopRules:
        return StopRules(
            self.min_tree_node, self.min_share_of_root, float(n_rows), self.majority_share, self.min_minority_weight
        )


@dataclass(frozen=True)
class NeighbourSettings:
    equal_share: Annotated[float, FromOption("numAttrProportionEqual")]
    different_share: Annotated[float, FromOption("numAttrProportionDifferent")]


@dataclass(frozen=True)
class BayesPrediction:
    smoothing: Smoothing
    threads: Annotated[int, FromOption("maxThreads")]


@dataclass(frozen=True)
class NeighbourPrediction:
    n_neighbours: Annotated[int, FromOption("kInNN")]
    threads: Annotated[int, FromOption("maxThreads")]


@dataclass(frozen=True)
class KernelPrediction(NeighbourPrediction):
    kernel_width: Annotated[float, FromOption("nnKernelWidth")]


@dataclass(frozen=True)
class TreePrediction(KernelPrediction):
    smoothing: Smoothing
