"""Ctrl-C while Numba compiles or loads a kernel, and the notice that it is compiling.

LLVM calls back into Python, where a KeyboardInterrupt is swallowed and leaves half-made code behind. It also crashes if
the process ends while another thread is inside it. So an interrupt waits until the compiler is between two passes.
"""

import atexit
import functools
import signal
import sys
import threading
from typing import Any

from numba.core import event

_compiling = threading.RLock()
_stop = threading.Event()


def install() -> None:
    event.register("numba:compiler_lock", _Deferral())
    event.register("numba:run_pass", _BetweenPasses())
    event.register("numba:compile", _Notice())
    atexit.register(_stop_compiling)


class _Deferral(event.Listener):
    """Holds back Python's own handler of Ctrl-C while the main thread is in the compiler."""

    def __init__(self) -> None:
        self._depth, self._holding = 0, False

    def on_start(self, _: Any) -> None:
        if threading.current_thread() is threading.main_thread():
            self._depth += 1
            if self._depth == 1 and signal.getsignal(signal.SIGINT) is signal.default_int_handler:
                signal.signal(signal.SIGINT, lambda *_: _stop.set())
                self._holding = True
        _compiling.acquire()

    def on_end(self, _: Any) -> None:
        _compiling.release()
        if threading.current_thread() is threading.main_thread():
            self._depth -= 1
            if self._holding and not self._depth:
                self._holding = False
                signal.signal(signal.SIGINT, signal.default_int_handler)
                if _stop.is_set():
                    _stop.clear()
                    raise KeyboardInterrupt from None


class _BetweenPasses(event.Listener):
    def on_start(self, _: Any) -> None:
        if _stop.is_set():
            raise KeyboardInterrupt

    def on_end(self, _: Any) -> None:
        pass


class _Notice(event.Listener):
    def on_start(self, started: Any) -> None:
        if str(started.data["dispatcher"].py_func.__module__).startswith("pycorelearn."):
            _announce()

    def on_end(self, _: Any) -> None:
        pass


@functools.cache
def _announce() -> None:
    if sys.stderr is not None and sys.stderr.isatty():
        print("pycorelearn: compiling for this machine; later runs start at once.", file=sys.stderr)


def _stop_compiling() -> None:
    """At exit, let a thread that still compiles reach the end of its pass, and keep the others out."""
    _stop.set()
    _compiling.acquire()
    _stop.clear()
