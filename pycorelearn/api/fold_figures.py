"""From the predictions in each fold of a cross-validation to its figures."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from pycorelearn._jit import Floats
from pycorelearn.api.folds import gatherFromList
from pycorelearn.api.model_eval import modelEval
from pycorelearn.errors import warn
from pycorelearn.result import CrossValidation, Result

# On one row these lose their meaning: kappa can only be 0, and the root of a mean square is an absolute error.
_NEED_SEVERAL_ROWS = ["kappa", "Fmeasure", "MSE", "RMSE", "RMAE"]


class Fold(NamedTuple):
    """The measures of one fold and its rows. In regression, these count from the mean of the fold's training rows."""

    measures: Result
    truth: pd.Series
    predicted: pd.Series
    probabilities: pd.DataFrame | None = None
    weights: Floats | None = None


def figures_of(folds: Sequence[Fold], positive: Hashable) -> CrossValidation:
    """Average each measure over the folds that define it. If none does, take it from all predictions together."""
    by_measure, pooled = gatherFromList([fold.measures for fold in folds]), _pooled(folds, positive)
    if all(len(fold.truth) == 1 for fold in folds):
        by_measure.update({name: np.full(len(folds), np.nan) for name in _NEED_SEVERAL_ROWS if name in by_measure})
    numbers = pd.DataFrame({name: values for name, values in by_measure.items() if isinstance(values, np.ndarray)})
    used = numbers.count()
    averages = numbers.mean().fillna({name: pooled[name] for name in used.index[used == 0]})
    _warn_of_undefined(used, averages, len(folds))
    of_classes = {name: pooled[name] for name in ("positive", "byClass") if name in pooled}
    return CrossValidation(avgs=averages, stds=numbers.std(), evalList=by_measure, folds_used=used, **of_classes)


def _pooled(folds: Sequence[Fold], positive: Hashable) -> Result:
    truth = pd.concat([fold.truth for fold in folds], ignore_index=True)
    predicted = np.concatenate([fold.predicted.to_numpy(dtype=object) for fold in folds])
    weights = None if folds[0].weights is None else np.concatenate([fold.weights for fold in folds])
    if folds[0].probabilities is None:
        return modelEval(None, truth, predicted.astype(float), avgTrainPrediction=0, weights=weights)
    # A class that a fold's training rows lack has no column there.
    probabilities = pd.concat([fold.probabilities for fold in folds], ignore_index=True).fillna(0.0)
    return modelEval(
        None, truth, pd.Categorical(predicted, dtype=truth.dtype), probabilities, positive=positive, weights=weights
    )


def _warn_of_undefined(used: pd.Series, averages: pd.Series, n_folds: int) -> None:
    by_outcome: dict[str, list[str]] = {}
    for name, count in used[used < n_folds].to_dict().items():
        if count:
            outcome = f"Averaged over {count:,} of the {n_folds:,} folds"
        else:
            outcome = "Undefined over all folds too" if np.isnan(averages[str(name)]) else "From the pooled predictions"
        by_outcome.setdefault(outcome, []).append(str(name))
    if by_outcome:
        parts = " ".join(f"{outcome}: {', '.join(names)}." for outcome, names in by_outcome.items())
        warn(
            f"Folds in which a measure is undefined, as when a class is absent or not predicted, are left out. {parts}"
        )
