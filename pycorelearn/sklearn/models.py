"""A class for each built-in model."""

from pycorelearn.sklearn.base import CoreClassifier, CoreRegressor
from pycorelearn.sklearn.parameters import Parameter

_WEKA = Parameter("weka", None, "Options as on Weka's command line, such as '-C 0.25 -M 2'.", option="weka")


class CoreForestClassifier(CoreClassifier, model="rf"):
    """CORElearn's random forest.

    Examples
    --------
    >>> import pycorelearn as cl
    >>> X = cl.example_data()[::8]
    >>> y = X.pop("outcome")
    >>> from pycorelearn.sklearn import CoreForestClassifier
    >>> model = CoreForestClassifier(selection_estimator="UniformInf", rf_no_trees=10, random_state=1).fit(X, y)
    >>> model.predict_proba(X[:1]).round(2).tolist()
    [[0.0, 1.0]]
    """


class AutoForestClassifier(CoreClassifier, model="rfAuto"):
    """The self-tuning forest for rare classes, with calibrated probabilities and a decision rule.

    Examples
    --------
    >>> import pycorelearn as cl
    >>> X = cl.example_data()[::8]
    >>> y = X.pop("outcome")
    >>> from pycorelearn.sklearn import AutoForestClassifier
    >>> model = AutoForestClassifier(rf_no_trees=40, random_state=1).fit(X, y)
    >>> model.predict_proba(X).shape
    (504, 2)
    """


class CoreNearForestClassifier(CoreClassifier, model="rfNear"):
    """CORElearn's random forest, with each tree weighted by how well it does near the row to predict.

    Examples
    --------
    >>> import pycorelearn as cl
    >>> X = cl.example_data()[::8]
    >>> y = X.pop("outcome")
    >>> from pycorelearn.sklearn import CoreNearForestClassifier
    >>> model = CoreNearForestClassifier(rf_no_trees=10, random_state=1).fit(X, y)
    >>> model.predict_proba(X[:1]).round(2).tolist()
    [[0.0, 1.0]]
    """


class CoreTreeClassifier(CoreClassifier, model="tree"):
    """CORElearn's decision tree.

    Examples
    --------
    >>> import pycorelearn as cl
    >>> X = cl.example_data()[::8]
    >>> y = X.pop("outcome")
    >>> from pycorelearn.sklearn import CoreTreeClassifier
    >>> model = CoreTreeClassifier(min_node_weight=20, random_state=1).fit(X, y)
    >>> model.predict_proba(X[:1]).round(2).tolist()
    [[0.35, 0.65]]
    """


class CoreKNNClassifier(CoreClassifier, model="knn"):
    """CORElearn's nearest neighbours.

    Examples
    --------
    >>> import pycorelearn as cl
    >>> X = cl.example_data()[::8]
    >>> y = X.pop("outcome")
    >>> from pycorelearn.sklearn import CoreKNNClassifier
    >>> model = CoreKNNClassifier(k_in_nn=20).fit(X, y)
    >>> model.predict_proba(X[:1]).round(2).tolist()
    [[0.15, 0.85]]
    """


class CoreKernelKNNClassifier(CoreClassifier, model="knnKernel"):
    """CORElearn's nearest neighbours, weighted by a Gaussian kernel.

    Examples
    --------
    >>> import pycorelearn as cl
    >>> X = cl.example_data()[::8]
    >>> y = X.pop("outcome")
    >>> from pycorelearn.sklearn import CoreKernelKNNClassifier
    >>> model = CoreKernelKNNClassifier(k_in_nn=20).fit(X, y)
    >>> model.predict_proba(X[:1]).round(2).tolist()
    [[0.13, 0.87]]
    """


class CoreBayesClassifier(CoreClassifier, model="bayes"):
    """CORElearn's naive Bayes.

    Examples
    --------
    >>> import pycorelearn as cl
    >>> X = cl.example_data()[::8]
    >>> y = X.pop("outcome")
    >>> from pycorelearn.sklearn import CoreBayesClassifier
    >>> model = CoreBayesClassifier(random_state=1).fit(X, y)
    >>> model.predict_proba(X[:1]).round(2).tolist()
    [[0.38, 0.62]]
    """


class CoreTreeRegressor(CoreRegressor, model="regTree"):
    """CORElearn's regression tree.

    Examples
    --------
    >>> import pycorelearn as cl
    >>> from pycorelearn.sklearn import CoreTreeRegressor
    >>> X = cl.regDataGen(100, seed=1)
    >>> y = X.pop("response")
    >>> CoreTreeRegressor(random_state=1).fit(X, y).predict(X).shape
    (100,)
    """


class ConsolidatedTreeClassifier(CoreClassifier, model="ctc", extra=[_WEKA]):
    """One C4.5 tree on whose splits many balanced samples have voted: Weka's J48Consolidated.

    Examples
    --------
    >>> import pycorelearn as cl
    >>> X = cl.example_data()[::8]
    >>> y = X.pop("outcome")
    >>> from pycorelearn.sklearn import ConsolidatedTreeClassifier
    >>> model = ConsolidatedTreeClassifier(min_num_obj=20, random_state=1).fit(X, y)
    >>> model.predict_proba(X[:1]).round(2).tolist()
    [[0.76, 0.24]]
    """


class PCTBaggingClassifier(CoreClassifier, model="pctb", extra=[_WEKA]):
    """A small consolidated top, and under it a C4.5 tree for each sample: Weka's J48PartiallyConsolidated.

    Examples
    --------
    >>> import pycorelearn as cl
    >>> X = cl.example_data()[::8]
    >>> y = X.pop("outcome")
    >>> from pycorelearn.sklearn import PCTBaggingClassifier
    >>> PCTBaggingClassifier(top_size=2, no_samples=3, random_state=1).fit(X, y).model_.n_tests
    2
    """


class C45Classifier(CoreClassifier, model="c45", extra=[_WEKA]):
    """C4.5 as in Weka's J48.

    Examples
    --------
    >>> import pycorelearn as cl
    >>> X = cl.example_data()[::8]
    >>> y = X.pop("outcome")
    >>> from pycorelearn.sklearn import C45Classifier
    >>> model = C45Classifier(min_num_obj=20).fit(X, y)
    >>> model.predict_proba(X[:1]).round(2).tolist()
    [[0.17, 0.83]]
    """
