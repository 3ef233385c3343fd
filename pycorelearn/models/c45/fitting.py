"""The two recipes: choose the rows, grow, count, prune, and move the thresholds onto values that occur."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pycorelearn._jit import Bools, Floats, Ints
from pycorelearn.data.table import Table
from pycorelearn.errors import OptionError
from pycorelearn.models.c45.counting import DROP_MISSING, SHARE_BY_COUNTS, SHARE_BY_ROWS, count_into, count_rows
from pycorelearn.models.c45.folds import stratified_folds
from pycorelearn.models.c45.growth.grower import grow
from pycorelearn.models.c45.pruning import Raised, collapse, prune_by_estimate, prune_by_held_out
from pycorelearn.models.c45.sampling.samples import Samples
from pycorelearn.models.c45.settings import C45Settings
from pycorelearn.models.c45.sparse_counts import SECOND, SparseCounts
from pycorelearn.models.c45.tree import THRESHOLD, Counts, Tests
from pycorelearn.models.c45.walk import Walk, start_walk
from pycorelearn.random.java import JavaRandom


class GrowAndPrune(NamedTuple):
    growing: Ints
    held_out: Ints  # for reduced-error pruning


def assign_roles(table: Table, settings: C45Settings, seed: int) -> GrowAndPrune:
    if not settings.reduced_error:
        return GrowAndPrune(np.arange(table.n_rows), np.arange(0))
    if settings.pruning_folds > table.n_rows:
        raise OptionError(f"reducedErrorPruning needs at least numFolds={settings.pruning_folds:,} rows.")
    *others, last = stratified_folds(table.target, settings.pruning_folds)
    return GrowAndPrune(JavaRandom(seed).shuffled(np.concatenate(others)), last)


def fit_c45(
    table: Table, weights: Floats, shifts: Sequence[int], roles: GrowAndPrune, settings: C45Settings
) -> tuple[Tests, Counts]:
    everything = Samples.of([roles.growing], weights)
    tests = grow(table, shifts, everything, settings, n_real=table.n_rows, share_missing=True)
    growing = everything.summed_weights(table.n_rows)
    counts = count_rows(tests, start_walk(tests, table.values, table.target, growing), table.n_classes, SHARE_BY_ROWS)
    return _finished(tests, counts, table, weights - growing if settings.reduced_error else weights, settings)


def fit_consolidated(
    table: Table, weights: Floats, shifts: Sequence[int], roles: GrowAndPrune, samples: Samples, settings: C45Settings
) -> tuple[Tests, Counts]:
    """`table` ends in the rows that a sampler made, if any; `weights` and `roles` have only the user's rows."""
    tests = grow(table, shifts, samples, settings, n_real=len(weights), share_missing=False)
    drawn, n_samples = samples.summed_weights(table.n_rows), len(samples.ends)
    counts = mean_counts(tests, start_walk(tests, table.values, table.target, drawn), table, n_samples, DROP_MISSING)
    if settings.reduced_error:
        return _finished(tests, counts, table, _held_out_weights(table, weights, roles, drawn / n_samples), settings)
    return _finished(tests, counts, table, with_made_rows(weights, drawn / n_samples), settings)


def mean_counts(tests: Tests, walk: Walk, table: Table, n_samples: int, missing: int) -> SparseCounts:
    """The mean over the samples, from a walk that has the rows of all."""
    counts = count_rows(tests, walk, table.n_classes, missing)
    counts.divide(n_samples)
    return counts


def with_made_rows(weights: Floats, mean_drawn: Floats) -> Floats:
    """The weights of the user's rows, and then those that a sampler's own rows have in the mean sample."""
    return np.append(weights, mean_drawn[len(weights) :])


def _held_out_weights(table: Table, weights: Floats, roles: GrowAndPrune, mean_drawn: Floats) -> Floats:
    """Each class counts as it does in the samples; otherwise pruning would undo their balance."""
    in_samples = np.bincount(table.target, mean_drawn, table.n_classes)
    in_growing = np.bincount(table.target[roles.growing], weights[roles.growing], table.n_classes)
    factors, held_out = in_samples / np.where(in_growing > 0, in_growing, 1), np.zeros(table.n_rows)
    held_out[roles.held_out] = weights[roles.held_out] * factors[table.target[roles.held_out]]
    return held_out


def prune(
    tests: Tests,
    counts: SparseCounts,
    table: Table,
    weights: Floats,
    settings: C45Settings,
    lost: Ints | None = None,
    fixed: Bools | None = None,
    additive: bool = False,
) -> Raised:
    """Collapse and prune in place, as far as the settings say. `weights` are those of the rows that raising counts."""
    fixed = np.zeros(len(tests.kind), dtype=np.bool_) if fixed is None else fixed
    if settings.collapse:
        collapse(tests, counts, fixed)
    if settings.unpruned:
        return Raised.nothing(len(fixed))
    walk = start_walk(tests, table.values, table.target, weights * settings.subtree_raising, lost)
    return prune_by_estimate(tests, counts, walk, settings.confidence, settings.subtree_raising, fixed, additive)


def _finished(
    tests: Tests, counts: SparseCounts, table: Table, weights: Floats, settings: C45Settings
) -> tuple[Tests, Counts]:
    """`weights` are those of the rows that pruning looks at."""
    if settings.reduced_error:
        count_into(counts, SECOND, tests, start_walk(tests, table.values, table.target, weights), SHARE_BY_COUNTS)
        prune_by_held_out(tests, counts.pool)
    else:
        prune(tests, counts, table, weights, settings)
    tests, dense = counts.compacted(tests)
    if not settings.midpoint_thresholds:
        lower_thresholds(tests, table)
    return tests, dense


def lower_thresholds(tests: Tests, table: Table) -> None:
    """Lower each threshold to a value in the table. No training row changes sides, so this can wait until the end."""
    numeric = np.flatnonzero(tests.kind == THRESHOLD)
    for attribute in np.unique(tests.attribute[numeric]):
        nodes = numeric[tests.attribute[numeric] == attribute]
        column = np.append(table.values[attribute], table.unlabelled[attribute])
        ordered = np.sort(column)
        lowered = ordered[np.searchsorted(ordered, tests.cut[nodes], side="right") - 1]
        # Of 0 and -0, Weka prints the one that comes first.
        tests.cut[nodes] = np.where(lowered == 0, column[np.argmax(column == 0)], lowered)
