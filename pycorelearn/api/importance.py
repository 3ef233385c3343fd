"""Which columns a model relies on."""

from typing import Any

import pandas as pd

from pycorelearn.api.core_model import CoreModel, require_model
from pycorelearn.checks import integer
from pycorelearn.random.r_stream import checked_stream
from pycorelearn.trained.permutation import permutation_importances


def importance(
    model: CoreModel,
    data: Any = None,
    *,
    scoring: str | None = None,
    positive: Any = None,
    weights: Any = None,
    repeats: int = 5,
    seed: int | None = None,
) -> pd.DataFrame:
    """Permutation importance: how much worse the model predicts once a column's values are shuffled.

    Parameters
    ----------
    model : CoreModel
        Of any kind.
    data : table, optional
        Rows that the model was not fitted on, with their target. Without it, an `"rf"` or an `"rfAuto"` is judged on
        its out-of-bag rows.
    scoring : str, optional
        `"logloss"` (the default), `"auc"` or `"average_precision"`; in regression, `"mse"` (the default) or `"mae"`.
    positive : label, optional
        The class that `"auc"` and `"average_precision"` set against the rest. By default, average precision is for the
        model's positive class, and the AUC is the mean over all pairs of classes.
    weights : column name or sequence, optional
        How much each row of `data` counts. By default, the column that weighted the fit, if `data` has it.
    repeats : int, default 5
        How often each column is shuffled.
    seed : int, optional
        Draw as after `set_seed(seed)`, but leave the shared stream alone.

    Returns
    -------
    pandas.DataFrame
        A row for each column that the model uses, in the formula's order, with the `mean` and the `sd` of the loss in
        the score over the shuffles. Larger is more important, under every scoring.

    Examples
    --------
    >>> import pycorelearn as cl
    >>> train, test = cl.classDataGen(300, seed=1), cl.classDataGen(300, seed=2)
    >>> model = cl.CoreModel("class ~ .", train, seed=1)
    >>> list(cl.importance(model, test, scoring="auc", seed=1).columns)
    ['mean', 'sd']
    """
    trained, repeats = require_model(model, "importance").trained, integer(1, 100_000)("repeats", repeats)
    return permutation_importances(trained, data, weights, scoring, positive, repeats, checked_stream(seed))
