"""The best split found so far in a node.

The first split with the strictly best score wins. A screened cut comes with a quick score, and the estimator is asked
only when two scores are too close for that to decide.
"""

import math
from typing import NamedTuple

from pycorelearn._jit import Floats, Ints, inlined, routine
from pycorelearn.estimators.counts import NO_SPLIT, ScoreContext
from pycorelearn.estimators.scoring import Estimator
from pycorelearn.trees.search.screen import TOLERANCE

QUICK, EXACT = 0, 1
ATTRIBUTE, BELOW, ABOVE = range(3)

Cut = tuple[int, int]  # the ranks of the node's nearest values below and above it
NO_CUT = (0, 0)


class Leader(NamedTuple):
    scores: Floats  # [QUICK, EXACT]; the exact one is NaN until it is needed
    place: Ints  # [ATTRIBUTE, BELOW, ABOVE]; the attribute is -1 while there is no split
    counts: Floats  # [side, class], from which to work out the exact score
    challenger: Floats  # [side, class], filled in by whoever challenges


@inlined
def clear(leader: Leader) -> None:
    _appoint(leader, NO_SPLIT, NO_SPLIT, -1, NO_CUT)


@inlined
def _appoint(leader: Leader, quick: float, exact: float, attribute: int, cut: Cut) -> None:
    leader.scores[QUICK], leader.scores[EXACT] = quick, exact
    leader.place[ATTRIBUTE] = attribute
    leader.place[BELOW], leader.place[ABOVE] = cut


@routine
def exact_score(leader: Leader, estimator: Estimator, context: ScoreContext) -> float:
    if math.isnan(leader.scores[EXACT]):
        leader.scores[EXACT] = estimator(leader.counts, context)
    return leader.scores[EXACT]


@routine
def challenge_with_exact(
    leader: Leader, estimator: Estimator, context: ScoreContext, score: float, attribute: int, cut: Cut
) -> None:
    if score >= leader.scores[QUICK] - TOLERANCE and score > exact_score(leader, estimator, context):
        _appoint(leader, score, score, attribute, cut)


@routine
def challenge_with_quick(
    leader: Leader, estimator: Estimator, context: ScoreContext, score: float, attribute: int, cut: Cut
) -> None:
    """Put up the cut whose counts are in `leader.challenger`."""
    if score <= leader.scores[QUICK] + TOLERANCE:
        challenge_with_exact(leader, estimator, context, estimator(leader.challenger, context), attribute, cut)
        return
    _appoint(leader, score, math.nan, attribute, cut)
    for c in range(leader.counts.shape[1]):
        leader.counts[0, c], leader.counts[1, c] = leader.challenger[0, c], leader.challenger[1, c]
