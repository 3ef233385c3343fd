"""An array's columns go by their place, so one of the wrong width would be read with its columns shifted."""

import re
from collections.abc import Hashable, Iterable, Sequence
from typing import Any

import numpy as np

from pycorelearn.data.frames import is_sparse
from pycorelearn.errors import DataError


def array_widths(
    columns: Sequence[Hashable], predictors: Iterable[Hashable], others: Iterable[Hashable]
) -> tuple[int, ...]:
    """That of the training table, and those without the `others`, such as the target, if these come last."""
    named, aside = list(predictors), set(others)
    if not named or not all(map(_place, named)):
        return ()
    places = [_place(label) for label in named]
    all_places = [_place(label) for label in columns]
    in_place = all(place in (0, i) for i, place in enumerate(all_places, start=1))
    first_aside = min(filter(None, map(_place, aside)), default=np.inf)
    without = [max(places), max((_place(label) for label in columns if label not in aside), default=0)]
    whole = len(columns) if in_place else max(all_places)
    return tuple(sorted({whole, *(width for width in without if max(places) <= width < first_aside)}))


def require_width(data: Any, widths: Sequence[int]) -> None:
    is_array = (isinstance(data, np.ndarray) or is_sparse(data)) and data.ndim == 2
    if widths and is_array and data.shape[1] not in widths:
        raise DataError(
            f"The array has {data.shape[1]:,} columns, but the model takes {' or '.join(map(str, widths))}. "
            f"They go by their place, so give them as in training, or give a DataFrame with their names."
        )


def _place(label: Hashable) -> int:
    """From 1, of the array's column that this label stands for: 0 and V1 are the first. 0 for any other label."""
    if isinstance(label, int):
        return max(label + 1, 0)
    return int(label[1:]) if isinstance(label, str) and re.fullmatch("V[1-9][0-9]{0,8}", label) else 0
