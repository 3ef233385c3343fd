"""Choosing rows by class: enough of each, and a subsample of the large classes."""

from collections.abc import Hashable, Sequence

import numpy as np

from pycorelearn._jit import Ints
from pycorelearn.errors import DataError


def require_classes(counts: Ints, classes: Sequence[Hashable], least: int, purpose: str) -> None:
    """Raise unless two classes or more occur, each in at least `least` rows. A class without rows does not count."""
    present = np.flatnonzero(counts)
    if len(present) < 2:
        raise DataError(f"The data have only one class, {classes[present[0]]!r}; {purpose} needs at least two.")
    rarest = present[counts[present].argmin()]
    if counts[rarest] < least:
        raise DataError(
            f"Too few minority rows: the class {classes[rarest]!r} has {counts[rarest]:,}, "
            f"and {purpose} needs at least {least:,} in each class."
        )


def shuffled_by_class(target: Ints, rng: np.random.Generator) -> list[Ints]:
    """The rows of each class that occurs, in random order."""
    return [rng.permutation(np.flatnonzero(target == each)) for each in np.unique(target)]


def subsample(target: Ints, ratio: float, rng: np.random.Generator) -> Ints:
    """Rows in their own order, with no class more than `ratio` times as large as the rarest."""
    groups = shuffled_by_class(target, rng)
    most = int(min(ratio * min(map(len, groups)), len(target)))
    return np.sort(np.concatenate([rows[:most] for rows in groups]))
