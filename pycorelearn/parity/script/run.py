"""`compare_script`: the user's own script, run on the real CORElearn and on our stand-in for it."""

import dataclasses
import os
import shutil
import subprocess
import tempfile
import time
import warnings
from collections.abc import Sequence
from pathlib import Path

from pycorelearn.checks import SEED
from pycorelearn.errors import CoreLearnError, CoreLearnWarning
from pycorelearn.io.disk import opened
from pycorelearn.parity.r_session import ADVICE, RError, RUnavailableError
from pycorelearn.parity.runs import own_versions
from pycorelearn.parity.script.comparison import ScriptReport, compare_runs
from pycorelearn.parity.script.records import ScriptRun, read_run
from pycorelearn.parity.script.scratch import Scratch, mirrored, plan_scratch
from pycorelearn.r_package.install import install

_SOURCES = Path(__file__).parent
_REFUSALS = ADVICE | {
    "real": "The script loads the real CORElearn from a library that it names, so it cannot run on ours."
}


def compare_script(script: str | os.PathLike[str], *, seed: int = 1, arguments: Sequence[str] = ()) -> ScriptReport:
    """Run an R script on the real CORElearn and on ours, and compare its calls and the objects that it leaves.

    Each run has a process and a copy of the script's folder to itself. It needs R, CORElearn and reticulate.

    Parameters
    ----------
    script : str or path
        A file that `Rscript` can run.
    seed : int
        Both runs start from it, which matters until the script calls `set.seed`.
    arguments : sequence of str
        What the script gets from `commandArgs(TRUE)`.

    Returns
    -------
    ScriptReport
        It is true if all is the same. Otherwise `differing_calls` starts with the first call that differs.

    Examples
    --------
    >>> from pathlib import Path
    >>> from pycorelearn import parity
    >>> _ = Path("analysis.R").write_text('scores <- CORElearn::attrEval(Species ~ ., iris, "Gini")')
    >>> parity.compare_script("analysis.R").same
    True
    """
    path, seed = Path(os.path.abspath(os.path.expanduser(script))), SEED("seed", seed)
    words = [arguments] if isinstance(arguments, str) else [str(word) for word in arguments]
    with opened(path):  # for its message, if there is no such file
        scratch = plan_scratch(path, words)
    if (rscript := shutil.which("Rscript")) is None:
        raise RUnavailableError("A script's parity run needs R. Install R and put Rscript on the PATH.")
    with tempfile.TemporaryDirectory(prefix="pycorelearn-") as folder:
        work = Path(folder).resolve()
        _install_stand_in(work / "pycorelearn" / "library")
        command = [rscript, str(mirrored(path, work / "files")), *words]
        theirs, ours = (_run(side, command, scratch, work, seed) for side in ("CORElearn", "pycorelearn"))
    report = compare_runs(ours, theirs)
    if ours.failure and theirs.failure and not report.differing_calls:
        raise RError(f"The script fails on both sides, in a copy of {scratch.folder}: {theirs.failure}")
    partial = [f"{big} is too big to copy, so a listing of it may lack files" for big in scratch.too_big]
    return dataclasses.replace(
        report,
        versions=own_versions() | report.versions,
        cautions=report.cautions + partial,
        folder=str(scratch.folder),
    )


def _install_stand_in(library: Path) -> None:
    try:
        with warnings.catch_warnings(action="ignore", category=CoreLearnWarning):  # that it hides the real one
            install(library, as_corelearn=True)
    except CoreLearnError as error:
        raise RUnavailableError(str(error)) from error


def _run(side: str, command: list[str], scratch: Scratch, work: Path, seed: int) -> ScriptRun:
    """Both sides get their copy at the same path, which a script may keep in a variable."""
    mirror, records, library = work / "files", work / side / "records", work / side / "library"
    for folder in (records, library):  # the library comes first, and so also takes what the script installs
        folder.mkdir(parents=True, exist_ok=True)
    scratch.copy_to(mirror)
    settings = {"SIDE": side, "SOURCES": _SOURCES, "MIRROR": mirror, "RECORDS": records, "LIBRARY": library}
    settings |= {"SEED": seed, "PROFILE": os.environ.get("R_PROFILE_USER", "")}
    environment = os.environ | {f"PYCORELEARN_PARITY_{name}": str(value) for name, value in settings.items()}
    environment["R_PROFILE_USER"] = str(_SOURCES / "profile.R")
    environment["OMP_THREAD_LIMIT"] = "1"  # CORElearn's results on one thread are the reference
    started, quiet = time.perf_counter(), subprocess.DEVNULL
    with (records / "messages").open("wb") as messages:
        status = subprocess.call(
            command, cwd=mirrored(scratch.folder, mirror), env=environment, stdin=quiet, stdout=quiet, stderr=messages
        )
    seconds = time.perf_counter() - started
    mirror.rename(work / side / "files")
    said = (records / "messages").read_text("utf-8", errors="replace").strip()
    run = read_run(records, status, said.rpartition("\n")[2][:300])
    if run.refusal:
        raise RUnavailableError(_REFUSALS[run.refusal])
    return dataclasses.replace(run, seconds=seconds)
