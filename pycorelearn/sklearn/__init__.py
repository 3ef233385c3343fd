"""The models as scikit-learn estimators. Their parameters are the options of `CoreModel`, in snake_case."""

from pycorelearn.sklearn.base import CoreClassifier, CoreRegressor
from pycorelearn.sklearn.models import (
    AutoForestClassifier,
    C45Classifier,
    ConsolidatedTreeClassifier,
    CoreBayesClassifier,
    CoreForestClassifier,
    CoreKernelKNNClassifier,
    CoreKNNClassifier,
    CoreNearForestClassifier,
    CoreTreeClassifier,
    CoreTreeRegressor,
    PCTBaggingClassifier,
)
from pycorelearn.sklearn.selector import AttrEvalSelector
from pycorelearn.sklearn.tuned import TunedForestClassifier

__all__ = [
    "AttrEvalSelector",
    "AutoForestClassifier",
    "C45Classifier",
    "ConsolidatedTreeClassifier",
    "CoreBayesClassifier",
    "CoreClassifier",
    "CoreForestClassifier",
    "CoreKNNClassifier",
    "CoreKernelKNNClassifier",
    "CoreNearForestClassifier",
    "CoreRegressor",
    "CoreTreeClassifier",
    "CoreTreeRegressor",
    "PCTBaggingClassifier",
    "TunedForestClassifier",
]
