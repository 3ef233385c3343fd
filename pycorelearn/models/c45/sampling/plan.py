"""What CTC will draw from given class counts: the quotas, the number of samples, and the coverage that they reach."""

import math
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from pycorelearn.checks import BOOLEAN, integer
from pycorelearn.errors import DataError, OptionError
from pycorelearn.models.c45 import settings
from pycorelearn.models.c45.sampling.quotas import Quotas, quotas_for
from pycorelearn.models.c45.settings import BALANCED, FREE, LARGEST, STRATIFIED, Sampling

LEAST_SAMPLES = 3  # when their number comes from a coverage


@dataclass(frozen=True)
class Plan:
    """The samples from which a consolidated tree would grow, as `plan` returns them.

    Attributes
    ----------
    classes : tuple
        The labels, in the order of the counts below.
    available : tuple of int
        The rows to draw from, with the copies that fill up a small class.
    quotas : tuple of int or None
        Each class's rows in a sample; None in free sampling, which ignores the classes.
    sample_size, n_samples : int
        The rows in a sample, and the number of samples.
    true_coverage : float
        The expected share of the rows that are in at least one sample.
    samples_by_coverage : int or None
        The samples that the coverage needs, before that is raised to 3; None if their number is fixed.
    oversampled : tuple
        The classes that were filled up.
    reduced : bool
        Whether the size fell to 75% because all samples would have been alike.

    Examples
    --------
    >>> import pycorelearn as cl
    >>> cl.ctc.plan({"fraud": 100, "honest": 900}).quotas
    (100, 100)
    """

    classes: tuple[Hashable, ...]
    available: tuple[int, ...]  # rows to draw from, with the copies that fill up a small class
    quotas: tuple[int, ...] | None  # rows in each sample; None in free sampling, which ignores the classes
    sample_size: int
    n_samples: int
    true_coverage: float  # the expected share of the rows that are in at least one sample
    samples_by_coverage: int | None  # before it is raised to 3; None if the number is fixed
    oversampled: tuple[Hashable, ...]  # the classes that were filled up
    reduced: bool  # whether the size fell to 75% because all samples would have been alike


def plan(
    class_counts: Any,
    *,
    coverage: float | None = None,
    noSamples: int | None = None,
    classDistribution: Any = None,
    sampleSize: str | float | None = None,
    replacement: bool = False,
    minNumObj: int = 2,
) -> Plan:
    """Tell which samples `CoreModel(..., model="ctc")` would draw, without fitting. The time of a fit follows them.

    Parameters
    ----------
    class_counts : sequence, mapping or Series
        The rows of each class: in the order of the classes, or by label.
    coverage : float, optional
        Draw enough samples to hold this share of every class; 0.99 unless `noSamples` is given.
    noSamples : int, optional
        A fixed number of samples.
    classDistribution : str, float, sequence or mapping, optional
        The classes' shares in a sample: `"balanced"` (the default), `"stratified"`, `"free"`, the minority's share, or
        a share for each class.
    sampleSize : str or float, optional
        `"max"` (the default) for the largest that the distribution allows, `"minority"`, or a share of the rows.
    replacement : bool
        Draw with replacement.
    minNumObj : int
        The least weight that two branches of a test must have.

    Returns
    -------
    Plan
        Among others `n_samples`, `sample_size`, the classes' `quotas` and the `true_coverage`.

    Examples
    --------
    >>> import pycorelearn as cl
    >>> samples = cl.ctc.plan({"fraud": 300, "honest": 9700})
    >>> samples.n_samples, samples.sample_size
    (147, 600)
    """
    if isinstance(class_counts, str) or not isinstance(class_counts, Iterable) or getattr(class_counts, "ndim", 1) != 1:
        raise DataError("class_counts must be a sequence of counts, or a mapping from class to count.")
    by_label = dict(class_counts.items() if hasattr(class_counts, "items") else enumerate(class_counts))
    counts = [integer(0).convert(count) for count in by_label.values()]
    if None in counts or not any(counts):
        raise DataError("class_counts must be whole numbers of 0 or more, and not all 0.")
    sampling = Sampling(
        None if coverage is None else settings.COVERAGE("coverage", coverage),
        None if noSamples is None else settings.N_SAMPLES("noSamples", noSamples),
        None if classDistribution is None else settings.DISTRIBUTION("classDistribution", classDistribution),
        None if sampleSize is None else settings.SAMPLE_SIZE("sampleSize", sampleSize),
        BOOLEAN("replacement", replacement),
        sampler=None,
    )
    return plan_samples(counts, list(by_label), sampling, settings.MIN_LEAF("minNumObj", minNumObj))


def plan_samples(counts: list[int], labels: Sequence[Hashable], sampling: Sampling, min_leaf: int) -> Plan:
    quotas, free = quotas_for(counts, labels, sampling, min_leaf), sampling.distribution == FREE
    names = ["the table"] if free else [f"the class {label!r}" for label in labels]
    if (group := _impossible_group(quotas, sampling)) is not None:
        raise OptionError(
            f"Each sample would need {max(quotas.drawn[group], 0):,} rows of {names[group]}, which has "
            f"{quotas.available[group]:,}. {_remedy(counts, labels, sampling, min_leaf)}"
        )
    # The stratified remainder can exceed its class, of which a sample then holds all.
    drawn = list(map(min, quotas.drawn, quotas.available)) if sampling.distribution == STRATIFIED else quotas.drawn
    rates = {group: drawn[group] / count for group, count in enumerate(quotas.available) if count}
    slowest = min(rates, key=rates.__getitem__)
    by_coverage = samples_for_coverage(sampling, rates[slowest], sampling.with_replacement, names[slowest])
    n_samples = sampling.fixed_samples or max(by_coverage or 0, LEAST_SAMPLES)
    true_coverage = 0.0
    for group, rate in rates.items():
        missed = math.pow(math.e, -rate * n_samples) if sampling.with_replacement else math.pow(1 - rate, n_samples)
        true_coverage += quotas.available[group] / sum(quotas.available) * (1 - missed)
    available = counts if free else quotas.available
    oversampled = tuple(label for label, had, has in zip(labels, counts, available, strict=True) if has > had)
    return Plan(
        classes=tuple(labels),
        available=tuple(available),
        quotas=None if free else tuple(drawn),
        sample_size=sum(drawn),
        n_samples=n_samples,
        true_coverage=true_coverage,
        samples_by_coverage=by_coverage,
        oversampled=oversampled,
        reduced=quotas.reduced,
    )


def samples_for_coverage(sampling: Sampling, rate: float, with_replacement: bool, group: str) -> int | None:
    """The samples needed to cover a group of which each holds the share `rate`; None if their number is fixed."""
    if sampling.fixed_samples:
        return None
    if rate == 1 and not with_replacement:
        return 0
    if sampling.coverage_percent == 100:
        raise OptionError(
            f"No number of samples is sure to cover all of {group}. Use coverage=0.999, or set noSamples."
        )
    log_missed = math.log(1 - float(sampling.coverage_percent) / 100)
    return math.ceil(-log_missed / rate if with_replacement else log_missed / math.log(1 - rate))


def _impossible_group(quotas: Quotas, sampling: Sampling) -> int | None:
    may_exceed = sampling.with_replacement or sampling.distribution == STRATIFIED
    for group, (count, quota) in enumerate(zip(quotas.available, quotas.drawn, strict=True)):
        if count and (quota <= 0 or (quota > count and not may_exceed)):
            return group
    return None


def _remedy(counts: list[int], labels: Sequence[Hashable], sampling: Sampling, min_leaf: int) -> str:
    for advice, other in _alternatives(sampling):
        if _impossible_group(quotas_for(counts, labels, other, min_leaf), other) is None:
            return f"It would work with {advice}."
    return "It would work with classDistribution='free', sampleSize=1 and replacement=True."


def _alternatives(sampling: Sampling) -> Iterator[tuple[str, Sampling]]:
    if sampling.distribution not in (STRATIFIED, FREE):
        yield "sampleSize='max'", replace(sampling, sample_size=LARGEST)
    wanted = sampling.size if isinstance(sampling.size, float) else 1.0
    for share in sorted((size / 100 for size in range(1, 100)), key=lambda share: abs(share - wanted)):
        yield f"sampleSize={share}", replace(sampling, sample_size=share)
    balanced = replace(sampling, class_distribution=BALANCED, sample_size=LARGEST)
    yield "classDistribution='balanced' and sampleSize='max'", balanced
