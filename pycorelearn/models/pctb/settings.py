"""The settings of PCTBagging. Its defaults are those of a new J48PartiallyConsolidated."""

from dataclasses import dataclass, replace
from typing import Annotated, Any, Self

import numpy as np

from pycorelearn.binding import FromOption
from pycorelearn.errors import NotSupportedError, OptionError
from pycorelearn.models.c45.settings import BALANCED, DEFAULT_FOLDS, FREE, STRATIFIED, C45Settings, Sampling, percent

# In the order of their numbers in -PCTB-PC.
CRITERIA = (
    ORIGINAL := "original",
    LEVELS := "levels",
    PREORDER := "preorder",
    SIZE := "size",
    GAIN_RATIO := "gainRatio",
    SAMPLE_GAIN_RATIO := "sampleGainRatio",
    GAIN_RATIO_BY_SIZE := "gainRatioTimesSize",
    SAMPLE_GAIN_RATIO_BY_SIZE := "sampleGainRatioTimesSize",
)
BY_PRIORITY = CRITERIA[CRITERIA.index(SIZE) :]
SHOWN_TREES = ("none", "firstTen", "all")  # -PCTB-V counts them from 1

_DEFAULT_SAMPLES, _DEFAULT_TOP_SIZE = 50, 3


@dataclass(frozen=True)
class BaseTreeSettings(C45Settings):
    def __post_init__(self) -> None:
        """Unlike in C4.5, the options of pruning may go with `unpruned`, since the top can still be pruned."""
        if self.binary_splits or self.reduced_error or self.pruning_folds != DEFAULT_FOLDS:
            raise NotSupportedError("PCTBagging has no binarySplits (-B), reducedErrorPruning (-R) or numFolds (-N).")


@dataclass(frozen=True)
class BaggingSampling(Sampling):
    with_replacement: Annotated[Any, FromOption("replacement")] = None
    sampler: Annotated[Any, FromOption("sampler")] = None

    def completed(self) -> Sampling:
        """50 bootstrap samples, as far as nothing else is asked for. A changed distribution draws as in CTC."""
        distribution = self.class_distribution or (BALANCED if isinstance(self.sample_size, str) else FREE)
        replacement = distribution in (FREE, STRATIFIED) if self.with_replacement is None else self.with_replacement
        n_samples = self.fixed_samples or (_DEFAULT_SAMPLES if self.coverage is None else None)
        return Sampling(self.coverage, n_samples, distribution, self.sample_size, replacement, self.sampler)


@dataclass(frozen=True)
class TopSettings:
    """None stands for a default that depends on the other fields."""

    size: Annotated[int | None, FromOption("topSize")]
    share: Annotated[float | None, FromOption("topShare")]
    criterion: Annotated[str, FromOption("topCriterion")]
    hill_climbing: Annotated[bool | None, FromOption("hillClimbing")]
    pruned: Annotated[bool | None, FromOption("pruneTop")]
    collapsed: Annotated[bool | None, FromOption("collapseTop")]
    kept: Annotated[bool | None, FromOption("keepTop")]

    def __post_init__(self) -> None:
        if self.size is not None and self.share is not None:
            raise OptionError("Give topSize or topShare, not both. (A Weka option string sets one of them.)")

    def completed(self, tree: C45Settings) -> Self:
        """With every default filled in. The original criterion has only one choice for each, as in Weka."""
        is_original = self.criterion == ORIGINAL
        choices = {
            "hill_climbing": (self.criterion in BY_PRIORITY, "hillClimbing (-PCTB-HC) to be off"),
            "pruned": (is_original and not tree.unpruned, "an unpruned top (-PCTB-CU) to go with unpruned (-U)"),
            "collapsed": (is_original and tree.collapse, "collapseTop (-PCTB-CC) to equal collapseTree (no -O)"),
            "kept": (is_original, "keepTop to be on (no -PCTB-WP)"),
        }
        needs = [need for name, (default, need) in choices.items() if getattr(self, name) not in (None, default)]
        needs += ["topShare (-PCTB-BP)"] * (self.share is None)
        if is_original and needs:
            raise OptionError(f"topCriterion={ORIGINAL!r} (-PCTB-PC 0) needs {', and '.join(needs)}.")
        unset: dict[str, Any] = {name: value for name, (value, _) in choices.items() if getattr(self, name) is None}
        return replace(self, **unset, size=_DEFAULT_TOP_SIZE if self.size is self.share is None else self.size)

    @property
    def percent(self) -> np.float32:
        """In Weka's 32 bits, which can decide the number of tests."""
        return np.float32(percent(self.share or 0))


@dataclass(frozen=True)
class PCTBaggingSettings:
    tree: BaseTreeSettings
    sampling: BaggingSampling
    top: TopSettings
    shown_trees: Annotated[str, FromOption("showBaseTrees")]
    shows_measures: Annotated[bool, FromOption("showBaseMeasures")]

    def __post_init__(self) -> None:
        self.top.completed(self.tree)
