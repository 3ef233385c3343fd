"""One plugin of each kind. The entry points in pyproject.toml give them their names."""

from dataclasses import dataclass

import numpy as np

from pycorelearn.extending import Model, require_intact


def chi_square(counts):
    """A split estimator: Pearson's statistic per row, for counts by branch (rows) and class (columns)."""
    by_branch, by_class, n = counts.sum(axis=1), counts.sum(axis=0), counts.sum()
    score = 0.0
    for branch in range(counts.shape[0]):
        for label in range(counts.shape[1]):
            expected = by_branch[branch] * by_class[label] / n
            if expected > 0:
                score += (counts[branch, label] - expected) ** 2 / expected
    return score / n


def shrink(counts, priors, value):
    """A smoother: moves every leaf, however large, the same part of the way to the priors."""
    shares = counts / counts.sum(axis=1, keepdims=True)
    return (shares + value * priors) / (1 + value)


def balanced_bootstrap(X, y, rng):
    """A sampler: from each class, with replacement, as many rows as the rarest has."""
    classes, sizes = np.unique(y, return_counts=True)
    return np.concatenate([rng.choice(np.flatnonzero(y == label), sizes.min()) for label in classes])


@dataclass(frozen=True)
class CentroidPrediction:
    sharpness: float = 1.0  # becomes an option of CoreModel and of predict


@dataclass(frozen=True, eq=False)
class NearestCentroid(Model):
    """A model: a class is the more probable, the nearer a row is to its mean. It looks at numeric columns only."""

    title = "nearest-centroid classifier"
    PredictionSettings = CentroidPrediction

    centres: np.ndarray  # [class, attribute]
    scales: np.ndarray  # [attribute]: 0 for a nominal one
    has_rows: np.ndarray  # [class]

    @classmethod
    def fit(cls, training, settings):
        table = training.table
        values = np.ma.masked_invalid(table.values)
        centres = [values[:, table.target == label].mean(axis=1).filled(np.nan) for label in range(table.n_classes)]
        scales = ((table.n_levels == 0) / values.std(axis=1)).filled(0.0)
        return cls(np.array(centres), scales, table.class_counts() > 0)

    def predict(self, values, settings):
        gaps = (values.T[:, None, :] - self.centres) * self.scales  # [row, class, attribute]
        closeness = np.where(self.has_rows, -settings.sharpness * np.nansum(gaps**2, axis=2) / 2, -np.inf)
        weights = np.exp(closeness - closeness.max(axis=1, keepdims=True))
        return weights / weights.sum(axis=1, keepdims=True)

    def check(self, schema):
        n_classes, n_attributes = len(schema.classes), len(schema.attributes)
        shapes = self.centres.shape, self.scales.shape, self.has_rows.shape
        require_intact(shapes == ((n_classes, n_attributes), (n_attributes,), (n_classes,)), "its centres")
