"""Rough scores for the cuts among sorted keys, at a cost that does not grow with the number of classes.

A side's entropy and its Gini index follow from its size and from a sum with a term for each class, n log2 n or n
squared. Moving a row changes one term on each side. The terms are whole numbers, so the sums never drift.
"""

import math
from typing import NamedTuple

import numpy as np

from pycorelearn._jit import Ints, inlined, read_only
from pycorelearn.estimators import impurity
from pycorelearn.estimators.scoring import Estimator
from pycorelearn.splitting.compiled.cut_table import CutTable
from pycorelearn.splitting.compiled.entries import at, class_of, count_of, head_of

_GAIN_RATIO, _EQUAL_ENTROPY, _GINI, _EQUAL_GINI = range(4)
_KINDS: dict[Estimator, int] = {
    impurity.gain_ratio: _GAIN_RATIO,
    impurity.equal_entropy: _EQUAL_ENTROPY,
    impurity.gini_gain: _GINI,
    impurity.equal_gini: _EQUAL_GINI,
}


class SideTerms(NamedTuple):
    terms: Ints  # [rows]; empty for an estimator that has no such form
    unit: float  # of the terms
    kind: int


NO_SIDE_TERMS = SideTerms(read_only(np.empty(0, dtype=np.int64)), 1.0, 0)


def side_terms_for(estimator: Estimator, n_rows: int) -> SideTerms:
    if (kind := _KINDS.get(estimator)) is None:
        return NO_SIDE_TERMS
    counts = np.arange(n_rows + 1, dtype=np.int64)
    if kind >= _GINI:
        return SideTerms(read_only(counts * counts), 1.0, kind)
    terms = counts * np.log2(np.maximum(counts, 1))
    unit = math.ldexp(1, math.frexp(terms[-1])[1] - 61)
    return SideTerms(read_only((terms / unit).astype(np.int64)), unit, kind)


@inlined
def note_rough_scores(
    keys: Ints, rows: int, min_side: float, classes: Ints, sides: SideTerms, table: CutTable
) -> float:
    """Note the score of the cut after each key, NaN if it is invalid, and return the best."""
    terms, whole_sum = sides.terms, 0
    for label in classes:
        whole_sum += terms[at(table.known[at(label)])]
    best, left, left_sum, right_sum, too_many = -math.inf, 0, 0, whole_sum, int(rows - min_side)
    for i in range(len(keys) - 1):
        label, count = at(class_of(keys[i])), count_of(keys[i])
        on_left, on_right = table.left[label], table.known[label] - table.left[label]
        left_sum += terms[at(on_left + count)] - terms[at(on_left)]
        right_sum += terms[at(on_right - count)] - terms[at(on_right)]
        table.left[label], left = on_left + count, left + count
        is_cut = head_of(keys[i]) != head_of(keys[i + 1]) and min_side <= left < too_many
        score = _score(sides, left, rows - left, left_sum, right_sum, whole_sum) if is_cut else math.nan
        table.scores[i], best = score, score if score > best else best
    return best


@inlined
def _score(sides: SideTerms, left: int, right: int, left_sum: int, right_sum: int, whole_sum: int) -> float:
    terms, rows = sides.terms, left + right
    if sides.kind == _GINI:
        return (left_sum / left + right_sum / right - whole_sum / rows) * (1 / rows)
    if sides.kind == _EQUAL_GINI:
        return left_sum / terms[at(left)] + right_sum / terms[at(right)]
    left_bits, right_bits = terms[at(left)] - left_sum, terms[at(right)] - right_sum  # entropy times size
    if sides.kind == _EQUAL_ENTROPY:
        return -sides.unit * (left_bits / left + right_bits / right)
    split_bits = terms[at(rows)] - terms[at(left)] - terms[at(right)]
    return (terms[at(rows)] - whole_sum - left_bits - right_bits) / split_bits
