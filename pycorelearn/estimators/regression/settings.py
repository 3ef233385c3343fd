"""What the regression estimators can be told."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Annotated

from pycorelearn.binding import FromOption
from pycorelearn.estimators.relief.recipes import ReliefSettings
from pycorelearn.estimators.scoring import ScoringSettings


class LeafKind(IntEnum):
    """CORElearn's modelTypeReg."""

    MEAN = 1
    MEDIAN = 2
    LEAST_SQUARES = 3
    MDL_LINE = 4
    M5_LINE = 5
    NEIGHBOURS = 6
    KERNEL = 7
    LOCAL_LINE = 8


@dataclass(frozen=True)
class LeafSettings:
    regression_leaf_model: Annotated[int, FromOption("modelTypeReg")]
    n_neighbours: Annotated[int, FromOption("kInNN")]  # 0 for all
    kernel_width: Annotated[float, FromOption("nnKernelWidth")]
    mdl_model_precision: Annotated[float, FromOption("mdlModelPrecision")]
    mdl_error_precision: Annotated[float, FromOption("mdlErrorPrecision")]

    @property
    def kind(self) -> LeafKind:
        return LeafKind(self.regression_leaf_model)

    @property
    def is_local(self) -> bool:
        """Whether leaves predict from the training rows nearest to each new one."""
        return self.kind >= LeafKind.NEIGHBOURS

    @property
    def is_linear(self) -> bool:
        return LeafKind.LEAST_SQUARES <= self.kind <= LeafKind.M5_LINE

    def used_fields(self) -> set[str]:
        """The settings that these leaves look at, among them the ramp of the distances."""
        used = {"regression_leaf_model"}
        if self.kind is LeafKind.MDL_LINE:
            used |= {"mdl_model_precision", "mdl_error_precision"}
        if self.is_local:
            used |= {"n_neighbours", "equal_share", "different_share"}
        return used | ({"kernel_width"} if self.kind >= LeafKind.KERNEL else set())


@dataclass(frozen=True)
class RegressionScoring(ScoringSettings, ReliefSettings):
    """Here `binary_numeric` only decides whether cuts are reported."""

    leaves: LeafSettings
    threads: Annotated[int, FromOption("maxThreads")]
