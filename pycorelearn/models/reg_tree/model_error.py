"""MSEofModel and MAEofModel: the error that is left, negated, when each side of the best split gets a leaf model."""

import math
from collections.abc import Iterable, Iterator
from typing import ClassVar, NamedTuple

import numpy as np

from pycorelearn import plugins
from pycorelearn._jit import Floats, Ints, inlined, kernel, routine
from pycorelearn.estimators.regression.sample import ColumnBatch, NodeSample, RegressionEstimator, Scores
from pycorelearn.estimators.regression.settings import LeafKind, RegressionScoring
from pycorelearn.models.reg_tree.fitting import Fitter, FitWorkspace, fit_node, fit_workspace
from pycorelearn.models.reg_tree.leaves import Leaves
from pycorelearn.models.reg_tree.nodes import Nodes, blank_nodes
from pycorelearn.models.reg_tree.tried_splits import SplitTrial, most_splits, new_trial, try_columns
from pycorelearn.splitting.candidates import check_exhaustive_search
from pycorelearn.trees.fill_in import fill_in_values
from pycorelearn.trees.fractional import WeightedRows
from pycorelearn.trees.members import Members

# Rows fitted in one call, each times its cost: a few tenths of a second, after which Python can notice Ctrl-C.
_EFFORT_PER_CALL = 100_000_000
_SOLVES_PER_MDL_LINE = 25


class _Side(NamedTuple):
    """All that compiled code needs to fit one side of a split."""

    fitter: Fitter
    work: FitWorkspace
    node: Nodes
    squared: bool


@plugins.estimator("MSEofModel")
class ModelSquaredError(RegressionEstimator):
    squared: ClassVar[bool] = True

    def __init__(self, sample: NodeSample) -> None:
        super().__init__(sample)
        self._leaves = Leaves(sample.table, sample.ramps, sample.settings.leaves, sample.settings.threads)
        fitter = self._leaves.fitter
        if len(fitter.filled):
            fitter = self._for_gaps(fitter)
        node = blank_nodes(1, len(fitter.numeric), sample.table.n_attributes)
        self._side = _Side(fitter, fit_workspace(fitter, len(sample.rows)), node, self.squared)

    @classmethod
    def used_fields(cls, settings: RegressionScoring) -> set[str]:
        return {"min_side", "n_sampled_cuts", "max_exhaustive_levels"} | settings.leaves.used_fields()

    def score(self, batches: Iterable[ColumnBatch]) -> Scores:
        return Scores.joined(part for batch in batches for part in self._score_batch(*batch))

    def _for_gaps(self, fitter: Fitter) -> Fitter:
        """CORElearn fills in missing values with the node's means while it fits the lines of a split's sides."""
        sample = self.sample
        has_gaps = np.isnan(sample.attributes.values).any(axis=1)
        fitter = fitter._replace(filled=np.flatnonzero(has_gaps & ((fitter.n_levels == 0) | (not fitter.is_linear))))
        if not (fitter.is_linear and len(fitter.filled)):
            return fitter
        parent = WeightedRows(sample.node_rows, sample.node_weights, math.nan)
        return fitter._replace(parent_fill_in=fill_in_values(sample.table, parent))

    def _score_batch(self, values: Floats, n_levels: Ints) -> Iterator[Scores]:
        """Where fits take long, the search runs in Python, between them."""
        settings, most_levels = self.sample.settings, int(n_levels.max(initial=0))
        check_exhaustive_search(int(n_levels[n_levels <= settings.max_exhaustive_levels].max(initial=0)), "a column")
        trial = new_trial(self.sample, most_levels)
        per_call = _EFFORT_PER_CALL // (most_splits(trial, most_levels) * self._effort_of_a_split())
        for start in range(0, len(values), max(per_call, 1)):
            part = slice(start, start + max(per_call, 1))
            found = Scores(*np.full((2, len(values[part])), math.nan))
            if per_call and not settings.leaves.is_local:
                _try_compiled(self._side, trial, values[part], n_levels[part], *found)
            else:
                try_columns(ModelSquaredError._side_error, self, trial, values[part], n_levels[part], *found)
            yield found

    def _effort_of_a_split(self) -> int:
        fitter, n_rows, n_terms = self._side.fitter, len(self.sample.rows), len(self._side.fitter.numeric) + 1
        if not (fitter.is_linear and n_rows > n_terms):
            return n_rows * (4 if fitter.kind == LeafKind.MEDIAN else 1 + len(fitter.filled))
        n_solves = _SOLVES_PER_MDL_LINE if fitter.kind == LeafKind.MDL_LINE else 1
        return n_rows * n_terms * n_terms * n_solves

    def _side_error(self, rows: Ints, weights: Floats) -> float:
        return _weighted_error(self._leaves.fit(Members.joined([rows]), weights, self._side.fitter), self.squared)


@plugins.estimator("MAEofModel")
class ModelAbsoluteError(ModelSquaredError):
    squared = False


@inlined
def _weighted_error(node: Nodes, squared: bool) -> float:
    return node.weight[0] * (node.squared_error[0] if squared else node.absolute_error[0])


@routine
def _side_error(side: _Side, rows: Ints, weights: Floats) -> float:
    fit_node(side.fitter, rows, weights, side.work, side.node, 0)
    return _weighted_error(side.node, side.squared)


@kernel
def _try_compiled(side: _Side, trial: SplitTrial, values: Floats, n_levels: Ints, scores: Floats, cuts: Floats) -> None:
    try_columns(_side_error, side, trial, values, n_levels, scores, cuts)
