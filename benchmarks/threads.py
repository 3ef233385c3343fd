"""Two threads against one, by the clock."""

import functools
from collections.abc import Iterator

import pycorelearn as cl
from benchmarks.timing import Comparison, elapsed_seconds
from benchmarks.workloads import generated, workload

TARGET, REPEATS = 1.8, 5


def two_against_one() -> Iterator[Comparison]:
    d35, long = workload("d35"), generated(4_000, 12_000, 50)
    calls = {
        "Forest, InfGain, d35, 100 trees": functools.partial(
            cl.CoreModel, "y", d35, selectionEstimator="InfGain", seed=1
        ),
        "ReliefFequalK, 16,000 by 50": functools.partial(cl.attrEval, "y", long, "ReliefFequalK"),
        "CTC, d35": functools.partial(cl.CoreModel, "y", d35, "ctc"),
    }
    for work, call in calls.items():
        # In turns, so that a busy moment of the machine cannot hit one side only.
        turns = [[elapsed_seconds(functools.partial(call, maxThreads=n)) for n in (2, 1)] for _ in range(REPEATS)]
        two, one = map(min, zip(*turns, strict=True))
        yield Comparison(f"{work}, two threads", "one thread", two, one, TARGET)
