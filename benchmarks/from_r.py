"""The same R script on CORElearn and on its stand-in, so that passing the data to Python and back counts."""

import io
import os
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from benchmarks.timing import Comparison
from benchmarks.workloads import workload
from pycorelearn.r_package.install import install

SCRIPT = Path(__file__).parents[1] / "r_scripts" / "benchmark_from_r.R"
TREES, REPEATS = 10, 3


def against_corelearn() -> Iterator[Comparison]:
    with tempfile.TemporaryDirectory() as folder:
        workload("d35").to_csv(table := Path(folder) / "d35.csv", index=False)
        ours = _run(table, REPEATS, R_LIBS=str(install(Path(folder) / "library", as_corelearn=True)))
        theirs = _run(table, 1)
    assert (ours["stand_in"], theirs["stand_in"]) == (True, False)
    assert ours["sizes"] == theirs["sizes"]
    yield Comparison(f"From R: forest, InfGain, d35, {TREES} trees", "CORElearn", ours["forest"], theirs["forest"], 20)
    yield Comparison("From R: InfGain of iris's columns", "CORElearn", ours["small"], theirs["small"])


def _run(table: Path, repeats: int, **variables: str) -> pd.Series:
    command = ["Rscript", str(SCRIPT), str(table), str(TREES), str(repeats)]
    written = subprocess.run(command, env=os.environ | variables, stdout=subprocess.PIPE, text=True, check=True).stdout
    return pd.read_csv(io.StringIO(written)).iloc[0]
