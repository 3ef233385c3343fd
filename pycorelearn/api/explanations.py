"""Why a model predicts what it does: for each row, and over a table."""

from typing import Any

import numpy as np
import pandas as pd

from pycorelearn.checks import integer
from pycorelearn.data.encode import encode_new, new_frame
from pycorelearn.data.records import record_cells
from pycorelearn.errors import CoreLearnError, DataError, OptionError
from pycorelearn.plots.contributions import draw_dots, draw_steps
from pycorelearn.result import Result
from pycorelearn.trained.contributions import explainer_of
from pycorelearn.trained.model import TrainedModel
from pycorelearn.trained.operating_point import leading_class
from pycorelearn.trained.players import Players


class Contributions(Result):
    """What `CoreModel.contributions` returns: a dict with the keys below.

    Attributes
    ----------
    values : pandas.DataFrame
        Rows by columns. Read it as `parts["values"]`, since `parts.values` is the method that every dict has.
    base : float
        The prediction for a row of which nothing is known.
    prediction : pandas.Series
        For each row, the base plus its values.
    data : pandas.DataFrame
        The rows' own values, shaped like `values`.
    positive : label or None
        The class whose probability is explained; None in regression.
    """

    def reasons(self, n: int = 3) -> pd.DataFrame:
        """Each row's largest contributions, whether they raise the prediction or lower it.

        Parameters
        ----------
        n : int, default 3
            How many for each row, at most as many as there are columns.

        Returns
        -------
        pandas.DataFrame
            `reason.1` names a column, `reason.1.value` is the row's value there and `reason.1.contribution` what it
            adds; then `reason.2`, and so on. All three are missing once no further column contributes.

        Examples
        --------
        >>> import pycorelearn as cl
        >>> rows = cl.classDataGen(200, seed=1)
        >>> cl.CoreModel("class ~ .", rows, model="tree").contributions(rows).reasons(2).shape
        (200, 6)
        """
        values, data = self["values"].to_numpy(), self["data"].astype(object).to_numpy()
        names, rows, columns = self["values"].columns.to_numpy(dtype=object), np.arange(len(values)), {}
        order = np.argsort(-np.abs(values), axis=1, kind="stable")[:, : integer(1)("n", n)]
        for number, chosen in enumerate(order.T, 1):
            counts = values[rows, chosen] != 0
            columns[f"reason.{number}"] = np.where(counts, names[chosen], np.array(None))
            columns[f"reason.{number}.value"] = np.where(counts, data[rows, chosen], np.array(None))
            columns[f"reason.{number}.contribution"] = np.where(counts, values[rows, chosen], np.nan)
        return pd.DataFrame(columns, index=self["values"].index)

    def plot(self, row: Any = None, *, top: int = 10, ax: Any = None) -> Any:
        """Draw one row as steps from the base to its prediction, or a table as a dot for each row and column.

        Parameters
        ----------
        row : label, optional
            The row's label in the index. Without it, all rows are drawn.
        top : int, default 10
            How many columns to show: those that contribute most.
        ax : matplotlib.axes.Axes, optional
            Where to draw; by default, in a new figure.

        Returns
        -------
        matplotlib.axes.Axes

        Examples
        --------
        >>> import pycorelearn as cl
        >>> rows = cl.classDataGen(200, seed=1)
        >>> parts = cl.CoreModel("class ~ .", rows, model="tree").contributions(rows)
        >>> one, every = parts.plot(0), parts.plot()
        """
        values, top, percent = self["values"], integer(1)("top", top), self["positive"] is not None
        outcome = f"{'the probability of class' if percent else 'the predicted'} {self['prediction'].name}"
        if values.empty:
            raise DataError("There are no contributions to draw.")
        if row is None and len(values) > 1:
            return draw_dots(values, self["data"], outcome, percent, top, ax)
        places = [place for place, label in enumerate(values.index) if row is None or label == row]
        if len(places) != 1:
            raise OptionError(f"row must be the label of one row, but {len(places):,} rows have the label {row!r:.60}.")
        return draw_steps(values.iloc[places[0]], self["data"].iloc[places[0]], self["base"], outcome, percent, top, ax)

    def to_shap(self) -> Any:
        """The same as a `shap.Explanation`, for the pictures and tools of the package shap.

        Returns
        -------
        shap.Explanation
            Its `data` are numbers, with categories as their codes, and its `display_data` the values as given.

        Examples
        --------
        >>> import pycorelearn as cl
        >>> rows = cl.classDataGen(200, seed=1)
        >>> cl.CoreModel("class ~ a1 + a2", rows, model="tree").contributions(rows).to_shap().shape
        (200, 2)
        """
        try:
            import shap
        except ImportError as error:
            raise CoreLearnError("to_shap needs shap: pip install 'pycorelearn[shap]'") from error
        values, data = self["values"], self["data"]
        numbers = np.array([_as_numbers(column) for _, column in data.items()]).T.reshape(data.shape)
        return shap.Explanation(
            values.to_numpy(copy=True),
            base_values=np.full(len(values), self["base"]),
            data=numbers,
            display_data=data.astype(object).to_numpy(),
            feature_names=[str(name) for name in values.columns],
        )


def contributions_of(model: TrainedModel, newdata: Any, positive: Any) -> Contributions:
    if model.fitted.regression and positive is not None:
        raise OptionError(f"positive is for classes, and a {model.fitted.title} predicts numbers.")
    place = 0 if model.fitted.regression else leading_class(model, positive)
    explainer = explainer_of(model)
    encoded, index = encode_new(model.schema, newdata)
    values, base, prediction = explainer.parts(model, encoded, place)
    label = None if model.fitted.regression else model.classes[place]
    return Contributions(
        values=pd.DataFrame(values, index=index, columns=explainer.players.names, copy=False),
        base=base,
        prediction=pd.Series(prediction, index=index, name=model.schema.target.name if label is None else label),
        data=_as_given(explainer.players, newdata, index),
        positive=label,
    )


def _as_given(players: Players, newdata: Any, index: pd.Index) -> pd.DataFrame:
    sources = list(dict.fromkeys(label for term in players.terms for label in term.sources()))
    if records := record_cells(newdata, sources):
        frame = pd.DataFrame(records[0], index=index)
    else:
        frame = new_frame(newdata, sources)
        frame = frame.take([frame.columns.get_loc(label) for label in sources], axis=1)
    if not any(term.arguments for term in players.terms):
        return frame
    return pd.concat([term.evaluate(frame, new=True) for term in players.terms], axis=1).set_axis(players.names, axis=1)


def _as_numbers(column: pd.Series) -> Any:
    if column.dtype.kind in "fiub":
        return column.to_numpy(dtype=np.float64, na_value=np.nan)
    codes = pd.Categorical(column).codes
    return np.where(codes < 0, np.nan, codes)
