"""The disk cache and Ctrl-C, with and without Numba's internals."""

import os

import pytest

from tests.jit.stand_in import CALLEE, REPORT, run, uses_internals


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


def test_the_values_of_an_enum_are_part_of_the_key(package):
    source = "import enum\nfrom pycorelearn._jit import kernel\nKind = enum.IntEnum('Kind', {!r})\n"
    source += "@kernel\ndef read():\n    return Kind.a.value\n"
    for members, expected in [("a b", "1"), ("b a", "2")]:
        (package / "kinds.py").write_text(source.format(members))
        assert run(package, "from pycorelearn.kinds import read; print(read())") == [expected]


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
    assert run(package, **({} if uses_internals() else {"NUMBA_CPU_NAME": "generic"})) == ["1", "1"]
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
