"""The options as typed keywords. Made by `python -m docs.generate`: do not edit."""

# fmt: off
# ruff: noqa
from typing import Any, TypedDict

ModelOptions = TypedDict("ModelOptions", {"selectionEstimator": str | int, "selectionEstimatorReg": str | int,
    "minNodeWeightEst": float, "multiclassEvaluation": int, "attrEvaluationInstances": int, "binaryEvaluation": bool,
    "binaryEvaluateNumericAttributes": bool, "discretizationSample": int, "discretizationLookahead": int,
    "maxValues4Exhaustive": int, "maxValues4Greedy": int, "ReliefIterations": int, "kNearestEqual": int,
    "kNearestExpRank": int, "quotientExpRankDistance": float, "numAttrProportionEqual": float,
    "numAttrProportionDifferent": float, "minReliefEstimate": float, "ordEvalNoRandomNormalizers": int,
    "ordEvalBootstrapNormalize": bool, "ordEvalNormalizingPercentile": float, "attrWeights": Any,
    "minNodeWeightRF": float, "minNodeWeightTree": float, "relMinNodeWeight": float, "majorClassProportion": float,
    "minNonMajorityWeight": float, "rootStdDevProportion": float, "minInstanceWeight": float, "constructionDepth": int,
    "constructionMode": int, "constructionEstimator": str | int, "constructionEstimatorReg": str | int, "beamSize": int,
    "maxConstructSize": int, "noCachedInNode": int, "rfNoTrees": int, "rfNoSelAttr": int, "rfSampleProp": float,
    "rfPredictClass": bool, "rfMultipleEst": bool, "rfPropWeightedTrees": float, "rfNoTerminals": int,
    "rfkNearestEqual": int, "rfRegType": int, "rfRegLambda": float, "modelType": int, "modelTypeReg": int, "kInNN": int,
    "nnKernelWidth": float, "bayesDiscretization": int, "discretizationIntervals": int, "smoothingType": str | int,
    "smoothingValue": float, "selectedPruner": int, "selectedPrunerReg": int, "mEstPruning": float,
    "mdlModelPrecision": float, "mdlErrorPrecision": float, "alphaErrorComplexity": float, "maxThreads": int,
    "domainName": str, "dataDirectory": str, "NAstring": str, "confidenceFactor": float, "minNumObj": int,
    "unpruned": bool, "collapseTree": bool, "subtreeRaising": bool, "useLaplace": bool, "useMDLcorrection": bool,
    "binarySplits": bool, "reducedErrorPruning": bool, "numFolds": int, "doNotMakeSplitPointActualValue": bool,
    "saveInstanceData": bool, "wekaSeed": int | None, "coverage": float | None, "noSamples": int | None,
    "classDistribution": Any, "sampleSize": Any, "replacement": bool, "sampler": Any, "topSize": int | None,
    "topShare": float | None, "topCriterion": str, "hillClimbing": bool | None, "pruneTop": bool | None,
    "collapseTop": bool | None, "keepTop": bool | None, "showBaseTrees": str, "showBaseMeasures": bool,
    "minNodeWeight": float, "weka": str}, total=False)

PredictionOptions = TypedDict("PredictionOptions", {"rfPredictClass": bool, "rfkNearestEqual": int, "kInNN": int,
    "nnKernelWidth": float, "smoothingType": str | int, "smoothingValue": float, "maxThreads": int,
    "useLaplace": bool}, total=False)

ScoringOptions = TypedDict("ScoringOptions", {"minNodeWeightEst": float, "multiclassEvaluation": int,
    "attrEvaluationInstances": int, "binaryEvaluation": bool, "binaryEvaluateNumericAttributes": bool,
    "discretizationSample": int, "discretizationLookahead": int, "ReliefIterations": int, "kNearestEqual": int,
    "kNearestExpRank": int, "quotientExpRankDistance": float, "numAttrProportionEqual": float,
    "numAttrProportionDifferent": float, "modelTypeReg": int, "kInNN": int, "nnKernelWidth": float,
    "mdlModelPrecision": float, "mdlErrorPrecision": float, "maxThreads": int}, total=False)

DiscretizationOptions = TypedDict("DiscretizationOptions", {"minNodeWeightEst": float, "multiclassEvaluation": int,
    "attrEvaluationInstances": int, "binaryEvaluation": bool, "binaryEvaluateNumericAttributes": bool,
    "ReliefIterations": int, "kNearestEqual": int, "kNearestExpRank": int, "quotientExpRankDistance": float,
    "numAttrProportionEqual": float, "numAttrProportionDifferent": float, "modelTypeReg": int, "kInNN": int,
    "nnKernelWidth": float, "mdlModelPrecision": float, "mdlErrorPrecision": float, "maxThreads": int}, total=False)

OrdinalOptions = TypedDict("OrdinalOptions", {"attrEvaluationInstances": int, "ReliefIterations": int,
    "kNearestEqual": int, "kNearestExpRank": int, "quotientExpRankDistance": float, "ordEvalNoRandomNormalizers": int,
    "ordEvalBootstrapNormalize": bool, "ordEvalNormalizingPercentile": float, "attrWeights": Any,
    "maxThreads": int}, total=False)

TuningOptions = TypedDict("TuningOptions", {"minNodeWeightEst": float, "multiclassEvaluation": int,
    "attrEvaluationInstances": int, "binaryEvaluation": bool, "binaryEvaluateNumericAttributes": bool,
    "discretizationSample": int, "discretizationLookahead": int, "maxValues4Exhaustive": int, "maxValues4Greedy": int,
    "ReliefIterations": int, "kNearestEqual": int, "kNearestExpRank": int, "quotientExpRankDistance": float,
    "numAttrProportionEqual": float, "numAttrProportionDifferent": float, "minNodeWeightTree": float,
    "relMinNodeWeight": float, "majorClassProportion": float, "minNonMajorityWeight": float, "rfNoTrees": int,
    "rfNoSelAttr": int, "rfSampleProp": float, "rfPredictClass": bool, "rfMultipleEst": bool,
    "rfPropWeightedTrees": float, "rfNoTerminals": int, "smoothingType": str | int, "maxThreads": int}, total=False)
