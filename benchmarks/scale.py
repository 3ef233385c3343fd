"""Time and peak memory at ten times the usual size, each case in a fresh process, on one thread. It needs Linux.

    python -m benchmarks.scale [WORD ...]

With words, only the cases whose names hold one of them are run.
"""

import argparse
import functools
import multiprocessing
import pickle
import re
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import pycorelearn as cl
from benchmarks.timing import cpu_seconds, print_row
from benchmarks.workloads import generated

MEGABYTE = 2**20


def rows(n_rows: int) -> pd.DataFrame:
    return generated(n_rows // 100, n_rows - n_rows // 100, 20)


def many_levels() -> pd.DataFrame:
    data = generated(10_000, 90_000, 20)
    codes = np.random.default_rng(1).integers(10_000, size=len(data))
    return data.assign(x20=pd.Categorical(np.where(data["y"] == "minority", codes // 2, codes)))


def many_classes() -> pd.DataFrame:
    rng = np.random.default_rng(1)
    labels = rng.integers(200, size=100_000)
    values = (rng.normal(size=(200, 20))[labels] + rng.normal(size=(len(labels), 20))).round(6)
    return pd.DataFrame(values).add_prefix("x").assign(y=labels)


def forest(estimator: str, n_trees: int = 10) -> Callable[..., Any]:
    return functools.partial(cl.CoreModel, "y", selectionEstimator=estimator, rfNoTrees=n_trees, seed=1, maxThreads=1)


auto = functools.partial(cl.CoreModel, "y", model="rfAuto", seed=1, maxThreads=1)
ctc = functools.partial(cl.CoreModel, "y", model="ctc", maxThreads=1)
relief = functools.partial(cl.attrEval, "y", estimator="ReliefFequalK", maxThreads=1)
BY_ROWS = {f"{n:,} by 20": functools.partial(rows, n) for n in (10_000, 100_000, 1_000_000)}
SHAPES = {
    "1,000 by 20,000": functools.partial(generated, 200, 800, 20_000),
    "100,000 by 20, a factor of 10,000 levels": many_levels,
    "100,000 by 20, 200 classes": many_classes,
}
CASES = {
    **{f"10 trees, InfGain, {name}": (forest("InfGain"), table) for name, table in (BY_ROWS | SHAPES).items()},
    **{f"1 tree, MDL, {name}": (forest("MDL", 1), table) for name, table in BY_ROWS.items()},
    "1 tree, MDL, 100,000 by 20, 100 minority rows": (forest("MDL", 1), functools.partial(generated, 100, 99_900, 20)),
    **{
        f"rfAuto, {n:,} by 20 at 1:1000": (auto, functools.partial(generated, n // 1000, n - n // 1000, 20))
        for n in (100_000, 1_000_000)
    },
    **{f"CTC, {name}": (ctc, table) for name, table in (BY_ROWS | SHAPES).items()},
    "ReliefFequalK, 100 by 20,000": (relief, functools.partial(generated, 50, 50, 20_000)),
    "ReliefFequalK, 50,000 by 50": (relief, functools.partial(generated, 10_000, 40_000, 50)),
}


def memory(field: str) -> float:
    return int(re.findall(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1024


def with_peak(call: Callable[[], Any]) -> tuple[float, float, Any]:
    """The call's CPU seconds, the most that it added to the process's memory, and its result."""
    Path("/proc/self/clear_refs").write_text("5")
    before, (seconds, result) = memory("VmRSS"), cpu_seconds(call)
    return seconds, memory("VmHWM") - before, result


def measure(fit: Callable[..., Any], path: Path) -> list[Any]:
    fit(generated(100, 400, 5))
    data = pd.read_pickle(path)
    seconds, added, model = with_peak(lambda: fit(data))
    whole_process, table = memory("VmHWM"), data.memory_usage().sum() / MEGABYTE
    if not isinstance(model, cl.CoreModel):
        return [seconds, "", table, "", added, "", whole_process]
    size = len(pickle.dumps(model.fitted)) / MEGABYTE
    model.predict(data[:10])
    return [
        seconds,
        cpu_seconds(lambda: model.predict(data))[0],
        table,
        size,
        added,
        (added - size) / table,
        whole_process,
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("words", nargs="*", default=[""], metavar="WORD")
    words = parser.parse_args().words
    sizes = ["Table, MB", "Model, MB", "Peak of the fit, MB", "Peak less model, in tables", "Whole process, MB"]
    print_row(["Case", "Fit, s", "Predict all, s", *sizes], heading=True)
    for name, (fit, table) in CASES.items():
        if any(word in name for word in words):
            with tempfile.TemporaryDirectory() as folder, multiprocessing.get_context("spawn").Pool(1) as process:
                table().to_pickle(path := Path(folder, "table"))
                print_row([name, *process.apply(measure, (fit, path))])


if __name__ == "__main__":
    main()
