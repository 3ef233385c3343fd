"""Time the classification tree, nearest neighbours and naive Bayes beside CORElearn, on one thread each.

    python -m benchmarks.tree_knn

It needs the extra [r], and R with CORElearn. The training tables have 10,000 rows by 20 columns. Each time is that of
the public call, after compilation. The run fails unless our results equal CORElearn's.
"""

import functools
from pathlib import Path

import numpy as np
import pandas as pd

import pycorelearn as cl
from benchmarks.timing import cpu_seconds, print_row
from benchmarks.workloads import generated
from pycorelearn.parity.r_session import shared_session

TRAINING_ROWS, NEW_ROWS = 10_000, 2_000
TABLES = {"1 in 11": 1 / 11, "balanced": 1 / 2}
REPEATS = 5
# Unsmoothed, CORElearn's naive Bayes skips zero counts.
PREDICTIONS: dict[str, dict[str, int]] = {"tree": {}, "knn": {}, "bayes": {"smoothingType": 2}}


def against_corelearn(name: str, kind: str, data: pd.DataFrame, new: pd.DataFrame) -> None:
    options = PREDICTIONS[kind]
    fit, model = cpu_seconds(functools.partial(cl.CoreModel, "y ~ .", data, kind, maxThreads=1), REPEATS)
    predict, probabilities = cpu_seconds(functools.partial(model.predict, new, type="prob", **options), REPEATS)
    r = shared_session().call("time_model", data=data, newdata=new, model=kind, options=options)
    np.testing.assert_allclose(probabilities, r["probabilities"], rtol=0, atol=1e-12)
    np.testing.assert_equal(cl.display(model), r["text"][0])
    for step, ours in (("fit", fit), ("predict", predict)):
        print_row([name, kind, step, ours, r[step][0], r[step][0] / ours])


def main() -> None:
    shared_session().source(Path(__file__).parents[1] / "r_scripts" / "benchmark_tree_knn.R")
    print_row(["Minority", "Model", "Step", "pycorelearn, s", "CORElearn, s", "Times as fast"], heading=True)
    for name, share in TABLES.items():
        n_minority = round(share * (TRAINING_ROWS + NEW_ROWS))
        table = generated(n_minority, TRAINING_ROWS + NEW_ROWS - n_minority, 20)
        for kind in PREDICTIONS:
            against_corelearn(name, kind, table[:TRAINING_ROWS], table[TRAINING_ROWS:])


if __name__ == "__main__":
    main()
