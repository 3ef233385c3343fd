"""`calibrate` and its companions: from a classifier's scores to probabilities that hold."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from pycorelearn._jit import Floats
from pycorelearn.checks import BOOLEAN, choose, integer
from pycorelearn.data.frames import as_series
from pycorelearn.errors import DataError
from pycorelearn.evaluation.calibration import METHODS, group_by_score, reliability
from pycorelearn.evaluation.given_predictions import check_same_rows
from pycorelearn.evaluation.given_scores import read_classes, read_numbers, scored_class
from pycorelearn.options.resolve import warn_idle_arguments
from pycorelearn.plots.curves import draw_reliability
from pycorelearn.result import CalibrationSteps

_BINS = integer(1)


def calibrate(
    correctClass: Any,
    predictedProb: Any,
    class1: Any = None,
    method: str = "isoReg",
    weight: Any = None,
    noBins: int = 10,
    assumeProbabilities: bool = False,
    *,
    positive: Any = None,
) -> CalibrationSteps:
    """Learn to turn a model's scores into probabilities that hold, by a step function.

    Use rows that the model was not fitted on, and pass the result to `applyCalibration`.

    Parameters
    ----------
    correctClass : array-like
        Each row's true class.
    predictedProb : array-like
        Each row's score for the positive class.
    class1 : int or label, optional
        R's way to give `positive`: a position from 1, or a label. A number in a plain column is a label.
    method : {"isoReg", "binIsoReg", "binning", "mdlMerge"}
        Isotonic regression, whose steps only rise; the same on bins; plain bins; or isotonic steps merged by MDL.
    weight : array-like, optional
        Each row's weight. A row of weight 0 takes no part.
    noBins : int
        The bins to start from, or for `"mdlMerge"` the cuts at which merging stops.
    assumeProbabilities : bool
        Require scores from 0 to 1, and end the last step at 1 and not at infinity.
    positive : label, optional
        The class that the scores are for. By default it is the one that a Series of scores is named after, or else the
        positive class as in `modelEval`.

    Returns
    -------
    CalibrationSteps
        `interval`, the upper end of each step; `calProb`, its probability; and `positive`, the class.

    Examples
    --------
    >>> import pycorelearn as cl
    >>> steps = cl.calibrate([0, 0, 1, 0, 1, 1], [0.1, 0.2, 0.3, 0.4, 0.6, 0.9])
    >>> steps.interval.round(2).tolist(), steps.calProb.tolist()
    ([0.25, 0.5, inf], [0.0, 0.5, 1.0])
    """
    fit, n_bins = METHODS[choose("method", method, list(METHODS))], _BINS("noBins", noBins)
    top = 1.0 if BOOLEAN("assumeProbabilities", assumeProbabilities) else np.inf
    truth, scores = read_classes(correctClass, "correctClass"), read_numbers(predictedProb, "predictedProb")
    weights = None if weight is None else read_numbers(weight, "weight")
    given = {"correctClass": correctClass, "predictedProb": predictedProb, "weight": weight}
    check_same_rows({name: values for name, values in given.items() if values is not None})
    if top == 1 and (scores.min() < 0 or scores.max() > 1):
        raise DataError("predictedProb has values outside 0 to 1, and assumeProbabilities is set.")
    if weights is not None and (weights.min() < 0 or not weights.any()):
        raise DataError("weight must be 0 or more in every row, and not 0 in all.")
    if np.count_nonzero(np.abs(scores) > 1e100) or (weights is not None and weights.max() > 1e100):
        raise DataError("predictedProb and weight must be below 1e100, or their sums would overflow.")
    scored = scored_class(truth, positive, class1, "class1", scores, getattr(predictedProb, "name", None))
    rows = scores, truth.codes == scored, np.ones(len(scores)) if weights is None else weights
    steps = fit(group_by_score(*(rows if weights is None else (each[weights > 0] for each in rows))), n_bins)
    return CalibrationSteps(
        interval=np.concatenate([steps.cuts, [top]]), calProb=steps.shares.clip(0, 1), positive=truth.labels[scored]
    )


def applyCalibration(predictedProb: Any, calibration: Mapping[str, Any] | None) -> Any:
    """Turn scores into probabilities, by the steps that `calibrate` found.

    Parameters
    ----------
    predictedProb : array-like
        Scores of the same model and class as were calibrated.
    calibration : mapping or None
        The result of `calibrate`. None leaves the scores as they are.

    Returns
    -------
    ndarray or Series
        The probabilities; a Series for a Series. A missing score stays missing.

    Examples
    --------
    >>> import pycorelearn as cl
    >>> steps = cl.calibrate([0, 0, 1, 0, 1, 1], [0.1, 0.2, 0.3, 0.4, 0.6, 0.9])
    >>> cl.applyCalibration([0.15, 0.35, 0.8], steps).tolist()
    [0.0, 0.5, 1.0]
    """
    if calibration is None:
        return predictedProb
    tops, probabilities = _read_calibration(calibration)
    if isinstance(predictedProb, pd.DataFrame):
        raise DataError("predictedProb must be the one column of scores that was calibrated, but it is a table.")
    is_series = isinstance(predictedProb, pd.Series)
    try:
        scores = np.asarray(predictedProb.values if is_series else predictedProb, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise DataError("predictedProb must hold numbers only.") from error
    calibrated = np.where(np.isnan(scores), np.nan, probabilities[tops[:-1].searchsorted(scores, "right")])
    if is_series:
        return pd.Series(calibrated, index=predictedProb.index, name=predictedProb.name, copy=False)
    return calibrated[()]


def _read_calibration(calibration: Any) -> tuple[Floats, Floats]:
    try:
        tops, probabilities = (np.array(calibration[key], dtype=np.float64, ndmin=1) for key in ("interval", "calProb"))
    except (TypeError, ValueError, LookupError) as error:
        raise DataError("calibration must have the numbers interval and calProb, as calibrate returns.") from error
    if not (tops.ndim == 1 and len(tops) and tops.shape == probabilities.shape and (tops[1:] >= tops[:-1]).all()):
        raise DataError("calibration must have a rising interval, and as many values in calProb.")
    if not ((probabilities >= -1e-9) & (probabilities <= 1 + 1e-9)).all():
        raise DataError("calibration has a calProb outside 0 to 1.")
    return tops, probabilities


def reliabilityPlot(
    probScore: Any,
    trueProb: Any,
    titleText: str = "",
    boxing: str = "equipotent",
    noBins: int = 10,
    classValue: Any = None,
    printWeight: bool = False,
    *,
    positive: Any = None,
    ax: Any = None,
) -> Any:
    """Draw how often a class occurs against how probable it was said to be. It needs the extra `[plot]`.

    Rows are put into boxes by their scores. Probabilities that hold lie on the diagonal.

    Parameters
    ----------
    probScore : array-like
        Each row's probability for the positive class.
    trueProb : array-like
        Each row's true class, or its true probability.
    titleText : str
        The title.
    boxing : {"equipotent", "equidistant", "unique"}
        Boxes with equally many rows, of equal width, or one for each score.
    noBins : int
        The number of boxes.
    classValue : int or label, optional
        Like `class1` of `calibrate`.
    printWeight : bool
        Write each box's number of rows beside it.
    positive : label, optional
        The class that the scores are for. By default it is the one that a Series of scores is named after, or else the
        positive class as in `modelEval`.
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
    >>> train, test = data[::2], data[1::2]
    >>> forest = cl.CoreModel("outcome ~ .", train, rfNoTrees=10, seed=1)
    >>> scores = forest.predict(test, type="probability")["relapse"]
    >>> ax = cl.reliabilityPlot(scores, test["outcome"])
    """
    boxing = choose("boxing", boxing, ("unique", "equidistant", "equipotent"))
    n_boxes, with_sizes = integer(1, 1_000_000)("noBins", noBins), BOOLEAN("printWeight", printWeight)
    scores, column = read_numbers(probScore, "probScore"), as_series(trueProb, "trueProb")
    check_same_rows({"probScore": probScore, "trueProb": trueProb})
    if column.dtype.kind == "f" and (column.dropna() % 1 > 0).any():
        truth, label = read_numbers(column, "trueProb"), None
        warn_idle_arguments("true probabilities", classValue=classValue, positive=positive)
    else:
        classes = read_classes(column, "trueProb")
        scored = scored_class(classes, positive, classValue, "classValue", scores, getattr(probScore, "name", None))
        truth, label = (classes.codes == scored).astype(np.float64), str(classes.labels[scored])
    for name, values in (("probScore", scores), ("trueProb", truth)):
        if values.min() < -1e-9 or values.max() > 1 + 1e-9:
            raise DataError(f"{name} has values outside 0 to 1.")
    boxes = reliability(scores, truth, boxing, n_boxes)
    return draw_reliability(boxes, label, str(titleText), with_sizes, ax)
