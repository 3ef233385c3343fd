"""Time ReliefF beside CORElearn, fast-select and skrebate, and measure its memory on a long and a broad table.

    python -m benchmarks.relief [peers] [threads] [memory]

The peers need the extra [benchmark], and R with CORElearn. Each time is that of the public call after compilation.
The run fails unless our scores equal CORElearn's. The two Python peers compute a simpler ReliefF, without the ramp.
"""

import argparse
import multiprocessing
import resource
import time
from pathlib import Path

import numpy as np
import pandas as pd

import pycorelearn as cl
from benchmarks.timing import cpu_seconds, print_row
from benchmarks.workloads import GENERATED, generated
from pycorelearn.parity.r_session import shared_session

ESTIMATOR, NEIGHBOURS = "ReliefFequalK", 10
REPEATS = 5
LARGE = {"100 by 20,000": (50, 50, 20_000), "50,000 by 50": (10_000, 40_000, 50)}


def rank(data: pd.DataFrame, threads: int = 1) -> pd.Series:
    return cl.attrEval("y", data, ESTIMATOR, maxThreads=threads)


def against_peers() -> None:
    import fast_select
    import skrebate

    data = generated(*GENERATED["wide"])
    x, y = data.drop(columns="y").to_numpy(), data["y"].cat.codes.to_numpy()
    fast = fast_select.ReliefF(n_neighbors=NEIGHBOURS, backend="cpu", n_jobs=1)
    rank(data[:200]), fast.fit(x[:200], y[:200])
    seconds, scores = cpu_seconds(lambda: rank(data), REPEATS)
    shared_session().source(Path(__file__).parents[1] / "r_scripts" / "benchmark_relief.R")
    r = shared_session().call("time_attr_eval", data=data, estimator=ESTIMATOR)
    np.testing.assert_allclose(scores, r["scores"], rtol=0, atol=1e-12)
    times = {
        "pycorelearn": seconds,
        "CORElearn": r["seconds"][0],
        "fast-select": cpu_seconds(lambda: fast.fit(x, y), REPEATS)[0],
        "skrebate": cpu_seconds(lambda: skrebate.ReliefF(n_neighbors=NEIGHBOURS, n_jobs=1).fit(x, y))[0],
    }
    print_row([f"{ESTIMATOR} on wide", "CPU seconds", "Against ours"], heading=True)
    for program, own in times.items():
        print_row([program, own, own / seconds])


def two_threads_against_one() -> None:
    data, elapsed = generated(4_000, 12_000, 50), {1: np.inf, 2: np.inf}
    for threads in [1, 2] * REPEATS:
        started = time.perf_counter()
        rank(data, threads)
        elapsed[threads] = min(elapsed[threads], time.perf_counter() - started)
    print_row(["Table", "One thread, s", "Two threads, s", "Times as fast"], heading=True)
    print_row(["16,000 by 50", elapsed[1], elapsed[2], elapsed[1] / elapsed[2]])


def _seconds_and_peak_megabytes(shape: tuple[int, int, int]) -> tuple[float, float]:
    data = generated(*shape)
    rank(generated(50, 50, 5))
    return cpu_seconds(lambda: rank(data))[0], resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def memory() -> None:
    print_row(["Table", "CPU seconds", "Peak of the whole process, MB"], heading=True)
    for name, shape in LARGE.items():
        with multiprocessing.get_context("forkserver").Pool(1) as fresh_process:
            print_row([name, *fresh_process.apply(_seconds_and_peak_megabytes, (shape,))])


def main() -> None:
    parts = {"peers": against_peers, "threads": two_threads_against_one, "memory": memory}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", default=list(parts), metavar="PART", help=", ".join(parts))
    for name in parser.parse_args().parts:
        parts[name]()
        print()


if __name__ == "__main__":
    main()
