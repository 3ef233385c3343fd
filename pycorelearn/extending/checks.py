"""Each check puts a registered plugin to use, and raises a PluginError that names the first rule it breaks."""

import dataclasses
import itertools
import pickle
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from pycorelearn import plugins
from pycorelearn._jit import Floats
from pycorelearn.api.attributes import attrEval
from pycorelearn.api.core_model import CoreModel
from pycorelearn.api.files import load
from pycorelearn.data.encode import WEKA_RULES, encode_new, encode_training
from pycorelearn.errors import NotSupportedError
from pycorelearn.extending.trials import TARGET, Trial, awkward_table, plain_table, tables
from pycorelearn.models.c45.samplers import draw_with
from pycorelearn.options.corelearn import REGRESSION_ESTIMATORS
from pycorelearn.trained.fitting import model_named
from pycorelearn.trees.smoothing import Smoothing, smoothing_priors
from pycorelearn.trees.view import Combination, TreeView

_LEAVES = {
    "two classes": np.array([[1.0, 0], [0, 1], [3, 3], [5000, 2], [0.25, 1.5]]),
    "a class without rows": np.array([[4.0, 0, 1], [0, 0, 7], [0.5, 0, 0]]),
    "a single leaf": np.array([[2.0, 9]]),
}


def check_estimator(name: str) -> None:
    """Check that an estimator compiles, scores a real predictor above noise, and repeats itself.

    It must also cope with empty branches and classes.

    Parameters
    ----------
    name : str
        Its registered name.

    Raises
    ------
    PluginError
        It names the first rule that is broken.

    Examples
    --------
    >>> from pycorelearn import extending
    >>> extending.check_estimator("Gini")
    """
    plugins.estimators.get(name)
    trial = Trial("estimator", name)
    trial.require(name not in REGRESSION_ESTIMATORS, "score a table of counts; those for regression have no such check")
    for occasion, table in tables().items():
        with trial.on(occasion):
            scores, again = (attrEval(TARGET, table, name, seed=1, maxThreads=1) for _ in range(2))
        trial.require(np.isfinite(scores).all(), f"give finite scores {occasion}")
        trial.require(scores.equals(again), "give the same counts the same score")
    with trial.on("on a plain table"):
        best = attrEval(TARGET, plain_table(), name, seed=1, maxThreads=1).idxmax()
    trial.require(best == "signal", "score a split that separates the classes higher than a random one")
    with trial.on("in a forest, where branches and classes may be empty"):
        CoreModel(TARGET, awkward_table(), selectionEstimator=name, rfNoTrees=3, seed=1, maxThreads=1)


def check_smoother(name: str) -> None:
    """Check that a smoother turns each leaf's counts into probabilities, whatever the other leaves and the strength.

    Parameters
    ----------
    name : str
        Its registered name.

    Raises
    ------
    PluginError
        It names the first rule that is broken.

    Examples
    --------
    >>> from pycorelearn import extending
    >>> extending.check_smoother("zadrozny-elkan")
    """
    plugins.smoothers.get(name)
    trial = Trial("smoother", name)
    for description, counts in _LEAVES.items():
        priors = smoothing_priors(counts.sum(axis=0))
        for value in (0.0, 1.0, 100.0):
            with trial.on(f"on {description} with smoothingValue={value:g}"):
                together = Smoothing(name, value).apply(counts, priors)
                alone = np.vstack([Smoothing(name, value).apply(leaf[None], priors) for leaf in counts])
            trial.require(np.allclose(together.sum(axis=1), 1), "return rows that add up to 1")
            trial.require(np.allclose(together, alone), "give a leaf the same answer, whatever the other leaves hold")


def check_sampler(name: str) -> None:
    """Check that a consolidated tree can use a sampler's samples, and that the seed decides them.

    Parameters
    ----------
    name : str
        Its registered name.

    Raises
    ------
    PluginError
        It names the first rule that is broken.

    Examples
    --------
    >>> from pycorelearn import extending
    >>> extending.check_sampler("undersample")
    """
    plugins.samplers.get(name)
    trial = Trial("sampler", name)
    for occasion, table in tables().items():
        with trial.on(occasion):
            first, second = (_samples(name, table) for _ in range(2))
            CoreModel(TARGET, table, "ctc", sampler=name, noSamples=3, maxThreads=1)
        trial.require(first == second, "take all its randomness from the generator that it is given")


def check_model(name: str) -> None:
    """Check that a model fits and predicts awkward tables, row by row and repeatably, and can be saved and pickled.

    Parameters
    ----------
    name : str
        Its registered name.

    Raises
    ------
    PluginError
        It names the first rule that is broken.

    Examples
    --------
    >>> from pycorelearn import extending
    >>> extending.check_model("c45")
    """
    name, recipe = model_named(name)
    trial = Trial("model", name)
    trial.require(isinstance(getattr(recipe, "title", None), str), "have a title, such as 'decision stump'")
    for part in (recipe, recipe.Settings, recipe.PredictionSettings):
        trial.require(dataclasses.is_dataclass(part), f"make {part.__name__} a dataclass")
    for occasion, table in tables(recipe.regression).items():
        with trial.on(occasion):
            model, twin = (CoreModel(TARGET, table, name, seed=1) for _ in range(2))
            model.fitted.check(model.schema)
            repr(model)
            _check_predictions(trial, model, twin, table)
            _check_view(trial, model, table)
        with trial.on("when it is saved or pickled"), tempfile.TemporaryDirectory() as folder:
            model.save(path := Path(folder) / "model.pcl")
            for restored in (load(path), pickle.loads(pickle.dumps(model))):
                trial.require(_agree(model, restored, table), "predict the same after it has been saved or pickled")


def _samples(name: str, frame: pd.DataFrame) -> list[bytes]:
    _, table = encode_training(TARGET, frame, WEKA_RULES, regression=False)
    return [part.tobytes() for sample in itertools.islice(draw_with(name, table, seed=1), 3) for part in sample]


def _check_predictions(trial: Trial, model: CoreModel, twin: CoreModel, table: pd.DataFrame) -> None:
    rows = table.reindex(range(len(table) + 1))  # the last is missing in every column
    predicted = _predicted(model, rows)
    trial.require(np.isfinite(predicted).all(), "predict finite numbers, also for missing values")
    if not model.fitted.regression:
        trial.require(predicted.min() >= 0 and np.allclose(predicted.sum(axis=1), 1), "predict probabilities")
    apart = np.concatenate([_predicted(model, rows[:2][::-1])[::-1], _predicted(model, rows[:1:-1])[::-1]])
    trial.require(np.allclose(predicted, apart), "predict a row the same, whichever rows come with it")
    trial.require(len(_predicted(model, rows[:0])) == 0, "predict nothing for no rows")
    trial.require(_agree(model, twin, rows), "give the same model for the same training.seed")


def _check_view(trial: Trial, model: CoreModel, table: pd.DataFrame) -> None:
    trial.require(not hasattr(model.fitted, "outline"), "be a TreeModel with a view, in place of its outline")
    try:
        view = model.fitted.view(settings := model.trained.prediction_settings())
    except NotSupportedError:
        return
    splits, numbers = model.fitted.view().splits, list(range(len(view.weight)))
    in_order = all(child > node for node in numbers for child in splits.children(node))
    trial.require(in_order, "number every node of its view after its parent")
    met = sorted(node.number for tree in range(len(splits.roots)) for node in splits.walk(tree))
    trial.require(met == numbers, "have each node of its view in exactly one tree")
    trial.require((view.class_weights is None) == model.fitted.regression, "give class_weights just if it has classes")
    if view.combination is not Combination.WEIGHTED_BY_NEIGHBOURS and view.blend is None:
        values = encode_new(model.schema, table[:10].reindex(range(11)))[0]
        walked = [_walked(view, row) for row in values.T]
        trial.require(np.allclose(walked, model.fitted.predict(values, settings)), "predict what its view says")


def _walked(view: TreeView, row: Floats) -> Floats:
    steps = [step for tree in range(len(view.splits.roots)) for step in view.path(row, tree)]
    total = np.sum([share * view.prediction_at(node.number, row) for node, share in steps if not node.children], axis=0)
    return total / (len(view.splits.roots) if view.combination is Combination.MEAN else total.sum())


def _predicted(model: CoreModel, rows: pd.DataFrame) -> Floats:
    return model.predict(rows, type="probability").to_numpy()


def _agree(model: CoreModel, other: CoreModel, rows: pd.DataFrame) -> bool:
    return np.array_equal(_predicted(model, rows), _predicted(other, rows))
