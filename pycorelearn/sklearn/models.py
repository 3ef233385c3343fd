"""A class for each built-in model."""

from pycorelearn.sklearn.base import CoreClassifier, CoreRegressor
from pycorelearn.sklearn.parameters import Parameter

_WEKA = Parameter("weka", None, "Options as on Weka's command line, such as '-C 0.25 -M 2'.", option="weka")


class CoreForestClassifier(CoreClassifier, model="rf"):
    """CORElearn's random forest."""


class AutoForestClassifier(CoreClassifier, model="rfAuto"):
    """The self-tuning forest for rare classes, with calibrated probabilities and a decision rule."""


class CoreNearForestClassifier(CoreClassifier, model="rfNear"):
    """CORElearn's random forest, with each tree weighted by how well it does near the row to predict."""


class CoreTreeClassifier(CoreClassifier, model="tree"):
    """CORElearn's decision tree."""


class CoreKNNClassifier(CoreClassifier, model="knn"):
    """CORElearn's nearest neighbours."""


class CoreKernelKNNClassifier(CoreClassifier, model="knnKernel"):
    """CORElearn's nearest neighbours, weighted by a Gaussian kernel."""


class CoreBayesClassifier(CoreClassifier, model="bayes"):
    """CORElearn's naive Bayes."""


class CoreTreeRegressor(CoreRegressor, model="regTree"):
    """CORElearn's regression tree."""


class ConsolidatedTreeClassifier(CoreClassifier, model="ctc", extra=[_WEKA]):
    """One C4.5 tree on whose splits many samples have voted: Weka's J48Consolidated."""


class PCTBaggingClassifier(CoreClassifier, model="pctb", extra=[_WEKA]):
    """A small consolidated top, and under it a C4.5 tree for each sample: Weka's J48PartiallyConsolidated."""


class C45Classifier(CoreClassifier, model="c45", extra=[_WEKA]):
    """C4.5 as in Weka's J48."""
