"""Measuring a call, and printing a table of results."""

import time
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple


class Comparison(NamedTuple):
    """Times are in seconds. The target is the least that `theirs / ours` should be."""

    work: str
    against: str
    ours: float
    theirs: float
    target: float | None = None


class Cost(NamedTuple):
    """A call beside another of our own. The target is the most that `seconds / yardstick_seconds` should be."""

    work: str
    yardstick: str
    seconds: float
    yardstick_seconds: float
    target: float | None = None


def cpu_seconds(call: Callable[[], Any], repeats: int = 1) -> tuple[float, Any]:
    """The least CPU time of the call over some repeats, and its result."""
    return _least(call, repeats, time.process_time)


def elapsed_seconds(call: Callable[[], Any], repeats: int = 1) -> float:
    return _least(call, repeats, time.perf_counter)[0]


def _least(call: Callable[[], Any], repeats: int, clock: Callable[[], float]) -> tuple[float, Any]:
    times = []
    for _ in range(repeats):
        started = clock()
        result = call()
        times.append(clock() - started)
    return min(times), result


def print_row(cells: Sequence[object], heading: bool = False) -> None:
    """One row of a Markdown table."""
    print("| " + " | ".join(map(_shown, cells)) + " |", flush=True)
    if heading:
        print("|---" * len(cells) + "|")


def _shown(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:,.0f}" if cell >= 1000 else f"{cell:.3g}"
    return str(cell)
