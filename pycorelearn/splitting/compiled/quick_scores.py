"""Quick scores for the cuts of a numeric column, so that only the best few need the estimator itself.

InfGain, MDL and UniformInf all have the form (base - cost) / scale, where a cut's cost is a term for the size of each
side, less a term for each class on each side. The terms come from tables, and moving a row changes only two of them.
The result equals the estimator's but for rounding, which is far below `TOLERANCE`.
"""

from typing import NamedTuple

import numpy as np

from pycorelearn._jit import Floats, inlined, read_only
from pycorelearn.estimators.corners import classes_with_corners, has_sides_apart
from pycorelearn.estimators.counts import series_log2
from pycorelearn.estimators.impurity import information_gain
from pycorelearn.estimators.mdl import description_gain
from pycorelearn.estimators.scoring import Scoring
from pycorelearn.estimators.uniform import uniform_entropy
from pycorelearn.splitting.compiled.entries import at
from pycorelearn.splitting.compiled.side_sums import NO_SIDE_TERMS, SideTerms, side_terms_for

TOLERANCE = 1e-7


class QuickScores(NamedTuple):
    """The tables of terms. They are empty for an estimator that has no such form."""

    class_terms: Floats  # [rows of one class on one side]
    size_terms: Floats  # [rows on one side]
    balanced: bool  # each class weighs 1 in all, so sizes are fractions and have no table
    corner_classes: int  # in a node with no more classes than this, the score peaks at corners (see `corners.py`)
    sides_apart: bool  # each side may peak at a corner of its own
    batch_classes: int  # in a node with no more classes than this, the estimator scores many cuts at a time
    is_rough: bool  # the tables or the batches give scores that are only near the estimator's
    sides: SideTerms


NO_QUICK_SCORES = QuickScores(read_only(np.empty(0)), read_only(np.empty(0)), False, 0, False, 0, False, NO_SIDE_TERMS)


def quick_scores_for(scoring: Scoring, n_rows: int) -> QuickScores:
    n_classes = len(scoring.context.totals)
    class_terms = size_terms = np.empty(0)
    if scoring.function in (information_gain, uniform_entropy):
        counts = np.arange(n_rows + 1.0)
        class_terms = size_terms = counts * np.log2(np.maximum(counts, 1))
    elif scoring.function is description_gain:
        class_terms = scoring.context.log2_factorials
        size_terms = class_terms[n_classes - 1 :] - class_terms[n_classes - 1]
    balanced, corner_classes = scoring.function is uniform_entropy, classes_with_corners(scoring)
    traits = (
        balanced,
        corner_classes,
        has_sides_apart(scoring),
        scoring.batch_classes,
        len(class_terms) > 0 or scoring.is_rough_in_batches,
        side_terms_for(scoring.function, n_rows),
    )
    return QuickScores(read_only(class_terms), read_only(size_terms), *traits)


@inlined
def row_weight(quick: QuickScores, class_rows: int) -> float:
    """What one row weighs in a class with this many."""
    if quick.balanced:
        return 1.0 / class_rows if class_rows else 0.0
    return 1.0


@inlined
def class_cost(quick: QuickScores, left: int, rows: int) -> float:
    """The terms of a class with `left` of its `rows` on the left."""
    return quick.class_terms[at(left)] + quick.class_terms[at(rows - left)]


@inlined
def size_cost(quick: QuickScores, left: int, rows: int) -> float:
    return quick.size_terms[at(left)] + quick.size_terms[at(rows - left)]


@inlined
def balanced_size_cost(left_weight: float, weight: float) -> float:
    return _times_log2(left_weight) + _times_log2(weight - left_weight)


@inlined
def base_and_scale(quick: QuickScores, rows: int, class_terms: float, n_classes: int) -> tuple[float, float]:
    """What turns a cost into a score, given the weighted sum of the class terms before the split."""
    if quick.balanced:
        return n_classes - class_terms, float(n_classes)
    return quick.size_terms[rows] - class_terms, float(rows)


@inlined
def quick_score(quick: QuickScores, sides: Floats) -> float:
    """Of counts by [side, class], unless the classes are balanced."""
    left = rows = 0
    before = after = 0.0
    for label in range(sides.shape[1]):
        on_left, known = int(sides[0, label]), int(sides[0, label] + sides[1, label])
        left, rows = left + on_left, rows + known
        before, after = before + class_cost(quick, 0, known), after + class_cost(quick, on_left, known)
    base, scale = base_and_scale(quick, rows, before, sides.shape[1])
    return (base - size_cost(quick, left, rows) + after) / scale


@inlined
def _times_log2(x: float) -> float:
    """`x` may lie a rounding below 0."""
    return x * series_log2(abs(x), False)
