"""The functions by which R uses a fitted model, where Python has methods."""

from typing import Any, Literal, Unpack, overload

import pandas as pd

from pycorelearn.api.core_model import CoreModel, require_model
from pycorelearn.checks import choose
from pycorelearn.options.keywords import PredictionOptions
from pycorelearn.result import Prediction


# fmt: off
@overload
def predict(object: CoreModel, newdata: Any, *, costMatrix: Any = None, type: Literal["both"] = "both",
            **options: Unpack[PredictionOptions]) -> Prediction: ...
@overload
def predict(object: CoreModel, newdata: Any, *, costMatrix: Any = None, type: Literal["class"],
            **options: Unpack[PredictionOptions]) -> pd.Series: ...
@overload
def predict(object: CoreModel, newdata: Any, *, costMatrix: Any = None, type: Literal["probability", "probabilities"],
            **options: Unpack[PredictionOptions]) -> pd.DataFrame: ...
@overload
def predict(object: CoreModel, newdata: Any, *, costMatrix: Any = None, type: str,
            **options: Unpack[PredictionOptions]) -> Any: ...
# fmt: on
def predict(
    object: CoreModel, newdata: Any, *, costMatrix: Any = None, type: str = "both", **options: Unpack[PredictionOptions]
) -> Any:
    """Predict new rows: R's spelling of `object.predict(newdata, ...)`.

    Parameters
    ----------
    object : CoreModel
        A fitted model.
    newdata, costMatrix, type, **options
        As for `CoreModel.predict`.

    Returns
    -------
    Prediction, Series or DataFrame
        The fields `class` and `probabilities`, or the one that `type` names; in regression, a Series.

    Examples
    --------
    >>> import pycorelearn as cl
    >>> data = cl.example_data()
    >>> train, test = data[::2], data[1::2]
    >>> forest = cl.CoreModel("outcome ~ .", train, rfNoTrees=10, seed=1)
    >>> cl.predict(forest, test.head(2))["probabilities"].round(2)
       relapse  remission
    1     0.01       0.99
    3     0.02       0.98
    """
    return require_model(object, "predict").predict(newdata, costMatrix=costMatrix, type=type, **options)


def display(x: CoreModel, format: str = "screen") -> str:
    """Write a single tree out as text.

    Parameters
    ----------
    x : CoreModel
        A tree, or one of a forest's, as from `forest.tree(0)`.
    format : {"screen", "dot"}
        Indented text, or Graphviz's language.

    Returns
    -------
    str
        The text, to be printed or written to a file.

    Examples
    --------
    >>> import pycorelearn as cl
    >>> tree = cl.CoreModel("outcome ~ .", cl.example_data(), model="c45", minNumObj=100)
    >>> print(cl.display(tree))
    J48 pruned tree
    ------------------
    <BLANKLINE>
    central_histology = favourable: remission (3569.0/377.0)
    central_histology = unfavourable
    |   stage <= 2: remission (247.0/72.0)
    |   stage > 2: relapse (212.0/90.0)
    <BLANKLINE>
    Number of Leaves  : 	3
    <BLANKLINE>
    Size of the tree : 	5
    <BLANKLINE>
    """
    dot = choose("format", format, ("screen", "dot")) == "dot"
    return require_model(x, "display").trained.display(dot)


def rules(model: CoreModel) -> pd.DataFrame:
    """A single tree as a table of rules: the same as `model.rules()`.

    Parameters
    ----------
    model : CoreModel
        A fitted tree.

    Returns
    -------
    DataFrame
        A row for each leaf, with the columns that `CoreModel.rules` describes.

    Examples
    --------
    >>> import pycorelearn as cl
    >>> tree = cl.CoreModel("outcome ~ .", cl.example_data(), model="c45", minNumObj=100)
    >>> cl.rules(tree).columns.tolist()
    ['rule', 'depth', 'class', 'weight', 'errors', 'P(relapse)', 'P(remission)']
    """
    return require_model(model, "rules").rules()


def explain(model: CoreModel, row: Any) -> pd.DataFrame:
    """The branches of a single tree that one row takes: the same as `model.explain(row)`.

    Parameters
    ----------
    model : CoreModel
        A fitted tree.
    row : mapping, Series or table of one row
        The predictors' values, by name.

    Returns
    -------
    DataFrame
        A row for each branch, with the columns that `CoreModel.explain` describes.

    Examples
    --------
    >>> import pycorelearn as cl
    >>> data = cl.example_data()
    >>> tree = cl.CoreModel("outcome ~ .", data, model="c45", minNumObj=100)
    >>> cl.explain(tree, data.iloc[0])["attribute"].tolist()
    ['central_histology', 'stage']
    """
    return require_model(model, "explain").explain(row)


def destroyModels(model: CoreModel | None = None) -> None:
    """Do nothing, since Python frees a model that is no longer used. It is here so that ported scripts run.

    Parameters
    ----------
    model : CoreModel, optional
        It stays usable.

    Examples
    --------
    >>> import pycorelearn as cl
    >>> cl.destroyModels()
    """
    if model is not None:
        require_model(model, "destroyModels")
