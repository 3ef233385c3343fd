"""Samplers as plugins.

A sampler is a function `(X, y, rng)` that is called once for each sample. It gets the rows as a read-only float array
[row, attribute], their classes as positions, and a NumPy generator. It returns the positions of the rows that it picks,
or a pair (X, y) if it makes rows of its own. An imbalanced-learn sampler, or its class, may stand in for the function.
"""

import functools
import itertools
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from pycorelearn import plugins
from pycorelearn._jit import Floats, Ints, read_only
from pycorelearn.data.table import Table
from pycorelearn.errors import OptionError, PluginError
from pycorelearn.models.c45.sampling.plan import LEAST_SAMPLES, samples_for_coverage
from pycorelearn.models.c45.sampling.samples import Samples, require_within_limits
from pycorelearn.models.c45.settings import Sampling


@plugins.sampler("undersample")
def undersample(X: Floats, y: Ints, rng: np.random.Generator) -> Ints:
    """As many rows of each class as the smallest has."""
    groups = _rows_of_each_class(y)
    return np.concatenate([rng.choice(group, min(map(len, groups)), replace=False) for group in groups])


@plugins.sampler("oversample")
def oversample(X: Floats, y: Ints, rng: np.random.Generator) -> Ints:
    """All rows, and random copies that make each class as large as the largest."""
    groups = _rows_of_each_class(y)
    return np.concatenate([*groups, *(rng.choice(group, max(map(len, groups)) - len(group)) for group in groups)])


@plugins.sampler("bootstrap")
def bootstrap(X: Floats, y: Ints, rng: np.random.Generator) -> Ints:
    """A bootstrap sample of each class."""
    return np.concatenate([rng.choice(group, len(group)) for group in _rows_of_each_class(y)])


def _rows_of_each_class(y: Ints) -> list[Ints]:
    return [np.flatnonzero(y == label) for label in np.unique(y)]


class Drawn(NamedTuple):
    """One sample: rows of the table, and rows that the sampler made."""

    rows: Ints
    new_values: Floats  # [row, attribute]
    new_target: Ints


def sampler_name(sampler: Any) -> str:
    return sampler if isinstance(sampler, str) else getattr(sampler, "__name__", type(sampler).__name__)


def draw_with(sampler: Any, table: Table, seed: int, classes: Sequence[Hashable] = ()) -> Iterator[Drawn]:
    """An endless series of samples. Raises PluginError if the sampler fails or breaks its contract."""
    subject = f"The sampler {sampler_name(sampler)!r}"
    entry = plugins.samplers.get(sampler) if isinstance(sampler, str) else sampler
    draw = functools.partial(_resample, entry) if hasattr(entry, "fit_resample") else entry
    rows = read_only(table.values.T)
    positions = functools.cache(lambda: dict(zip(_keys(rows, table.target), itertools.count())))
    for number in itertools.count():
        try:
            answer = draw(rows, table.target, np.random.default_rng([seed % 2**32, number]))
        except Exception as error:
            raise PluginError(f"{subject} failed: {type(error).__name__}: {' '.join(str(error).split())}") from error
        drawn = (
            _from_pair(answer, table, positions, subject)
            if isinstance(answer, tuple)
            else _from_positions(answer, table, subject)
        )
        if len(absent := np.setdiff1d(table.target, np.append(table.target[drawn.rows], drawn.new_target))):
            raise PluginError(
                f"{subject} left the class {(classes or range(table.n_classes))[absent[0]]!r} with no rows."
            )
        yield drawn


def sample_by_plugin(
    table: Table, weights: Floats, rows: Ints, classes: Sequence[Hashable], sampling: Sampling, seed: int
) -> tuple[Table, Samples, float]:
    """The table with the sampler's own rows appended, samples of that, and the share of `rows` that they cover.

    The sampler does not see the weights. A row that it picks keeps its own, and a new one gets its class's mean.
    """
    source = table if len(rows) == table.n_rows else table.take(rows)
    rows = np.arange(table.n_rows) if source is table else rows
    series = draw_with(sampling.sampler, source, seed, classes)
    first = next(series)
    n_samples = sampling.fixed_samples or _samples_needed(first, source, classes, sampling)
    require_within_limits(n_samples, len(first.rows) + len(first.new_target), max(table.n_attributes, table.n_classes))
    drawn = [first, *itertools.islice(series, n_samples - 1)]
    ends = table.n_rows + np.cumsum([len(each.new_target) for each in drawn])
    samples = Samples.of(
        [
            np.append(rows[each.rows], np.arange(end - len(each.new_target), end))
            for each, end in zip(drawn, ends, strict=True)
        ]
    )
    if ends[-1] > table.n_rows:
        values = np.hstack([table.values, *(each.new_values.T for each in drawn)])
        target = np.concatenate([table.target, *(each.new_target for each in drawn)], dtype=np.int32)
        means = np.bincount(table.target, weights, table.n_classes) / np.maximum(table.class_counts(), 1)
        weights = np.append(weights, means[target[table.n_rows :]])
        table = replace(table, values=values, target=target)
    samples = samples._replace(weights=weights)
    return table, samples, np.count_nonzero(samples.multiplicity(table.n_rows)[rows]) / len(rows)


def _samples_needed(first: Drawn, table: Table, classes: Sequence[Hashable], sampling: Sampling) -> int:
    """The number of samples for the coverage, from the class of which the first sample holds the smallest share."""
    held, counts = np.bincount(table.target[np.unique(first.rows)], minlength=table.n_classes), table.class_counts()
    rate, label = min((held[label] / counts[label], label) for label in np.flatnonzero(counts).tolist())
    if not rate:
        raise OptionError(
            f"The sampler keeps no original row of the class {classes[label]!r}, so no coverage can be reached. "
            f"Set noSamples."
        )
    return max(samples_for_coverage(sampling, rate, False, f"the class {classes[label]!r}") or 0, LEAST_SAMPLES)


def _resample(resampler: Any, X: Floats, y: Ints, rng: np.random.Generator) -> Any:
    """Run a copy of an imbalanced-learn sampler, seeded anew so that the samples differ."""
    from sklearn.base import clone

    copy = resampler() if isinstance(resampler, type) else clone(resampler, safe=False)
    for name, given in getattr(copy, "get_params", dict)().items():
        if name.rpartition("__")[2] == "random_state":
            copy.set_params(**{name: (int(rng.integers(2**31)) + (given if isinstance(given, int) else 0)) % 2**31})
    values, target = copy.fit_resample(X.copy(), y.copy())[:2]
    picked = getattr(copy, "sample_indices_", None)
    return picked if picked is not None and np.array_equal(X[picked], values, equal_nan=True) else (values, target)


def _from_positions(answer: Any, table: Table, subject: str) -> Drawn:
    rows = _as_array(answer, None)
    if rows.ndim != 1 or rows.dtype.kind not in "iu" or not ((rows >= 0) & (rows < table.n_rows)).all():
        raise PluginError(f"{subject} must return row positions from 0 to {table.n_rows - 1}, or a pair (X, y).")
    return Drawn(rows.astype(np.int32), np.zeros((0, table.n_attributes)), np.zeros(0, dtype=np.int32))


def _from_pair(answer: tuple[Any, ...], table: Table, positions: Callable[[], dict[bytes, int]], subject: str) -> Drawn:
    values, target = (_as_array(part, np.float64) for part in (answer if len(answer) == 2 else (None, None)))
    shapes_fit = target.ndim == 1 and values.shape == (len(target), table.n_attributes)
    if not shapes_fit or np.isinf(values).any() or not np.isin(target, np.arange(table.n_classes)).all():
        raise PluginError(
            f"{subject} must return X with {table.n_attributes} finite columns, and y with a class for each row."
        )
    for attribute in np.flatnonzero(table.n_levels):
        codes = values[:, attribute]
        if ((codes < 0) | (codes >= table.n_levels[attribute]) | (codes % 1 > 0)).any():
            raise PluginError(
                f"{subject} made values between or beyond the levels of a category. Use one that knows them, such as "
                f"SMOTENC(categorical_features={np.flatnonzero(table.n_levels).tolist()})."
            )
    target, n_rows = target.astype(np.int32), table.n_rows
    # Oversamplers return the table's rows first. Matching those by position also tells duplicate rows apart.
    if np.array_equal(target[:n_rows], table.target) and np.array_equal(
        values[:n_rows], table.values.T, equal_nan=True
    ):
        return Drawn(np.arange(n_rows, dtype=np.int32), values[n_rows:].copy(), target[n_rows:])
    known = positions()
    found = np.array([known.get(key, -1) for key in _keys(values, target)], dtype=np.int32)
    return Drawn(found[found >= 0], values[found < 0], target[found < 0])


def _as_array(value: Any, dtype: Any) -> np.ndarray:
    """The value as an array, or else a scalar NaN, which the callers' checks of shape refuse."""
    try:
        return np.asarray(value, dtype=dtype)
    except (TypeError, ValueError):
        return np.array(np.nan)


def _keys(values: Floats, target: Ints) -> Iterator[bytes]:
    return (row.tobytes() for row in np.column_stack([values, target]))
