"""How many rows of each class a sample gets.

Weka works out percentages in 32 bits, and the rounding can move a quota by a row, so the same is done here.
"""

import math
from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np

from pycorelearn.errors import OptionError, listing
from pycorelearn.models.c45.settings import BALANCED, FREE, LARGEST, MINORITY, STRATIFIED, Sampling, percent

_REDUCED_PERCENT = 75  # the size of samples that would otherwise all be the whole table
_FLOOR_PERCENT = 2  # of the rows; a smaller class is filled up with copies
_MOST_COPIES = 1_000_000

_f32 = np.float32


class Quotas(NamedTuple):
    """By group: each class is a group, except that free sampling has one group of all rows."""

    available: list[int]  # with the copies
    drawn: list[int]
    reduced: bool = False


def quotas_for(counts: list[int], labels: Sequence[Hashable], sampling: Sampling, min_leaf: int) -> Quotas:
    if sampling.distribution not in (STRATIFIED, FREE):
        return _rebalanced_quotas(counts, labels, sampling, min_leaf)
    size_percent = percent(float(sampling.size))
    reduced = size_percent == 100 and not sampling.with_replacement
    size_percent = _REDUCED_PERCENT if reduced else size_percent
    size = _part(sum(counts), size_percent)
    if sampling.distribution == FREE:
        return Quotas([sum(counts)], [size], reduced)
    drawn = [_rounded(count * size_percent / 100) for count in counts]
    smallest = counts.index(min(counts))
    drawn[smallest] += size - sum(drawn)
    return Quotas(counts, [quota if count else 0 for quota, count in zip(drawn, counts, strict=True)], reduced)


def _rebalanced_quotas(counts: list[int], labels: Sequence[Hashable], sampling: Sampling, min_leaf: int) -> Quotas:
    if min_leaf > max(sum(counts), _MOST_COPIES // len(counts)):
        raise OptionError(f"Every class would be filled up to minNumObj={min_leaf:,} rows with copies; lower it.")
    floor = max(math.ceil(float(_f32(sum(counts)) * _FLOOR_PERCENT) / 100), min_leaf)
    available = [max(count, floor) if count else 0 for count in counts]
    minority = counts.index(min(filter(None, counts)))
    distribution = sampling.distribution
    if len(counts) == 2 and counts[1] and not isinstance(distribution, tuple):
        wanted = _f32(50 if distribution == BALANCED else percent(float(distribution)))
        return _two_class_quotas(counts, available, minority, wanted, sampling)
    if distribution == BALANCED:
        return _equal_quotas(counts, available, minority, sampling)
    return _quotas_by_share(counts, available, minority, _shares(counts, labels, minority, distribution), sampling)


def _two_class_quotas(
    counts: list[int], available: list[int], minority: int, wanted: np.float32, sampling: Sampling
) -> Quotas:
    majority, drawn = (1 - minority if all(counts) else minority), [0, 0]
    present = _f32(100) * _f32(counts[minority]) / _f32(sum(counts))
    reduced = _needs_reducing(counts, available, sampling, unchanged=abs(float(wanted) - float(present)) < 1e-6)
    if sampling.size == LARGEST and not reduced:
        rest = _f32(100) - wanted
        whole, other, ours, theirs = (
            (minority, majority, wanted, rest) if wanted > present else (majority, minority, rest, wanted)
        )
        drawn[whole] = available[whole]
        drawn[other] = _rounded(_f32(available[whole]) * theirs / ours)
    else:
        size = _size(counts, available, minority, sampling, reduced)
        drawn[minority] = _rounded(wanted * _f32(size) / _f32(100))
        drawn[majority] = size - drawn[minority]
    return Quotas(available, drawn, reduced)


def _equal_quotas(counts: list[int], available: list[int], minority: int, sampling: Sampling) -> Quotas:
    """Equal quotas for any number of classes. Weka takes `sampleSize` as a share of the minority here."""
    reduced = _needs_reducing(counts, available, sampling, unchanged=counts[minority] == max(counts))
    if sampling.size == LARGEST and not reduced:
        quota = available[minority]
    else:
        kept = _REDUCED_PERCENT if reduced else 50 if sampling.size == MINORITY else percent(float(sampling.size))
        quota = int(_f32(kept * available[minority]) / _f32(100))
    return Quotas(available, [quota if count else 0 for count in counts], reduced)


def _quotas_by_share(
    counts: list[int], available: list[int], minority: int, shares: list[float], sampling: Sampling
) -> Quotas:
    largest = min(count / share for count, share in zip(available, shares, strict=True) if share)
    reduced = _needs_reducing(counts, available, sampling, [_rounded(largest * share) for share in shares] == available)
    size = (
        largest if sampling.size == LARGEST and not reduced else _size(counts, available, minority, sampling, reduced)
    )
    return Quotas(available, [_rounded(size * share) for share in shares], reduced)


def _shares(counts: list[int], labels: Sequence[Hashable], minority: int, distribution: object) -> list[float]:
    """A share for each class. That of a class without rows goes to the others."""
    if not isinstance(distribution, tuple):
        own, n_others = float(distribution), max(sum(map(bool, counts)) - 1, 1)  # type: ignore[arg-type]
        shares = [own if label == minority else (1 - own) / n_others for label in range(len(counts))]
    elif isinstance(distribution[0], tuple):
        by_text = {str(label): share for label, share in distribution}
        if strangers := by_text.keys() - set(map(str, labels)):
            raise OptionError(
                f"classDistribution names {listing(sorted(strangers))}; the classes are {listing(labels)}."
            )
        shares = [by_text.get(str(label), 0.0) for label in labels]
    elif len(shares := list(distribution)) != len(counts):
        raise OptionError(f"classDistribution has {len(shares)} shares, for the classes {listing(labels)}.")
    if left_out := [label for label, count, share in zip(labels, counts, shares, strict=True) if count and not share]:
        raise OptionError(f"classDistribution must give the class {left_out[0]!r} a share above 0.")
    total = sum(share for share, count in zip(shares, counts, strict=True) if count)
    return [share / total if count else 0.0 for share, count in zip(shares, counts, strict=True)]


def _needs_reducing(counts: list[int], available: list[int], sampling: Sampling, unchanged: bool) -> bool:
    if sampling.with_replacement or sampling.size == MINORITY:
        return False
    return (
        unchanged if sampling.size == LARGEST else _part(sum(counts), percent(float(sampling.size))) == sum(available)
    )


def _size(counts: list[int], available: list[int], minority: int, sampling: Sampling, reduced: bool) -> int:
    if reduced:
        return _part(sum(available), _REDUCED_PERCENT)
    return available[minority] if sampling.size == MINORITY else _part(sum(counts), percent(float(sampling.size)))


def _part(n_rows: int, size_percent: float) -> int:
    return int(n_rows * size_percent / 100)


def _rounded(value: float | np.float32) -> int:
    return int(min(float(value), 2.0**62) + 0.5)
