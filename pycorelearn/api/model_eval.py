"""`modelEval`: how good a set of predictions is."""

import math
from typing import Any

import numpy as np
import pandas as pd

from pycorelearn._jit import Floats, Ints
from pycorelearn.api.core_model import CoreModel, require_model
from pycorelearn.checks import number
from pycorelearn.data.average import average
from pycorelearn.data.columns import is_empty
from pycorelearn.data.costs import cheapest_classes, class_positions, encode_costs, finite_floats
from pycorelearn.data.frames import as_series
from pycorelearn.data.positive import positive_class
from pycorelearn.data.records import class_labels
from pycorelearn.data.row_roles import checked_weights
from pycorelearn.data.target import encode_response
from pycorelearn.errors import DataError, warn
from pycorelearn.evaluation import classification as measures
from pycorelearn.evaluation import curves
from pycorelearn.evaluation.given_predictions import ClassPredictions, check_same_rows, match_predictions
from pycorelearn.evaluation.regression import regression_errors
from pycorelearn.options.resolve import warn_idle_arguments
from pycorelearn.result import Evaluation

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
    *,
    positive: Any = None,
    weights: Any = None,
) -> Evaluation:
    """Measure predictions against the truth.

    With a rare class, read `recall`, `precision` and `AUC`. Never predicting a class of 1% has an `accuracy` of 0.99.

    Parameters
    ----------
    model : CoreModel, optional
        The model that predicted. It supplies the priors, the positive class and its decision rule.
    correctClass : array-like
        Each row's true class, or its true number.
    predictedClass : array-like, optional
        Each row's predicted class or number. Without it, a row gets the class with the least expected cost, by
        `costMatrix` or else the model's decision rule.
    predictedProb : DataFrame or array, optional
        The probabilities, as `predict` gives them. Columns and labels are matched by name.
    costMatrix : array or DataFrame, optional
        The cost of each mistake, by true class (rows) and predicted class (columns). By default each costs 1.
    priorClProb : array-like or mapping, optional
        The priors for `informationScore`; by default the model's, or else the shares in `correctClass`.
    avgTrainPrediction : float, optional
        The baseline of a regression; by default the model's. Without a model, giving it asks for regression's errors.
    beta : float
        How many times as much recall weighs as precision in `Fmeasure`.
    positive : label, optional
        The class that recall, precision and the like are for. By default a categorical's first level in use, 1 or True,
        and of other labels the rarest.
    weights : array-like, optional
        A number from 0 for each row. Every measure, and `predictionMatrix`, then counts the rows by them.

    Returns
    -------
    Evaluation
        The fields read by key or by attribute. An undefined measure is NaN.

        - `positive`: the class that was taken as positive.
        - `recall`, or `sensitivity`: the share of the positive rows that were found.
        - `precision`: the share of the rows predicted positive that are so. `Fmeasure` joins it with recall.
        - `specificity`: the share of the other rows that were left alone. `Gmean` joins it with recall.
        - `AUC`: the chance that a row of a class scores above a row of another; 0.5 is guessing.
        - `KS`: the most by which `TPR` exceeds `FPR`, the true and false positive rates, at any threshold.
        - `accuracy`, `kappa`, `averageCost`: the share that is right, the same beyond chance, and the mean cost.
        - `brierScore`, `informationScore`: the probabilities' squared error, and the bits that they add to the priors.
        - `predictionMatrix`: the counts by true class (rows) and predicted class (columns).
        - `byClass`: `recall`, `precision`, `Fmeasure` and `rows` for every class.
        - In regression only R's four errors: `MSE`, which is the *root* of the mean square, `MAE`, and `RMSE` and
          `RMAE`, which are the squared and the absolute error *relative* to always predicting the baseline.

    Examples
    --------
    >>> import pycorelearn as cl
    >>> data = cl.example_data()
    >>> train, test = data[::2], data[1::2]
    >>> forest = cl.CoreModel("outcome ~ .", train, rfNoTrees=10, seed=1)
    >>> predicted = forest.predict(test)
    >>> quality = cl.modelEval(forest, test["outcome"], predicted["class"], predicted["probabilities"])
    >>> quality.positive, round(quality.recall, 2), round(quality.precision, 2), round(quality.AUC, 2)
    ('relapse', 0.21, 0.47, 0.68)
    """
    if model is not None:
        require_model(model, "modelEval")
    if model.fitted.regression if model else avgTrainPrediction is not None:
        for_classes = {"predictedProb": predictedProb, "costMatrix": costMatrix, "priorClProb": priorClProb}
        warn_idle_arguments(
            "regression", **for_classes, positive=positive, beta=None if _BETA("beta", beta) == 1 else beta
        )
        baseline = model.avgTrainPrediction if model and avgTrainPrediction is None else avgTrainPrediction
        return _regression_measures(correctClass, predictedClass, _ANY_NUMBER("avgTrainPrediction", baseline), weights)
    warn_idle_arguments("classification", avgTrainPrediction=avgTrainPrediction)
    given = match_predictions(model.classes if model else (), correctClass, predictedClass, predictedProb)
    if (sizes := _weights(weights, correctClass)) is not None:
        given, sizes = given.of_rows(sizes > 0), sizes[sizes > 0]
    costs = encode_costs(costMatrix, given.classes)
    predicted = _predicted_classes(given, costs, model if costMatrix is None else None)
    position, priors = _positive(given, model, positive), _priors(given, model, priorClProb, sizes)
    return _classification_measures(given, predicted, position, costs, priors, _BETA("beta", beta), sizes)


def _weights(given: Any, correct: Any) -> Floats | None:
    if given is None:
        return None
    column = as_series(given, "weights")
    check_same_rows({"correctClass": correct, "weights": given})
    return checked_weights(column)


def _predicted_classes(given: ClassPredictions, costs: Floats, model: CoreModel | None) -> Ints:
    if given.predicted is not None:
        return given.predicted
    if model is None or model.decision_costs is None:
        return cheapest_classes(given.probabilities, costs)
    own = given.positions(model.classes)
    return own[cheapest_classes(given.probabilities[:, own], model.decision_costs)]


def _positive(given: ClassPredictions, model: CoreModel | None, wanted: Any) -> int:
    """The positive class, by the declared order of the true classes or the model's, never of the predicted ones."""
    sizes = np.bincount(given.true, minlength=len(given.classes)) / (len(given.true) + 1)
    order = given.declared if len(given.declared) > 1 else []
    if model is not None:
        # The training rows decide, so that all test sets agree. The test rows, scaled below 1, only break ties.
        trained = np.zeros(len(sizes))
        trained[given.positions(model.classes)] = model.class_counts
        sizes = trained + sizes * ((trained > 0) | (np.count_nonzero(trained) < 2))
        order = order or (model.classes if model.schema.classes_declared else [])
    labels = list(dict.fromkeys([*order, *given.classes]))
    positions = given.positions(labels)
    return int(positions[positive_class(labels, sizes[positions], bool(order), wanted)])


def _regression_measures(correct: Any, predicted: Any, baseline: float, weights: Any) -> Evaluation:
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
    sizes = _weights(weights, correct)
    if sizes is not None and not sizes[known].any():
        raise DataError("The weights are all zero where correctClass is known.")
    errors = regression_errors(true[known], estimates[known], baseline, None if sizes is None else sizes[known])
    return Evaluation(zip(("MSE", "RMSE", "MAE", "RMAE"), errors, strict=True))


def _numbers(values: Any, name: str) -> Floats:
    column = as_series(values, name)
    return np.full(len(column), np.nan) if is_empty(column) else encode_response(column)[0]


def _priors(given: ClassPredictions, model: CoreModel | None, stated: Any, weights: Floats | None) -> Floats:
    if stated is None and model is None:
        totals = np.bincount(given.true, weights, len(given.classes))
        return totals / totals.sum()
    if stated is None and model is not None:
        shares = dict(zip(model.classes, model.trained.priors.tolist(), strict=True))
        return np.array([shares.get(label, 0.0) for label in given.classes])
    if isinstance(stated, pd.Series | dict):
        stated = pd.Series(stated)
        stated = stated.iloc[class_positions(stated.index, given.classes, "The labels of priorClProb")]
    priors = finite_floats(stated, "priorClProb")
    if priors.shape != (len(given.classes),) or priors.min() < 0 or priors.max() > 1:
        raise DataError(f"priorClProb needs a probability for each of the {len(given.classes)} classes.")
    return priors


def _classification_measures(
    given: ClassPredictions,
    predicted: Ints,
    positive: int,
    costs: Floats,
    priors: Floats,
    beta: float,
    weights: Floats | None,
) -> Evaluation:
    true, probabilities = given.true, given.probabilities
    confusion = measures.confusion_matrix(true, predicted, len(given.classes), weights)
    rates, sizes = measures.class_rates(confusion, beta), np.bincount(true, minlength=len(given.classes))
    recall, specificity, precision, f_measure = (float(by_class[positive]) for by_class in rates)
    separation = curves.separation(true == positive, probabilities[:, positive], weights)
    by_class = {"recall": rates.recall, "precision": rates.precision, "Fmeasure": rates.f_measure, "rows": sizes}
    labels = class_labels(*given.classes)[0]
    return Evaluation(
        accuracy=average(true == predicted, weights),
        averageCost=average(costs[true, predicted], weights),
        informationScore=measures.information_score(true, probabilities, priors, weights),
        AUC=measures.auc(true, probabilities, weights),
        predictionMatrix=pd.DataFrame(confusion, labels.rename("true"), labels.rename("predicted"), copy=False),
        sensitivity=recall,
        specificity=specificity,
        brierScore=measures.brier_score(true, probabilities, weights),
        kappa=measures.kappa(confusion) if confusion.diagonal().max() < confusion.sum() else math.nan,  # 0 / 0
        precision=precision,
        recall=recall,
        Fmeasure=f_measure,
        Gmean=math.sqrt(recall * specificity),
        KS=separation.statistic,
        TPR=separation.true_positive_rate,
        FPR=separation.false_positive_rate,
        positive=given.classes[positive],
        byClass=pd.DataFrame(by_class, labels.view(), copy=False),
    )
