"""The functions that draw a model, and the curves of its scores."""

from typing import Any

from pycorelearn.api.core_model import CoreModel, require_model
from pycorelearn.evaluation.given_predictions import scores_by_class
from pycorelearn.plots.curves import draw_precision_recall, draw_roc
from pycorelearn.plots.models import plot_model
from pycorelearn.plots.tree import MAX_DEPTH, MAX_LEAVES


def plot(
    x: CoreModel,
    trainSet: Any = None,
    rfGraphType: str = "attrEval",
    clustering: Any = None,
    *,
    ax: Any = None,
    max_depth: int = MAX_DEPTH,
    max_leaves: int = MAX_LEAVES,
) -> Any:
    """Draw a single tree, or one of R's five pictures of a forest, and return the matplotlib axes.

    Args:
        trainSet: The training rows. R needs them for a tree too; here a tree knows what it shows.
        rfGraphType: For a forest: `"attrEval"`, `"outliers"`, `"scaling"`, `"prototypes"` or `"attrEvalCluster"`.
        clustering: Each row's cluster, for `"attrEvalCluster"`.
        max_depth: The most tests on a path of the picture.
        max_leaves: The most ends of the picture. A larger tree is shown by its heaviest parts.
    """
    return plot_model(require_model(x, "plot").trained, trainSet, rfGraphType, clustering, ax, max_depth, max_leaves)


def plot_roc(
    correctClass: Any,
    predictedProb: Any,
    class1: Any = None,
    *,
    positive: Any = None,
    label: Any = None,
    ax: Any = None,
) -> Any:
    """Draw ROC curves, with their areas in the legend, and return the matplotlib axes.

    Args:
        correctClass: Each row's true class.
        predictedProb: A table of probabilities, as `predict` gives it, or one class's scores.
        class1: As for `calibrate`.
        positive: As for `calibrate`. By default a table of more than two classes gets a curve for each.
        label: The name in the legend, to tell apart several models on the same `ax`.
    """
    return draw_roc(scores_by_class(correctClass, predictedProb, positive, class1, label), ax)


def plot_precision_recall(
    correctClass: Any,
    predictedProb: Any,
    class1: Any = None,
    *,
    positive: Any = None,
    label: Any = None,
    ax: Any = None,
) -> Any:
    """Like `plot_roc`, for precision against recall. A dotted line marks the precision of guessing."""
    curves = scores_by_class(correctClass, predictedProb, positive, class1, label)
    return draw_precision_recall(curves, ax)
