"""The records that stand in for R's lists. `python -m docs.generate` makes result.pyi, which types their keys too.

The function that returns a record says what its fields mean.
"""

from collections.abc import Hashable
from typing import Any

import pandas as pd
from numpy.typing import NDArray

from pycorelearn.errors import listing


class Result(dict[str, Any]):
    """A dict that also reads by attribute, and by any unambiguous start of a key, as R's `$` does.

    `class` is a Python keyword, so as an attribute it is `class_`.
    """

    def __missing__(self, key: str) -> Any:
        matches = [name for name in self if isinstance(key, str) and key and name.startswith(key)]
        if len(matches) != 1:
            raise KeyError(f"{key!r} is not one of {listing(matches or self, most=20)}")
        return self[matches[0]]

    def __getattr__(self, name: str) -> Any:
        try:
            return self["class" if name == "class_" else name]
        except KeyError as error:
            raise AttributeError(*error.args) from None

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self]


class Prediction(Result):
    """From `predict`."""

    class_: pd.Series
    probabilities: pd.DataFrame


class Evaluation(Result):
    """From `modelEval`, which gives the last four in regression, and the others with classes."""

    accuracy: float
    averageCost: float
    informationScore: float
    AUC: float
    sensitivity: float
    specificity: float
    brierScore: float
    kappa: float
    precision: float
    recall: float
    Fmeasure: float
    Gmean: float
    KS: float
    TPR: float
    FPR: float
    predictionMatrix: pd.DataFrame
    positive: Hashable
    byClass: pd.DataFrame
    MSE: float
    RMSE: float
    MAE: float
    RMAE: float


class CrossValidation(Result):
    """From `cvCoreModel`."""

    avgs: pd.Series
    stds: pd.Series
    evalList: Result
    folds_used: pd.Series
    positive: Hashable
    byClass: pd.DataFrame


class ScoresAndCuts(Result):
    """From `attrEval`."""

    attrEval: pd.Series
    splitPointNum: pd.Series


class Reinforcements(Result):
    """From `ordEval`."""

    reinfPosAV: pd.DataFrame
    reinfNegAV: pd.DataFrame
    anchorAV: pd.DataFrame
    noAV: pd.DataFrame
    reinfPosAttr: pd.DataFrame
    reinfNegAttr: pd.DataFrame
    anchorAttr: pd.DataFrame
    noAVattr: pd.DataFrame
    rndReinfPosAV: pd.DataFrame
    rndReinfNegAV: pd.DataFrame
    rndAnchorAV: pd.DataFrame
    rndReinfPosAttr: pd.DataFrame
    rndReinfNegAttr: pd.DataFrame
    rndAnchorAttr: pd.DataFrame
    attrNames: list[Hashable]
    valueNames: list[list[Hashable]]
    noAttr: int
    ordVal: int
    variant: str
    file: object
    rndFile: object
    formula: str
    target: Hashable
    byValue: pd.DataFrame


class CalibrationSteps(Result):
    """From `calibrate`."""

    interval: NDArray[Any]
    calProb: NDArray[Any]
    positive: Hashable


class OutOfBagFigures(Result):
    """From `rfOOB`."""

    accuracy: float
    margin: float
    correlation: float


class ClusterImportances(Result):
    """From `rfAttrEvalClustering`."""

    imp: pd.DataFrame
    levels: list[Hashable]


class RowClusters(Result):
    """From `rfClustering`."""

    medoids: NDArray[Any]
    clustering: NDArray[Any]
    objective: Result
    isolation: pd.Series
    clusinfo: pd.DataFrame
    silinfo: Result | None


class Prototypes(Result):
    """From `classPrototypes`."""

    prototypes: NDArray[Any]
    clustering: NDArray[Any]
    levels: list[Hashable]


class ForestRecord(Result):
    """From `getCoreModel`."""

    modelType: str
    rfNoTrees: int
    noClasses: int
    noAttr: int
    noNumeric: int
    noDiscrete: int
    discNoValues: list[int]
    trees: list[Result]
    numAttrNames: list[Hashable]
    discAttrNames: list[Hashable]


class TunedRule(Result):
    """From `imbalance.tune`, as `rule`."""

    costs: pd.DataFrame
    minority: Hashable
    threshold: float | None
    recall: pd.Series
    precision: pd.Series
    flagged: pd.Series
    balanced_accuracy: float
    mean_cost: float | None


class OperatingPoint(Result):
    """From `CoreModel.operating_point`."""

    positive: Hashable
    threshold: float | None
    goal: str | None
    recall: float
    precision: float
    flagged: float


class Adequacy(Result):
    """From `PRBF.adequacy`."""

    errors: pd.DataFrame
    adequate: bool
