"""rfAuto beside `tune` and four other libraries, on a folder of real tables with two classes.

    python -m benchmarks.rare_sets FOLDER [--target y] [--seed 1] [--methods rfAuto CatBoost ...]

Figures are held out, on scikit-learn's StratifiedKFold(3, shuffle=True, random_state=0), and are means over the folds
and then over the sets. The time is that of fitting and predicting one fold on one thread, without compiling. Tables
without the target are passed over. The other libraries come with the extra [benchmark].
"""

import argparse
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import average_precision_score, log_loss, roc_auc_score
from sklearn.model_selection import StratifiedKFold, train_test_split
from threadpoolctl import threadpool_limits

from benchmarks.timing import print_row
from pycorelearn import CoreModel, imbalance

CLIP = 1e-4
MEASURES = ["AUC", "Average precision", "Log loss", "CPU seconds"]
BOOSTING = {"learning_rate": 0.05, "colsample_bytree": 0.7, "subsample": 0.8, "n_jobs": 1}
MOST_ROUNDS, PATIENCE = 2000, 30

# From the training rows, whether each is of the rare class, new rows and a seed, to the new rows' probabilities.
Method = Callable[[pd.DataFrame, pd.Series, pd.DataFrame, int], Any]


def rf_auto(train: pd.DataFrame, rare: pd.Series, test: pd.DataFrame, seed: int) -> Any:
    model = CoreModel(rare.name, train.join(rare), "rfAuto", seed=seed, maxThreads=1)
    return model.predict(test, type="probability")[True]


def tune(train: pd.DataFrame, rare: pd.Series, test: pd.DataFrame, seed: int) -> Any:
    model = imbalance.tune(rare.name, train.join(rare), seed=seed, maxThreads=1).model
    return model.predict(test, type="probability")[True]


def catboost(train: pd.DataFrame, rare: pd.Series, test: pd.DataFrame, seed: int) -> Any:
    from catboost import CatBoostClassifier

    text = text_columns(train)
    train, test = (
        rows.fillna(dict.fromkeys(text, "(missing)")).astype(dict.fromkeys(text, str)) for rows in (train, test)
    )
    model = CatBoostClassifier(
        cat_features=text, random_seed=seed, thread_count=1, verbose=0, allow_writing_files=False
    )
    return model.fit(train, rare.astype(int)).predict_proba(test, thread_count=1)[:, 1]


def lightgbm(train: pd.DataFrame, rare: pd.Series, test: pd.DataFrame, seed: int) -> Any:
    from lightgbm import LGBMClassifier

    model = LGBMClassifier(num_leaves=15, subsample_freq=1, verbose=-1, random_state=seed, **BOOSTING)
    return stopped_early(model, lambda: model.best_iteration_, train, rare, test, seed)


def xgboost(train: pd.DataFrame, rare: pd.Series, test: pd.DataFrame, seed: int) -> Any:
    from xgboost import XGBClassifier

    model = XGBClassifier(max_depth=4, enable_categorical=True, random_state=seed, **BOOSTING)
    return stopped_early(model, lambda: model.best_iteration + 1, train, rare, test, seed, verbose=False)


def balanced_forest(train: pd.DataFrame, rare: pd.Series, test: pd.DataFrame, seed: int) -> Any:
    from imblearn.ensemble import BalancedRandomForestClassifier

    train, test = with_categories(train, test)
    for rows in (train, test):
        for name in text_columns(rows):
            rows[name] = rows[name].cat.codes
    medians = train.median().fillna(0)
    model = BalancedRandomForestClassifier(random_state=seed).fit(train.fillna(medians), rare)
    return model.predict_proba(test.fillna(medians))[:, 1]


METHODS: dict[str, Method] = {
    "rfAuto": rf_auto,
    "tune": tune,
    "CatBoost": catboost,
    "LightGBM": lightgbm,
    "XGBoost": xgboost,
    "BalancedRandomForest": balanced_forest,
}


def text_columns(rows: pd.DataFrame) -> list[str]:
    return rows.select_dtypes(exclude=["number", "bool"]).columns.tolist()


def with_categories(train: pd.DataFrame, test: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Text as the training rows' categories, where a new level is missing."""
    train = train.astype(dict.fromkeys(text_columns(train), "category"))
    known = {name: test[name].where(test[name].isin(train[name])) for name in text_columns(train)}
    return train, test.assign(**known).astype(train.dtypes[text_columns(train)].to_dict())


def stopped_early(
    model: Any,
    n_rounds: Callable[[], int],
    train: pd.DataFrame,
    rare: pd.Series,
    test: pd.DataFrame,
    seed: int,
    **fit: Any,
) -> Any:
    """Find the number of rounds on a fifth of the training rows, and then fit that many on all."""
    train, test = with_categories(train, test)
    kept, watched, rare_kept, rare_watched = train_test_split(
        train, rare, test_size=0.2, stratify=rare, random_state=seed
    )
    model.set_params(n_estimators=MOST_ROUNDS, early_stopping_rounds=PATIENCE)
    model.fit(kept, rare_kept, eval_set=[(watched, rare_watched)], **fit)
    model.set_params(n_estimators=n_rounds(), early_stopping_rounds=None)
    return model.fit(train, rare).predict_proba(test)[:, 1]


def read_sets(folder: Path, target: str) -> dict[str, tuple[pd.DataFrame, pd.Series]]:
    """Each table's predictors, under names that every library takes, and which rows are of its rarest class."""
    sets = {}
    for path in sorted(folder.glob("*.csv*")):
        if target in (data := pd.read_csv(path)):
            labels = data.dropna(subset=target)[target]
            rows = data.loc[labels.index].drop(columns=target)
            rows.columns = [f"x{place}" for place in range(rows.shape[1])]
            sets[path.name.partition(".csv")[0]] = rows, (labels == labels.value_counts().idxmin()).rename("rare")
    return sets


def held_out_figures(method: Method, rows: pd.DataFrame, rare: pd.Series, seed: int) -> np.ndarray:
    by_fold = []
    for train, test in StratifiedKFold(3, shuffle=True, random_state=0).split(rows, rare):
        started = time.process_time()
        scores = np.asarray(method(rows.iloc[train], rare.iloc[train], rows.iloc[test], seed))
        seconds, truth = time.process_time() - started, rare.iloc[test]
        ranking = roc_auc_score(truth, scores), average_precision_score(truth, scores)
        by_fold.append([*ranking, log_loss(truth, scores.clip(CLIP, 1 - CLIP)), seconds])
    return np.mean(by_fold, axis=0)


def warm_up(method: Method) -> None:
    """Imports and compiling happen here, off the clock."""
    rng = np.random.default_rng(0)
    rows = pd.DataFrame({"x": rng.random(200), "level": rng.choice(list("abc"), 200)})
    method(rows, (rows.x > 0.7).rename("rare"), rows, 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, help="of CSV files, which may be compressed")
    parser.add_argument("--target", default="y")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--methods", nargs="+", choices=METHODS, default=list(METHODS))
    args = parser.parse_args()
    if not (sets := read_sets(args.folder, args.target)):
        parser.error(f"no CSV file in {args.folder} has the column {args.target!r}")
    figures: dict[str, list[np.ndarray]] = {method: [] for method in args.methods}
    with warnings.catch_warnings(action="ignore"), threadpool_limits(1):
        for method in figures:
            warm_up(METHODS[method])
        print_row(["Set", "Method", *MEASURES], heading=True)
        for name, (rows, rare) in sets.items():
            for method, by_set in figures.items():
                by_set.append(held_out_figures(METHODS[method], rows, rare, args.seed))
                print_row([name, method, *map("{:.4f}".format, by_set[-1])])
    print()
    print_row([f"Mean of {len(sets)} sets", *MEASURES], heading=True)
    for method, by_set in figures.items():
        *quality, seconds = np.mean(by_set, axis=0)
        print_row([method, *map("{:.4f}".format, quality), f"{seconds:.2f}"])


if __name__ == "__main__":
    main()
