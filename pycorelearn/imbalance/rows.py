"""Whether a table has enough rows of each class."""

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
