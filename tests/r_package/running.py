"""Running R on a scratch library that holds the R package and its stand-in."""

import os
import shutil
import subprocess
import warnings
from pathlib import Path

import pytest

from pycorelearn.errors import CoreLearnWarning
from pycorelearn.r_package.install import install

ROOT = Path(__file__).parents[2]


def require_r():
    if not shutil.which("Rscript") or run("Rscript", "-e", "find.package('reticulate')").returncode:
        pytest.skip("R with reticulate is not installed")


def run(*command, library=None, cwd=None, **variables):
    """R's Python imports this checkout."""
    variables |= {
        "PYTHONPATH": str(ROOT),
        "R_LIBS": os.pathsep.join([str(library or ""), os.environ.get("R_LIBS", "")]),
    }
    return subprocess.run(command, env=os.environ | variables, cwd=cwd, capture_output=True, text=True, timeout=900)


def installed_in(library):
    require_r()
    with pytest.MonkeyPatch.context() as patch, warnings.catch_warnings(action="ignore", category=CoreLearnWarning):
        patch.setenv("PYTHONPATH", str(ROOT))
        return install(library, as_corelearn=True)


def output_of(*arguments, library, cwd=None, **variables):
    done = run("Rscript", *arguments, library=library, cwd=cwd, **variables)
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-2000:]
    return done.stdout
