import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pycorelearn.data.costs import cheapest_classes
from pycorelearn.evaluation.decision import decision_costs


def loss(target, predicted, costs, shares):
    return sum(share * costs[label, predicted[target == label]].mean() for label, share in enumerate(shares))


@given(seed=st.integers(0, 10**6), n_levels=st.integers(1, 30), shrink=st.sampled_from([1, 1e-2, 1e-5]))
def test_with_two_classes_no_threshold_does_better(seed, n_levels, shrink):
    rng = np.random.default_rng(seed)
    target = np.append([0, 1], rng.random(60) < 0.8)
    scores = shrink * (1 + rng.integers(n_levels, size=62) + 3 * (target == 0)) / (n_levels + 5)
    probabilities = np.column_stack([scores, 1 - scores])
    costs, shares = rng.random((2, 2)) * [[1, 20], [3, 1]] + [[-2, 1], [1, 0]], rng.dirichlet([1, 1])
    found = cheapest_classes(probabilities, decision_costs(target, probabilities, costs, shares))
    best = min(loss(target, (scores < cut).astype(int), costs, shares) for cut in [*scores, np.inf])
    assert loss(target, found, costs, shares) == pytest.approx(best, abs=1e-9)


@given(seed=st.integers(0, 10**6))
def test_with_more_classes_the_rule_is_no_worse_than_trusting_the_probabilities(seed):
    rng = np.random.default_rng(seed)
    target = np.append(np.arange(4), rng.integers(4, size=80))
    probabilities = (rng.dirichlet(np.ones(4), 84) + 0.3 * np.eye(4)[target] + [3, 0, 0, 0]) / 4.3
    costs, shares = rng.random((4, 4)) * (1 - np.eye(4)), np.bincount(target) / 84
    found = cheapest_classes(probabilities, decision_costs(target, probabilities, costs, shares))
    trusting = cheapest_classes(probabilities, costs)
    assert loss(target, found, costs, shares) <= loss(target, trusting, costs, shares) + 1e-12


def test_classes_hidden_by_a_shift_are_recovered():
    target = np.repeat(np.arange(3), 10)
    probabilities = 0.02 * np.eye(3)[target] + [0.9, 0.05, 0.03]
    rule = decision_costs(target, probabilities, 1 - np.eye(3), np.ones(3))
    assert cheapest_classes(probabilities, rule).tolist() == target.tolist()


def test_costs_that_make_no_difference_give_a_finite_rule():
    rule = decision_costs(np.array([0, 1]), np.eye(2), np.ones((2, 2)), np.ones(2))
    assert rule.tolist() == [[0, 0], [0, 0]]
