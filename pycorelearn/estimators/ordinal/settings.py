"""The variants and options of ordEval."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
import pandas as pd

from pycorelearn._jit import Floats
from pycorelearn.binding import FromOption
from pycorelearn.checks import Check, number
from pycorelearn.data.table import Schema
from pycorelearn.errors import OptionError, listing

ALL_NEAR, ATTRIBUTE_STEP, CLASS_STEP = VARIANTS = ("allNear", "attrDist1", "classDist1")


@dataclass(frozen=True)
class OrdinalSettings:
    n_normalizers: Annotated[int, FromOption("ordEvalNoRandomNormalizers")]
    bootstrap: Annotated[bool, FromOption("ordEvalBootstrapNormalize")]
    percentile: Annotated[float, FromOption("ordEvalNormalizingPercentile")]
    weights: Annotated[Any, FromOption("attrWeights")]
    most_rows: Annotated[int, FromOption("attrEvaluationInstances")]
    relief_iterations: Annotated[int, FromOption("ReliefIterations")]
    n_equal_neighbours: Annotated[int, FromOption("kNearestEqual")]  # 0 for all
    n_ranked_neighbours: Annotated[int, FromOption("kNearestExpRank")]  # 0 for all
    rank_width: Annotated[float, FromOption("quotientExpRankDistance")]
    threads: Annotated[int, FromOption("maxThreads")]

    def idle_fields(self, variant: str) -> set[str]:
        by_variant = {"n_ranked_neighbours", "rank_width"} if variant == ALL_NEAR else {"n_equal_neighbours"}
        return by_variant | (set() if self.n_normalizers else {"bootstrap", "percentile"})

    def weights_for(self, schema: Schema, predictors: list[Any]) -> Floats:
        """One for each attribute of the schema. `predictors` are the formula's, with any that were left out."""
        given = self.weights or {}
        if not isinstance(given, dict):
            if len(given) != len(predictors):
                raise OptionError(f"attrWeights has {len(given):,} weights for {len(predictors):,} predictors.")
            given = dict(zip(predictors, given, strict=True))
        if unknown := [name for name in given if name not in predictors]:
            raise OptionError(f"attrWeights names {listing(unknown)}, but the predictors are {listing(predictors)}.")
        weights = np.array([given.get(attribute.name, 1.0) for attribute in schema.attributes])
        if not weights.any():
            raise OptionError("attrWeights must be above 0 for at least one predictor that has several values.")
        return weights


def _as_weights(value: Any) -> Any:
    if isinstance(value, str):
        return value.strip() and _from_text(value)
    if isinstance(value, Mapping | pd.Series):
        weights = _as_weights([weight for _, weight in value.items()])
        return None if weights is None else dict(zip(value.keys(), weights, strict=True))
    if not isinstance(value, list | tuple) and np.ndim(value) != 1:
        return None
    weights = tuple(map(number(0, 1e100).convert, value))
    return None if None in weights else weights


def _from_text(text: str) -> Any:
    try:
        count, *weights = map(float, re.findall(r"[^\s,;]+", text))
    except ValueError:
        return None
    return _as_weights(weights) if count == len(weights) else None


WEIGHTS = Check(
    "numbers from 0, as a list, a dict by predictor, or R's text with their count first, such as '3 1 0.5 2'",
    _as_weights,
)
