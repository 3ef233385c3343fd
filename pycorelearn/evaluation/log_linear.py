"""A calibration that a classifier carries with it: a logistic model on the logarithms of its scores."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from pycorelearn._jit import Floats, Ints
from pycorelearn.errors import require_intact

# Scores that tell nothing get the least slope, which leaves them near the base rate and still in their order.
_SLOPES = (0.01, 1e4)
_FLOOR = 0.001


@dataclass(frozen=True)
class Calibration:
    """A class's probability is in proportion to exp(offset) * (score + floor) ** slope.

    With two classes this is a logistic curve on the logit of the score. It rises strictly, so the ranking stays.
    """

    slope: float
    offsets: tuple[float, ...]  # [class]: -inf for a class without rows
    floor: float  # keeps a score of 0 from being a certainty

    @classmethod
    def fit(cls, target: Ints, scores: Floats, weights: Floats) -> Self:
        """The calibration with the least weighted log loss on held-out `scores`, given as [row, class]."""
        counts = np.bincount(target, minlength=scores.shape[1])
        present, offsets = np.flatnonzero(counts), np.full(len(counts), -np.inf)
        logs = np.log(scores[:, present] + _FLOOR)
        slope, offsets[present] = _logistic_fit(logs, _softened(np.searchsorted(present, target), weights))
        return cls(slope, tuple(offsets.tolist()), _FLOOR)

    def apply(self, scores: Floats) -> Floats:
        return np.exp(_normalised(self.slope * np.log(scores + self.floor) + self.offsets))

    def check(self, n_classes: int) -> None:
        offsets = np.array(self.offsets)
        fits = len(offsets) == n_classes > 0 and abs(offsets.max()) < 1e9
        require_intact(fits and 0 < self.slope < 1e9 and 0 < self.floor <= 1, "its calibration")


def _softened(target: Ints, weights: Floats) -> Floats:
    """[row, class]: each row's weight, a little of it given to the other classes, as Platt does.

    Classes that the scores separate would otherwise get an endless slope, and probabilities of exactly 0 and 1.
    """
    counts = np.bincount(target)
    doubt = 1 / (counts[target] + 2)
    is_own = target[:, None] == np.arange(len(counts))
    return np.where(is_own, 1 - doubt[:, None], doubt[:, None] / max(len(counts) - 1, 1)) * weights[:, None]


def _logistic_fit(logs: Floats, truth: Floats) -> tuple[float, Floats]:
    """The slope and the offsets. Both arguments are [row, class]."""
    from scipy.optimize import minimize

    # Heavy smoothing leaves scores that hardly differ, on which the search would crawl without this scaling.
    centres = logs.mean(axis=0)
    spread = max(float((logs - centres).std()), 1e-6)
    standard, weights, totals = (logs - centres) / spread, truth.sum(axis=1, keepdims=True), truth.sum(axis=0)

    def loss_and_gradient(point: Floats) -> tuple[float, Floats]:
        log_probabilities = _normalised(point[0] * standard + point[1:])
        errors = np.exp(log_probabilities) * weights - truth
        gradient = np.append((errors * standard).sum(), errors.sum(axis=0))
        return -(truth * log_probabilities).sum() / totals.min(), gradient / totals.min()

    least, most = (slope * spread for slope in _SLOPES)
    start, bounds = np.append(least, np.log(totals)), [(least, most), *[(None, None)] * len(totals)]
    best = minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B", bounds=bounds).x
    return float(best[0] / spread), best[1:] - best[0] / spread * centres


def _normalised(logits: Floats) -> Floats:
    """The logarithms of the probabilities that are in proportion to exp(logits)."""
    shifted = logits - logits.max(axis=1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True))
