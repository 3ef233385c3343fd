"""The wheel of the trees that draw attributes in proportion to their ReliefF scores."""

import numpy as np

from pycorelearn._jit import Floats
from pycorelearn.estimators.class_costs import ordered_sum
from pycorelearn.estimators.counts import NO_SPLIT
from pycorelearn.models.forest.settings import ForestSettings
from pycorelearn.models.training import Training
from pycorelearn.random.r_stream import Stream
from pycorelearn.splitting.classification import ClassificationNode
from pycorelearn.splitting.setup import ClassificationSetup
from pycorelearn.trees.forest_growth.wheel import even_bounds

_DAMPING_OF_NEGATIVE_SCORES = 10.0
_LEAST_WEIGHT = 1e-6


def weighted_bounds(training: Training, settings: ForestSettings, stream: Stream) -> Floats:
    """Even bounds if no tree is weighted, or if the scores say nothing."""
    table = training.table
    if not (settings.weighted_tree_share and table.n_attributes):
        return even_bounds(table.n_attributes)
    setup = ClassificationSetup.prepare(table, training.costs, settings.weighing_estimation(), settings.threads)
    sizes = np.ones(table.n_rows) if training.weights is None else training.weights / training.weights.mean()
    weights, _ = ClassificationNode(setup, np.arange(table.n_rows), sizes, stream).scores()
    weights[weights == NO_SPLIT] = 0.0
    if weights.min() < 0:
        lift = -weights.min() / _DAMPING_OF_NEGATIVE_SCORES + _LEAST_WEIGHT
        weights = np.where(weights < 0, weights / _DAMPING_OF_NEGATIVE_SCORES, weights) + lift
    if not ordered_sum(weights) > 0:
        return even_bounds(table.n_attributes)
    return np.append(np.cumsum(weights / ordered_sum(weights))[:-1], 1.0)
