"""The eight kinds of leaf: fitting them to sets of rows, and predicting with them."""

import itertools
import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from pycorelearn._jit import Floats, Ints, read_only
from pycorelearn.data.table import Table
from pycorelearn.errors import DataError
from pycorelearn.estimators.regression.sample import LARGEST_VALUE
from pycorelearn.estimators.regression.settings import LeafKind, LeafSettings
from pycorelearn.models.reg_tree import local
from pycorelearn.models.reg_tree.lines import fit_lines
from pycorelearn.models.reg_tree.mdl_lines import shorten_description
from pycorelearn.models.reg_tree.nodes import Nodes, line_predictions, mean_nodes, measure_line_errors
from pycorelearn.neighbours.differences import Ramps
from pycorelearn.trees import nearest
from pycorelearn.trees.fill_in import fill_in_values
from pycorelearn.trees.fractional import WeightedRows
from pycorelearn.trees.members import Members


def local_kind(kind: LeafKind, n_rows: int, n_terms: int) -> LeafKind:
    """Where the rows are too few for a line, a weighted mean stands in."""
    return LeafKind.KERNEL if kind is LeafKind.LOCAL_LINE and n_rows <= n_terms else kind


@dataclass(frozen=True, eq=False)
class Leaves:
    """One kind of leaf on one training table."""

    table: Table
    ramps: Ramps
    settings: LeafSettings
    threads: int

    @cached_property
    def numeric(self) -> Ints:
        return read_only(np.flatnonzero(self.table.n_levels == 0))

    def fit(self, members: Members, weights: Floats, parent: WeightedRows | None = None) -> Nodes:
        """A model for each part of `members`, whose rows have these weights.

        Parts that are only tried out, as splits of a node, name that node as their `parent`. CORElearn fills in missing
        values with the parent's means while it fits their lines.
        """
        table, kind, weights = self.table, self.settings.kind, read_only(weights)
        parts = itertools.starmap(slice, itertools.pairwise(members.starts.tolist()))
        nodes = mean_nodes(table.target, members.rows, weights, members.starts, table.n_levels)
        if kind > LeafKind.MEDIAN and (parent is None or self._has_gaps):
            weighted = (WeightedRows(members.rows[part], weights[part], math.nan) for part in parts)
            nodes.fill_in[:] = [fill_in_values(table, each) for each in weighted]
        if self.settings.is_local:
            self._measure_local_errors(nodes, members)
            return nodes
        if kind is LeafKind.MEDIAN:
            nodes.coefficients[:, -1] = [_upper_median(table.target[members.rows[part]]) for part in parts]
        elif self.settings.is_linear:
            self._fit_lines(nodes, members, parent)
        measure_line_errors(table.values, table.target, self.numeric, *members, nodes)
        return nodes

    def predict(self, nodes: Nodes, members: Members, node: int, values: Floats, rows: Ints) -> Floats:
        """A node's predictions for these rows of `values`, kept within the range of its own targets."""
        if not self.settings.is_local:
            return line_predictions(nodes, node, values, self.numeric, rows)
        area = nearest.Neighbourhood(self.table.values, members.of(node), nodes.fill_in[node], self.ramps)
        new, rule = values.take(rows, axis=1), self._local_rule(nodes, node)
        predictions = area.predict(new, self.settings.n_neighbours, rule, self.threads)
        return np.fmin(np.fmax(predictions, nodes.lowest[node]), nodes.highest[node])

    def errors(self, nodes: Nodes, members: Members, node: int, rows: Ints) -> Floats:
        """By how much a node's model falls short of the targets of these training rows."""
        return self.table.target[rows] - self.predict(nodes, members, node, self.table.values, rows)

    @cached_property
    def _has_gaps(self) -> bool:
        return bool(np.isnan(self.table.values).any())

    def _fit_lines(self, nodes: Nodes, members: Members, parent: WeightedRows | None) -> None:
        """Nodes with too few rows, or with only one value of the target, keep their means."""
        wanted = np.flatnonzero((nodes.size > len(self.numeric) + 1) & (nodes.lowest < nodes.highest))
        if not len(wanted):
            return
        if (self.ramps.span + np.abs(self.ramps.low) > LARGEST_VALUE * self.ramps.scale.clip(max=1)).any():
            raise DataError(f"Linear leaves cannot be fitted to values beyond {LARGEST_VALUE:g}; rescale the columns.")
        data, fill_in = (self.table.values, self.table.target, self.numeric), nodes.fill_in
        if parent is not None and self._has_gaps:
            fill_in = np.tile(fill_in_values(self.table, parent), (len(fill_in), 1))
        simplify = self.settings.kind is LeafKind.M5_LINE
        fit_lines(*data, *members, wanted, fill_in, nodes.fill_in, simplify, nodes.coefficients, nodes.has_intercept)
        if self.settings.kind is LeafKind.MDL_LINE:
            precisions = self.settings.mdl_model_precision, self.settings.mdl_error_precision
            for node in wanted:
                shorten_description(*data, members.of(int(node)), fill_in[node], *precisions, nodes.coefficients[node])

    def _measure_local_errors(self, nodes: Nodes, members: Members) -> None:
        for node, size in enumerate(nodes.size):
            errors = self.errors(nodes, members, node, members.of(node))
            nodes.squared_error[node] = np.cumsum(errors * errors)[-1] / size
            nodes.absolute_error[node] = np.cumsum(np.abs(errors))[-1] / size

    def _local_rule(self, nodes: Nodes, node: int) -> Callable[[nearest.NeighbourBlock], Floats]:
        kind = local_kind(self.settings.kind, nodes.size[node], len(self.numeric) + 1)
        target, width = self.table.target, self.settings.kernel_width
        if kind is LeafKind.NEIGHBOURS:
            return partial(local.plain_mean, target)
        if kind is LeafKind.KERNEL:
            return partial(local.kernel_mean, target, width)
        return partial(local.local_line, self.table.values, target, nodes.fill_in[node], self.ramps, width)


def _upper_median(values: Floats) -> float:
    values.partition(len(values) // 2)
    return values[len(values) // 2]
