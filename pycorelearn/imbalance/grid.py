"""The grid of estimators, minimum node weights (W) and smoothing values (S), and the choice of a point on it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from pycorelearn.errors import OptionError, listing
from pycorelearn.evaluation.measure_names import AUC
from pycorelearn.imbalance.criteria import merit
from pycorelearn.models.forest.bags import bag_size
from pycorelearn.models.forest.settings import ForestPrediction, ForestSettings
from pycorelearn.options.resolve import build_settings, check_options
from pycorelearn.options.table import OPTIONS

WEIGHTS = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000)
SMOOTHING_VALUES = (0, 0.1, 0.31623, 1, 3.1623, 10, 31.623, 100)
ESTIMATOR, WEIGHT, SMOOTHING = AXES = ("selectionEstimator", "minNodeWeight", "smoothingValue")

_SMOOTHERS_WITHOUT_VALUE = ("none", "laplace")


@dataclass(frozen=True)
class Grid:
    estimators: tuple[str, ...]
    weights: tuple[float, ...]
    smoothing_values: tuple[float, ...]
    options: dict[str, Any]  # those that are the same at every point

    @classmethod
    def checked(cls, estimators: Any, weights: Any, smoothing_values: Any, options: Mapping[str, Any]) -> Self:
        """The grid that a user's arguments describe. Each axis is one value or several."""
        if "minNodeWeightRF" in options:
            raise OptionError("Give the values of minNodeWeightRF to search as minNodeWeight.")
        fixed = check_options(
            {"smoothingType": "zadrozny-elkan", **options}, ForestSettings, ForestPrediction, subject="a random forest"
        )
        grid = cls(
            tuple(_axis(ESTIMATOR, ESTIMATOR, estimators)),
            tuple(sorted(map(_plain, _axis(WEIGHT, "minNodeWeightRF", weights)))),
            tuple(sorted(map(float, _axis(SMOOTHING, SMOOTHING, smoothing_values)))),
            fixed,
        )
        if fixed.get("rfSampleProp") == 1:
            raise OptionError("With rfSampleProp=1 no row is ever out of bag, and tuning needs such rows.")
        ignored = fixed.get("rfPredictClass") or fixed["smoothingType"] in _SMOOTHERS_WITHOUT_VALUE
        if ignored and len(grid.smoothing_values) > 1:
            cause = "rfPredictClass" if fixed.get("rfPredictClass") else f"smoothingType={fixed['smoothingType']!r}"
            raise OptionError(f"With {cause} there is no smoothing value to search; give smoothingValue=0.")
        return grid

    @property
    def threads(self) -> int:
        return self.options.get("maxThreads", 0)

    @property
    def smoothings(self) -> list[ForestPrediction]:
        return [build_settings(ForestPrediction, self.options | {SMOOTHING: value}) for value in self.smoothing_values]

    def forests(self, n_rows: int) -> list[tuple[str, float]]:
        """The estimator and W of each forest to grow, without those in which no tree could split its root."""
        most = bag_size(n_rows, self.options.get("rfSampleProp", 0.0)) / 2
        if self.weights[0] > most:
            raise OptionError(
                f"Every minNodeWeight is too large for {n_rows:,} rows: no tree can split above {int(most):,}."
            )
        return [(estimator, weight) for estimator in self.estimators for weight in self.weights if weight <= most]

    def forest_options(self, estimator: str, weight: float) -> dict[str, Any]:
        return self.options | {ESTIMATOR: estimator, "minNodeWeightRF": float(weight)}

    def forest_settings(self, estimator: str, weight: float, threads: int) -> ForestSettings:
        return build_settings(ForestSettings, self.forest_options(estimator, weight) | {"maxThreads": threads})

    def points(self, forests: Iterable[tuple[str, float]]) -> pd.DataFrame:
        """One row for each forest and smoothing value."""
        rows = [(*forest, value) for forest in forests for value in self.smoothing_values]
        return pd.DataFrame(rows, columns=list(AXES))


def best_position(points: pd.DataFrame, measure: str) -> int:
    """The row with the best value. Easy data leave a plateau at 1, whose middle is safer than its edge."""
    merits = merit(measure, points[measure])
    tied = np.flatnonzero(merits == merits.max())
    steps = points[[WEIGHT, SMOOTHING]].rank(method="dense").to_numpy()[tied]
    return int(tied[np.square(steps - steps.mean(axis=0)).sum(axis=1).argmin()])


def level_table(points: pd.DataFrame, estimator: str, measure: str = AUC) -> tuple[pd.DataFrame, tuple[int, int]]:
    """One estimator's figures by smoothing value and node weight, and the row and column of the best."""
    if estimator not in (searched := points[ESTIMATOR].unique().tolist()):
        raise OptionError(f"The grid has no selectionEstimator {estimator!r}, only {listing(searched)}.")
    points = points[points[ESTIMATOR] == estimator]
    table, best = (
        points.pivot(index=SMOOTHING, columns=WEIGHT, values=measure),
        points.iloc[best_position(points, measure)],
    )
    return table, (table.index.get_loc(best[SMOOTHING]), table.columns.get_loc(best[WEIGHT]))


def one_or_several(name: str, given: Any) -> list[Any]:
    values = list(given) if np.iterable(given) and not isinstance(given, str) else [given]
    if not values:
        raise OptionError(f"{name} needs at least one value.")
    return values


def _axis(name: str, option: str, given: Any) -> Iterable[Any]:
    return dict.fromkeys(OPTIONS[option].check(name, value) for value in one_or_several(name, given))


def _plain(number: float) -> float:
    return int(number) if number.is_integer() else number
