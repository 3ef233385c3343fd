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
from pycorelearn.data.frames import as_frame, own_index
from pycorelearn.data.row_roles import RowRoles, encode_with_roles
from pycorelearn.errors import DataError, listing
from pycorelearn.evaluation.assessment import HeldOut
from pycorelearn.evaluation.folds import stratified_folds
from pycorelearn.evaluation.measure_names import AUC, LOG_LOSS, criterion_named
from pycorelearn.evaluation.splits import FoldRows, checked_folds, dealt_folds, given_folds, group_folds
from pycorelearn.evaluation.thresholds import Goal
from pycorelearn.imbalance import rows
from pycorelearn.imbalance.criteria import Criterion
from pycorelearn.imbalance.grid import AXES, ESTIMATOR, SMOOTHING, SMOOTHING_VALUES, WEIGHT, WEIGHTS, Grid, level_table
from pycorelearn.imbalance.search import search_folds, search_out_of_bag
from pycorelearn.models.forest import Forest
from pycorelearn.models.forest.absent_rows import Subsample
from pycorelearn.models.forest.copies import copy_groups
from pycorelearn.models.training import Training
from pycorelearn.options.keywords import TuningOptions
from pycorelearn.plots.level_plot import level_plot
from pycorelearn.random.r_stream import Stream, checked_stream, skip
from pycorelearn.result import Result, TunedRule
from pycorelearn.trained.decision_rules import calibrated, with_searched_rule
from pycorelearn.trained.held_out import out_of_bag_rows
from pycorelearn.trained.model import Description, TrainedModel
from pycorelearn.trained.operating_point import threshold_on
from pycorelearn.trained.summary import caveats, rule_lines, section_text
from pycorelearn.trees.smoothing import BUILT_IN_SMOOTHERS


@dataclass(frozen=True, eq=False, repr=False)
class Tuning:
    """What `tune` found. Print it for a summary.

    Attributes
    ----------
    grid : DataFrame
        One row for each point: `selectionEstimator`, `minNodeWeight`, `smoothingValue`, `AUC`, and the measure
        `scoring` if that is another.
    best : Result
        The chosen options, as `CoreModel` takes them.
    auc : float
        The chosen point's AUC.
    scoring : str
        The measure that chose the point.
    score : float
        Its value there. It is the best of many noisy figures, and so optimistic.
    model : CoreModel
        The chosen forest, which predicts with the chosen smoothing, its calibration and the decision rule.
    rule : RuleFigures
        The decision rule: its `costs`, and with two classes the `threshold` on the probability of the `minority`. Out
        of bag and by class: its `recall`, its `precision`, and the share of all rows `flagged` as that class. Also its
        `balanced_accuracy` and `mean_cost`.
    method : str
        How the measures were estimated.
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
    scoring: str
    score: float

    def plot(self, selectionEstimator: str | None = None, *, ax: Any = None) -> Any:
        """Draw the score over the node weights (W) and smoothing values (S) of the grid. It needs the extra `[plot]`.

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
        return level_plot(
            *level_table(self.grid, estimator, self.scoring),
            f"{self.method} {self.scoring}",
            estimator,
            ax,
            is_loss=self.scoring == LOG_LOSS,
        )

    def __repr__(self) -> str:
        extreme = "lowest" if self.scoring == LOG_LOSS else "highest"
        trained, rule = self.model.trained, self.rule
        cost = "" if rule.mean_cost is None else f", at a mean cost of {rule.mean_cost:.4g}"
        lines = {
            "best": ", ".join(f"{name}={value!r}" for name, value in self.best.items()),
            "AUC": f"{self.auc:.4f}",
            self.scoring: f"{self.score:.4f} (optimistic: the {extreme} of {len(self.grid)})",
            **rule_lines(trained),
            "balanced accuracy": f"{rule.balanced_accuracy:.3f} out of bag{cost}",
            **caveats(trained),
        }
        heading = (
            f"Forest tuned by {self.method} {self.scoring} on {trained.n_rows:,}{' weighted' * trained.weighted} rows"
        )
        heading += f" in {trained.n_groups:,} groups" * bool(trained.n_groups)
        return section_text(heading, lines)


def tune(
    formula: Hashable,
    data: Any,
    *,
    seed: int | None = None,
    minNodeWeight: Any = WEIGHTS,
    smoothingValue: Any = SMOOTHING_VALUES,
    selectionEstimator: Any = "UniformInf",
    scoring: str = "AUC",
    cv: Any = None,
    groups: Any = None,
    weights: Any = None,
    subsample: float | None = None,
    costMatrix: Any = None,
    positive: Hashable | None = None,
    min_class_rows: int = 5,
    **options: Unpack[TuningOptions],
) -> Tuning:
    """Find the forest that ranks a rare class best, calibrate it, and choose when it should flag a row.

    It searches the least size of a node and the smoothing of the leaves for the best score. Each row is judged by the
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
    scoring : {"AUC", "logloss", "averagePrecision"}
        The measure that chooses. The log loss is that before calibration. The average precision is that of `positive`,
        or else the mean over all classes but the largest.
    cv : int, splitter or iterable, optional
        Score by cross-validation, not by the out-of-bag rows: a number of stratified folds, a scikit-learn splitter
        such as `TimeSeriesSplit()`, or pairs of training and test rows by position.
    groups : column name or array, optional
        As for `CoreModel`. Whole groups are held out, of the bags and of a number of folds.
    weights : column name or array, optional
        As for `CoreModel`. They weigh the rows in the forests, the scores, the calibration and the rule.
    subsample : float, optional
        Keep at most this many rows of each class for every row of the rarest.
    costMatrix : array or DataFrame, optional
        Costs by true class (rows) and predicted class (columns) for the decision rule to minimise. Without them it
        maximises balanced accuracy, the mean of the classes' recalls.
    positive : label, optional
        The class with which the summary leads and that `with_rule` then looks for. By default it is as in `modelEval`.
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
    folds, measure = None if cv is None else checked_folds("cv", cv), criterion_named(scoring)
    ratio = number(1).optional("subsample", subsample)
    least, stream = integer(1)("min_class_rows", min_class_rows), checked_stream(seed)
    frame, rules = as_frame(data), Forest.column_rules
    schema, table, roles = encode_with_roles(formula, frame, own_index(data), rules, groups, weights, regression=False)
    whole = Description.of_table("rf", {}, schema, table, roles)
    least, purpose = (max(least, folds), f"tuning with cv={folds}") if isinstance(folds, int) else (least, "tuning")
    rows.require_classes(whole.counts, schema.classes, least, purpose)
    costs, leading = encode_costs(costMatrix, schema.classes), whole.positive_position(positive)
    asked = None if positive is None else leading

    # Every forest starts from the same state, so they share their bags and differ only by their options.
    start = stream.copy()
    if (chosen := None if ratio is None else Subsample(float(ratio), start.copy())) is not None:
        kept = chosen.rows(table.target)
        table, roles = table.take(kept), roles.take(kept)
    units = copy_groups(table) if roles.groups is None else roles.groups
    training = Training(table, schema, costs, start, groups=units, weights=roles.weights)
    _require_units(training, roles, least, purpose)
    criterion = Criterion.of(measure, whole.counts, whole.totals, asked)
    if folds is None:
        found, method = search_out_of_bag(training, grid, criterion), "out-of-bag"
    else:
        parts = _folds(start.copy(), training, roles, folds, frame)
        found, method = search_folds(training, grid, criterion, parts), f"{len(parts)}-fold cross-validated"
    skip(stream, 3 + found.forest.n_trees * found.forest.bags.size)  # what one forest draws

    point = found.points.to_dict("records")[found.best]
    best = Result({axis: point[axis] for axis in AXES}, smoothingType=_as_in_r(grid.options["smoothingType"]))
    description = Description.of_table("rf", grid.forest_options(best[ESTIMATOR], best[WEIGHT]), schema, table, roles)
    if chosen is not None:  # new rows will have the odds of the whole table
        description = replace(description, class_totals=tuple(whole.totals.tolist()))
    model = description.with_fitted(replace(found.forest, subsample=chosen), roles.places)
    goal = Goal("balanced") if costMatrix is None else Goal("costs", costs=tuple(map(tuple, costs.tolist())))
    model = model.with_options({SMOOTHING: best[SMOOTHING]})
    model, held_out = calibrated(model, out_of_bag_rows(model))
    model = with_searched_rule(model, held_out, goal, asked)
    return Tuning(
        grid=found.points,
        best=best,
        auc=point[AUC],
        model=CoreModel.from_trained(model),
        rule=_described_rule(model, held_out, None if costMatrix is None else costs),
        method=method,
        positive=schema.classes[leading],
        copies=held_out.n_copies,
        scoring=measure,
        score=point[measure],
    )


def _classes_of_groups(target: Ints, groups: Ints) -> Ints:
    return target[np.unique(groups, return_index=True)[1]]


def _require_units(training: Training, roles: RowRoles, least: int, purpose: str) -> None:
    """A class must remain to be learnt from when some of it is held out."""
    target, classes = training.table.target, training.schema.classes
    if roles.groups is not None:
        if lone := [classes[each] for each in np.unique(target) if not np.ptp(roles.groups[target == each])]:
            raise DataError(f"All rows of the class {listing(lone)} are in one group; {purpose} needs at least two.")
    elif training.groups is not None:
        counts = np.bincount(_classes_of_groups(target, training.groups))
        rows.require_classes(counts, classes, least, f"{purpose}, which counts copies of a row once,")


def _folds(stream: Stream, training: Training, roles: RowRoles, cv: Any, frame: pd.DataFrame) -> list[FoldRows]:
    target, copies = training.table.target, training.groups
    if not isinstance(cv, int):
        return given_folds("cv", cv, frame, target, roles)
    if roles.groups is not None:
        return group_folds("cv", stream, roles.groups, target, cv)
    if copies is None:
        return dealt_folds(stratified_folds(stream, target, cv))
    return dealt_folds(stratified_folds(stream, _classes_of_groups(target, copies), cv)[copies])


def _as_in_r(smoother: str) -> int | str:
    return BUILT_IN_SMOOTHERS.index(smoother) if smoother in BUILT_IN_SMOOTHERS else smoother


def _described_rule(model: TrainedModel, held_out: HeldOut, costs: Floats | None) -> TunedRule:
    """The rule, and how it does in the population. `recall`, `precision` and `flagged` are by class."""
    figures, classes, present = model.rule_figures, model.classes, np.flatnonzero(model.counts)
    labels = [classes[each] for each in present.tolist()]
    by_class = {
        name: pd.Series(np.array(getattr(figures, name))[present], index=labels)
        for name in ("recall", "precision", "flagged")
    }
    minority = int(present[np.lexsort((model.totals[present], model.counts[present]))[0]])
    chosen = model.choose_classes(held_out.probabilities)
    return TunedRule(
        costs=pd.DataFrame(np.array(model.decision_costs), index=classes, columns=classes),
        minority=classes[minority],
        threshold=threshold_on(model, minority),
        **by_class,
        balanced_accuracy=float(by_class["recall"].mean()),
        mean_cost=None
        if costs is None
        else float(np.average(costs[held_out.target, chosen], weights=held_out.weights)),
    )
