"""`discretize`, which finds the cuts that turn numeric columns into intervals."""

from collections.abc import Hashable
from dataclasses import replace
from typing import Any, Unpack

import numpy as np
import pandas as pd

from pycorelearn._jit import Floats, Ints
from pycorelearn._jobs import progress
from pycorelearn.api.estimator_call import EstimatorCall
from pycorelearn.checks import Check, choose, integer, refuse
from pycorelearn.data.columns import Kind, kind_of
from pycorelearn.data.costs import uniform_costs
from pycorelearn.data.encode import ColumnRules, target_of
from pycorelearn.data.frames import as_frame
from pycorelearn.data.table import Table
from pycorelearn.errors import listing, warn
from pycorelearn.estimators.binning import equal_frequency_cuts, equal_width_cuts
from pycorelearn.estimators.sampling import evaluation_sample
from pycorelearn.options.keywords import DiscretizationOptions
from pycorelearn.options.resolve import warn_idle
from pycorelearn.options.table import OPTIONS
from pycorelearn.random.r_stream import Stream, checked_stream

MAX_BINS = 1_000_000

_METHODS = ("greedy", "equalFrequency", "equalWidth")
_RULES = ColumnRules(
    drop_empty=False, drop_constant=False, nominal_kinds=(Kind.NOMINAL, Kind.ORDERED), date_units_per_day=1.0
)
_TWO_OR_MORE = integer(2, MAX_BINS)
_LIMIT = Check(f"0 or {_TWO_OR_MORE.describe}", lambda value: 0 if value == 0 else _TWO_OR_MORE.convert(value))
_NOT_FOR_GREEDY_CUTS = {"min_side", "binary_numeric"}


def discretize(
    formula: Hashable,
    data: Any,
    method: str = "greedy",
    estimator: str | None = None,
    discretizationLookahead: int = 3,
    discretizationSample: int = 0,
    maxBins: Any = 0,
    equalDiscBins: Any = 4,
    *,
    seed: int | None = None,
    **options: Unpack[DiscretizationOptions],
) -> dict[Hashable, Floats]:
    """Find cuts that turn each numeric predictor into a few intervals.

    Parameters
    ----------
    formula : str or column label
        What to predict from what: `"y ~ ."` predicts the column `y` from all others, and `"y ~ . - id"` leaves `id`
        out. The label of the target column alone will do too.
    data : DataFrame or array
        The training rows, from pandas, polars or NumPy. Text, categories and missing values need no preparing.
    method : {"greedy", "equalFrequency", "equalWidth"}
        The cuts that say most about the target, or bins of equally many rows, or of equal width.
    estimator : str, optional
        What the greedy method maximises: by default ReliefFexpRank, or RReliefFexpRank for a numeric target.
    discretizationLookahead : int
        How many worse steps the greedy method takes before it stops.
    discretizationSample : int
        How many cuts it samples as candidates; 0 takes all.
    maxBins : int or sequence of int
        The most bins that it may make; 0 sets no limit. A sequence is recycled over the numeric predictors.
    equalDiscBins : int or sequence of int
        The number of bins of the other two methods, or a sequence likewise.
    seed : int, optional
        Makes the result repeatable: it draws as after `set_seed(seed)`, but leaves the shared stream alone.
    **options
        The estimator's options.

    Returns
    -------
    dict
        An array of ascending cuts for each numeric predictor, by name, for `applyDiscretization`.

    Examples
    --------
    >>> import pycorelearn as cl
    >>> data = cl.example_data()
    >>> cl.discretize("outcome ~ age_months", data, method="equalFrequency")
    {'age_months': array([19.5, 37.5, 59.5])}
    """
    method, frame, stream = choose("method", method, _METHODS), as_frame(data), checked_stream(seed)
    call = EstimatorCall.checked(_default_estimator(formula, frame) if estimator is None else estimator, options)
    lookahead = OPTIONS["discretizationLookahead"].check("discretizationLookahead", discretizationLookahead)
    n_sampled = OPTIONS["discretizationSample"].check("discretizationSample", discretizationSample)
    limits, sizes = _bin_counts("maxBins", maxBins, _LIMIT), _bin_counts("equalDiscBins", equalDiscBins, _TWO_OR_MORE)
    if method == "greedy":
        # In regression, binary evaluation scores each discretization by its two-way splits.
        idle = _NOT_FOR_GREEDY_CUTS | (set() if call.is_regression else {"binary_evaluation"})
        call.warn_about(call.idle_fields() | idle, f"discretizing by {call.estimator}")
        changed = {"equalDiscBins": sizes != [4]}
    else:
        warn_idle([name for name in call.options if name not in ("attrEvaluationInstances", "maxThreads")], method)
        changed = {"estimator": estimator is not None, "maxBins": limits != [0]}
        changed |= {"discretizationLookahead": lookahead != 3, "discretizationSample": n_sampled != 0}
    warn_idle([name for name, is_changed in changed.items() if is_changed], f"the {method} method")

    schema, table = call.encode(formula, frame, _RULES)
    if method == "greedy":
        call.warn_of_outliers(schema, table)
    varying = np.fmin.reduce(table.values, axis=1) < np.fmax.reduce(table.values, axis=1)
    names = [attribute.name for attribute in schema.attributes]
    if uncut := [names[i] for i in np.flatnonzero(~varying & (table.n_levels == 0))]:
        warn(f"Columns with fewer than two values get no cuts: {listing(uncut)}.")
    cut_names = [names[i] for i in np.flatnonzero(varying & (table.n_levels == 0))]
    table = replace(table, values=table.values[varying], n_levels=table.n_levels[varying])
    if not cut_names:
        cuts = []
    elif method == "greedy":
        call = replace(call, options=call.options | {"discretizationSample": n_sampled})
        cuts = _greedy_cuts(call, table, np.resize(limits, len(cut_names)), lookahead, stream)
    else:
        sample = evaluation_sample(stream, table.n_rows, call.options.get("attrEvaluationInstances", 0))
        cut = equal_frequency_cuts if method == "equalFrequency" else equal_width_cuts
        columns = table.values[table.n_levels == 0][:, sample]
        cuts = list(map(cut, columns, np.resize(sizes, len(cut_names)).tolist()))
    return dict(zip(cut_names, map(np.unique, cuts), strict=True)) | {name: np.empty(0) for name in uncut}


def _default_estimator(formula: Hashable, frame: pd.DataFrame) -> str:
    return "RReliefFexpRank" if kind_of(target_of(formula, frame)) is Kind.NUMERIC else "ReliefFexpRank"


def _bin_counts(name: str, value: Any, check: Check) -> list[int]:
    listed = isinstance(value, list | tuple | range) or np.ndim(value) == 1
    counts = list(value) if listed else [value]
    if not counts or not all(map(np.isscalar, counts)):
        refuse(name, value, f"{check.describe}, or a sequence of such")
    return [check(name, count) for count in counts]


def _greedy_cuts(call: EstimatorCall, table: Table, limits: Ints, lookahead: int, stream: Stream) -> list[Floats]:
    """For each numeric attribute."""
    node, numeric = call.scorer(table, uniform_costs(table.n_classes), stream), np.flatnonzero(table.n_levels == 0)
    columns = progress(zip(numeric.tolist(), limits, strict=True), total=len(numeric), unit="columns")
    return [node.greedy_cuts(attribute, lookahead, limit) for attribute, limit in columns]
