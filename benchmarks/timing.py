"""Measuring a call, and printing a table of results."""

import time
from collections.abc import Callable, Sequence
from typing import Any


def cpu_seconds(call: Callable[[], Any], repeats: int = 1) -> tuple[float, Any]:
    """The least CPU time of the call over some repeats, and its result."""
    times = []
    for _ in range(repeats):
        started = time.process_time()
        result = call()
        times.append(time.process_time() - started)
    return min(times), result


def print_row(cells: Sequence[object], heading: bool = False) -> None:
    """One row of a Markdown table, with three digits for each float."""
    print(
        "| " + " | ".join(f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in cells) + " |", flush=True
    )
    if heading:
        print("|---" * len(cells) + "|")
