"""The tables that the benchmarks run on."""

import functools
from pathlib import Path

import numpy as np
import pandas as pd

from pycorelearn.parity.r_session import RSession, shared_session

# Minority rows, majority rows and columns.
GENERATED = {
    "4,000": (400, 3_600, 20),
    "d34": (1_000, 10_000, 20),
    "d35": (1_000, 100_000, 20),
    "wide": (1_000, 3_000, 50),
}


def generated(n_minority: int, n_majority: int, n_columns: int, seed: int = 1) -> pd.DataFrame:
    """Two classes, each an equal mixture of four unit Gaussians whose centres differ in half of the columns."""
    return _mixtures({"minority": n_minority, "majority": n_majority}, n_columns, seed)


def _mixtures(sizes: dict[str, int], n_columns: int, seed: int) -> pd.DataFrame:
    rng = np.random.default_rng(seed)
    blocks = []
    for n_rows in sizes.values():
        centres = rng.normal(0, 0.6, (4, n_columns)) * (np.arange(n_columns) < n_columns // 2)
        blocks.append(centres[rng.integers(4, size=n_rows)] + rng.normal(size=(n_rows, n_columns)))
    frame = pd.DataFrame(np.vstack(blocks).round(6), columns=[f"x{i + 1}" for i in range(n_columns)])
    frame["y"] = pd.Categorical(np.repeat([*sizes], [*sizes.values()]), [*sizes])
    return frame.iloc[rng.permutation(len(frame))].reset_index(drop=True)


def friedman(n_rows: int, n_columns: int) -> pd.DataFrame:
    """Friedman's first problem (1991): five of the uniform columns matter, and the noise is a unit Gaussian."""
    rng = np.random.default_rng(1)
    x = rng.random((n_columns, n_rows)).round(6)
    y = 10 * np.sin(np.pi * x[0] * x[1]) + 20 * (x[2] - 0.5) ** 2 + 10 * x[3] + 5 * x[4] + rng.normal(size=n_rows)
    return pd.DataFrame({"y": y} | {f"x{i + 1}": column for i, column in enumerate(x)})


@functools.cache
def workload(name: str) -> pd.DataFrame:
    """One of the generated tables, or UCI's letter from R's mlbench. The target is y."""
    if name in GENERATED:
        return generated(*GENERATED[name])
    if name == "ten classes":
        return _mixtures(dict.fromkeys("abcdefghij", 400), 20, seed=1)
    return pd.DataFrame(r_session().call("letter_data")).astype({"y": "category"})


def r_session() -> RSession:
    shared_session().source(Path(__file__).parents[1] / "r_scripts" / "benchmarks.R")
    return shared_session()
