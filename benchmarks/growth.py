"""Calls whose cost could grow faster than their input, each beside a yardstick of our own."""

import functools
import tempfile
import warnings
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

import pycorelearn as cl
from benchmarks.timing import Cost, cpu_seconds
from benchmarks.workloads import friedman, generated


def against_yardsticks() -> Iterator[Cost]:
    data = generated(1_000, 9_000, 4)
    cl.discretize("y", data[:100])
    forest = cpu_seconds(lambda: cl.CoreModel("y", data, maxThreads=1, seed=1), 3)[0]
    seconds = cpu_seconds(lambda: cl.discretize("y", data, maxThreads=1))[0]
    yield Cost("discretize, 10,000 by 4", "A default forest", seconds, forest, 100)

    few, many = map(_evaluation_seconds, (100, 1_000))
    yield Cost("modelEval, 10,000 rows, 1,000 classes", "100 classes", many, few, 100)

    yield from _a_level_for_each_row()

    fit = functools.partial(cl.CoreModel, "y", model="regTree", maxThreads=1, seed=1)
    small = cpu_seconds(lambda: fit(friedman(3_000, 20)), 2)[0]
    large = cpu_seconds(lambda: fit(friedman(30_000, 20)))[0]
    yield Cost("regTree, 30,000 by 20", "3,000 rows", large, small)


def _a_level_for_each_row() -> Iterator[Cost]:
    """Each split on such a column draws a side for every level, so the model grows with the square of the rows."""
    earlier = None
    for n_rows in (4_000, 16_000, 64_000):
        plain = generated(n_rows // 10, n_rows - n_rows // 10, 4)
        seconds, size = _forest_seconds_and_bytes(plain.assign(id=pd.Categorical(np.arange(n_rows))))
        work = f"Forest, 2 trees, a level for each of {n_rows:,} rows, saved in {size / 1e6:.2f} MB"
        if earlier is None:
            yield Cost(work, "Without that column", seconds, _forest_seconds_and_bytes(plain)[0])
        else:
            earlier_seconds, earlier_size = earlier
            yield Cost(work, "A quarter of the rows", seconds, earlier_seconds, size / earlier_size)
        earlier = seconds, size


def _forest_seconds_and_bytes(data: pd.DataFrame) -> tuple[float, int]:
    with (
        warnings.catch_warnings(action="ignore"),
        tempfile.TemporaryDirectory() as folder,
    ):
        seconds, model = cpu_seconds(lambda: cl.CoreModel("y", data, rfNoTrees=2, maxThreads=1, seed=1), 3)
        model.save(path := Path(folder, "forest.pcl"))
        return seconds, path.stat().st_size


def _evaluation_seconds(n_classes: int) -> float:
    rng = np.random.default_rng(1)
    true, probabilities = np.arange(10_000) % n_classes, rng.dirichlet(np.ones(n_classes), 10_000)
    return cpu_seconds(lambda: cl.modelEval(None, true, None, probabilities), 2)[0]
