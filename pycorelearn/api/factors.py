"""`factor`."""

from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd

from pycorelearn.checks import BOOLEAN
from pycorelearn.data.columns import Kind, kind_of, labels_of, labels_seen, plain_labels
from pycorelearn.data.frames import as_series
from pycorelearn.data.labels import match_labels
from pycorelearn.errors import OptionError, listing, warn


def factor(x: Any, levels: Any = None, labels: Any = None, *, ordered: bool | None = None) -> Any:
    """Make a categorical, with its levels in the order that R's `factor()` gives them.

    The first level in use of a categorical target is taken as the positive class.

    Parameters
    ----------
    x : array-like
        The values.
    levels : sequence, optional
        The values to expect, in order; any other becomes missing. By default those that occur: numbers by size, text as
        R sorts it in an English locale, and a categorical's in its own order.
    labels : sequence or str, optional
        A new name for each level, where equal names merge levels; or one text, which is numbered.
    ordered : bool, optional
        Whether the levels have a rank. By default, only if `x` is an ordered categorical.

    Returns
    -------
    Categorical or Series
        A Series gives a Series with the same index and name.

    Examples
    --------
    >>> import pycorelearn as cl
    >>> cl.factor([0, 1, 0], levels=[1, 0], labels=["fraud", "honest"]).categories.tolist()
    ['fraud', 'honest']
    """
    column = as_series(x, "x")
    was_ordered = kind_of(column) is Kind.ORDERED
    ranked = was_ordered if ordered is None else BOOLEAN("ordered", ordered)
    if levels is None:
        is_categorical = isinstance(column.dtype, pd.CategoricalDtype)
        codes, names = labels_of(column.cat.remove_unused_categories() if is_categorical else column)
    else:
        names, (codes, seen) = _listed(levels, "levels"), labels_seen(column)
        if len(set(names)) < len(names):
            raise OptionError(f"levels must all differ, but they are {listing(names)}.")
        places = match_labels(seen, names, "x")
        if lost := [label for label, place in zip(seen, places, strict=True) if place < 0]:
            warn(f"Values that are not among the levels become missing: {listing(lost)}.")
        codes = np.append(places, -1)[codes]
    if labels is not None:
        merged, distinct = pd.factorize(pd.Series(_new_names(labels, len(names)), dtype=object))
        codes, names = np.append(merged, -1)[codes], distinct.tolist()
    result = pd.Categorical.from_codes(codes, names, ordered=ranked)
    return pd.Series(result, index=x.index, name=x.name) if isinstance(x, pd.Series) else result


def _listed(values: Any, name: str) -> list[Hashable]:
    given = as_series([values] if np.isscalar(values) else values, name)
    return plain_labels(given.dropna().tolist())


def _new_names(labels: Any, n_levels: int) -> list[Hashable]:
    names = _listed(labels, "labels")
    if len(names) == n_levels:
        return names
    if len(names) != 1:
        raise OptionError(f"labels needs one name, or one for each of the {n_levels:,} levels, not {len(names):,}.")
    return [f"{names[0]}{number + 1}" for number in range(n_levels)]
