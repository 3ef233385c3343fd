"""Which of the deliberate differences from CORElearn bear on a run. docs/differences.md has them all."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from pycorelearn._jit import Bools
from pycorelearn.api.core_model import CoreModel
from pycorelearn.data.encode import encode_new
from pycorelearn.estimators.regression.lookup import estimator_named
from pycorelearn.options.resolve import build_settings
from pycorelearn.trees.printing import in_small_units

_BAYES = (
    "naive Bayes does not skip a zero count but gives it a small one, and gives missing numbers, the last cut and a "
    "very common maximum bins of their own"
)
_GAP = "a row that lacks a tested value weighs the branches by their training rows, whereas CORElearn takes their mean"
_SMALL_THRESHOLDS = "thresholds in small units are printed with six digits, whereas CORElearn prints six decimals"
_NEAR = "rfNear predicts each row on its own, whereas CORElearn leaves out the training row with the same number"
_LINEAR = "linear leaves stay right on columns with a large offset or scale"
_SEARCHED = "the lines of modelTypeReg=4 come from another search, which on average finds shorter descriptions"
_PRUNER = "selectedPrunerReg 3 and 4 use the documented pruner, whereas CORElearn falls back to pruner 2"
_CONJUNCTIONS = "conjunctions are made under every selection estimator, whereas CORElearn makes them only under Relief"
_ALL_NEIGHBOURS = "kInNN=0 uses all rows, whereas CORElearn gives NaN"
_OFFSET = "MSEofMean stays right on a target with a large offset"
_UNUSED_CLASS = "a class level without rows does not spoil the estimator"
_UNUSED_LEVEL = "a predictor's level without rows does not spoil the estimator"


def listed_for_model(model: CoreModel, newdata: Any) -> Iterator[str]:
    yield from _listed_for_options(model)
    if rows_shared_between_branches(model, newdata).any():
        yield _GAP
    splits = model.fitted.view().splits if model.model in ("tree", "regTree") else None
    if splits and any(in_small_units(splits, node.number) for node in splits.walk()):
        yield _SMALL_THRESHOLDS


def _listed_for_options(model: CoreModel) -> Iterator[str]:
    options = model.options
    if model.model == "bayes" or options.get("modelType") == 4:
        yield _BAYES
    if model.model == "rfNear":
        yield _NEAR
    if model.model == "regTree" and options.get("modelTypeReg", 5) in (3, 4, 5):
        yield _LINEAR
    if options.get("modelTypeReg") == 4:
        yield _SEARCHED
    if options.get("selectedPrunerReg") in (3, 4):
        yield _PRUNER
    if options.get("constructionDepth") and options.get("constructionMode", 15) & 2 and not _selects_by_relief(model):
        yield _CONJUNCTIONS
    if options.get("kInNN") == 0 and model.model != "regTree":
        yield _ALL_NEIGHBOURS
    if not model.class_counts.all() and _spoilt_by_unused_class(options.get("selectionEstimator", "")):
        yield _UNUSED_CLASS


def listed_for_ranking(data: pd.DataFrame, estimator: str) -> Iterator[str]:
    """`data` is as R is given it."""
    categories = data.select_dtypes("category")
    padded = {name for name, column in categories.items() if column.nunique() < len(column.cat.categories)}
    if "y" in padded and _spoilt_by_unused_class(estimator):
        yield _UNUSED_CLASS
    if padded - {"y"} and estimator in ("GainRatio", "GainRatioCost", "MyopicReliefF"):
        yield _UNUSED_LEVEL
    if estimator == "MSEofMean":
        yield _OFFSET


def rows_shared_between_branches(model: CoreModel, newdata: Any) -> Bools:
    """[row]: whether it lacks a value that a classification tree tests on its way. False for other models."""
    rows = encode_new(model.schema, newdata)[0].T
    if model.model != "tree":
        return np.zeros(len(rows), dtype=np.bool_)
    view, shared = model.fitted.view(), np.asarray(np.isnan(rows).any(axis=1))
    shared[shared] = [sum(not node.children for node, _ in view.path(row)) > 1 for row in rows[shared]]
    return shared


def _selects_by_relief(model: CoreModel) -> bool:
    settings: Any = build_settings(model.fitted.Settings, model.options)
    if model.fitted.regression:
        return estimator_named(settings.regression_estimator).is_relief
    return bool(settings.estimation.heeds_min_relief_estimate())


def _spoilt_by_unused_class(estimator: str) -> bool:
    return estimator.startswith("Dist") or estimator in ("ReliefFsmp", "MDLsmp", "ReliefFavgC", "ReliefFpa")
