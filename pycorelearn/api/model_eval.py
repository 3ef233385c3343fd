"""`modelEval`: how good a set of predictions is."""

from typing import Any

import numpy as np
import pandas as pd

from pycorelearn._jit import Floats
from pycorelearn.api.core_model import CoreModel, require_model
from pycorelearn.api.options.checks import number
from pycorelearn.api.predictions import ClassPredictions, match_predictions
from pycorelearn.api.result import Result
from pycorelearn.data.costs import class_positions, encode_costs, finite_floats
from pycorelearn.errors import DataError, NotSupportedError
from pycorelearn.evaluation import classification as measures
from pycorelearn.models.contract import cheapest_classes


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
    """
    if model is not None:
        require_model(model, "modelEval")
    if avgTrainPrediction is not None:
        raise NotSupportedError("Evaluating regression is not built yet.")
    given = match_predictions(model.classes if model else (), correctClass, predictedClass, predictedProb)
    costs = encode_costs(costMatrix, given.classes)
    return _classification_measures(given, costs, _priors(given, model, priorClProb), number(0, 1e100)("beta", beta))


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
