"""What the regression estimators can be told."""

from dataclasses import dataclass
from enum import IntEnum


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
    regression_leaf_model: int
    n_neighbours: int  # 0 for all
    kernel_width: float
    mdl_model_precision: float
    mdl_error_precision: float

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
class RegressionScoring:
    n_evaluation_rows: int  # 0 for all
    binary_evaluation: bool
    binary_numeric: bool  # in regression it only decides whether cuts are reported
    min_side: float
    n_sampled_cuts: int  # 0 for all
    max_exhaustive_levels: int
    relief_iterations: int
    n_equal_neighbours: int  # 0 for all
    n_ranked_neighbours: int  # 0 for all
    rank_width: float
    equal_share: float
    different_share: float
    leaves: LeafSettings
    threads: int
