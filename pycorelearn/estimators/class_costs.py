"""What a cost matrix makes of each class. Sums run class by class, since their rounding can decide a split."""

import numpy as np

from pycorelearn._jit import Floats, Ints, kernel, read_only, routine


def ordered_sum(values: Floats) -> Floats:
    """The sum along the last axis, from left to right.

    NumPy's own sum goes by halves, which rounds otherwise, and rounding can decide what is split or pruned.
    """
    return np.cumsum(values, axis=-1)[..., -1]


def class_shares(target: Ints, weights: Floats, n_classes: int) -> Floats:
    totals = np.bincount(target, weights, minlength=n_classes).astype(np.float64)
    return totals / ordered_sum(totals)


def _errors_only(costs: Floats) -> Floats:
    return np.where(np.eye(len(costs), dtype=np.bool_), 0.0, costs)


def average_costs(costs: Floats) -> Floats:
    """The cost of misclassifying each class, if all the other classes are equally likely answers."""
    return ordered_sum(_errors_only(costs)) / (len(costs) - 1.0)


def expected_costs(priors: Floats, costs: Floats) -> Floats:
    """The cost of misclassifying each class, if the other classes are answered as often as they occur."""
    return ordered_sum(priors * _errors_only(costs)) / (1.0 - priors)


def shares_of_expected_cost(priors: Floats, costs: Floats) -> Floats:
    _fill_shares(read_only(priors), read_only(costs), shares := np.empty(len(priors)))
    return shares


@routine
def fill_shares_of_expected_cost(priors: Floats, costs: Floats, shares: Floats) -> None:
    """Each class's part of the expected cost; its prior, if no error can cost anything."""
    expected_cost, are_shares = 0.0, True
    for true in range(len(priors)):
        cost = 0.0
        for other in range(len(priors)):
            cost += priors[other] * costs[true, other] if other != true else 0.0
        shares[true] = priors[true] * (cost / (1.0 - priors[true]))
        expected_cost += shares[true]
    for label in range(len(priors)):
        are_shares &= 0 <= shares[label] / expected_cost <= 1
    for label in range(len(priors)):
        shares[label] = shares[label] / expected_cost if are_shares else priors[label]


_fill_shares = kernel(fill_shares_of_expected_cost)
