"""The disk cache, tried on a small package that stands in for ours."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import pycorelearn

CALLER = """
from pycorelearn._jit import kernel
from pycorelearn.callee import answer

@kernel
def ask():
    return answer()

print(ask(), sum(ask.stats.cache_hits.values()))
"""
CALLEE = "from pycorelearn._jit import routine\n@routine\ndef answer():\n    return {}\n"


@pytest.fixture
def package(tmp_path):
    folder = tmp_path / "pycorelearn"
    folder.mkdir()
    (folder / "__init__.py").touch()
    (folder / "_jit.py").write_bytes(Path(pycorelearn.__file__).with_name("_jit.py").read_bytes())
    (folder / "caller.py").write_text(CALLER)
    (folder / "callee.py").write_text(CALLEE.format(1))
    return folder


def answer_and_cache_hits(package, **environment):
    command = [sys.executable, "-B", "-c", "import pycorelearn.caller"]
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("NUMBA_")}
    return subprocess.check_output(command, cwd=package.parent, env=inherited | environment, text=True).split()


def test_the_cache_notices_a_change_in_another_file(package):
    assert answer_and_cache_hits(package) == ["1", "0"]
    assert answer_and_cache_hits(package) == ["1", "1"]
    (package / "callee.py").write_text(CALLEE.format(2))
    assert answer_and_cache_hits(package) == ["2", "0"]


def test_kernels_run_where_no_folder_is_writable(package):
    blocked = package / "__pycache__"
    blocked.touch()  # a file where the folder should be stops even root
    assert answer_and_cache_hits(package, HOME=str(blocked), XDG_CACHE_HOME=str(blocked)) == ["1", "0"]
