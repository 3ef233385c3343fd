"""The forest beside CORElearn, scikit-learn, YDF and ranger, on one thread each."""

import functools
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import ydf
from sklearn.ensemble import RandomForestClassifier

import pycorelearn as cl
from benchmarks.timing import Comparison, cpu_seconds
from benchmarks.workloads import r_session, workload

TREES = {"d34": 20, "letter": 20, "d35": 10}
TARGETS = {"InfGain": 20, "UniformInf": 20, "MDL": 30}
ATTRIBUTES_PER_NODE = 4
CHECKED_ROWS = 1000
# Peers that take a second or so get the same three tries as we do. CORElearn runs long enough to need only one.
REPEATS = 3


class Times(NamedTuple):
    fit: float
    predict: float
    one_row: float = np.nan


def our_forest(data: pd.DataFrame, estimator: str, trees: int) -> cl.CoreModel:
    return cl.CoreModel("y ~ .", data, selectionEstimator=estimator, rfNoTrees=trees, maxThreads=1, seed=1)


def against_corelearn() -> Iterator[Comparison]:
    for estimator, target in TARGETS.items():
        for name, usual_trees in TREES.items():
            data = workload(name)
            trees = 2 if (name, estimator) == ("d35", "MDL") else usual_trees  # CORElearn takes half a minute for each
            seconds, model = cpu_seconds(functools.partial(our_forest, data, estimator, trees), REPEATS)
            r = r_session().call(
                "time_corelearn", data=data, estimator=estimator, trees=trees, checked_rows=CHECKED_ROWS
            )
            np.testing.assert_array_equal(cl.getRFsizes(model), r["leaves"])
            predicted = model.predict(data[:CHECKED_ROWS], type="prob")
            np.testing.assert_allclose(predicted, r["probabilities"], rtol=0, atol=1e-12)
            yield Comparison(f"Forest, {estimator}, {name}, {trees} trees", "CORElearn", seconds, r["fit"][0], target)


def against_peers() -> Iterator[Comparison]:
    for name, trees in TREES.items():
        data = workload(name)
        ours, peers = _time_calls(functools.partial(our_forest, data, "InfGain", trees), cl.predict, data), _peers(name)
        for peer, times in peers.items():
            yield Comparison(f"Forest, InfGain, {name}, {trees} trees", peer, ours.fit, times.fit, 2)
    for peer, times in peers.items():
        yield Comparison(f"Predicting {name} with those", peer, ours.predict, times.predict, 1)
    yield Comparison("Predicting one row", "scikit-learn", ours.one_row, peers["scikit-learn"].one_row, 0.5)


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
    ranger = [
        r_session().call("time_ranger", data=data, trees=trees, attributes=ATTRIBUTES_PER_NODE) for _ in range(REPEATS)
    ]
    return {
        "scikit-learn": _time_calls(
            lambda: sklearn.fit(data.drop(columns="y"), data["y"].cat.codes), RandomForestClassifier.predict_proba, data
        ),
        "YDF": _time_calls(
            lambda: learner.train(as_text, verbose=0), lambda model, rows: model.predict(rows, num_threads=1), data
        ),
        "ranger": Times(*(min(run[step][0] for run in ranger) for step in ("fit", "predict"))),
    }


def _time_calls(fit: Any, predict: Any, data: pd.DataFrame) -> Times:
    seconds, model = cpu_seconds(fit, REPEATS)
    rows = data.drop(columns="y")
    one_row = rows[:1]
    all_rows = cpu_seconds(lambda: predict(model, rows), REPEATS)[0]
    return Times(seconds, all_rows, cpu_seconds(lambda: [predict(model, one_row) for _ in range(50)], REPEATS)[0] / 50)
