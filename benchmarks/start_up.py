"""A small script from start to exit, by the clock: with nothing compiled yet, later, and with scikit-learn."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from importlib import resources

from benchmarks.timing import Comparison, Cost, elapsed_seconds

OURS = """
import sys, pandas, pycorelearn
data = pandas.read_csv(sys.argv[1])
pycorelearn.CoreModel("outcome ~ .", data, maxThreads=1).predict(data)
"""
THEIRS = """
import sys, pandas, sklearn.ensemble
data = pandas.read_csv(sys.argv[1])
X = pandas.get_dummies(data.drop(columns="outcome"))
sklearn.ensemble.RandomForestClassifier().fit(X, data["outcome"]).predict_proba(X)
"""
REPEATS = 5


def first_and_later_runs() -> Iterator[Comparison | Cost]:
    table = str(resources.files("pycorelearn.datasets") / "wilms_tumour.csv")
    with tempfile.TemporaryDirectory() as empty_cache:

        def seconds(script: str) -> float:
            environment = os.environ | {"NUMBA_CACHE_DIR": empty_cache}
            return elapsed_seconds(
                lambda: subprocess.run([sys.executable, "-c", script, table], env=environment, check=True)
            )

        first = seconds(OURS)
        later, theirs = map(min, zip(*((seconds(OURS), seconds(THEIRS)) for _ in range(REPEATS)), strict=True))
    yield Cost("A small script's first run", "A later run", first, later, 15)
    yield Comparison("A small script, once compiled", "scikit-learn", later, theirs, 1)
