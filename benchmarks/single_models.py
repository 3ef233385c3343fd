"""The tree, nearest neighbours and the regression tree at their defaults, on 10,000 rows by 20 columns."""

import functools
from collections.abc import Iterator

import numpy as np

import pycorelearn as cl
from benchmarks.timing import Comparison, cpu_seconds
from benchmarks.workloads import friedman, generated, r_session

TRAINING_ROWS, NEW_ROWS = 10_000, 2_000
TARGET, REPEATS = 10, 3


def against_corelearn() -> Iterator[Comparison]:
    imbalanced, balanced = generated(1_000, 11_000, 20), generated(6_000, 6_000, 20)
    for work, kind, step, table in (
        ("Tree, 1 row in 12 a minority", "tree", "fit", imbalanced),
        ("Tree, balanced classes", "tree", "fit", balanced),
        (f"knn, predicting {NEW_ROWS:,} rows", "knn", "predict", imbalanced),
        ("regTree", "regTree", "fit", friedman(TRAINING_ROWS + NEW_ROWS, 20)),
    ):
        data, new, ours = table[:TRAINING_ROWS], table[TRAINING_ROWS:], {}
        ours["fit"], model = cpu_seconds(
            functools.partial(cl.CoreModel, "y", data, kind, maxThreads=1, seed=1), REPEATS
        )
        ours["predict"], predicted = cpu_seconds(functools.partial(model.predict, new, type="prob"), REPEATS)
        r = r_session().call("time_single_model", data=data, newdata=new, model=kind)
        np.testing.assert_allclose(predicted, r["predicted"], rtol=0, atol=1e-7 if kind == "regTree" else 1e-12)
        np.testing.assert_equal(cl.display(model), r["text"][0])
        yield Comparison(work, "CORElearn", ours[step], r[step][0], TARGET)
