"""Time the forest beside CORElearn, scikit-learn, YDF and ranger, on one thread each.

    python -m benchmarks.forest [d34] [letter] [d35]

It needs the extra [benchmark], and R with CORElearn, ranger and mlbench. Each time is that of the public call, from
DataFrame to result, after compilation. The run fails unless our forest equals CORElearn's.
"""

import argparse
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import ydf
from sklearn.ensemble import RandomForestClassifier

import pycorelearn as cl
from benchmarks.timing import cpu_seconds, print_row
from benchmarks.workloads import GENERATED, generated
from pycorelearn.parity.r_session import shared_session

TREES = {"d34": 20, "letter": 20, "d35": 10}
ATTRIBUTES_PER_NODE = 4
CHECKED_ROWS = 1000
# Peers that take a second or so get the same three tries as we do. CORElearn runs long enough to need only one.
REPEATS = 3


class Times(NamedTuple):
    fit: float
    predict: float
    one_row: float | str = ""


def workload(name: str) -> pd.DataFrame:
    if name in GENERATED:
        return generated(*GENERATED[name])
    return pd.DataFrame(shared_session().call("letter_data")).astype({"y": "category"})


def time_calls(fit: Any, predict: Any, data: pd.DataFrame) -> Times:
    seconds, model = cpu_seconds(fit, REPEATS)
    rows = data.drop(columns="y")
    one_row = rows[:1]
    all_rows = cpu_seconds(lambda: predict(model, rows), REPEATS)[0]
    return Times(seconds, all_rows, cpu_seconds(lambda: [predict(model, one_row) for _ in range(50)], REPEATS)[0] / 50)


def our_forest(data: pd.DataFrame, estimator: str, trees: int) -> cl.CoreModel:
    return cl.CoreModel("y ~ .", data, selectionEstimator=estimator, rfNoTrees=trees, maxThreads=1, seed=1)


def against_corelearn(name: str, data: pd.DataFrame, estimator: str) -> None:
    trees = 1 if (name, estimator) == ("d35", "MDL") else TREES[name]  # CORElearn takes half a minute for that one
    our_forest(data[:200], estimator, 1)
    seconds, model = cpu_seconds(lambda: our_forest(data, estimator, trees), REPEATS)
    r = shared_session().call("time_corelearn", data=data, estimator=estimator, trees=trees, checked_rows=CHECKED_ROWS)
    np.testing.assert_array_equal(cl.getRFsizes(model), r["leaves"])
    np.testing.assert_allclose(model.predict(data[:CHECKED_ROWS], type="prob"), r["probabilities"], rtol=0, atol=1e-12)
    print_row([name, estimator, trees, seconds, r["fit"][0], r["fit"][0] / seconds])


def against_peers(name: str, data: pd.DataFrame) -> None:
    trees, labels = TREES[name], data["y"].astype(str)
    as_text = data.assign(y=labels)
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
        shared_session().call("time_ranger", data=data, trees=trees, attributes=ATTRIBUTES_PER_NODE)
        for _ in range(REPEATS)
    ]
    times = {
        "pycorelearn": time_calls(lambda: our_forest(data, "InfGain", trees), cl.predict, data),
        "scikit-learn": time_calls(
            lambda: sklearn.fit(data.drop(columns="y"), labels), RandomForestClassifier.predict_proba, data
        ),
        "YDF": time_calls(
            lambda: learner.train(as_text, verbose=0), lambda model, rows: model.predict(rows, num_threads=1), data
        ),
        "ranger": Times(*(min(run[step][0] for run in ranger) for step in ("fit", "predict"))),
    }
    for program, own in times.items():
        print_row([name, program, own.fit, own.fit / times["pycorelearn"].fit, own.predict, own.one_row])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("workloads", nargs="*", default=list(TREES), metavar="WORKLOAD", help=", ".join(TREES))
    shared_session().source(Path(__file__).parents[1] / "r_scripts" / "benchmark_forest.R")
    tables = {name: workload(name) for name in parser.parse_args().workloads}
    print_row(["Data", "Estimator", "Trees", "pycorelearn, s", "CORElearn, s", "Times as fast"], heading=True)
    for name, data in tables.items():
        for estimator in ("InfGain", "UniformInf", "MDL"):
            against_corelearn(name, data, estimator)
    print()
    print_row(["Data", "Program", "Fit, s", "Against ours", "Predict all rows, s", "Predict one row, s"], heading=True)
    for name, data in tables.items():
        against_peers(name, data)


if __name__ == "__main__":
    main()
