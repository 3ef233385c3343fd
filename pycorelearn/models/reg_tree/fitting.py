"""Fitting a node's constant or line and measuring its errors, for the nodes of a tree and for splits that are tried."""

import math
from typing import NamedTuple

import numpy as np

from pycorelearn._jit import Floats, Ints, inlined, kernel, routine
from pycorelearn.estimators.quicksort import select
from pycorelearn.estimators.regression.settings import LeafKind
from pycorelearn.estimators.regression.variance import safe_origin
from pycorelearn.models.reg_tree.lines import LineWorkspace, drop_terms, fit_line, gather, line_workspace
from pycorelearn.models.reg_tree.mdl_lines import shorten_description
from pycorelearn.models.reg_tree.nodes import Nodes, evaluate_line
from pycorelearn.trees.fill_in import fill_in_value

_MEDIAN, _MDL_LINE, _M5_LINE = int(LeafKind.MEDIAN), int(LeafKind.MDL_LINE), int(LeafKind.M5_LINE)


class Fitter(NamedTuple):
    """One kind of leaf on one table. A local model gets a mean here."""

    values: Floats
    target: Floats
    n_levels: Ints
    numeric: Ints
    kind: int
    is_linear: bool
    model_precision: float
    error_precision: float
    filled: Ints  # the attributes for which a node needs a fill-in
    parent_fill_in: Floats  # [attribute]: if it is not empty, lines are fitted with it, and only tried with their own


class FitWorkspace(NamedTuple):
    targets: Floats  # [row]
    predictions: Floats  # [row]
    first_rows: Ints  # 0, 1, 2, ...
    places: Ints  # for `select`
    level_counts: Floats
    line: LineWorkspace


def fit_workspace(fitter: Fitter, n_rows: int) -> FitWorkspace:
    """For nodes of up to so many rows."""
    n_terms = len(fitter.numeric) + 1 if fitter.is_linear and n_rows > len(fitter.numeric) + 1 else 0
    line = line_workspace(n_rows, n_terms, n_terms + n_rows * (fitter.kind == _MDL_LINE))
    places, counts = np.empty((3, n_rows + 1), dtype=np.int64), np.empty(fitter.n_levels.max(initial=0))
    return FitWorkspace(np.empty(n_rows), np.empty(n_rows), np.arange(n_rows), places, counts, line)


@kernel
def fit_nodes(fitter: Fitter, rows: Ints, weights: Floats, starts: Ints, work: FitWorkspace, nodes: Nodes) -> None:
    """Each node has the rows between two `starts`."""
    for node in range(len(starts) - 1):
        start, end = starts[node], starts[node + 1]
        fit_node(fitter, rows[start:end], weights[start:end], work, nodes, node)


@routine
def fit_node(fitter: Fitter, rows: Ints, weights: Floats, work: FitWorkspace, nodes: Nodes, node: int) -> None:
    """With too few rows for a line, or with only one value of the target, a node keeps its mean."""
    targets, predictions = work.targets[: len(rows)], work.predictions[: len(rows)]
    line, fill_in, terms = nodes.coefficients[node], nodes.fill_in[node], fitter.numeric[:0]
    _describe(fitter.target, rows, weights, targets, nodes, node)
    line[-1], lowest, highest = nodes.mean[node], nodes.lowest[node], nodes.highest[node]
    for attribute in fitter.filled:
        counts = work.level_counts[: fitter.n_levels[attribute]]
        fill_in[attribute] = fill_in_value(fitter.values[attribute], work.first_rows, weights, counts)
    if fitter.kind == _MEDIAN:
        for i in range(len(rows)):
            predictions[i] = targets[i]
        line[-1] = select(predictions, len(rows) // 2, work.places)
    elif fitter.is_linear and len(rows) > len(line) and lowest < highest:
        nodes.has_intercept[node], terms = _fit_line(fitter, rows, fill_in, work.line, line), fitter.numeric
    evaluate_line(fitter.values, terms, rows, line, fill_in, lowest, highest, predictions)
    squared = absolute = 0.0
    for i in range(len(rows)):
        error = targets[i] - predictions[i]
        squared, absolute = squared + error * error, absolute + abs(error)
    nodes.squared_error[node], nodes.absolute_error[node] = squared / len(rows), absolute / len(rows)


@inlined
def _describe(target: Floats, rows: Ints, weights: Floats, targets: Floats, nodes: Nodes, node: int) -> None:
    """Also gathers the node's `targets`."""
    lowest, highest = math.inf, -math.inf
    for i in range(len(rows)):
        targets[i] = value = target[np.uint64(rows[i])]
        lowest, highest = min(lowest, value), max(highest, value)
    origin = safe_origin(lowest, highest)
    weight = summed = shifted = squares = 0.0
    for i in range(len(rows)):
        value = targets[i] - origin
        weight, summed = weight + weights[i], summed + weights[i] * targets[i]
        shifted, squares = shifted + weights[i] * value, squares + weights[i] * value * value
    nodes.size[node], nodes.weight[node], nodes.mean[node] = len(rows), weight, summed / weight
    nodes.deviation[node] = math.sqrt(max(squares / weight - (shifted / weight) * (shifted / weight), 0.0))
    nodes.lowest[node], nodes.highest[node] = lowest, highest


@routine
def _fit_line(fitter: Fitter, rows: Ints, fill_in: Floats, work: LineWorkspace, line: Floats) -> bool:
    """Returns whether the line has an intercept."""
    design, fitting_fill_in = work.design[: len(rows)], fitter.parent_fill_in if len(fitter.parent_fill_in) else fill_in
    gather(fitter.values, fitter.target, fitter.numeric, rows, fitting_fill_in, design)
    fit_line(design, work, line)
    if fitter.kind == _M5_LINE:
        gather(fitter.values, fitter.target, fitter.numeric, rows, fill_in, design)
        return drop_terms(design, work, line)
    if fitter.kind == _MDL_LINE:
        gather(fitter.values, fitter.target, fitter.numeric, rows, fitting_fill_in, design)
        shorten_description(design, fitter.model_precision, fitter.error_precision, work, line)
    return True
