"""The two recipes: choose the rows, grow, count, prune, and move the thresholds onto values that occur."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pycorelearn._jit import Floats, Ints
from pycorelearn.data.table import Table
from pycorelearn.errors import OptionError, warn
from pycorelearn.models.c45.folds import stratified_folds
from pycorelearn.models.c45.growth.grower import grow
from pycorelearn.models.c45.pruning import collapse, prune_by_estimate, prune_by_held_out
from pycorelearn.models.c45.sampling.samples import Samples
from pycorelearn.models.c45.settings import C45Settings
from pycorelearn.models.c45.tree import THRESHOLD, Counts, Tests, compacted
from pycorelearn.models.c45.walk import DROP_MISSING, SHARE_BY_COUNTS, SHARE_BY_ROWS, count_rows, start_walk
from pycorelearn.random.java import JavaRandom


class RowRoles(NamedTuple):
    growing: Ints
    held_out: Ints  # for reduced-error pruning


def assign_roles(table: Table, settings: C45Settings, seed: int) -> RowRoles:
    if not settings.reduced_error:
        return RowRoles(np.arange(table.n_rows), np.arange(0))
    if settings.pruning_folds > table.n_rows:
        raise OptionError(f"reducedErrorPruning needs at least numFolds={settings.pruning_folds:,} rows.")
    *others, last = stratified_folds(table.target, settings.pruning_folds)
    return RowRoles(JavaRandom(seed).shuffled(np.concatenate(others)), last)


def fit_c45(table: Table, shifts: Sequence[int], roles: RowRoles, settings: C45Settings) -> tuple[Tests, Counts]:
    everything = Samples.of([roles.growing])
    tests = grow(table, shifts, everything, settings, n_real=table.n_rows, share_missing=True)
    weights = everything.multiplicity(table.n_rows)
    counts = count_rows(tests, start_walk(tests, table.values, table.target, weights), table.n_classes, SHARE_BY_ROWS)
    return _pruned(tests, counts, table, 1.0 - weights if settings.reduced_error else weights, settings)


def fit_consolidated(
    table: Table, shifts: Sequence[int], roles: RowRoles, samples: Samples, settings: C45Settings
) -> tuple[Tests, Counts]:
    """`table` ends in the rows that a sampler made, if any; `roles` lists only the user's rows."""
    n_real = len(roles.growing) + len(roles.held_out)
    tests = grow(table, shifts, samples, settings, n_real=n_real, share_missing=False)
    drawn, n_samples = samples.multiplicity(table.n_rows), len(samples.ends)
    counts = count_rows(tests, start_walk(tests, table.values, table.target, drawn), table.n_classes, DROP_MISSING)
    for weights in counts:
        weights /= n_samples
    if settings.reduced_error:
        return _pruned(tests, counts, table, _held_out_weights(table, roles, drawn / n_samples), settings)
    return _pruned(tests, counts, table, np.where(np.arange(table.n_rows) < n_real, 1, drawn / n_samples), settings)


def _held_out_weights(table: Table, roles: RowRoles, mean_drawn: Floats) -> Floats:
    """Each class counts as it does in the samples; otherwise pruning would undo their balance."""
    in_samples = np.bincount(table.target, weights=mean_drawn, minlength=table.n_classes)
    in_growing = np.bincount(table.target[roles.growing], minlength=table.n_classes)
    weights = np.zeros(table.n_rows)
    weights[roles.held_out] = (in_samples / np.maximum(in_growing, 1))[table.target[roles.held_out]]
    return weights


def _pruned(tests: Tests, counts: Counts, table: Table, weights: Floats, settings: C45Settings) -> tuple[Tests, Counts]:
    """The finished tree. `weights` are those of the rows that pruning looks at."""
    if settings.reduced_error:
        walk = start_walk(tests, table.values, table.target, weights)
        prune_by_held_out(tests, counts, count_rows(tests, walk, table.n_classes, SHARE_BY_COUNTS, counts))
    elif settings.collapse:
        collapse(tests, counts)
    if not (settings.reduced_error or settings.unpruned):
        if np.float32(settings.confidence) > 0.5:
            warn("With a confidenceFactor above 0.5, pruning goes by the training errors alone, as in Weka.")
        walk = start_walk(tests, table.values, table.target, weights * settings.subtree_raising)
        prune_by_estimate(tests, counts, walk, settings.confidence, settings.subtree_raising)
    tests, counts = compacted(tests, counts)
    counts.branch[0] = counts.own[0]
    if not settings.midpoint_thresholds:
        _lower_thresholds(tests, table)
    return tests, counts


def _lower_thresholds(tests: Tests, table: Table) -> None:
    """Lower each threshold to a value in the table. No training row changes sides, so this can wait until the end."""
    numeric = np.flatnonzero(tests.kind == THRESHOLD)
    for attribute in np.unique(tests.attribute[numeric]):
        nodes = numeric[tests.attribute[numeric] == attribute]
        column = np.append(table.values[attribute], table.unlabelled[attribute])
        ordered = np.sort(column)
        lowered = ordered[np.searchsorted(ordered, tests.cut[nodes], side="right") - 1]
        # Of 0 and -0, Weka prints the one that comes first.
        tests.cut[nodes] = np.where(lowered == 0, column[np.argmax(column == 0)], lowered)
