"""What `attrEval` and `discretize` have in common: an estimator named in the call, its options and its table."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any

import numpy as np
import pandas as pd

from pycorelearn import plugins
from pycorelearn._jit import Floats
from pycorelearn.api.info import infoCore
from pycorelearn.binding import FromOption
from pycorelearn.checks import TEXT
from pycorelearn.data.columns import Kind, kind_of, numbers_of
from pycorelearn.data.encode import ColumnRules, encode_training, target_of
from pycorelearn.data.frames import refuse_row_weights
from pycorelearn.data.table import Schema, Table
from pycorelearn.errors import DataError, NotSupportedError, OptionError, suggestion
from pycorelearn.estimators import regression
from pycorelearn.estimators.outliers import warn_of_outliers
from pycorelearn.estimators.regression.lookup import estimator_named
from pycorelearn.estimators.regression.sample import NodeSample
from pycorelearn.options.corelearn import REGRESSION_ESTIMATORS
from pycorelearn.options.resolve import build_settings, check_options, warn_idle
from pycorelearn.options.table import options_of
from pycorelearn.random.r_stream import Stream
from pycorelearn.splitting.classification import ClassificationNode
from pycorelearn.splitting.node import NodeScorer
from pycorelearn.splitting.regression import RegressionNode
from pycorelearn.splitting.settings import EstimationSettings
from pycorelearn.splitting.setup import ClassificationSetup

# The estimator is an argument here, and no levels are divided.
FOR_TREES_ONLY = {"estimator", "max_exhaustive_levels", "max_greedy_levels"}


@dataclass(frozen=True)
class ClassificationScoring:
    estimation: EstimationSettings
    threads: Annotated[int, FromOption("maxThreads")]

    def idle_fields(self) -> set[str]:
        return self.estimation.idle_fields() | FOR_TREES_ONLY


@dataclass(frozen=True)
class EstimatorCall:
    estimator: str
    options: dict[str, Any]

    @classmethod
    def checked(cls, estimator: Any, options: Mapping[str, Any]) -> "EstimatorCall":
        name = TEXT("estimator", estimator)
        if name not in REGRESSION_ESTIMATORS and name not in plugins.estimators:
            known = [*infoCore("attrEval"), *infoCore("attrEvalReg")]
            hint = suggestion(name, known) or " infoCore('attrEval') and infoCore('attrEvalReg') list them."
            raise OptionError(f"There is no estimator {name!r}.{hint}")
        settings_type = regression.RegressionScoring if name in REGRESSION_ESTIMATORS else ClassificationScoring
        return cls(name, check_options(options, settings_type, subject=name))

    @property
    def is_regression(self) -> bool:
        return self.estimator in REGRESSION_ESTIMATORS

    @cached_property
    def classification(self) -> ClassificationScoring:
        return build_settings(ClassificationScoring, self.options | {"selectionEstimator": self.estimator})

    @cached_property
    def regression(self) -> Any:
        return build_settings(regression.RegressionScoring, self.options)

    def scorer(self, table: Table, costs: Floats, stream: Stream) -> NodeScorer:
        """One that treats the whole table as a node. Regression has no use for `costs`."""
        if self.is_regression:
            everything = NodeSample.of_all_rows(table, self.regression, stream)
            return RegressionNode(self.estimator, everything.within(everything.rows, everything.weights))
        settings = self.classification
        setup = ClassificationSetup.prepare(table, costs, settings.estimation, settings.threads, skip_empty_levels=True)
        return ClassificationNode.of_all_rows(setup, stream)

    def idle_fields(self) -> set[str]:
        if self.is_regression:
            return regression.idle_fields(self.estimator, self.regression)
        return self.classification.idle_fields()

    def warn_about(self, idle_fields: set[str], subject: str) -> None:
        known = options_of(regression.RegressionScoring if self.is_regression else ClassificationScoring)
        warn_idle([name for name in self.options if known[name].field in idle_fields], subject)

    def warn_of_outliers(self, schema: Schema, table: Table) -> None:
        if "different_share" not in self.idle_fields():
            settings = self.regression if self.is_regression else self.classification.estimation.relief
            in_target = self.is_regression and estimator_named(self.estimator).is_relief
            warn_of_outliers(schema, table, settings.different_share, in_target=in_target)

    def encode(self, formula: Hashable, frame: pd.DataFrame, rules: ColumnRules) -> tuple[Schema, Table]:
        try:
            refuse_row_weights(frame, "An attribute estimator")
            return encode_training(formula, frame, rules, regression=self.is_regression)
        except (DataError, NotSupportedError):
            if not self.is_regression:
                self._refuse_continuous(target_of(formula, frame))  # in words that name the estimator to use
            raise

    def _refuse_continuous(self, target: pd.Series) -> None:
        numbers = numbers_of(target) if kind_of(target) is Kind.NUMERIC else np.empty(0)
        if len(fractions := numbers[numbers > np.floor(numbers)]):
            nearest = "RReliefFexpRank" if self.estimator.startswith("Relief") else "MSEofMean"
            counterpart = f"R{self.estimator}" if f"R{self.estimator}" in REGRESSION_ESTIMATORS else nearest
            raise DataError(
                f"{self.estimator} scores attributes for classes, but the target {target.name!r} has fractional "
                f"values, such as {fractions[0]}. For regression use {counterpart}; for classes, make it a categorical."
            ) from None
