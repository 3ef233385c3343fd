"""`CoreModel`, the face of a trained model, which takes and gives the user's tables, names and labels."""

import copy
import os
from collections.abc import Hashable
from typing import Any, Literal, Self, Unpack, overload

import pandas as pd

from pycorelearn.api.explanations import Contributions, contributions_of
from pycorelearn.api.model_attributes import ModelAttributes
from pycorelearn.checks import choose
from pycorelearn.data.encode import encode_new
from pycorelearn.data.records import class_labels
from pycorelearn.errors import OptionError
from pycorelearn.evaluation.given_predictions import mark_thresholds
from pycorelearn.io.export.onnx_file import write_onnx
from pycorelearn.io.export.sql import model_as_sql
from pycorelearn.io.model_file.saving import save_model
from pycorelearn.options.keywords import ModelOptions, PredictionOptions
from pycorelearn.plots.models import inline_svg, plot_model
from pycorelearn.plots.tree import MAX_DEPTH, MAX_LEAVES
from pycorelearn.result import Prediction
from pycorelearn.trained import operating_point as points
from pycorelearn.trained.fitting import fit_model
from pycorelearn.trained.forests import single_tree_of
from pycorelearn.trained.kept_rows import with_rows, without_rows
from pycorelearn.trained.model import TrainedModel
from pycorelearn.trained.summary import summary_html, summary_text
from pycorelearn.trees.rules import path_table, rule_table


class CoreModel(ModelAttributes):
    """Fit a model that predicts one column of a table from the others.

    With a rare class, start with `model="rfAuto"`, which tunes itself, or with `model="ctc"` for one readable tree. The
    default forest is CORElearn's, and seldom predicts a class that is very rare.

    Parameters
    ----------
    formula : str or column label
        What to predict from what: `"y ~ ."` predicts the column `y` from all others, and `"y ~ . - id"` leaves `id`
        out. The label of the target column alone will do too.
    data : DataFrame or array
        The training rows, from pandas, polars or NumPy. Text, categories and missing values need no preparing.
    model : str
        The kind of model, or the name of a plugin.

        - `"rf"`: a random forest. `"rfAuto"` tunes and calibrates itself; `"rfNear"` weighs its trees for each row.
        - `"ctc"`: one tree that is grown from many balanced samples. `"pctb"` continues it with bagged trees.
        - `"c45"`, `"tree"`: the decision trees of Weka (J48) and of CORElearn.
        - `"knn"`, `"knnKernel"`, `"bayes"`: nearest neighbours, plain or weighted, and naive Bayes.
        - `"regTree"`: a regression tree, for a numeric target.
    costMatrix : array or DataFrame, optional
        The cost of each mistake, by true class (rows) and predicted class (columns), for the estimators that weigh
        costs. To choose classes by cost, give it to `predict`.
    groups : column name or array-like, optional
        A label for each row, such as its customer. A forest holds out the rows of a group together.
    weights : column name or array-like, optional
        A number from 0 for each row: how much it counts. A row of weight 0 is left out. A column that is named here or
        in `groups` is a predictor only if the formula names it too.
    seed : int, optional
        Makes the result repeatable: it draws as after `set_seed(seed)`, but leaves the shared stream alone.
    **options
        The model's options, such as `rfNoTrees`; docs/options.md lists them. An option of prediction that is given here
        becomes the model's default.

    Examples
    --------
    >>> import pycorelearn as cl
    >>> data = cl.example_data()
    >>> forest = cl.CoreModel("outcome ~ .", data, selectionEstimator="UniformInf", rfNoTrees=10, seed=1)
    >>> forest.predict(data.head(2), type="probability").round(2)
       relapse  remission
    0     0.07       0.93
    1     0.00       1.00
    """

    def __init__(
        self,
        formula: Hashable,
        data: Any,
        model: str = "rf",
        costMatrix: Any = None,
        *,
        groups: Any = None,
        weights: Any = None,
        seed: int | None = None,
        **options: Unpack[ModelOptions],
    ) -> None:
        self.trained = fit_model(formula, data, model, costMatrix, seed, options, groups, weights)

    @classmethod
    def from_trained(cls, trained: TrainedModel) -> Self:
        """The model of a record that was loaded or put together from parts. Nothing is fitted.

        Parameters
        ----------
        trained : TrainedModel
            All of a model's state, as in its attribute `trained`.

        Returns
        -------
        CoreModel
            A model that shares the record.

        Examples
        --------
        >>> import pycorelearn as cl
        >>> tree = cl.CoreModel("outcome ~ .", cl.example_data(), model="c45", minNumObj=100)
        >>> cl.CoreModel.from_trained(tree.trained).model
        'c45'
        """
        model = object.__new__(cls)
        model.trained = trained
        return model

    # fmt: off
    @overload
    def predict(self, newdata: Any, *, costMatrix: Any = None, type: Literal["both"] = "both",
                **options: Unpack[PredictionOptions]) -> Prediction: ...
    @overload
    def predict(self, newdata: Any, *, costMatrix: Any = None, type: Literal["class"],
                **options: Unpack[PredictionOptions]) -> pd.Series: ...
    @overload
    def predict(self, newdata: Any, *, costMatrix: Any = None, type: Literal["probability", "probabilities"],
                **options: Unpack[PredictionOptions]) -> pd.DataFrame: ...
    @overload
    def predict(self, newdata: Any, *, costMatrix: Any = None, type: str,
                **options: Unpack[PredictionOptions]) -> Any: ...
    # fmt: on
    def predict(
        self, newdata: Any, *, costMatrix: Any = None, type: str = "both", **options: Unpack[PredictionOptions]
    ) -> Any:
        """Predict the class of new rows and its probability, or in regression their number.

        Parameters
        ----------
        newdata : DataFrame or array
            The rows. Columns are matched by name, and those that the model does not use are passed over.
        costMatrix : array or DataFrame, optional
            The cost of each mistake, by true class (rows) and predicted class (columns). Each row then gets the class
            with the least expected cost, so a high cost of missing the rare class flags more rows.
        type : {"both", "class", "probability"}
            What to return. A regression model returns its Series whatever this says.
        **options
            Options of prediction, such as `smoothingType`, for this call only.

        Returns
        -------
        Prediction, Series or DataFrame
            Both of these fields, or the one that `type` names, indexed like `newdata`.

            - `class` (as an attribute, `class_`): a categorical Series.
            - `probabilities`: a DataFrame with a column for each class.

        Examples
        --------
        >>> import pycorelearn as cl
        >>> data = cl.example_data()
        >>> train, test = data[::2], data[1::2]
        >>> forest = cl.CoreModel("outcome ~ .", train, rfNoTrees=10, seed=1)
        >>> forest.classes
        ['relapse', 'remission']
        >>> int((forest.predict(test)["class"] == "relapse").sum())
        131
        >>> missing_a_relapse_costs_5 = [[0, 5], [1, 0]]
        >>> int((forest.predict(test, costMatrix=missing_a_relapse_costs_5, type="class") == "relapse").sum())
        556
        """
        wanted = choose("type", "probability" if type == "probabilities" else type, ("both", "class", "probability"))
        trained = self.trained.with_options(options).with_costs(costMatrix)
        values, index = encode_new(self.schema, newdata)
        predicted = trained.predict(values)
        if self.fitted.regression:
            return pd.Series(predicted, index=index, name=self.schema.target.name)

        columns, dtype = class_labels(*self.schema.classes)
        probabilities = pd.DataFrame(predicted, index=index, columns=columns.view(), copy=False)
        mark_thresholds(probabilities, points.thresholds_by_label(trained))
        if wanted == "probability":
            return probabilities
        chosen = pd.Categorical.from_codes(trained.choose_classes(predicted), dtype=dtype)
        classes = pd.Series(chosen, index=index, name=self.schema.target.name, copy=False)
        return classes if wanted == "class" else Prediction({"class": classes, "probabilities": probabilities})

    def with_defaults(self, *, decision_costs: Any = None, **options: Unpack[PredictionOptions]) -> Self:
        """A copy that predicts by default with these options and these costs.

        Parameters
        ----------
        decision_costs : array or DataFrame, optional
            As `costMatrix` of `predict`.
        **options
            Options of prediction, such as `smoothingType`.

        Returns
        -------
        CoreModel
            The copy, which shares the fitted trees. This model stays as it is.

        Examples
        --------
        >>> import pycorelearn as cl
        >>> forest = cl.CoreModel("outcome ~ .", cl.example_data(), rfNoTrees=10, seed=1)
        >>> forest.with_defaults(smoothingType=4, smoothingValue=1).options
        {'rfNoTrees': 10, 'smoothingType': 'zadrozny-elkan', 'smoothingValue': 1.0}
        """
        return self._holding(self.trained.with_options(options).with_costs(decision_costs))

    def with_rule(
        self,
        data: Any = None,
        *,
        precision: float | None = None,
        recall: float | None = None,
        flagged: float | None = None,
        best: str | None = None,
        costMatrix: Any = None,
        positive: Any = None,
        weights: Any = None,
    ) -> Self:
        """A copy that chooses classes at the operating point that you ask for. Give exactly one target.

        The class `positive` is predicted where its probability is above a threshold, and elsewhere the most probable
        other class. Probabilities do not change. A target that no threshold reaches is an error that says what can be.

        Parameters
        ----------
        data : table, optional
            Labelled rows that the model was not fitted on. By default a forest uses its out-of-bag scores, also after
            loading, and a model that was once given rows uses what it noted of those.
        precision : float, optional
            Find as much of the class as possible, with at least this share of the flagged rows right.
        recall : float, optional
            Find at least this share of the class, by the highest threshold that does.
        flagged : float, optional
            Flag as many rows as possible, but at most this share of them.
        best : {"F1", "MCC", "balanced"}, optional
            Maximise this measure. Without `positive`, balanced accuracy is that of all classes.
        costMatrix : array or DataFrame, optional
            Minimise the mean of these costs, by true class (rows) and predicted class (columns).
        positive : label, optional
            The class to find. By default it is that of the present rule, or else as in `modelEval`.
        weights : column name or array, optional
            For the rows of `data`. By default, the column that weighted the fit, if `data` has it.

        Returns
        -------
        CoreModel
            It shares the fitted model. Print it, or read `operating_point`, for what the rule does.

        Examples
        --------
        >>> import pycorelearn as cl
        >>> rows = cl.classDataGen(300, seed=1)
        >>> model = cl.CoreModel("class ~ .", rows, seed=1).with_rule(recall=0.9, positive="2")
        >>> model.operating_point["recall"] >= 0.9
        True
        """
        targets = {"precision": precision, "recall": recall, "flagged": flagged, "best": best, "costMatrix": costMatrix}
        return self._holding(points.with_rule(self.trained, data, weights, positive, **targets))

    def with_calibration(self, data: Any = None, *, weights: Any = None) -> Self:
        """A copy whose probabilities are calibrated, by a logistic curve that keeps the ranking of two classes.

        A rule from `with_rule` is chosen again, for the same target. Without one, the class is the most probable,
        which a rare class seldom is: follow with `with_rule`.

        Parameters
        ----------
        data : table, optional
            Labelled rows that the model was not fitted on, with the classes in their real shares. By default a forest
            uses its out-of-bag scores.
        weights : column name or array, optional
            As for `with_rule`.

        Returns
        -------
        CoreModel
            It shares the fitted model.

        Examples
        --------
        >>> import pycorelearn as cl
        >>> tree = cl.CoreModel("class ~ .", cl.classDataGen(300, seed=1), model="c45")
        >>> tree.with_calibration(cl.classDataGen(300, seed=2)).calibration is None
        False
        """
        return self._holding(points.with_calibration(self.trained, data, weights))

    def with_training_rows(self, data: Any, *, groups: Any = None, weights: Any = None) -> Self:
        """Give a loaded or unpickled forest back its rows, which `rfAttrEval` and the proximities need.

        Parameters
        ----------
        data : DataFrame or array
            The table that the forest was fitted on. Any other is refused.
        groups, weights : array-like, optional
            Needed only if the fit was given them as values, and not as columns of `data`.

        Returns
        -------
        CoreModel
            A copy that has the rows.

        Examples
        --------
        >>> import pycorelearn as cl
        >>> data = cl.example_data()[::10]
        >>> forest = cl.CoreModel("outcome ~ .", data, rfNoTrees=10, seed=1)
        >>> forest.save("outcome.pcl")
        >>> cl.rfProximity(cl.load("outcome.pcl").with_training_rows(data)).shape
        (403, 403)
        """
        return self._holding(with_rows(self.trained, data, groups, weights))

    def save(self, path: str | os.PathLike[str], *, training_rows: bool = False) -> None:
        """Write the model to one file, from which `load` gives the same predictions.

        Parameters
        ----------
        path : str or path
            An existing file is replaced only once the new one is complete.
        training_rows : bool
            Also write a forest's training rows. A model that predicts from neighbours always holds them.

        Examples
        --------
        >>> import pycorelearn as cl
        >>> forest = cl.CoreModel("outcome ~ .", cl.example_data(), rfNoTrees=10, seed=1)
        >>> forest.save("outcome.pcl")
        >>> cl.load("outcome.pcl").n_rows
        4028
        """
        save_model(self.trained, path, training_rows)

    def to_onnx(self, path: str | os.PathLike[str]) -> None:
        """Write the model as an ONNX graph that predicts from the original columns. It needs the extra `[onnx]`.

        Each column is an input of one dimension under its own name: strings for text, with "" for a gap, and otherwise
        doubles, with NaN. The outputs are `class` and `probabilities`, or in regression `prediction`.

        Parameters
        ----------
        path : str or path
            An existing file is replaced only once the new one is complete.

        Examples
        --------
        >>> import pycorelearn as cl
        >>> forest = cl.CoreModel("outcome ~ .", cl.example_data(), rfNoTrees=10, seed=1)
        >>> forest.to_onnx("outcome.onnx")
        """
        write_onnx(self.trained, path)

    def to_sql(
        self, table: str | tuple[str, ...], dialect: str = "duckdb", *, keep: Hashable | list[Hashable] = ()
    ) -> str:
        """The model as one SELECT, which predicts the rows of a table in a database.

        Parameters
        ----------
        table : str or tuple of str
            The name of a table or view, taken as it is written, or a pair such as `("sales", "claims")`.
        dialect : {"duckdb", "sqlite", "postgresql"}
            The database that will run the query.
        keep : label or list of labels
            Columns to copy into the result, such as an id.

        Returns
        -------
        str
            The query. After the kept columns come `class` and a `probabilities.LABEL` for each class, or in regression
            `prediction`.

        Examples
        --------
        >>> import sqlite3
        >>> import pycorelearn as cl
        >>> data, database = cl.example_data(), sqlite3.connect(":memory:")
        >>> tree = cl.CoreModel("outcome ~ .", data, model="c45")
        >>> data.to_sql("patients", database)
        4028
        >>> len(database.execute(tree.to_sql("patients", dialect="sqlite")).fetchall())
        4028
        >>> database.close()
        """
        return model_as_sql(self.trained, table, dialect, keep)

    def plot(
        self,
        trainSet: Any = None,
        rfGraphType: str = "attrEval",
        clustering: Any = None,
        *,
        ax: Any = None,
        max_depth: int = MAX_DEPTH,
        max_leaves: int = MAX_LEAVES,
    ) -> Any:
        """Draw a single tree, or a picture of a forest. It needs the extra `[plot]`.

        Parameters
        ----------
        trainSet, rfGraphType, clustering, ax, max_depth, max_leaves
            As for the function `plot`.

        Returns
        -------
        matplotlib Axes
            Save the picture with `ax.figure.savefig(path)`.

        Examples
        --------
        >>> import pycorelearn as cl
        >>> tree = cl.CoreModel("outcome ~ .", cl.example_data(), model="c45", minNumObj=100)
        >>> tree.plot(max_depth=2).figure.savefig("tree.png")
        """
        return plot_model(self.trained, trainSet, rfGraphType, clustering, ax, max_depth, max_leaves)

    def rules(self) -> pd.DataFrame:
        """A single tree as a table of rules. For one of a forest's trees, use `forest.tree(0).rules()`.

        Returns
        -------
        DataFrame
            A row for each leaf, in the order of `display`.

            - `rule`, `depth`: the tests that lead to the leaf, and their number.
            - `class`, and `P(label)` for each class: what it predicts. In regression, `prediction`.
            - `weight`, `errors`: the training rows that it predicts from, and those that it gets wrong.
            - `model`: where leaves hold models, its name. The figures are then those of the leaf's training rows.

        Examples
        --------
        >>> import pycorelearn as cl
        >>> tree = cl.CoreModel("outcome ~ .", cl.example_data(), model="c45", minNumObj=100)
        >>> tree.rules()[["rule", "class"]]
                                                      rule      class
        0                   central_histology = favourable  remission
        1  central_histology = unfavourable and stage <= 2  remission
        2   central_histology = unfavourable and stage > 2    relapse
        """
        view = self.fitted.single_tree(self.trained.prediction_settings())
        return rule_table(view, self.schema, self.trained)

    def explain(self, row: Any) -> pd.DataFrame:
        """Show why a single tree predicts what it does for one row.

        Parameters
        ----------
        row : mapping, Series or table of one row
            The predictors' values, by name.

        Returns
        -------
        DataFrame
            The branches that the row takes, from the root down. Where a value is missing it may take every branch, each
            with its `share`. `rule` is a leaf's number in `rules`, and the prediction is the leaves' weighed by share.

        Examples
        --------
        >>> import pycorelearn as cl
        >>> data = cl.example_data()
        >>> tree = cl.CoreModel("outcome ~ .", data, model="c45", minNumObj=100)
        >>> tree.explain(data.iloc[0])["share"].tolist()
        [1.0, 1.0]
        """
        view = self.fitted.single_tree(self.trained.prediction_settings())
        return path_table(view, self.schema, self.trained, encode_new(self.schema, row)[0])

    def contributions(
        self, newdata: Any, *, positive: Any = None, **options: Unpack[PredictionOptions]
    ) -> Contributions:
        """How much each column adds to each row's prediction, as exact Shapley values of the model's trees.

        Parameters
        ----------
        newdata : table, mapping or Series
            The rows, as for `predict`.
        positive : label, optional
            The class whose probability is explained. By default it is the model's positive class.
        **options
            Prediction options, for this call only.

        Returns
        -------
        Contributions
            A dict in which `base` plus a row of `values` is that row's `prediction`, after smoothing and calibration.
            It has the methods `reasons`, `plot` and `to_shap`.

        Examples
        --------
        >>> import pycorelearn as cl
        >>> rows = cl.classDataGen(200, seed=1)
        >>> parts = cl.CoreModel("class ~ .", rows, seed=1).contributions(rows.head(3))
        >>> bool((parts["base"] + parts["values"].sum(axis=1) - parts["prediction"]).abs().max() < 1e-12)
        True
        """
        return contributions_of(self.trained.with_options(options) if options else self.trained, newdata, positive)

    def tree(self, number: int) -> "CoreModel":
        """One of a forest's trees, which can be displayed, drawn and read as rules.

        Parameters
        ----------
        number : int
            Which tree, counting from 0.

        Returns
        -------
        CoreModel
            The tree, without the forest's calibration and decision rule.

        Examples
        --------
        >>> import pycorelearn as cl
        >>> forest = cl.CoreModel("outcome ~ .", cl.example_data(), rfNoTrees=10, seed=1)
        >>> forest.tree(0).n_leaves
        424
        """
        return CoreModel.from_trained(single_tree_of(self.trained, number))

    def _holding(self, trained: TrainedModel) -> Self:
        """A copy with another record, and with whatever else was set on this one."""
        other = self.from_trained(trained)
        vars(other).update(vars(self), trained=trained)
        return other

    def __getstate__(self) -> dict[str, Any]:
        """A pickle holds no more rows than a saved file. A copy stays in the process, and keeps them."""
        return vars(self._holding(without_rows(self.trained)))

    def __copy__(self) -> Self:
        return self._holding(self.trained)

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        other = memo[id(self)] = self.from_trained(self.trained)
        vars(other).update(copy.deepcopy(vars(self), memo))
        return other

    def __getattr__(self, name: str) -> Any:
        if "trained" in vars(self) and name in self.fitted.exposed:
            return getattr(self.fitted, name)
        raise AttributeError(f"This CoreModel has no attribute {name!r}.")

    def __repr__(self) -> str:
        return summary_text(self.trained)

    def _repr_html_(self) -> str | None:
        """What a notebook shows of a model that has held-out figures, with its picture if it is a single tree."""
        if (table := summary_html(self.trained)) is None or (picture := inline_svg(self.trained)) is None:
            return table
        return table + picture[picture.index("<svg") :]

    def _repr_svg_(self) -> str | None:
        """What a notebook shows of a single tree."""
        return inline_svg(self.trained)


def require_model(model: Any, function: str) -> CoreModel:
    if not isinstance(model, CoreModel):
        hint = " Give its attribute model_." if isinstance(getattr(model, "model_", None), CoreModel) else ""
        raise OptionError(f"{function} needs a fitted CoreModel, not a {type(model).__name__}.{hint}")
    return model
