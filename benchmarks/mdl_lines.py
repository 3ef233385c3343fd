"""The lines of modelTypeReg=4 beside CORElearn's: description length and held-out error.

    python -m benchmarks.mdl_lines [--samples 30]

It needs the extra [r], and R with CORElearn.
"""

import argparse
import warnings
from collections.abc import Iterator

import numpy as np
import pandas as pd

import pycorelearn as cl
from benchmarks.timing import print_row
from parity_tests.reference import ask_corelearn
from parity_tests.regression_tables import bits_of_line, named_for_r, regression_table
from parity_tests.tables import Dice

TREE = {"modelTypeReg": 4, "selectionEstimatorReg": "MSEofMean"}
ONE_LEAF = TREE | {"minNodeWeightTree": 1e6}


def tables(name: str, n_samples: int) -> Iterator[pd.DataFrame]:
    for seed in range(n_samples):
        if name == "generated":
            yield regression_table(Dice(seed), 60 + 10 * seed, tied=seed % 2, n_columns=3 + seed % 6)
        else:
            yield named_for_r(name).dropna(subset="y").sample(frac=1, random_state=seed)


def ours(train: pd.DataFrame, new: pd.DataFrame, options: dict) -> np.ndarray:
    return cl.CoreModel("y ~ .", train, "regTree", maxThreads=1, **options).predict(new).to_numpy()


def theirs(train: pd.DataFrame, new: pd.DataFrame, options: dict) -> np.ndarray:
    return ask_corelearn("regression_tree_predictions", {"data": train, "newdata": new, "options": options})


def figures(predict, data: pd.DataFrame) -> list[float]:
    """The bits of one line on 70% of the rows; on the others, its mean absolute error, and a tree's MAE and RMSE."""
    train, test = data[: len(data) * 7 // 10], data[len(data) * 7 // 10 :]
    line, tree = (np.abs(predict(train, test, options) - test["y"].to_numpy()) for options in (ONE_LEAF, TREE))
    bits = bits_of_line(lambda new: predict(train, new, ONE_LEAF), train)
    return [bits, line.mean(), tree.mean(), np.sqrt((tree**2).mean())]


def compare(n_samples: int) -> None:
    warnings.simplefilter("ignore", cl.CoreLearnWarning)
    print_row(["Table", "Bits", "Fewer bits in", "Line's MAE", "Tree's MAE", "Tree's RMSE"], heading=True)
    for name in ("airquality", "boston", "generated"):
        ratios = np.array([np.divide(figures(ours, data), figures(theirs, data)) for data in tables(name, n_samples)])
        bits, *errors = np.exp(np.log(ratios).mean(axis=0))
        print_row([name, bits, f"{np.sum(ratios[:, 0] < 1)} of {n_samples}", *errors])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--samples", type=int, default=30)
    compare(parser.parse_args().samples)
