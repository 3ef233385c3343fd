"""Telling copies of one case, as oversampling or a join leaves them, from cases that happen to be alike.

A row that is judged by trees grown on its copy looks perfectly predictable, so copies must be held out together. Rows
that coincide by chance must not be: new rows will coincide with them too, and the forest should learn from that.

A saved forest finds its copies again when it is given its rows back, so a change here needs a new file format.
"""

import numpy as np
import pandas as pd

from pycorelearn._jit import Bools, Floats, Ints
from pycorelearn.data.table import Table

# With fewer distinct rows than these, in a table and in a class, repeats are the nature of the data.
_LEAST_IN_TABLE, _LEAST_IN_CLASS = 20, 8
_UNLIKELY = 0.1  # rows of a pattern that chance would put in the whole table
_STRAY_REPEATS, _MANY_REPEATS = 0.05, 0.25  # of a class's rows
_FEW_SINGLES = 0.2  # of a class's patterns
_EXCESS_OF_REPEATS = 1.5
_COARSE = 4  # rows for each pattern, from which repeats tell nothing


def copy_groups(table: Table) -> Ints | None:
    """A number for each row, from 0, that it shares with its copies. None if no row has any."""
    patterns = _patterns(table.values)
    if (n_patterns := int(patterns.max()) + 1) == table.n_rows:
        return None
    sizes, firsts = np.bincount(patterns), np.unique(patterns, return_index=True)[1]
    # A pattern that occurs in two classes shows that different cases can share it.
    mixed = np.bincount(patterns, table.target != table.target[firsts][patterns]) > 0
    telling = _too_unlikely(table.values[:, firsts], table.n_rows) & ~mixed
    surplus = np.bincount(np.repeat(table.target[firsts], (sizes - 1) * telling), minlength=table.n_classes)
    copied, cases = _copied_classes(surplus, table.class_counts()), np.arange(table.n_rows)
    for label in np.unique(table.target):
        rows = np.flatnonzero(table.target == label)
        rows = rows[np.argsort(patterns[rows], kind="stable")]
        own = np.bincount(patterns[rows], minlength=n_patterns)
        per_case = np.where(telling & copied[label], own, _rows_per_case(own, sizes - own))
        place = np.arange(len(rows)) - np.searchsorted(patterns[rows], patterns[rows])
        cases[rows] = rows[np.arange(len(rows)) - place % per_case[patterns[rows]]]
    groups = pd.factorize(cases)[0]
    return None if groups.max() + 1 == table.n_rows else groups


def _copied_classes(surplus: Ints, counts: Ints) -> Bools:
    """The classes with more repeats than real tables have: many, or far more than the largest class."""
    shares = surplus / np.maximum(counts, 1)
    return shares > min(_MANY_REPEATS, _STRAY_REPEATS + 2 * shares[counts.argmax()])


def _patterns(values: Floats) -> Ints:
    """A number for each row, from 0, that is equal where all predictors are."""
    patterns = np.zeros(values.shape[1], dtype=np.int64)
    for column in values:
        codes, levels = pd.factorize(column, use_na_sentinel=False)
        patterns, distinct = pd.factorize(patterns * len(levels) + codes)
        if len(distinct) == len(patterns):
            break
    return patterns


def _too_unlikely(distinct: Floats, n_rows: int) -> Bools:
    """For each distinct row, whether its values are too rare for two cases to agree in all of them."""
    log_expected = np.full(distinct.shape[1], np.log(n_rows))
    for column in distinct:
        codes = pd.factorize(column, use_na_sentinel=False)[0]
        log_expected += np.log(np.bincount(codes)[codes] / len(codes))
    return (log_expected < np.log(_UNLIKELY)) & (distinct.shape[1] >= _LEAST_IN_TABLE)


def _rows_per_case(own: Ints, others: Ints) -> Ints | int:
    """How many rows a case has, as far as a whole class shows it, from its count of each pattern and the others'."""
    counts, size = own[own > 0], min(own.sum(), others.sum())
    if len(counts) >= _LEAST_IN_CLASS and (factor := int(np.gcd.reduce(counts))) > 1:
        return factor
    if np.count_nonzero(others) < _LEAST_IN_TABLE or np.mean(counts == 1) >= _FEW_SINGLES:
        return 1
    # Oversampling at random leaves few rows single, and repeats them more than as many rows of other classes repeat.
    usual = _rows_per_pattern(others, size)
    telling = usual < (_COARSE if len(counts) >= _LEAST_IN_CLASS else _EXCESS_OF_REPEATS)
    return own if telling and _rows_per_pattern(own, size) > _EXCESS_OF_REPEATS * usual else 1


def _rows_per_pattern(counts: Ints, size: int) -> float:
    """What to expect in a sample of `size` rows, from rows with these counts of each pattern."""
    return float(size / (1 - (1 - size / counts.sum()) ** counts).sum())
