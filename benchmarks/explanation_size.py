"""AUC against the size of the explanation, for C4.5, CTC, PCTBagging and rfAuto, on a folder of two-class tables.

    python -m benchmarks.explanation_size FOLDER [--target y] [--picture FILE]

The folds are those of benchmarks/rare_sets.py. An explanation is the tree, PCTBagging's top, or all of the forest, and
its size is its number of tests. AUC is the mean over the folds and then over the sets; sizes are the median set's.
"""

import argparse
import time
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedKFold

import pycorelearn as cl
from benchmarks.timing import print_row

TOP_SIZES = (3, 10, 30)
BALANCED = {"model": "pctb", "classDistribution": "balanced"}
METHODS: dict[tuple[str, int], dict[str, Any]] = {
    ("C4.5", 0): {"model": "c45"},
    ("CTC", 0): {"model": "ctc"},
    ("PCTBagging", 3): {"model": "pctb"},
    **{("PCTBagging, balanced", n): BALANCED | {"topSize": n} for n in TOP_SIZES},
    ("rfAuto", 0): {"model": "rfAuto"},
}


def held_out_figures(data: pd.DataFrame, target: str) -> Iterator[dict[str, Any]]:
    rare = data[target].value_counts().idxmin()
    for train, test in StratifiedKFold(3, shuffle=True, random_state=0).split(data, data[target]):
        for (method, top_size), options in METHODS.items():
            started = time.process_time()
            with warnings.catch_warnings(action="ignore", category=cl.CoreLearnWarning):
                model = cl.CoreModel(target, data.iloc[train], seed=1, maxThreads=1, **options)
                scores = model.predict(data.iloc[test], type="probability")[rare]
            seconds, area = time.process_time() - started, roc_auc_score(data[target].iloc[test] == rare, scores)
            explanation = model.fitted.view() if model.fitted.is_forest else model.fitted.single_tree()
            n_tests = np.count_nonzero(explanation.splits.n_children)
            yield {"method": method, "top": top_size, "AUC": area, "tests": n_tests, "seconds": seconds}


def draw(summary: pd.DataFrame, path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure((7, 4), layout="constrained")
    ax = figure.subplots()
    for method, points in summary.groupby(level="method", sort=False):
        (line,) = ax.plot(points["tests"], points["AUC"], marker="o")
        last = points["tests"].iloc[-1], points["AUC"].iloc[-1]
        ax.annotate(method, last, (7, 0), textcoords="offset points", va="center", color=line.get_color())
    ax.set(xscale="log", xlabel="Tests in the explanation (median set)", ylabel="Mean held-out AUC")
    ax.set_xlim(right=6 * summary["tests"].max())
    ax.xaxis.set_major_formatter("{x:,.0f}")
    ax.grid(alpha=0.3)
    figure.savefig(path, dpi=110)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, help="of CSV files, which may be compressed")
    parser.add_argument("--target", default="y")
    parser.add_argument("--picture", type=Path)
    args = parser.parse_args()
    tables = (data for data in map(pd.read_csv, sorted(args.folder.glob("*.csv*"))) if args.target in data)
    by_set = [pd.DataFrame(held_out_figures(data, args.target)) for data in tables]
    if not by_set:
        parser.error(f"no CSV file in {args.folder} has the column {args.target!r}")
    report(by_set, args.picture)


def report(by_set: list[pd.DataFrame], picture: Path | None) -> None:
    means = pd.concat(folds.groupby(["method", "top"], sort=False).mean() for folds in by_set)
    summary = means.groupby(["method", "top"], sort=False).agg({"tests": "median", "AUC": "mean", "seconds": "mean"})
    print_row(["Model", "`topSize`", "Tests", f"AUC on {len(by_set)} sets", "CPU seconds"], heading=True)
    for (method, top_size), (n_tests, area, seconds) in summary.iterrows():
        print_row([method, top_size or "", f"{n_tests:,.0f}", f"{area:.3f}", f"{seconds:.2f}"])
    if picture:
        draw(summary, picture)


if __name__ == "__main__":
    main()
