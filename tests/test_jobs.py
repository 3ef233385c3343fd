import io
import sys

import pytest

from pycorelearn import _jobs
from pycorelearn._jit import interrupts


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.mark.parametrize("stream", [Terminal, io.StringIO])
def test_progress_and_the_compile_notice_show_in_a_terminal_only(monkeypatch, stream):
    monkeypatch.setattr(sys, "stderr", stderr := stream())
    monkeypatch.setattr(_jobs, "_SECONDS_BEFORE_PROGRESS", 0)
    interrupts._announce.cache_clear()
    interrupts._announce()
    interrupts._announce()
    assert list(_jobs.run_jobs(abs, [-1, -2, -3], threads=2, unit="trees")) == [1, 2, 3]
    assert stderr.getvalue().count("compiling") == ("trees" in stderr.getvalue()) == stderr.isatty()
