import os
import shutil
import tempfile
from pathlib import Path

import pytest

import pycorelearn
from tests.jit.stand_in import CALLEE, CALLER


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
