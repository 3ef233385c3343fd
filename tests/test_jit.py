"""The disk cache and Ctrl-C, tried on a small package that stands in for ours, with and without Numba's internals."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import pycorelearn

CALLER = """
from pycorelearn import callee
from pycorelearn._jit import kernel

@kernel
def ask():
    return callee.answer()

def report():
    print(ask(), sum(ask.stats.cache_hits.values()))
"""
CALLEE = "from pycorelearn._jit import routine\nANSWER = {}\n@routine\ndef answer():\n    return ANSWER\n"
REPORT = "from pycorelearn import caller; caller.report()"


@pytest.fixture(params=["", "1"], ids=["internals", "public"])
def package(request, tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith("NUMBA_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PYCORELEARN_PUBLIC_NUMBA", request.param)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "home"))
    folder = tmp_path / "pycorelearn"
    shutil.copytree(Path(pycorelearn.__file__).with_name("_jit"), folder / "_jit")
    (folder / "__init__.py").touch()
    (folder / "caller.py").write_text(CALLER)
    (folder / "callee.py").write_text(CALLEE.format(1))
    return folder


def run(package, program=REPORT, **environment):
    command = [sys.executable, "-B", "-c", program]
    done = subprocess.run(command, cwd=package.parent, env=os.environ | environment, text=True, capture_output=True)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.split()


def test_the_cache_notices_a_change_in_another_file(package):
    assert run(package) == ["1", "0"]
    assert run(package) == ["1", "1"]
    (package / "callee.py").write_text(CALLEE.format(2))
    assert run(package) == ["2", "0"]


def test_a_file_that_changes_under_a_running_process_does_not_poison_the_cache(package):
    edit = f"open('pycorelearn/callee.py', 'w').write({CALLEE.format(2)!r})"
    assert run(package, f"from pycorelearn import caller; {edit}; caller.report()") == ["1", "0"]
    assert run(package) == ["2", "0"]


def test_a_damaged_cache_heals(package):
    run(package)
    for damage in (lambda old: old[: len(old) // 2], lambda old: old[:200] + bytes(len(old[200:]))):
        for path in (package / "__pycache__").rglob("*"):
            if path.is_file() and path.suffix != ".sha256":
                path.write_bytes(damage(path.read_bytes()))
        assert run(package) == ["1", "0"]
    assert run(package) == ["1", "1"]


def test_the_order_of_a_named_tuples_fields_is_part_of_the_key(package):
    source = "import collections\nfrom pycorelearn._jit import kernel\nPair = collections.namedtuple('Pair', {!r})\n"
    source += "@kernel\ndef read(pair):\n    return pair.a\n"
    for fields, expected in [("a b", "1"), ("b a", "2")]:
        (package / "pairs.py").write_text(source.format(fields))
        assert run(package, "from pycorelearn.pairs import *; print(read(Pair(1, 2)))") == [expected]


def test_kernels_run_where_no_folder_is_writable(package):
    blocked = package / "__pycache__"
    blocked.touch()  # a file where the folder should be stops even root
    assert run(package, HOME=str(blocked), XDG_CACHE_HOME=str(blocked)) == ["1", "0"]


INTERRUPTED_IN_A_CALLBACK = """
import ctypes, signal
from numba.core import event
from pycorelearn import caller

class Interrupter(event.Listener):
    def on_start(self, _):
        ctypes.CFUNCTYPE(None)(lambda: signal.raise_signal(signal.SIGINT))()
    def on_end(self, _):
        pass

signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    with event.install_listener("numba:compile", Interrupter()):
        caller.ask()
except KeyboardInterrupt:
    print("interrupted")
print(caller.ask())
"""


def test_ctrl_c_inside_the_compiler_arrives_and_leaves_it_usable(package):
    assert run(package, INTERRUPTED_IN_A_CALLBACK) == ["interrupted", "1"]
