"""Constructive induction: its speed beside CORElearn's, and as a command, its held-out error where the trees differ."""

import functools
import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

import pycorelearn as cl
from benchmarks.timing import Comparison, cpu_seconds, print_row
from benchmarks.workloads import friedman, generated, r_session
from parity_tests.regression_tables import named_for_r
from parity_tests.tables import CLASSIFICATION, REGRESSION
from parity_tests.test_tree import named

TARGET, REPEATS, N_FITS = 5, 3, 60
RELIEF = {"selectionEstimator": "ReliefFexpRank", "constructionEstimator": "ReliefFexpRank"}
BY_ERROR = {"selectionEstimatorReg": "MSEofMean", "constructionEstimatorReg": "MSEofMean", "modelTypeReg": 1}
# With a cache, CORElearn's classification trees crash.
UNCACHED = {"noCachedInNode": 0}


def against_corelearn() -> Iterator[Comparison]:
    classes, numbers = generated(1_000, 1_000, 10), friedman(2_000, 10)
    for work, kind, data, own in (
        ("Constructs, tree, MDL, no conjunctions", "tree", classes, UNCACHED | {"constructionMode": 13}),
        ("Constructs, tree, ReliefF", "tree", classes[::4], UNCACHED | RELIEF),
        ("Constructs, regTree", "regTree", numbers[:1_000], {}),
        ("Constructs, regTree, MSEofMean, no conjunctions", "regTree", numbers, BY_ERROR | {"constructionMode": 13}),
    ):
        options = own | {"constructionDepth": 2}
        fit = functools.partial(cl.CoreModel, "y", data, kind, maxThreads=1, seed=1, **options)
        ours, model = cpu_seconds(fit, REPEATS)
        r = r_session().call("time_single_model", data=data, newdata=data[:2], model=kind, options=options)
        np.testing.assert_equal(cl.display(model), r["text"][0])
        yield Comparison(work, "CORElearn", ours, r["fit"][0], TARGET)


def held_out_errors(data: pd.DataFrame, kind: str, options: dict[str, Any], seed: int) -> list[float]:
    """Of our tree, of CORElearn's, and of the tree without constructs."""
    train = data.sample(frac=0.7, random_state=seed)
    test, options = data.drop(train.index), options | {"constructionDepth": 2}
    models = [cl.CoreModel("y", train, kind, seed=1, **each) for each in (options, options | {"constructionDepth": 0})]
    ours, plain = (model.predict(test, type="prob").to_numpy() for model in models)
    options |= UNCACHED if kind == "tree" else {}
    theirs = r_session().call("time_single_model", data=train, newdata=test, model=kind, options=options)["predicted"]
    if kind == "tree":
        return [np.mean(each.argmax(axis=1) != test["y"].cat.codes) for each in (ours, theirs, plain)]
    return [np.sqrt(np.mean((each - test["y"]) ** 2)) / data["y"].std() for each in (ours, theirs, plain)]


def main() -> None:
    warnings.simplefilter("ignore", cl.CoreLearnWarning)
    generated_classes = cl.classDataGen(600, seed=1).rename(columns={"class": "y"})
    generated_numbers = cl.regDataGen(600, seed=1).rename(columns={"response": "y"})
    print_row(
        ["Model", "Tables", "Ours", "CORElearn", "Without constructs", "Standard error of ours less CORElearn"], True
    )
    for kind, options, tables in (
        ("tree", {}, [*map(named, CLASSIFICATION), generated_classes]),
        ("regTree", BY_ERROR, [*(named_for_r(name).dropna(subset="y") for name in REGRESSION), generated_numbers]),
    ):
        errors = np.array(
            [held_out_errors(data, kind, options, seed) for data in tables for seed in range(N_FITS // len(tables))]
        )
        spread = np.std(errors[:, 0] - errors[:, 1], ddof=1) / np.sqrt(len(errors))
        print_row([kind, len(tables), *errors.mean(axis=0).tolist(), float(spread)])


if __name__ == "__main__":
    main()
