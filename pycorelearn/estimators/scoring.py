"""The options of scoring, and a registered estimator of counts made ready for the kernels to call."""

import functools
import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, Self

import numba
import numpy as np

from pycorelearn import plugins
from pycorelearn._jit import Floats, bounds_checked, first_class, read_only
from pycorelearn.binding import FromOption
from pycorelearn.data.table import Table
from pycorelearn.errors import PluginError
from pycorelearn.estimators import impurity
from pycorelearn.estimators.batches import MOST_CLASSES, with_batches
from pycorelearn.estimators.cost_sensitive import cost_dkm_gain, cost_gain_ratio
from pycorelearn.estimators.counts import ScoreContext
from pycorelearn.estimators.mdl import description_gain, tabulate_log2_factorials
from pycorelearn.estimators.uniform import uniform_entropy

Estimator = Callable[[Floats, ScoreContext], float]

# These have tables of their terms, which are quicker than batches.
_TABULATED = (impurity.information_gain, uniform_entropy, description_gain)
# These take logarithms, so that their scores in a batch are only near the true ones.
_ROUGH_IN_BATCHES = (impurity.gain_ratio, impurity.equal_entropy, cost_gain_ratio)
# To these, a class without rows is the same as none.
_BLIND_TO_ABSENT_CLASSES = (
    impurity.gain_ratio,
    impurity.gini_gain,
    impurity.accuracy_gain,
    impurity.dkm_gain,
    impurity.myopic_relief,
    impurity.equal_entropy,
    impurity.equal_gini,
    impurity.equal_dkm,
)


@dataclass(frozen=True)
class ScoringSettings:
    """The options of attribute scoring that classification and regression have in common."""

    n_evaluation_rows: Annotated[int, FromOption("attrEvaluationInstances")]  # 0 for all
    binary_evaluation: Annotated[bool, FromOption("binaryEvaluation")]
    binary_numeric: Annotated[bool, FromOption("binaryEvaluateNumericAttributes")]
    min_side: Annotated[float, FromOption("minNodeWeightEst")]
    n_sampled_cuts: Annotated[int, FromOption("discretizationSample")]  # 0 for all
    max_exhaustive_levels: Annotated[int, FromOption("maxValues4Exhaustive")]

    @property
    def n_scored_divisions(self) -> int:
        """The most two-way divisions by which a nominal attribute is scored; 0 without binary evaluation."""
        return max(self.n_sampled_cuts, 1) if self.binary_evaluation else 0


@dataclass(frozen=True, eq=False)
class Scoring:
    """An estimator with what it needs to know about one training table. Threads and processes may share it."""

    name: str
    function: Callable[..., float]
    context: ScoreContext

    @classmethod
    def prepare(cls, name: str, table: Table, costs: Floats, multiclass: int) -> Self:
        function = plugins.estimators.get(name)
        factorials = np.empty(table.n_rows + table.n_classes if function is description_gain else 0)
        if len(factorials):
            tabulate_log2_factorials(factorials)
        has_rows, scratch = table.class_counts() > 0, np.empty(table.n_classes)
        return cls(name, function, ScoreContext(costs, has_rows, multiclass, factorials, scratch, scratch))

    @property
    def batch_classes(self) -> int:
        """The most classes of a node whose cuts the compiled estimator can be given in batches."""
        n_classes = len(self.context.totals)
        # Costs below 0 can make shares so large that the last digits of their logarithms matter.
        has_wild_shares = self.function is cost_gain_ratio and (self.context.costs < 0).any()
        if not plugins.is_built_in(self.function) or self.function in _TABULATED or has_wild_shares:
            return 0
        return n_classes if n_classes <= MOST_CLASSES else 2 * (self.function in _BLIND_TO_ABSENT_CLASSES)

    @property
    def is_rough_in_batches(self) -> bool:
        return self.function in _ROUGH_IN_BATCHES

    def for_one_thread(self) -> tuple[Estimator, ScoreContext]:
        """The compiled estimator, and a context with scratch space of its own."""
        costs, has_rows, multiclass, factorials, scratch, *_ = self.context
        shared = read_only(costs), read_only(has_rows), multiclass, read_only(factorials)
        return compiled(self.name, self.function, max(self.batch_classes, 2)), ScoreContext(
            *shared, np.empty_like(scratch), np.empty_like(scratch)
        )


def weighs_costs(name: str) -> bool:
    """Whether the estimator may look at the cost matrix."""
    function = plugins.estimators.get(name)
    if plugins.is_built_in(function):
        return function in (cost_dkm_gain, cost_gain_ratio)
    return _takes_context(function)


@functools.cache
def compiled(name: str, function: Callable[..., float], batch_classes: int) -> Estimator:
    if plugins.is_built_in(function):
        return first_class(
            function if function in _TABULATED else with_batches(function, batch_classes), _signature(), trusted=True
        )
    try:
        return first_class(_with_context(function), _signature(), trusted=False)
    except Exception as error:
        reason = next((line for line in str(error).splitlines() if line and "nopython mode" not in line), "")
        raise PluginError(
            f"The estimator {name!r} must be a function from a table of counts to a number, in the Python that Numba "
            f"compiles: {reason}"
        ) from error


def _takes_context(function: Callable[..., float]) -> bool:
    parameters = inspect.signature(getattr(function, "py_func", function)).parameters.values()
    return sum(parameter.default is parameter.empty for parameter in parameters) == 2


def _with_context(function: Callable[..., float]) -> Estimator:
    """A plugin's function in the form that kernels call. It gets a copy, so it cannot spoil a search by writing."""
    checked = bounds_checked(function)
    if _takes_context(function):
        return lambda counts, context: checked(counts.copy(), context)
    return lambda counts, context: checked(counts.copy())


def _signature() -> Any:
    table, row = np.empty((1, 1)), np.empty(1)
    context = ScoreContext(read_only(table), read_only(row > 0), 1, read_only(row), row, row)
    return numba.float64(numba.typeof(table), numba.typeof(context))
