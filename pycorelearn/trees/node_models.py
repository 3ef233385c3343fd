"""How a view describes leaves that predict from a row's values: by a line, naive Bayes or neighbours."""

from collections.abc import Callable
from typing import NamedTuple

from pycorelearn._jit import Floats, Ints


class Line(NamedTuple):
    """A leaf's linear model: the intercept plus each coefficient times its attribute's value.

    Parameters
    ----------
    intercept : float
        The constant term.
    attributes, coefficients, fill_in : ndarray
        For each term: its attribute, its coefficient, and what a missing value counts as.
    lowest, highest : float
        The prediction is kept between these.

    Examples
    --------
    >>> import numpy as np
    >>> from pycorelearn.extending import Line
    >>> line = Line(1.5, np.array([0]), np.array([2.0]), np.array([0.0]), -np.inf, np.inf)
    """

    intercept: float
    attributes: Ints
    coefficients: Floats
    fill_in: Floats
    lowest: float
    highest: float


class BayesTables(NamedTuple):
    """The priors times one row of each attribute's factors, divided by their sum over the classes.

    A missing value takes row 0, a level row 1 + its code, and a number row 1 + the count of cuts that are <= it.
    """

    priors: Floats
    cuts: list[Floats]  # [attribute]
    factors: list[Floats]  # [attribute], each as [row, class]


class NeighbourModel(NamedTuple):
    """A model of the `k` among these training rows that are nearest to the new row. A `k` of 0 means all."""

    rows: Ints
    k: int
    kernel_width: float | None  # of the Gaussian curve that weighs them; None if they count the same


class NodeModels(NamedTuple):
    """The models in a tree whose leaves predict from a row's values.

    Parameters
    ----------
    name : str
        What kind of model they are.
    parameters : callable
        From a node's number to its `Line`, `BayesTables` or `NeighbourModel`.
    predict : callable
        From a node's number and rows as [attribute, row] to what `Model.predict` returns.

    Examples
    --------
    >>> import pycorelearn as cl
    >>> tree = cl.CoreModel("response ~ .", cl.regDataGen(50, seed=1), model="regTree")
    >>> view = tree.fitted.view()
    >>> type(view.models.parameters(view.splits.leaves()[0])).__name__
    'Line'
    """

    name: str
    parameters: Callable[[int], Line | BayesTables | NeighbourModel]
    predict: Callable[[int, Floats], Floats]
