"""What a regression tree knows about each of its nodes. Inner nodes have models too, for pruning and smoothing."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from pycorelearn._jit import Bools, Floats, Ints, kernel, read_only, routine
from pycorelearn.errors import require_intact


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

    def has_term(self) -> Bools:
        """[node, term]. Every line has one."""
        present = self.coefficients != 0
        present[:, -1] = self.has_intercept | ~present[:, :-1].any(axis=1)
        return present

    def check(self, n_nodes: int, n_levels: Ints) -> None:
        shapes = {"coefficients": (np.count_nonzero(n_levels == 0) + 1,), "fill_in": (len(n_levels),)}
        types = {"size": np.int64, "has_intercept": np.bool_}
        for name, field in self._asdict().items():
            fits = field.shape == (n_nodes, *shapes.get(name, ())) and field.dtype == types.get(name, np.float64)
            require_intact(fits and np.isfinite(field).all(), "the figures of its nodes")
        positive = (self.size > 0) & (self.weight > 0) & (self.squared_error >= 0) & (self.lowest <= self.highest)
        require_intact(positive.all(), "the figures of its nodes")


def blank_nodes(n_nodes: int, n_numeric: int, n_attributes: int) -> Nodes:
    models = np.zeros((n_nodes, n_numeric + 1)), np.ones(n_nodes, dtype=np.bool_), np.zeros((n_nodes, n_attributes))
    return Nodes._make((np.zeros(n_nodes, dtype=np.int64), *np.zeros((7, n_nodes)), *models))


def line_predictions(nodes: Nodes, at: int | Ints, values: Floats, numeric: Ints, rows: Ints) -> Floats:
    """By the line `at` one node, or at a node for each row."""
    predictions, at = np.empty(len(rows)), np.full(len(rows), at, dtype=np.int64)
    lines, fill_in, lowest, highest = map(read_only, (nodes.coefficients, nodes.fill_in, nodes.lowest, nodes.highest))
    _predict(values, numeric, at, read_only(rows), lines, fill_in, lowest, highest, predictions)
    return predictions


@routine
def evaluate_line(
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


@kernel
def _predict(
    values: Floats,
    numeric: Ints,
    at: Ints,
    rows: Ints,
    lines: Floats,
    fill_in: Floats,
    lowest: Floats,
    highest: Floats,
    out: Floats,
) -> None:
    start = 0
    for end in range(1, len(at) + 1):
        if end == len(at) or at[end] != at[start]:
            node, run, start = at[start], slice(start, end), end
            line, instead = lines[node], fill_in[node]
            evaluate_line(values, numeric, rows[run], line, instead, lowest[node], highest[node], out[run])
