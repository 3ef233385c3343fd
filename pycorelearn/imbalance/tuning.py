"""`tune`, which finds the forest that ranks an imbalanced table best, and how to turn its scores into classes."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Any, Unpack

import numpy as np
import pandas as pd

from pycorelearn._jit import Floats, Ints
from pycorelearn.api.core_model import CoreModel
from pycorelearn.checks import integer, number
from pycorelearn.data.costs import encode_costs
from pycorelearn.data.encode import encode_training
from pycorelearn.data.positive import positive_class
from pycorelearn.evaluation.folds import stratified_folds
from pycorelearn.imbalance import rows
from pycorelearn.imbalance.grid import AXES, ESTIMATOR, SMOOTHING, SMOOTHING_VALUES, WEIGHT, WEIGHTS, Grid, auc_table
from pycorelearn.imbalance.scores import out_of_bag_probabilities
from pycorelearn.imbalance.search import search_folds, search_out_of_bag
from pycorelearn.models.contract import Training
from pycorelearn.models.forest import Forest
from pycorelearn.models.forest.absent_rows import Subsample
from pycorelearn.models.forest.copies import copy_groups
from pycorelearn.options.keywords import TuningOptions
from pycorelearn.plots.level_plot import level_plot
from pycorelearn.random.r_stream import Stream, checked_stream, skip
from pycorelearn.result import Result, TunedRule
from pycorelearn.trained.decision_rules import HeldOut, best_decision_rule, calibrated, describe_decision_rule
from pycorelearn.trained.forests import require_forest
from pycorelearn.trained.model import Description, TrainedModel
from pycorelearn.trees.smoothing import BUILT_IN_SMOOTHERS


@dataclass(frozen=True, eq=False, repr=False)
class Tuning:
    """What `tune` found. Print it for a summary.

    Attributes
    ----------
    grid : DataFrame
        One row for each point: `selectionEstimator`, `minNodeWeight`, `smoothingValue` and `AUC`.
    best : Result
        The chosen options, as `CoreModel` takes them.
    auc : float
        The chosen point's AUC. It is the highest of many noisy figures, and so optimistic.
    model : CoreModel
        The chosen forest, which predicts with the chosen smoothing, its calibration and the decision rule.
    rule : RuleFigures
        The decision rule: its `costs`, and with two classes the `threshold` on the probability of the `minority`. Out
        of bag and by class: its `recall`, its `precision`, and the share of all rows `flagged` as that class. Also its
        `balanced_accuracy` and `mean_cost`.
    method : str
        How the AUC was estimated.
    positive : label
        The class with which the summary leads.
    copies : int
        How many rows were taken for copies of others, and held out with them.

    Examples
    --------
    >>> import pycorelearn as cl
    >>> data = cl.example_data()
    >>> tuning = cl.imbalance.tune("outcome ~ .", data, minNodeWeight=[5, 50], rfNoTrees=20, seed=1)
    >>> tuning.rule.recall.round(1).to_dict()
    {'relapse': 0.7, 'remission': 0.7}
    """

    grid: pd.DataFrame
    best: Result
    auc: float
    model: CoreModel
    rule: TunedRule
    method: str
    positive: Hashable
    copies: int

    def plot(self, selectionEstimator: str | None = None, *, ax: Any = None) -> Any:
        """Draw the AUC over the node weights (W) and smoothing values (S) that were tried. It needs the extra `[plot]`.

        Parameters
        ----------
        selectionEstimator : str, optional
            The estimator whose grid is drawn; by default the chosen one.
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
        >>> tuning = cl.imbalance.tune("outcome ~ .", data, minNodeWeight=[5, 50], rfNoTrees=20, seed=1)
        >>> ax = tuning.plot()
        """
        estimator = self.best[ESTIMATOR] if selectionEstimator is None else selectionEstimator
        return level_plot(*auc_table(self.grid, estimator), f"{self.method} AUC", estimator, ax)

    def __repr__(self) -> str:
        labels = sorted(self.rule.recall.index, key=lambda label: label != self.positive)

        def by_class(measure: str, style: str) -> str:
            return ", ".join(f"{label} {self.rule[measure].to_dict()[label]:{style}}" for label in labels)

        cost = "" if self.rule.mean_cost is None else f", mean cost {self.rule.mean_cost:.4g}"
        lines = {
            "best": ", ".join(f"{name}={value!r}" for name, value in self.best.items()),
            "AUC": f"{self.auc:.4f} (optimistic: the highest of {len(self.grid)})",
            "classes": "by the least expected cost, with the costs in the rule"
            if self.rule.threshold is None
            else f"{self.rule.minority} when its probability is above {self.rule.threshold:.4g}",
            "flagged": f"{by_class('flagged', '.1%')} of the rows, out of bag",
            "precision": by_class("precision", ".3f"),
            "recall": f"{by_class('recall', '.3f')} (balanced accuracy {self.rule.balanced_accuracy:.3f}{cost})",
        }
        if self.copies:
            lines["copies"] = f"{self.copies:,} rows are copies of others, and were held out with them"
        heading = f"Forest tuned by {self.method} AUC on {self.model.n_rows:,} rows"
        return "\n".join([heading, *(f"  {label + ':':11}{text}" for label, text in lines.items())])


def tune(
    formula: Hashable,
    data: Any,
    *,
    seed: int | None = None,
    minNodeWeight: Any = WEIGHTS,
    smoothingValue: Any = SMOOTHING_VALUES,
    selectionEstimator: Any = "UniformInf",
    cv: int | None = None,
    subsample: float | None = None,
    costMatrix: Any = None,
    positive: Hashable | None = None,
    min_class_rows: int = 5,
    **options: Unpack[TuningOptions],
) -> Tuning:
    """Find the forest that ranks a rare class best, calibrate it, and choose when it should flag a row.

    It searches the least size of a node and the smoothing of the leaves for the highest AUC. Each row is judged by the
    trees that did not see it (out of bag), so no test set is spent.

    Parameters
    ----------
    formula : str or column label
        What to predict from what: `"y ~ ."` predicts the column `y` from all others, and `"y ~ . - id"` leaves `id`
        out. The label of the target column alone will do too.
    data : DataFrame or array
        The training rows, from pandas, polars or NumPy. Text, categories and missing values need no preparing.
    seed : int, optional
        Makes the result repeatable: it draws as after `set_seed(seed)`, but leaves the shared stream alone.
    minNodeWeight : sequence of float
        The least sizes of a node (W) to search. Those too large for any tree to split are skipped.
    smoothingValue : sequence of float
        The strengths of smoothing (S) to search, with `smoothingType=4` unless another is given.
    selectionEstimator : str or list of str
        One split estimator, or several to compare, such as `["UniformInf", "InfGain"]`.
    cv : int, optional
        Score by stratified cross-validation with this many folds, not by the out-of-bag rows.
    subsample : float, optional
        Keep at most this many rows of each class for every row of the rarest.
    costMatrix : array or DataFrame, optional
        Costs by true class (rows) and predicted class (columns) for the decision rule to minimise. Without them it
        maximises balanced accuracy, the mean of the classes' recalls.
    positive : label, optional
        The class with which the summary leads, if not the one that `modelEval` would take.
    min_class_rows : int
        A class with fewer rows is an error, since the AUC would be mostly noise.
    **options
        Other options of the forest, such as `rfNoTrees` and `maxThreads`.

    Returns
    -------
    Tuning
        The `model` to predict with, its `best` options and `auc`, its decision `rule`, and the whole `grid`.

    Examples
    --------
    >>> import pycorelearn as cl
    >>> data = cl.example_data()
    >>> tuning = cl.imbalance.tune("outcome ~ .", data, minNodeWeight=[5, 50], rfNoTrees=20, seed=1)
    >>> round(tuning.auc, 1)
    0.7
    >>> flagged = tuning.model.predict(data, type="class") == "relapse"
    """
    grid = Grid.checked(selectionEstimator, minNodeWeight, smoothingValue, options)
    n_folds = integer(2).optional("cv", cv)
    ratio = number(1).optional("subsample", subsample)
    least, stream = integer(1)("min_class_rows", min_class_rows), checked_stream(seed)
    schema, table = encode_training(formula, data, Forest.column_rules, regression=False)
    counts, classes = table.class_counts(), schema.classes
    purpose = "tuning" if n_folds is None else f"tuning with cv={n_folds}"
    rows.require_classes(counts, classes, max(least, n_folds or 0), purpose)
    costs = encode_costs(costMatrix, classes)
    leading = classes[positive_class(classes, counts, schema.classes_declared, positive)]

    # Every forest starts from the same state, so they share their bags and differ only by their options.
    start = stream.copy()
    chosen = None if ratio is None else Subsample(float(ratio), start.copy())
    table = table if chosen is None else table.take(chosen.rows(table.target))
    training = Training(table, schema, costs, start, groups=copy_groups(table))
    _require_distinct_rows(training, max(least, n_folds or 0), purpose)
    if n_folds is None:
        found, method = search_out_of_bag(training, grid), "out-of-bag"
    else:
        folds = _folds(start.copy(), training, n_folds)
        found, method = search_folds(training, grid, folds), f"{n_folds}-fold cross-validated"
    skip(stream, 3 + found.forest.n_trees * found.forest.bags.size)  # what one forest draws

    point = found.points.to_dict("records")[found.best]
    best = Result({axis: point[axis] for axis in AXES}, smoothingType=_as_in_r(grid.options["smoothingType"]))
    forest = replace(found.forest, subsample=chosen)
    chosen_options = grid.forest_options(best[ESTIMATOR], best[WEIGHT])
    model = Description.of_table("rf", chosen_options, schema, table).with_fitted(forest)
    model = model.with_options({SMOOTHING: best[SMOOTHING]})
    model, rule = _with_decision_rule(model, None if costMatrix is None else costs, counts)
    n_copies = table.n_rows - forest.bags.n_units
    return Tuning(found.points, best, point["AUC"], CoreModel.from_trained(model), rule, method, leading, n_copies)


def _classes_of_groups(target: Ints, groups: Ints) -> Ints:
    return target[np.unique(groups, return_index=True)[1]]


def _require_distinct_rows(training: Training, least: int, purpose: str) -> None:
    if training.groups is not None:
        counts = np.bincount(_classes_of_groups(training.table.target, training.groups))
        rows.require_classes(counts, training.schema.classes, least, f"{purpose}, which counts copies of a row once,")


def _folds(stream: Stream, training: Training, n_folds: int) -> Ints:
    """Each row's fold, from 0."""
    target, groups = training.table.target, training.groups
    if groups is None:
        return stratified_folds(stream, target, n_folds) - 1
    return stratified_folds(stream, _classes_of_groups(target, groups), n_folds)[groups] - 1


def _as_in_r(smoother: str) -> int | str:
    return BUILT_IN_SMOOTHERS.index(smoother) if smoother in BUILT_IN_SMOOTHERS else smoother


def _with_decision_rule(model: TrainedModel, costs: Floats | None, counts: Ints) -> tuple[TrainedModel, TunedRule]:
    """`counts` are the classes' sizes before any subsampling, since those are the odds that new rows will have."""
    target, (scores,) = out_of_bag_probabilities(require_forest(model, "tune"), [model.prediction_settings()])
    model, held_out = calibrated(model, HeldOut(target, scores, counts))
    rule = best_decision_rule(held_out, costs)
    return model.with_costs(rule), describe_decision_rule(rule, held_out, costs, model.classes)
