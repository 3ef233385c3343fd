"""R in a process of its own, because some inputs crash CORElearn and would take Python with it."""

import atexit
import contextlib
import functools
import pickle
import subprocess
import sys
import threading
from pathlib import Path
from typing import Any

from pycorelearn.errors import CoreLearnError

INSTALL_CORELEARN = (
    "In R, run install.packages(c('plotrix', 'rpart.plot')) and then install.packages("
    "'https://cran.r-project.org/src/contrib/Archive/CORElearn/CORElearn_1.57.3.1.tar.gz', repos = NULL)."
)
BUILD_SCRIPT = Path(__file__).with_name("build.R")
ADVICE = {
    "rpy2": "Parity runs need rpy2: install R, and then pycorelearn with its extra [r].",
    "R": "Parity runs need R, and rpy2 could not start it. Install R and put it on the PATH.",
    "CORElearn": f"R does not have CORElearn. {INSTALL_CORELEARN}",
    "stand-in": "The CORElearn that R finds is pycorelearn's own stand-in, so there is nothing to compare with. "
    f"Put a library with the real one first in R_LIBS. {INSTALL_CORELEARN}",
}


class RUnavailableError(CoreLearnError):
    """rpy2, R or CORElearn is not installed. The message says what to install.

    Examples
    --------
    >>> import pycorelearn as cl
    >>> from pycorelearn import parity
    >>> try:
    ...     report = parity.compare("outcome ~ .", cl.example_data()[::20], estimator="Gini")
    ... except parity.RUnavailableError:
    ...     report = None
    """


class RError(CoreLearnError):
    """R stopped with an error, or crashed.

    Examples
    --------
    >>> import pycorelearn as cl
    >>> from pycorelearn import parity
    >>> issubclass(parity.RError, cl.CoreLearnError)
    True
    """


class RSession:
    """Calls R functions that scripts define. Arguments and results cross as values, never as code."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._scripts = [BUILD_SCRIPT, Path(__file__).with_name("reference.R")]
        self._lock = threading.Lock()

    def source(self, script: Path) -> None:
        if script not in self._scripts:
            self.call("source", file=str(script))
            self._scripts.append(script)

    def call(self, function: str, /, **arguments: Any) -> Any:
        """See `r_worker` for how values are converted."""
        with self._lock:
            try:
                if self._process is None:
                    self._start()
                return self._exchange(function, arguments)
            except BaseException as error:
                if not isinstance(error, RError):
                    self.close()  # an interrupted call would leave its answer for the next one
                raise

    def versions(self) -> dict[str, str]:
        """Those of R and CORElearn, and whether its "arithmetic" is "plain" or "fused"."""
        return {name: str(version[0]) for name, version in self.call("versions").items()}

    def close(self) -> None:
        if self._process is not None:
            with contextlib.suppress(BrokenPipeError), self._process as process:
                process.kill()
            self._process = None

    def _start(self) -> None:
        command = [sys.executable, "-P", str(Path(__file__).with_name("r_worker.py"))]
        pipe = subprocess.PIPE
        self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)
        try:
            missing = self._exchange(None, {})
        except RError:
            missing = "R"
        if missing:
            raise RUnavailableError(ADVICE[missing])
        for script in self._scripts:
            self._exchange("source", {"file": str(script)})
        if self._exchange("is_stand_in", {})[0]:
            raise RUnavailableError(ADVICE["stand-in"])

    def _exchange(self, function: str | None, arguments: dict[str, Any]) -> Any:
        process: Any = self._process
        try:
            pickle.dump((function, arguments), process.stdin)
            process.stdin.flush()
            failure, result = pickle.load(process.stdout)
        except (EOFError, BrokenPipeError):
            self.close()
            raise RError(f"R crashed in {function}.") from None
        if failure:
            raise RError(f"R stopped in {function}: {' '.join(failure.split())}")
        return result


@functools.cache
def shared_session() -> RSession:
    session = RSession()
    atexit.register(session.close)
    return session
