"""Dividing a nominal column's levels under ReliefF.

Under a division, two rows differ by what their kinds do: a row's kind is its level, or its class if it has none. So the
weights of the pairs of neighbours are added up by kind once, and that small table rules out most divisions. Its sums
round otherwise than the real score, which the others get.
"""

from typing import NamedTuple

import numpy as np

from pycorelearn._jit import Floats, Ints, allocating, inlined, routine
from pycorelearn.estimators.counts import NO_SPLIT
from pycorelearn.estimators.relief.pairs import ROUNDING, pair_weights
from pycorelearn.estimators.relief.terms import HITS, Terms
from pycorelearn.estimators.relief.update import NEGLIGIBLE_TERM
from pycorelearn.splitting.compiled.nominal import DivisionRules, LevelWorkspace, search_divisions


class _Judge(NamedTuple):
    kinds: Ints  # [row]: the levels come first
    terms: Terms
    counts: Floats  # [level, class]
    weights: Floats  # [kind of the query, kind of its neighbour]
    error: float  # of a score by those weights
    differences: Floats  # scratch, as the weights


@allocating
def divide_by_relief(kinds: Ints, terms: Terms, counts: Floats, rules: DivisionRules, work: LevelWorkspace) -> None:
    """Mark the levels that go left in `work.goes_left`, given `work.sizes`."""
    n_levels, n_kinds = len(counts), len(counts) + counts.shape[1]
    (by_pair, left_out), by_kind = pair_weights(terms, len(kinds)), np.zeros((n_kinds, n_kinds))
    error = left_out + ROUNDING * _add_up_by_kind(terms, by_pair, kinds, by_kind)
    judge = _Judge(kinds, terms, counts, by_kind, error, np.empty((n_kinds, n_kinds)))
    # With each level as a class of its own, the counts of a side say which levels are on it.
    apart, sides, known = np.zeros((n_levels, n_levels)), np.empty((2, n_levels)), np.empty(n_levels)
    for level in range(n_levels):
        apart[level, level] = work.sizes[level]
    own = LevelWorkspace(work.counts, work.goes_left, work.trial, work.order, sides, known, work.sizes)
    search_divisions(apart, rules, _score_if_promising, judge, own)


@routine
def _add_up_by_kind(terms: Terms, by_pair: Floats, kinds: Ints, by_kind: Floats) -> float:
    """Returns the sum of the weights' sizes."""
    size = 0.0
    for i, query in enumerate(terms.queries):
        own = by_kind[kinds[query]]
        for slot in range(by_pair.shape[1]):
            own[np.uint64(kinds[np.uint64(terms.rows[i, slot])])] += by_pair[i, slot]
            size += abs(by_pair[i, slot])
    return size


@routine
def _score_if_promising(sides: Floats, to_beat: float, judge: _Judge) -> float:
    _fill_differences(sides[0], judge.counts, judge.differences)
    score = 0.0
    for cell in range(judge.weights.size):
        score += judge.weights.flat[cell] * judge.differences.flat[cell]
    return NO_SPLIT if score < to_beat - judge.error else _real_score(judge.terms, judge.kinds, judge.differences)


@inlined
def _fill_differences(left_rows: Floats, counts: Floats, differences: Floats) -> None:
    """As `neighbours.differences` has them for a column of the two sides. `left_rows` is by level."""
    n_levels = len(counts)
    for one in range(n_levels):
        for other in range(n_levels):
            differences[one, other] = (left_rows[one] > 0) != (left_rows[other] > 0)
    for missing in range(n_levels, len(differences)):
        left = known = 0.0
        for level, rows in enumerate(counts[:, missing - n_levels]):
            left, known = left + rows * (left_rows[level] > 0), known + rows
        on_left, on_right = (left + 1.0) / (known + 2.0), (known - left + 1.0) / (known + 2.0)
        for level in range(n_levels):
            share = on_left if left_rows[level] > 0 else on_right
            differences[missing, level] = differences[level, missing] = 1.0 - share
        for other in range(n_levels, len(differences)):
            differences[missing, other] = 1.0 - (on_left * on_left + on_right * on_right)


@inlined
def _real_score(terms: Terms, kinds: Ints, differences: Floats) -> float:
    """With the rounding of `add_terms`."""
    hits = misses = 0.0
    for i, query in enumerate(terms.queries):
        own = differences[kinds[query]]
        for term, count in enumerate(terms.counts[i]):
            running = weight = 0.0
            for slot in range(np.uint64(terms.first_slot[term]), np.uint64(terms.first_slot[term] + count)):
                running += own[np.uint64(kinds[np.uint64(terms.rows[i, slot])])] * terms.weights[i, slot]
                weight += terms.weights[i, slot]
            mean = terms.factors[i, term] * running / weight if running > NEGLIGIBLE_TERM else 0.0
            hits, misses = (hits + mean, misses) if terms.sides[i, term] == HITS else (hits, misses + mean)
    return (misses - hits) / len(terms.queries)
