"""Ranking and discretizing attributes."""

from collections.abc import Hashable
from typing import Any, Literal, Unpack, overload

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
from pycorelearn.options.keywords import ScoringOptions
from pycorelearn.plots.ranking import draw_ranking
from pycorelearn.random.r_stream import checked_stream
from pycorelearn.result import Result, ScoresAndCuts

_KEEPING_CONSTANTS = ColumnRules(drop_constant=False)


# fmt: off
@overload
def attrEval(formula: Hashable, data: Any, estimator: str, costMatrix: Any = None,
             outputNumericSplits: Literal[False] = False, *, seed: int | None = None,
             **options: Unpack[ScoringOptions]) -> pd.Series: ...
@overload
def attrEval(formula: Hashable, data: Any, estimator: str, costMatrix: Any = None,
             outputNumericSplits: Literal[True] = True, *, seed: int | None = None,
             **options: Unpack[ScoringOptions]) -> ScoresAndCuts: ...
@overload
def attrEval(formula: Hashable, data: Any, estimator: str, costMatrix: Any = None, outputNumericSplits: bool = False,
             *, seed: int | None = None, **options: Unpack[ScoringOptions]) -> Any: ...
# fmt: on
def attrEval(
    formula: Hashable,
    data: Any,
    estimator: str,
    costMatrix: Any = None,
    outputNumericSplits: bool = False,
    *,
    seed: int | None = None,
    **options: Unpack[ScoringOptions],
) -> Any:
    """Score each predictor for how much it says about the target. Higher is better.

    Parameters
    ----------
    formula : str or column label
        What to predict from what: `"y ~ ."` predicts the column `y` from all others, and `"y ~ . - id"` leaves `id`
        out. The label of the target column alone will do too.
    data : DataFrame or array
        The training rows, from pandas, polars or NumPy. Text, categories and missing values need no preparing.
    estimator : str
        The measure: a name from `infoCore("attrEval")`, or for a numeric target from `infoCore("attrEvalReg")`.
        `"UniformInf"` and `"DistHellinger"` are not swayed by a class being rare. `"ReliefFexpRank"` also finds columns
        that matter only together.
    costMatrix : array or DataFrame, optional
        The cost of each mistake, by true class (rows) and predicted class (columns), for the estimators that weigh
        costs.
    outputNumericSplits : bool
        Also return the cut at which each numeric predictor was scored.
    seed : int, optional
        Makes the result repeatable: it draws as after `set_seed(seed)`, but leaves the shared stream alone.
    **options
        The estimator's options, such as `kNearestEqual`.

    Returns
    -------
    Series or ScoresAndCuts
        The scores in the formula's order, with NaN for a predictor that cannot be split. With `outputNumericSplits`,
        that Series as `attrEval`, and the cuts as `splitPointNum`.

    Examples
    --------
    >>> import pycorelearn as cl
    >>> data = cl.example_data()
    >>> cl.attrEval("outcome ~ .", data, "UniformInf").nlargest(2).round(3).to_dict()
    {'central_histology': 0.081, 'local_histology': 0.054}
    """
    call, with_cuts = EstimatorCall.checked(estimator, options), BOOLEAN("outputNumericSplits", outputNumericSplits)
    stream = checked_stream(seed)
    schema, table = call.encode(formula, as_frame(data), _KEEPING_CONSTANTS)
    call.warn_about(call.idle_fields(), estimator)
    call.warn_of_outliers(schema, table)
    if costMatrix is not None and (call.is_regression or not call.classification.estimation.uses_costs()):
        warn(f"costMatrix has no effect on {estimator}.")
    settings = call.regression if call.is_regression else call.classification.estimation
    costs = encode_costs(None if call.is_regression else costMatrix, schema.classes)
    if not call.is_regression:
        settings.check_binary_evaluation(schema)
    scores, cuts = call.scorer(table, costs, stream).scores()
    cuts = cuts if settings.binary_numeric else np.full_like(cuts, np.nan)

    ranking = _by_predictor(scores, schema, estimator, numeric_only=False)
    if not with_cuts:
        return ranking
    return ScoresAndCuts(
        attrEval=ranking, splitPointNum=_by_predictor(cuts, schema, "splitPointNum", numeric_only=True)
    )


def _by_predictor(values: Floats, schema: Schema, name: str, *, numeric_only: bool) -> pd.Series:
    """The largest float, of either sign, is how the estimators say that there is no such value."""
    attributes = schema.attributes
    shown = [i for i, attribute in enumerate(attributes) if not (numeric_only and attribute.nominal)]
    shown.sort(key=lambda i: attributes[i].position)
    index = pd.Index([attributes[i].name for i in shown], tupleize_cols=False)
    return pd.Series(np.where(np.abs(values) == -NO_SPLIT, np.nan, values)[shown], index=index, name=name, copy=False)


def plot_ranking(scores: pd.Series, top: int = 30, ax: Any = None) -> Any:
    """Draw the best scores from `attrEval` as bars. It needs the extra `[plot]`.

    Parameters
    ----------
    scores : Series
        A number for each predictor.
    top : int
        The most bars to draw.
    ax : matplotlib Axes, optional
        Where to draw; by default in a new figure.

    Returns
    -------
    matplotlib Axes
        Save the picture with `ax.figure.savefig(path)`.

    Examples
    --------
    >>> import pycorelearn as cl
    >>> data = cl.example_data()
    >>> ax = cl.plot_ranking(cl.attrEval("outcome ~ .", data, "UniformInf"), top=3)
    """
    scores = scores["attrEval"] if isinstance(scores, Result) and "attrEval" in scores else scores
    if not (isinstance(scores, pd.Series) and scores.dtype.kind in "fiu" and len(scores)):
        refuse("scores", scores, "a Series of numbers, as attrEval returns")
    return draw_ranking(scores, integer(1)("top", top), ax)
