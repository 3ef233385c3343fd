"""`cvCoreModel`: any registered model, judged on rows that it was not fitted on."""

import warnings
from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Any, Literal, Self, Unpack, overload

import numpy as np
import pandas as pd

from pycorelearn._jobs import progress, run_jobs
from pycorelearn.api.core_model import CoreModel
from pycorelearn.api.fold_figures import Fold, figures_of
from pycorelearn.api.model_eval import modelEval
from pycorelearn.checks import BOOLEAN
from pycorelearn.data.columns import labels_of
from pycorelearn.data.costs import encode_costs
from pycorelearn.data.encode import has_target, rows_for_folds
from pycorelearn.data.frames import as_frame, own_index
from pycorelearn.data.row_roles import RowRoles, encode_with_roles
from pycorelearn.errors import CoreLearnWarning, OptionError, warn
from pycorelearn.evaluation.folds import random_folds, stratified_folds
from pycorelearn.evaluation.splits import FoldRows, checked_folds, dealt_folds, given_folds, group_folds
from pycorelearn.options.keywords import ModelOptions
from pycorelearn.options.resolve import warn_idle_arguments
from pycorelearn.options.table import OPTIONS, options_of
from pycorelearn.random.r_stream import Stream, checked_stream, drawing_from
from pycorelearn.result import CrossValidation, Result
from pycorelearn.trained.fitting import fit_model, fit_weighs_costs, model_named, model_options, require_roles
from pycorelearn.trained.model import Description

_FIGURES = ("avgs", "stds", "evalList", "folds_used", "positive", "byClass")


class CrossValidatedModel(CoreModel):
    """A model fitted on all rows, with the figures of its cross-validation. These also read by key, as in R."""

    avgs: pd.Series
    stds: pd.Series
    evalList: Result
    folds_used: pd.Series
    positive: Hashable  # not in regression, and neither is byClass
    byClass: pd.DataFrame

    @overload
    def __getitem__(self, key: Literal["avgs", "stds", "folds_used"]) -> pd.Series: ...
    @overload
    def __getitem__(self, key: Literal["byClass"]) -> pd.DataFrame: ...
    @overload
    def __getitem__(self, key: str) -> Any: ...
    def __getitem__(self, key: str) -> Any:
        return Result({name: vars(self)[name] for name in _FIGURES if name in vars(self)})[key]


# fmt: off
@overload
def cvCoreModel(formula: Hashable, data: Any, model: str = "rf", costMatrix: Any = None, folds: Any = 10,
                stratified: bool = True, returnModel: Literal[True] = True, *, groups: Any = None, weights: Any = None,
                positive: Any = None, seed: int | None = None,
                **options: Unpack[ModelOptions]) -> CrossValidatedModel: ...
@overload
def cvCoreModel(formula: Hashable, data: Any, model: str = "rf", costMatrix: Any = None, folds: Any = 10,
                stratified: bool = True, returnModel: bool = True, *, groups: Any = None,
                weights: Any = None, positive: Any = None, seed: int | None = None,
                **options: Unpack[ModelOptions]) -> CrossValidation: ...
# fmt: on
def cvCoreModel(
    formula: Hashable,
    data: Any,
    model: str = "rf",
    costMatrix: Any = None,
    folds: Any = 10,
    stratified: bool = True,
    returnModel: bool = True,
    *,
    groups: Any = None,
    weights: Any = None,
    positive: Any = None,
    seed: int | None = None,
    **options: Unpack[ModelOptions],
) -> Any:
    """Estimate how well a model will do on new rows, by cross-validation.

    The rows are dealt into folds, as R deals them, and each fold is predicted by a model of the others. With a rare
    class, read `AUC`, `recall` and `precision`: `accuracy` is high even for a model that never predicts it.

    Parameters
    ----------
    formula : str or column label
        What to predict from what: `"y ~ ."` predicts the column `y` from all others, and `"y ~ . - id"` leaves `id`
        out. The label of the target column alone will do too.
    data : DataFrame or array
        The training rows, from pandas, polars or NumPy. Text, categories and missing values need no preparing.
    model : str
        The kind of model, as for `CoreModel`.
    costMatrix : array or DataFrame, optional
        Costs by true class (rows) and predicted class (columns). They guide the fit where the options weigh costs,
        choose the predicted classes, and score them. The returned model predicts by them too.
    folds : int, splitter or iterable
        The number of folds; keep it below the number of rows in the rarest class. Or a scikit-learn splitter such as
        `TimeSeriesSplit()`, or pairs of training and test rows by position. A row that no fold tests is in no figure.
    stratified : bool
        Spread each class evenly over the folds. Regression has no classes, and gets plain random folds.
    returnModel : bool
        Also fit the model on all rows, and return it with the figures as attributes.
    groups : column name or array, optional
        As for `CoreModel`, but for any model. A number of folds keeps each group whole, and is stratified if it can be.
    weights : column name or array, optional
        As for `CoreModel`. They weigh the rows in each fit, and in each measure.
    positive : label, optional
        The class that recall and precision are for. By default it is chosen as in `modelEval`, once for all folds.
    seed : int, optional
        Makes the result repeatable: it draws as after `set_seed(seed)`, but leaves the shared stream alone.
    **options
        As for `CoreModel`. `maxThreads` also limits how many folds run at once.

    Returns
    -------
    CrossValidatedModel or CrossValidation
        A `CoreModel` with these fields, or without `returnModel` the fields alone. They read by key or by attribute.

        - `avgs`, `stds`: the mean and the standard deviation of each of `modelEval`'s measures, as Series.
        - `evalList`: each measure's value in each fold.
        - `folds_used`: how many folds define each measure. Where none does, `avgs` has that of all predictions
          together.
        - `positive`, `byClass`: with classes, as in `modelEval`, for all predictions together.

    Examples
    --------
    >>> import pycorelearn as cl
    >>> data = cl.example_data()
    >>> judged = cl.cvCoreModel("outcome ~ .", data, model="ctc", folds=3, seed=1)
    >>> judged.positive
    'relapse'
    >>> judged.avgs[["AUC", "recall", "precision"]].round(2).to_dict()
    {'AUC': 0.69, 'recall': 0.63, 'precision': 0.26}
    """
    folds, with_model = checked_folds("folds", folds), BOOLEAN("returnModel", returnModel)
    by_class, stream = BOOLEAN("stratified", stratified), checked_stream(seed)
    with warnings.catch_warnings(record=True, action="always", category=CoreLearnWarning) as caught:
        experiment = _Experiment.prepare(formula, data, model, costMatrix, positive, dict(options), groups, weights)
        if isinstance(folds, int):
            parts = _deal(stream, experiment, folds, by_class)
        else:
            warn_idle_arguments("given folds", stratified=None if by_class else by_class)
            parts = given_folds("folds", folds, as_frame(data), np.asarray(experiment.truth), experiment.roles)
        figures = figures_of(_judge_folds(experiment, parts, stream), experiment.positive)
        with drawing_from(stream):
            whole = experiment.fit(data, groups, weights, CrossValidatedModel) if with_model else None
    _warn_once_each(caught)
    if whole is None:
        return figures
    vars(whole).update(figures)
    return whole.with_defaults(decision_costs=experiment.costs)


@dataclass(frozen=True, eq=False)
class _Experiment:
    """All that a worker needs to judge any fold."""

    formula: Hashable
    frame: pd.DataFrame  # the rows that count
    roles: RowRoles
    whole: Description  # of a model on all those rows
    truth: pd.Series  # a categorical of all the classes, since a fold may lack some; numbers in regression
    positive: Hashable  # None in regression
    costs: pd.DataFrame | None
    threads: int

    @classmethod
    def prepare(
        cls,
        formula: Hashable,
        data: Any,
        model: str,
        costs: Any,
        positive: Any,
        given: dict[str, Any],
        groups: Any,
        weights: Any,
    ) -> Self:
        """Check the whole call, so that bad input stops it before anything is drawn or fitted."""
        threads = OPTIONS["maxThreads"].check("maxThreads", given.pop("maxThreads", 0))
        name, model_class = model_named(model)
        options = model_options(model_class, given)
        require_roles(model_class, frame := as_frame(data), None, weights)
        rules = replace(model_class.column_rules, keep_weightless=False)
        schema, table, roles = encode_with_roles(
            formula, frame, own_index(data), rules, groups, weights, regression=model_class.regression
        )
        whole = Description.of_table(name, options, schema, table)
        if model_class.regression:
            warn_idle_arguments("regression", costMatrix=costs, positive=positive)
            truth, costs, positive = pd.Series(table.target), None, None
        else:
            truth = pd.Series(pd.Categorical.from_codes(table.target, schema.classes))
            positive = schema.classes[whole.positive_position(positive)]
        if costs is not None:
            costs = pd.DataFrame(encode_costs(costs, schema.classes), schema.classes, schema.classes)
        counted = rows_for_folds(formula, frame.iloc[roles.places.positions], roles.columns)
        return cls(formula, counted, roles, whole, truth, positive, costs, threads)

    def fit(self, data: Any, groups: Any, weights: Any, kind: type[CoreModel] = CoreModel) -> CoreModel:
        (name, model_class), options = model_named(self.whole.model), self.whole.options
        weighs_costs = self.costs is not None and fit_weighs_costs(name, options)
        costs = self._costs_among(self._classes_in(data, weights)) if weighs_costs else None
        if self.threads and "maxThreads" in options_of(model_class.Settings, model_class.PredictionSettings):
            options = options | {"maxThreads": self.threads}
        return kind.from_trained(
            fit_model(self.formula, data, name, costs, None, options, groups, weights, groups_for_folds=True)
        )

    def _classes_in(self, data: Any, weights: Any) -> list[Hashable]:
        target = self.whole.schema.target.evaluate(frame := as_frame(data))
        roles = RowRoles.of(frame, own_index(data), has_target(target), None, weights)
        return labels_of(target.iloc[roles.places.positions])[1]

    def judge(self, fold: FoldRows, start: Stream) -> tuple[Fold, Stream]:
        """One fold's outcome, drawing from a copy of `start`, and the stream as the fold leaves it."""
        stream, train, roles = start.copy(), fold.train(len(self.frame)), self.roles
        with drawing_from(stream):
            model = self.fit(self.frame.iloc[train], *roles.as_given(train))
            predicted: Any = model.predict(self.frame.iloc[fold.test], costMatrix=self._costs_among(model.classes))
        truth, weights = self.truth.iloc[fold.test], None if roles.weights is None else roles.weights[fold.test]
        if model.fitted.regression:
            measures, mean = modelEval(model, truth, predicted.to_numpy(), weights=weights), model.avgTrainPrediction
            return Fold(measures, truth - mean, predicted - mean, None, weights), stream
        classes, probabilities = predicted["class"], predicted["probabilities"]
        measures = modelEval(
            model, truth.array, classes, probabilities, self.costs, positive=self.positive, weights=weights
        )
        return Fold(measures, truth, classes, probabilities, weights), stream

    def _costs_among(self, classes: list[Hashable]) -> np.ndarray | None:
        return None if self.costs is None else self.costs.reindex(index=classes, columns=classes).to_numpy()


def _deal(stream: Stream, experiment: _Experiment, n_folds: int, by_class: bool) -> list[FoldRows]:
    truth, groups = experiment.truth, experiment.roles.groups
    classes = truth.cat.codes.to_numpy() if by_class and isinstance(truth.dtype, pd.CategoricalDtype) else None
    if groups is not None:
        return group_folds("folds", stream, groups, classes, n_folds)
    if n_folds > len(truth):
        raise OptionError(f"folds is {n_folds:,}, but there are only {len(truth):,} rows with a target.")
    if classes is None:
        return dealt_folds(random_folds(stream, len(truth), n_folds))
    folds = stratified_folds(stream, classes, n_folds)
    if (n_used := len(np.unique(folds))) < 2:
        raise OptionError("Every class has a single row, and all fell into one fold. Set stratified=False.")
    if n_used < n_folds:
        warn(f"Only {n_used:,} of the {n_folds:,} folds have rows, because a class of one row gets a random fold.")
    return dealt_folds(folds)


def _judge_folds(experiment: _Experiment, folds: list[FoldRows], stream: Stream) -> list[Fold]:
    """Each fold's outcome, as if the folds ran one after another on `stream`.

    A fold starts where the one before it left the stream. If the first draws nothing, the others all start there at
    once, and their results stand up to the first of them that does draw.
    """
    results, start = list[Fold](), stream.copy()

    def accept(fold: Fold, end: Stream) -> bool:
        results.append(fold)
        stream[:] = end
        return np.array_equal(end, start)

    if accept(*experiment.judge(folds[0], start)) and len(folds) > 1:
        alone = replace(experiment, threads=1)
        outcomes = run_jobs(lambda fold: alone.judge(fold, start), folds[1:], threads=experiment.threads, unit="folds")
        for outcome in list(outcomes):
            if not accept(*outcome):
                break
    waiting = folds[len(results) :]
    for fold in progress(waiting, total=len(waiting), unit="folds"):
        accept(*experiment.judge(fold, stream))
    return results


def _warn_once_each(caught: list[warnings.WarningMessage]) -> None:
    """Every fold repeats what there is to say about the data and the options."""
    for each in {str(each.message): each for each in caught}.values():
        if each.category is CoreLearnWarning:
            warn(str(each.message))
        else:
            warnings.warn_explicit(each.message, each.category, each.filename, each.lineno)
