"""The functions that draw a model, and the curves of its scores."""

from typing import Any

from pycorelearn.api.core_model import CoreModel, require_model
from pycorelearn.api.ord_eval import plotOrdEval
from pycorelearn.checks import number
from pycorelearn.errors import OptionError, listing
from pycorelearn.evaluation.given_predictions import scores_by_class
from pycorelearn.plots.curves import draw_precision_recall, draw_roc
from pycorelearn.plots.models import plot_model
from pycorelearn.plots.tree import MAX_DEPTH, MAX_LEAVES
from pycorelearn.result import Reinforcements


def plot(
    x: CoreModel | Reinforcements,
    trainSet: Any = None,
    rfGraphType: str = "attrEval",
    clustering: Any = None,
    *,
    ax: Any = None,
    max_depth: int = MAX_DEPTH,
    max_leaves: int = MAX_LEAVES,
    **options: Any,
) -> Any:
    """Draw a single tree, one of R's five pictures of a forest, or a result of `ordEval`. It needs the extra `[plot]`.

    Parameters
    ----------
    x : CoreModel or Reinforcements
        A tree, a forest, or what `ordEval` returned.
    trainSet : DataFrame, optional
        The training rows. R needs them for a tree too; here a tree knows what it shows. After a result of
        `ordEval`, this place is for `graphType`, as in R.
    rfGraphType : {"attrEval", "outliers", "scaling", "prototypes", "attrEvalCluster"}
        For a forest: the predictors' importance, the rows' outlier scores, a map of the rows by proximity, each class's
        typical rows, or the importance within each cluster.
    clustering : array-like, optional
        Each row's cluster, for `"attrEvalCluster"`.
    ax : matplotlib Axes, optional
        Where to draw; by default in a new figure.
    max_depth : int
        The most tests on a path of the picture.
    max_leaves : int
        The most ends of the picture. A larger tree is shown by its heaviest parts.
    **options
        For a result of `ordEval`: `graphType` and the other keywords of `plotOrdEval`.

    Returns
    -------
    matplotlib Axes
        Save the picture with `ax.figure.savefig(path)`.

    Examples
    --------
    >>> import pycorelearn as cl
    >>> tree = cl.CoreModel("outcome ~ .", cl.example_data(), model="c45", minNumObj=100)
    >>> cl.plot(tree).figure.savefig("tree.png")
    """
    if isinstance(x, Reinforcements):
        kind: dict[str, Any] = {} if trainSet is None else {"graphType": trainSet}
        return plotOrdEval(x, ax=ax, **kind, **options)
    if options:
        raise OptionError(f"plot takes no {listing(options)} for a model.")
    return plot_model(require_model(x, "plot").trained, trainSet, rfGraphType, clustering, ax, max_depth, max_leaves)


def plot_roc(
    correctClass: Any,
    predictedProb: Any,
    class1: Any = None,
    *,
    positive: Any = None,
    label: Any = None,
    threshold: float | bool = True,
    ax: Any = None,
) -> Any:
    """Draw ROC curves, with their areas in the legend. It needs the extra `[plot]`.

    With a very rare class, a curve can look good while most alarms are false: see `plot_precision_recall` too.

    Parameters
    ----------
    correctClass : array-like
        Each row's true class.
    predictedProb : DataFrame or array-like
        A table of probabilities, as `predict` gives it, or one class's scores.
    class1 : int or label, optional
        R's way to give `positive`: a position from 1, or a label. A number in a plain column is a label.
    positive : label, optional
        As for `calibrate`. By default a table of more than two classes gets a curve for each.
    label : str, optional
        The name in the legend, to tell apart several models on the same `ax`.
    threshold : float or bool
        The score above which rows are flagged, to mark on the curve. By default it is the model's, if the
        probabilities come from `predict` or `out_of_bag` of a model with a decision rule. False marks none.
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
    >>> ax = cl.plot_roc(test["outcome"], scores, label="forest")
    """
    return draw_roc(scores_by_class(correctClass, predictedProb, positive, class1, label, _threshold(threshold)), ax)


def plot_precision_recall(
    correctClass: Any,
    predictedProb: Any,
    class1: Any = None,
    *,
    positive: Any = None,
    label: Any = None,
    threshold: float | bool = True,
    ax: Any = None,
) -> Any:
    """Draw the share of true alarms against the share of the positives found. It needs the extra `[plot]`.

    A dotted line marks the precision of guessing.

    Parameters
    ----------
    correctClass, predictedProb, class1, positive, label, threshold, ax
        As for `plot_roc`.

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
    >>> ax = cl.plot_precision_recall(test["outcome"], scores)
    """
    curves = scores_by_class(correctClass, predictedProb, positive, class1, label, _threshold(threshold))
    return draw_precision_recall(curves, ax)


def _threshold(given: Any) -> float | bool:
    if given is None or isinstance(given, bool):
        return bool(given)
    return float(number(-1e308)("threshold", given))
