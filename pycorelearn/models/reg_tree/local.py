"""Leaves that predict each new row from the training rows nearest to it."""

import numpy as np

from pycorelearn._jit import Floats, Ints, kernel, read_only
from pycorelearn.estimators.class_costs import ordered_sum
from pycorelearn.models.reg_tree.least_squares import CUT_OFF
from pycorelearn.models.reg_tree.many_systems import room_for_systems, solve_many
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
    data, room = (
        (values, target, numeric, read_only(fill_in), spans),
        room_for_systems(scales.shape[1], len(numeric) + 1),
    )
    _fit_intercepts(*data, near.new, near.rows, scales, *room, predictions)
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
    systems: Floats,
    scratch: Floats,
    intercepts: Floats,
) -> None:
    intercept, solutions = len(numeric), np.empty((systems.shape[2], len(numeric) + 1))
    for first in range(0, len(rows), len(solutions)):
        n_systems = min(len(solutions), len(rows) - first)
        for rank in range(len(systems)):
            near, own_scales = rows[first:, rank], scales[first:, rank]
            for term, attribute in enumerate(numeric):
                column, own, offsets = values[attribute], new[attribute, first:], systems[rank, term]
                instead, span = fill_in[attribute], spans[attribute]
                for s in range(n_systems):
                    value = column[np.uint64(near[s])]
                    offsets[s] = own_scales[s] * ((own[s] - (instead if np.isnan(value) else value)) / span)
            for s in range(n_systems):
                systems[rank, intercept, s], systems[rank, intercept + 1, s] = 1.0, target[near[s]]
        solve_many(systems, CUT_OFF, solutions[:n_systems], scratch)
        for s in range(n_systems):
            intercepts[first + s] = solutions[s, intercept]
