"""Choosing each forest's shrinkage, and its weight in the mix, by log loss on the rows that its trees left out."""

import functools
from collections.abc import Callable

import numpy as np

from pycorelearn._jit import Floats, Ints

STRENGTHS = 2.0 ** np.arange(-1, 16)
_FIRST_TRIED = 6  # a place among the strengths
_FLOOR = 0.01  # of a class's prior: keeps one unlucky row from deciding
_PULL = 5.0  # rows that each forest is taken to explain, which draw the weights towards equal


def best_strength(loss: Callable[[float], float]) -> float:
    """Walk downhill among the strengths. The loss has one valley."""
    at = functools.cache(lambda place: loss(float(STRENGTHS[place])) if 0 <= place < len(STRENGTHS) else np.inf)
    place = _FIRST_TRIED
    step = 1 if at(place + 1) < at(place) else -1
    while at(place + step) < at(place):
        place += step
    return float(STRENGTHS[place])


def likelihoods(scores: Floats, target: Ints, priors: Floats) -> Floats:
    """[row]: how likely the `scores` [row, class] make its class."""
    return scores[np.arange(len(target)), target] + _FLOOR * priors[target]


def mixing_weights(by_forest: Floats, row_weights: Floats) -> Floats:
    """The weights, adding up to 1, that make the mix of the likelihoods [forest, row] most likely."""
    from scipy.optimize import minimize

    def loss_and_gradient(logs: Floats) -> tuple[float, Floats]:
        weights = np.exp(logs) / np.exp(logs).sum()
        mixed = np.einsum("f,fr->r", weights, by_forest)
        explained = weights * np.einsum("fr,r->f", by_forest, row_weights / mixed) + _PULL
        return -(row_weights * np.log(mixed)).sum() - _PULL * np.log(
            weights
        ).sum(), weights * explained.sum() - explained

    n = len(by_forest)
    logs = minimize(loss_and_gradient, np.zeros(n), jac=True, method="L-BFGS-B", bounds=[(-10, 10)] * n).x
    return np.exp(logs) / np.exp(logs).sum()
