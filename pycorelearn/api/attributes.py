"""Ranking and discretizing attributes."""

from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd

from pycorelearn._jit import Floats
from pycorelearn.api.estimator_call import EstimatorCall
from pycorelearn.checks import BOOLEAN, integer, refuse
from pycorelearn.data.costs import encode_costs
from pycorelearn.data.encode import ColumnRules
from pycorelearn.data.frames import as_frame
from pycorelearn.data.table import Schema
from pycorelearn.errors import warn
from pycorelearn.estimators.counts import NO_SPLIT
from pycorelearn.plots.ranking import draw_ranking
from pycorelearn.random.r_stream import checked_stream
from pycorelearn.result import Result

_KEEPING_CONSTANTS = ColumnRules(drop_constant=False)


def attrEval(
    formula: Hashable,
    data: Any,
    estimator: str,
    costMatrix: Any = None,
    outputNumericSplits: bool = False,
    *,
    seed: int | None = None,
    **options: Any,
) -> Any:
    """Score each predictor for how much it says about the target. Higher is better.

    Args:
        formula: A formula such as `"y ~ . - id"`, or the label of the target column.
        data: A pandas or polars DataFrame, or a NumPy array.
        estimator: A name from `infoCore("attrEval")`, or for a numeric target from `infoCore("attrEvalReg")`.
        costMatrix: Costs by true class (rows) and predicted class (columns), for the estimators that weigh costs.
        outputNumericSplits: Also return the cut at which each numeric predictor was scored.
        seed: Draw as after `set_seed(seed)`, but leave the shared stream alone.
        **options: The estimator's options, such as `kNearestEqual`.

    Returns a Series in the formula's order, with NaN for a predictor that cannot be split. With `outputNumericSplits`,
    a Result with that Series as `attrEval`, and the cuts as `splitPointNum`.
    """
    call, with_cuts = EstimatorCall.checked(estimator, options), BOOLEAN("outputNumericSplits", outputNumericSplits)
    stream = checked_stream(seed)
    schema, table = call.encode(formula, as_frame(data), _KEEPING_CONSTANTS)
    call.warn_about(call.idle_fields(), estimator)
    call.warn_of_outliers(schema, table)
    if costMatrix is not None and (call.is_regression or not call.classification().estimation.uses_costs()):
        warn(f"costMatrix has no effect on {estimator}.")
    settings = call.regression() if call.is_regression else call.classification().estimation
    costs = encode_costs(None if call.is_regression else costMatrix, schema.classes)
    if not call.is_regression:
        settings.check_binary_evaluation(schema)
    scores, cuts = call.scorer(table, costs, stream).scores()
    cuts = cuts if settings.binary_numeric else np.full_like(cuts, np.nan)

    ranking = _by_predictor(scores, schema, estimator, numeric_only=False)
    if not with_cuts:
        return ranking
    return Result(attrEval=ranking, splitPointNum=_by_predictor(cuts, schema, "splitPointNum", numeric_only=True))


def _by_predictor(values: Floats, schema: Schema, name: str, *, numeric_only: bool) -> pd.Series:
    """The largest float, of either sign, is how the estimators say that there is no such value."""
    attributes = schema.attributes
    shown = [i for i, attribute in enumerate(attributes) if not (numeric_only and attribute.nominal)]
    shown.sort(key=lambda i: attributes[i].position)
    index = pd.Index([attributes[i].name for i in shown], tupleize_cols=False)
    return pd.Series(np.where(np.abs(values) == -NO_SPLIT, np.nan, values)[shown], index=index, name=name)


def plot_ranking(scores: pd.Series, top: int = 30, ax: Any = None) -> Any:
    """Draw the `top` best of the scores from `attrEval` as bars, and return the matplotlib Axes."""
    scores = scores["attrEval"] if isinstance(scores, Result) and "attrEval" in scores else scores
    if not (isinstance(scores, pd.Series) and scores.dtype.kind in "fiu" and len(scores)):
        refuse("scores", scores, "a Series of numbers, as attrEval returns")
    return draw_ranking(scores, integer(1)("top", top), ax)
