"""The settings of C4.5 and of consolidated trees, and the checks that the table of options and `plan` share."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np

from pycorelearn.binding import FromOption
from pycorelearn.checks import Check, integer, is_number, refuse
from pycorelearn.errors import OptionError, suggestion

DEFAULT_CONFIDENCE, DEFAULT_FOLDS, DEFAULT_COVERAGE, DEFAULT_SEED = 0.25, 3, 0.99, 1
MAX_SAMPLES = 50_000

BALANCED, STRATIFIED, FREE = "balanced", "stratified", "free"
LARGEST, MINORITY = "max", "minority"

# A word, the minority's share, a share for each class in order, or pairs of a class and its share.
Distribution = str | float | tuple[float, ...] | tuple[tuple[Hashable, float], ...]


@dataclass(frozen=True)
class C45Settings:
    confidence: Annotated[float, FromOption("confidenceFactor")]
    min_leaf: Annotated[int, FromOption("minNumObj")]
    unpruned: Annotated[bool, FromOption("unpruned")]
    collapse: Annotated[bool, FromOption("collapseTree")]
    subtree_raising: Annotated[bool, FromOption("subtreeRaising")]
    laplace: Annotated[bool, FromOption("useLaplace")]
    mdl_correction: Annotated[bool, FromOption("useMDLcorrection")]
    binary_splits: Annotated[bool, FromOption("binarySplits")]
    reduced_error: Annotated[bool, FromOption("reducedErrorPruning")]
    pruning_folds: Annotated[int, FromOption("numFolds")]
    midpoint_thresholds: Annotated[bool, FromOption("doNotMakeSplitPointActualValue")]
    save_instances: Annotated[bool, FromOption("saveInstanceData")]
    weka_seed: Annotated[int | None, FromOption("wekaSeed")]
    threads: Annotated[int, FromOption("maxThreads")]

    def __post_init__(self) -> None:
        """Weka refuses these combinations too."""
        if self.unpruned and (self.reduced_error or not self.subtree_raising):
            other = "reducedErrorPruning (-R)" if self.reduced_error else "subtreeRaising=False (-S)"
            raise OptionError(f"unpruned (-U) cannot be combined with {other}.")
        if (self.unpruned or self.reduced_error) and np.float32(self.confidence) != DEFAULT_CONFIDENCE:
            other = "unpruned (-U)" if self.unpruned else "reducedErrorPruning (-R)"
            raise OptionError(f"confidenceFactor (-C) cannot be changed together with {other}.")
        if self.pruning_folds != DEFAULT_FOLDS and not self.reduced_error:
            raise OptionError("numFolds (-N) can be changed only together with reducedErrorPruning (-R).")


@dataclass(frozen=True)
class Sampling:
    """None stands for a default that depends on the other fields."""

    coverage: Annotated[float | None, FromOption("coverage")]
    fixed_samples: Annotated[int | None, FromOption("noSamples")]
    class_distribution: Annotated[Any, FromOption("classDistribution")]  # a Distribution
    sample_size: Annotated[Any, FromOption("sampleSize")]  # LARGEST, MINORITY or a share
    with_replacement: Annotated[bool, FromOption("replacement")]
    sampler: Annotated[Any, FromOption("sampler")]

    def __post_init__(self) -> None:
        if self.coverage is not None and self.fixed_samples is not None:
            raise OptionError(
                "Give coverage or noSamples, not both. (A Weka option string without -RM-C sets noSamples.)"
            )
        if self.distribution in (STRATIFIED, FREE) and isinstance(self.sample_size, str):
            raise OptionError(
                f"With classDistribution={self.distribution!r}, sampleSize must be a share such as 0.5 (-RM-B 50), "
                f"not {self.sample_size!r}."
            )

    def idle_fields(self) -> set[str]:
        replaced = ("class_distribution", "sample_size", "with_replacement") if self.sampler is not None else ()
        return {name for name in replaced if getattr(self, name)}

    @property
    def distribution(self) -> Distribution:
        return BALANCED if self.class_distribution is None else self.class_distribution

    @property
    def size(self) -> str | float:
        return self.sample_size or (1.0 if self.distribution in (STRATIFIED, FREE) else LARGEST)

    @property
    def coverage_percent(self) -> np.float32:
        """In Weka's 32 bits, which can decide the number of samples."""
        return np.float32(percent(DEFAULT_COVERAGE if self.coverage is None else self.coverage))


@dataclass(frozen=True)
class ConsolidationSettings:
    tree: C45Settings
    sampling: Sampling


@dataclass(frozen=True)
class C45Prediction:
    laplace: Annotated[bool, FromOption("useLaplace")]
    threads: Annotated[int, FromOption("maxThreads")]


def percent(share: float) -> float:
    """The share times 100, rounded: 100 * 0.29 is just below 29, which would cost a sample a row."""
    return float(f"{100 * share:.14g}")


def _as_sample_size(value: Any) -> str | float | None:
    if isinstance(value, str):
        return value if value in (LARGEST, MINORITY) else None
    return float(value) if _is_share(value) and value > 0 else None


def _as_distribution(value: Any) -> Distribution:
    words = (BALANCED, STRATIFIED, FREE)
    if isinstance(value, str) and value in words:
        return value
    if _is_share(value) and 0 < np.float32(percent(value)) < 100:
        return float(value)
    if isinstance(value, Mapping | list | tuple) or getattr(value, "ndim", 0) == 1:
        return _checked_shares(value)
    hint = " For bootstrap samples use 'free' with replacement=True." if str(value) == "bootstrap" else ""
    refuse("classDistribution", value, DISTRIBUTION.describe, hint or suggestion(value, words))


def _checked_shares(value: Any) -> Distribution:
    items = list(value.items()) if hasattr(value, "items") else list(value)
    labelled = all(isinstance(item, tuple) and len(item) == 2 and isinstance(item[0], Hashable) for item in items)
    shares = [item[1] for item in items] if labelled else items
    if not (all(map(_is_share, shares)) and abs(sum(shares) - 1) <= 0.011):
        raise OptionError(f"The shares in classDistribution must add up to 1, but they are {str(shares)[:60]}.")
    if labelled:
        return tuple((label.item() if isinstance(label, np.generic) else label, float(share)) for label, share in items)
    return tuple(map(float, shares))


def _is_share(value: Any) -> bool:
    return is_number(value) and 0 <= value <= 1


COVERAGE = Check("a share from 0 to below 1, such as 0.99", lambda value: float(value) if _is_share(value) else None)
DISTRIBUTION = Check(
    "'balanced', 'stratified', 'free', the minority's share between 0 and 1, or a share per class", _as_distribution
)
SAMPLE_SIZE = Check("'max', 'minority' or a share above 0 and up to 1", _as_sample_size)
N_SAMPLES, MIN_LEAF = integer(1, MAX_SAMPLES), integer(0)
