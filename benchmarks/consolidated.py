"""CTC at its defaults beside J48Consolidated, and beside one full tree of scikit-learn; and PCTBagging."""

import functools
import tempfile
from collections.abc import Iterator
from pathlib import Path

import pandas as pd
from sklearn.tree import DecisionTreeClassifier

import pycorelearn as cl
from benchmarks.timing import Comparison, cpu_seconds
from benchmarks.workloads import workload
from parity_tests.weka.corpus import first_difference
from parity_tests.weka.live import BAGGING, answered

TARGETS = {"letter": 3, "d35": 50}
REPEATS = 3


def our_seconds(name: str) -> float:
    return cpu_seconds(functools.partial(cl.CoreModel, "y", workload(name), "ctc", maxThreads=1), REPEATS)[0]


def against_weka(class_path: str) -> Iterator[Comparison]:
    """One JVM makes all the fits, so the small ones warm it up for the large one."""
    names = ["letter"] * 2 * REPEATS + ["d35"]
    with tempfile.TemporaryDirectory() as folder:
        for name in TARGETS:
            Path(folder, f"{name}.arff").write_text(_as_arff(workload(name)))
        runs = [{"classifier": "J48Consolidated", "data": name, "options": "-RM-C -RM-N 99"} for name in names]
        runs = answered(class_path, runs, folder)
    for name, target in TARGETS.items():
        fastest = min((run for run in runs if run["data"] == name), key=lambda run: run["seconds"])
        if difference := first_difference(fastest, workload(name)):
            raise SystemExit(f"On {name}, {difference}")
        work = f"CTC, {name}, {fastest['samples']} samples"
        yield Comparison(work, "J48Consolidated", our_seconds(name), fastest["seconds"], target)


def bagging_against_weka(class_path: str) -> Iterator[Comparison]:
    """With the defaults of a new object: 50 bootstrap samples. The first fit warms up the JVM."""
    data = workload("d34")
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "d34.arff").write_text(_as_arff(data))
        runs = answered(class_path, [{"classifier": BAGGING, "data": "d34", "options": "new"}] * 2, folder)
    if difference := first_difference(runs[0], data):
        raise SystemExit(f"On d34, {difference}")
    ours = cpu_seconds(functools.partial(cl.CoreModel, "y", data, "pctb", maxThreads=1), REPEATS)[0]
    yield Comparison("PCTBagging, d34, 50 samples", BAGGING, ours, min(run["seconds"] for run in runs), 20)


def against_one_tree() -> Iterator[Comparison]:
    data, tree = workload("d35"), DecisionTreeClassifier(criterion="entropy", random_state=1)
    theirs = cpu_seconds(lambda: tree.fit(data.drop(columns="y"), data["y"].cat.codes), REPEATS)[0]
    yield Comparison("CTC, d35", "one scikit-learn tree", our_seconds("d35"), theirs, 1)


def _as_arff(data: pd.DataFrame) -> str:
    header = "".join(f"@attribute {name} numeric\n" for name in data.columns[:-1])
    classes = ",".join(data["y"].cat.categories)
    return f"@relation data\n{header}@attribute y {{{classes}}}\n@data\n{data.to_csv(index=False, header=False)}"
