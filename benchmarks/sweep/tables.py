"""The sweep's tables. The target, y, comes first."""

import functools

import numpy as np
import pandas as pd

from benchmarks.workloads import friedman, generated
from parity_tests.tables import real_table

SHAPES = ("numeric", "nominal", "wide")
_SIZES = {"numeric": (2_000, 10), "nominal": (1_000, 16), "wide": (200, 100), "small": (150, 4)}


@functools.cache
def table(name: str, regression: bool = False) -> pd.DataFrame:
    if name == "soybean":
        data, target = real_table(name)
        data = data.rename(columns={target: "y"})
    elif name == "nominal":
        data = _nominal(*_SIZES[name], regression)
    else:
        n_rows, n_columns = _SIZES[name]
        n_minority = n_rows // 5
        data = friedman(n_rows, max(n_columns, 5)) if regression else generated(n_minority, 4 * n_minority, n_columns)
    return data[["y", *data.columns.drop("y")]]


def _nominal(n_rows: int, n_columns: int, regression: bool) -> pd.DataFrame:
    """Columns of 2 to 9 levels with 3% of gaps, and four classes. Five of the columns matter."""
    rng, numbers = np.random.default_rng(1), friedman(n_rows, n_columns)
    columns = {
        name: pd.Series((column * (2 + i % 8)).astype(int)).map("v{}".format).mask(rng.random(n_rows) < 0.03)
        for i, (name, column) in enumerate(numbers.drop(columns="y").items())
    }
    target = numbers["y"] if regression else pd.qcut(numbers["y"], 4, labels=list("abcd")).cat.as_unordered()
    return pd.DataFrame(columns).astype("category").assign(y=target)
