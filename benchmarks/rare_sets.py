"""How well the tuned forest ranks and how honest its probabilities are, on a folder of real tables with two classes.

    python -m benchmarks.rare_sets FOLDER [--target y] [--seed 1]

Figures are held out, on scikit-learn's StratifiedKFold(3, shuffle=True, random_state=0), and are means over the folds
and then over the sets. Tables without the target are passed over.
"""

import argparse
import time
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import average_precision_score, log_loss, roc_auc_score
from sklearn.model_selection import StratifiedKFold

from benchmarks.timing import print_row
from pycorelearn import CoreLearnWarning, imbalance

CLIP = 1e-4
MEASURES = ["AUC", "Average precision", "Log loss", "Flagged", "Precision", "CPU seconds"]


def held_out_figures(data: pd.DataFrame, target: str, seed: int) -> np.ndarray:
    rare, by_fold = data[target].value_counts().idxmin(), []
    for train, test in StratifiedKFold(3, shuffle=True, random_state=0).split(data, data[target]):
        started = time.process_time()
        with warnings.catch_warnings(action="ignore", category=CoreLearnWarning):
            predicted = imbalance.tune(target, data.iloc[train], seed=seed, maxThreads=1).model.predict(data.iloc[test])
        seconds = time.process_time() - started
        truth, scores = data[target].iloc[test] == rare, predicted["probabilities"][rare]
        flagged, loss = predicted["class"] == rare, log_loss(truth, scores.clip(CLIP, 1 - CLIP))
        ranking = roc_auc_score(truth, scores), average_precision_score(truth, scores)
        by_fold.append([*ranking, loss, flagged.mean(), truth[flagged].mean(), seconds])
    return pd.DataFrame(by_fold).mean().to_numpy()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, help="of CSV files, which may be compressed")
    parser.add_argument("--target", default="y")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    print_row(["Set", *MEASURES], heading=True)
    by_set = []
    for path in sorted(args.folder.glob("*.csv*")):
        if args.target in (data := pd.read_csv(path)):
            by_set.append(held_out_figures(data, args.target, args.seed))
            print_row([path.name.partition(".csv")[0], *map("{:.4f}".format, by_set[-1])])
    if not by_set:
        parser.error(f"no CSV file in {args.folder} has the column {args.target!r}")
    print_row([f"Mean of {len(by_set)}", *map("{:.4f}".format, np.mean(by_set, axis=0))])


if __name__ == "__main__":
    main()
