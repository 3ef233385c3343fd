"""The forest beside CORElearn, scikit-learn, YDF, LightGBM, ranger and onnxruntime, on one thread each."""

import functools
import inspect
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import lightgbm
import numpy as np
import onnxruntime
import pandas as pd
import ydf
from sklearn.ensemble import RandomForestClassifier

import pycorelearn as cl
from benchmarks.timing import Comparison, Cost, cpu_seconds
from benchmarks.workloads import generated, r_session, workload

TREES = {"d34": 20, "letter": 20, "d35": 10}
TARGETS = {"InfGain": 40, "UniformInf": 40, "MDL": 30}
# These grow trees so deep that CORElearn takes up to seconds for each.
DEEP_ESTIMATORS = ("GainRatio", "Equal", "Impurity")
UNEQUAL_COSTS = np.array([[0.0, 10.0], [1.0, 0.0]])
ATTRIBUTES_PER_NODE = 4
CHECKED_ROWS = 1000
# Peers that take a second or so get the same three tries as we do. CORElearn runs long enough to need only one.
REPEATS = 3


class Times(NamedTuple):
    fit: float
    predict: float
    one_row: float = np.nan


def our_forest(data: pd.DataFrame, estimator: str, trees: int, costs: Any = None) -> cl.CoreModel:
    return cl.CoreModel("y ~ .", data, "rf", costs, selectionEstimator=estimator, rfNoTrees=trees, maxThreads=1, seed=1)


def against_corelearn() -> Iterator[Comparison]:
    for estimator, target in TARGETS.items():
        for name, usual_trees in TREES.items():
            data = workload(name)
            trees = 2 if (name, estimator) == ("d35", "MDL") else usual_trees  # CORElearn takes half a minute for each
            yield _beside_corelearn(data, name, estimator, trees, target)


def other_estimators() -> Iterator[Comparison]:
    """Every estimator that scores a table of counts, but for MDLsmp, which draws a sample for each attribute."""
    counting = [name for name in cl.infoCore("attrEval") if inspect.isfunction(cl.plugins.estimators.get(name))]
    for name in ("4,000", "d34", "letter", "ten classes"):
        for estimator in (each for each in counting if each not in (*TARGETS, "MDLsmp")):
            trees = 2 if estimator.startswith(DEEP_ESTIMATORS) and (name, estimator) != ("4,000", "GainRatio") else 20
            yield _beside_corelearn(workload(name), name, estimator, trees, 15)
    for estimator, trees in (("DKMcost", 20), ("GainRatioCost", 2)):
        yield _beside_corelearn(workload("4,000"), "4,000 with unequal costs", estimator, trees, 15, UNEQUAL_COSTS)


def _beside_corelearn(
    data: pd.DataFrame, name: str, estimator: str, trees: int, target: float, costs: Any = None
) -> Comparison:
    seconds, model = cpu_seconds(functools.partial(our_forest, data, estimator, trees, costs), REPEATS)
    r = r_session().call(
        "time_corelearn", data=data, estimator=estimator, trees=trees, costs=costs, checked_rows=CHECKED_ROWS
    )
    np.testing.assert_array_equal(cl.getRFsizes(model), r["leaves"])
    np.testing.assert_allclose(model.predict(data[:CHECKED_ROWS], type="prob"), r["probabilities"], rtol=0, atol=1e-12)
    return Comparison(f"Forest, {estimator}, {name}, {trees} trees", "CORElearn", seconds, r["fit"][0], target)


def rare_class() -> Iterator[Cost]:
    """The default estimator where it grows its deepest trees."""

    def seconds(estimator: str, n_majority: int) -> float:
        return cpu_seconds(functools.partial(our_forest, generated(100, n_majority, 20), estimator, 5), REPEATS)[0]

    work, ours = "Forest, MDL, 100 against 100,000 rows, 5 trees", seconds("MDL", 100_000)
    yield Cost(work, "With InfGain", ours, seconds("InfGain", 100_000), 10)
    yield Cost(work, "100 against 10,000 rows", ours, seconds("MDL", 10_000), 20)


def against_peers() -> Iterator[Comparison]:
    for name, trees in TREES.items():
        data = workload(name)
        fit = functools.partial(our_forest, data, "InfGain", trees)
        ours, peers = _time_calls(fit, functools.partial(cl.predict, type="prob"), data), _peers(name)
        for peer, times in peers.items():
            yield Comparison(f"Forest, InfGain, {name}, {trees} trees", peer, ours.fit, times.fit, 4)
        uniform = cpu_seconds(functools.partial(our_forest, data, "UniformInf", trees), REPEATS)[0]
        fastest = min(peers, key=lambda peer: peers[peer].fit)
        yield Comparison(f"Forest, UniformInf, {name}, {trees} trees", fastest, uniform, peers[fastest].fit, 4)
    model, rows = fit(), data.drop(columns="y")
    batches = {peer: times.predict for peer, times in peers.items()} | {"onnxruntime": _onnx_seconds(model, rows)}
    for peer, seconds in batches.items():
        yield Comparison(f"Predicting {name} with those", peer, ours.predict, seconds, 2)
    record, theirs = rows.iloc[0].to_dict(), peers["scikit-learn"].one_row
    yield Comparison("Predicting one row", "scikit-learn", ours.one_row, theirs, 1)
    yield Comparison(
        "Predicting one record, a dict", "scikit-learn", _each(lambda: model.predict(record, type="prob")), theirs, 5
    )
    yield Comparison("The same, with its class", "scikit-learn", _each(lambda: model.predict(record)), theirs)


def _onnx_seconds(model: cl.CoreModel, rows: pd.DataFrame) -> float:
    """onnxruntime predicts with our own trees."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    with tempfile.TemporaryDirectory() as folder:
        model.to_onnx(path := Path(folder, "forest.onnx"))
        session = onnxruntime.InferenceSession(path, options)
    columns = {each.name: rows[each.name].to_numpy() for each in session.get_inputs()}
    return cpu_seconds(lambda: session.run(["probabilities"], columns), REPEATS)[0]


def _peers(name: str) -> dict[str, Times]:
    data, trees = workload(name), TREES[name]
    as_text = data.astype({"y": str})
    sklearn = RandomForestClassifier(trees, criterion="entropy", max_features=ATTRIBUTES_PER_NODE, min_samples_leaf=2)
    learner = ydf.RandomForestLearner(
        label="y",
        num_trees=trees,
        max_depth=-1,
        min_examples=2,
        num_candidate_attributes=ATTRIBUTES_PER_NODE,
        winner_take_all=False,
        compute_oob_performances=False,
        num_threads=1,
    )
    bagged = lightgbm.LGBMClassifier(
        boosting_type="rf",
        n_estimators=trees,
        num_leaves=4096,
        min_child_samples=2,
        subsample=0.632,
        subsample_freq=1,
        feature_fraction_bynode=ATTRIBUTES_PER_NODE / (data.shape[1] - 1),
        n_jobs=1,
        verbose=-1,
    )
    ranger = [
        r_session().call("time_ranger", data=data, trees=trees, attributes=ATTRIBUTES_PER_NODE) for _ in range(REPEATS)
    ]
    peers = {
        "scikit-learn": _time_calls(
            lambda: sklearn.fit(data.drop(columns="y"), data["y"].cat.codes), RandomForestClassifier.predict_proba, data
        ),
        "YDF": _time_calls(
            lambda: learner.train(as_text, verbose=0), lambda model, rows: model.predict(rows, num_threads=1), data
        ),
        "ranger": Times(*(min(run[step][0] for run in ranger) for step in ("fit", "predict"))),
    }
    if data["y"].nunique() == 2:  # with more classes LightGBM grows a forest for each, which is other work
        fit = functools.partial(bagged.fit, data.drop(columns="y"), data["y"].cat.codes)
        peers["LightGBM"] = _time_calls(fit, lightgbm.LGBMClassifier.predict_proba, data)
    return peers


def _time_calls(fit: Any, predict: Any, data: pd.DataFrame) -> Times:
    seconds, model = cpu_seconds(fit, REPEATS)
    rows = data.drop(columns="y")
    one_row = rows[:1]
    all_rows = cpu_seconds(lambda: predict(model, rows), REPEATS)[0]
    return Times(seconds, all_rows, _each(lambda: predict(model, one_row)))


def _each(call: Any) -> float:
    return cpu_seconds(lambda: [call() for _ in range(50)], REPEATS)[0] / 50
