"""What a regression tree knows about each of its nodes. Inner nodes have models too, for pruning and smoothing."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pycorelearn._jit import Bools, Floats, Ints, kernel, read_only, routine
from pycorelearn.errors import require_intact
from pycorelearn.estimators.regression.variance import safe_origin


class Nodes(NamedTuple):
    """Arrays by node. A mean or a median is a line with only an intercept."""

    size: Ints  # its number of training rows
    weight: Floats
    mean: Floats  # these four are of the target
    deviation: Floats
    lowest: Floats
    highest: Floats
    squared_error: Floats  # these two are the model's means over the node's rows, whatever their weights
    absolute_error: Floats
    coefficients: Floats  # [node, term]: the numeric attributes, and then the intercept
    has_intercept: Bools
    fill_in: Floats  # [node, attribute]: what the model takes a missing value for

    @classmethod
    def joined(cls, parts: Sequence["Nodes"]) -> "Nodes":
        return cls(*(np.concatenate(field) for field in zip(*parts, strict=True)))

    def take(self, nodes: Ints) -> "Nodes":
        return Nodes._make(field[nodes] for field in self)

    def terms(self, node: int) -> Ints:
        """The terms that the node's line has. It always has one."""
        present = self.coefficients[node] != 0
        present[-1] = self.has_intercept[node] or not present[:-1].any()
        return np.flatnonzero(present)

    def check(self, n_nodes: int, n_levels: Ints) -> None:
        shapes = {"coefficients": (np.count_nonzero(n_levels == 0) + 1,), "fill_in": (len(n_levels),)}
        types = {"size": np.int64, "has_intercept": np.bool_}
        for name, field in self._asdict().items():
            fits = field.shape == (n_nodes, *shapes.get(name, ())) and field.dtype == types.get(name, np.float64)
            require_intact(fits and np.isfinite(field).all(), "the figures of its nodes")
        positive = (self.size > 0) & (self.weight > 0) & (self.squared_error >= 0) & (self.lowest <= self.highest)
        require_intact(positive.all(), "the figures of its nodes")


def mean_nodes(target: Floats, rows: Ints, weights: Floats, starts: Ints, n_levels: Ints) -> Nodes:
    """Nodes that predict their means, with errors still to be measured. Each has the rows between two `starts`."""
    n_nodes = len(starts) - 1
    figures, coefficients = np.zeros((7, n_nodes)), np.zeros((n_nodes, np.count_nonzero(n_levels == 0) + 1))
    _describe(target, rows, weights, starts, figures)
    coefficients[:, -1] = figures[1]
    models = coefficients, np.ones(n_nodes, dtype=np.bool_), np.zeros((n_nodes, len(n_levels)))
    return Nodes._make((starts[1:] - starts[:-1], *figures, *models))


def line_predictions(nodes: Nodes, node: int, values: Floats, numeric: Ints, rows: Ints) -> Floats:
    predictions = np.empty(len(rows))
    line, fill_in = read_only(nodes.coefficients[node]), read_only(nodes.fill_in[node])
    _predict(values, numeric, read_only(rows), line, fill_in, nodes.lowest[node], nodes.highest[node], predictions)
    return predictions


@kernel
def _describe(target: Floats, rows: Ints, weights: Floats, starts: Ints, figures: Floats) -> None:
    for node in range(len(starts) - 1):
        lowest, highest = math.inf, -math.inf
        for i in range(starts[node], starts[node + 1]):
            lowest, highest = min(lowest, target[rows[i]]), max(highest, target[rows[i]])
        origin = safe_origin(lowest, highest)
        weight = summed = shifted = squares = 0.0
        for i in range(starts[node], starts[node + 1]):
            value = target[rows[i]] - origin
            weight, summed = weight + weights[i], summed + weights[i] * target[rows[i]]
            shifted, squares = shifted + weights[i] * value, squares + weights[i] * value * value
        deviation = math.sqrt(max(squares / weight - (shifted / weight) * (shifted / weight), 0.0))
        figures[0, node], figures[1, node], figures[2, node] = weight, summed / weight, deviation
        figures[3, node], figures[4, node] = lowest, highest


@routine
def _evaluate(
    values: Floats, numeric: Ints, rows: Ints, line: Floats, fill_in: Floats, lowest: float, highest: float, out: Floats
) -> None:
    """The line's value for each row, kept within the range of the node's targets."""
    for i in range(len(rows)):
        out[i] = line[-1]
    for term in range(len(numeric) - 1, -1, -1):
        if line[term] != 0.0:
            column, coefficient, instead = values[numeric[term]], line[term], fill_in[numeric[term]]
            for i in range(len(rows)):
                out[i] += coefficient * (instead if math.isnan(column[rows[i]]) else column[rows[i]])
    for i in range(len(rows)):
        out[i] = min(out[i], highest) if out[i] > lowest else lowest


_predict = kernel(_evaluate)


@kernel
def measure_line_errors(values: Floats, target: Floats, numeric: Ints, rows: Ints, starts: Ints, nodes: Nodes) -> None:
    predictions = np.empty(len(rows))
    for node in range(len(starts) - 1):
        members = rows[starts[node] : starts[node + 1]]
        line, fill_in = nodes.coefficients[node], nodes.fill_in[node]
        _evaluate(values, numeric, members, line, fill_in, nodes.lowest[node], nodes.highest[node], predictions)
        squared = absolute = 0.0
        for i in range(len(members)):
            error = target[members[i]] - predictions[i]
            squared, absolute = squared + error * error, absolute + abs(error)
        nodes.squared_error[node], nodes.absolute_error[node] = squared / len(members), absolute / len(members)
