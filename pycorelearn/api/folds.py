"""The parts of a cross-validation that is written by hand: `cvGen`, `cvGenStratified` and `gatherFromList`."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from pycorelearn._jit import Ints
from pycorelearn.checks import integer, refuse
from pycorelearn.data.columns import kind_of, labels_of
from pycorelearn.data.frames import as_series
from pycorelearn.errors import DataError, listing, warn
from pycorelearn.evaluation.folds import random_folds, stratified_folds
from pycorelearn.random.r_stream import checked_stream
from pycorelearn.result import Result

_POSITIVE = integer(1)
_NUMBER = (float, int, np.number, np.bool_)


def cvGen(n: int, k: int, *, seed: int | None = None) -> Ints:
    """Deal rows into folds at random, as R does. With a rare class, use `cvGenStratified`.

    Parameters
    ----------
    n : int
        The number of rows.
    k : int
        The number of folds.
    seed : int, optional
        Makes the result repeatable: it draws as after `set_seed(seed)`, but leaves the shared stream alone.

    Returns
    -------
    ndarray
        Each row's fold, from 1 to `k`.

    Examples
    --------
    >>> import pycorelearn as cl
    >>> cl.cvGen(6, 3, seed=1).tolist()
    [1, 1, 3, 3, 2, 2]
    """
    n_rows, n_folds = _POSITIVE("n", n), _POSITIVE("k", k)
    return random_folds(checked_stream(seed), n_rows, n_folds)


def cvGenStratified(classVal: Any, k: int, *, seed: int | None = None) -> Ints:
    """Deal rows into folds so that every class is spread evenly over them, as R does.

    Parameters
    ----------
    classVal : array-like
        Each row's class.
    k : int
        The number of folds.
    seed : int, optional
        Makes the result repeatable: it draws as after `set_seed(seed)`, but leaves the shared stream alone.

    Returns
    -------
    ndarray
        Each row's fold, from 1 to `k`.

    Examples
    --------
    >>> import pycorelearn as cl
    >>> cl.cvGenStratified(["fraud", "fraud", "ok", "ok", "ok", "ok"], 2, seed=1).tolist()
    [1, 2, 1, 1, 2, 2]
    """
    column, n_folds = as_series(classVal, "classVal"), _POSITIVE("k", k)
    if column.empty:
        raise DataError("classVal is empty.")
    kind_of(column)  # refuses a mixture of types, which has no order
    codes = labels_of(column)[0]
    if n_missing := np.count_nonzero(codes < 0):
        raise DataError(f"classVal is missing in {n_missing:,} of its {len(codes):,} rows.")
    return stratified_folds(checked_stream(seed), codes, n_folds)


def gatherFromList(lst: Sequence[Mapping[str, Any]] | Mapping[Any, Mapping[str, Any]]) -> Result:
    """Turn many results with the same fields, such as `modelEval`'s for each fold, into one.

    Parameters
    ----------
    lst : list or dict of mappings
        The results.

    Returns
    -------
    Result
        All the values of each field. Numbers are gathered in an array, or in a Series if `lst` is a dict. Anything
        else, such as the confusion matrices, is gathered in a list or a dict, and so is the label `positive`.

    Examples
    --------
    >>> import pycorelearn as cl
    >>> cl.gatherFromList([{"AUC": 0.75}, {"AUC": 0.5}])
    {'AUC': array([0.75, 0.5 ])}
    """
    names = list(lst) if isinstance(lst, Mapping) else None
    results = list(lst.values()) if isinstance(lst, Mapping) else lst
    if not (isinstance(results, Sequence) and results and all(isinstance(result, Mapping) for result in results)):
        refuse("lst", lst, "a list of one or more results, such as modelEval returns")
    for result in results:
        if result.keys() != results[0].keys():
            odd = set(result) ^ set(results[0])
            raise DataError(f"Only some of the results have {listing(sorted(odd, key=str))}.")
    if len(positives := dict.fromkeys(str(result.get("positive")) for result in results)) > 1:
        warn(f"The results are for different positive classes, {listing(positives)}. Give modelEval one as positive.")
    return Result({field: _gathered(field, [result[field] for result in results], names) for field in results[0]})


def _gathered(field: str, values: list[Any], names: list[Any] | None) -> Any:
    if field != "positive" and all(issubclass(each, _NUMBER) for each in set(map(type, values))):
        return np.array(values, dtype=np.float64) if names is None else pd.Series(values, names, dtype=np.float64)
    return values if names is None else dict(zip(names, values, strict=True))
