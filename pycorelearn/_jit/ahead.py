"""Filling the cache ahead of use. Numba compiles under one lock, so the work is spread over processes."""

import contextlib
import multiprocessing
import os
import signal
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from pathlib import Path
from typing import Any

import numba

from pycorelearn import _jit
from pycorelearn._jit import public
from pycorelearn._jit.files import COMPLETE, cache_folders, writable
from pycorelearn.errors import CoreLearnError, listing

_SECONDS_TO_START = 600


def folder_to_fill() -> Path:
    if numba.config.DISABLE_JIT:
        raise CoreLearnError("There is nothing to compile while NUMBA_DISABLE_JIT is set.")
    if (folder := next(filter(writable, cache_folders()), None)) is None:
        raise CoreLearnError(
            f"Compiled kernels cannot be written to {listing(map(str, cache_folders()))}. "
            f"Run this as the user who installed the package, or name a folder in NUMBA_CACHE_DIR."
        )
    return folder


def compile_ahead(
    folder: Path, tasks: Sequence[Callable[[], None]], n_processes: int, portable: bool
) -> Iterator[None]:
    """Run the tasks, which call kernels, and yield as each one ends."""
    context, n_processes = multiprocessing.get_context("spawn"), min(n_processes, len(tasks))
    shared = {name: context.Lock() for name in _jit.KERNELS}, context.Barrier(n_processes)
    pool = ProcessPoolExecutor(n_processes, context, _start_worker, (tasks, *shared))
    try:
        with _environment({"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": ""} if portable else {}):
            running = [pool.submit(task) for task in tasks]  # this starts the processes
        for done in as_completed(running):
            yield done.result()
        if not _jit.USES_INTERNALS:
            pool.submit(public.write_checksums).result()
    except BrokenProcessPool as error:
        raise CoreLearnError("A process ended while it compiled. If memory ran out, give fewer --jobs.") from error
    finally:
        pool.shutdown(cancel_futures=True)
    (folder / COMPLETE).write_text("Every kernel was compiled ahead of use.\n")


@contextlib.contextmanager
def _environment(settings: dict[str, str]) -> Iterator[None]:
    before = os.environ.copy()
    os.environ.update(settings)
    try:
        yield
    finally:
        os.environ.clear()
        os.environ.update(before)


def _start_worker(tasks: object, locks: dict[str, Any], all_started: Any) -> None:
    """The `tasks` come along so that their modules are imported, and the kernels defined."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    if _jit.USES_INTERNALS:
        _jit._compiler.accepts_portable = False
    for name, lock in locks.items():
        if dispatcher := _jit.KERNELS.get(name):
            dispatcher.compile = _one_at_a_time(dispatcher.compile, lock)
    # On the public path, a process that imports the package removes the files that have no checksum yet.
    all_started.wait(_SECONDS_TO_START)


def _one_at_a_time(compile_kernel: Callable[[Any], Any], lock: Any) -> Callable[[Any], Any]:
    """A second process that needs the kernel waits, and then finds it in the cache."""

    def locked(signature: Any) -> Any:
        with lock:
            return compile_kernel(signature)

    return locked
