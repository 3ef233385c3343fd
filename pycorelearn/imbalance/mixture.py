"""Titsias and Likas's PRBF model: components that all classes share, each class with its own mixing weights.

A component is a Gaussian over the numeric coordinates, times one table of shares for each categorical column.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pycorelearn._jit import Floats, Ints

_MAX_STEPS = 60
_TOLERANCE = 1e-3  # of the mean log-likelihood of a row
# Each component gets one imagined row with this variance, on standardised columns, so that none collapses to a point.
_PRIOR_VARIANCE = 0.01
_PRIOR_ROWS_PER_LEVEL = 0.01
# EM never revives a weight of 0, so each class starts with this much of its weight spread over all components.
_STARTING_SHARE = 0.1
_TINY = 1e-300


@dataclass(frozen=True, eq=False)
class Observations:
    points: Floats  # [row, coordinate]
    codes: Ints  # [categorical column, row]
    n_levels: Sequence[int]  # [categorical column]


@dataclass(frozen=True, eq=False)
class Mixture:
    weights: Floats  # [class, component]
    means: Floats  # [component, coordinate]
    roots: Floats  # [component, coordinate, coordinate]: the Cholesky factors of the covariances
    level_shares: tuple[Floats, ...]  # for each categorical column, [component, level]

    def log_densities(self, rows: Observations) -> Floats:
        """[row, component]."""
        logs = np.empty((len(self.means), len(rows.points)))
        for log, mean, inverse in zip(logs, self.means, np.linalg.inv(self.roots), strict=True):
            whitened = (rows.points - mean) @ inverse.T
            log[:] = np.log(inverse.diagonal()).sum() - np.einsum("ij,ij->i", whitened, whitened) / 2
        for shares, codes in zip(self.level_shares, rows.codes, strict=True):
            logs += np.log(shares)[:, codes]
        return logs.T - self.means.shape[1] * np.log(2 * np.pi) / 2

    def draw(self, target: Ints, rng: np.random.Generator) -> Observations:
        """One new row for each class position in `target`."""
        components = _draw_from_rows(self.weights, target, rng)
        points = rng.standard_normal((len(target), self.means.shape[1]))
        for component in np.unique(components):
            own = components == component
            points[own] = self.means[component] + points[own] @ self.roots[component].T
        codes = [_draw_from_rows(shares, components, rng) for shares in self.level_shares]
        n_levels = [shares.shape[1] for shares in self.level_shares]
        return Observations(points, np.array(codes, dtype=np.int64).reshape(len(codes), len(target)), n_levels)


def fit_mixture(
    rows: Observations, target: Ints, n_classes: int, n_components: int, rng: np.random.Generator
) -> Mixture:
    """Fit by EM, from clusters within each class. There must be at least one component for each class that occurs."""
    mixture = maximise(rows, target, n_classes, _first_memberships(rows, target, n_components, rng))
    mixture.weights[:] = (1 - _STARTING_SHARE) * mixture.weights + _STARTING_SHARE / n_components
    previous = -np.inf
    for _ in range(_MAX_STEPS):
        memberships, likelihood = expect(mixture, rows, target)
        mixture = maximise(rows, target, n_classes, memberships)
        if likelihood - previous < _TOLERANCE:
            break
        previous = likelihood
    return mixture


def expect(mixture: Mixture, rows: Observations, target: Ints) -> tuple[Floats, float]:
    """Each row's membership of each component given its class, and the mean log-likelihood."""
    logs = mixture.log_densities(rows) + np.log(mixture.weights + _TINY)[target]
    peaks = logs.max(axis=1, keepdims=True)
    # The floor keeps subnormal numbers, which are very slow, out of the matrix products.
    memberships = np.exp(np.maximum(logs - peaks, -200))
    totals = memberships.sum(axis=1, keepdims=True)
    return memberships / totals, float(np.mean(peaks + np.log(totals)))


def maximise(rows: Observations, target: Ints, n_classes: int, memberships: Floats) -> Mixture:
    sizes = memberships.sum(axis=0)
    means = memberships.T @ rows.points / (sizes[:, None] + _TINY)
    prior = _PRIOR_VARIANCE * np.eye(means.shape[1])
    covariances = np.empty((len(means), *prior.shape))
    for covariance, mean, own, size in zip(covariances, means, memberships.T, sizes, strict=True):
        members = np.flatnonzero(own > 1e-12)
        centred = rows.points[members] - mean
        covariance[:] = ((centred.T * own[members]) @ centred + prior) / (size + 1)
    weights = _shares(_sums_by_code(memberships, target, n_classes) + _TINY)
    level_shares = tuple(
        _shares(_sums_by_code(memberships, codes, n_levels).T + _PRIOR_ROWS_PER_LEVEL / n_levels)
        for codes, n_levels in zip(rows.codes, rows.n_levels, strict=True)
    )
    return Mixture(weights, means, np.asarray(np.linalg.cholesky(covariances), np.float64), level_shares)


def _first_memberships(rows: Observations, target: Ints, n_components: int, rng: np.random.Generator) -> Floats:
    """Each row in the cluster of the nearest of some well-spread rows of its own class, as in k-means++."""
    memberships = np.zeros((len(target), n_components))
    sizes = np.bincount(target)
    n_centres = np.zeros(len(sizes))
    distances, nearest = np.full(len(target), np.inf), np.zeros(len(target), dtype=np.int64)
    for component in range(n_components):
        # Components go to the classes in proportion to the roots of their sizes, but first one to each.
        owner = np.argmax(np.sqrt(sizes) / (n_centres + 1e-9))
        own = np.flatnonzero(target == owner)
        odds = distances[own] + _TINY if n_centres[owner] else np.ones(len(own))
        centre = rng.choice(own, p=odds / odds.sum())
        to_centre = np.square(rows.points[own] - rows.points[centre]).sum(axis=1)
        to_centre += (rows.codes[:, own] != rows.codes[:, [centre]]).sum(axis=0)
        closer = to_centre < distances[own]
        distances[own[closer]], nearest[own[closer]] = to_centre[closer], component
        n_centres[owner] += 1
    memberships[np.arange(len(target)), nearest] = 1
    return memberships


def _sums_by_code(memberships: Floats, codes: Ints, n_codes: int) -> Floats:
    return np.column_stack([np.bincount(codes, own, n_codes) for own in memberships.T])


def _shares(counts: Floats) -> Floats:
    return counts / counts.sum(axis=1, keepdims=True)


def _draw_from_rows(shares: Floats, which: Ints, rng: np.random.Generator) -> Ints:
    """For each entry of `which`, a column drawn by that row of `shares`."""
    drawn = np.empty(len(which), dtype=np.int64)
    for row in np.unique(which):
        own = which == row
        drawn[own] = rng.choice(shares.shape[1], size=np.count_nonzero(own), p=shares[row])
    return drawn
