"""`tune`, which finds the forest that ranks an imbalanced table best, and how to turn its scores into classes."""

import copy
import math
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pycorelearn._jit import Floats, Ints
from pycorelearn.api.core_model import CoreModel
from pycorelearn.api.forests import require_forest
from pycorelearn.api.pictures import drawing
from pycorelearn.api.random_numbers import checked_stream
from pycorelearn.api.result import Result
from pycorelearn.checks import integer, number
from pycorelearn.data.costs import encode_costs, uniform_costs
from pycorelearn.evaluation.folds import stratified_folds
from pycorelearn.imbalance import rows
from pycorelearn.imbalance.decision import decision_costs, describe_rule
from pycorelearn.imbalance.grid import AXES, ESTIMATOR, SMOOTHING, SMOOTHING_VALUES, WEIGHT, WEIGHTS, Grid
from pycorelearn.imbalance.scores import out_of_bag_probabilities
from pycorelearn.imbalance.search import Found, search_folds, search_out_of_bag
from pycorelearn.models.contract import Training
from pycorelearn.random.r_stream import skip
from pycorelearn.trees.smoothing import BUILT_IN_SMOOTHERS


@dataclass(frozen=True, eq=False, repr=False)
class Tuning:
    """What `tune` found.

    Attributes:
        grid: One row for each point: `selectionEstimator`, `minNodeWeight`, `smoothingValue` and `AUC`.
        best: The chosen options, as `CoreModel` takes them.
        auc: The chosen point's AUC. It is the highest of many noisy figures, and so optimistic.
        model: The chosen forest, which predicts with the chosen smoothing and the decision rule.
        rule: The decision rule: its `costs`, and with two classes the `threshold` on the probability of the
            `minority`; also its out-of-bag `recall` by class, `balanced_accuracy` and `mean_cost`.
        method: How the AUC was estimated.
    """

    grid: pd.DataFrame
    best: Result
    auc: float
    model: CoreModel
    rule: Result
    method: str

    def plot(self, selectionEstimator: str | None = None, *, ax: Any = None) -> Any:
        """The level plot of the AUC over W and S for one estimator, by default the chosen one. Returns the Axes."""
        estimator = self.best[ESTIMATOR] if selectionEstimator is None else selectionEstimator
        return drawing("level_plot").level_plot(self.grid, estimator, f"{self.method} AUC", estimator, ax)

    def __repr__(self) -> str:
        recalls = ", ".join(f"{label} {recall:.3f}" for label, recall in self.rule.recall.items())
        cost = "" if self.rule.mean_cost is None else f", mean cost {self.rule.mean_cost:.4g}"
        lines = {
            "best": ", ".join(f"{name}={value!r}" for name, value in self.best.items()),
            "AUC": f"{self.auc:.4f} (optimistic: the highest of {len(self.grid)})",
            "classes": "by the least expected cost, with the costs in the rule"
            if self.rule.threshold is None
            else f"{self.rule.minority} when its probability is above {self.rule.threshold:.4g}",
            "recall": f"{recalls} (out-of-bag balanced accuracy {self.rule.balanced_accuracy:.3f}{cost})",
        }
        heading = f"Forest tuned by {self.method} AUC on {self.model.n_rows:,} rows"
        return "\n".join([heading, *(f"  {label + ':':9}{text}" for label, text in lines.items())])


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
    min_class_rows: int = 5,
    **options: Any,
) -> Tuning:
    """Search the minimum node weight and the smoothing of a forest for the highest AUC.

    Args:
        formula: A formula such as `"y ~ . - id"`, or the label of the target column.
        data: The training rows, as for `CoreModel`.
        seed: Draw as after `set_seed(seed)`, but leave the shared stream alone.
        minNodeWeight: The values of W to search. Those too large for any tree to split are skipped.
        smoothingValue: The values of S to search, with `smoothingType=4` unless another is given.
        selectionEstimator: One split estimator, or several to compare, such as `["UniformInf", "InfGain"]`.
        cv: Score by stratified cross-validation with this many folds, not by the out-of-bag rows.
        subsample: Keep at most this many rows of each class for every row of the rarest.
        costMatrix: Costs by true class (rows) and predicted class (columns) for the decision rule to minimise.
            Without them it maximises balanced accuracy.
        min_class_rows: A class with fewer rows is an error, since the AUC would be mostly noise.
        **options: Other options of the forest, such as `rfNoTrees` and `maxThreads`.
    """
    grid = Grid.checked(selectionEstimator, minNodeWeight, smoothingValue, options)
    n_folds = None if cv is None else integer(2)("cv", cv)
    ratio = None if subsample is None else number(1)("subsample", subsample)
    least, stream = integer(1)("min_class_rows", min_class_rows), checked_stream(seed)
    # A forest of one leaf checks and encodes the table, and later lends its schema to the chosen forest.
    blank = CoreModel(formula, data, "rf", seed=0, rfNoTrees=1, minNodeWeight=math.inf, maxThreads=1)
    purpose = "tuning" if n_folds is None else f"tuning with cv={n_folds}"
    rows.require_classes(blank.class_counts, blank.classes, max(least, n_folds or 0), purpose)
    costs = encode_costs(costMatrix, blank.classes)

    # Every forest starts from the same state, so they share their bags and differ only by their options.
    table, start, rng = require_forest(blank, "tune").table, stream.copy(), np.random.default_rng(stream)
    if ratio is not None:
        table = table.take(rows.subsample(table.target, ratio, rng))
    training = Training(table, blank.schema, costs, start)
    if n_folds is None:
        found, method = search_out_of_bag(training, grid), "out-of-bag"
    else:
        folds = stratified_folds(start.copy(), table.target, n_folds) - 1
        found, method = search_folds(training, grid, folds), f"{n_folds}-fold cross-validated"
    skip(stream, 3 + found.forest.n_trees * found.forest.bags.size)  # what one forest draws

    point = found.points.to_dict("records")[found.best]
    best = Result({axis: point[axis] for axis in AXES}, smoothingType=_as_in_r(grid.options["smoothingType"]))
    model = _chosen_model(blank, found, grid.forest_options(best[ESTIMATOR], best[WEIGHT]))
    model = model.with_defaults(smoothingValue=best[SMOOTHING])
    rule = _decision_rule(model, None if costMatrix is None else costs, blank.class_counts)
    model = model.with_defaults(decision_costs=rule.costs.to_numpy())
    return Tuning(found.points, best, point["AUC"], model, rule, method)


def _as_in_r(smoother: str) -> int | str:
    return BUILT_IN_SMOOTHERS.index(smoother) if smoother in BUILT_IN_SMOOTHERS else smoother


def _chosen_model(blank: CoreModel, found: Found, options: dict[str, Any]) -> CoreModel:
    model, table = copy.copy(blank), found.forest.table
    model.fitted, model.options = found.forest, options
    model.n_rows, model.class_counts = table.n_rows, table.class_counts()
    return model


def _decision_rule(model: CoreModel, costs: Floats | None, counts: Ints) -> Result:
    """`counts` are the classes' sizes before any subsampling, since those are the odds at which costs will arise."""
    target, (probabilities,) = out_of_bag_probabilities(require_forest(model, "tune"), [model.prediction_settings({})])
    if costs is None and np.ptp(counts[counts > 0]) == 0:
        rule = uniform_costs(len(counts))  # smoothing then favours no class, and there is nothing to make up for
    elif costs is None:
        rule = decision_costs(target, probabilities, uniform_costs(len(counts)), (counts > 0).astype(np.float64))
    else:
        rule = decision_costs(target, probabilities, costs, counts / counts.sum())
    return describe_rule(rule, target, probabilities, costs, counts, model.classes)
