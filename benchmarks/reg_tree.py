"""Regression trees beside CORElearn's, on one thread.

    python -m benchmarks.reg_tree speed [--rows 10000]
    python -m benchmarks.reg_tree identical [--samples 20]

`speed` times the default tree on 20 columns, for which CORElearn needs minutes, and fails unless both trees are the
same. `identical` counts the same trees on samples of real tables, which have ties. Both need R with CORElearn.
"""

import argparse
import itertools
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import pycorelearn as cl
from benchmarks.timing import cpu_seconds, print_row
from parity_tests.tables import REGRESSION, real_table
from pycorelearn.parity.model_run import ModelRun, read_answers
from pycorelearn.parity.r_session import shared_session
from pycorelearn.parity.report import compare_answers

TOLERANCE = 1e-7
N_COLUMNS = 20
LEAVES = {"mean": 1, "median": 2, "least squares": 3, "M5 (default)": 5, "neighbours": 6, "kernel": 7, "local line": 8}


def friedman(n_rows: int) -> pd.DataFrame:
    """Friedman's first problem (1991): five of the uniform columns matter, and the noise is a unit Gaussian."""
    rng = np.random.default_rng(1)
    x = rng.random((N_COLUMNS, n_rows)).round(6)
    y = 10 * np.sin(np.pi * x[0] * x[1]) + 20 * (x[2] - 0.5) ** 2 + 10 * x[3] + 5 * x[4] + rng.normal(size=n_rows)
    return pd.DataFrame({"y": y} | {f"x{i + 1}": column for i, column in enumerate(x)})


def speed(n_rows: int) -> None:
    data = friedman(n_rows)
    cl.CoreModel("y", data[:200], "regTree", maxThreads=1, seed=1)
    seconds, model = cpu_seconds(lambda: cl.CoreModel("y", data, "regTree", maxThreads=1, seed=1))
    shared_session().source(Path(__file__).parents[1] / "r_scripts" / "benchmark_reg_tree.R")
    r = shared_session().call("time_regression_tree", data=data)
    print_row(["Rows", "Tree", "pycorelearn, s", "CORElearn, s", "Times as fast"], heading=True)
    print_row([n_rows, model.fitted.summary(), seconds, r["fit"][0], r["fit"][0] / seconds])
    np.testing.assert_equal(cl.display(model), r["text"][0])
    np.testing.assert_allclose(model.predict(data), r["predictions"], rtol=0, atol=TOLERANCE)


def same_tree(name: str, seed: int, options: dict[str, Any]) -> tuple[bool, bool]:
    """On a random 70% of a table: whether all rows get the same predictions, and whether the text is the same too."""
    data, target = real_table(name)
    run = ModelRun(target, data.sample(frac=0.7, random_state=seed), data, "regTree", seed, options | {"maxThreads": 1})
    model, ours = run.ours()
    theirs = read_answers(shared_session().call("fit_model", **run.question_for_r(model)))
    same = {quantity.name: quantity.same for quantity in compare_answers(ours, theirs, TOLERANCE)}
    return same["predictions"], all(same.values())


def identical(n_samples: int) -> None:
    warnings.simplefilter("ignore", cl.CoreLearnWarning)
    print(f"Of {2 * n_samples} trees a cell, those with the same predictions (and those with the same text too):\n")
    print_row(["Leaves", *REGRESSION], heading=True)
    cases = list(itertools.product(range(n_samples), ("RReliefFexpRank", "MSEofMean")))
    for title, leaves in LEAVES.items():
        counts = [
            np.sum(
                [same_tree(name, seed, {"modelTypeReg": leaves, "selectionEstimatorReg": by}) for seed, by in cases], 0
            )
            for name in REGRESSION
        ]
        print_row([title, *(f"{predictions} ({everything})" for predictions, everything in counts)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("what", choices=["speed", "identical"])
    parser.add_argument("--rows", type=int, default=10_000)
    parser.add_argument("--samples", type=int, default=20)
    arguments = parser.parse_args()
    if arguments.what == "speed":
        speed(arguments.rows)
    else:
        identical(arguments.samples)


if __name__ == "__main__":
    main()
