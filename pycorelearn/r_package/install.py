"""Installing the R package, bound to this Python, and its stand-in under CORElearn's name."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from pycorelearn._version import __version__
from pycorelearn.errors import CoreLearnError, warn

_HERE = Path(__file__).parent


def install(library: Path | None = None, as_corelearn: bool = False) -> Path:
    """Returns the library, which by default is the first of R's that can be written to, or else the user's own."""
    if (rscript := shutil.which("Rscript")) is None:
        raise CoreLearnError("R is not installed, or Rscript is not on the PATH.")
    with tempfile.TemporaryDirectory() as folder:
        sources = [write_package(Path(folder)), *([write_stand_in(Path(folder))] if as_corelearn else [])]
        # Paths go as arguments, never as code. Being absolute, none can look like one of R's options.
        arguments = ["default" if library is None else library.expanduser().resolve(), *sources]
        done = subprocess.run(
            [rscript, _HERE / "install.R", *arguments], capture_output=True, text=True, errors="replace", check=False
        )
    if done.returncode:
        raise CoreLearnError(done.stderr.strip() or f"R stopped with the status {done.returncode}.")
    said = [line.partition(": ") for line in done.stdout.splitlines()]
    for key, _, real in said:
        if key == "hides":
            warn(f"The real CORElearn is still in {real}. R loads whichever library comes first in .libPaths().")
    return next(Path(value) for key, _, value in said if key == "library")


def write_package(folder: Path) -> Path:
    """The source package, with this version and the path of this Python."""
    package = _copied("package", folder / "pycorelearn")
    (package / "inst").mkdir()
    (package / "inst" / "python.txt").write_text(f"{sys.executable}\n{__version__}\n", encoding="utf-8")
    return package


def write_stand_in(folder: Path) -> Path:
    return _copied("stand_in", folder / "CORElearn")


def _copied(name: str, target: Path) -> Path:
    """File by file, since the originals may be read-only."""
    for source in filter(Path.is_file, (_HERE / name).rglob("*")):
        copy = target / source.relative_to(_HERE / name)
        copy.parent.mkdir(parents=True, exist_ok=True)
        release = ".".join(part for part in __version__.split(".") if part.isdecimal())
        copy.write_text(source.read_text(encoding="utf-8").replace("@VERSION@", release), encoding="utf-8")
    return target
