"""Smoothers, which turn the class counts of leaves into probabilities.

A smoother is a function of `counts` [leaf, class], the class `priors` and the user's `value`. It returns an array like
`counts`. The priors are the training shares with one row added to each class, so none is zero.

Hierarchical shrinkage is no such function, since it needs a leaf's ancestors too: see `shrinkage`.
"""

from dataclasses import dataclass
from functools import partial
from typing import Annotated

import numpy as np

from pycorelearn import plugins
from pycorelearn._jit import Floats, Ints
from pycorelearn.binding import FromOption
from pycorelearn.errors import OptionError, PluginError

# In the order of CORElearn's smoothingType.
BUILT_IN_SMOOTHERS = ("none", "additive", "laplace", "m-estimate", "zadrozny-elkan")
HIERARCHICAL = "hierarchical"


@dataclass(frozen=True)
class Smoothing:
    smoother: Annotated[str, FromOption("smoothingType")]
    smoothing_value: Annotated[float, FromOption("smoothingValue")]

    def apply(self, counts: Floats | Ints, priors: Floats, weights: Floats | None = None) -> Floats:
        """Fractional rows make the leaves' `weights` round otherwise than the sums of counts, and that settles ties."""
        if self.smoother == HIERARCHICAL:
            raise OptionError(f"smoothingType={HIERARCHICAL!r} is for forests and their trees.")
        smoother = plugins.smoothers.get(self.smoother)
        if weights is not None and self.smoother in BUILT_IN_SMOOTHERS:
            smoother = partial(smoother, weights=weights)
        with np.errstate(all="ignore"):
            result = smoother(counts.astype(np.float64), priors.copy(), self.smoothing_value)
        if _is_distribution(result, counts.shape):
            return np.asarray(result, dtype=np.float64)
        if self.smoother in BUILT_IN_SMOOTHERS:
            raise OptionError(f"smoothingValue={self.smoothing_value:g} is too large to calculate with.")
        raise PluginError(
            f"The smoother {self.smoother!r} must return an array shaped like its counts, of finite numbers "
            f"that are not negative, and not all zero in any row."
        )


def _is_distribution(result: object, shape: tuple[int, ...]) -> bool:
    if not (isinstance(result, np.ndarray) and result.shape == shape and result.dtype.kind in "fiub"):
        return False
    sums = result.sum(axis=1)
    return bool((result >= 0).all() and np.isfinite(sums).all() and (sums > 0).all())


def smoothing_priors(class_counts: Floats | Ints) -> Floats:
    return (class_counts + 1.0) / (class_counts.sum() + len(class_counts))


@plugins.smoother("none")
def relative_frequency(counts: Floats, priors: Floats, value: float, weights: Floats | None = None) -> Floats:
    """The class shares as they are."""
    return additive(counts, priors, 0.0, weights)


@plugins.smoother("additive")
def additive(counts: Floats, priors: Floats, value: float, weights: Floats | None = None) -> Floats:
    """Adds `value` rows to every class."""
    return (counts + value) / (_totals(counts, weights) + value * len(priors))


@plugins.smoother("laplace")
def laplace(counts: Floats, priors: Floats, value: float, weights: Floats | None = None) -> Floats:
    """Adds one row to every class."""
    return additive(counts, priors, 1.0, weights)


@plugins.smoother("m-estimate")
def m_estimate(counts: Floats, priors: Floats, value: float, weights: Floats | None = None) -> Floats:
    """Adds `value` rows in all, shared out by the priors."""
    return (counts + value * priors) / (_totals(counts, weights) + value)


@plugins.smoother("zadrozny-elkan")
def zadrozny_elkan(counts: Floats, priors: Floats, value: float, weights: Floats | None = None) -> Floats:
    """The m-estimate that adds `value` rows to the rarest class."""
    return m_estimate(counts, priors, value / priors.min(), weights)


def _totals(counts: Floats, weights: Floats | None) -> Floats:
    return (counts.sum(axis=1) if weights is None else weights)[:, None]
