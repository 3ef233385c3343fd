"""Small uses of the package that together call every kernel, with each type of argument that it gets in practice.

`pycorelearn compile` runs them side by side. For a new kernel, add a call to one of them, or a function to `USES`.
"""

import copy
import inspect
import tempfile
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import joblib
import numpy as np
import pandas as pd

import pycorelearn as cl
from pycorelearn.estimators.batches import MOST_CLASSES

# The search for cuts is compiled apart for the estimators that have tables of their terms.
_OF_EACH_KIND = "MDL", "Gini"


def _table(n_rows: int = 120) -> pd.DataFrame:
    """Numbers and categories with gaps, two classes `y`, three `kind`s and an `amount`."""
    rng = np.random.default_rng(1)
    a, b, c, noise = rng.normal(size=(4, n_rows))
    levels = {"few": rng.choice(list("pqr"), n_rows), "many": rng.choice(list("abcdefghijklmnop"), n_rows)}
    columns = pd.DataFrame({"a": a, "b": b, "c": c, **levels})
    amount = a + np.abs(b) + (columns["few"] == "p") + noise / 2
    return columns.mask(rng.random(columns.shape) < 0.05).assign(
        y=np.where(amount > 2, "yes", "no"), kind=pd.qcut(amount, 3, labels=list("xyz")), amount=amount
    )


def _formula(target: str) -> str:
    return f"{target} ~ a + b + c + few + many"


def _copies(model: cl.CoreModel) -> list[cl.CoreModel]:
    """The model as fitted, as loaded, and as unpickled. They differ in which of their arrays are read-only."""
    with tempfile.TemporaryDirectory() as folder:
        model.save(path := Path(folder, "model.pcl"), training_rows=True)
        return [model, cl.load(path), copy.deepcopy(model)]


def _use(target: str, model: str, *, explain: bool = False, **options: Any) -> cl.CoreModel:
    rows = _table()
    fitted = cl.CoreModel(_formula(target), rows, model=model, seed=1, **options)
    for each in _copies(fitted):
        each.predict(rows)
        if explain:
            each.contributions(rows.head(3))
    return fitted


def _forests() -> None:
    for target in ("y", "kind"):
        _use(target, "rf", rfNoTrees=5, explain=True)
    _use("y", "rf", rfNoTrees=5, smoothingType="hierarchical", smoothingValue=5, explain=True)
    _use("y", "rf", rfNoTrees=5, rfSampleProp=0.5, weights=np.arange(120) + 1, groups=np.arange(120) // 2)
    _use("y", "rf", rfNoTrees=5, rfMultipleEst=True)
    for estimator in _OF_EACH_KIND:
        _use("y", "rf", rfNoTrees=5, rfNoTerminals=4, rfPropWeightedTrees=0.5, selectionEstimator=estimator)
        _use("y", "rf", rfNoTrees=2, rfNoTerminals=4, binaryEvaluation=True, selectionEstimator=estimator)
    # MDL peels large nodes with a rare row in their middle, of which this tree has several.
    rare = pd.DataFrame({"x": range(3000), "y": np.arange(3000) % 1500 == 700})
    cl.CoreModel("y", rare, rfNoTrees=1, rfSampleProp=1, seed=1)
    rows = _table()
    for forest in _copies(_use("y", "rfNear", rfNoTrees=9)):
        for ask in (cl.rfOOB, cl.rfAttrEval, cl.rfAttrEvalClustering, cl.rfProximity, cl.rfOutliers, cl.rfClustering):
            ask(forest)
    tuned = cl.imbalance.tune(_formula("y"), rows, seed=1, rfNoTrees=20, minNodeWeight=[2]).model
    cl.importance(tuned, repeats=1, seed=1)
    tuned.tree(0).predict(rows)
    cl.cvCoreModel(_formula("y"), rows, folds=2, groups=np.arange(120) // 2, rfNoTrees=2, seed=1)


def _self_tuning_forests() -> None:
    for target in ("y", "kind"):
        _use(target, "rfAuto", rfNoTrees=8, explain=True)


def _weka_trees() -> None:
    for flags in ("", "-B -A", "-R", "-U"):
        _use("y", "c45", weka=flags, explain=True)
    for flags in ("-RM-N 3", "-RM-N 3 -RM-R -RM-B 50 -RM-D -1"):
        _use("y", "ctc", weka=flags)
    _use("kind", "ctc")
    _use("y", "pctb", noSamples=3, explain=True)
    cl.CoreModel(_formula("y"), _table().dropna(), model="pctb", noSamples=3)  # rows without gaps have their own grower


def _regression_trees() -> None:
    for leaves in range(1, 9):
        _use("amount", "regTree", modelTypeReg=leaves, explain=leaves <= 5)
    for pruner in range(5):
        _use("amount", "regTree", selectedPrunerReg=pruner, selectionEstimatorReg="MSEofMean")
    for estimator in ("MSEofMean", "RReliefFwithMSE"):
        _use("amount", "regTree", selectionEstimatorReg=estimator, binaryEvaluation=True)
    cl.CoreModel(
        "amount ~ a + b", _table().dropna(), model="regTree", seed=1
    )  # cuts without gaps have their own filter


def _classification_trees() -> None:
    for target in ("y", "kind"):
        for leaves in range(1, 5):
            _use(target, "tree", modelType=leaves)
    for estimator in _OF_EACH_KIND:
        _use("y", "tree", selectionEstimator=estimator)
    _use("y", "tree", selectionEstimator="ReliefFexpRank", maxValues4Greedy=4, maxValues4Exhaustive=2)
    for model in ("knn", "knnKernel", "bayes"):
        _use("y", model)


def _constructs() -> None:
    for target, model in (("y", "tree"), ("amount", "regTree")):
        _use(target, model, constructionDepth=1, beamSize=2)
    _use("amount", "regTree", constructionDepth=1, beamSize=2, selectionEstimatorReg="MSEofMean")
    for n_rows in (20, 600):  # a long search goes step by step
        cl.discretize("amount ~ a", _table(n_rows), estimator="MSEofMean", maxBins=2)


def _attribute_estimators() -> None:
    rows = _table()
    for target, family in (("kind", "attrEval"), ("amount", "attrEvalReg")):
        for estimator in cl.infoCore(family):
            cl.attrEval(_formula(target), rows, estimator, seed=1)
        cl.discretize(_formula(target), rows, seed=1)
    cl.attrEval(_formula("amount"), rows.head(20), "MSEofModel", modelTypeReg=6, seed=1)
    for estimator in _OF_EACH_KIND:
        cl.discretize(_formula("y"), rows, estimator=estimator, seed=1)
        cl.attrEval(_formula("y"), rows, estimator, binaryEvaluation=True, seed=1)
    cl.attrEval(_formula("y"), rows, "ReliefFequalK", outputNumericSplits=True, ReliefIterations=20, seed=1)
    for variant in ("allNear", "classDist1"):
        cl.ordEval("kind ~ few + many", rows, variant=variant, ordEvalNoRandomNormalizers=2, seed=1)


def _estimators_of_counts() -> None:
    """Each is compiled for every small number of classes."""
    rows = _table()
    names = [name for name in cl.infoCore("attrEval") if inspect.isfunction(cl.plugins.estimators.get(name))]
    for n_classes in range(2, MOST_CLASSES + 1):
        for name in names:
            cl.attrEval("y ~ a", rows.assign(y=pd.qcut(rows["amount"], n_classes, labels=False)), name, seed=1)


def _tools() -> None:
    rows = _table()
    for method in ("isoReg", "binIsoReg", "binning", "mdlMerge"):
        cl.calibrate(rows["y"], np.linspace(0, 1, len(rows)), method=method, noBins=3)
    for replace in (False, True):
        cl.sample(300, 9, replace, seed=1)
        cl.sample(300, 9, replace, prob=np.ones(300), seed=1)
    cl.runif(3, seed=1)
    cl.cvCoreModel(_formula("y"), rows, "bayes", folds=2, groups=np.arange(len(rows)) // 2, seed=1)


# The longest come first, so that the processes end together.
USES = (
    _estimators_of_counts,
    _forests,
    _weka_trees,
    _regression_trees,
    _self_tuning_forests,
    _attribute_estimators,
    _classification_trees,
    _constructs,
    _tools,
)


def run(use: Callable[[], None]) -> None:
    """On one thread, since the compiling processes hold locks that threads could take in opposite orders."""
    with warnings.catch_warnings(action="ignore"), joblib.parallel_config(backend="sequential"):
        use()
