"""Binary evaluation in a forest: a nominal column scores as the best of its first few two-way divisions.

CORElearn stores those divisions, and their scores, in place of the next nominal columns (see `OverwritingNode` in
`quirks.py`). All that is ever asked of such a column is its class counts on the two sides, so only those are kept.
"""

from typing import NamedTuple

import numpy as np

from pycorelearn._jit import Bools, Floats, Ints, inlined, routine
from pycorelearn.estimators.counts import NO_SPLIT, ScoreContext, sum_branches
from pycorelearn.estimators.scoring import Estimator
from pycorelearn.splitting.compiled.nominal import (
    LevelWorkspace,
    count_levels,
    count_subset,
    next_subset,
    score_branches,
)


class TwoWayColumns(NamedTuple):
    """What a node has done to the nominal columns, which come first in a table."""

    n_divisions: int  # the most that are scored for a column; 0 without binary evaluation
    is_overwritten: Bools  # [attribute]
    sides: Floats  # [attribute, side, class]: of the division that took its place
    scores: Floats  # [attribute]: the latest


def new_two_way_columns(n_divisions: int, n_levels: Ints, n_classes: int) -> TwoWayColumns:
    n_nominal = int(np.count_nonzero(n_levels)) if n_divisions else 0
    sides = np.empty((n_nominal, 2, n_classes))
    return TwoWayColumns(n_divisions, np.zeros(n_nominal, np.bool_), sides, np.empty(n_nominal))


@routine
def count_seen_levels(entries: Ints, ranks: Ints, attribute: int, columns: TwoWayColumns, counts: Floats) -> None:
    """Count the levels as the search sees them: an overwritten column has rows in its first two only."""
    is_overwritten = columns.is_overwritten[attribute]
    count_levels(entries[: 0 if is_overwritten else len(entries)], ranks, counts)
    if is_overwritten:
        _copy_sides(columns.sides[attribute], counts)


@routine
def score_and_overwrite(
    counts: Floats,
    attribute: int,
    columns: TwoWayColumns,
    estimator: Estimator,
    context: ScoreContext,
    work: LevelWorkspace,
) -> float:
    """`counts` is by [level, class]. If `columns` has room for no attribute, this only scores."""
    overwrites = len(columns.scores) > 0
    n_levels, best, size = 2 if overwrites and columns.is_overwritten[attribute] else len(counts), NO_SPLIT, 0
    sum_branches(counts, work.known)
    for division in range(columns.n_divisions):
        size = next_subset(work.order, size, n_levels)
        if not size:
            break
        count_subset(counts, work.order[:size], work, n_levels)
        score, later = score_branches(work.sides, estimator, context), attribute + 1 + division
        best = score if score > best else best
        if later < len(columns.scores):
            columns.is_overwritten[later], columns.scores[later] = True, score
            _copy_sides(work.sides, columns.sides[later])
    if overwrites:
        columns.scores[attribute] = best
    return best


@inlined
def _copy_sides(sides: Floats, target: Floats) -> None:
    for label in range(sides.shape[1]):
        target[0, label], target[1, label] = sides[0, label], sides[1, label]
