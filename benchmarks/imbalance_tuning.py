"""What `tune` costs on d35, in default fits on one thread, and what it reports on random labels.

    python -m benchmarks.imbalance_tuning [cost] [random]

The run fails if the whole grid costs more than 12 default fits.
"""

import argparse
import functools

import numpy as np
from sklearn.metrics import roc_auc_score

import pycorelearn as cl
from benchmarks.timing import cpu_seconds, print_row
from benchmarks.workloads import GENERATED, generated
from pycorelearn import imbalance

MOST_FITS = 12
RANDOM_TABLES = 20


def cost() -> None:
    data, common = generated(*GENERATED["d35"]), {"seed": 1, "maxThreads": 1}
    calls = {
        "CoreModel, as it comes": functools.partial(cl.CoreModel, "y", **common),
        "CoreModel, UniformInf with W = 1": functools.partial(
            cl.CoreModel, "y", selectionEstimator="UniformInf", minNodeWeight=1, **common
        ),
        "tune": functools.partial(imbalance.tune, "y", **common),
    }
    for call in calls.values():
        call(data[:2000], rfNoTrees=20)  # compiles
    seconds = [
        cpu_seconds(functools.partial(call, data), repeats=1 if name == "tune" else 2)[0]
        for name, call in calls.items()
    ]
    print_row(["Call", "CPU seconds", "tune costs this many"], heading=True)
    for name, own in zip(calls, seconds, strict=True):
        print_row([name, own, seconds[-1] / own])
    if seconds[-1] > MOST_FITS * seconds[0]:
        raise SystemExit(f"The grid costs more than {MOST_FITS} default fits.")


def random_labels() -> None:
    print_row(["Minority and majority rows", "Best out-of-bag AUC", "Its range", "Held-out AUC"], heading=True)
    for n_minority in (20, 100):
        areas = np.array([_on_random_labels(n_minority, seed) for seed in range(RANDOM_TABLES)])
        claimed, held_out = areas.mean(axis=0)
        spread = f"{areas[:, 0].min():.2f} to {areas[:, 0].max():.2f}"
        print_row([f"{n_minority} and 1,000", f"{claimed:.3f}", spread, f"{held_out:.3f}"])


def _on_random_labels(n_minority: int, seed: int) -> tuple[float, float]:
    rng = np.random.default_rng(seed)
    train, test = (generated(*sizes, 6, seed) for sizes in ((n_minority, 1000), (2000, 2000)))
    train, test = (each.assign(y=rng.permutation(each.y)) for each in (train, test))
    tuning = imbalance.tune("y", train, seed=seed, maxThreads=1)
    return tuning.auc, roc_auc_score(test.y == "minority", tuning.model.predict(test, type="prob")["minority"])


if __name__ == "__main__":
    parts = {"cost": cost, "random": random_labels}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(parts)} (default: all)")
    for part in parser.parse_args().parts or parts:
        parts[part]()
