"""How many regression trees equal CORElearn's on samples of real tables, which have ties.

    python -m benchmarks.tied_regression [--samples 20]

It needs the extra [r], and R with CORElearn.
"""

import argparse
import itertools
import warnings
from typing import Any

import numpy as np

import pycorelearn as cl
from benchmarks.timing import print_row
from parity_tests.tables import REGRESSION, real_table
from pycorelearn.parity.model_run import ModelRun, read_answers
from pycorelearn.parity.r_session import shared_session
from pycorelearn.parity.report import compare_answers

TOLERANCE = 1e-7
LEAVES = {"mean": 1, "median": 2, "least squares": 3, "M5 (default)": 5, "neighbours": 6, "kernel": 7, "local line": 8}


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


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--samples", type=int, default=20)
    identical(parser.parse_args().samples)
