"""Leaves that predict each new row from the training rows nearest to it."""

import numpy as np

from pycorelearn._jit import Floats, Ints, kernel, read_only, routine
from pycorelearn.estimators.class_costs import ordered_sum
from pycorelearn.models.reg_tree.least_squares import CUT_OFF, solve_if_regular, solve_orthogonal
from pycorelearn.models.reg_tree.rotations import orthogonalize_many
from pycorelearn.neighbours.differences import Ramps
from pycorelearn.trees.nearest import NeighbourBlock

# Below this, a kernel's weights are about to vanish, and with them their ratios.
_FAINTEST_WEIGHT = 1e-100
_SYSTEMS_AT_ONCE, _MOST_WAITING_CELLS = 64, 4_000_000
_CACHE_LINE = 64  # bytes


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
    n_equations, width = min(near.rows.shape[1], len(numeric) + 1), len(numeric) + 2
    lanes = _aligned_lanes(n_equations * (width + 1) + 4)
    waiting, scratch = lanes[: n_equations * width].reshape(n_equations, width, -1), lanes[n_equations * width :]
    data = values, target, numeric, read_only(fill_in), spans
    _fit_intercepts(*data, near.new, near.rows, scales, waiting, scratch, predictions)
    return predictions


def _aligned_lanes(count: int) -> Floats:
    """[count, system], starting on a line of the cache. Vectors that straddle two lines take half as long again."""
    size = count * min(_SYSTEMS_AT_ONCE, 1 + _MOST_WAITING_CELLS // count)
    space = np.empty(size + _CACHE_LINE)
    return space[-space.ctypes.data % _CACHE_LINE // space.itemsize :][:size].reshape(count, -1)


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
    waiting: Floats,
    scratch: Floats,
    intercepts: Floats,
) -> None:
    """A system that needs rotations is `waiting` for others. With fewer neighbours than terms, they all do."""
    n_terms, owners, n_waiting = len(numeric) + 1, np.empty(waiting.shape[2], np.int64), 0
    system, vectors = np.empty((rows.shape[1], n_terms + 1)), np.empty((2, n_terms + 1))
    for i in range(len(rows)):
        for rank, row in enumerate(rows[i]):
            for term, attribute in enumerate(numeric):
                value = fill_in[attribute] if np.isnan(values[attribute, row]) else values[attribute, row]
                system[rank, term] = scales[i, rank] * ((new[attribute, i] - value) / spans[attribute])
            system[rank, n_terms - 1], system[rank, n_terms] = 1.0, target[row]
        if solve_if_regular(system, CUT_OFF, vectors[0], vectors[1]):
            intercepts[i] = vectors[0, n_terms - 1]
        else:
            for rank in range(len(waiting)):
                for term in range(n_terms + 1):
                    waiting[rank, term, n_waiting] = system[rank, term]
            owners[n_waiting], n_waiting = i, n_waiting + 1
        if n_waiting == len(owners) or i == len(rows) - 1:
            _solve_waiting(waiting, owners[:n_waiting], scratch, vectors[0], intercepts)
            n_waiting = 0


@routine
def _solve_waiting(systems: Floats, owners: Ints, scratch: Floats, solution: Floats, intercepts: Floats) -> None:
    squares = scratch[4:]
    orthogonalize_many(systems, squares, len(owners), scratch)
    for s, owner in enumerate(owners):
        solve_orthogonal(systems[:, :, s], squares[:, s], CUT_OFF, solution)
        intercepts[owner] = solution[-2]
