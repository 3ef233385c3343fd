"""The record of a whole model, which predicts from encoded rows."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, fields, replace
from typing import Any, Self

import numpy as np

from pycorelearn._jit import Floats, Ints, read_only
from pycorelearn.data.costs import cheapest_classes, encode_costs
from pycorelearn.data.positive import positive_class
from pycorelearn.data.row_roles import RowPlaces, RowRoles
from pycorelearn.data.table import Schema, Table
from pycorelearn.errors import PluginError, warn
from pycorelearn.evaluation.assessment import Assessment, RuleFigures
from pycorelearn.evaluation.log_linear import Calibration
from pycorelearn.models.contract import Model
from pycorelearn.models.single_tree import TreeModel
from pycorelearn.options.resolve import build_settings, check_options, warn_idle, warn_idle_fields
from pycorelearn.options.table import options_of
from pycorelearn.trees.rules import tree_text
from pycorelearn.trees.view import TreeView


@dataclass(frozen=True, eq=False)
class Description:
    """All of a model but its fitted part. It is stored in files, and has no arrays, so that JSON alone can hold it."""

    model: str  # its name in the registry
    options: dict[str, Any]  # those that were given, in their plain form
    schema: Schema
    class_counts: tuple[int, ...]  # of the training rows; empty in regression
    n_rows: int
    mean_target: float = 0.0
    decision_costs: tuple[tuple[float, ...], ...] | None = None  # by which classes are chosen
    calibration: Calibration | None = None  # from the fitted part's scores, under `options`, to probabilities
    assessment: Assessment | None = None  # of those probabilities, on rows that the model was not fitted on
    # [class]: its weight among the rows that the training rows stand for, if they were weighted or subsampled
    class_totals: tuple[float, ...] = ()
    weighted: bool = False
    n_groups: int = 0
    group_column: Hashable = None  # the names of the columns, if they were given so; never their values
    weight_column: Hashable = None

    @staticmethod
    def of_table(
        model: str, options: dict[str, Any], schema: Schema, table: Table, roles: RowRoles | None = None
    ) -> "Description":
        weights = None if roles is None else roles.weights
        if schema.classes:
            totals = () if weights is None else tuple(np.bincount(table.target, weights, table.n_classes).tolist())
            counts = tuple(table.class_counts().tolist())
            plain = Description(model, options, schema, counts, table.n_rows, class_totals=totals)
        else:
            mean = float(np.average(table.target, weights=weights))
            plain = Description(model, options, schema, (), table.n_rows, mean)
        return replace(
            plain,
            weighted=weights is not None,
            n_groups=0 if roles is None else roles.n_groups,
            group_column=roles and roles.group_column,
            weight_column=roles and roles.weight_column,
        )

    def with_fitted(self, fitted: Model, places: RowPlaces | None = None) -> "TrainedModel":
        return TrainedModel(**self._described_fields(), fitted=fitted, places=places)

    def without_fitted(self) -> "Description":
        return Description(**self._described_fields())

    def _described_fields(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(Description)}

    @property
    def classes(self) -> list[Hashable]:
        return list(self.schema.classes)

    @property
    def counts(self) -> Ints:
        """`class_counts` as an array."""
        return np.array(self.class_counts, dtype=np.int64)

    @property
    def totals(self) -> Floats:
        """[class]: its weight in the population that the training rows stand for."""
        return np.array(self.class_totals or self.class_counts, dtype=np.float64)

    @property
    def priors(self) -> Floats:
        """[class]: its share of the training rows, by weight if they had weights."""
        totals = self.totals if self.weighted else self.counts
        return totals / totals.sum()

    @property
    def costs(self) -> Floats | None:
        """`decision_costs` as an array of [true class, predicted class]."""
        return None if self.decision_costs is None else read_only(np.array(self.decision_costs, dtype=np.float64))

    @property
    def predictors(self) -> list[Hashable]:
        """The terms that the model uses, in the formula's order."""
        return [each.name for each in sorted(self.schema.attributes, key=lambda attribute: attribute.position)]

    @property
    def formula_order(self) -> Ints:
        """The encoded attributes, in the order of `predictors`."""
        return np.argsort([attribute.position for attribute in self.schema.attributes])

    @property
    def threads(self) -> int:
        return int(self.options.get("maxThreads", 0))

    @property
    def has_decision_rule(self) -> bool:
        """Whether costs or a calibration stand between the fitted part's scores and the classes."""
        return self.decision_costs is not None or self.calibration is not None

    @property
    def rule_figures(self) -> RuleFigures | None:
        """What the decision rule does, if it is still the one that was assessed."""
        rule = self.assessment.rule if self.assessment else None
        return rule if rule is not None and rule.costs == self.decision_costs else None

    def positive_position(self, positive: Any = None) -> int:
        """Where among `classes` the label `positive` is, or by default the positive class of the training rows."""
        return positive_class(self.schema.classes, self.counts, self.schema.classes_declared, positive)


@dataclass(frozen=True, eq=False, kw_only=True)
class TrainedModel(Description):
    """A prediction has three steps: the fitted part's `scores`, the `calibrated` probabilities, and `choose_classes`.

    Rows are encoded by the schema, as [attribute, row]. To change a part, make a copy with `dataclasses.replace`.
    """

    fitted: Model
    places: RowPlaces | None = None  # of the training rows. They name rows, so no file or pickle has them

    def predict(self, values: Floats) -> Floats:
        """Probabilities as [row, class], or one number a row in regression."""
        return self.calibrated(self.scores(values))

    def scores(self, values: Floats) -> Floats:
        scores = self.fitted.predict(values, self.prediction_settings())
        shape = values.shape[1:] if self.fitted.regression else (values.shape[1], len(self.class_counts))
        if not isinstance(scores, np.ndarray) or scores.shape != shape:
            raise PluginError(f"The model {self.model!r} must predict an array of shape {shape}.")
        return scores

    def calibrated(self, scores: Floats) -> Floats:
        return scores if self.calibration is None else self.calibration.apply(scores)

    def choose_classes(self, probabilities: Floats) -> Ints:
        """Each row's class, as a position among `classes`."""
        costs = self.costs
        return self.fitted.choose_classes(probabilities) if costs is None else cheapest_classes(probabilities, costs)

    def single_tree(self) -> TreeView:
        """For a picture or a text: the tree as it was grown, or under a decision rule, with its probabilities."""
        if not self.has_decision_rule:
            return self.fitted.single_tree()
        view = self.fitted.single_tree(self.prediction_settings())
        return replace(view, value=self.calibrated(view.value))

    def display(self, dot: bool) -> str:
        """The references' own texts name each leaf's commonest class, which a decision rule may not give."""
        if self.has_decision_rule and isinstance(self.fitted, TreeModel):
            return tree_text(self.single_tree(), self.schema, self.choose_classes, dot)
        return self.fitted.display(self.schema, dot)

    def prediction_settings(self) -> Any:
        """The options as the fitted part's `PredictionSettings`."""
        settings_type, options = self.fitted.PredictionSettings, self.options
        smoother_left_out = "smoothingType" in options_of(settings_type).keys() - options.keys()
        if smoother_left_out and options.get("smoothingValue"):
            warn("smoothingValue has no effect without a smoothingType.")
        return build_settings(settings_type, options)

    def with_options(self, given: Mapping[str, Any]) -> Self:
        """A copy with a caller's prediction options on top of its own."""
        fitted = self.fitted
        checked = check_options(given, fitted.PredictionSettings, subject=f"predicting with a {fitted.title}")
        warn_idle_fields(checked, fitted.PredictionSettings, fitted.idle_prediction_fields(), fitted.title)
        return self.with_options_replaced(self.options | checked)

    def with_options_replaced(self, options: dict[str, Any]) -> Self:
        """A copy with these checked options alone. If they change the scores, it loses calibration and figures."""
        changed = " and ".join(
            name
            for name, option in options_of(self.fitted.PredictionSettings).items()
            if (self.calibration or self.assessment)
            and name != "maxThreads"
            and len({option.check(name, each.get(name, option.default)) for each in (options, self.options)}) > 1
        )
        if not changed:
            return replace(self, options=options)
        if self.calibration is not None:
            warn(
                f"The model was calibrated with another {changed}. With this one its probabilities are "
                f"not calibrated, and its decision rule may not suit them."
            )
        elif self.rule_figures is not None:
            warn(f"The decision rule was chosen with another {changed}, and may not suit this one. Choose it again.")
        return replace(self, options=options, calibration=None, assessment=None)

    def with_costs(self, given: Any) -> Self:
        """A copy that chooses classes by a caller's cost matrix, if one is given."""
        if given is None:
            return self
        if self.fitted.regression:
            warn_idle(["costMatrix"], "regression")
            return self
        return replace(self, decision_costs=tuple(map(tuple, encode_costs(given, self.classes).tolist())))
