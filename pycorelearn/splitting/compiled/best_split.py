"""The best split found so far in a node.

The first split with the strictly best score wins. A cut may come with only a quick score. The estimator is then called
only if two quick scores are too close to tell which is better.
"""

import math
from typing import NamedTuple

from pycorelearn._jit import Floats, Ints, inlined, routine
from pycorelearn.estimators.counts import NO_SPLIT, ScoreContext
from pycorelearn.estimators.scoring import Estimator
from pycorelearn.splitting.compiled.quick_scores import TOLERANCE

QUICK, EXACT = 0, 1
ATTRIBUTE, BELOW, ABOVE = range(3)

Cut = tuple[int, int]  # the ranks of the node's nearest values below and above it
NO_CUT = (0, 0)


class BestSplit(NamedTuple):
    scores: Floats  # [QUICK, EXACT]; the exact one is NaN until it is needed
    place: Ints  # [ATTRIBUTE, BELOW, ABOVE]; the attribute is -1 while there is no split
    counts: Floats  # [side, class], from which to work out the exact score
    offered: Floats  # [side, class], of the cut that is offered next


@inlined
def clear(best_split: BestSplit) -> None:
    _record(best_split, NO_SPLIT, NO_SPLIT, -1, NO_CUT)


@inlined
def _record(best_split: BestSplit, quick: float, exact: float, attribute: int, cut: Cut) -> None:
    best_split.scores[QUICK], best_split.scores[EXACT] = quick, exact
    best_split.place[ATTRIBUTE] = attribute
    best_split.place[BELOW], best_split.place[ABOVE] = cut


@routine
def exact_score(best_split: BestSplit, estimator: Estimator, context: ScoreContext) -> float:
    if math.isnan(best_split.scores[EXACT]):
        best_split.scores[EXACT] = estimator(best_split.counts, context)
    return best_split.scores[EXACT]


@routine
def offer_exact(
    best_split: BestSplit, estimator: Estimator, context: ScoreContext, score: float, attribute: int, cut: Cut
) -> None:
    if score >= best_split.scores[QUICK] - TOLERANCE and score > exact_score(best_split, estimator, context):
        _record(best_split, score, score, attribute, cut)


@routine
def offer_quick(
    best_split: BestSplit, estimator: Estimator, context: ScoreContext, score: float, attribute: int, cut: Cut
) -> None:
    """Offer the cut whose counts are in `best_split.offered`."""
    if score <= best_split.scores[QUICK] + TOLERANCE:
        if not (math.isnan(best_split.scores[EXACT]) and _are_equal(best_split.offered, best_split.counts)):
            offer_exact(best_split, estimator, context, estimator(best_split.offered, context), attribute, cut)
        return
    _record(best_split, score, math.nan, attribute, cut)
    for cell in range(best_split.counts.size):
        best_split.counts.flat[cell] = best_split.offered.flat[cell]


@inlined
def _are_equal(one: Floats, other: Floats) -> bool:
    """In a small node, several attributes often part the same rows."""
    n_different = 0
    for cell in range(one.size):
        n_different += one.flat[cell] != other.flat[cell]
    return n_different == 0
