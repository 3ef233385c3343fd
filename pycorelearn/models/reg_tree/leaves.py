"""The eight kinds of leaf: fitting them to sets of rows, and predicting with them."""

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
from pycorelearn.models.reg_tree.fitting import Fitter, fit_nodes, fit_workspace
from pycorelearn.models.reg_tree.nodes import Nodes, blank_nodes, line_predictions
from pycorelearn.neighbours.differences import Ramps
from pycorelearn.trees import nearest
from pycorelearn.trees.blending import node_by_node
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

    @cached_property
    def fitter(self) -> Fitter:
        table, settings = self.table, self.settings
        if settings.is_linear:
            self._check_size_of_values()
        data = table.values, table.target, table.n_levels, self.numeric
        precisions = float(settings.mdl_model_precision), float(settings.mdl_error_precision)
        filled = np.arange(table.n_attributes if settings.kind > LeafKind.MEDIAN else 0)
        return Fitter(*data, int(settings.kind), settings.is_linear, *precisions, filled, np.empty(0))

    def fit(self, members: Members, weights: Floats, fitter: Fitter | None = None) -> Nodes:
        """A model for each part of `members`, whose rows have these weights."""
        fitter, starts = fitter or self.fitter, read_only(members.starts)
        nodes = blank_nodes(len(starts) - 1, len(self.numeric), self.table.n_attributes)
        work = fit_workspace(fitter, int((starts[1:] - starts[:-1]).max(initial=0)))
        # Writable, like the rows of tried splits, so that the lines are compiled for one type of array.
        fit_nodes(fitter, np.array(members.rows), np.array(weights), starts, work, nodes)
        if not np.isfinite(nodes.coefficients).all():
            raise DataError("Linear leaves cannot be fitted to columns in such small units; rescale the columns.")
        if self.settings.is_local:
            self._measure_local_errors(nodes, members)
        return nodes

    def predict(self, nodes: Nodes, members: Members, values: Floats, at: int | Ints, rows: Ints) -> Floats:
        """For these rows of `values`, `at` one node or at a node each, and within the range of that node's targets."""
        if not self.settings.is_local:
            return line_predictions(nodes, at, values, self.numeric, rows)
        at_node = partial(self._predict_locally, nodes, members, values)
        return at_node(at, rows) if isinstance(at, int) else node_by_node(at_node)(at, rows)

    def errors(self, nodes: Nodes, members: Members, at: int | Ints, rows: Ints) -> Floats:
        """By how much the models fall short of the targets of these training rows."""
        return self.table.target[rows] - self.predict(nodes, members, self.table.values, at, rows)

    def _predict_locally(self, nodes: Nodes, members: Members, values: Floats, node: int, rows: Ints) -> Floats:
        area = nearest.Neighbourhood(self.table.values, members.of(node), nodes.fill_in[node], self.ramps)
        new, rule = values.take(rows, axis=1), self._local_rule(nodes, node)
        predictions = area.predict(new, self.settings.n_neighbours, rule, self.threads)
        return np.fmin(np.fmax(predictions, nodes.lowest[node]), nodes.highest[node])

    def _check_size_of_values(self) -> None:
        table, ramps = self.table, self.ramps
        too_large = (ramps.span + np.abs(ramps.low) > LARGEST_VALUE * np.minimum(ramps.scale, 1)).any()
        if too_large and table.n_rows > len(self.numeric) + 1 and table.target.min() < table.target.max():
            raise DataError(f"Linear leaves cannot be fitted to values beyond {LARGEST_VALUE:g}; rescale the columns.")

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
