"""The names of a file's columns and rows."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
import pandas as pd

from pycorelearn.errors import listing, warn


def unique_names(names: Sequence[str]) -> list[str]:
    """A name that comes again gets .1, .2 and so on, as in R and pandas."""
    taken, last, unique = set(names), Counter[str](), dict[str, None]()
    for name in names:
        new = name
        while new in unique or (new != name and new in taken):
            last[name] += 1
            new = f"{name}.{last[name]}"
        unique[new] = None
    if renamed := [name for name in unique if name not in taken]:
        warn(f"Columns that repeat an earlier name get a suffix: {listing(renamed)}.")
    return list(unique)


def row_names(labels: pd.Series) -> pd.Index | None:
    """The index that an unnamed first column stands for, or None if its values repeat, as row names never do."""
    if not labels.is_unique:
        return None
    if not labels.str.fullmatch(r"0|[1-9][0-9]{0,17}").all():
        return pd.Index(labels.tolist())
    numbers = labels.to_numpy(dtype=np.int64)
    counted = numbers[0] <= 1 and (np.diff(numbers) == 1).all()
    return pd.RangeIndex(len(numbers)) if counted else pd.Index(numbers)
