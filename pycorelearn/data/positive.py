"""Which class is the positive one. Measures, calibration, curves and decision rules all ask here."""

import zlib
from collections.abc import Hashable, Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from pycorelearn.data.labels import match_labels
from pycorelearn.errors import OptionError, listing

# In `DataFrame.attrs`, as one short text, since pandas copies attrs at each step.
_FOUND_ORDERS = "pycorelearn_found_orders"


def note_found_orders(frame: pd.DataFrame, names: Iterable[Hashable]) -> None:
    """The levels of these categoricals merely stand as a file showed them. The note lapses if they are reordered."""
    frame.attrs[_FOUND_ORDERS] = frame.attrs.get(_FOUND_ORDERS, "") + "".join(_mark(frame[name]) for name in names)


def has_chosen_order(column: pd.Series, source: Any = None) -> bool:
    """Whether the column is a categorical in an order that somebody declared. It may be a bare copy of `source`."""
    found = (source if isinstance(source, pd.Series) else column).attrs.get(_FOUND_ORDERS, "")
    return isinstance(column.dtype, pd.CategoricalDtype) and not (found and _mark(column) in found)


def _mark(column: pd.Series) -> str:
    return f"{zlib.crc32(ascii(column.cat.categories.tolist()).encode()):08x} "


def positive_class(classes: Sequence[Hashable], counts: ArrayLike, declared: bool, wanted: Any = None) -> int:
    """The position of the positive class: the label `wanted`, if there is one.

    Else it is the first class if somebody `declared` their order, as in a categorical; 1 or True among 0/1 and
    booleans; and the rarest of other labels, the last of equally rare ones. Classes without rows are passed over,
    unless that leaves fewer than two: then the rows merely lack the class that the other is told apart from.
    """
    if wanted is not None:
        if (position := position_of_label(wanted, classes)) is None:
            raise OptionError(f"positive must be one of the classes {listing(classes)}, but it is {wanted!r:.60}.")
        return position
    sizes = np.asarray(counts)
    candidates = np.flatnonzero(sizes) if np.count_nonzero(sizes) > 1 else np.arange(len(classes))
    if declared:
        return int(candidates[0])
    if {classes[each] for each in candidates.tolist()} == {0, 1}:
        return classes.index(1)
    return int(min(candidates[::-1], key=sizes.__getitem__))


def position_of_label(wanted: Any, classes: Sequence[Hashable]) -> int | None:
    """Text, as from a command line, also stands for a number or a boolean that is written so, and the reverse."""
    if isinstance(wanted, pd.Categorical | pd.Series) and len(wanted) == 1:
        (wanted,) = wanted
    if not isinstance(wanted, Hashable) or wanted is pd.NA:
        return None
    position = int(match_labels([wanted.item() if isinstance(wanted, np.generic) else wanted], classes, "positive")[0])
    return None if position < 0 else position
