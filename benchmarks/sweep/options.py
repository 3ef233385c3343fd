"""The estimators and options that change the path through the code. The first variant of a model is its default."""

from typing import Any

from pycorelearn.options.corelearn import CLASSIFICATION_ESTIMATORS, REGRESSION_ESTIMATORS

Options = dict[str, Any]


def _each(**values: Any) -> list[Options]:
    return [{name: value} for name, own in values.items() for value in own]


def _with(common: Options, variants: list[Options]) -> list[Options]:
    return [common | options for options in variants]


# In a tree, one estimator of each kind stands for the others. attrEval tries them all.
_KINDS = ("InfGain", "Gini", "GainRatio", "DistHellinger", "DKMcost", "MDLsmp", "Relief", "ReliefFexpRank")
_SCORING = _each(binaryEvaluation=[True], attrEvaluationInstances=[100])
_CLASS_SCORING = [*_SCORING, {"binaryEvaluateNumericAttributes": False}]
_LEVELS = _each(maxValues4Exhaustive=[2], maxValues4Greedy=[2])
_BY_ERROR = {"selectionEstimatorReg": "MSEofMean"}
# With conjunctions or a cache, CORElearn's trees differ on purpose.
_CONSTRUCTS = {"constructionDepth": 2, "constructionMode": 13, "noCachedInNode": 0}

MODELS: dict[str, list[Options]] = {
    "rf": [
        {},
        *_each(selectionEstimator=_KINDS, rfNoTerminals=[30], rfSampleProp=[0.5], rfNoSelAttr=[-2]),
        *_each(rfPredictClass=[True], rfMultipleEst=[True], rfPropWeightedTrees=[0.5]),
        {"smoothingType": 3, "smoothingValue": 2},
        *_CLASS_SCORING,
        *_LEVELS,
    ],
    "rfNear": [{}],
    "tree": [
        {},
        *_each(selectionEstimator=_KINDS, modelType=[2, 3, 4], selectedPruner=[0]),
        *_CLASS_SCORING,
        *_LEVELS,
        _CONSTRUCTS,
    ],
    "knn": [{}],
    "knnKernel": [{}],
    "bayes": [{}, *_each(bayesDiscretization=[1, 3])],
    "regTree": [
        {},
        *_each(selectionEstimatorReg=["RReliefFequalK", "RReliefFbestK", "RReliefFwithMSE"]),
        {"selectionEstimatorReg": "MSEofModel", "modelTypeReg": 1},
        *_with(_BY_ERROR, [*_each(modelTypeReg=range(1, 9), selectedPrunerReg=[0, 1, 3, 4]), *_SCORING]),
        _BY_ERROR | _CONSTRUCTS | {"constructionEstimatorReg": "MSEofMean", "modelTypeReg": 1},
    ],
}
SCORINGS = [
    *_each(estimator=CLASSIFICATION_ESTIMATORS + REGRESSION_ESTIMATORS),
    *_with({"estimator": "MDL"}, _CLASS_SCORING),
    *_with({"estimator": "ReliefFequalK"}, [*_SCORING, {"ReliefIterations": 100}]),
    *_with({"estimator": "MSEofMean"}, _SCORING),
]
DISCRETIZATIONS = [
    *_each(method=["equalFrequency", "equalWidth"]),
    *_with({"method": "greedy"}, _each(estimator=["ReliefFexpRank", "MDL", "Gini", "RReliefFexpRank", "MSEofMean"])),
]


def is_costly(options: Options) -> bool:
    """Whether CORElearn would take many seconds on a whole table."""
    default = "RReliefFexpRank" if options.get("model") == "regTree" else ""
    estimator = next((value for name, value in options.items() if "stimator" in name), default)
    greedy = options.get("binaryEvaluateNumericAttributes") is False
    by_neighbours = options.get("rfMultipleEst") or options.get("modelTypeReg", 0) >= 6
    has_models = estimator.endswith("ofModel") or options.get("modelTypeReg") == 4
    return bool(estimator.startswith(("Relief", "RRelief")) or greedy or by_neighbours or has_models)
