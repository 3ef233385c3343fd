"""Spreading work over threads or a cluster, with progress and prompt interruption."""

import sys
from collections.abc import Callable, Generator, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import joblib

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

_SECONDS_BEFORE_PROGRESS = 2.0


@dataclass
class Cancellation:
    """Set once the caller stops waiting. Only the main thread sees Ctrl-C, so long tasks look here between steps."""

    requested: bool = False


def thread_count(threads: int) -> int:
    """The number of threads meant by `maxThreads`, where 0 stands for all cores."""
    return min(threads, joblib.cpu_count()) if threads else joblib.cpu_count()


def run_jobs(
    task: Callable[[Item], Outcome],
    items: Sequence[Item],
    *,
    threads: int,
    unit: str,
    cancellation: Cancellation | None = None,
    local: bool = False,
) -> Generator[Outcome, None, None]:
    """Yield `task(item)` for each item, in order.

    Tasks run on threads, unless the caller has chosen another backend with `joblib.parallel_config`. Tasks that write
    to shared arrays must be `local`, which keeps them in this process. With one thread they run one after another.
    """
    try:
        if threads == 1 or len(items) == 1:
            outcomes: Iterable[Outcome] = map(task, items)
        else:
            pool = joblib.Parallel(
                n_jobs=thread_count(threads) if threads else -1,
                prefer="threads",
                require="sharedmem" if local else None,
                return_as="generator",
            )
            outcomes = pool(joblib.delayed(task)(item) for item in items)
        yield from progress(outcomes, total=len(items), unit=unit)
    except BaseException:
        if cancellation is not None:
            cancellation.requested = True
        raise


def progress(items: Iterable[Item], *, total: int, unit: str) -> Iterable[Item]:
    """Pass `items` through, with a bar on stderr if that takes long and a person is watching."""
    if total <= 1 or not _person_is_watching():
        return items
    from tqdm import tqdm

    return tqdm(items, total=total, unit=f" {unit}", delay=_SECONDS_BEFORE_PROGRESS, leave=False)


def _person_is_watching() -> bool:
    stderr: Any = sys.stderr
    return "ipykernel" in sys.modules or (stderr is not None and stderr.isatty())
