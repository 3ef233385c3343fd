"""Leaves that predict each new row from the training rows nearest to it."""

import numpy as np

from pycorelearn._jit import Floats, Ints, kernel, read_only
from pycorelearn.estimators.class_costs import ordered_sum
from pycorelearn.models.reg_tree.least_squares import CUT_OFF, solve_truncated
from pycorelearn.neighbours.differences import Ramps
from pycorelearn.trees.nearest import NeighbourBlock

# Below this, a kernel's weights are about to vanish, and with them their ratios.
_FAINTEST_WEIGHT = 1e-100


def plain_mean(target: Floats, near: NeighbourBlock) -> Floats:
    return ordered_sum(target[near.rows]) / near.rows.shape[1]


def kernel_mean(target: Floats, width: float, near: NeighbourBlock) -> Floats:
    weights = _gaussian(near.distances, width)
    if (faint := weights[:, 0] < _FAINTEST_WEIGHT).any():
        distances, least = near.distances[faint], near.distances[faint, :1]
        # The same ratios, with the nearest row at weight 1.
        weights[faint] = _gaussian(np.sqrt((distances - least) * (distances + least)), width)
    return ordered_sum(weights * target[near.rows]) / ordered_sum(weights)


def local_line(
    values: Floats, target: Floats, fill_in: Floats, ramps: Ramps, width: float, near: NeighbourBlock
) -> Floats:
    """The intercept of a line in the neighbours' offsets from the new row.

    As in CORElearn, the kernel scales only the offsets, so a faint neighbour still counts in the intercept.
    """
    numeric, predictions = np.flatnonzero(ramps.n_levels == 0), np.empty(len(near.rows))
    with np.errstate(over="ignore"):
        scales, spans = np.sqrt(_gaussian(near.distances, width)), ramps.span / ramps.scale
    _fit_intercepts(values, target, numeric, read_only(fill_in), spans, near.new, near.rows, scales, predictions)
    return predictions


def _gaussian(distances: Floats, width: float) -> Floats:
    with np.errstate(over="ignore", under="ignore"):
        return np.exp(-np.square(distances / width) / 2.0)


@kernel
def _fit_intercepts(
    values: Floats,
    target: Floats,
    numeric: Ints,
    fill_in: Floats,
    spans: Floats,
    new: Floats,
    rows: Ints,
    scales: Floats,
    intercepts: Floats,
) -> None:
    intercept = len(numeric)
    system, vectors = np.empty((rows.shape[1], intercept + 2)), np.empty((2, intercept + 2))
    for i in range(len(rows)):
        for rank, row in enumerate(rows[i]):
            for term, attribute in enumerate(numeric):
                value = fill_in[attribute] if np.isnan(values[attribute, row]) else values[attribute, row]
                system[rank, term] = scales[i, rank] * ((new[attribute, i] - value) / spans[attribute])
            system[rank, intercept], system[rank, intercept + 1] = 1.0, target[row]
        solve_truncated(system, CUT_OFF, vectors[0], vectors[1])
        intercepts[i] = vectors[0, intercept]
