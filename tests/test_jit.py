"""The disk cache and Ctrl-C, tried on a small package that stands in for ours, with and without Numba's internals."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

import pycorelearn
from pycorelearn._jit import USES_INTERNALS

CALLER = """
from pycorelearn import callee
from pycorelearn._jit import kernel

@kernel
def ask():
    return callee.answer()

@kernel
def double(number):
    return 2 * number

def report():
    print(ask(), sum(ask.stats.cache_hits.values()))
"""
CALLEE = "from pycorelearn._jit import routine\nANSWER = {}\n@routine\ndef answer():\n    return ANSWER\n"
REPORT = "from pycorelearn import caller; caller.report()"


@pytest.fixture
def open_folder():
    """Unlike `tmp_path`, other users may enter it."""
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        yield Path(folder)


@pytest.fixture(params=["", "1"], ids=["internals", "public"])
def package(request, open_folder, monkeypatch):
    for name in [name for name in os.environ if name.startswith("NUMBA_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PYCORELEARN_PUBLIC_NUMBA", request.param)
    monkeypatch.setenv("XDG_CACHE_HOME", str(open_folder / "home"))
    folder = open_folder / "pycorelearn"
    shutil.copytree(Path(pycorelearn.__file__).with_name("_jit"), folder / "_jit")
    shutil.copy(Path(pycorelearn.__file__).with_name("errors.py"), folder)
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


AHEAD = """
from pycorelearn import caller
from pycorelearn._jit.ahead import compile_ahead, folder_to_fill
list(compile_ahead(folder_to_fill(), [caller.report] * {}, 2, portable={}))
"""
# Root may write anywhere, so it becomes a user whom the system does not know. That user may not be let into
# root's own Python, so the compiler is loaded first.
AS_A_STRANGER = """
import os, uuid, numba, platformdirs
numba.njit(lambda: 1)()
os.environ.pop("HOME", None)
os.getuid() or os.setuid(54321)
"""


def make_read_only(package):
    for path in [package, *package.rglob("*")]:
        path.chmod(0o555 if path.is_dir() else 0o444)


@pytest.mark.skipif(os.name != "posix", reason="needs users and modes")
def test_kernels_compiled_ahead_serve_a_read_only_install_wherever_it_is_moved(package, monkeypatch):
    run(package, AHEAD.format(2, False))
    (image := package.parent / "image").mkdir()
    make_read_only(package := package.rename(image / package.name))
    image.chmod(0o777)
    monkeypatch.delenv("XDG_CACHE_HOME")
    assert run(package, f"{AS_A_STRANGER}{REPORT}; print(caller.double(2))") == ["1", "1", "4"]
    assert list(image.iterdir()) == [package]  # and no folder named ~
    assert run(package, AS_A_STRANGER + REPORT, NUMBA_CACHE_DIR=str(image / "empty")) == ["1", "1"]


def test_portable_kernels_serve_any_processor(package):
    run(package, AHEAD.format(1, True))
    public = os.environ["PYCORELEARN_PUBLIC_NUMBA"] or not USES_INTERNALS
    assert run(package, **({"NUMBA_CPU_NAME": "generic"} if public else {})) == ["1", "1"]
    assert run(package, AHEAD.format(1, False)) == ["1", "0"]  # they do not stand in for this processor's own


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


OWNERSHIP = """
import sys, numba, numpy as np
from numba.core.runtime import rtsys
from pycorelearn._jit import inlined, kernel, routine

@kernel
def last_of_a_copy(values):
    return values.copy()[-1]

@routine
def last(values):
    return last_of_a_copy(values)

@inlined
def both_ends(values):
    return values[0] + last(values)

@kernel
def borrows(pair):
    return both_ends(pair[0][1:]) + last(pair[1])

@kernel
def allocates(values):
    return values + 1

@kernel
def receives(values):
    return last(allocates(values)) + last(values[values.argsort()]) + sum([value for value in values])

@kernel
def copies_unseen(values):
    values[1:] = values[:-1]

@kernel
def returns_a_view(values):
    return values[1:]

values = np.arange(4)
references = sys.getrefcount(values)
copies_unseen(values)
print(*values, borrows((values, values)), receives(values), *returns_a_view(values.copy()))
print(numba.njit(lambda values: both_ends(values))(values))
counts = rtsys.get_allocation_stats()
print(counts.alloc - counts.free, sys.getrefcount(values) - references)
"""


def test_kernels_free_what_they_allocate_and_a_plugin_can_call_routines(package):
    assert " ".join(run(package, OWNERSHIP, NUMBA_NRT_STATS="1")) == "0 0 1 2 4 8 0 1 2 2 0 0"


LIKE_PYTHON = """
import numpy as np
from pycorelearn._jit import inlined, kernel, routine

@routine
def checked(pair, limit=5):
    if pair[1] > limit:
        raise ValueError
    return pair[0][-1, pair[1] - 3]

@inlined
def positive(number):
    return number if number > 0 else None

@kernel
def mixed(cube, flags, index):
    cube[-1, np.uint8(1), -2], flags[-index] = -7.9, index
    extremes = min(index, 2.5), max(1.5, np.nan), min(np.nan, 1.5), max(index, 1, 4), int(-2.7)
    return checked((cube[1], index)), cube[:, ::2][1, -1, index], flags[index], positive(-index) is None, extremes

for function in (mixed, mixed.py_func):
    cube, flags = np.arange(24, dtype=np.int32).reshape(2, 3, 4), np.zeros(4, dtype=bool)
    print(",".join(map(str, np.hstack([*function(cube, flags, 2), cube.ravel(), flags]))))
try:
    mixed(np.zeros((2, 3, 8), dtype=np.int32), np.zeros(8, dtype=bool), 6)
except ValueError:
    print("raised")
"""


def test_calls_and_array_elements_compile_to_what_python_does(package):
    compiled, interpreted, error = run(package, LIKE_PYTHON)
    assert (compiled, error) == (interpreted, "raised")
