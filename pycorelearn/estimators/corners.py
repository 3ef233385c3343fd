"""The estimators whose best cut lies at a corner, so that the search may pass over the cuts in between.

While rows of one class move from the right of a cut to its left, such a score is never above both its first and its
last value. So over any box of class counts it is highest at a corner. That holds for a decrease in a concave impurity,
for that divided by the entropy of the split, and for a distance between two shares of which only one moves.
"""

from pycorelearn.estimators import cost_sensitive, distance, impurity, mdl, uniform
from pycorelearn.estimators.scoring import Scoring

_WITH_ANY_CLASSES = (
    impurity.information_gain,
    impurity.gain_ratio,
    impurity.gini_gain,
    impurity.accuracy_gain,
    impurity.myopic_relief,
    mdl.description_gain,
    uniform.uniform_entropy,
    uniform.uniform_gini,
    uniform.uniform_accuracy,
    distance.euclid_distance,
    distance.area_distance,
)
# With more classes DKM is not concave, and these distances are sums of terms that are not convex.
_WITH_TWO_CLASSES = (
    impurity.dkm_gain,
    uniform.uniform_dkm,
    distance.hellinger_distance,
    distance.angle_distance,
    distance.equal_hellinger,
)
# These add up a measure of each side that is highest where the side is purest. A side is purest at one of the two
# corners at which it has most of one class and least of the other, but the other side may be so at the other.
_WITH_SIDES_APART = (
    impurity.equal_entropy,
    impurity.equal_gini,
    impurity.equal_dkm,
    distance.euclid_impurity,
    distance.hellinger_impurity,
)
# Unequal costs bend these impurities, so that they are no longer concave.
_WITH_EQUAL_COSTS = (cost_sensitive.cost_gain_ratio, cost_sensitive.cost_dkm_gain)


def classes_with_corners(scoring: Scoring) -> int:
    """The most classes that a node may have for its best cut to lie at a corner."""
    estimator, costs = scoring.function, scoring.context.costs
    if estimator in _WITH_EQUAL_COSTS:
        return 2 if (costs == costs.T).all() else 0
    if estimator in _WITH_ANY_CLASSES:
        return len(scoring.context.totals)
    return 2 if estimator in _WITH_TWO_CLASSES + _WITH_SIDES_APART else 0


def has_sides_apart(scoring: Scoring) -> bool:
    return scoring.function in _WITH_SIDES_APART
