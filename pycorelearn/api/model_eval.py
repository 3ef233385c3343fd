"""`modelEval`: how good a set of predictions is."""

from typing import Any

import numpy as np
import pandas as pd

from pycorelearn._jit import Floats
from pycorelearn.api.core_model import CoreModel, require_model
from pycorelearn.api.predictions import ClassPredictions, check_same_rows, match_predictions
from pycorelearn.api.result import Result
from pycorelearn.checks import number
from pycorelearn.data.costs import class_positions, encode_costs, finite_floats
from pycorelearn.data.frames import as_series
from pycorelearn.data.target import encode_response
from pycorelearn.errors import DataError, warn
from pycorelearn.evaluation import classification as measures
from pycorelearn.evaluation.regression import regression_errors
from pycorelearn.models.contract import cheapest_classes
from pycorelearn.options.resolve import warn_idle

_BETA, _ANY_NUMBER = number(0, 1e100), number(-1e308)


def modelEval(
    model: CoreModel | None = None,
    correctClass: Any = None,
    predictedClass: Any = None,
    predictedProb: Any = None,
    costMatrix: Any = None,
    priorClProb: Any = None,
    avgTrainPrediction: float | None = None,
    beta: float = 1,
) -> Result:
    """Measure predictions against the truth.

    Labels and the columns of `predictedProb` are matched by name. Without `predictedClass`, each row gets the class
    with the least expected cost. The first class is the positive one. The priors for `informationScore` are
    `priorClProb`, or else the model's, or else the shares in `correctClass`.

    With a regression model, or with `avgTrainPrediction` and no model, the result has R's four errors: `MSE`, which is
    the *root* of the mean square, `MAE`, and `RMSE` and `RMAE`, which are the squared and the absolute error *relative*
    to always predicting `avgTrainPrediction` (by default the model's).
    """
    if model is not None:
        require_model(model, "modelEval")
    if model.fitted.regression if model else avgTrainPrediction is not None:
        for_classes = {"predictedProb": predictedProb, "costMatrix": costMatrix, "priorClProb": priorClProb}
        idle = [name for name, value in for_classes.items() if value is not None]
        warn_idle(idle + ["beta"] * (_BETA("beta", beta) != 1), "regression")
        baseline = model.avgTrainPrediction if model and avgTrainPrediction is None else avgTrainPrediction
        return _regression_measures(correctClass, predictedClass, _ANY_NUMBER("avgTrainPrediction", baseline))
    if avgTrainPrediction is not None:
        warn_idle(["avgTrainPrediction"], "classification")
    given = match_predictions(model.classes if model else (), correctClass, predictedClass, predictedProb)
    costs = encode_costs(costMatrix, given.classes)
    return _classification_measures(given, costs, _priors(given, model, priorClProb), _BETA("beta", beta))


def _regression_measures(correct: Any, predicted: Any, baseline: float) -> Result:
    given = {"correctClass": correct, "predictedClass": predicted}
    true, estimates = (_numbers(values, name) for name, values in given.items())
    check_same_rows(given)
    known = ~np.isnan(true)
    if not known.any():
        raise DataError("correctClass is missing in every row.")
    if unanswered := np.count_nonzero(np.isnan(estimates[known])):
        raise DataError(f"predictedClass is missing in {unanswered:,} of its {len(true):,} rows.")
    if not known.all():
        warn(f"correctClass is missing in {np.count_nonzero(~known):,} of {len(true):,} rows, which are left out.")
    errors = regression_errors(true[known], estimates[known], baseline)
    return Result(zip(("MSE", "RMSE", "MAE", "RMAE"), errors, strict=True))


def _numbers(values: Any, name: str) -> Floats:
    column = as_series(values, name)
    return np.full(len(column), np.nan) if column.isna().all() else encode_response(column)[0]


def _priors(given: ClassPredictions, model: CoreModel | None, stated: Any) -> Floats:
    if stated is None and model is None:
        return np.bincount(given.true, minlength=len(given.classes)) / len(given.true)
    if stated is None and model is not None:
        shares = dict(zip(model.classes, model.priorClassProb, strict=True))
        return np.array([shares.get(label, 0.0) for label in given.classes])
    if isinstance(stated, pd.Series | dict):
        stated = pd.Series(stated)
        stated = stated.iloc[class_positions(stated.index, given.classes, "The labels of priorClProb")]
    priors = finite_floats(stated, "priorClProb")
    if priors.shape != (len(given.classes),) or priors.min() < 0 or priors.max() > 1:
        raise DataError(f"priorClProb needs a probability for each of the {len(given.classes)} classes.")
    return priors


def _classification_measures(given: ClassPredictions, costs: Floats, priors: Floats, beta: float) -> Result:
    true, n_classes = given.true, len(given.classes)
    probabilities = np.eye(n_classes)[given.predicted] if given.probabilities is None else given.probabilities
    predicted = cheapest_classes(probabilities, costs) if given.predicted is None else given.predicted
    confusion = measures.confusion_matrix(true, predicted, n_classes)
    rates, separation = measures.two_class_rates(confusion), measures.separation(true, probabilities)
    axes = {"index": pd.Index(given.classes, name="true"), "columns": pd.Index(given.classes, name="predicted")}
    return Result(
        accuracy=float(np.mean(true == predicted)),
        averageCost=float(costs[true, predicted].mean()),
        informationScore=measures.information_score(true, probabilities, priors),
        AUC=measures.auc(true, probabilities),
        predictionMatrix=pd.DataFrame(confusion, **axes),
        sensitivity=rates.sensitivity,
        specificity=rates.specificity,
        brierScore=measures.brier_score(true, probabilities),
        kappa=measures.kappa(confusion),
        precision=rates.precision,
        recall=rates.sensitivity,
        Fmeasure=rates.f_measure(beta),
        Gmean=rates.geometric_mean,
        KS=separation.statistic,
        TPR=separation.true_positive_rate,
        FPR=separation.false_positive_rate,
    )
