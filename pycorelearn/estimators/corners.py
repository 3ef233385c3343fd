"""The estimators whose best cut lies at a corner, so that the search may pass over the cuts in between.

While rows of one class move from the right of a cut to its left, such a score is never above both its first and its
last value. So over any box of class counts it is highest at a corner. That holds for a decrease in a concave impurity,
for that divided by the entropy of the split, and for a distance between two shares of which only one moves.
"""

from collections.abc import Callable

from pycorelearn.estimators import distance, impurity, mdl, uniform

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


def classes_with_corners(estimator: Callable[..., float], n_classes: int) -> int:
    """The most classes that a node may have for its best cut to lie at a corner."""
    return n_classes if estimator in _WITH_ANY_CLASSES else 2 if estimator in _WITH_TWO_CLASSES else 0
