"""The files that commands write. Their paths are checked before any long work."""

import os
import sys
from collections.abc import Iterable
from typing import Any

from pycorelearn.errors import OptionError
from pycorelearn.io.disk import as_path, replacing
from pycorelearn.plots.canvas import require_matplotlib

_PICTURE_FORMATS = ("png", "svg", "pdf")


def check(outputs: Iterable[str | None], inputs: Iterable[str | None]) -> None:
    """Refuse a path that cannot be written, or that would destroy an input or another output."""
    sources, taken = [each for each in inputs if each and os.path.exists(each)], set()
    for output in (each for each in outputs if each is not None):
        path = as_path(output).resolve()
        if path.is_dir() or not path.parent.is_dir():
            raise OptionError(f"The output {output!r} {'is a folder' if path.is_dir() else 'has no folder to go in'}.")
        if path.is_file() and any(map(path.samefile, sources)):
            raise OptionError(f"The output {output!r} is also an input, and would be overwritten.")
        if path in taken:
            raise OptionError(f"Two outputs would both be written to {output!r}.")
        taken.add(path)


def check_picture(path: str | None) -> None:
    if path is None:
        return
    if _ending(path) not in _PICTURE_FORMATS:
        raise OptionError(f"--plot must end in one of .{', .'.join(_PICTURE_FORMATS)}.")
    require_matplotlib()


def write_text(text: str, path: str | None) -> None:
    """To standard output, if there is no path."""
    if path is None:
        sys.stdout.write(text)
        return
    with replacing(path) as file:
        file.write(text.encode(errors="backslashreplace"))


def write_picture(axes: Any, path: str) -> None:
    with replacing(path) as file:
        axes.figure.savefig(file, format=_ending(path))


def _ending(path: str) -> str:
    return as_path(path).suffix[1:].lower()
