"""The tables that the benchmarks run on."""

import numpy as np
import pandas as pd

# Minority rows, majority rows and columns.
GENERATED = {"d34": (1_000, 10_000, 20), "d35": (1_000, 100_000, 20), "wide": (1_000, 3_000, 50)}


def generated(n_minority: int, n_majority: int, n_columns: int, seed: int = 1) -> pd.DataFrame:
    """Two classes, each an equal mixture of four unit Gaussians whose centres differ in half of the columns."""
    rng = np.random.default_rng(seed)
    blocks = []
    for n_rows in (n_minority, n_majority):
        centres = rng.normal(0, 0.6, (4, n_columns)) * (np.arange(n_columns) < n_columns // 2)
        blocks.append(centres[rng.integers(4, size=n_rows)] + rng.normal(size=(n_rows, n_columns)))
    frame = pd.DataFrame(np.vstack(blocks).round(6), columns=[f"x{i + 1}" for i in range(n_columns)])
    frame["y"] = pd.Categorical(["minority"] * n_minority + ["majority"] * n_majority, ["minority", "majority"])
    return frame.iloc[rng.permutation(len(frame))].reset_index(drop=True)
