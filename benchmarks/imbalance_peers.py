"""Compare the tuned forest with other remedies for imbalance, on the d25 samples of a finished study.

    pycorelearn study two-class --target y -o study
    python -m benchmarks.imbalance_peers two-class study

The study must have its default settings. Every forest but rfAuto has 100 trees, and all fits use one thread.
"""

import argparse
import functools
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from imblearn.ensemble import BalancedRandomForestClassifier
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import balanced_accuracy_score, roc_auc_score

import pycorelearn as cl
from benchmarks.timing import cpu_seconds, print_row
from pycorelearn import imbalance
from pycorelearn.imbalance.data_sets import encode_sets
from pycorelearn.imbalance.design import Design
from pycorelearn.imbalance.grid import AXES, Grid, best_position
from pycorelearn.imbalance.journal import Journal
from pycorelearn.imbalance.prbf import decode
from pycorelearn.imbalance.runs import Run, RunKey
from pycorelearn.imbalance.studying import prepare

GRID = Grid.checked("UniformInf", imbalance.WEIGHTS, imbalance.SMOOTHING_VALUES, {"maxThreads": 1})
DESIGN = Design(seed=1, grid=GRID, source="generate", test_rows=5000, components=None, columns=None, subsets=1)


def methods(seed: int, chosen: dict[str, Any]) -> dict[str, Callable[[pd.DataFrame], Any]]:
    """`chosen` is the point that the study's out-of-bag search picked, so `tune` need not search again."""
    ours = {"seed": seed, "maxThreads": 1}

    def peer(forest: Any) -> Callable[[pd.DataFrame], Any]:
        return lambda train: forest.fit(train.drop(columns="y"), train.y)

    return {
        "Tuned": lambda train: imbalance.tune("y", train, **ours, **chosen).model,
        "rfAuto": functools.partial(cl.CoreModel, "y", model="rfAuto", **ours),
        "Default": functools.partial(cl.CoreModel, "y", selectionEstimator="UniformInf", minNodeWeight=1, **ours),
        "Class-weighted forest": peer(RandomForestClassifier(class_weight="balanced", random_state=seed)),
        "BalancedRandomForest": peer(BalancedRandomForestClassifier(random_state=seed)),
        "CTC": functools.partial(cl.CoreModel, "y", model="ctc", **ours),
    }


def measure(fit: Callable[[pd.DataFrame], Any], train: pd.DataFrame, test: pd.DataFrame) -> dict[str, float]:
    seconds, model = cpu_seconds(lambda: fit(train))
    rows = test.drop(columns="y")
    if isinstance(model, cl.CoreModel):
        scores = model.predict(rows, type="prob")["minority"]
        classes = model.predict(rows, type="class")
    else:
        scores, classes = model.predict_proba(rows)[:, list(model.classes_).index("minority")], model.predict(rows)
    return {
        "AUC": roc_auc_score(test.y == "minority", scores),
        "balanced accuracy": balanced_accuracy_score(test.y, classes),
        "seconds": seconds,
    }


def compare(folder: str, study: str) -> pd.DataFrame:
    """A row for each set and method. Like the study's own runs, each is kept in its folder and not made twice."""
    journal, rows = Journal(study, DESIGN.record()), {}
    for data_set in encode_sets("y", folder, None):
        population, (columns,) = prepare(data_set, DESIGN, journal)
        run = Run(RunKey(data_set.name, 1, "d25", 1), DESIGN, population, columns)
        schema, *tables = run.sample()
        train, test = (decode(schema, table) for table in tables)
        points = pd.DataFrame(journal[run.key])
        chosen = points.to_dict("records")[best_position(points, "oob_AUC")]
        for name, fit in methods(run.forest_seed, {axis: chosen[axis] for axis in AXES}).items():
            if journal.get(key := (*run.key, name)) is None:
                journal[key] = measure(fit, train, test)
            rows[data_set.name, name] = journal[key]
        if not np.isclose(rows[data_set.name, "Tuned"]["AUC"], chosen["AUC"], rtol=0, atol=1e-6):
            raise SystemExit(f"On {data_set.name}, tune does not give the AUC that the study reports for it.")
    return pd.DataFrame(rows).T


def report(results: pd.DataFrame) -> None:
    areas = results["AUC"].unstack(sort=False)
    means = results.groupby(level=1, sort=False).mean().T
    print_row(["Test AUC at d25", *areas.columns], heading=True)
    for name, row in areas.iterrows():
        print_row([name, *(f"{area:.4f}" for area in row)])
    for name in ("AUC", "balanced accuracy"):
        print_row([f"**Mean {name}**", *(f"{mean:.4f}" for mean in means.loc[name])])
    print_row(["Sets where tuned has the higher AUC", "", *areas.lt(areas["Tuned"], axis=0).sum().iloc[1:]])
    print_row(["Mean CPU seconds of one fit", *means.loc["seconds"]])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", help="of the data sets")
    parser.add_argument("study", help="the study's output folder")
    args = parser.parse_args()
    report(compare(args.folder, args.study))
